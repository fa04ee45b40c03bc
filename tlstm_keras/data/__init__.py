"""The projected treebank as a TFDS data set, and batches for `model.fit`."""

from .batching import batches

__all__ = ["batches"]
