"""Every use of a private or undocumented part of Keras, TensorFlow, TFDS and numba.

Each function says which missing public feature it supplies. `tests/test_internals.py` has a test
for each, and `setup.cfg` bounds the versions that they are known to work with.
"""
