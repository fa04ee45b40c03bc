"""How the inner loops are compiled, and how they report bad scores."""

import numba

kernel = numba.njit(cache=True, nogil=True, error_model="numpy")

# For sums of finite numbers, which vectorise only if they may be reordered.
summing_kernel = numba.njit(
    cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"}
)

NOT_A_SCORE = "scores must be finite, or -inf for a forbidden arc, but one is NaN or +inf"
NO_TREE = "no tree can be built from the arcs that these scores allow"
