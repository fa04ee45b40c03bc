import io
import sys

import pytest

from tlstm_keras.corpus import read_sentences, read_texts
from tlstm_keras.corpus.field.leipzig import features
from tlstm_keras.corpus.field.utterance import segment


def items(**values):
    return "".join(f'<item type="{k}" lang="en">{v}</item>' for k, v in values.items())


def morph(kind, **values):
    return f'<morph type="{kind}">{items(**values)}</morph>'


def word(*morphs, **values):
    return f"<word>{items(**values)}<morphemes>{''.join(morphs)}</morphemes></word>"


PHRASE = f"""<phrase speaker="Ana" begin-time-offset="10" end-time-offset="990">
{items(segnum="1.1")}<words>
{word(punct="“")}
{word(
    morph("proclitic", txt="a=", cf="a=", gls="the", msa="art"),
    morph("bound root", txt="*kan", cf="*kanu", gls="dog|wolf", msa="n  (II)"),
    morph("suffix", txt="-ma", cf="-ma", gls="PL", msa="n:Number"),
    txt="Akanma",
)}
{word(
    morph("stem", txt="sal", cf="sal", gls="sleep", msa="v"),
    morph("suffix", txt="-ti", cf="-ti", gls="NMLZ", msa="v&gt;n"),
    txt="salti",
)}
{word(txt="ee", pos="vocalic thing", gls="oh")}
{word(punct="12")}
{word(punct=", ”")}
</words><item type="gls" lang="eng">The dogs' sleep.</item><item type="gls" lang="id">Tidur</item>
<item type="lit" lang="fr">chien</item></phrase>"""  # fmt: skip
TEXT = f"""<interlinear-text>{items(title="Dogs")}<paragraphs><paragraph><phrases>{PHRASE}
<phrase>{items(txt="Ee. Sali!")}</phrase></phrases></paragraph></paragraphs></interlinear-text>"""
DOCUMENT = f'<?xml version="1.0" encoding="utf-8"?>\n<document>{TEXT}{TEXT}</document>'


@pytest.mark.parametrize("phrase", ["phrase", "word"])
def test_a_phrase(read, caplog, phrase):
    text = DOCUMENT.replace("<phrase ", f"<{phrase} ").replace("phrase>", f"{phrase}>")
    first, second, *others = read(text)
    assert first.text == "“Akanma salti ee 12,”"
    assert first.words[1:6] == ("A", "kanma", "salti", "ee", "12")
    assert first.lemmas[1:6] == ("a", "kanu", "sal", "_", "_")
    assert first.tags == ("PUNCT", "DET", "NOUN", "NOUN", "_", "_", "PUNCT", "PUNCT")
    assert first.xpos[1:5] == ("art", "n", "n", "vocalic_thing")
    assert first.misc[2] == r"Gloss=dog\pwolf|MGloss=dog\pwolf-PL|MSeg=kan-ma"
    assert first.glosses()[2] == "dog|wolf"
    assert first.translations() == {"en": "The dogs' sleep.", "id": "Tidur"}
    assert (first.comment("speaker_id"), first.comment("sent_timecode")) == ("Ana", "10, 990")
    assert second.words == ("Ee", ".", "Sali", "!")
    assert [s.comment("sent_id") for s in (first, second, *others)] == [
        "Dogs-1.1",
        "Dogs-2",
        "Dogs-2-1.1",
        "Dogs-2-2",
    ]
    assert caplog.text.count("vocalic thing") == 1


def test_xml_on_one_long_line(tmp_path):
    texts = TEXT.replace("\n", "") * 100
    (path := tmp_path / "a.xml").write_text(DOCUMENT.replace(TEXT * 2, texts), "utf-8")
    assert len(list(read_sentences(path))) == 200


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"\n{DOCUMENT}".encode())))
    assert [s.origin for s in read_sentences(None)][0] == "<stdin>:3"


@pytest.mark.parametrize(
    ("gloss", "tag", "expected"),
    [
        ("dog-PL-ERG", "NOUN", "Case=Erg Number=Plur"),
        ("dog-3PL.POSS", "NOUN", ""),
        ("dog-1SG-PL", "NOUN", "Number=Plur"),
        ("dog-GEN-DAT", "NOUN", ""),
        ("1PL.INCL", "PRON", "Clusivity=In Number=Plur Person=1"),
        ("see-NEG-FUT-2SG", "VERB", "Number=Sing Person=2 Polarity=Neg Tense=Fut"),
        ("1SG-3PL-see", "VERB", ""),
        ("see-3SG.OBJ", "VERB", ""),
        ("see-NON.PST", "VERB", ""),
        ("see-PST?", "VERB", ""),
        ("past", "VERB", ""),
        ("ERG", None, ""),
        ("see-PST", None, "Tense=Past"),
    ],
)
def test_only_certain_labels_become_features(gloss, tag, expected):
    morphemes = segment("-".join("x" * len(gloss.split("-"))), gloss)
    assert sorted(map("=".join, features(morphemes, tag).items())) == expected.split()


SAMPLES = {
    "apalai.flextext": (61, 311, 93, 61),
    "tuwari-flex.xml": (15, 107, 18, 14),
    "kalaba.flextext": (4, 9, 3, 3),
    "komi.eaf": (23, 214, 65, 23),
    "turkish.eaf": (9, 60, 0, 9),
    "south-efate.eaf": (25, 188, 39, 0),
    "pemon-toolbox.txt": (2, 27, 0, 2),
    "tuwari-toolbox.txt": (7, 33, 1, 7),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_real_files_have_their_sentences_words_marks_and_translations(data, name):
    sentences = list(read_sentences(data / "formats/field" / name))
    tokens = sum(len(s.tokens()) for s in sentences)
    marks = sum((s.tags or ()).count("PUNCT") for s in sentences)
    translated = sum(bool(s.translations()) for s in sentences)
    assert (len(sentences), tokens - marks, marks, translated) == SAMPLES[name]


def test_real_files_make_one_valid_corpus(data, valid):
    valid(list(read_texts([data / "formats/field" / name for name in SAMPLES] * 2)))
