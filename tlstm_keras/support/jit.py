"""How the inner loops are compiled."""

import numba

kernel = numba.njit(cache=True, nogil=True, error_model="numpy")

# For sums of finite numbers, which vectorise only if they may be reordered.
summing_kernel = numba.njit(
    cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"}
)
