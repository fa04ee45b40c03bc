"""TensorFlow's threads, which can only be set for the whole process."""

import os
import sys


def limit_op_threads(preset: str = "default") -> None:
    """Running ops side by side beats spreading each of them over all the cores.

    The paper's network has large products, and runs two at once: a layer's rows and its columns.
    A program that has imported TensorFlow itself keeps its own settings.
    """
    threads = (os.cpu_count() or 1) // 2 if preset == "paper" else 1
    if "tensorflow" not in sys.modules:
        os.environ.setdefault("TF_NUM_INTRAOP_THREADS", str(max(threads, 1)))
