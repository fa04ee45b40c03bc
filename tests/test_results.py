import pytest

from benchmarks import results


@pytest.mark.parametrize("page", results.pages(), ids=lambda page: page.name)
def test_a_page_shows_its_tables_as_the_results_file_has_them(page):
    text = page.read_text(encoding="utf-8")
    assert results.with_tables(text, results.stored_tables()) == text


def test_publishing_replaces_one_table_and_only_when_asked(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(results, "ROOT", tmp_path)
    monkeypatch.setattr(results, "RESULTS", tmp_path / "results.json")
    results.RESULTS.write_text('{"other": [["a"], ["1"]]}')
    page = tmp_path / "README.md"
    page.write_text(before := "Above.\n\n<!-- table: scores -->\nstale\n<!-- end -->\n\nBelow.\n")
    table = "| Language | LAS |\n| --- | ---: |\n| Manx | 44.3 |\n"

    results.publish("scores", ["Language", "LAS"], [["Manx", 44.32]], write=False)
    assert table in capsys.readouterr().out and page.read_text() == before

    results.publish("scores", ["Language", "LAS"], [["Manx", 44.32]], write=True)
    assert page.read_text() == before.replace("stale\n", table)
    assert results.stored_tables()["other"] == [["a"], ["1"]]
