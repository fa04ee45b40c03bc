"""The public decoders. They check their input, and load numba only when first called."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike


def edmonds(scores: ArrayLike, *, single_root: bool = True) -> np.ndarray:
    """The best tree, crossing arcs allowed: `w × (w+1)` scores -> `(w,)` heads, in O(w²)."""
    from .arborescence import best_trees

    arcs = _matrix(scores)
    return best_trees(arcs[None], np.array([len(arcs)]), single_root)[0]


def marginals(scores: ArrayLike, *, single_root: bool = True) -> np.ndarray:
    """Each arc's probability when a tree's is proportional to exp(score): `w × (w+1)`, float64."""
    from .matrix_tree import arc_marginals

    arcs = _matrix(scores)
    root_word = int(edmonds(arcs, single_root=single_root).argmin()) + 1
    return arc_marginals(arcs, root_word, single_root)


DECODERS: dict[str, Callable[..., np.ndarray]] = {"edmonds": edmonds}


def decode_batch(
    scores: ArrayLike, lengths: ArrayLike, decoder: str = "edmonds", *, single_root: bool = True
) -> np.ndarray:
    """Decodes a padded batch: `(B, T, T+1)` scores and `(B,)` lengths -> `(B, T)` int32 heads.

    The padding of the scores is never read, and that of the heads is 0.
    """
    from .arborescence import best_trees

    if decoder not in DECODERS:
        raise ValueError(f"no decoder {decoder!r}: choose from {', '.join(DECODERS)}")
    batch, sizes = _floats(scores), np.ascontiguousarray(lengths, np.int64)
    if batch.ndim != 3 or batch.shape[2] != batch.shape[1] + 1 or sizes.shape != batch.shape[:1]:
        raise ValueError(
            "expected scores of shape (B, T, T+1) and lengths of shape (B,), "
            f"got {batch.shape} and {sizes.shape}"
        )
    if len(sizes) and not 0 <= sizes.min() <= sizes.max() <= batch.shape[1]:
        raise ValueError(
            f"expected lengths from 0 to {batch.shape[1]}, got {sizes.min()} to {sizes.max()}"
        )
    if decoder == "edmonds":
        return best_trees(batch, sizes, single_root)
    trees = np.zeros(batch.shape[:2], np.int32)
    for tree, arcs, size in zip(trees, batch, sizes):
        if size:
            tree[:size] = DECODERS[decoder](arcs[:size, : size + 1], single_root=single_root)
    return trees


def _floats(values: ArrayLike) -> np.ndarray:
    array = np.asarray(values)
    return np.ascontiguousarray(array, np.float32 if array.dtype == np.float32 else np.float64)


def _matrix(scores: ArrayLike) -> np.ndarray:
    arcs = _floats(scores)
    if arcs.ndim != 2 or arcs.shape[1] != len(arcs) + 1 or not len(arcs):
        raise ValueError(
            "expected scores of shape (w, w+1) for w ≥ 1 words, with a row for each dependent "
            f"and the root in column 0, got {arcs.shape}"
        )
    return arcs
