import pytest

from tlstm_keras.corpus import InputError


def under(*groups):
    """Symbolic annotations: the words of each group go under the parent with that index."""
    return [(value, at) for at, group in enumerate(groups) for value in group.split()]


def test_tiers_with_speakers_after_an_at_sign_and_timed_words(read, eaf):
    first, second = read(
        eaf(
            ("ref@AB", None, [("0001_talk", 0, 900), ("<p:>", 900, 1000)]),
            ("tx@AB", "ref@AB", [("Uh, kanuma sali.", 0), ("<p:>", 1)]),
            ("ft@AB", "ref@AB", [("The dogs slept.", 0)]),
            (
                "wd@AB",
                "ref@AB",
                [
                    ("<<fp>uh>", 0, 100),
                    ("kanuma", 100, 500),
                    ("<p:>", 500, 600),
                    ("sali", 600, 900),
                    ("<p:>", 900, 1000),
                ],
            ),
            ("mb@AB", "wd@AB", [("kanu", 100, 300), ("-ma", 300, 500), ("sali", 600, 900)]),
            ("gl@AB", "mb@AB", under("dog", "-PL", "sleep.PST")),
            ("ps@AB", "mb@AB", under("n", "-sfx", "v.itr")),
            ("ph@AB", "mb@AB", [("k", 100, 150)]),
            ("ref@CD", None, [("0002_talk", 400, 800)]),
            ("tx@CD", "ref@CD", [("Ee. Ee!", 0)]),
        )
    )
    assert first.words == ("Uh", ",", "kanuma", "sali", ".")
    assert first.tags == ("_", "PUNCT", "NOUN", "VERB", "PUNCT")
    assert first.feats == ("_", "_", "Number=Plur", "Tense=Past", "_")
    assert first.misc[2] == "AlignBegin=100|AlignEnd=500|Gloss=dog|MGloss=dog-PL|MSeg=kanu-ma"
    assert first.translations() == {"und": "The dogs slept."}
    assert [first.comment(key) for key in ("sent_id", "speaker_id", "sent_timecode", "text")] == [
        "0001_talk",
        "AB",
        "0, 900",
        "Uh, kanuma sali.",
    ]
    assert (second.words, second.comment("speaker_id")) == (("Ee", ".", "Ee", "!"), "CD")
    assert second.misc[0].startswith("AlignBegin=400") and second.misc[-1] == "AlignEnd=800"


@pytest.mark.parametrize("numbers", [("1", "2"), ("", "")])
def test_tiers_that_came_from_flex(read, eaf, numbers):
    phrases, words, morphs = "A_phrase-segnum-en", "A_word-txt-qaa-x-kan", "A_morph-txt-qaa-x-kan"
    first, second = read(
        eaf(
            ("interlinear-text-title-en", None, [("The dog", 0, 2000)]),
            (phrases, None, [(numbers[0], 0, 900), (numbers[1], 1000, 2000)]),
            ("A_phrase-gls-es", phrases, [("En casa.", 0), ("Duerme.", 1)]),
            ("A_phrase-lit-en", phrases, [("house-in", 0)]),
            (words, phrases, under("tupeni .", "sali")),
            ("A_word-pos-en", words, [("n", 0), ("v", 2)]),
            (morphs, words, under("tupe ni", "", "sali")),
            ("A_morph-type", morphs, under("stem", "enclitic", "stem")),
            ("A_morph-cf-qaa-x-kan", morphs, under("tupa", "=ni", "sal")),
            ("A_morph-gls-es", morphs, under("casa", "en", "dormir")),
            ("A_morph-gls-en", morphs, under("house", "in", "sleep")),
            ("A_morph-msa-en", morphs, under("n", "post", "v")),
        )
    )
    assert (first.words, first.text) == (("tupe", "ni", "."), "tupeni.")
    assert (first.tags, first.lemmas) == (("NOUN", "ADP", "PUNCT"), ("tupa", "ni", "."))
    assert first.glosses() == ("house", "in", "")
    assert second.translations() == {"es": "Duerme."}
    assert (second.comment("sent_id"), second.comment("speaker_id")) == ("story-2", "A")


