"""The options that `project` and `transfer` share."""

import argparse
from typing import Any

from ..projection.settings import DECODINGS, VOTES, Settings
from ..workflows.sources import Source


def add_arguments(parser: argparse.ArgumentParser, *, required: bool = True) -> None:
    """Adds the target, the sources and the settings, but not `--seed`, which is the command's."""
    defaults = Settings()
    parser.add_argument(
        "target",
        nargs=None if required else "?",
        metavar="TARGET_BIBLE",
        help="the Bible in your language: a file, a folder, a zip or ebible:ID",
    )
    group = parser.add_argument_group("projection")
    group.add_argument(
        "--source",
        nargs=2,
        action="append",
        required=required,
        metavar=("BIBLE", "PARSER"),
        help="a Bible in another language, and a parser for that language: a model file, the code "
        "of a parser that comes with tlstm (such as en) or a treebank; may be repeated",
    )
    group.add_argument(
        "--alignments",
        action=_OfLastSource,
        metavar="FILE",
        help="use these word alignments, in Pharaoh format, for the --source before this option",
    )
    group.add_argument(
        "--votes",
        choices=VOTES,
        help="how the sources' parses count as votes for a tree; scores follows the 2017 paper",
    )
    group.add_argument(
        "--decoding",
        choices=DECODINGS,
        help="learn from all the votes (late), or only from the tree with the most votes (early)",
    )
    group.add_argument(
        "--blank",
        type=float,
        default=defaults.blank,
        metavar="SHARE",
        help="for experiments: set this share of the projected scores to 0",
    )
    group.add_argument(
        "--data-dir",
        metavar="DIR",
        help="the folder in which to store the projected data set "
        "(default: $TFDS_DATA_DIR, or ~/tensorflow_datasets)",
    )


def sources(args: argparse.Namespace) -> list[Source]:
    return [Source(*parts) for parts in args.source or []]


def settings(args: argparse.Namespace) -> Settings:
    values = {name: getattr(args, name) for name in ("votes", "decoding", "blank", "seed")}
    return Settings(**{name: value for name, value in values.items() if value is not None})


class _OfLastSource(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, args: argparse.Namespace, value: Any, _: Any = None
    ) -> None:
        if not args.source or len(args.source[-1]) > 2:
            parser.error("each --alignments must follow its own --source")
        args.source[-1].append(value)
