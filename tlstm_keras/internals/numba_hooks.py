"""What we need of numba's cache of machine code that `cache=True` does not give."""

import contextlib
from collections.abc import Callable
from typing import Any

import numba
from numba.core.caching import FunctionCache, NullCache
from numba.core.runtime import rtsys

WITHOUT_REFERENCE_COUNTS: dict[str, Any] = {"_nrt": False}
"""An option for a function that makes no arrays. Counting references would slow each inner call."""

inlined: Callable[[Callable[..., Any]], Any] = numba.njit(
    forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **WITHOUT_REFERENCE_COUNTS
)
"""Compiles a helper into the compiled functions that call it. Python itself must never call it."""


class _OptionalCache(FunctionCache):
    """This is numba's cache, except that a damaged file or a full disk only costs a compilation."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            # numba would first import all that it can compile, and SciPy, which takes 0.4 s.
            # Finished code needs only numba's memory manager, unless it hashes strings.
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        except Exception:  # A damaged file can raise nearly anything.
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(sig, data)


def keep_machine_code(dispatcher: Any, last_resort: str) -> None:
    """Caches a compiled function in numba's own places, or else in that folder, or else nowhere."""
    # `cache=True` sets this attribute too, but has no way to choose the class.
    dispatcher._cache = _cache_for(dispatcher.py_func, last_resort)


def _cache_for(function: Callable[..., Any], last_resort: str) -> Any:
    configured = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    try:
        for folder in (configured, last_resort):
            numba.config.CACHE_DIR = folder  # type: ignore[attr-defined]
            with contextlib.suppress(RuntimeError):  # None of the places is writable.
                return _OptionalCache(function)
    finally:
        numba.config.CACHE_DIR = configured  # type: ignore[attr-defined]
    return NullCache()
