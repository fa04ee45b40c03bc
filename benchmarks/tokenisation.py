"""Word and sentence F1 from raw text, and with a model LAS too.

    python -m benchmarks.tokenisation en wo --udpipe
    python -m benchmarks.tokenisation zh --train-on dev --udpipe
    python -m benchmarks.tokenisation en wo --model en trained

Without `--model`, each language gets a table of tokenisers, called `tokenisers-CODE`. With it, the
table `raw-text` has a row for each language.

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
from tlstm_keras.evaluation import Evaluation
from tlstm_keras.support.storage import cached, digest

from .common import treebank_file
from .leaks import refuse_seen
from .results import publish
from .trained import trained

Splitter = Callable[[str], list[Sentence]]

SPLITTING = ["Word F1", "Sentence F1"]
BY_RULES = [f"{title} by the rules alone" for title in SPLITTING]
RAW_TEXT_HEADER = ["Language", "Model", *SPLITTING, "UPOS", "UAS", "LAS", *BY_RULES]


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


def splitter_of(tokenizer: Tokenizer) -> Splitter:
    return lambda text: list(tokenizer.split(text))


def scored(name: str, split: Splitter, language: str, args: argparse.Namespace) -> Evaluation:
    """Splits the raw text of the language's gold file, and prints how fast that was."""
    gold = read_treebank(treebank_file(language, args.split))
    text = raw_text(gold, not args.no_paragraphs)
    start = time.process_time()
    system = split(text)
    speed = sum(map(len, system)) / (time.process_time() - start)
    print(f"{language} {args.split}, {name}: {speed:,.0f} words a CPU second")
    return tk.evaluate(gold, system)


def tokeniser_rows(language: str, args: argparse.Namespace) -> list[list[object]]:
    train = treebank_file(language, args.train_on)
    treebank, start = read_treebank(train), time.process_time()
    learned = Tokenizer.train(treebank)
    seconds, size = time.process_time() - start, len(json.dumps(learned.get_config()))
    print(f"{language}: learned {size / 1000:.0f} KB in {seconds:.1f} CPU seconds")
    splitters = {"tlstm-keras": splitter_of(learned), "its rules alone": splitter_of(Tokenizer())}
    if args.udpipe:
        splitters["UDPipe 1"] = udpipe_splitter(train)
    results = {name: scored(name, split, language, args) for name, split in splitters.items()}
    return [[name, result.words, result.sentences] for name, result in results.items()]


def model_row(language: str, model: str, args: argparse.Namespace) -> list[object]:
    file = trained(language) if model == "trained" else model
    refuse_seen(file, treebank_file(language, args.split))
    parsed = scored(model, tk.load(file).parse, language, args)
    by_rules = scored("the rules alone", splitter_of(Tokenizer()), language, args)
    figures = [parsed.words, parsed.sentences, parsed.upos, parsed.uas, parsed.las]
    return [language, Path(model).name, *figures, by_rules.words, by_rules.sentences]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=["en", "wo"])
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--train-on", default="train", choices=["train", "dev"])
    parser.add_argument(
        "--model",
        nargs="+",
        help="parse the raw text with these, one for each language; `trained` stands for the "
        "default parser trained on the language's treebank",
    )
    parser.add_argument("--no-paragraphs", action="store_true")
    parser.add_argument("--udpipe", action="store_true", help="compare with UDPipe 1's tokeniser")
    parser.add_argument("--write", action="store_true", help="put the table in the docs")
    args = parser.parse_args()
    if args.train_on == args.split:
        parser.error("--train-on and --split must name different files")
    if args.model and len(args.model) != len(args.languages):
        parser.error("--model needs one model for each language")
    if args.model:
        rows = [model_row(*pair, args) for pair in zip(args.languages, args.model)]
        publish("raw-text", RAW_TEXT_HEADER, rows, write=args.write, digits=2)
        return
    for code in args.languages:
        rows = tokeniser_rows(code, args)
        publish(f"tokenisers-{code}", ["Tokeniser", *SPLITTING], rows, write=args.write)


if __name__ == "__main__":
    main()
