import copy
import itertools
import json
import random
import re
import subprocess
import sys
import textwrap
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tlstm_keras.corpus import (
    InputError,
    Sentence,
    Tokenizer,
    format_conllu,
    normalise,
    read_treebank,
    write_conllu,
)
from tlstm_keras.corpus.conllu_format import parse_conllu
from tlstm_keras.evaluation import evaluate


def shown(text, tokenizer=None):
    return " | ".join(" ".join(s.words) for s in (tokenizer or Tokenizer()).split(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ta mee goll. T'eh 'sy thie!", "Ta mee goll . | T'eh 'sy thie !"),
        ("Xubꞌij: ¿Jas kebꞌ? K'o keb' achi.", "Xubꞌij : ¿ Jas kebꞌ ? | K'o keb' achi ."),
        ("ʻO ia ka ʻōlelo kebʼ.", "ʻO ia ka ʻōlelo kebʼ ."),
        ("He said, 'Go home.' She left.", "He said , ' Go home . ' | She left ."),
        ("A ‘small’ dog.", "A ‘ small ’ dog ."),
        ("“Say, ‘No.’” Then go.", "“ Say , ‘ No . ’ ” | Then go ."),
        ('"Why?" he asked.', '" Why ? " he asked .'),
        ("« Viens ! » Il vint. « Non. »", "« Viens ! » | Il vint . | « Non . »"),
        ("Er ging. »Nein!« Gut.", "Er ging . | » Nein ! « | Gut ."),
        ("Dr. J. Lee paid $1,200.50 at 10:30.", "Dr. J. Lee paid $ 1,200.50 at 10:30 ."),
        (
            "See (https://a.org/b?c=1), or a.b@c.org.",
            "See ( https://a.org/b?c=1 ) , or a.b@c.org .",
        ),
        ("Wait... what?! A well-known—yes.", "Wait ... what ?! | A well-known — yes ."),
        ("वह क्\u200dया है? मैं हूँ। ठीक॥", "वह क्\u200dया है ? | मैं हूँ । | ठीक ॥"),
        ("می\u200cکند، چرا؟ نعم.", "می\u200cکند ، چرا ؟ | نعم ."),
        ('צה"ל בָּרָא׃ ויאמר׃', 'צה"ל בָּרָא ׃ | ויאמר ׃'),
        ("ሰላም ነው። ደህና።", "ሰላም ነው ። | ደህና ።"),
        ("Τι λες; Ναι.", "Τι λες ; | Ναι ."),
        ("Ɛ̃́ ma˥˩ ka꞉ ta:ma.", "Ɛ̃́ ma˥˩ ka꞉ ta:ma ."),
        ("no capitals here. none at all.", "no capitals here . | none at all ."),
        ("Hi 👩\u200d🔬!", "Hi 👩\u200d🔬 !"),
        ("A Title\nThe story\ngoes on.\n\nand on", "A Title | The story goes on . | and on"),
        ("one line\nanother line\r\na third", "one line | another line | a third"),
        (" \n\t\n", ""),
    ],
)
def test_rules(text, expected):
    assert shown(text) == expected


def test_wrapping_a_paragraph_changes_nothing():
    text = " ".join(f"Then Peter and John went up to Town Number {n} with Mary." for n in range(9))
    for width in (50, 72, 80):
        assert shown(textwrap.fill(text, width)) == shown(text)


def test_comments_spaces_and_places():
    first, second = Tokenizer().split(["", "Hi,  you.", "Bye"], "story.txt")
    assert format_conllu(first).startswith("# sent_id = 1\n# text = Hi, you.\n1\tHi\t")
    assert first.misc == ("SpaceAfter=No", "_", "SpaceAfter=No", "_")
    assert (second.origin, second.comment("sent_id")) == ("story.txt:3", "2")


@pytest.mark.parametrize("unit", ["word ", "a,", "' ", "(", ". "])
def test_endless_sentences_are_cut(unit):
    sentences = list(Tokenizer().split(unit * 3000))
    assert max(map(len, sentences)) <= 200
    assert "".join(w for s in sentences for w in s.words) == unit.strip() * 3000


