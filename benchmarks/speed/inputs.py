"""The field readers and `tlstm words`, on input of a usual size and on ten times as much.

The files are the real ones of the data folder, with their content repeated. No peer reads these
formats to the same end, so the yardstick for XML is Python's own parser, which only builds a tree.
"""

import copy
import math
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from tlstm_keras.corpus.lexicon import read_lexicon
from tlstm_keras.corpus.reading import read_sentences

from ..common import DATA
from . import options
from .harness import Row, run_function, run_tlstm
from .parsing import our_model, unrepeated_text

_TEXT_WORDS, _ENTRIES = 10_000, 2_000
# For each format: a file, whether it is a lexicon, and the XML elements that are repeated.
_FILES = {
    "FLEx": ("apalai.flextext", False, {"interlinear-text"}),
    "ELAN": ("komi.eaf", False, {"TIME_SLOT", "ANNOTATION"}),
    "Toolbox": ("tuwari-toolbox.txt", False, None),
    "LIFT": ("apalai.lift", True, {"entry"}),
    "MDF": ("daakaka-dictionary.sfm", True, None),
}
# fmt: off
_IDENTIFIERS = {
    "id", "guid", "ANNOTATION_ID", "ANNOTATION_REF", "PREVIOUS_ANNOTATION", "TIME_SLOT_ID",
    "TIME_SLOT_REF1", "TIME_SLOT_REF2",
}
# fmt: on
_HOUR_MS = 3_600_000


def rows() -> Iterator[Row]:
    scales = (0.01,) if options.tiny else (1, 10)
    with tempfile.TemporaryDirectory() as name:
        for title in _FILES:
            yield from (_reader_row(title, scale, Path(name)) for scale in scales)
        yield from (_words_row(round(_TEXT_WORDS * scale), Path(name)) for scale in scales)


def _reader_row(title: str, scale: float, folder: Path) -> Row:
    name, is_lexicon, elements = _FILES[title]
    original, path = DATA / "formats" / "field" / name, folder / name
    wanted = scale * (_ENTRIES if is_lexicon else _TEXT_WORDS)
    times = math.ceil(wanted / _read(original, is_lexicon)[0])
    if elements:
        _repeated_xml(original, elements, times).write(path, encoding="utf-8")
    else:
        path.write_bytes(b"\n".join([original.read_bytes()] * times))
    run = run_function(_read, path, is_lexicon)
    count, seconds = run.result
    work = f"Read {count:,} {'entries' if is_lexicon else 'words'} of {title}"
    work += f" ({path.stat().st_size / 1e6:.1f} MB)"
    if not elements:
        return Row(work, seconds, unit="CPU s", ours_mb=run.peak_mb)
    its = run_function(_parse_xml, path)
    return Row(work, seconds, "ElementTree", its.result, "CPU s", None, run.peak_mb, its.peak_mb)


def _repeated_xml(path: Path, tags: set[str], times: int) -> ElementTree.ElementTree:
    """Repeats some elements in place, each copy with identifiers and times of its own."""
    tree = ElementTree.parse(path)
    for parent in list(tree.iter()):
        children = [child for child in parent if child.tag in tags]
        for number in range(1, times if children else 0):
            copies = copy.deepcopy(children)
            parent.extend(copies)
            for element in (inner for child in copies for inner in child.iter()):
                for key in _IDENTIFIERS.intersection(element.attrib):
                    element.attrib[key] += f"-{number}"
                if "TIME_VALUE" in element.attrib:
                    later = int(element.attrib["TIME_VALUE"]) + number * _HOUR_MS
                    element.set("TIME_VALUE", str(later))
    return tree


def _words_row(size: int, folder: Path) -> Row:
    text = folder / "text.txt"
    text.write_text("".join(f"{s.text}\n" for s in unrepeated_text(size)), encoding="utf-8")
    words, parse = (run_tlstm(command, our_model(), text) for command in ("words", "parse"))
    return Row(
        f"`tlstm words` on {size:,} words of text",
        ours=words.cpu_seconds,
        peer="`tlstm parse`",
        peer_figure=parse.cpu_seconds,
        unit="CPU s",
        ours_mb=words.peak_mb,
        peer_mb=parse.peak_mb,
    )


def _read(path: Path | str, is_lexicon: bool) -> tuple[int, float]:
    """Gives the number of entries or words, and the CPU seconds."""
    start = time.process_time()
    count = len(read_lexicon(path)) if is_lexicon else sum(map(len, read_sentences(path)))
    return count, time.process_time() - start


def _parse_xml(path: str) -> float:
    start = time.process_time()
    ElementTree.parse(path)
    return time.process_time() - start
