"""Accuracy and speed measurements. Run them from the repository root with `python -m`."""
