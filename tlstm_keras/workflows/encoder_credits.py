"""What a model's manifest says of its pretrained encoder."""

from dataclasses import replace
from pathlib import Path

from ..description import Ingredient, Pretrained
from ..pretrained import XLM_R
from ..shipped import HEAD_FILE
from .credits import model_ingredient

_XLM_R_CREDIT = {"title": "XLM-RoBERTa base", "licence": "MIT", "holder": "Facebook, Inc."}
_HEAD_LICENCE = "CC BY-SA 4.0"


def encoder_ingredients(pretrained: Pretrained) -> list[Ingredient]:
    """Names the encoder, and the shipped head if the encoder has one."""
    path = Path(pretrained.name)
    name = path.name if path.is_absolute() else pretrained.name
    encoder = Ingredient("encoder", name, pretrained.sha256)
    if not pretrained.is_same_as(XLM_R):
        return [encoder]
    head, _ = model_ingredient("head", HEAD_FILE)
    return [replace(encoder, **_XLM_R_CREDIT), replace(head, licence=_HEAD_LICENCE)]
