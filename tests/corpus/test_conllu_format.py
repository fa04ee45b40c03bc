import csv
import io
import re
from dataclasses import replace

import conllu
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tlstm_keras.corpus import (
    MAX_WORDS,
    InputError,
    Sentence,
    format_conllu,
    read_conllu,
    read_treebank,
    write_conllu,
)
from tlstm_keras.corpus.blanks import BLANKS, JOINERS
from tlstm_keras.corpus.conllu_format import parse_conllu

RICH = """\
# newdoc id = d
# sent_id = 1
# text = Vámonos al mar.
0.1	x	_	_	_	_	_	_	1:dep	_
1-2	Vámonos	_	_	_	Typo=Yes	_	_	_	Gloss=go
1	Vamos	ir	VERB	V	Mood=Imp	0	root	0:root	_
2	nos	yo	PRON	_	_	1	obj	1:obj	_
3-4	al	_	_	_	_	_	_	_	_
3	a	a	ADP	_	_	5	case	5:case	_
4	el	el	DET	_	_	5	det	5:det	_
5	mar	mar	NOUN	_	_	1	obl:to	1:obl	SpaceAfter=No
5.1	y	_	_	_	_	_	_	1:dep	_
6	.	.	PUNCT	_	_	1	punct	1:punct	_

1	_	_	SYM	_	_	0	root	_	_
2	#	#	SYM	_	_	1	dep	_	_
3	10 000	_	NUM	_	_	1	dep	_	_
4	a\u2028b\x85c\x0cd	_	X	_	_	1	dep	_	_

"""


def rows(*heads):
    return "".join(f"{i}\tw\t_\tX\t_\t_\t{head}\tdep\t_\t_\n" for i, head in enumerate(heads, 1))


def again(text):
    return "".join(map(format_conllu, parse_conllu([text], "f")))


@pytest.fixture
def saved(tmp_path):
    def save(text, name="a.conllu"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


def test_columns_and_tokens(saved):
    first, second = read_conllu(saved(RICH))
    assert first.words == ("Vamos", "nos", "a", "el", "mar", ".")
    assert first.heads == (0, 1, 5, 5, 1, 1)
    assert first.text == first.comment("text") == "Vámonos al mar."
    assert first.place(2).endswith("a.conllu:9")
    assert second.words == ("_", "#", "10 000", "a\u2028b\x85c\x0cd")
    assert second.feats is None and second.origin.endswith("a.conllu:15")


@pytest.mark.parametrize(
    "text",
    [
        RICH,
        "\ufeff" + RICH,
        RICH.replace("\n", "\r\n"),
        RICH.replace("\n", "\r"),
        RICH.rstrip("\n"),
        RICH[:-1],
        "\n\n\n" + RICH.replace("\n\n", "\n\n\n\n\n"),
        RICH.replace("\n\n", "\n \t\n"),
        RICH.replace("\n\n1", "\n\n\ufeff1"),
        RICH.replace("_\n", "_\t\t\n"),
        RICH.replace("\t_\n", "\t\n"),
    ],
    ids=range(11),
)
def test_files_as_people_save_them_can_be_rewritten_in_place(saved, text):
    path = saved(text)
    write_conllu(read_conllu(path), path)
    assert path.read_bytes() == RICH.encode()


@pytest.mark.parametrize(
    "text",
    [
        "",
        rows("_", "_") + "\n",
        rows(0, "_", 1) + "\n",
        "1\tJa\tja\tN\tN\tsg|nom\t0\tROOT\t0\tROOT\n2\t!\t!\tP\tP\t_\t0\tROOT\t0\tROOT\n\n",
        "# licence\n\n\n# more\n\n" + RICH + "# the end\n\n",
        rows(0, 1).replace("\n2", "\n# note\n2") + "\n",
        rows(*range(MAX_WORDS + 5)) + "\n",
    ],
    ids=["empty", "no heads", "some heads", "CoNLL-X", "loose comments", "inner comment", "long"],
)
def test_round_trip(text):
    assert again(text) == text


def test_saved_from_a_spreadsheet():
    text = '# text = "a", b\n' + rows(0).replace("w", '"') + "\n" + RICH
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter="\t", lineterminator="\n")
    for line in text.split("\n")[:-1]:
        writer.writerow((line.split("\t") + [""] * 9)[:10])
    assert again(saved.getvalue()) == text


