"""What the aligner has learnt of the user's language and one language of translation."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from ...corpus import LABELS, TAGS
from ...support.formats import Format
from ..text import starts_of
from .pieces import Pieces

FORMAT = Format("dictionary of translations")
# Links and votes are stored as whole numbers of tenths, which keeps the JSON short.
_PARTS = 10


class Counts(NamedTuple):
    """How often each of n forms occurs `(n,)`, and how many links it has in all `(n,)`."""

    forms: Sequence[str]
    tokens: np.ndarray
    links: np.ndarray

    def numbers(self) -> dict[str, int]:
        return {form: number for number, form in enumerate(self.forms)}


class Usage(NamedTuple):
    """What the user's translations say of each of n words, summed over its tokens in them.

    Attributes:
        tokens: `(n,)`.
        tags, labels: the votes, `n × len(TAGS)` and `n × len(LABELS)`.
    """

    tokens: np.ndarray
    tags: sparse.csr_array
    labels: sparse.csr_array


@dataclass(frozen=True, eq=False)
class Dictionary:
    """Counts of words and of their links, in alphabetical order. It holds no running text.

    Attributes:
        words: the words of the user's language, as `word_key` gives them.
        stems: the stems of the translations, as `stem_key` gives them.
        links: `words × stems`, the expected number of links.
        auxiliaries: the words that `find_auxiliaries` found.
        checksums: the checksums of the translated sentences that it was learnt from.
    """

    words: Counts
    stems: Counts
    links: sparse.csr_array
    usage: Usage
    auxiliaries: Sequence[str] = ()
    checksums: frozenset[int] = frozenset()

    @functools.cached_property
    def word_numbers(self) -> dict[str, int]:
        return self.words.numbers()

    @functools.cached_property
    def stem_numbers(self) -> dict[str, int]:
        return self.stems.numbers()

    @functools.cached_property
    def pieces(self) -> Pieces:
        return Pieces(self.words.forms, self.words.tokens, self.links)

    def get_config(self) -> dict[str, Any]:
        """Returns the dictionary as JSON values, with its links and votes rounded to tenths."""
        return {
            "format": FORMAT.version,
            "words": _counts_config(self.words),
            "stems": _counts_config(self.stems),
            "links": _matrix_config(self.links),
            "usage": {
                "tokens": self.usage.tokens.astype(int).tolist(),
                "tags": _matrix_config(self.usage.tags),
                "labels": _matrix_config(self.usage.labels),
            },
            "auxiliaries": list(self.auxiliaries),
            "checksums": sorted(self.checksums),
        }

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        fields = FORMAT.migrated(dict(config), config.get("format"))
        words, stems = _read_counts(fields["words"]), _read_counts(fields["stems"])
        links = _read_matrix(fields["links"], len(stems.forms))
        usage = Usage(
            np.array(fields["usage"]["tokens"], np.float32),
            _read_matrix(fields["usage"]["tags"], len(TAGS)),
            _read_matrix(fields["usage"]["labels"], len(LABELS)),
        )
        auxiliaries, checksums = tuple(fields["auxiliaries"]), frozenset(fields["checksums"])
        return cls(words, stems, links, usage, auxiliaries, checksums)


def _in_parts(values: np.ndarray) -> np.ndarray:
    return np.rint(values * _PARTS).astype(int)


def _counts_config(counts: Counts) -> dict[str, list[Any]]:
    return {
        "forms": list(counts.forms),
        "tokens": counts.tokens.astype(int).tolist(),
        "links": _in_parts(counts.links).tolist(),
    }


def _read_counts(config: Mapping[str, list[Any]]) -> Counts:
    tokens, links = np.array(config["tokens"], np.float32), np.array(config["links"], np.float32)
    return Counts(config["forms"], tokens, links / _PARTS)


def _matrix_config(matrix: sparse.csr_array) -> dict[str, list[int]]:
    rounded = matrix.sorted_indices()
    rounded.data = _in_parts(rounded.data)
    rounded.eliminate_zeros()
    return {
        "row_lengths": np.diff(rounded.indptr).tolist(),
        "columns": rounded.indices.tolist(),
        "values": rounded.data.tolist(),
    }


def _read_matrix(config: Mapping[str, list[int]], width: int) -> sparse.csr_array:
    values, lengths = np.array(config["values"], np.float32) / _PARTS, config["row_lengths"]
    parts = values, np.array(config["columns"], np.int32), starts_of(lengths)
    matrix = sparse.csr_array(parts, (len(lengths), width))
    # SciPy would read outside its arrays for a column that a damaged file puts out of range.
    matrix.check_format()
    return matrix
