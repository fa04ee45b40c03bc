import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tlstm_keras import trees
from tlstm_keras.corpus import LABELS, TAGS, Sentence, Tokenizer
from tlstm_keras.parsing.parser import Analysis
from tlstm_keras.projection.pairing import Pair, make_bitext
from tlstm_keras.projection.text import Text, starts_of
from tlstm_keras.projection.translations import (
    Beliefs,
    Dictionary,
    TranslatedSentence,
    as_evidence,
    combine_votes,
    detect_language,
    frequent_words,
    learn_dictionary,
    learning,
    parse_translations,
    project_translations,
)
from tlstm_keras.projection.translations.sentences import plain_translation
from tlstm_keras.projection.translations.spelling import gloss_words
from tlstm_keras.support.errors import InputError


class KnownTrees:
    """Parses the sentences that it was given, and makes a chain of any other."""

    tokenizer = Tokenizer()

    def __init__(self, sentences=()):
        self.known = {tuple(sentence.words): sentence for sentence in sentences}

    def analyse(self, sentences):
        for sentence in sentences:
            chain = replace(sentence, heads=range(len(sentence)))
            tree = self.known.get(tuple(sentence.words), chain)
            yield Analysis(tree, 20 * np.eye(len(tree) + 1, dtype=np.float32)[list(tree.heads)])


def tree(text):
    """Reads words written as `form/TAG/head/label`."""
    words, tags, heads, labels = zip(*(word.split("/") for word in text.split()))
    return Sentence(words, tags, tuple(map(int, heads)), labels)


def translated(words, translation, **more):
    (parsed,) = parse_translations([" ".join(translation.words)], KnownTrees([translation]))
    return TranslatedSentence(words.split(), parsed, **more)


def winners(votes):
    return (
        [TAGS[tag] for tag in votes.tag_votes.argmax(1)],
        votes.scores.argmax(1).tolist(),
        [LABELS[label] for label in votes.label_votes.argmax(1)],
    )


def voted(sentence, dictionary=None):
    (votes,) = project_translations([sentence], dictionary or learn_dictionary([]))
    return votes


def accuracy(sentences, gold, dictionary):
    votes = project_translations(sentences, dictionary)
    found = [word for one in votes for word in zip(*winners(one))]
    right = [word for one in gold for word in zip(one.tags, one.heads, one.labels)]
    return np.mean([ours == theirs for ours, theirs in zip(found, right)])


@pytest.fixture(scope="module")
def texts(toy):
    """The toy language's sentences with their translations, and their true trees."""
    gold, sources = (
        [s for verse in side.values() for s in verse] for side in (toy.target, toy.source)
    )
    parses = parse_translations([" ".join(s.words) for s in sources], KnownTrees(sources))
    return [TranslatedSentence(s.words, parse) for s, parse in zip(gold, parses)], gold


@pytest.fixture(scope="module")
def dictionary(texts):
    return learn_dictionary(texts[0][:300])


def bible_of(sentences):
    keys = list(map(str, range(len(sentences))))
    sides = []
    for verses in [s.words for s in sentences], [s.translation.words for s in sentences]:
        starts = starts_of(map(len, verses))
        sides.append(Text(keys, [word for verse in verses for word in verse], starts, starts))
    return make_bitext(*sides, [Pair((key,), (key,)) for key in keys])


DOGS = tree("Dogs/NOUN/2/nsubj chase/VERB/0/root frogs/NOUN/2/obj")
BACKWARDS = (["NOUN", "VERB", "NOUN"], [2, 0, 2], ["obj", "root", "nsubj"])


def test_translations_alone_give_the_trees_of_old_and_new_sentences(texts, dictionary):
    sentences, gold = texts
    assert accuracy(sentences[:300], gold[:300], dictionary) > 0.95
    assert accuracy(sentences[300:], gold[300:], dictionary) > 0.95


def test_a_bible_aligns_sentences_that_are_too_few_by_themselves(texts):
    sentences, gold = texts[0][-8:], texts[1][-8:]
    assert accuracy(sentences, gold, learn_dictionary(sentences)) < 0.7
    assert accuracy(sentences, gold, learn_dictionary(sentences, bible_of(texts[0][:-8]))) > 0.95


def test_glosses_outweigh_word_order():
    assert winners(voted(translated("mimi tolo kupa", DOGS))) != BACKWARDS
    glosses = ["frog-PL", "3PL-chase.away", "dog"]
    assert winners(voted(translated("mimi tolo kupa", DOGS, glosses=glosses))) == BACKWARDS


