"""The default Bibles come from a folder of the test's own, never from the real address."""

import pytest

from tlstm_keras import InputError, shipped
from tlstm_keras.corpus.bibles import Bible, catalogue, read_bible
from tlstm_keras.workflows.default_sources import EDITIONS, default_sources

TARGET = Bible("target", {"GEN.1.1": "a text that no source has"})


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Gives each default edition a small text, and puts those that are named in the mirror."""
    texts = {i: f"this is the {i} text".encode() + b"\n" * 41899 for i in EDITIONS.values()}
    entries = [catalogue.find(i)._replace(checksum=catalogue._checksum(texts[i])) for i in texts]
    monkeypatch.setattr(catalogue, "translations", lambda: entries)
    monkeypatch.setenv("TLSTM_EBIBLE_URL", tmp_path.as_uri())
    monkeypatch.setenv("TLSTM_CACHE", str(tmp_path / "cache"))

    def publish(*codes):
        for code in codes:
            (tmp_path / f"{EDITIONS[code]}.txt").write_bytes(texts[EDITIONS[code]])

    return publish


def test_each_edition_is_an_open_new_testament_of_its_parsers_language():
    assert set(shipped.codes()) - set(EDITIONS) == {"sv"}
    for code, edition in EDITIONS.items():
        entry = catalogue.find(edition)
        assert (entry.id, entry.iso639_3) == (edition, shipped.ISO_639_3[code])
        assert entry.is_open and entry.has_new_testament and entry.title


def test_it_goes_on_without_some_and_names_them_all_at_once(publish, caplog):
    publish("de", "en", "tr")
    sources = default_sources(TARGET)
    assert [(source.bible.name, source.parser) for source in sources] == [
        ("ebible:deu1912", "de"),
        ("ebible:engwebp", "en"),
        ("ebible:turobt", "tr"),
    ]
    (warning,) = [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]
    named = {code for code, edition in EDITIONS.items() if f" {edition}.txt" in warning}
    assert named == set(EDITIONS) - {"de", "en", "tr"}


def test_with_too_few_it_says_what_to_supply(publish, tlstm, tmp_path):
    publish("en", "tr")
    target = shipped.FOLDER / "example/es.tsv"
    status, _, errors = tlstm("transfer", target, "--output", tmp_path / "es.keras")
    assert status == 1
    assert all(part in errors for part in ("arb-vd.txt", "russyn.txt", "--source BIBLE CODE"))


def test_a_server_that_does_not_answer_is_asked_once(publish, monkeypatch):
    publish("pt", "ro", "tr")
    default_sources(TARGET)
    asked = []

    def download(url):
        asked.append(url)
        raise ConnectionError("timed out")

    monkeypatch.setattr(catalogue, "download", download)
    assert [source.parser for source in default_sources(TARGET)] == ["pt", "ro", "tr"]
    assert len(asked) == 1


def test_the_targets_own_text_is_left_out_and_does_not_count(publish, caplog):
    caplog.set_level("INFO", "tlstm_keras")
    publish("de", "en", "tr")
    target = read_bible("ebible:engwebp")
    with pytest.raises(InputError, match="and has 2"):
        default_sources(target)
    publish("es")
    assert [source.parser for source in default_sources(target)] == ["de", "es", "tr"]
    assert "Left out the source ebible:engwebp" in caplog.text
