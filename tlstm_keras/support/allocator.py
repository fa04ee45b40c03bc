"""A setting of the C library's memory allocator, which holds for the whole process."""

import ctypes
import functools
import platform

# The numbers of these parameters in glibc's malloc.h.
_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3
# The size of one of the heaps that glibc gives to threads. It allows blocks of half that size.
_HEAP_BYTES = 64 * 2**20


@functools.cache
def keep_freed_memory() -> None:
    """Lets the process reuse freed memory, which glibc would hand back to the system at once.

    Each training step frees some tens of megabytes, and having the system supply them anew takes a
    quarter of the next step's time. With another C library, nothing is changed.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, _HEAP_BYTES // 2)
        libc.mallopt(_M_TOP_PAD, _HEAP_BYTES)
        libc.mallopt(_M_TRIM_THRESHOLD, 2 * _HEAP_BYTES)
