"""Frozen, pretrained encoders such as XLM-R: finding them, running them and caching their vectors.

Importing this needs neither TensorFlow nor the `encoder` extra.
"""

from .encoder import PretrainedEncoder, open_encoder, padded
from .files import XLM_R, identify

__all__ = ["XLM_R", "PretrainedEncoder", "identify", "open_encoder", "padded"]
