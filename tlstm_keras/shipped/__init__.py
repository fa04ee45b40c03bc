"""Parsers and data that come with the package."""

from pathlib import Path

FOLDER = Path(__file__).parent


def codes() -> list[str]:
    """The languages that have a parser here."""
    return sorted(path.stem for path in FOLDER.glob("*.keras"))
