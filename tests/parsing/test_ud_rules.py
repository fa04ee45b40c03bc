"""UD's rules, against the official validator."""

import doctest
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.validity import validator_errors
from tlstm_keras import trees
from tlstm_keras.corpus import LABELS, TAGS, Sentence, check_tree, read_conllu
from tlstm_keras.corpus.schemes import names_are_ud
from tlstm_keras.parsing import ud
from tlstm_keras.parsing.scores import Evidence, Scores
from tlstm_keras.parsing.stages import choose_trees

TAG_NAMES = (*TAGS, "NOUM")
LABEL_NAMES = (*LABELS, "nsubj:pass", "nsubj:outer", "obl:agent", "nsujb", "obl:Bad")
FORMS = ["dog", "ran", "of", "7", "a", "the", ",", "»", "¡", "-", "%", ":)", "+"]
FEATS = ["_", "_", "_", "Polarity=Neg", "Poss=Yes", "ExtPos=ADV", "ExtPos=PROPN", "Typo=Yes"]
seeds = st.integers(0, 2**32)


def random_sentences(random, count=4, longest=14):
    sentences = []
    for size in random.integers(1, longest + 1, count):
        forms = FORMS[random.choice([0, 0, 0, 4, 6]) :]
        misc = random.choice(["_", "_", "SpaceAfter=No"], size).tolist()
        feats = random.choice(FEATS, size).tolist() if random.random() < 0.3 else None
        sentences.append(Sentence(random.choice(forms, size).tolist(), misc=misc, feats=feats))
    return sentences


def random_scores(random, sentences, one_hot=False):
    """Each batch favours a few names, so that rare clashes are common in some."""
    shape = len(sentences), max(map(len, sentences))
    scale = random.choice([0.1, 3, 1000])

    def scores_of(names):
        scores = random.normal(size=(*shape, len(names))) + 1.5 * random.normal(size=len(names))
        is_best = scores == scores.max(-1, keepdims=True)
        return np.where(is_best, 0, -np.inf) if one_hot else scale * scores

    arcs, labels = scale * random.normal(size=(*shape, shape[1] + 1)), scores_of(LABEL_NAMES)
    return Scores(arcs, scores_of(TAG_NAMES), lambda heads: labels, TAG_NAMES, LABEL_NAMES)


def parse(scores, sentences, evidence=None, ud_rules=True, decoder=None, **options):
    choices = choose_trees(
        scores, sentences, evidence, ud_rules=ud_rules, decoder=decoder, **options
    )
    return [
        replace(sentence, tags=choice.tags, heads=choice.heads, labels=choice.labels)
        for sentence, choice in zip(sentences, choices)
    ]


def crosses(heads):
    spans = [sorted((word, head)) for word, head in enumerate(heads, 1)]
    return any(a < c < b < d for a, b in spans for c, d in spans)


@settings(max_examples=200)
@given(seeds, st.sampled_from(list(trees.DECODERS)), st.booleans())
def test_any_scores_give_valid_trees(seed, decoder, one_hot):
    random = np.random.default_rng(seed)
    sentences = random_sentences(random)
    for tree in parse(random_scores(random, sentences, one_hot), sentences, decoder=decoder):
        assert validator_errors(tree) == []
        assert decoder != "eisner" or not crosses(tree.heads)


@settings(max_examples=100)
@given(seeds)
def test_predicted_columns_are_made_to_fit(seed):
    random = np.random.default_rng(seed)
    sentences = [replace(sentence, feats=None) for sentence in random_sentences(random)]
    scores = random_scores(random, sentences)
    scores.labels(None)[..., [LABELS.index("fixed"), LABELS.index("goeswith")]] += 5
    for tree in parse(scores, sentences, fills_feats=True):
        filled = replace(tree, lemmas=tree.words, feats=random.choice(FEATS, len(tree)).tolist())
        assert validator_errors(ud.fit_columns(filled, lemmas=True, feats=True)) == []
        assert ud.fit_columns(filled, lemmas=False, feats=False) == filled


