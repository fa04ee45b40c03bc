"""The LSTMs as compiled loops for a CPU.

`op` makes a layer one TensorFlow op. That calls `tasks`, which shares the work among threads and
lays out the arrays for the loops in `kernels`.
"""

from .op import compiled_states, in_process, uses_compiled_loops

__all__ = ["compiled_states", "in_process", "uses_compiled_loops"]
