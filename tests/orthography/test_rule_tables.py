import pytest

from tlstm_keras import InputError
from tlstm_keras.orthography import Rule, read_rules

RULES = [Rule("kw", "cu"), Rule("š", "x"), Rule("h", "", after="#")]


def read(tmp_path, text):
    path = tmp_path / "rules.csv"
    path.write_bytes(text.encode())
    return read_rules(path)


@pytest.mark.parametrize(
    "text",
    [
        "kw\tcu\nš\tx\nh#\t\n",
        "kw , cu\n\ns\u030c, x\nh#,#",
        "\ufeffMy spelling;Bible;Note\r\nkw;cu;as in kwali, good\r\nš;x;\r\nh#;;\r\n;;\r\n",
        '"from","to"\r"kw","cu"\r"š","x"\r"h#",""\r',
        "texto\tBiblia\nkw\tcu\nš\tx\nkw\tcu\nh#\t∅\n",
        "kw → cu\nš → x\nh# → #\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == RULES


def test_a_first_row_of_whole_words_is_no_header(tmp_path):
    assert read(tmp_path, "kwalli,cuali\n") == [Rule("kwalli", "cuali")]


def test_a_rule_is_read_as_it_is_shown(tmp_path):
    rules = [Rule("\u0301", ""), Rule("n", "in", "#", "#"), Rule("ʔ", "'")]
    assert read(tmp_path, "\n".join(map(str, rules))) == rules


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("k,c\nw\n", r"rules.csv:2: expected your spelling and the Bible's"),
        ("k,c\n\n,u\n", r"rules.csv:3: the first cell"),
        ("k,c\nw,u\nk,qu\n", r"rules.csv:3: k → qu contradicts k → c on line 1"),
        ("k,c\nt s,tz\n", r"rules.csv:2: .* cannot have a space"),
        ('k,c\n",h\nw,u\n', r"rules.csv:2: a quotation mark"),
        ("from,to\n", r"rules.csv: there are no rules"),
        ("", r"rules.csv: there are no rules"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
