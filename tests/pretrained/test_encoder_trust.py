"""The shipped head, how far a head is trusted, and the report's advice to use an encoder."""

from types import SimpleNamespace

import pytest

from tlstm_keras import shipped
from tlstm_keras.corpus import Sentence
from tlstm_keras.corpus.example import Example
from tlstm_keras.description import ModelConfig
from tlstm_keras.evaluation.advice import Material, advice
from tlstm_keras.evaluation.familiarity import familiarity
from tlstm_keras.pretrained import XLM_R
from tlstm_keras.training.encoder_head import HEAD_WIDTHS
from tlstm_keras.training.encoder_trust import Trust


def test_the_shipped_head_is_small_and_credits_only_source_treebanks():
    architecture, description = ModelConfig.read(shipped.HEAD_FILE)
    assert shipped.HEAD_FILE.stat().st_size < 5e6
    assert architecture.pretrained == XLM_R and HEAD_WIDTHS.items() <= vars(architecture).items()
    treebanks = description.manifest.trained_on
    assert {file.name.partition("_")[0] for file in treebanks} == set(shipped.codes())
    assert all(file.licence.startswith("CC BY") and file.holder for file in treebanks)


@pytest.mark.parametrize("right, level", [(0, 0), (4, 0), (5, 0.5), (6, 1), (10, 1)])
def test_trust_follows_the_heads_agreement_beside_our_own_parsers(right, level):
    tree = Sentence(("a",), heads=(0,), labels=("root",))

    def parser(right):
        wrong = Sentence(("a",), heads=(0,), labels=("dep",))
        return SimpleNamespace(parse=lambda _: [tree] * right + [wrong] * (10 - right))

    assert Trust.measure(parser(right), parser(8), [Example(tree)] * 10).level == level


@pytest.mark.parametrize(
    "text, is_advised",
    [
        ("A kormány tegnap bejelentette hogy jövőre minden iskola kap számítógépet", True),
        ("Haink ny deiney shiaulley dys y thie oc lesh eeastyn as ushtey", False),
    ],
    ids=["Hungarian", "Manx"],
)
def test_the_report_advises_an_encoder_only_where_it_knows_the_language(text, is_advised):
    material = Material(familiarity=familiarity(text.split()))
    assert ("--encoder" in str(advice(material))) == is_advised
