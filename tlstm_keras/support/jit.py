"""How the inner loops are compiled, and where their machine code is kept between runs."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numba
import numpy as np

from ..internals.numba_hooks import allow_postponing, keep_machine_code, postpones_compiling
from .storage import cache_dir


def compiled(*, uses_simd: bool = False, **options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Gives a decorator like `numba.njit(cache=True, **options)` that works with nowhere to write.

    Args:
        uses_simd: the function uses the vectors of `simd`, so it cannot be run as plain Python.
    """

    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
        keep_machine_code(dispatcher, str(cache_dir() / "numba"))
        if not uses_simd:
            allow_postponing(dispatcher)
        return dispatcher

    return decorate


@contextlib.contextmanager
def compiling_postponed(postponed: bool = True) -> Iterator[None]:
    """Lets this thread run as plain Python the functions that have never been compiled.

    That is hundreds of times slower, but a little work is done long before numba would be ready.
    """
    token = postpones_compiling.set(postponed)
    try:
        # Compiled code lets numbers overflow without a warning.
        with np.errstate(all="ignore" if postponed else None):
            yield
    finally:
        postpones_compiling.reset(token)


kernel = compiled()

# For sums of finite numbers, which vectorise only if they may be reordered.
summing_kernel = compiled(fastmath={"reassoc", "contract"})
