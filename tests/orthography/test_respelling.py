import functools
import json
import random
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras import read_bible, read_conllu, shipped
from tlstm_keras.corpus import normalise
from tlstm_keras.orthography import Orthography, Rule

LINES = (shipped.FOLDER / "example/es.tsv").read_text("utf-8").splitlines()
CYRILLIC = dict(zip("abcdefghijlmnopqrstuvyzñ", "абцдефгхижлмнопкрстувызњ"))


def words_of(verses):
    return re.findall(r"\w+|[^\w\s]", " ".join(verses))


BIBLE = words_of(line.split("\t")[1] for line in LINES[:350])
STORY = words_of(line.split("\t")[1] for line in LINES[350:])
PLAIN = Orthography.learn(BIBLE)


def rewritten(words, table):
    pattern = re.compile("|".join(table))
    return [pattern.sub(lambda match: table[match[0]], word) for word in words]


def restored_share(orthography, text):
    """Returns the share of the rewritten words, of those in the Bible, that get their old form."""
    known = set(BIBLE)
    pairs = [(new, old) for new, old in zip(text, STORY) if new != old and old in known]
    return sum(orthography.known_form(new) == old for new, old in pairs) / len(pairs)


@functools.cache
def phonemic():
    text = rewritten(STORY, {"qu": "k", "ca": "ka", "co": "ko", "cu": "ku", "ll": "y", "j": "x"})
    return text, PLAIN.with_respelling(text, BIBLE)


def test_a_text_that_is_spelt_alike_gets_no_rules():
    orthography = PLAIN.with_respelling(STORY, BIBLE)
    assert orthography.rules == []
    assert orthography.get_config() == PLAIN.get_config()


def test_one_letter_may_stand_for_two_spellings():
    text, orthography = phonemic()
    assert {("k", "c"), ("k", "qu")} <= {(rule.written, rule.bible) for rule in orthography.rules}
    assert restored_share(orthography, text) > 0.9
    assert orthography.known_share(text, BIBLE) > PLAIN.known_share(text, BIBLE) + 0.05


def test_words_that_neither_text_has_are_respelt_by_their_letters():
    _, orthography = phonemic()
    forms = [orthography.known_form(word) for word in ("Kontaminan", "ketzal", "KOKO")]
    assert forms == ["Contaminan", "quetzal", "COCO"]


@pytest.mark.parametrize(
    "table",
    [
        {"a": "àː", "e": "ě", "o": "ô"},
        {"a": "aa"},
        {"e": "ɛ", "r": "ɾ", "ch": "č"},
        {"á": "a", "é": "e", "í": "i", "ó": "o", "b": "v"},
    ],
    ids=["tone and length", "doubled vowels", "phonetic letters", "no accents"],
)
def test_other_spellings_are_undone(table):
    text = rewritten(STORY, table)
    assert restored_share(PLAIN.with_respelling(text, BIBLE), text) > 0.8


def test_a_rule_may_hold_only_at_the_end_of_a_word():
    text = [re.sub("s$", "h", word) for word in STORY]
    orthography = PLAIN.with_respelling(text, BIBLE)
    assert restored_share(orthography, text) > 0.9
    assert orthography.known_form("hablamoh") == "hablamos"


def test_a_very_common_word_gets_a_rule_of_its_own():
    text = ["l" if word == "el" else word for word in phonemic()[0]]
    assert PLAIN.with_respelling(text, BIBLE).known_form("l") == "el"


def test_a_transcribers_signs_become_punctuation():
    text = [{",": "<", ".": "//", "y": "|c"}.get(word, word) for word in STORY]
    orthography = PLAIN.with_respelling(text, BIBLE)
    assert [orthography.known_form(sign) for sign in ("<", "//", "|c")] == [",", ".", ","]


def test_given_rules_bring_another_script():
    rules = [Rule(theirs, ours) for ours, theirs in CYRILLIC.items()]
    orthography = PLAIN.with_respelling([], BIBLE, rules)
    forms = [orthography.known_form(word) for word in ("Ниња", "а\u0301рбол", "“")]
    assert forms == ["Niña", "árbol", PLAIN.known_form("“")]


