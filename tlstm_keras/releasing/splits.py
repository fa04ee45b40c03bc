"""Sharing out whole documents among the training, development and test files."""

import zlib
from collections.abc import Sequence

from ..support.progress import log
from .documents import Document

# The numbers of words in UD's release checklist, under "Data split".
LEAST_WORDS_TO_SPLIT, _LEAST_WORDS_FOR_DEV, _LEAST_HELD_OUT = 20_000, 30_000, 10_000
_HELD_OUT_SHARE = 0.1
# A document that would make a part this many times its target size is taken only if no other fits.
_MOST_OVERSHOOT = 1.2


def split_documents(
    documents: Sequence[Document], always: bool = False
) -> dict[str, list[Document]]:
    """Gives the documents of `train`, `dev` and `test`, in their order. No part is empty.

    Args:
        always: make all three parts, also of a treebank for which UD advises fewer.
    """
    words = sum(document.words for document in documents)
    size = _HELD_OUT_SHARE * words
    held_out = ["test", "dev"]
    if words >= _LEAST_WORDS_FOR_DEV or not always:
        size = max(size, _LEAST_HELD_OUT)
        held_out = held_out[: (words >= LEAST_WORDS_TO_SPLIT) + (words >= _LEAST_WORDS_FOR_DEV)]
    if len(documents) <= len(held_out):
        log.warning(
            "There are too few documents for %d parts, and none is cut: "
            "write `# newdoc id = NAME` above the first sentence of each text",
            len(held_out) + 1,
        )
        held_out = held_out[: len(documents) - 1]
    if not held_out:
        return {"test": list(documents)}
    # Ordering by a hash of the id spreads the genres, and most documents keep their part as the
    # treebank grows.
    rest = sorted(documents, key=lambda document: zlib.crc32(document.id.encode()))
    part_of: dict[str, str] = {}
    for later_parts, name in zip(range(len(held_out), 0, -1), held_out):
        part_of |= {document.id: name for document in _take(rest, size, later_parts)}
    return {
        name: [document for document in documents if part_of.get(document.id, "train") == name]
        for name in ("train", *reversed(held_out))
    }


def _take(rest: list[Document], size: float, spare: int) -> list[Document]:
    """Moves documents of about `size` words out of `rest`, and leaves at least `spare` there."""
    taken: list[Document] = []
    words = 0
    while words < size and len(rest) > spare:
        fitting = (d for d in rest if words + d.words <= _MOST_OVERSHOOT * size)
        document = next(fitting, None) or min(rest, key=lambda document: document.words)
        if taken and document.words > sum(d.words for d in rest) - document.words:
            break  # Taking it would remove most of what is left to train on.
        taken.append(document)
        words += document.words
        rest[:] = [other for other in rest if other is not document]
    return taken
