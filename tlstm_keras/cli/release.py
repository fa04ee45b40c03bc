"""`tlstm release` writes checked trees as a repository of Universal Dependencies."""

import argparse
from dataclasses import fields

from ..releasing import LICENCES, Identity
from ..workflows.releasing import release


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a CoNLL-U file, or a folder of them")
    add("--output", required=True, metavar="FOLDER", help="a new folder, such as UD_Manx-Stories")
    add(
        "--code",
        help="the language's ISO 639 code; use the two-letter one, such as gv, if it exists",
    )
    add("--language", help="the language's name in English (default: from the folder's name)")
    add("--name", help="the treebank's short name (default: from the folder's name)")
    add(
        "--contributor",
        action="append",
        dest="contributors",
        metavar="NAME",
        help='a contributor, written as "Last, First"; may be repeated',
    )
    add("--contact", metavar="EMAIL", help="where to report mistakes in the treebank")
    add(
        "--genre",
        action="append",
        dest="genres",
        metavar="GENRE",
        help="the kind of text, such as spoken, fiction, nonfiction, bible or grammar-examples; "
        "may be repeated",
    )
    add(
        "--licence",
        "--license",
        choices=LICENCES,
        help=f"the treebank's licence (default: {Identity.licence})",
    )
    add(
        "--always-split",
        action="store_true",
        help="split into train, dev and test files even under 30,000 words, against UD's advice",
    )


def run(args: argparse.Namespace) -> None:
    facts = {field.name: value for field in fields(Identity) if (value := vars(args)[field.name])}
    release(args.files, args.output, always_split=args.always_split, **facts)
