"""The paper's layers and ours. All take dynamic shapes and masks, and are serialisable."""

from .compiled import in_process
from .matrix_lstm import MatrixLSTM
from .pair_tensor import PairTensor
from .tensor_lstm import TensorLSTM
from .time_distributed import TimeDistributed
from .word_embedding import SubwordEmbedding, WordVectorLookup

__all__ = [
    "MatrixLSTM",
    "PairTensor",
    "SubwordEmbedding",
    "TensorLSTM",
    "TimeDistributed",
    "WordVectorLookup",
    "in_process",
]
