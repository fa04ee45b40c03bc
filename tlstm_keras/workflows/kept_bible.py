"""Keeping part of a projected Bible in the cache, so that later training can use it.

A model holds none of the Bible's text, since many Bibles may not be passed on. Its manifest
names the cache entry, so the model may be moved or renamed.
"""

import json
import zipfile
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..corpus import Sentence
from ..corpus.example import Example
from ..description import Manifest
from ..support.formats import Format
from ..support.storage import atomic_path, cache_dir, digest, writable_cache_path
from ..training import Recipe
from ..training.selection import selected

_FORMAT = Format("cached part of a Bible")
_PROJECTION_ROLES = ("bible", "source", "source parser")


class KeptBible(NamedTuple):
    """The best sentences of a projected Bible with their votes, and the counts of all its words."""

    examples: Sequence[Example]
    word_counts: Counter[str]


def keep_bible(manifest: Manifest, projected: Sequence[Example], recipe: Recipe) -> None:
    """Stores what tuning needs of the Bible that the model with this manifest learns from."""
    if not recipe.votes.gives_probabilities:
        return
    best = replace(recipe.selection, words=recipe.tuning.bible_words, random_sentences=0)
    if not (examples := selected(projected, best, seed=0)):
        return
    header = {
        "version": _FORMAT.version,
        "sentences": [example.words for example in examples],
        "word_counts": Counter(word for example in projected for word in example.words),
    }
    arrays: dict[str, Any] = {
        name: np.concatenate([example.votes[name].ravel() for example in examples], dtype="f2")
        for name in ("heads", "tags", "labels")
    }
    with atomic_path(writable_cache_path(_name(manifest))) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, header=json.dumps(header).encode(), **arrays)


def kept_bible(manifest: Manifest) -> KeptBible | None:
    """Reads what `keep_bible` stored for this model. Returns None if it is missing or damaged."""
    try:
        with (cache_dir() / _name(manifest)).open("rb") as file, np.load(file) as stored:
            header = json.loads(stored["header"].item())
            header = _FORMAT.migrated(header, header["version"])
            return KeptBible(_examples(header["sentences"], stored), Counter(header["word_counts"]))
    except (OSError, EOFError, LookupError, ValueError, zipfile.BadZipFile, zlib.error):
        return None


def _name(manifest: Manifest) -> str:
    parts = {(i.role, i.sha256) for i in manifest.trained_on if i.role in _PROJECTION_ROLES}
    return f"tuning/{digest(sorted(parts))}.npz"


def _examples(sentences: Sequence[list[str]], stored: Mapping[str, np.ndarray]) -> list[Example]:
    sizes = np.array(list(map(len, sentences)))
    ends = sizes.cumsum()
    tags, labels = (
        np.split(stored[name].astype(np.float32).reshape(ends[-1], -1), ends[:-1])
        for name in ("tags", "labels")
    )
    heads = np.split(stored["heads"].astype(np.float32), (sizes * (sizes + 1)).cumsum()[:-1])
    examples = []
    for words, arcs, own_tags, own_labels in zip(sentences, heads, tags, labels):
        votes = {"heads": arcs.reshape(len(words), -1), "tags": own_tags, "labels": own_labels}
        examples.append(Example(Sentence(tuple(words)), votes))
    return examples
