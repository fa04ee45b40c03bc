"""Scripts without spaces, in languages that are made up at random."""

import json
import random
import subprocess
import sys
from dataclasses import replace

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.corpus import Sentence, Tokenizer, read_treebank, write_conllu
from tlstm_keras.evaluation import evaluate

SYLLABLES = {
    "han": list("山水火木金土日月人口手足目耳心力田米竹石雨云风花草鸟鱼马牛羊"),
    "thai": [shape.format(c) for c in "กขคงจดตนบป" for shape in ("{}ี่", "เ{}", "{}ำ")],
    "khmer": [c + rest for c in "កខគងចជដតនប" for rest in ("្រា", "ុំ", "ោ")],
    "latin": [c + v for c in "ptkmnslrbd" for v in "aiu"],
}


def trees(script, count, seed=0):
    """Han sentences end in a stop. The others end in the word `last` and a space."""
    rng = random.Random(0)
    words = ["".join(rng.choices(SYLLABLES[script], k=rng.randint(2, 3))) for _ in range(60)]
    last, *words = words
    rng.seed(seed)
    for _ in range(count):
        forms = [*rng.choices(words, k=rng.randint(5, 9)), "。" if script == "han" else last]
        if script != "latin" and rng.random() < 0.3:
            forms[2] = rng.choice(["DVD", "Linux", "1,200", "37"])
        misc = ["SpaceAfter=No"] * len(forms)
        if script != "han":
            misc[-1], misc[3] = "_", rng.choice(["_", "SpaceAfter=No"])
        yield Sentence(forms, misc=misc)


@pytest.fixture(scope="module")
def learned():
    configs = {s: Tokenizer.train(list(trees(s, 120))).get_config() for s in SYLLABLES}
    return {s: Tokenizer.from_config(json.loads(json.dumps(c))) for s, c in configs.items()}


def words(tokenizer, text):
    return [list(sentence.words) for sentence in tokenizer.split(text)]


@pytest.mark.parametrize("script", SYLLABLES)
def test_a_treebank_teaches_words_and_sentences(learned, script):
    gold = list(trees(script, 40, seed=1))
    text = ("" if script == "han" else " ").join(sentence.text for sentence in gold)
    result = evaluate(gold, learned[script].split(text))
    assert result.words > 97 and result.sentences > 95


def test_latin_words_numbers_and_quotations(learned):
    a, b, *_ = next(trees("han", 1)).words
    expected = [[a, "iPhone", "Pro", b, "3.14", "。"], ["“", a, "！", "”"], ["Sony", b, "。"]]
    assert words(learned["han"], f"{a}iPhone Pro{b}3.14。“{a}！”Sony{b}。") == expected


def test_wrapped_lines_are_joined_without_a_space(learned):
    text = "".join(s.text for s in trees("han", 30, seed=2) if not regex.search("[!-z]", s.text))
    wrapped = "\n".join(text[start : start + 25] for start in range(0, len(text), 25))
    assert words(learned["han"], wrapped) == words(learned["han"], text)
    assert len(words(learned["han"], f"{text[:4]}\n{wrapped}")[0]) <= 4  # A heading stays apart.


def test_a_file_that_records_no_spacing(learned):
    bare = Tokenizer.train([replace(tree, misc=None) for tree in trees("han", 120)])
    tree = next(trees("han", 1, seed=3))
    assert words(bare, tree.text) == [tree.words]


def test_new_trees_add_words_and_keep_the_old(learned):
    tree = next(trees("han", 1, seed=3))
    new = Sentence(["龙", "虎豹狼熊", "鹿", *tree.words], misc=["SpaceAfter=No"] * (len(tree) + 3))
    assert words(learned["han"], new.text) != [new.words]
    updated = learned["han"].updated([new, new])
    assert words(updated, new.text) == [new.words]
    text = "".join(s.text for s in trees("han", 20, seed=4))
    assert words(updated, text) == words(learned["han"], text)


@given(st.data(), st.sampled_from(["thai", "khmer"]))
def test_no_cut_falls_inside_a_letter(learned, data, script):
    syllables = data.draw(st.lists(st.sampled_from(SYLLABLES[script]), min_size=1, max_size=20))
    found = sum(words(learned[script], "".join(syllables)), [])
    assert "".join(found) == "".join(syllables)
    assert all(regex.fullmatch(f"({'|'.join(SYLLABLES[script])})+", word) for word in found)


@given(st.text('山水火。！“”" a1.,\n\u0301\ufe00ー', max_size=30))
def test_no_character_is_lost(learned, text):
    expected = "".join("".join(sentence.words) for sentence in Tokenizer().split(text))
    assert "".join(sum(words(learned["han"], text), [])) == expected


def test_output_passes_level_2_of_the_official_validator(learned, tmp_path):
    text = "".join(s.text for s in trees("han", 5)) + "“山水！”A 火。\n\nᠨᠣᠮ\u202fᠢ " + "山水" * 900
    parsed = [
        replace(
            s,
            tags=["X"] * len(s),
            heads=[0] + [1] * (len(s) - 1),
            labels=["root"] + ["dep"] * (len(s) - 1),
        )
        for s in learned["han"].split(text)
    ]
    write_conllu(parsed, tmp_path / "a.conllu")
    script = "import sys, udtools.cli; sys.exit(udtools.cli.main())"
    command = [sys.executable, "-c", script, "--lang", "ud", "--level", "2", tmp_path / "a.conllu"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0 and "PASSED" in result.stderr, result.stderr


def test_chinese(data):
    treebank = read_treebank(data / "treebanks/zh/zh_gsdsimp-ud-dev.conllu")
    tokenizer, gold = Tokenizer.train(treebank[:400]), treebank[400:]
    result = evaluate(gold, tokenizer.split("".join(sentence.text for sentence in gold)))
    assert result.words > 86 and result.sentences > 95