def test_text_streams():
    for line in ("Word after word.", "some words that go on and on and on with never a stop"):
        assert len(next(Tokenizer().split(itertools.repeat(line)))) > 1


def toy_sentence(rng):
    """A language with `du` = `de le`, the clitic `-lo`, a split-off `l'` and the short `gen.`."""

    def word():
        return "".join(rng.choice("bdkmnpst") + rng.choice("aeiu") for _ in range(3))

    phrases = [[(word().title(), True)]]
    for _ in range(rng.randint(2, 6)):
        verb = word() + "r"
        options = [
            [(word(), True)],
            [(word() + "lo", True)],
            [("du", True, "de", "le"), (word(), True)],
            [(verb + "lo", True, verb, "lo")],
            [("l'", False), ("a" + word(), True)],
            [("gen.", True), (word().title(), True)],
            [(word(), False), ("-", False), (word(), True)],
        ]
        phrases.append(rng.choice(options))
    tokens = [*itertools.chain(*phrases), (word(), False), (rng.choice(".?"), True)]
    words, misc, ranges = [], [], []
    for form, space, *parts in tokens:
        if parts:
            ranges.append((len(words), f"{len(words) + 1}-{len(words) + 2}\t{form}" + "\t_" * 8))
        words += parts or [form]
        misc += ["_" if space else "SpaceAfter=No"] * len(parts or [form])
    return Sentence(words, misc=misc, other_lines=ranges)


@pytest.fixture(scope="module")
def treebank():
    rng = random.Random(0)
    return [toy_sentence(rng) for _ in range(200)]


@pytest.fixture(scope="module")
def learned(treebank):
    return Tokenizer.train(treebank)


TOY = "Du gen. Kapo l’ami zogarlo zogalo ba-ko. Fin?"
TOY_WORDS = "De le gen. Kapo l’ ami zogar lo zogalo ba - ko . | Fin ?"


def test_a_treebank_teaches_its_splitting(learned):
    assert shown(TOY, learned) == TOY_WORDS != shown(TOY)
    assert "\n1-2\tDu\t" in format_conllu(next(learned.split(TOY)))


def test_text_comments_or_nothing_can_stand_in_for_space_after(treebank):
    bare = [replace(s, misc=None) for s in treebank]
    with_text = [
        replace(b, other_lines=[(0, f"# text = {s.text}"), *s.other_lines])
        for b, s in zip(bare, treebank)
    ]
    assert shown(TOY, Tokenizer.train(bare)) == TOY_WORDS
    assert Tokenizer.train(with_text).get_config() == Tokenizer.train(treebank).get_config()


def test_punctuation_that_the_treebank_lacks_follows_the_rules(learned):
    text = "Bada: “Kimi, ‘Sapa!’” Nuku—pata; (tiki)। Mana׃"
    assert shown(text, learned) == shown(text)


@pytest.mark.parametrize("treebank", [[], [Sentence(["a"])], [Sentence(["_", " "]), Sentence([])]])
def test_next_to_no_treebank_gives_the_rules(treebank):
    assert shown(TOY, Tokenizer.train(treebank)) == shown(TOY)


def test_config(learned):
    config = json.loads(json.dumps(learned.get_config()))
    assert shown(TOY, Tokenizer.from_config(config)) == TOY_WORDS
    assert shown(TOY, copy.deepcopy(learned)) == TOY_WORDS
    with pytest.raises(InputError, match="format 99.*upgrade"):
        Tokenizer.from_config({**config, "version": 99})


def test_version_1_is_migrated(learned):
    old = {key: value for key, value in learned.get_config().items() if key != "writing"}
    migrated = Tokenizer.from_config({**old, "version": 1})
    assert shown(TOY, migrated) == TOY_WORDS and migrated.get_config()["version"] == 2


def tree(text):
    """`a b+c` has no space between b and c, and `ab=a,b` is a multiword token."""
    words, misc, ranges = [], [], []
    for token, joint in re.findall(r"([^ +]+)(\+?)", text):
        form, _, parts = token.partition("=")
        if parts:
            ranges.append((len(words), f"{len(words) + 1}-{len(words) + 2}\t{form}" + "\t_" * 8))
        words += parts.split(",") if parts else [form]
        misc += ["SpaceAfter=No" if joint else "_"] * (len(words) - len(misc))
    return Sentence(words, misc=misc, other_lines=ranges)