@settings(max_examples=100)
@given(seeds, st.sampled_from(["tags", "heads", "tags heads", "heads labels", "tags heads labels"]))
def test_parts_of_a_valid_tree_are_kept_and_completed(seed, columns):
    random = np.random.default_rng(seed)
    sentences = random_sentences(random)
    evidence = []
    for tree in parse(random_scores(random, sentences), sentences):
        is_given = random.random(len(tree)) < random.choice([0.3, 1])
        gaps = {name: -1 if name == "heads" else "_" for name in columns.split()}
        known = {n: np.where(is_given, getattr(tree, n), gap).tolist() for n, gap in gaps.items()}
        evidence.append(Evidence(**known))
    for tree, known in zip(parse(random_scores(random, sentences), sentences, evidence), evidence):
        assert validator_errors(tree) == []
        for name in columns.split():
            pairs = zip(getattr(known, name), getattr(tree, name))
            assert all(value in ("_", -1, chosen) for value, chosen in pairs)


@settings(max_examples=150)
@given(seeds)
def test_broken_rules_are_those_of_the_validator(seed):
    random = np.random.default_rng(seed)
    sentences = random_sentences(random, longest=7)
    for tree in parse(random_scores(random, sentences), sentences):
        word, heads, labels = random.integers(len(tree)), list(tree.heads), list(tree.labels)
        if heads[word] and random.random() < 0.5:
            heads[word] = heads[heads[word] - 1] or heads[word]
        else:  # The validator crashes on a root that is an orphan.
            labels[word] = str(random.choice(LABEL_NAMES)) if heads[word] else "dep"
        changed = replace(tree, heads=heads, labels=labels)
        assert bool(ud.broken_rules(changed)) == bool(validator_errors(changed))


def tree_of(text):
    """From `word/TAG/head/label` for each word."""
    words, tags, heads, labels = zip(*(item.rsplit("/", 3) for item in text.split()))
    return Sentence(words, tags, tuple(map(int, heads)), labels)


def mended(text, runner_up=None, **options):
    """What becomes of a tree of which the model is certain, but for one word's label."""
    tree = tree_of(text)

    def one_hot(values, names):
        return np.array([[[-1e4 * (value != name) for name in names] for value in values]])

    labels = one_hot(tree.labels, LABELS)
    if runner_up:
        labels[0, runner_up[0], LABELS.index(runner_up[1])] = -1
    arcs = one_hot(tree.heads, range(len(tree) + 1)) / 100
    tags = one_hot(tree.tags, TAGS) / options.pop("doubt", 1)
    scores = Scores(arcs, tags, lambda heads: labels, TAGS, LABELS)
    return parse(scores, [Sentence(tree.words)], **options)[0]


def test_the_less_certain_subject_gives_way():
    text = "she/PRON/3/nsubj him/PRON/3/nsubj saw/VERB/0/root"
    assert mended(text, (0, "obj")).labels == ("obj", "nsubj", "root")
    assert mended(text, (1, "iobj")).labels == ("nsubj", "iobj", "root")


def test_certain_scores_are_mended_sensibly():
    tree = mended("the/NOUN/2/det man/NOUN/4/nsubj there/NOUN/2/obl left/VERB/0/root ./X/4/obj")
    assert tree == tree_of(
        "the/DET/2/det man/NOUN/4/nsubj there/NOUN/2/nmod left/VERB/0/root ./PUNCT/4/punct"
    )


def test_a_fixed_expression_keeps_its_tag_if_it_can_get_an_external_one():
    text = "of/ADP/3/advmod course/NOUN/1/fixed go/VERB/0/root"
    assert mended(text).tags[0] == "ADV"
    tree = ud.fit_columns(mended(text, fills_feats=True), lemmas=False, feats=True)
    assert (tree.tags[0], tree.feats) == ("ADP", ("ExtPos=ADV", "_", "_"))


@pytest.mark.parametrize("mark", ["¡", "»", "“", "።", "。", "؟", "?!", "…", "—", "--"])
def test_a_mark_is_punctuation_whatever_the_model_says(mark):
    text = f"{mark}/PROPN/3/nsubj Ana/PROPN/1/flat sings/VERB/0/root"
    tree = mended(text)
    assert (tree.tags[0], tree.labels[0]) == ("PUNCT", "punct") and 1 not in tree.heads
    assert mended(text, ud_rules=False) == tree_of(text)
    assert mended(text, evidence=[Evidence(tags=("PROPN", "_", "_"))]) == tree_of(text)


