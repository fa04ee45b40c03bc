"""Recipes, and the training that follows one. Importing this loads no TensorFlow."""

from .presets import PRESETS
from .recipe import Adaptation, Augmentation, Epochs, LinearModel, Optimiser, Recipe, Selection

__all__ = [
    "PRESETS",
    "Adaptation",
    "Augmentation",
    "Epochs",
    "LinearModel",
    "Optimiser",
    "Recipe",
    "Selection",
]
