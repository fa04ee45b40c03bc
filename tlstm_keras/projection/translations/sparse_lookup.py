"""Looks values up by number, where the number -1 stands for an unknown word and gives zero."""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy import sparse


def numbers_of(forms: Iterable[str], index: Mapping[str, int]) -> np.ndarray:
    return np.array([index.get(form, -1) for form in forms], int)


def values_at(values: np.ndarray, ids: np.ndarray) -> np.ndarray:
    return np.append(values, 0)[ids]


def rows_at(matrix: sparse.csr_array, ids: np.ndarray) -> np.ndarray:
    rows = np.zeros((len(ids), matrix.shape[1]), np.float32)
    rows[ids >= 0] = matrix[ids[ids >= 0]].toarray()
    return rows


def cells_at(matrix: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    values = np.zeros(len(rows), np.float32)
    if (known := (rows >= 0) & (columns >= 0)).any():
        values[known] = matrix[rows[known], columns[known]]
    return values
