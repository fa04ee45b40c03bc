"""Link posteriors of one sentence pair in one direction: the aligner's inner loops.

Each word (a row) comes from one word of the other language (a column) or from none. `lift` is
`rows × columns`, and says how much likelier than by chance two words are linked. `null` is
`(rows,)`, and has the weight of coming from none.
"""

import numba
import numpy as np

# A forward state is dropped below this share of the mean mass. Few survive, so the cost is nearer
# to rows × columns than to rows × columns².
_BEAM = 0.02
# A link's weight is (this - its distance from the diagonal)², and the distance is at most 1. So a
# link on the diagonal is 36 times as likely as one in the far corner, and none is ruled out.
_NEARNESS = np.float32(1.2)


@numba.njit(inline="always")
def bag_posteriors(lift: np.ndarray, null: np.ndarray, posteriors: np.ndarray) -> None:
    """Fills `posteriors`, `rows × columns`, by IBM model 1 with a mild pull to the diagonal."""
    rows, columns = lift.shape
    step = np.float32(1 / columns)
    for row in range(rows):
        # The middle of the row's word as a share of its sentence. Half a column is subtracted, so
        # that it is compared with the middles of the columns.
        place = np.float32((row + 0.5) / rows - 0.5 / columns)
        total = null[row]
        for column in range(columns):
            nearness = _NEARNESS - abs(np.float32(column) * step - place)
            posteriors[row, column] = lift[row, column] * nearness * nearness * step
            total += posteriors[row, column]
        scale = np.float32(1) / total
        for column in range(columns):
            posteriors[row, column] *= scale


@numba.njit(inline="always")
def chain_posteriors(
    lift: np.ndarray,
    null: np.ndarray,
    jumps: np.ndarray,
    jump_counts: np.ndarray,
    posteriors: np.ndarray,
    beam: float = _BEAM,
) -> None:
    """Fills `posteriors`, `rows × columns`, by forward-backward in Vogel et al.'s (1996) HMM.

    State 0 is the start, and state c + 1 says that the last link went to column c. A word that
    comes from none leaves the state as it is (Och & Ney 2003). A jump of d columns has the weight
    `jumps[len(jumps) // 2 + d]`, and its expected count is added to `jump_counts`.
    """
    rows, columns = lift.shape
    centre = len(jumps) // 2 + 1
    zero, floor = np.float32(0), np.float32(beam / columns)
    norms = np.empty(columns + 1, np.float32)
    for state in range(columns + 1):
        norms[state] = 1 / jumps[centre - state : centre - state + columns].sum()
    masses = np.empty((rows + 1, columns + 1), np.float32)
    alive = np.empty((rows + 1, columns + 1), np.uint32)
    alive_counts = np.empty(rows + 1, np.int64)
    scales = np.empty(rows, np.float32)
    masses[0], masses[0, 0], alive[0, 0], alive_counts[0] = 0, 1, 0, 1
    arriving = np.empty(columns, np.float32)
    for row in range(rows):
        arriving[:] = 0
        for index in range(alive_counts[row]):
            state = alive[row, index]
            leaving, offset = masses[row, state] * norms[state], np.uint64(centre - state)
            for column in range(np.uint64(columns)):
                arriving[column] += leaving * jumps[offset + column]
        total = masses[row + 1, 0] = masses[row, 0] * null[row]
        for column in range(columns):
            posteriors[row, column] = arriving[column] * lift[row, column]
            mass = posteriors[row, column] + masses[row, column + 1] * null[row]
            masses[row + 1, column + 1] = mass
            total += mass
        scales[row] = np.float32(1) / total
        count = 0
        for state in range(columns + 1):
            mass = masses[row + 1, state] * scales[row]
            kept = mass >= floor
            masses[row + 1, state] = mass if kept else zero
            alive[row + 1, np.uint64(count)] = state
            count += kept
        alive_counts[row + 1] = count

    later = np.zeros(columns + 1, np.float32)
    later[alive[rows, : alive_counts[rows]]] = 1 / masses[rows].sum()
    earlier = np.empty_like(later)
    for row in range(rows - 1, -1, -1):
        for column in range(columns):
            onward = later[column + 1] * scales[row]
            posteriors[row, column] *= onward
            arriving[column] = lift[row, column] * onward
        earlier[:] = 0
        for index in range(alive_counts[row]):
            state = alive[row, index]
            leaving, offset = masses[row, state] * norms[state], np.uint64(centre - state)
            total = zero
            for column in range(np.uint64(columns)):
                onward = jumps[offset + column] * arriving[column]
                total += onward
                jump_counts[offset + column] += leaving * onward
            earlier[state] = total * norms[state] + later[state] * null[row] * scales[row]
        later, earlier = earlier, later