@pytest.mark.parametrize("sign", ["%", "&", "/", "§§", "-", "'", ":-)", "+", "😀"])
def test_the_model_decides_on_signs_that_may_be_words(sign):
    text = f"{sign}/SYM/2/nsubj rises/VERB/0/root"
    assert mended(text) == tree_of(text)


def test_a_word_is_punctuation_only_for_a_strong_reason():
    text = "go/VERB/0/root STOP/PUNCT/1/punct"
    assert mended(text) == tree_of(text)
    assert "PUNCT" not in mended(text, doubt=5000).tags


def test_a_given_error_stays_the_only_one():
    text = "a/NOUN/4/nsubj b/NOUN/4/nsubj c/NOUN/4/nsubj go/VERB/0/root"
    evidence = Evidence(heads=(4, 4, -1, -1), labels=("nsubj", "nsubj", "_", "_"))
    assert [word for word, _ in ud.broken_rules(mended(text, evidence=[evidence]))] == [1]


def test_broken_rules_explains_an_unfinished_tree():
    tree = tree_of("and/CCONJ/3/conj the/NOUM/-1/_ cats/NOUN/-1/det ,/PUNCT/1/punct")
    assert ud.broken_rules(tree) == [
        (0, "conj must come after its head"),
        (1, "NOUM is not a tag of UD"),
        (2, "a word that is NOUN cannot be det"),
    ]


def test_the_example_in_the_manual():
    page = (Path(__file__).parents[2] / "docs" / "validity.md").read_text("utf-8")
    example = doctest.DocTestParser().get_doctest(page.replace("```", ""), {}, "page", None, 0)
    assert doctest.DocTestRunner().run(example) == (0, 4)


@pytest.mark.parametrize("shape", ["random", "star"])
def test_the_longest_sentence(shape):
    random = np.random.default_rng(0)
    sentences = [Sentence(random.choice(FORMS, 2000).tolist())]
    scores = random_scores(random, sentences)
    if shape == "star":
        scores.arcs[0, :, sentences[0].words.index("ran") + 1] += 1e4
        scores.labels(None)[..., LABELS.index("nsubj")] += 1e4
    mended("go/VERB/0/root")  # This compiles the kernels.
    start = time.process_time()
    [tree] = parse(scores, sentences)
    assert time.process_time() - start < 20
    check_tree(tree)
    assert ud.broken_rules(tree) == []


UD_2 = tree_of(
    "Ana/PROPN/2/nsubj saw/VERB/0/root cats/NOUN/2/obj in/ADP/6/case the/DET/6/det "
    "yard/NOUN/2/obl ./PUNCT/2/punct"
)


def test_which_trees_follow_ud():
    typos = replace(UD_2, tags=("PRPN", *UD_2.tags[1:]), labels=("nsujb", *UD_2.labels[1:]))
    assert ud.follows_ud([UD_2, typos])
    assert ud.follows_ud([replace(UD_2, tags=None)]) and ud.follows_ud([replace(UD_2, labels=None)])
    ud_1 = replace(UD_2, labels=("nsubj", "root", "dobj", "case", "det", "nmod", "punct"))
    function_heads = replace(UD_2, heads=(2, 0, 2, 2, 4, 5, 2))
    sud = replace(UD_2, labels=("subj", "root", "comp:obj", "mod", "det", "comp:obj", "punct"))
    own_tags = replace(UD_2, tags=("n", "v", "n", "p", "d", "n", "."))
    for tree in (ud_1, function_heads, sud, own_tags):
        assert not ud.follows_ud([tree] * 10)


def test_which_treebanks_follow_ud(data):
    for language in ("pa", "xav", "ta"):
        assert ud.follows_ud(read_conllu(next(data.glob(f"treebanks/{language}/*test*"))))
    assert not ud.follows_ud(read_conllu(next(data.glob("ud-1.2/da/*dev*"))))


def test_which_names_are_uds():
    assert names_are_ud(TAG_NAMES, LABEL_NAMES)
    for tags, labels in [(["CONJ"], []), ([], ["dobj"]), ([], ["comp:obj"]), (["n", "v"], [])]:
        assert not names_are_ud([*TAGS, *tags], [*LABELS, *labels])
