"""How the inner loops are compiled, and where their machine code is kept between runs."""

import contextlib
from collections.abc import Callable
from typing import Any

import numba
from numba.core.caching import FunctionCache, NullCache

from .storage import cache_dir


class _OptionalCache(FunctionCache):
    """This is numba's cache, except that a damaged file or a full disk only costs a compilation."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # A damaged file can raise nearly anything.
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(sig, data)


def _cache_for(function: Callable[..., Any]) -> Any:
    """Tries numba's own places (beside the source, the user's cache), then our cache folder."""
    configured = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    try:
        for folder in (configured, str(cache_dir() / "numba")):
            numba.config.CACHE_DIR = folder  # type: ignore[attr-defined]
            with contextlib.suppress(RuntimeError):  # None of the places is writable.
                return _OptionalCache(function)
    finally:
        numba.config.CACHE_DIR = configured  # type: ignore[attr-defined]
    return NullCache()


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """A decorator like `numba.njit(cache=True, **options)` that works with nowhere to write."""

    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
        # `cache=True` sets this attribute too, but has no way to choose the class.
        dispatcher._cache = _cache_for(function)
        return dispatcher

    return decorate


kernel = compiled()

# For sums of finite numbers, which vectorise only if they may be reordered.
summing_kernel = compiled(fastmath={"reassoc", "contract"})
