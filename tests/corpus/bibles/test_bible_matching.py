import logging
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.corpus import InputError
from tlstm_keras.corpus.bibles import Bible, check_spaced, match_verses, read_bible


def translations(count, seed=0):
    """Two made-up languages, each of which leaves out a word now and then."""
    rng = random.Random(seed)
    words = [
        ["".join(rng.choices("abcdefgh", k=rng.randint(2, 8))) for _ in range(300)] for _ in "ts"
    ]
    meanings = [rng.choices(range(300), k=rng.randint(5, 25)) for _ in range(count)]
    return [
        [" ".join(side[m] for m in meaning if rng.random() < 0.9) for meaning in meanings]
        for side in words
    ]


def keys(book, *counts):
    return [f"{book}.{c}.{v}" for c, count in enumerate(counts, 1) for v in range(1, count + 1)]


GOSPEL = keys("MAT", *[30] * 20)
TARGET, SOURCE = translations(800)


def bibles(target_keys=(), source_keys=()):
    """A gospel that both number alike, and more verses under the given keys, or None for a gap."""
    return [
        Bible(name, {key: text for key, text in zip([*GOSPEL, *more], texts) if key})
        for name, more, texts in (("t", target_keys, TARGET), ("s", source_keys, SOURCE))
    ]


def singles(target_keys, source_keys):
    return [((t,), (s,)) for t, s in zip(target_keys, source_keys) if t and s]


def psalms(*counts, titles=0):
    return [f"PSA.{c}.{v + titles}" for c, n in enumerate(counts, 1) for v in range(1, n + 1)]


@pytest.mark.parametrize(
    ("target", "source"),
    [
        (keys("JOL", 20, 27, 5, 21), keys("JOL", 20, 32, 21)),
        (keys("MAL", 14, 17, 24), keys("MAL", 14, 17, 18, 6)),
        (psalms(8, 12, 10, titles=1), psalms(8, 12, 10)),
        (psalms(9, 30, 7, 7, 7, 9, 10), psalms(9, 12, 18, 7, 7, 7, 19)),
    ],
    ids=["Joel", "Malachi", "titles", "Septuagint"],
)
def test_other_numberings_are_realigned(target, source, caplog):
    with caplog.at_level(logging.INFO, "tlstm_keras"):
        logging.getLogger("tlstm_keras").addHandler(caplog.handler)
        try:
            groups = match_verses(*bibles(target, source))
        finally:
            logging.getLogger("tlstm_keras").removeHandler(caplog.handler)
    assert groups == singles(GOSPEL + target, GOSPEL + source)
    assert "realigned" in caplog.text
    assert target[0][:3] in caplog.text


def test_a_shift_within_a_chapter_of_the_same_count():
    ruth = keys("RUT", 30)
    target, source = [*ruth[:5], None, *ruth[5:]], [*ruth[:25], None, *ruth[25:]]
    groups, expected = match_verses(*bibles(target, source))[600:], singles(target, source)
    # The verse that only one side has may be taken for a part of its neighbour.
    assert all(t in ours and s in theirs for (ours, theirs), ((t,), (s,)) in zip(groups, expected))
    assert len(groups) == len(expected)


def test_a_verse_that_one_side_splits():
    target, source = bibles(keys("3JN", 15), keys("3JN", 15))
    source.verses["3JN.1.14"] += " " + source.verses.pop("3JN.1.15")
    assert match_verses(target, source)[-1] == (("3JN.1.14", "3JN.1.15"), ("3JN.1.14",))


def bridged(bible, *spans):
    verses = dict(bible.verses)
    for first, last in spans:
        texts = [verses.pop(f"MAT.1.{n}") for n in range(first, last + 1)]
        verses[f"MAT.1.{first}-{last}"] = " ".join(texts)
    return Bible(bible.name, verses)


@pytest.mark.parametrize("shorter", [False, True])
def test_bridges_are_joined_on_both_sides(shorter):
    target, source = bibles()
    del source.verses["MAT.1.9"]
    if shorter:
        del source.verses["MAT.1.30"]
    groups = match_verses(bridged(target, (1, 2), (4, 5), (8, 9)), bridged(source, (2, 3)))
    assert groups[:5] == [
        (("MAT.1.1-2", "MAT.1.3"), ("MAT.1.1", "MAT.1.2-3")),
        (("MAT.1.4-5",), ("MAT.1.4", "MAT.1.5")),
        *singles(*[["MAT.1.6", "MAT.1.7", "MAT.1.10"]] * 2),
    ]


