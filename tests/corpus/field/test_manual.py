import re
from pathlib import Path

from tlstm_keras.corpus import format_conllu, read_sentences

PAGE = Path(__file__).parents[3] / "docs/field.md"


def test_the_examples_give_what_the_page_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record, conllu, table, program = re.findall(r"(?s)```\w+\n(.*?)```", PAGE.read_text("utf-8"))
    Path("dog.txt").write_text(record)
    Path("words.tsv").write_text(table)
    assert list(map(format_conllu, read_sentences("dog.txt"))) == [conllu + "\n"]
    exec(program, names := {})
    assert [entry.tags for entry in names["entries"]] == [("NOUN",), ("VERB", "NOUN")]
