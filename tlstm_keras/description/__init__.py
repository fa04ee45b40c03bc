"""All that a neural model holds apart from its weights. Nothing here needs TensorFlow."""

from .architecture import Architecture, Pretrained
from .description import Description
from .manifest import Ingredient, Manifest
from .model_config import ModelConfig

__all__ = ["Architecture", "Description", "Ingredient", "Manifest", "ModelConfig", "Pretrained"]
