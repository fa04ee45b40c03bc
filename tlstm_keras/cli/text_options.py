"""The options of every command that reads the user's own texts or lexicon."""

import argparse

from ..corpus.categories import Categories
from ..corpus.layout import ROLES, Layout


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("FLEx, ELAN and Toolbox files")
    group.add_argument(
        "--tier",
        action="append",
        default=[],
        type=_choice,
        metavar="ROLE=NAME",
        help="say what a tier or marker holds, as in text=tx; may be repeated. "
        f"The roles are {', '.join(ROLES)}",
    )
    group.add_argument(
        "--categories",
        metavar="FILE",
        help="a table that gives the universal tag (UPOS) of each of your parts of speech; "
        "`tlstm categories` prints one for you to edit",
    )


def layout(args: argparse.Namespace) -> Layout:
    """Builds a `Layout` from the options. Pass its `categories` to `read_lexicon` too."""
    tiers: dict[str, list[str]] = {}
    for role, name in args.tier:
        tiers.setdefault(role, []).append(name)
    return Layout(tiers, Categories.read(args.categories) if args.categories else Categories())


def _choice(argument: str) -> tuple[str, str]:
    role, _, name = (part.strip() for part in argument.partition("="))
    if role.lower() not in ROLES or not name:
        raise argparse.ArgumentTypeError(
            f"expected ROLE=NAME, such as text=tx, with one of the roles {', '.join(ROLES)}"
        )
    return role.lower(), name
