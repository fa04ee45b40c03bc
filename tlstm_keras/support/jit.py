"""How the inner loops are compiled, and where their machine code is kept between runs."""

from collections.abc import Callable
from typing import Any

import numba

from ..internals.numba_hooks import keep_machine_code
from .storage import cache_dir


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """A decorator like `numba.njit(cache=True, **options)` that works with nowhere to write."""

    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
        keep_machine_code(dispatcher, str(cache_dir() / "numba"))
        return dispatcher

    return decorate


kernel = compiled()

# For sums of finite numbers, which vectorise only if they may be reordered.
summing_kernel = compiled(fastmath={"reassoc", "contract"})
