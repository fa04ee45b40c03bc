import io
import re
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.corpus import InputError, normalise, read_sentences
from tlstm_keras.support.text_files import read_lines

CONLLU = "1\tHi\t_\t_\t_\t_\t_\t_\t_\t_\n2\t!\t_\t_\t_\t_\t_\t_\t_\t_\n"


def test_line_ends(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes("\ufeffa\r\nb\rc\u2028d\n\ne".encode())
    assert list(read_lines(path)) == ["a", "b", "c\u2028d", "", "e"]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (b"plain\r\n" * 30_000 + "café".encode("cp1252"), 30_001),
        ("a\nb".encode("utf-16"), 1),
        ("a\nb".encode("utf-16-le"), 1),
    ],
    ids=["Windows-1252", "UTF-16", "UTF-16 without a mark"],
)
def test_other_encodings_are_refused_with_the_line(tmp_path, content, line):
    path = tmp_path / "a.txt"
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"a.txt:{line}: .*save .*UTF-8"):
        list(read_lines(path))


@pytest.mark.parametrize(
    ("name", "told", "text", "words"),
    [
        ("a.txt", None, "Hi! Bye!", [("Hi", "!"), ("Bye", "!")]),
        ("a.tok", None, "Hi! Bye  !\n\nok", [("Hi!", "Bye", "!"), ("ok",)]),
        ("a.conllu", "tokens", "a b", [("a", "b")]),
        ("a.CONLLU", None, CONLLU, [("Hi", "!")]),
        ("a.txt", None, CONLLU, [("Hi", "!")]),
        ("a.txt", None, "1\tHi!", [("1", "Hi", "!")]),
        ("a.txt", None, "", []),
        (None, None, "\ufeff# a comment\r\n" + CONLLU, [("Hi", "!")]),
        (None, None, "Hé!", [("Hé", "!")]),
    ],
)
def test_formats(tmp_path, monkeypatch, name, told, text, words):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode()), "ascii"))
    path = name and tmp_path / name
    if path:
        path.write_bytes(text.encode())
    assert [s.words for s in read_sentences(path, told)] == words
    assert not sys.stdin.closed


@pytest.mark.parametrize("separator", [" ", "    ", ",", ";"])
def test_conllu_that_lost_its_tabs_is_not_taken_for_prose(tmp_path, separator):
    path = tmp_path / "a.txt"
    path.write_text(CONLLU.replace("\t", separator))
    with pytest.raises(InputError, match="a.txt:1: expected the 10 columns"):
        list(read_sentences(path))


@given(
    st.lists(st.binary(max_size=4) | st.sampled_from([b"\n", b"\t", CONLLU.encode()])),
    st.sampled_from([None, "conllu", "text", "tokens"]),
)
def test_any_bytes_give_sentences_or_a_place(tmp_path_factory, parts, input_format):
    path = tmp_path_factory.getbasetemp() / "bytes"
    path.write_bytes(b"".join(parts))
    try:
        assert all(len(s) and all(s.words) for s in read_sentences(path, input_format))
    except InputError as error:
        assert re.search(r"bytes:\d+: ", str(error))


def test_normalise():
    assert {normalise(f"k{mark}o") for mark in "'’‘ʼʻꞌ´"} == {"k'o"}
    assert normalise("„e\u0301“") == '"é"'


@given(st.text())
def test_normalise_ignores_composition(word):
    assert normalise(unicodedata.normalize("NFD", word)) == normalise(word)
    assert normalise(normalise(word)) == normalise(word)
