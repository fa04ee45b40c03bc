"""TensorFlow's threads, which can only be set for the whole process."""

import os
import sys

from ..description import Architecture


def limit_op_threads(architecture: Architecture | None = None) -> None:
    """Gives each op one thread, since running ops side by side is faster than splitting each.

    The paper's network has large products and runs only two at once, for a layer's rows and its
    columns, so each gets half the cores. A program that has imported TensorFlow itself keeps its
    own settings.
    """
    has_large_products = architecture is not None and architecture.wiring.word_vectors
    threads = (os.cpu_count() or 1) // 2 if has_large_products else 1
    if "tensorflow" not in sys.modules:
        os.environ.setdefault("TF_NUM_INTRAOP_THREADS", str(max(threads, 1)))
