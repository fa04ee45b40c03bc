import io
import json
import random
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from udtools import udeval

from tlstm_keras.corpus import (
    InputError,
    Sentence,
    Tokenizer,
    format_conllu,
    read_treebank,
    write_conllu,
)
from tlstm_keras.evaluation import METRICS, Score, compare, evaluate

GOLD = [
    Sentence(
        ["Big", "dogs", "bark", "."],
        ["ADJ", "NOUN", "VERB", "PUNCT"],
        [2, 3, 0, 3],
        ["amod", "nsubj", "root", "punct"],
    ),
    Sentence(["Go", "home"], ["VERB", "ADV"], [0, 1], ["root", "advmod:dir"]),
]
SYSTEM = [
    replace(
        GOLD[0],
        tags=["ADJ", "VERB", "VERB", "PUNCT"],
        heads=[2, 3, 0, 1],
        labels=["amod", "obj", "root", "punct"],
    ),
    replace(GOLD[1], labels=["root", "advmod"]),
]


def test_scores_on_a_worked_example():
    result = evaluate(GOLD, SYSTEM)
    assert (result.upos, result.uas, result.las) == pytest.approx((500 / 6, 500 / 6, 400 / 6))
    assert (result.uas_no_punctuation, result.las_no_punctuation) == (100, 80)
    assert (result.root, result.unlabelled_exact, result.labelled_exact) == (100, 50, 50)
    labels = result.table("label")
    assert labels["nsubj"] == {"gold": 1, "system": 0, "uas": 100, "las": 0, "precision": 0}
    lengths = {
        name: (r["gold"], r["system"], r["las"]) for name, r in result.table("arc-length").items()
    }
    assert lengths == {"root": (2, 2, 100), "1": (4, 3, 50), "3-6": (0, 1, 0)}
    assert result.table("sentence-length")["1-10"]["las"] == result.las


def test_two_sentences_taken_for_one():
    words = [*GOLD[0].words, *GOLD[1].words]
    result = evaluate(GOLD, [Sentence(words, heads=[2, 3, 0, 3, 3, 5])])
    assert result.scores["root"] == Score(correct=1, gold=2, system=1)
    assert (result.sentences, result.unlabelled_exact, result.words) == (0, 0, 100)


def test_words_without_heads_are_never_attached():
    bare = [Sentence(s.words) for s in GOLD]
    assert evaluate(GOLD, bare).uas == evaluate(bare, bare).uas == 0


def with_tree(sentence, rng):
    order = rng.sample(range(len(sentence)), len(sentence))
    heads = [0] * len(order)
    for rank, word in enumerate(order[1:], 1):
        heads[word] = rng.choice(order[:rank]) + 1
    names = ["obj", "obl", "obl:x", "det", "aux:pass", "punct", "unknown"]
    labels = [rng.choice(names) if head else "root" for head in heads]
    return with_changes(replace(sentence, heads=heads, labels=labels), rng, 1)


def with_changes(sentence, rng, chance):
    values = {
        "tags": ["X", "ADP"],
        "lemmas": ["a", "A", "_"],
        "feats": ["_", "Typo=Yes", "Case=Nom|Number=Sing", "Number=Sing|Case=Nom", "Case=Acc"],
    }
    columns = {
        name: [
            rng.choice(choices) if rng.random() < chance else old
            for old in getattr(sentence, name) or sentence.words
        ]
        for name, choices in values.items()
    }
    return replace(sentence, **columns)


def some_analysis(text, rng):
    def cut(items, chance):
        cuts = [i for i in range(1, len(items)) if rng.random() < chance]
        return [items[a:b] for a, b in pairwise([0, *cuts, len(items)])]

    for tokens in cut(cut(text, 0.6), 0.2):
        words, ranges = [], []
        for token in tokens:
            parts = [token]
            if rng.random() < 0.3:
                parts = rng.choices(["a", "B", "b", "ab"], k=rng.randint(2, 3))
                span = f"{len(words) + 1}-{len(words) + len(parts)}"
                ranges.append((len(words), f"{span}\t{token}" + "\t_" * 8))
            words += parts
        yield with_tree(Sentence(words, other_lines=ranges), rng)


def assert_official(gold, system):
    files = [io.StringIO("".join(map(format_conllu, side))) for side in (gold, system)]
    official = udeval.evaluate(*(udeval.load_conllu(file, "f", {}) for file in files))
    ours = evaluate(gold, system).scores
    for name in list(METRICS.values())[:11]:
        theirs = official[name]
        assert ours[name.lower()] == Score(theirs.correct, theirs.gold_total, theirs.system_total)
        assert ours[name.lower()].f1 == pytest.approx(100 * theirs.f1)