def test_a_lexicons_glosses_reach_inflected_forms():
    meanings = {"mimira-": ["frogs"], "tolone": ["to chase"], "kupasi": ["dogs", "hounds"]}
    lexicon = learn_dictionary([], glosses=meanings | {f"w{n}": [f"g{n}"] for n in range(300)})
    assert winners(voted(translated("mimira tolone kupasi", DOGS), lexicon)) == BACKWARDS
    assert winners(voted(translated("namimiraku itolone kupasiku", DOGS), lexicon)) == BACKWARDS


@pytest.mark.parametrize("words", ["ifrogsme kichaseroa Dogs", "фрогс tolo догс"])
def test_loans_and_names_need_no_dictionary(words):
    assert winners(voted(translated(words, DOGS))) == BACKWARDS


def test_a_models_beliefs_guide_the_links():
    tags = np.equal.outer(["VERB", "NOUN", "NOUN"], TAGS).astype(float)
    beliefs = Beliefs(tags, np.eye(4)[[0, 1, 1]])
    assert winners(voted(translated("tolo kupa mimi", DOGS)))[1] != [0, 1, 1]
    assert winners(voted(translated("tolo kupa mimi", DOGS, beliefs=beliefs)))[1] == [0, 1, 1]


def test_a_word_takes_the_place_of_a_head_that_is_not_translated():
    english = tree("Take/VERB/0/root some/PRON/1/obj of/ADP/4/case these/NOUN/2/nmod")
    votes = voted(translated("kupa tolo", english, glosses=["these", "take"]))
    assert winners(votes)[1:] == ([2, 0], ["obj", "root"])


def clauses(pattern, with_noun):
    """Clauses whose subject is in turn a pronoun and a noun, with glosses for the content words."""
    sentences = []
    for number in range(60):
        noun, verb = f"n{'abcde'[number % 5]}", f"v{'abcdefg'[number % 7]}"
        subject = "he/PRON" if number % 2 else f"{noun}x/NOUN"
        words = (pattern if number % 2 else with_noun).format(noun=noun, verb=verb)
        glosses = [{"ya": "he" * (number % 2), "o": ""}.get(w, f"{w}x") for w in words.split()]
        translation = tree(f"{subject}/2/nsubj {verb}x/VERB/0/root")
        sentences.append(translated(words, translation, glosses=glosses))
    return sentences


@pytest.mark.parametrize(
    ("pattern", "with_noun", "auxiliaries"),
    [
        ("ya {verb}", "{noun} {verb}", ()),
        ("ya {verb}", "{noun} ya {verb}", ("ya",)),
        ("{verb} ya", "{verb} ya {noun}", ("ya",)),
        ("ya o {verb}", "{noun} o {verb}", ("o",)),
        ("{verb} ya", "{verb} o {noun}", ()),
    ],
    ids=["pronoun", "subject marker", "marker after the verb", "tense marker", "article"],
)
def test_auxiliaries_are_told_from_pronouns_and_articles(pattern, with_noun, auxiliaries):
    sentences = clauses(pattern, with_noun)
    dictionary = learn_dictionary(sentences)
    assert dictionary.auxiliaries == auxiliaries
    tags = as_evidence(voted(sentences[1], dictionary)).tag_weights.argmax(1)
    assert tuple(w for w, tag in zip(sentences[1].words, tags) if TAGS[tag] == "AUX") == auxiliaries


def test_votes_depend_neither_on_the_batch_nor_on_saving(texts, dictionary):
    stored = Dictionary.from_config(json.loads(json.dumps(dictionary.get_config())))
    sentences = texts[0][290:310]
    for sentence, together in zip(sentences, project_translations(sentences, dictionary)):
        for ours, theirs in zip(voted(sentence, stored), together):
            np.testing.assert_allclose(ours, theirs, atol=1e-6)


def test_a_stored_dictionary_is_bounded_and_does_not_spell_out_the_text(texts, monkeypatch):
    monkeypatch.setattr(learning, "_MOST_WORDS", 50)
    own = texts[0][:3]
    forms = learn_dictionary(own, bible_of(texts[0])).get_config()["words"]["forms"]
    assert len(forms) == 50 and forms == sorted(forms)
    assert {word.lower() for sentence in own for word in sentence.words} <= set(forms)


def test_a_newer_dictionary_is_refused(dictionary):
    with pytest.raises(InputError, match="upgrade"):
        Dictionary.from_config(dictionary.get_config() | {"format": 99})


def test_evidence_decides_for_a_model_that_knows_nothing(texts, dictionary):
    evidence, gold = as_evidence(voted(texts[0][-1], dictionary)), texts[1][-1]
    assert trees.edmonds(evidence.arc_weights).tolist() == list(gold.heads)
    assert [TAGS[tag] for tag in evidence.tag_weights.argmax(1)] == list(gold.tags)
    assert [LABELS[label] for label in evidence.label_weights.argmax(1)] == list(gold.labels)