@given(*[st.sets(st.sampled_from(GOSPEL[:120]), max_size=40)] * 2)
def test_missing_verses_shift_nothing(absent, other_absent):
    target, source = (
        Bible(bible.name, {k: bible.verses[k] for k in GOSPEL[:240] if k not in gone})
        for bible, gone in zip(bibles(), (absent, other_absent))
    )
    shared = [key for key in target.verses if key in source.verses]
    assert match_verses(target, source) == singles(shared, shared)


SPANS = st.tuples(st.integers(1, 4), st.integers(0, 6), st.integers(0, 1))


@given(*[st.lists(SPANS, max_size=12, unique_by=lambda span: (span[0], span[1] // 2))] * 2)
def test_no_verse_is_used_twice_whatever_the_numbers(spans, other_spans):
    target, source = bibles(
        *(
            [f"PSA.{c}.{v}-{v + 1}" if wide > v % 2 else f"PSA.{c}.{v}" for c, v, wide in side]
            for side in (spans, other_spans)
        )
    )
    for bible, side in zip((target, source), zip(*match_verses(target, source))):
        used = [key for group in side for key in group]
        assert all(side)
        assert len(used) == len(set(used) & bible.verses.keys()) >= len(GOSPEL)


def test_a_book_with_the_wrong_text_is_left_out():
    target, source = bibles(keys("RUT", 22, 23), [None] * 100 + keys("RUT", 22, 23))
    assert match_verses(target, source) == singles(GOSPEL, GOSPEL)


def test_a_small_corpus_of_lines_all_of_a_length_passes():
    bible = Bible("a", {key: f"the cat saw {n} dogs" for n, key in enumerate(GOSPEL[:200], 100)})
    assert match_verses(bible, bible) == singles(GOSPEL[:200], GOSPEL[:200])


@pytest.mark.parametrize(
    ("verses", "message"),
    [
        (dict(zip(GOSPEL, SOURCE[1:])), "not parallel.*correlation"),
        (dict(zip(keys("MAT", *[29] * 20), translations(600, seed=1)[1])), "not parallel"),
        (dict(zip(keys("RUT", 99), SOURCE)), "share only 0 verses.*has MAT, the second RUT"),
        (dict.fromkeys(GOSPEL, "小船在晚上回到了村子，大家都很高兴。"), "without spaces"),
    ],
)
def test_refusals_name_the_cause(verses, message):
    with pytest.raises(InputError, match=message):
        match_verses(bibles()[0], Bible("s", verses))


@pytest.mark.parametrize(
    "words",
    ["小船 在 晚上 回到 了 村子 。", "เรือ กลับ มา ถึง หมู่บ้าน ตอน เย็น", "舟 は 夜 に 村 へ 戻っ た 。"],
)
def test_unspaced_scripts_pass_only_when_tokenised(words, tmp_path, tlstm):
    check_spaced(Bible("a", {"MAT.1.1": words}))
    (tmp_path / "a.tsv").write_text(f"MAT.1.1\t{words.replace(' ', '')}\n", encoding="utf-8")
    assert tlstm("verses", tmp_path / "a.tsv")[0] == 0
    with pytest.raises(InputError, match="without spaces"):
        check_spaced(read_bible(tmp_path / "a.tsv"))


def test_long_words_and_zero_width_spaces_pass(tmp_path):
    check_spaced(Bible("a", {"MAT.1.1": "Kalastusveneellämmekin matkustaisimmekohan"}))
    (tmp_path / "a.tsv").write_text("MAT.1.1\tเรือ\u200bกลับ\u200bมา\n", encoding="utf-8")
    assert read_bible(tmp_path / "a.tsv").verses == {"MAT.1.1": "เรือ กลับ มา"}


def test_original_against_english_numbering(data):
    paths = data / "formats/ebible/engwebp.txt", data / "bibles/es.full.tsv"
    partners = {t[0]: s[0] for t, s in match_verses(*map(read_bible, paths))}
    expected = {"PSA.51.3": "PSA.51.1", "PSA.58.5": "PSA.58.4", "PSA.23.1": "PSA.23.1"}
    expected |= {"JOL.3.1": "JOL.2.28", "JOL.4.1": "JOL.3.1", "MAL.3.19": "MAL.4.1"}
    assert {key: partners[key] for key in expected} == expected
    assert len(partners) > 30_900


def test_free_translations_keep_their_numbers(data):
    target, source = (read_bible(data / f"bibles/{code}.tsv") for code in ("id", "quc"))
    shared = [key for key in target.verses if key in source.verses]
    assert match_verses(target, source) == singles(shared, shared)