def test_given_rules_override_learnt_ones_and_come_first():
    orthography = PLAIN.with_respelling(phonemic()[0], BIBLE, [Rule("k", "g")])
    assert orthography.known_form("kasa") == "gasa"
    assert orthography.rules[0] == Rule("k", "g")


def test_the_longest_given_rule_wins_and_its_result_is_final():
    rules = [Rule("s", "z"), Rule("sh", "s"), Rule("h", "", after="#"), Rule("N", "ñ")]
    orthography = PLAIN.with_respelling([], BIBLE, rules)
    forms = [orthography.known_form(word) for word in ("shush", "hosoh", "aNon", "h")]
    assert forms == ["sus", "hozo", "añon", "h"]


@pytest.mark.parametrize("rules", [[], [Rule("a", "o"), Rule("N", "ñ")]])
def test_the_bibles_own_words_are_never_respelt(rules):
    for text in ([], phonemic()[0]):
        orthography = PLAIN.with_respelling(text, BIBLE, rules)
        assert all(orthography.known_form(word) == PLAIN.known_form(word) for word in set(BIBLE))


def test_training_further_keeps_the_respelling():
    text, orthography = phonemic()
    assert orthography.updated(text * 10).known_form("kasa") == "casa"


def test_more_texts_and_rules_keep_the_respelling():
    text, orthography = phonemic()
    again = orthography.with_respelling(text, text, [Rule("w", "hu")])
    assert [again.known_form(word) for word in ("kasa", "wevo")] == ["casa", "huevo"]


def test_a_text_without_tones_finds_the_words_of_a_bible_that_has_them():
    def with_tones(word):
        tones = random.Random(word.lower())
        return normalise(
            re.sub("[aeiou]", lambda v: v[0] + tones.choice("\u0300\u0304\u030c"), word)
        )

    bible = list(map(with_tones, BIBLE))
    orthography = Orthography.learn(bible).with_respelling(STORY, bible)
    stored = Orthography.from_config(orthography.get_config())
    assert stored.known_share(STORY, bible) >= PLAIN.known_share(STORY, BIBLE) - 0.01


def test_the_known_share_counts_running_words_and_not_marks():
    assert PLAIN.known_share(["La", "la", "làː", "zzz", ".", "12"], ["la"]) == 0.75
    assert PLAIN.known_share(["."], ["la"]) == 0


@given(st.text("kxyaeqKÁ#'-\u0301\x02", min_size=1) | st.text(min_size=1))
def test_any_word_has_a_form_and_a_stored_respelling_gives_the_same(word):
    _, orthography = phonemic()
    stored = Orthography.from_config(json.loads(json.dumps(orthography.get_config())))
    assert stored.rules == orthography.rules
    assert stored.known_form(word) == orthography.known_form(word) != ""


@given(st.lists(st.text("abé#,1 ː"), max_size=30), st.lists(st.text("abe#,"), max_size=30))
def test_any_text_can_be_learnt_from(text, bible):
    orthography = Orthography().with_respelling(text * 5, bible)
    assert all(orthography.known_form(word) for word in text + bible if word)


def test_real_nahuatl_texts_are_brought_nearer_to_their_bible(data):
    bible = words_of(read_bible(data / "bibles/nhi.txt").verses.values())
    trees = list(read_conllu(data / "treebanks/nhi/nhi_itml-ud-test.conllu"))
    text = [word for tree in trees[: len(trees) // 2] for word in tree.words]
    orthography = Orthography.learn(bible).with_respelling(text, bible)
    forms = [orthography.known_form(word) for word in ("wan", "katki", "n")]
    assert forms == ["uan", "catqui", "in"]


def test_the_example_in_the_manual():
    page = (Path(__file__).parents[2] / "docs/spelling.md").read_text("utf-8")
    names = {}
    exec(page.split("```python")[1].split("```")[0], names)
    assert names["respelling"].rules == [Rule("w", "u")]
