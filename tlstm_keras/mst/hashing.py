"""Turning templates into hashes."""

import functools
import zlib
from collections.abc import Mapping, Sequence

import numpy as np

from ..support.jit import kernel

ABSENT = 0
"""A column's value where a feature does not apply, and the hash of every template that reads it."""

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def hash_text(text: str) -> int:
    """Hashes a text in the same way on every machine and in every run, and never to `ABSENT`."""
    return zlib.crc32(text.encode(errors="surrogatepass"), 1) or 1


class Templates:
    """A list of templates, such as `"tag next.word"`, ready to be hashed."""

    def __init__(self, name: str, templates: Sequence[str]) -> None:
        split = [template.split() for template in templates]
        self._atoms = sorted({atom for atoms in split for atom in atoms})
        self._seeds = np.array([hash_text(f"{name}{i}") for i in range(len(split))], np.uint64)
        self._parts = np.full((len(split), max(map(len, split), default=0)), -1, np.int32)
        for row, atoms in zip(self._parts, split):
            row[: len(atoms)] = [self._atoms.index(atom) for atom in atoms]

    def read(self, columns: Mapping[str, np.ndarray]) -> np.ndarray:
        """Reads the atoms that the templates need, as `(tokens, atoms)`.

        The atom `next.tag` is the column `tag` at the token that the column `next` links to.
        """
        result = np.empty((len(columns["word"]), len(self._atoms)), np.uint32)
        for index, atom in enumerate(self._atoms):
            *links, column = atom.split(".")
            result[:, index] = functools.reduce(
                lambda values, link: values[columns[link]], reversed(links), columns[column]
            )
        return result

    def hash(self, atoms: np.ndarray) -> np.ndarray:
        """Hashes rows of `read` with each template, and gives `(tokens, templates)` uint32."""
        return _hash(atoms, self._seeds, self._parts)


@kernel
def _hash(atoms: np.ndarray, seeds: np.ndarray, parts: np.ndarray) -> np.ndarray:
    hashes = np.empty((len(atoms), len(seeds)), np.uint32)
    for token in range(len(atoms)):
        for template in range(len(seeds)):
            state = seeds[template] * _MULTIPLIER
            for place in range(parts.shape[1]):
                if parts[template, place] < 0:
                    break
                value = atoms[token, parts[template, place]]
                if value == ABSENT:
                    state = np.uint64(ABSENT)
                    break
                state = (state ^ (state >> np.uint64(29)) ^ value) * _MULTIPLIER
            hashes[token, template] = state >> np.uint64(32)
    return hashes
