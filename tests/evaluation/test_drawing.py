from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlstm_keras.corpus import MAX_WORDS, Sentence, marks, write_conllu
from tlstm_keras.corpus.sentence import UNATTACHED
from tlstm_keras.description import Ingredient, Manifest
from tlstm_keras.evaluation import draw
from tlstm_keras.evaluation.advice import Material
from tlstm_keras.evaluation.report import transfer_report

DOGS = Sentence(
    ["Big", "dogs", "bark"], ["ADJ", "NOUN", "VERB"], [2, 3, 0], ["amod", "nsubj", "root"]
)
MARKUP = "</title></svg><script src=\"x\">'&amp;<img onerror='a'>"
SUMMARY = {
    "settings": {"decoding": "late"},
    "verses": 3090,
    "unmatched_verses": 4,
    "examples": 3400,
    "words": 80_000,
    "missing": 0.125,
    "target": {"name": "mine.tsv"},
    "sources": [
        {"name": MARKUP, "parser": {"name": "en"}, "verses": 3001, "quality": 0.61, "weight": 1.0}
    ],
}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.texts.append(data)

    def is_inert(self):
        return not {"script", "img", "link"} & set(self.tags) and not (
            {"src", "href", "onerror"} & self.attributes
        )


def of_class(drawing, name):
    return ElementTree.fromstring(drawing.svg()).findall(f".//*[@class='{name}']")


def test_glosses_are_drawn_and_our_marks_are_not():
    glossed = replace(DOGS, misc=["Gloss=large", "_", "_"])
    drawing = draw(marks.with_cells(marks.mark_unchecked(glossed), 0, heads=3))
    assert of_class(drawing, "gloss")[0].text == "large"
    assert of_class(drawing, "arc")[0][0].text == "amod(bark, Big) Gloss=large"
    assert "tlstm_" not in drawing.html()


def test_markup_stays_text():
    comments = [(0, f"# sent_id = {MARKUP}")]
    sentence = Sentence([MARKUP], [MARKUP], [0], [MARKUP], misc=[MARKUP], other_lines=comments)
    drawing = draw(sentence, [replace(sentence, tags=[MARKUP + "!"], labels=[MARKUP + "!"])])
    for html in (drawing.html(MARKUP), drawing._repr_html_(), drawing.svg()):
        page = Page(html)
        assert page.is_inert() and MARKUP in page.texts and MARKUP + "!" in page.texts


@given(st.lists(st.tuples(st.text(min_size=1), st.integers(0, 99)), min_size=1, max_size=8))
def test_any_words_and_heads_give_sound_svg(columns):
    words, heads = zip(*columns)
    drawing = draw(Sentence(words, heads=[head % (len(words) + 1) for head in heads]))
    assert len(of_class(drawing, "arc")) == len(of_class(drawing, "word")) == len(words)
    assert all(e.text == w for e, w in zip(of_class(drawing, "word"), words) if w.isprintable())


@pytest.mark.parametrize(
    ("words", "leftwards"), [("a b ג", False), ("אב גד x", True), ("في بيت", True)]
)
def test_direction(words, leftwards):
    drawing = draw(Sentence(words.split()))
    xs = [int(word.get("x")) for word in of_class(drawing, "word")]
    assert xs == sorted(set(xs), reverse=leftwards)
    assert ('<figure dir="rtl"' in drawing.html()) == leftwards


def test_the_longest_sentence():
    drawing = draw(Sentence(["w"] * MAX_WORDS, heads=[0] + [1] * (MAX_WORDS - 1)))
    assert len(of_class(drawing, "arc")) == MAX_WORDS


def test_an_unfinished_tree():
    assert len(of_class(draw(replace(DOGS, heads=[2, UNATTACHED, 0])), "arc")) == 2


def test_differences():
    drawing = draw([DOGS, replace(DOGS, heads=[3, 3, 0])], [DOGS, DOGS], errors_only=True)
    assert [tree.number for tree in drawing.trees] == [2]
    assert [len(of_class(drawing, name)) for name in ("arc", "arc wrong", "arc gold")] == [2, 1, 1]
    assert of_class(drawing, "arc wrong")[0][0].text == "amod(bark, Big)"


def test_differences_across_tokenisations():
    system = Sentence(
        ["Big", "dog", "s", "bark"], heads=[2, 4, 2, 0], labels=["amod", "a", "b", "root"]
    )
    drawing = draw(system, [DOGS])
    assert len(of_class(drawing, "arc wrong")) == 3
    assert Page(drawing.html()).texts.count("split differs") == 2


def test_a_notebook_is_not_flooded():
    page = Page(draw([DOGS] * 60)._repr_html_())
    assert page.tags.count("figure") == 50 and page.texts[-1].startswith("10 more")


def test_command(tlstm, tmp_path):
    path = tmp_path / "a.conllu"
    write_conllu([DOGS] * 4, path)
    assert Page(tlstm("show", path, "--sentences", "2-3")[1]).tags.count("figure") == 2
    assert tlstm("show", path, "--gold", path, "--output", tmp_path / "a.svg")[0] == 0
    assert len(ElementTree.parse(tmp_path / "a.svg").findall(".//*[@class='arc']")) == 12
    before = path.read_bytes()
    assert "must end in .html" in tlstm("show", path, "--output", tmp_path / "a.png")[2]
    assert "also the input" in tlstm("show", path, "--output", path)[2]
    assert path.read_bytes() == before
    assert "only 4 sentences" in tlstm("show", path, "--sentences", 5)[2]
    write_conllu([replace(DOGS, heads=[2, 9, 0])], path)
    assert "a.conllu:2: HEAD 9" in tlstm("show", path)[2]


def test_transfer_report():
    history = {
        "loss": [3.0, float("nan"), 1.0],
        MARKUP: [0.5],
        "no": [],
    }
    bible = Ingredient("bible", MARKUP, title=MARKUP, licence="CC BY-NC-ND 4.0", holder="A Society")
    material = Material(80_000, 0.61, 40, 500, 0.2, 0.4, rules=[MARKUP])
    html = transfer_report(SUMMARY, Manifest(trained_on=(bible,)), material, history, [DOGS])
    assert "forbids derived works and commercial use. Ask A Society" in html
    page = Page(html)
    assert page.is_inert() and "nan" not in html
    assert {"3,090", "12.5%", "3,001", "0.61", "100.0%", "epoch 3: 1", "dogs"} <= {
        t.strip() for t in page.texts
    }
    assert (page.tags.count("svg"), page.tags.count("circle")) == (3, 3)
    assert "no curves" in transfer_report(None, Manifest(), Material(), {}, [])