def test_only_the_predicted_columns_change():
    sentence = next(parse_conllu([RICH], "f"))
    parsed = replace(sentence, tags=["X"] * 6, heads=[0, 1, 2, 3, 4, 5], labels=["dep"] * 6)
    for old, new in zip(RICH.split("\n"), format_conllu(parsed).split("\n")[:-1]):
        old, new = old.split("\t"), new.split("\t")
        if old[0].isdigit():
            old[3], old[6], old[7] = "X", str(int(old[0]) - 1), "dep"
        assert old == new


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (rows(0, 3, 2), ":21: the heads form a cycle"),
        (rows(0, 2), ":21: the heads form a cycle"),
        ("# c\n" + rows(0, 7), ":22: HEAD 7 is outside"),
        (rows("_", 3, 2), ":21: the heads form a cycle"),
        (rows("_", 7), ":21: HEAD 7 is outside"),
        (rows(0, -1), ":21: HEAD must be"),
        (rows(0) + rows(0), ":21: expected ID 2.* blank line"),
        (rows(0).replace("\t", " "), ":20: expected the 10 columns.* found 1"),
        (rows(0).replace("w", ""), ":20: FORM is empty"),
        ("1-3" + "\t_" * 9 + "\n" + rows(0, 1), ":20: ID 1-3 does not fit"),
        ("0.1" + "\t_" * 9, ":20: this sentence has no words"),
        (rows(*range(MAX_WORDS + 1)), ":20: .* 2000 words at most"),
    ],
    ids=range(12),
)
def test_a_bad_treebank_is_refused_with_its_line(saved, text, message):
    with pytest.raises(InputError, match="a.conllu" + message):
        read_treebank(saved(RICH + text))


def test_lines_are_counted_across_blocks(saved):
    text = "\n" + (RICH + "\n") * 400
    with pytest.raises(InputError, match=f":{text.count(chr(10)) + 2}: HEAD 9"):
        read_treebank(saved(text + rows(0, 9)))


def test_a_folder_is_its_visible_conllu_files(saved, tmp_path):
    with pytest.raises(InputError, match="no CoNLL-U sentences"):
        read_treebank(tmp_path)
    saved(rows(0), "b.CONLLU"), saved(RICH), saved("\0", "._a.conllu"), saved("Hi", "README.md")
    assert list(map(len, read_treebank(tmp_path))) == [6, 4, 1]


@pytest.mark.parametrize(
    "sentence", [Sentence(["a\tb"]), Sentence(["a\nb"]), Sentence(["a", "b"], tags=["X"])]
)
def test_what_cannot_be_written_leaves_the_old_file(saved, sentence):
    path = saved(RICH)
    with pytest.raises(InputError):
        write_conllu([sentence], path)
    assert path.read_bytes() == RICH.encode()


def test_token_lists():
    sentence = next(parse_conllu([RICH], "f"))
    tokens = sentence.to_token_list()
    assert tokens.filter(id=1)[0]["feats"] == {"Mood": "Imp"}
    assert format_conllu(Sentence.from_token_list(tokens)) == format_conllu(sentence)


cells = st.text(st.characters(codec="utf-8", exclude_characters="\t\n\r"), min_size=1, max_size=4)
tags = cells.filter(lambda tag: tag == tag.strip(BLANKS + JOINERS))


@given(st.lists(st.tuples(cells, tags, st.integers(0, 3000)), min_size=1, max_size=6))
def test_any_words_come_back(columns):
    words, tags, heads = zip(*columns)
    (read,) = parse_conllu([format_conllu(Sentence(words, tags, heads))], "f")
    assert (read.words, read.tags or ("_",) * len(words), read.heads) == (words, tags, heads)


@given(st.sets(st.integers(0, 29)))
def test_block_boundaries_do_not_matter(cuts):
    lines = ("\n# a\n\n \n" + RICH.replace("\n\n", "\n\n\t\n\n") + "# z\n").split("\n")[:-1]
    blocks = "".join(line + "\n" + "|||" * (i in cuts) for i, line in enumerate(lines)).split("|||")
    assert list(parse_conllu(blocks, "f")) == list(parse_conllu(["".join(blocks)], "f"))


@settings(max_examples=400)
@given(
    st.lists(
        st.tuples(
            st.integers(0, len(RICH)), st.integers(0, 9), st.text("\t\n#-._019²٣ ", max_size=3)
        ),
        max_size=3,
    )
)
def test_damage_is_refused_or_read_stably(edits):
    text = RICH
    for at, cut, new in edits:
        text = text[:at] + new + text[at + cut :]
    try:
        sentences = list(parse_conllu([text + "\n"], "f"))
    except InputError as error:
        assert re.match(r"f:\d+: ", str(error))
        return
    assert all(s.tokens()[-1].stop == len(s) for s in sentences)
    written = "".join(map(format_conllu, sentences))
    assert again(written) == written


def test_real_files(data):
    for path in [*data.glob("formats/conllu/*"), *data.glob("treebanks/[ep][nt]/*dev*")]:
        text = path.read_text(encoding="utf-8")
        assert "".join(map(format_conllu, read_conllu(path))) == text
        forms = [[t["form"] for t in s if isinstance(t["id"], int)] for s in conllu.parse(text)]
        assert [list(s.words) for s in read_conllu(path)] == forms
