import pytest

from tlstm_keras.corpus import Sentence, format_conllu, read_texts
from tlstm_keras.corpus.conllu_format import parse_conllu, unknown_names

CONLLU = "# sent_id=s1\n# text = Ee\n1\tEe\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n\n"


def test_ids_are_unique_across_files(tmp_path):
    files = {"a.conllu": CONLLU, "b.conllu": CONLLU, "my a.txt": "Ee. Sali.", "my a.tok": "ee"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    sentences = list(read_texts([tmp_path / name for name in files]))
    assert [(s.comment("newdoc id"), s.comment("sent_id")) for s in sentences] == [
        ("a", "s1"),
        ("b", "b-s1"),
        ("my_a", "my_a-1"),
        (None, "my_a-2"),
        ("my_a-2", "my_a-2-1"),
    ]
    assert sentences[0].tokens()[-1].space_after
    assert "".join(map(format_conllu, read_texts([tmp_path / "a.conllu"]))) == CONLLU


@pytest.mark.parametrize(
    ("comment", "language"),
    [
        *[
            (key, "en")
            for key in ("text_en", "text_eng", "translation_en", "english", "text_en-US")
        ],
        ("text[spa]", "es"),
        ("text_port", "pt"),
        ("text_fre", "fr"),
        ("text_tpi", "tpi"),
        ("translation", "und"),
        *[(key, None) for key in ("text", "text_ortho", "text[orig]", "text[gloss]", "translit")],
        *[(key, None) for key in ("text_ipa", "text_id", "sent_id", "text_en_gloss", "newdoc id")],
    ],
)
def test_translations(comment, language):
    sentence = Sentence(["a"], other_lines=[(0, f"# {comment} = b = c")])
    assert sentence.translations() == ({language: "b = c"} if language else {})


@pytest.mark.parametrize("blank", [" ", "\u00a0", "\u200b", "\ufeff", "\u200e "])
def test_stray_blanks_around_values_are_dropped(blank):
    row = "1\tsali\t{0}sal{0}\tVERB{0}\t{0}v\tTense=Past{0}\t0\troot{0}\t_\t_\n\n"
    assert list(parse_conllu([row.format(blank)], "f")) == list(parse_conllu([row.format("")], "f"))


def test_names_that_ud_lacks_are_listed_once():
    rows = [("NOUM", "nsujb:pass"), ("NOUM", "obl:own"), ("n", "dobj"), ("_", "root")]
    text = "".join(f"{n}\ta\t_\t{t}\t_\t_\t0\t{r}\t_\t_\n" for n, (t, r) in enumerate(rows, 1))
    assert unknown_names(parse_conllu(["# c\n" + text], "f")) == [
        "f:2: UD has no tag 'NOUM', which occurs 2 times; the nearest is 'NOUN'",
        "f:4: UD has no tag 'n', which occurs once; the nearest is 'NOUN'",
        "f:2: UD has no label 'nsujb:pass', which occurs once; the nearest is 'nsubj:pass'",
        "f:4: UD has no label 'dobj', which occurs once; the nearest is 'obj'",
    ]
