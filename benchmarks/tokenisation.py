"""Word and sentence F1 from raw text, and with a model LAS too.

    python -m benchmarks.tokenisation en wo --udpipe
    python -m benchmarks.tokenisation zh --train-on dev --udpipe
    python -m benchmarks.tokenisation en --model english.keras

The raw text has the treebank's paragraph breaks and no other line ends, as in the CoNLL 2018
shared task. `--no-paragraphs` takes those away as well. Sentences in a script without spaces are
joined without one.
"""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import tlstm_keras as tk
from tlstm_keras.corpus import Sentence, Tokenizer, read_treebank
from tlstm_keras.corpus.conllu_format import parse_conllu
from tlstm_keras.corpus.splitting.unspaced import needs_no_space
from tlstm_keras.support.storage import cached, digest

from .common import treebank_file
from .leaks import refuse_seen

Splitter = Callable[[str], list[Sentence]]


def starts_paragraph(sentence: Sentence) -> bool:
    """Whether a comment says that a paragraph or a document starts here."""
    return any(line.startswith(("# newpar", "# newdoc")) for _, line in sentence.other_lines)


def raw_text(gold: Sequence[Sentence], paragraphs: bool) -> str:
    parts = [""]
    for sentence in gold:
        space = "" if needs_no_space(parts[-1], sentence.text) else " "
        parts += ["\n\n" if paragraphs and starts_paragraph(sentence) else space, sentence.text]
    return "".join(parts)


def udpipe_splitter(train: Path) -> Splitter:
    """UDPipe 1's tokeniser with its default settings. It takes minutes to train, once."""
    from ufal import udpipe

    def build(path: Path) -> None:
        reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
        reader.setText(train.read_text(encoding="utf-8"))
        while reader.nextSentence(sentence := udpipe.Sentence()):
            sentences.push_back(sentence)
        method, no_dev = "morphodita_parsito", udpipe.Sentences()
        path.write_bytes(udpipe.Trainer.train(method, sentences, no_dev, "", "none", "none"))

    model = udpipe.Model.load(str(cached(f"benchmarks/tokeniser-{digest(train)}.udpipe", build)))

    def split(text: str) -> list[Sentence]:
        pipeline = udpipe.Pipeline(model, "tokenize", "none", "none", "conllu")
        return list(parse_conllu([pipeline.process(text)], "UDPipe"))

    return split


def report(name: str, split: Splitter, gold: Sequence[Sentence], text: str) -> None:
    start = time.process_time()
    system = split(text)
    speed = sum(map(len, system)) / (time.process_time() - start)
    result = tk.evaluate(gold, system)
    line = f"  {name:8} words {result.words:6.2f}  sentences {result.sentences:6.2f}"
    if system[0].heads is not None:
        line += f"  UPOS {result.upos:.2f}  UAS {result.uas:.2f}  LAS {result.las:.2f}"
    print(f"{line}  {speed:,.0f} words a CPU second")


def run(language: str, args: argparse.Namespace) -> None:
    gold = read_treebank(treebank_file(language, args.split))
    text = raw_text(gold, not args.no_paragraphs)
    if args.model:
        refuse_seen(args.model, treebank_file(language, args.split))
        print(f"{language} {args.split}")
        report("model", tk.load(args.model).parse, gold, text)
        return
    train = treebank_file(language, args.train_on)
    treebank, start = read_treebank(train), time.process_time()
    learned = Tokenizer.train(treebank)
    seconds, size = time.process_time() - start, len(json.dumps(learned.get_config()))
    print(f"{language} {args.split}: learned {size / 1000:.0f} KB in {seconds:.1f} CPU seconds")
    report("learned", lambda text: list(learned.split(text)), gold, text)
    report("rules", lambda text: list(Tokenizer().split(text)), gold, text)
    if args.udpipe:
        report("UDPipe 1", udpipe_splitter(train), gold, text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=["en", "wo"])
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--train-on", default="train", choices=["train", "dev"])
    parser.add_argument("--model", help="parse the raw text with this model")
    parser.add_argument("--no-paragraphs", action="store_true")
    parser.add_argument("--udpipe", action="store_true", help="compare with UDPipe 1's tokeniser")
    args = parser.parse_args()
    if args.train_on == args.split:
        parser.error("--train-on and --split must name different files")
    for language in args.languages:
        run(language, args)


if __name__ == "__main__":
    main()
