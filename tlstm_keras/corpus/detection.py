"""Telling what a file holds from its name and its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from .conllu_format import CONLLU_SUFFIXES
from .sentence import TAGS

_AS_TEXT = "save its text as plain text"
_AS_BIBLE = "`tlstm verses FILE | cut -f2` prints its text"
_AS_LEXICON = "pass it as --lexicon"
UNREADABLE = {
    "lift": f"a LIFT lexicon: {_AS_LEXICON}",
    "mdf": f"a Toolbox (MDF) lexicon: {_AS_LEXICON}",
    "bible": f"a Bible with verse numbers: {_AS_BIBLE}",
    "html": f"HTML: {_AS_TEXT}",
    "xml": f"XML, but not from FLEx or ELAN: export it as .flextext or .eaf, or {_AS_TEXT}",
    "json": f"JSON: {_AS_TEXT}",
    "rtf": f"RTF: {_AS_TEXT}",
    "pdf": f"PDF: {_AS_TEXT}",
    "latex": f"LaTeX: {_AS_TEXT}",
    "textgrid": "a Praat TextGrid: import it into ELAN, and give the .eaf file",
    "chat": "a CHAT transcript: import it into ELAN, and give the .eaf file",
    "subtitles": "a subtitle file: import it into ELAN, and give the .eaf file",
    "brackets": f"a file of bracketed trees: {_AS_TEXT}",
    "table": "a table: save the column with the text on its own, or convert the table to CoNLL-U",
}
"""The kinds of file that hold no sentences that we can read, with what the user can do."""

_SUFFIXES = {
    **dict.fromkeys(CONLLU_SUFFIXES, "conllu"),
    **dict.fromkeys([".tok", ".tokens"], "tokens"),
    ".flextext": "flex",
    ".eaf": "elan",
    ".lift": "lift",
}
_XML_ROOTS = {
    "annotation_document": "elan",
    "lift": "lift",
    "html": "html",
    **dict.fromkeys(["usx", "usfx", "osis", "cesdoc", "xmlbible"], "bible"),
}
_OPENINGS = {
    "rtf": r"\{\\rtf",
    "pdf": r"%PDF-",
    "json": r'\{\s*"[^"\n]*"\s*:|\[\s*(\{\s*"|\[\s*["\d]|"[^"\n]*"\s*(,\s*"|\]\s*\Z))',
    "latex": r"(%.*\n\s*)*+\\(documentclass|begin|section|chapter)\b[\[{*]",
    "textgrid": r'(File type = )?"ooTextFile',
    "chat": r"@(UTF8|Begin)\s*\n",
    "subtitles": r"WEBVTT\b|\[Script Info\]|(\d+\s+)?[\d:]+[.,]\d+( *--> *|,)\d+:\d",
    "brackets": r"\(\s*+(ROOT|TOP)?\s*+\([A-Z][-A-Z]*\s+\(|\(S\s+\([A-Z]",
}
# Damaged CoNLL-U matches too, so that it gets an error and its columns are not parsed as prose.
_CONLLU_LINE = r"(?m)^(?:1(?:\t[^\t\n]*){7}|# sent_id = |1[ ,;].{1,500}[ ,;]_[ ,;]+_$)"
_MARKER = r"\\([^\W\d][\w@.-]*)(?:\s|$)"
_USFM = r"(?m)\\v \d+\S*\s|^\\(c \d+ *$|(usfm|ide|toc1|mt1?) )|\A\\id [A-Z0-9]{3}\b.*\s*\Z"
_VERSE_KEY = r'"?(?:(?:\d ?)?[^\W\d]{2,}\.?[ ._]\d+[.:_]\d+[-\d]*|\d{8})"?[\s,;|]'
# A list item's label or a speaker's name before a tab, which does not make the line a table row.
_LABEL = r"(?:\(?\w{1,4}[.)]|[^\t]{1,20}:|\W)\t[^\t]*$"
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 100_000
# The share of the first lines that must look alike. The rest may be titles, headers and notes.
_MOST = 0.8
# Two lines of prose can have the same number of commas by chance.
_FEWEST_ROWS = 3


def detect_format(name: str, start: str) -> str:
    """Gives one of `INPUT_FORMATS`, or a key of `UNREADABLE`, for a file that begins as `start`."""
    suffix = Path(name).suffix.lower()
    if suffix in _SUFFIXES:
        return _SUFFIXES[suffix]
    start = start[:_SAMPLE_CHARACTERS].lstrip("\ufeff \t\n")
    lines = [line for line in map(str.strip, start.split("\n")) if line][:_SAMPLE_LINES]
    if markup := _xml_format(start, lines) or _marked_format(start, lines):
        return markup
    if re.search(_CONLLU_LINE, start):
        return "conllu"
    for kind, opening in _OPENINGS.items():
        if re.match(opening, start):
            return kind
    rows = [line for line in lines if not line.startswith("#")]
    if _mostly([re.match(_VERSE_KEY, row) for row in rows]) or "\n<range>\n" in start:
        return "bible"
    return "table" if _is_table(rows, suffix in (".csv", ".tsv")) else "text"


def _mostly(findings: Sequence[object]) -> bool:
    return len(findings) > 1 and sum(map(bool, findings)) >= _MOST * len(findings)


def _xml_format(start: str, lines: Sequence[str]) -> str | None:
    if not start.startswith("<"):
        return None
    uncommented = re.sub(r"(?s)<!--.*?(-->|\Z)", "", start)
    root = re.search(r"<([^\W\d][\w.:-]*)(?P<attributes>\s[^<>]*)?/?>\s*(?P<child><)?", uncommented)
    tag = root[1].rpartition(":")[2].lower() if root else ""
    if tag in ("document", "interlinear-text") and "<interlinear-text" in start:
        return "flex"
    if tag in _XML_ROOTS:
        return _XML_ROOTS[tag]
    if re.match(r"(?i)<\?xml|<!doctype", start):
        return "xml"
    # A transcript may open with a remark such as <laughs>, which nothing closes.
    enclosed = [re.search(r"</[\w:]+>$|/>$", line) and line.startswith("<") for line in lines]
    is_markup = root is not None and (
        '="' in (root["attributes"] or "")
        or (root["child"] and "</" in start)
        or lines[-1].endswith(f"</{root[1]}>")
        or _mostly(enclosed)
    )
    if not is_markup:
        return None
    return "html" if tag in ("p", "div", "body", "head", "h1", "table") else "xml"


def _marked_format(start: str, lines: Sequence[str]) -> str | None:
    """Tells whether a file with backslash markers is a Toolbox text, an MDF lexicon or USFM."""
    markers = Counter(match[1] for line in lines if (match := re.match(_MARKER, line)))
    # Fields may run on over several lines, and a few lines of notes may come first.
    opens = re.match(_MARKER, start) and (markers.total() > 1 or markers.keys() & {"_sh", "id"})
    if not (opens or markers.total() > max(2, len(lines) / 2)):
        return None
    if markers.keys() & {"tx", "t", "mb"}:
        return "toolbox"
    if re.search(r"(?m)^\\(lx|lex|hw)\s", start):
        return "mdf"
    return "bible" if re.search(_USFM, start) else "toolbox"


def _is_table(rows: Sequence[str], named_so: bool) -> bool:
    if _mostly(["\t" in row and not re.match(_LABEL, row) for row in rows]):
        return True
    # Other CoNLL tasks have a word a line, with spaces before its tags.
    tagged = rf"(\S+ +){{1,12}}(O|[BIES]-\S+|{'|'.join(TAGS)})$|\d+ +\S+( +\S+)* +\d+ +[\w:]+$"
    if len(rows) >= _FEWEST_ROWS and _mostly([re.match(tagged, row) for row in rows]):
        return True
    return any(_has_columns(rows, delimiter, named_so) for delimiter in "\t,;|")


def _has_columns(rows: Sequence[str], delimiter: str, named_so: bool) -> bool:
    table = list(csv.reader((row.strip("|") for row in rows), delimiter=delimiter))
    width = max(Counter(map(len, table)).most_common(1), default=(0, 0))[0]
    even = [cells for cells in table if len(cells) == width]
    if width < 2 or len(even) < _MOST * len(table):
        return False
    if named_so or delimiter == "|" and _mostly([row.startswith("|") for row in rows]):
        return True
    if len(even) < _FEWEST_ROWS or delimiter == "\t":
        return False
    # Unlike a table, prose has a space after its commas, and no column of single words.
    unspaced = _mostly([any(cells[1:]) and not cells[1].startswith(" ") for cells in even])
    quoted = _mostly([f'"{delimiter}"' in row for row in rows])
    narrow = any(_mostly([" " not in cell for cell in column]) for column in zip(*even))
    spaceless_script = _mostly([" " not in row and row[-1] in ".!?。！？" for row in rows])
    return unspaced and (quoted or narrow) and not spaceless_script