def test_words_between_unaligned_slots(read, eaf):
    first, second = read(
        eaf(
            ("utterance", None, [("kanu ma sali", 0, 900), ("ee ee", 900, 1500)]),
            (
                "words",
                "utterance",
                [("kanu", 0, "a"), ("ma", "a", "b"), ("sali", "b", 900), ("ee", 900, "c")]
                + [("ee", "c", 1500)],
            ),
            ("morphs", "words", [("kanu", 0, "a"), ("sa", "b", "d"), ("-li", "d", 900)]),
        )
    )
    assert (first.words, second.words) == (("kanu", "ma", "sali"), ("ee", "ee"))
    assert first.misc == ("AlignBegin=0|MSeg=kanu", "_", "AlignEnd=900|MSeg=sa-li")


def test_tiers_that_came_from_toolbox_have_words_under_tx(read, eaf):
    (sentence,) = read(
        eaf(
            ("ref", None, [("dog.001", 0, 900)]),
            ("tx", "ref", under("kanu sali.")),
            ("mb", "tx", under("kanu", "sa -li")),
            ("ge", "mb", under("dog", "sleep", "-FUT")),
            ("fte", "ref", [("The dog will sleep.", 0)]),
        )
    )
    assert (sentence.words, sentence.glosses()) == (("kanu", "sali", "."), ("dog", "sleep", ""))
    assert sentence.translations() == {"en": "The dog will sleep."}


def test_names_that_say_nothing_are_told_by_content(read, eaf):
    (sentence,) = read(
        eaf(
            ("L1", None, [("kanuma sali", 0, 900)], 'PARTICIPANT="Ana"'),
            ("L2", "L1", under("kanuma sali")),
            ("L3", "L2", under("kanu ma", "sali")),
            ("L4", "L3", under("dog", "PL", "sleep")),
            ("L5", "L2", under("n", "v")),
            ("L6", "L1", [("Les chiens dorment", 0)], 'LANG_REF="fra"'),
        )
    )
    assert (sentence.tags, sentence.lemmas) == (("NOUN", "VERB"), ("kanu", "sali"))
    assert "MGloss=dog-PL" in sentence.misc[0]
    assert sentence.translations() == {"fr": "Les chiens dorment"}


def test_lines_of_glosses_and_a_translation_with_no_parent(read, eaf):
    first, second = read(
        eaf(
            ("Transcription", None, [("Kanuma sali.", 0, 900), ("Ee.", 1000, 1500)]),
            ("Morphemes", "Transcription", [("kanu-ma sali", 0)]),
            ("Gloss", "Transcription", [("dog-PL sleep", 0)]),
            ("English", None, [("Dogs sleep.", 50, 950), ("Yes.", 990, 1400)]),
        )
    )
    assert first.glosses() == ("dog", "sleep", "")
    assert [s.translations() for s in (first, second)] == [{"en": "Dogs sleep."}, {"en": "Yes."}]


def test_an_analysers_alternatives_give_only_what_they_share(read, eaf):
    (sentence,) = read(
        eaf(
            ("orth", None, [("Ana sali kanu", 0, 900)]),
            ("word", "orth", under("Ana sali kanu")),
            ("lemma", "word", under("Ana", "sal sali", "kanu")),
            ("pos", "lemma", under("N", "V", "N", "N")),
            ("morph", "pos", under("Prop+Sg+Nom", "Inf", "Sg+Nom", "Sg+Nom Sg+Acc")),
        )
    )
    assert (sentence.tags, sentence.xpos) == (("PROPN", "_", "NOUN"), ("N", "V|N", "N"))
    assert sentence.lemmas == ("Ana", "_", "kanu")
    assert sentence.feats == ("Case=Nom|Number=Sing", "_", "Number=Sing")


