"""A made-up language pair whose true trees are known, and a parser that knows the source's."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

from tlstm_keras.corpus import Sentence, Tokenizer
from tlstm_keras.parsing.parser import Analysis, Parser


class Oracle(Parser):
    tokenizer = Tokenizer()

    def __init__(self, sentences):
        self.known = {tuple(sentence.words): sentence for sentence in sentences}

    def _analyse_chunks(self, chunks, decoder):
        for chunk in chunks:
            for sentence, _ in chunk:
                tree = self.known[tuple(sentence.words)]
                yield Analysis(tree, 10 * np.eye(len(tree) + 1, dtype=np.float32)[list(tree.heads)])


@dataclass
class Toy:
    """`target` and `source` map each verse key to its sentences."""

    target: dict
    source: dict
    target_path: Path
    source_path: Path
    parser: Oracle


def _word(generator, letters):
    return "".join(generator.choice(letters) + generator.choice("aeiou") for _ in range(3))


def _sentence_pair(generator, lexicon):
    """The source is subject-verb-object with articles. The target is verb-final without them."""

    def word(tag, label, head):
        return {"forms": generator.choice(lexicon[tag]), "tag": tag, "label": label, "head": head}

    def phrase(label):
        noun = word("NOUN", label, verb)
        adjectives = [word("ADJ", "amod", noun) for _ in range(generator.choice([0, 0, 1, 2]))]
        articles = [word("DET", "det", noun)] if generator.random() < 0.5 else []
        return [*adjectives, noun], [*articles, *adjectives, noun]

    def tree(words, side):
        places = {id(word): place for place, word in enumerate(words, 1)}
        forms = [word["forms"][side] for word in words]
        return Sentence(
            [forms[0].capitalize(), *forms[1:]],
            [word["tag"] for word in words],
            [places.get(id(word["head"]), 0) for word in words],
            [word["label"] for word in words],
        )

    verb = word("VERB", "root", None)
    subject, thing, stop = phrase("nsubj:outer"), phrase("obj"), word("PUNCT", "punct", verb)
    target = tree([*subject[0], *thing[0], verb, stop], 0)
    labels = [label.split(":")[0] for label in target.labels]
    return replace(target, labels=labels), tree([*subject[1], verb, *thing[1], stop], 1)


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    generator = random.Random(0)
    lexicon = {
        tag: [(_word(generator, "klmnp"), _word(generator, "rstvd")) for _ in range(size)]
        for tag, size in [("NOUN", 60), ("VERB", 30), ("ADJ", 40)]
    } | {"DET": [("", "the")], "PUNCT": [(".", ".")]}
    sides = {}, {}
    for verse in range(300):
        pairs = [_sentence_pair(generator, lexicon) for _ in range(1 + (verse % 4 == 0))]
        for side, sentences in zip(sides, zip(*pairs)):
            side[f"XXA.{verse // 30 + 1}.{verse % 30 + 1}"] = sentences
    folder = tmp_path_factory.mktemp("toy")
    paths = folder / "target.tsv", folder / "source.tsv"
    for side, path in zip(sides, paths):
        texts = (" ".join(" ".join(s.words[:-1]) + "." for s in verse) for verse in side.values())
        path.write_text("".join(f"{key}\t{text}\n" for key, text in zip(side, texts)))
    return Toy(*sides, *paths, Oracle(s for verse in sides[1].values() for s in verse))


@pytest.fixture
def text_of():
    """Makes a `Text` of verses written as `a b | c d`, where the bar ends a sentence."""
    from tlstm_keras.projection.text import Text, starts_of

    def make(*verses):
        cut = [[sentence.split() for sentence in verse.split("|")] for verse in verses]
        return Text(
            [f"XXA.1.{number}" for number in range(1, len(verses) + 1)],
            [word for verse in cut for sentence in verse for word in sentence],
            starts_of(sum(map(len, verse)) for verse in cut),
            starts_of(len(sentence) for verse in cut for sentence in verse),
        )

    return make
