"""What we need of numba's compilation and its cache that `cache=True` does not give."""

import contextlib
import functools
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import numba
from numba.core.caching import FunctionCache, NullCache
from numba.core.runtime import rtsys

WITHOUT_REFERENCE_COUNTS: dict[str, Any] = {"_nrt": False}
"""An option for a function that makes no arrays. Counting references would slow each inner call."""

postpones_compiling = ContextVar("postpones_compiling", default=False)
"""While this is true, a function that has no machine code yet is run as plain Python."""


def inlined(function: Callable[..., Any]) -> Any:
    """Inlines a helper into the compiled functions that call it. Python calls run it uncompiled."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, **WITHOUT_REFERENCE_COUNTS}
    dispatcher: Any = numba.njit(forceinline=True, **options)(function)
    dispatcher._compile_for_args = lambda *arguments: function
    return dispatcher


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


def allow_postponing(dispatcher: Any) -> None:
    """Makes a compiled function heed `postpones_compiling`."""
    compile_for = dispatcher._compile_for_args

    # numba calls this when it has no code in memory for the arguments, and then calls the result.
    def code_for(*arguments: Any) -> Any:
        return dispatcher.py_func if runs_as_python(dispatcher) else compile_for(*arguments)

    dispatcher._compile_for_args = code_for


def runs_as_python(dispatcher: Any) -> bool:
    """Whether compiling is postponed, and this function would have to be compiled."""
    return postpones_compiling.get() and not dispatcher.overloads and not _was_kept(dispatcher)


@functools.cache
def _was_kept(dispatcher: Any) -> bool:
    try:
        return bool(dispatcher._cache._cache_file._load_index())
    except Exception:  # There is no cache, or it is damaged.
        return False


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