def test_votes_that_a_model_was_trained_on_count_for_less(texts, dictionary):
    old, new = voted(texts[0][0], dictionary), voted(texts[0][-1], dictionary)
    old_share, new_share = (
        as_evidence(votes, trained=True).arc_weights.sum() / as_evidence(votes).arc_weights.sum()
        for votes in (old, new)
    )
    assert 0 < old_share < 0.9 * new_share < 0.9


def test_languages_that_agree_outvote_a_third_and_an_empty_one_changes_nothing():
    right = voted(translated("mimi tolo kupa", DOGS, glosses=["frog", "chase", "dog"]))
    wrong = voted(translated("mimi tolo kupa", DOGS, glosses=["chase", "dog", "frog"]))
    assert winners(combine_votes([wrong, right, right])) == BACKWARDS
    (nothing,) = parse_translations([""], KnownTrees())
    empty = voted(TranslatedSentence(["mimi", "tolo", "kupa"], nothing))
    np.testing.assert_allclose(combine_votes([empty, right]).scores, right.scores, atol=1e-6)


def test_several_sentences_become_one_tree_and_a_whole_story_none():
    parser = KnownTrees([tree("Go/VERB/0/root !/PUNCT/1/punct"), DOGS])
    parsed, story = parse_translations(["‘Go! [Dogs] chase frogs’", "It rains. " * 200], parser)
    assert parsed.arcs.argmax(1).tolist() == [0, 1, 4, 1, 4]
    assert LABELS[parsed.labels[3].argmax()] == "parataxis"
    assert not story.words


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("‘He didn’t come.’", "He didn’t come."),
        ("`She left'.", "She left."),
        ("“Go,” he said, “now.”", "“Go,” he said, “now.”"),
        ("[He] saw (the) dog (lit. his eye hit it)", "He saw the dog"),
        ("Ana (my aunt) came (little did we know)", "Ana (my aunt) came (little did we know)"),
    ],
)
def test_what_linguists_add_to_a_translation_is_removed(text, plain):
    assert plain_translation(text) == plain


def test_grammatical_labels_are_no_words_of_a_gloss():
    assert gloss_words("3sg-go.out=PST I Peter") == ["go", "out", "I", "Peter"]


def test_the_example_in_the_manual(monkeypatch):
    english = tree(
        "The/DET/2/det dog/NOUN/3/nsubj saw/VERB/0/root a/DET/5/det frog/NOUN/3/obj ./PUNCT/3/punct"
    )
    monkeypatch.setattr("tlstm_keras.load", lambda code: KnownTrees([english]))
    page = (Path(__file__).parents[2] / "docs/translations.md").read_text("utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert names["votes"].scores.argmax(1).tolist() == [3, 3, 0, 3]


WORDS = st.sampled_from(["a", "kupa", "Kùpaː", "42", ".", "(", "]", "'", "\u0301", "ː", "犬", "_"])


@settings(max_examples=25)
@given(st.lists(st.tuples(st.lists(WORDS, min_size=1, max_size=5), st.lists(WORDS, max_size=5))))
def test_any_sentences_get_votes_that_sum_to_at_most_one(pairs):
    parses = parse_translations([" ".join(text) for _, text in pairs], KnownTrees())
    sentences = [TranslatedSentence(w, parse, w[::-1]) for (w, _), parse in zip(pairs, parses)]
    for sentence, votes in zip(
        sentences, project_translations(sentences, learn_dictionary(sentences)), strict=True
    ):
        assert votes.scores.shape == (len(sentence.words), len(sentence.words) + 1)
        assert not votes.scores[:, 1:].diagonal().any()
        for rows in votes[:5]:
            assert (rows >= 0).all() and (rows.sum(1) <= 1.001).all()
        evidence = as_evidence(votes)
        for weights in evidence.arc_weights, evidence.tag_weights, evidence.label_weights:
            assert np.isfinite(weights).all()


def test_the_language_of_translations_is_detected_or_unknown():
    candidates = {
        "en": frequent_words(["The man and I went to a house, and he saw it. It was long, no?"]),
        "es": frequent_words(["El hombre y yo fuimos a la casa, y él no la vio."]),
        "hi": frequent_words(["वह आदमी घर में है।"]),
    }
    assert detect_language(["‘The dog went to the house.’", "He saw it."], candidates) == "en"
    assert detect_language(["¿No vio a la rana?"], candidates) == "es"
    assert detect_language(["कुत्ता घर में है।"], candidates) == "hi"
    assert detect_language(["Man i go long bus na i no lukim pik."], candidates) is None
    assert detect_language(["...", ""], candidates) is None
