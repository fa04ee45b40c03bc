"""TensorFlow's threads, which can only be set for the whole process."""

import os
import sys


def one_thread_an_op() -> None:
    """Our ops are small, so running batches side by side beats spreading each op over the cores.

    A program that has imported TensorFlow itself keeps its own settings.
    """
    if "tensorflow" not in sys.modules:
        os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")
