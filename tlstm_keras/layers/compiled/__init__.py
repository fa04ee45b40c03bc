"""The LSTM as compiled loops for a CPU. `op` calls `arrays`, which calls `kernels`."""

from .op import can_compile, compiled_states

__all__ = ["can_compile", "compiled_states"]
