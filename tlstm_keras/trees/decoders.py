"""The public decoders. They check their input, and load numba only when first called."""

import functools
import importlib
from collections.abc import Callable
from types import ModuleType
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_NO_TREE = "no tree can be built from the arcs that these scores allow"
_NOT_A_SCORE = "scores must be finite, or -inf for a forbidden arc, but one is NaN or +inf"


class FactoredSiblings(NamedTuple):
    """Sibling scores in O(w²) space, for models that see one of the three words only by its class.

    Word d under head h, next to sibling s (0 for none), scores
    `by_head_class[d-1, s, classes[h]] + by_sibling_class[d-1, h, classes[s]]`.
    """

    by_head_class: np.ndarray  # w × (w+1) × C
    by_sibling_class: np.ndarray  # w × (w+1) × C
    classes: np.ndarray  # w+1 integers below C


SiblingScores = FactoredSiblings | ArrayLike | None


def edmonds(scores: ArrayLike, *, single_root: bool = True) -> np.ndarray:
    """Finds the best tree, crossing arcs allowed: `w × (w+1)` scores -> `(w,)` heads, in O(w²)."""
    arcs = _matrix(scores)
    return _edmonds(arcs[None], np.array([len(arcs)]), single_root)[0]


def k_best_edmonds(scores: ArrayLike, k: int, *, single_root: bool = True) -> np.ndarray:
    """Finds the k best trees, or all if there are fewer, best first: `(k, w)` heads."""
    trees = _arborescence().k_best_trees(_checked(scores), _count(k), single_root)
    if not len(trees):
        raise ValueError(_NO_TREE)
    return trees


def eisner(
    scores: ArrayLike, siblings: SiblingScores = None, *, single_root: bool = True
) -> np.ndarray:
    """Finds the best tree with no crossing arcs: `(w,)` heads from `w × (w+1)` scores, in O(w³).

    Args:
        siblings: second-order scores, `w × (w+1) × (w+1)` or factored. `[d-1, h, s]` is added when
            d hangs from h, and s is the next dependent of h on the way from d to h (0 for none).
    """
    return k_best_eisner(scores, 1, siblings, single_root=single_root)[0]


def k_best_eisner(
    scores: ArrayLike, k: int, siblings: SiblingScores = None, *, single_root: bool = True
) -> np.ndarray:
    """Finds the k best trees of `eisner`, or all if there are fewer, best first: `(k, w)` heads."""
    arcs = _checked(scores)
    return _projective(arcs, _siblings(siblings, len(arcs)), _count(k), single_root)


def approximate(
    scores: ArrayLike,
    siblings: SiblingScores = None,
    *,
    least_gain: float = 0,
    single_root: bool = True,
) -> np.ndarray:
    """Finds a good second-order tree that may have crossing arcs. Exact search is NP-hard.

    It starts from the tree of `eisner`, and changes one head at a time while that raises the
    score by more than `least_gain`.
    """
    from .siblings import climb

    arcs = _checked(scores)
    checked = _siblings(siblings, len(arcs))
    start = _projective(arcs, checked, 1, single_root)[0]
    return climb(arcs, checked, start, float(least_gain), single_root)


def marginals(scores: ArrayLike, *, single_root: bool = True) -> np.ndarray:
    """Gives each arc's probability, `w × (w+1)` float64, if a tree's goes with exp(its score)."""
    from .matrix_tree import arc_marginals

    arcs = _matrix(scores).astype(np.float64, copy=False)
    root_word = int(edmonds(scores, single_root=single_root).argmin()) + 1
    return arc_marginals(arcs, root_word, single_root)


DECODERS: dict[str, Callable[..., np.ndarray]] = {
    "edmonds": edmonds,
    "eisner": eisner,
    "approximate": approximate,
}


def decode_batch(
    scores: ArrayLike, lengths: ArrayLike, decoder: str = "edmonds", *, single_root: bool = True
) -> np.ndarray:
    """Decodes a padded batch: `(B, T, T+1)` scores and `(B,)` lengths -> `(B, T)` int32 heads.

    The padding of the scores is never read, and that of the heads is 0.
    """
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
        return _edmonds(batch, sizes, single_root)
    trees = np.zeros(batch.shape[:2], np.int32)
    for tree, arcs, size in zip(trees, batch, sizes):
        if size:
            tree[:size] = DECODERS[decoder](arcs[:size, : size + 1], single_root=single_root)
    return trees


@functools.cache
def _arborescence() -> ModuleType:
    """Imports the kernels once. An import in each call would cost more than a short decoding."""
    return importlib.import_module(".arborescence", __package__)


def _edmonds(scores: np.ndarray, lengths: np.ndarray, single_root: bool) -> np.ndarray:
    kernels = _arborescence()
    trees, status = kernels.best_trees(scores, lengths, single_root)
    if status != kernels.DECODED:
        raise ValueError(_NO_TREE if status == kernels.NO_TREE else _NOT_A_SCORE)
    return trees


def _projective(
    scores: np.ndarray, siblings: tuple[np.ndarray, ...], k: int, single_root: bool
) -> np.ndarray:
    from .projective import k_best_projective

    trees = k_best_projective(scores, siblings, k, single_root)
    if not len(trees):
        raise ValueError(f"{_NO_TREE} without crossing arcs")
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


def _checked(scores: ArrayLike) -> np.ndarray:
    """Gives a checked float64 copy of the scores, in which no word can be its own head."""
    arcs = _matrix(scores).astype(np.float64)
    np.fill_diagonal(arcs[:, 1:], -np.inf)
    if not arcs.max() < np.inf:
        raise ValueError(_NOT_A_SCORE)
    return arcs


def _count(k: int) -> int:
    if k < 1:
        raise ValueError(f"expected k of at least 1, got {k}")
    return int(k)


def _siblings(siblings: SiblingScores, words: int) -> tuple[np.ndarray, ...]:
    from .siblings import FIRST_ORDER

    if siblings is None:
        return FIRST_ORDER
    if not isinstance(siblings, FactoredSiblings):
        dense = _floats(siblings)
        siblings = FactoredSiblings(np.zeros_like(dense), dense, np.arange(words + 1))
    first, second = _floats(siblings.by_head_class), _floats(siblings.by_sibling_class)
    classes = np.ascontiguousarray(siblings.classes, np.int32)
    if not (
        first.shape == second.shape
        and first.shape[:-1] == (words, words + 1)
        and classes.shape == (words + 1,)
        and 0 <= classes.min() <= classes.max() < first.shape[2]
    ):
        raise ValueError(
            f"expected sibling scores of shape ({words}, {words + 1}, {words + 1}), or factored "
            f"ones with a class for each position, got {second.shape}"
        )
    if not (np.isfinite(first).all() and np.isfinite(second).all()):
        raise ValueError("sibling scores must be finite")
    return first, second, classes
