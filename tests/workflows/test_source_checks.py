import re
from itertools import islice

import pytest

import tlstm_keras as tk
from tlstm_keras import shipped
from tlstm_keras.corpus import Sentence, Tokenizer
from tlstm_keras.corpus.bibles import Bible, read_bible
from tlstm_keras.parsing import Parser
from tlstm_keras.workflows.source_checks import check_sources

EXAMPLE = shipped.FOLDER / "example"
ENGLISH, SPANISH = (read_bible(EXAMPLE / f"{code}.tsv") for code in ("en", "es"))
OTHER = Bible("other", {"XXZ.1.1": "a text that no source has"})


def check(bible, parser, target=OTHER):
    check_sources(target, [(tk.Source(bible, parser), bible)])


def rewritten(bible, change):
    return Bible("copy", {key: change(text) for key, text in bible.verses.items()})


def treebank_of(bible, path, verses=100):
    sentences = [text.split() for text in islice(bible.verses.values(), verses)]
    tk.write_conllu([Sentence(words) for words in sentences], path)
    return path


def test_the_command_names_the_parser_that_fits(tlstm):
    status, _, errors = tlstm("project", EXAMPLE / "es.tsv", "--source", EXAMPLE / "en.tsv", "tr")
    assert status == 1
    assert "en.tsv: the parser tr is for another language" in errors
    assert "the shipped parser en knows" in errors


@pytest.mark.parametrize("wrong", ["pt", "fr", "ru", shipped.FOLDER / "ro.keras"])
def test_a_parser_of_another_language_is_refused(wrong):
    check(SPANISH, "es")
    with pytest.raises(tk.InputError, match="the shipped parser es knows"):
        check(SPANISH, wrong)


def test_a_language_without_a_shipped_parser_needs_its_own(tmp_path):
    made_up = rewritten(ENGLISH, lambda text: re.sub(r"\w+", r"\g<0>ka", text))
    treebank = treebank_of(made_up, tmp_path / "own.conllu")
    check(made_up, treebank)
    with pytest.raises(tk.InputError, match="no shipped parser fits it"):
        check(made_up, "en")
    with pytest.raises(tk.InputError, match="the shipped parser es knows"):
        check(SPANISH, treebank)


def test_a_small_treebank_passes_for_its_language_alone(tmp_path):
    treebank = treebank_of(ENGLISH, tmp_path / "en.conllu")
    check(ENGLISH, treebank)
    with pytest.raises(tk.InputError, match="the shipped parser es knows"):
        check(SPANISH, treebank)


def test_marks_on_letters_do_not_hide_a_language():
    check(rewritten(ENGLISH, lambda text: re.sub("[aeiou]", "\\g<0>\u0304", text)), "en")


def test_a_parser_that_saw_no_treebank_is_trusted():
    class Transferred(Parser):
        tokenizer = Tokenizer()

        def _analyse_chunks(self, *_):
            raise AssertionError("the check must not parse")

    check(SPANISH, Transferred())


COPIES = {
    "the same": SPANISH,
    "in capitals, without stops": rewritten(SPANISH, lambda text: text.upper().replace(".", "")),
    "lightly edited": rewritten(SPANISH, lambda text: text.replace(" en ", " sobre ")),
    "a part": Bible("part", dict(islice(SPANISH.verses.items(), 200, 260))),
    "unnumbered": Bible(
        "lines", {str(n): text for n, text in enumerate(SPANISH.verses.values())}, numbered=False
    ),
    "numbered otherwise": Bible("moved", {f"XXQ{k[3:]}": v for k, v in SPANISH.verses.items()}),
}


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_the_targets_own_text_is_refused(copy):
    for target, source in [(SPANISH, copy), (copy, SPANISH)]:
        with pytest.raises(tk.InputError, match="this source is the text of the target"):
            check(source, "es", target)


def test_the_same_words_in_another_order_are_another_edition():
    check(rewritten(SPANISH, lambda text: " ".join(sorted(text.split()))), "es", SPANISH)


def test_real_bibles(data):
    bibles = {code: read_bible(data / f"bibles/{code}.tsv") for code in shipped.codes()}
    for code, bible in bibles.items():
        check(bible, code)
    for code, wrong in map(str.split, ["pt es", "de nl", "nl de", "sv da", "da no", "fa ar"]):
        with pytest.raises(tk.InputError, match=f"the shipped parser {code} knows"):
            check(bibles[code], wrong)
    vowelled = rewritten(bibles["ar"], lambda text: re.sub(r"\w", "\\g<0>\u064e", text))
    check(rewritten(vowelled, lambda text: text.replace(" \u0627", " \u0671")), "ar")
    check(bibles["no"], "no", target=bibles["da"])
    check(read_bible(data / "ebible-mirror/deu1912.txt"), "de", target=bibles["de"])
    with pytest.raises(tk.InputError, match="text of the target"):
        check(read_bible(data / "ebible-mirror/engwebp.txt"), "en", target=bibles["en"])