@pytest.mark.parametrize("count", [0, 2, 20, 400])
def test_new_trees_that_contradict_nothing_change_nothing(learned, count):
    plain = [tree("Bami kuta sepi+."), tree("Nika tasu+?")] * (count // 2)
    assert shown(TOY, learned.updated(plain)) == TOY_WORDS


@pytest.mark.parametrize("count", [2, 20, 400])
@pytest.mark.parametrize(
    ("new", "text", "expected"),
    [
        ("Bami du sepi+.", "Kapo du pain.", "Kapo du pain ."),
        ("Bami au=à,le sepi+.", "Kapo au pain.", "Kapo à le pain ."),
        ("Bami ku-ta sepi+.", "Kapo ku-ta pain.", "Kapo ku-ta pain ."),
        ("Bami prof. Sepi+.", "Kapo prof. Pain.", "Kapo prof. Pain ."),
    ],
)
def test_new_trees_add_and_overrule(learned, new, text, expected, count):
    before = copy.deepcopy(learned.get_config())
    updated = learned.updated([tree(new)] * count)
    assert shown(text, learned) != expected == shown(text, updated)
    assert shown("Kapo l’ami zogarlo gen. Fin?", updated) == "Kapo l’ ami zogar lo gen. Fin ?"
    assert learned.get_config() == before


pieces = st.sampled_from([*" .,!?'\"-\n#_éİßʼ«»", " ", "du", "A", "l'", "karlo", "\u0301", "gen."])
texts = st.lists(pieces | st.characters(codec="utf-8"), max_size=30).map("".join)


def letters(text):
    visible = text.replace("\u200b", " ").replace("\ufeff", " ")
    return "".join(unicodedata.normalize("NFD", part) for part in visible.split())


@settings(max_examples=300)
@given(texts)
def test_no_character_is_lost(learned, text):
    for tokenizer in (Tokenizer(), learned):
        written = "".join(map(format_conllu, tokenizer.split(text)))
        sentences = list(parse_conllu([written], "f"))
        assert letters(" ".join(s.text for s in sentences)) == letters(text)
        assert all(s.text == s.comment("text") for s in sentences)


@settings(max_examples=200)
@given(texts)
def test_composition_and_curls_make_no_difference(learned, text):
    other = unicodedata.normalize("NFD", text.replace("'", "’").replace('"', "”"))
    for tokenizer in (Tokenizer(), learned):
        assert normalise(shown(other, tokenizer)) == normalise(shown(text, tokenizer))


@given(st.lists(texts, max_size=5))
def test_any_treebank_can_be_learned(texts):
    treebank = [Sentence(text.split(" ")) for text in texts]
    assert shown("Bada kimi", Tokenizer.train(treebank)) == "Bada kimi"


def test_output_passes_level_2_of_the_official_validator(learned, tmp_path):
    text = f"{TOY} Du, du.\n\nCafe\u0301\u00a0 #1 _ \u200bx\u2028y\t“a|b=c”. " + "du," * 200
    parsed = [
        replace(
            s,
            tags=["X"] * len(s),
            heads=[0] + [1] * (len(s) - 1),
            labels=["root"] + ["dep"] * (len(s) - 1),
        )
        for s in learned.split(text)
    ]
    write_conllu(parsed, tmp_path / "a.conllu")
    script = "import sys, udtools.cli; sys.exit(udtools.cli.main())"
    command = [sys.executable, "-c", script, "--lang", "ud", "--level", "2", tmp_path / "a.conllu"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0 and "PASSED" in result.stderr, result.stderr


def test_wolof_from_raw_text(data):
    tokenizer = Tokenizer.train(read_treebank(data / "treebanks/wo/wo_wtb-ud-train.conllu"))
    gold = read_treebank(data / "treebanks/wo/wo_wtb-ud-dev.conllu")
    result = evaluate(gold, tokenizer.split(" ".join(s.text for s in gold)))
    assert result.words > 98.5 and result.sentences > 90
    assert len(json.dumps(tokenizer.get_config())) < 250_000
