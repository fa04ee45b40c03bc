import io
import itertools
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.corpus import InputError, Tokenizer, read_sentences
from tlstm_keras.corpus.splitting import paragraphs
from tlstm_keras.support import text_files


class Endless(io.RawIOBase):
    """Standard input that repeats a text for ever, and counts what is read of it."""

    def __init__(self, text):
        self.source, self.count = itertools.cycle(text.encode()), 0
        self.buffer = io.BufferedReader(self)

    def readable(self):
        return True

    def readinto(self, buffer):
        self.count += len(buffer)
        assert self.count < 5_000_000
        buffer[:] = bytes(itertools.islice(self.source, len(buffer)))
        return len(buffer)


@pytest.mark.parametrize("unit", ["Go home. ", "and on ", "abc", "山水，", "Go home.\r", "\u0301"])
def test_an_endless_line_streams(monkeypatch, unit):
    monkeypatch.setattr(sys, "stdin", stdin := Endless(unit))
    assert len(next(read_sentences(None, "text"))) <= 200
    assert stdin.count < 1_000_000


def test_memory_does_not_grow_with_long_words(tmp_path):
    def peak(words):
        (tmp_path / "a.txt").write_text(" ".join(f"{n:a>900}." for n in range(words)))
        tracemalloc.start()
        try:
            assert sum(1 for _ in read_sentences(tmp_path / "a.txt", "text")) > 1
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(4000) < 1.3 * peak(1000)


@pytest.mark.parametrize("input_format", ["tokens", "conllu"])
def test_other_formats_refuse_an_endless_line(monkeypatch, input_format):
    monkeypatch.setattr(sys, "stdin", Endless("word "))
    with pytest.raises(InputError, match="<stdin>:1: a line of this file may have 4,000,000"):
        list(read_sentences(None, input_format))


def test_stretches_of_a_line_give_what_the_whole_does(tmp_path, monkeypatch):
    line = "".join(f"Mr. Lee {n} said, 'Go to the cafe\u0301.'  He went. " for n in range(300))
    text = f"A Title\n{line}\u2029and more\nThe end."
    expected = list(Tokenizer().split(text, str(tmp_path / "a.txt")))
    monkeypatch.setattr(paragraphs, "_STRETCH_CHARACTERS", 1501)
    monkeypatch.setattr(text_files, "_BLOCK_CHARACTERS", 333)
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    assert list(read_sentences(tmp_path / "a.txt", "text")) == expected
    unbroken = "山水，e\u0301" * 2000
    written = "".join(sentence.text for sentence in Tokenizer().split(unbroken))
    assert written == "山水，é" * 2000


@given(st.text("aé\n", max_size=30), st.sampled_from(["\n", "\r", "\r\n"]), st.integers(1, 5))
def test_lines_are_whole_whatever_the_blocks(text, line_end, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_files, "_BLOCK_CHARACTERS", size)
        data = io.BytesIO(text.replace("\n", line_end).encode())
        patch.setattr(sys, "stdin", io.TextIOWrapper(data))
        assert list(text_files.read_lines(None)) == text.splitlines()
