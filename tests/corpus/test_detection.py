import pytest

from tlstm_keras.corpus import InputError, read_sentences

NOT_PROSE = {
    "XML": ['<?xml version="1.0"?>\n<TEI>a</TEI>', "<doc>\nKanu sali.\n</doc>", '<s n="1">a'],
    "HTML": ["<!DOCTYPE html>\n<html><p>a", "<p>Kanu.</p>\n<p>Sali.</p>"],
    "JSON": ['{"text": "Kanu."}\n{"text": "Sali."}', '[\n  {"a": 1}\n]', '["Kanu.", "Sali."]'],
    "RTF": ["{\\rtf1\\ansi Kanu sali.}"],
    "LaTeX": ["% notes\n\\documentclass{article}"],
    "a LIFT": ["<lift><entry/></lift>"],
    "a Toolbox .MDF": ["\\_sh v3.0\n\\lx kanu\n\\ps n"],
    "a Bible": [
        "\\id MAT\n\\c 1\n\\p\n\\v 1 Kanu sali.",
        "\\id MRK\n\\h Mark\n\\mt Mark",
        '<usx version="3.0"><book/></usx>',
        "MAT.1.1\tKanu sali.\nMAT.1.2\tEe.",
        "1 John 1:1 Kanu sali.\n1 John 1:2 Ee.",
        "Kanu sali.\n<range>\nEe.",
    ],
    "a table": [
        "kanu sali\tthe dog sleeps\nee\tyes",
        'id,text\n1,Kanu sali.\n2,"Ee, ee."',
        "word;tag\nkanu;n\nsali;v",
        '"Kanu sali","The dog sleeps"\n"Ee ee","Yes yes"\n"A b","C d"',
        "| a | b |\n| --- | --- |\n| kanu | dog |",
        "1\tKanu\tN\t2\n2\tsali\tV\t0\n",
        "Ana NNP B-PER\nsali VB O\n\nEe UH O",
        "kanu NOUN\nsali VERB\n. PUNCT",
    ],
    "a subtitle": ["1\n00:00:01,000 --> 00:00:02,000\nKanu.", "WEBVTT\n\nKanu."],
    "a Praat": ['File type = "ooTextFile"\nObject class = "TextGrid"'],
    "a CHAT": ["@UTF8\n@Begin\n*ANA:\tkanu ."],
    "a file of bracketed": ["( (S (NP kanu) (VP sali)))"],
}
PROSE = [
    "<laughs> Kanu sali.\n<pause> Ee.",
    "<i>Kanu</i> sali tupe.",
    "<<Kanu sali>>, ee.\n3 < 4 > 2",
    "\\o/ Kanu sali.\nTupe C:\\dog\\v 1 ee.",
    "\\kanu sali.",
    "Kanu, sali.\nTupe, ee.\nSali, kanu.\nEe, ee.",
    "Kanu ma,sali ee.\nTupe ni,ee ee.\nSali ti,kanu ma.",
    "\tKanu sali.\n\tTupe ee.\n\t\tEe.",
    "1.\tKanu sali.\n2.\tTupe ee.\n3.\tEe.",
    "Ana:\tKanu sali?\nBo:\tEe.\nAna:\tEe.",
    "Kanu sali |\nTupe ee |\nEe |",
    "狗睡了,猫走了。\n他来了,我走了。\n天黑了,灯亮了。",
    '["Kanu"] sali.',
    "{Kanu} sali.",
    "John 3:16 kanu sali.\nTupe ee.\nEe.",
    "(Kanu (sali)) ee.",
]


@pytest.mark.parametrize(
    ("kind", "text"), [(kind, text) for kind, texts in NOT_PROSE.items() for text in texts]
)
def test_what_is_not_prose_is_refused_unless_the_user_insists(tmp_path, kind, text):
    (path := tmp_path / "a.txt").write_text(text, "utf-8")
    with pytest.raises(InputError, match=f"a.txt:1: this is {kind}.*--input-format text"):
        read_sentences(path)
    assert list(read_sentences(path, "text"))


@pytest.mark.parametrize("text", PROSE)
def test_prose_is_not_refused(tmp_path, text):
    (path := tmp_path / "a.txt").write_text(text, "utf-8")
    assert list(read_sentences(path)) == list(read_sentences(path, "text"))