@settings(max_examples=500)
@given(st.text("ab", min_size=1, max_size=25), st.integers(0))
def test_agrees_with_the_official_scorer(text, seed):
    rng = random.Random(seed)
    assert_official(list(some_analysis(text, rng)), list(some_analysis(text, rng)))


@settings(max_examples=200)
@given(st.text("ab", min_size=1, max_size=25), st.integers(0))
def test_agrees_with_the_official_scorer_on_a_good_parse(text, seed):
    rng = random.Random(seed)
    gold = list(some_analysis(text, rng))
    system = [
        replace(
            with_changes(s, rng, 0.1),
            labels=[rng.choice([label] * 8 + ["det", "obj"]) for label in s.labels],
        )
        for s in gold
    ]
    assert_official(gold, system)


def test_the_bootstrap_observes_the_same_scores():
    rng = random.Random(1)
    gold, system, baseline = (list(some_analysis("abba" * 150, rng)) for _ in range(3))
    tests, result = compare(gold, system, baseline, samples=5), evaluate(gold, system)
    assert list(tests) == list(METRICS)[3:11] and result.clas > 0
    for name, test in tests.items():
        assert test.system == pytest.approx(getattr(result, name))


@pytest.mark.parametrize("language", ["fr", "he"])
def test_agrees_with_the_official_scorer_on_raw_text(data, language):
    treebank = read_treebank(next(data.glob(f"treebanks/{language}/*dev*")))
    gold, rng = treebank[:150], random.Random(0)
    split = Tokenizer.train(treebank[150:300]).split(" ".join(s.text for s in gold))
    assert_official(gold, [with_tree(sentence, rng) for sentence in split])


def test_the_bootstrap_matches_the_binomial():
    # The system wins 14 sentences of 20 and loses 6. The chance of a draw as far from 14 as 10
    # is follows from the binomial distribution.
    right = Sentence(["a", "b"], heads=[0, 1])
    wrong = replace(right, heads=[2, 0])
    gold, system, baseline = [right] * 20, [right] * 14 + [wrong] * 6, [wrong] * 14 + [right] * 6
    test = compare(gold, system, baseline)["uas"]
    assert (test.system, test.baseline, test.difference) == (70, 30, 40)
    assert test.p_value == pytest.approx(0.0480 + 0.0355, abs=0.01)
    assert (test.low, test.high) == (0, 80)
    assert compare(gold, system, baseline)["uas"] == test
    assert compare(gold, system, system, samples=50)["uas"].p_value == 1


@pytest.fixture
def files(tmp_path):
    write_conllu(GOLD, tmp_path / "gold.conllu")
    write_conllu(SYSTEM, tmp_path / "system.conllu")
    return tmp_path / "gold.conllu", tmp_path / "system.conllu"


def test_command(tlstm, files):
    options = ["--by", "label", "--baseline", files[0], "--samples", 20]
    status, out, _ = tlstm("evaluate", *files, *options)
    rows = [line.split() for line in out.splitlines()]
    assert status == 0 and ["LAS", "66.67", "66.67", "66.67"] in rows
    assert ["LAS", "66.67", "100.00", "-33.33"] in [row[:4] for row in rows]
    result = json.loads(tlstm("evaluate", *files, "--json", *options)[1])
    assert result["las"] == result["bootstrap"]["las"]["system"] == pytest.approx(400 / 6)
    assert result["by"]["label"]["root"]["gold"] == 2


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ([GOLD[0], replace(GOLD[1], words=["Go", "hence"])], "system.conllu:7: the texts differ"),
        (GOLD[:1], "gold.conllu:6 has 'Go home'"),
        ([GOLD[0], replace(GOLD[1], heads=[2, 1])], "system.conllu:6: the heads form a cycle"),
        ([GOLD[0], replace(GOLD[1], heads=None)], "system.conllu:6: word 1 ('Go') has no HEAD"),
        ([], "system.conllu: there are no sentences"),
    ],
)
def test_what_cannot_be_scored(tlstm, files, system, message):
    write_conllu(system, files[1])
    status, out, err = tlstm("evaluate", *files)
    assert (status, out) == (1, "") and message in err


def test_an_unknown_table():
    with pytest.raises(InputError, match="choose from label"):
        evaluate(GOLD, GOLD).table("colour")


def test_the_command_imports_nothing_slow(files):
    script = (
        "import sys; from tlstm_keras.cli.main import main; assert main(sys.argv[1:]) == 0;"
        "assert not {'tensorflow', 'keras', 'numba', 'scipy', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, "evaluate", *files], check=True)
