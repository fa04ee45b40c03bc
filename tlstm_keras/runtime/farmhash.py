"""FarmHash's `Fingerprint64` (Geoff Pike, 2014), by which TensorFlow hashes strings to buckets.

The libraries that offer it lack wheels for some of the Pythons and platforms that we support.
All numbers are those of the algorithm, and all arithmetic is on unsigned 64-bit integers.
"""

from typing import Any

import numpy as np
from numpy import uint64

from ..internals.numba_hooks import WITHOUT_REFERENCE_COUNTS, inlined
from ..support.jit import compiled

_K0, _K1, _K2 = uint64(0xC3A5C85C97CB3127), uint64(0xB492B66FBE98F273), uint64(0x9AE16A3B2F90404F)
_SEED, _SEED_ADDEND = uint64(81), uint64(113)
_BLOCK = 64


@compiled(**WITHOUT_REFERENCE_COUNTS)
def fingerprint(text: np.ndarray, start: int, stop: int) -> Any:
    """Hashes `text[start:stop]`, an array of bytes."""
    size = stop - start
    factor = _K2 + uint64(2 * size)
    if size == 0:
        return _K2
    if size < 4:
        front = uint64(text[start]) + (uint64(text[start + size // 2]) << uint64(8))
        back = uint64(size) + (uint64(text[stop - 1]) << uint64(2))
        return _shift_mix(front * _K2 ^ back * _K0) * _K2
    if size < 8:
        front = uint64(size) + (_read(text, start, 4) << uint64(3))
        return _mix(front, _read(text, stop - 4, 4), factor)
    if size > _BLOCK:
        return _long_fingerprint(text, start, stop)
    if size <= 16:
        a, b = _read(text, start, 8) + _K2, _read(text, stop - 8, 8)
        return _mix(_rotate(b, 37) * factor + a, (_rotate(a, 25) + b) * factor, factor)

    a, b = _read(text, start, 8) * (_K1 if size <= 32 else _K2), _read(text, start + 8, 8)
    c, d = _read(text, stop - 8, 8) * factor, _read(text, stop - 16, 8) * _K2
    outer = _rotate(a + b, 43) + _rotate(c, 30) + d
    mixed = _mix(outer, a + _rotate(b + _K2, 18) + c, factor)
    if size <= 32:
        return mixed
    e, f = _read(text, start + 16, 8) * factor, _read(text, start + 24, 8)
    g = (outer + _read(text, stop - 32, 8)) * factor
    h = (mixed + _read(text, stop - 24, 8)) * factor
    return _mix(_rotate(e + f, 43) + _rotate(g, 30) + h, e + _rotate(f + a, 18) + g, factor)


@compiled(**WITHOUT_REFERENCE_COUNTS)
def _long_fingerprint(text: np.ndarray, start: int, stop: int) -> Any:
    """Hashes block by block. The last block ends with the text, and overlaps the one before."""
    x, y = _SEED * _K2 + _read(text, start, 8), _SEED * _K1 + _SEED_ADDEND
    z = _shift_mix(y * _K2 + _SEED_ADDEND) * _K2
    v0 = v1 = w0 = w1 = uint64(0)
    factor, weight = _K1, uint64(1)
    for block in range(start, stop, _BLOCK):
        at = min(block, stop - _BLOCK)
        if block + _BLOCK >= stop:
            factor, weight = _K1 + ((z & uint64(0xFF)) << uint64(1)), uint64(9)
            w0 += uint64((stop - start - 1) % _BLOCK)
            v0 += w0
            w0 += v0
        x = _rotate(x + y + v0 + _read(text, at + 8, 8), 37) * factor
        y = _rotate(y + v1 + _read(text, at + 48, 8), 42) * factor
        x ^= w1 * weight
        y += v0 * weight + _read(text, at + 40, 8)
        z = _rotate(z + w0, 33) * factor
        v0, v1 = _half_block(text, at, v1 * factor, x + w0)
        w0, w1 = _half_block(text, at + 32, z + w1, y + _read(text, at + 16, 8))
        x, z = z, x
    return _mix(_mix(v0, w0, factor) + _shift_mix(y) * _K0 + z, _mix(v1, w1, factor) + x, factor)


@inlined
def _half_block(text: np.ndarray, at: int, a: Any, b: Any) -> tuple[Any, Any]:
    last = _read(text, at + 24, 8)
    first = a + _read(text, at, 8)
    total = first + _read(text, at + 8, 8) + _read(text, at + 16, 8)
    return total + last, _rotate(b + first + last, 21) + _rotate(total, 44) + first


@inlined
def _read(text: np.ndarray, at: int, count: int) -> Any:
    """Reads some bytes as a little-endian number."""
    number = uint64(0)
    for k in range(count):
        number |= uint64(text[uint64(at + k)]) << uint64(8 * k)
    return number


@inlined
def _rotate(number: Any, bits: int) -> Any:
    return number >> uint64(bits) | number << uint64(64 - bits)


@inlined
def _shift_mix(number: Any) -> Any:
    return number ^ number >> uint64(47)


@inlined
def _mix(first: Any, second: Any, factor: Any) -> Any:
    return _shift_mix((second ^ _shift_mix((first ^ second) * factor)) * factor) * factor
