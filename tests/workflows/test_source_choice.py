import random
from dataclasses import replace

import pytest

import tlstm_keras as tk
from tlstm_keras import shipped
from tlstm_keras.projection import Settings
from tlstm_keras.workflows.inputs import Inputs

SPANISH = tk.read_bible(shipped.FOLDER / "example" / "es.tsv")
ENGLISH = tk.read_bible(shipped.FOLDER / "example" / "en.tsv")


@pytest.fixture(scope="module")
def sources():
    """The English text with its words shuffled, the text itself, and a third of it."""
    shuffle = random.Random(0).sample
    shuffled = {
        key: " ".join(shuffle(v.split(), len(v.split()))) for key, v in ENGLISH.verses.items()
    }
    part = dict(list(ENGLISH.verses.items())[:170])
    bibles = [replace(ENGLISH, name="shuffled", verses=shuffled), ENGLISH]
    return [tk.Source(b, "en") for b in (*bibles, replace(ENGLISH, name="part", verses=part))]


def voting(sources, **settings):
    return [parsed.bible.name for parsed in Inputs(SPANISH, sources, Settings(**settings)).parsed]


def test_the_sources_that_align_best_vote_in_their_own_order(sources):
    assert voting(sources, most_sources=1) == [ENGLISH.name]
    assert voting(sources, most_sources=2) == ["shuffled", ENGLISH.name]


@pytest.mark.parametrize(
    "settings", [{}, {"most_sources": 0}, {"most_sources": 1, "votes": "scores"}]
)
def test_all_vote_if_they_are_few_or_not_limited(sources, settings):
    assert len(voting(sources, **settings)) == 3


def test_a_source_with_the_users_own_links_always_votes(sources, tmp_path):
    (links := tmp_path / "links").touch()
    own = [*sources[:2], replace(sources[2], alignments=links)]
    assert voting(own, most_sources=1) == [ENGLISH.name, "part"]


def test_a_source_without_a_vote_still_serves_translations(sources):
    own = [replace(sources[1], parser=shipped.FOLDER / "en.keras"), sources[2]]
    inputs = Inputs(SPANISH, own, Settings(most_sources=1))
    assert len(inputs.bitext("en").confidence) == 170 and inputs.bitext("fr") is None
