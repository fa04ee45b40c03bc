"""Reading a Bible in whatever format it comes."""

import re
import unicodedata
from pathlib import Path

from ..errors import InputError
from ..storage import StrPath
from .bible import Bible


def read_bible(spec: StrPath) -> Bible:
    """Reads a file of `BOOK.chapter.verse<TAB>text` lines, or of one sentence a line."""
    text = unicodedata.normalize("NFC", Path(spec).read_text(encoding="utf-8-sig"))
    lines = {n: line for n, line in enumerate(text.split("\n"), 1) if line.strip()}
    keyed = {n: re.match(r"\w{3}\.\d+\.\d+(-\d+)?\t", line) for n, line in lines.items()}
    if not any(keyed.values()):
        plain = {str(n): " ".join(line.split()) for n, line in lines.items()}
        return Bible(str(spec), plain, numbered=False)
    verses = {}
    for number, line in lines.items():
        if not keyed[number]:
            raise InputError(f"{spec}:{number}: no verse reference")
        key, *words = line.split()
        if words:
            verses[key] = " ".join(words)
    return Bible(str(spec), verses)
