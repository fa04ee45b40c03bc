"""`tlstm parse`: text or CoNLL-U in, CoNLL-U out."""

import argparse
import sys

from ..corpus import INPUT_FORMATS, format_conllu, read_sentences, write_conllu
from ..support.progress import progress
from ..trees import DECODERS
from ..workflows.loading import load


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model",
        metavar="MODEL",
        help="a model file, a shipped parser's code, a SavedModel folder or a server's URL",
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="the input (default: stdin)")
    parser.add_argument(
        "--input-format",
        choices=INPUT_FORMATS,
        help="tokens is one tokenised sentence a line (default: by the file's suffix)",
    )
    parser.add_argument("--output", metavar="FILE", help="may be the input (default: stdout)")
    parser.add_argument("--keep-tags", action="store_true", help="use the input's UPOS")
    parser.add_argument("--decoder", choices=DECODERS, help="in place of the model's own")
    parser.add_argument(
        "--confidence", action="store_true", help="put each arc's probability in MISC"
    )


def run(args: argparse.Namespace) -> None:
    parser = load(args.model)
    parsed = parser.stream(
        read_sentences(args.file, args.input_format, parser.tokenizer),
        keep_tags=args.keep_tags,
        decoder=args.decoder,
        confidence=args.confidence,
    )
    if args.output:
        write_conllu(progress(parsed, "Parsing", unit=" sentences"), args.output)
    else:
        sys.stdout.writelines(map(format_conllu, parsed))
