"""Turning a project's own names for parts of speech into UPOS tags."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

from ..support.errors import InputError
from ..support.progress import log
from ..support.storage import StrPath
from .sentence import TAGS
from .spreadsheets import read_rows

Tags = tuple[str, ...]

_ALTERNATIVES = re.compile(r"[,;/|]| or ")
# What tools write for a category that nobody has filled in.
_PLACEHOLDER = re.compile(r"[\W_]*|<?not sure>?|attaches to any category|unknown", re.IGNORECASE)
_SUBCLASSES = (("NOUN", "PROPN"), ("VERB", "AUX"))
_MOST_NAMES_LOGGED = 30


class Categories:
    """Maps category names to UPOS, by the user's table first and then by the default one.

    >>> Categories().tags("v.tr"), Categories().tags("conj"), Categories({"v": ["AUX"]}).tags("v")
    (('VERB',), ('CCONJ', 'SCONJ'), ('AUX',))

    Attributes:
        counts: how often the readers have met each name.
    """

    def __init__(self, own: Mapping[str, Sequence[str]] | None = None) -> None:
        self._exact = {name: tuple(tags) for name, tags in (own or {}).items()}
        self._own = {_key(name): tags for name, tags in self._exact.items()}
        self._found: dict[str, Tags] = {}
        self._reported: set[str] = set()
        self.counts: Counter[str] = Counter()

    @classmethod
    def read(cls, path: StrPath) -> "Categories":
        """Reads a table of category and UPOS, such as `tlstm categories` prints."""
        rows = read_rows(path)
        line, header = next((row for row in rows if "upos" in map(str.lower, row[1])), (0, []))
        headings = [cell.lower() for cell in header]
        name_at = headings.index("category") if "category" in headings else 0
        tags_at = headings.index("upos") if headings else 1
        own: dict[str, Tags] = {}
        for number, cells in rows:
            name, written = [cells[at] if at < len(cells) else "" for at in (name_at, tags_at)]
            tags = tuple(re.findall(r"[^\W_]+", written.upper()))
            unknown = [tag for tag in tags if tag not in TAGS]
            if not name or number == line or (number < line and (unknown or not tags)):
                continue
            if unknown:
                raise InputError(
                    f"{path}:{number}: {unknown[0]} is not a UPOS tag: leave the cell empty, "
                    f"or choose from {', '.join(TAGS)}"
                )
            if own.setdefault(name, tags) != tags:
                raise InputError(f"{path}:{number}: an earlier row gives {name!r} another tag")
        return cls(own)

    def table(self) -> dict[str, Tags]:
        """Gives every name that is listed, with its tags."""
        return {**_defaults(), **self._own}

    def tags(self, name: str) -> Tags:
        """Gives the tags that a category may stand for: one, several if it is vague, or none."""
        if name not in self._found:
            self._found[name] = self._exact[name] if name in self._exact else self._look_up(name)
        return self._found[name]

    def note(self, name: str) -> Tags:
        """Gives the same as `tags`, and adds one to the name's entry in `counts`."""
        if not is_placeholder(name):
            self.counts[name] += 1
        return self.tags(name)

    def report_unknown(self, source: str) -> None:
        """Warns once about each counted name that has no tag, unless a table lists it with none."""
        names = [
            name
            for name, _ in self.counts.most_common()
            if not self.tags(name) and self._listed(_key(name)) is None
            if name not in self._reported
        ]
        self._reported.update(names)
        if names:
            more = len(names) - _MOST_NAMES_LOGGED
            log.warning(
                "%s: these categories have no UPOS tag: %s. To give them one, fill in the table "
                "from `tlstm categories FILE` and pass it as --categories.",
                source,
                ", ".join(names[:_MOST_NAMES_LOGGED]) + (f" and {more} more" if more > 0 else ""),
            )

    def _listed(self, key: str) -> Tags | None:
        return self._own.get(key, _defaults().get(key))

    def _look_up(self, name: str) -> Tags:
        if is_placeholder(name):
            return ()
        if all(word in TAGS for word in name.split()) and _key(name) not in self._own:
            return tuple(dict.fromkeys(name.split()))
        alternatives = [part.strip() for part in _ALTERNATIVES.split(re.sub(r"\(.*\)", "", name))]
        alternatives = [part for part in alternatives if part]
        if len(alternatives) > 1:
            options = list(map(self.tags, alternatives))
            return tuple(dict.fromkeys(chain(*options))) if all(options) else ()
        if (listed := self._listed(_key(name))) is not None:
            return listed
        if ">" in name:  # FLEx writes `v>n` for an affix that makes a noun of a verb.
            return self.tags(name.rpartition(">")[2])
        return self._from_parts(alternatives[0]) if alternatives else ()

    def _from_parts(self, name: str) -> Tags:
        """Finds the tags of a name such as `v.tr`, `adj2` or `Intransitive verb` from its parts."""
        words = [word for word in _key(name).split() if not word.isdigit()]
        parts: list[Tags] = []
        start = 0
        while start < len(words):
            spans = [words[start:stop] for stop in range(min(len(words), start + 4), start, -1)]
            span = next((s for s in spans if self._listed(" ".join(s)) is not None), None)
            # After the first word, one or two letters name a class or a gender: `n.rel.a`.
            if span and (start == 0 or len("".join(span)) > 2 or span in (["n"], ["v"])):
                parts.append(self._listed(" ".join(span)) or ())
            start += len(span) if span else 1
        if not parts or not all(parts):  # The table lists `suffix` and `phrase` with no tag.
            return ()
        if shared := tuple(tag for tag in parts[0] if all(tag in part for part in parts)):
            return shared
        for general, special in _SUBCLASSES:
            if set(parts) == {(general,), (special,)}:
                return (special,)
        if " " not in name:  # An abbreviation starts with the main class.
            return parts[0]
        # In a phrase, the main class comes first in some languages and last in others. So the parts
        # that have one tag are preferred to the vague ones.
        clear = [part for part in parts if len(part) == 1] or parts
        return tuple(dict.fromkeys(chain(*clear)))


def is_placeholder(name: str) -> bool:
    """Tells whether a name only says that the category is not known, as `***` does."""
    return bool(_PLACEHOLDER.fullmatch(name))


def _key(name: str) -> str:
    """Gives the words of a name, without case, accents or the marks between them."""
    letters = (c for c in unicodedata.normalize("NFD", name) if not "\u0300" <= c <= "\u036f")
    return " ".join(re.findall(r"\d+|[^\s\d!-/:-@\[-`]+", "".join(letters).casefold()))


@functools.cache
def _defaults() -> dict[str, Tags]:
    table = {}
    for line in Path(__file__).with_name("categories.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            tags, _, names = line.partition(":")
            table.update(dict.fromkeys(map(_key, names.split(",")), tuple(tags.split())))
    return table