def test_speakers_take_turns(read, eaf):
    tiers = [("one", None, [("a", 0, 5), ("c", 20, 25)]), ("two", None, [("b", 10, 15)])]
    with pytest.raises(InputError, match=r"(?s)story.txt:4: .*--tier text=NAME.*one: a.*two: b"):
        read(eaf(*tiers))
    chosen = read(eaf(*tiers), text=["one", "two"])
    assert [(s.text, s.comment("speaker_id")) for s in chosen] == list(
        zip("abc", ["one", "two", "one"])
    )
    named = eaf((*tiers[0], 'PARTICIPANT="Ana"'), (*tiers[1], 'PARTICIPANT="Bo"'))
    assert [s.comment("speaker_id") for s in read(named)] == ["Ana", "Bo", "Ana"]


def test_choosing_among_tiers(read, eaf, caplog):
    text = eaf(
        ("ref@A", None, [("s1", 0, 900)]),
        ("orth@A", "ref@A", [("canu sali", 0)]),
        ("tx@A", "ref@A", [("kanu sali", 0)]),
        ("zz@A", "ref@A", [("el perro duerme", 0)]),
    )
    with pytest.raises(InputError, match="(?s)several tiers.*orth@A: canu.*tx@A: kanu"):
        read(text)
    with pytest.raises(InputError, match="(?s)nothing here is called 'txx'.*zz@A"):
        read(text, text=["txx"])
    assert read(text, text=["tx"])[0].translations() == {}
    assert "not read: zz@A" in caplog.text
    (sentence,) = read(text, text=["orth"], translation=["zz:spa"])
    assert (sentence.text, sentence.translations()) == ("canu sali", {"es": "el perro duerme"})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<ANNOTATION_DOC", '<!DOCTYPE a [<!ENTITY e "x">]><ANNOTATION_DOC', ":2: the XML entity"),
        ("</ANNOTATION_DOCUMENT>", "", r":\d+: damaged XML"),
        ('ANNOTATION_REF="tx0"', 'ANNOTATION_REF="gone"', ":8: .*'gone'"),
        ('TIER_ID="tx"', 'TIER_ID="tx" PARENT_REF="ft"', ":4: the parents of tier 'tx' never"),
        ("ANNOTATION_DOCUMENT", "other", ":2: expected an ELAN file"),
    ],
)
def test_damage_is_refused_with_its_line(read, eaf, old, new, message):
    text = eaf(("tx", None, [("kanu", 0, 9)]), ("ft", "tx", [("dog", 0)]))
    with pytest.raises(InputError, match=f"a.eaf{message}"):
        read(text.replace(old, new), "a.eaf")


def test_tiers_that_are_named_after_their_speakers(read, eaf):
    sentences = read(
        eaf(
            ("Speaker 1", None, [("kanu sali", 0, 500)]),
            ("Speaker 2", None, [("ee", 600, 900)]),
            ("Translation 1", None, [("a dog sleeps", 0, 500)]),
            ("Translation 2", None, [("yes", 600, 900)]),
        )
    )
    assert [(s.comment("speaker_id"), s.comment("text_und")) for s in sentences] == [
        ("Speaker 1", "a dog sleeps"),
        ("Speaker 2", "yes"),
    ]


def test_two_speakers_under_one_paragraph(read, eaf):
    tiers = [("paragraph", None, [("", 0, 900)])]
    for who, text, start in [("A", "kanu", 0), ("B", "ee", 500)]:
        numbers = f"{who}_phrase-segnum-en"
        tiers += [
            (numbers, "paragraph", [("1", start, start + 400)]),
            (f"{who}_phrase-txt-qaa", numbers, [(text, 0)]),
            (f"{who}_phrase-gls-en", numbers, [(f"by {who}", 0)]),
        ]
    found = [(s.text, s.comment("text_en")) for s in read(eaf(*tiers))]
    assert found == [("kanu", "by A"), ("ee", "by B")]
