"""Gathering the text of each verse from the elements of USFM, USX, USFX, OSIS or CES."""

from collections.abc import Callable, Mapping
from enum import Enum, auto

from ...support.credit import Credit
from ...support.errors import InputError
from ...support.progress import log
from .bible import Passage
from .citations import is_citation, without_citations
from .licences import credit_in
from .references import Reference

_MAX_DEPTH = 1000
# The USFM reader renames an `\f` that has no `\f*` to this prefix and `f`.
UNCLOSED_PREFIX = "zunclosed-"
Attributes = Mapping[str, str]


class Role(Enum):
    """What an element does to the text in it."""

    INLINE = auto()
    BLOCK = auto()  # Its edges separate words.
    NOTE = auto()  # It is left out, and may sit inside a word.
    HEADING = auto()  # It is left out, and its edges separate words.
    TITLE = auto()  # A heading that names the whole translation.
    NOTICE = auto()  # A heading that may name the licence and the copyright holder.
    PSALM_TITLE = auto()  # A heading, unless it has been given a verse number.
    UNKNOWN = auto()  # Nothing says whether it is verse text, so in a verse it is refused.
    VERSE = auto()  # It encloses one verse, which ends with it.


class Walk:
    """Gathers verse text from the start tags, text and end tags of a document.

    Args:
        dialects: for each root tag, the function that gives an element its role.
        styles: the roles of a project's own markers.
    """

    def __init__(
        self,
        name: str,
        dialects: Mapping[str, Callable[["Walk", str, Attributes], Role]],
        styles: Mapping[str, Role],
    ) -> None:
        self.name, self.line = name, 1
        self.book, self.chapter = "", ""
        self.styles, self._dialects = styles, dialects
        self._dialect: Callable[[Walk, str, Attributes], Role] | None = None
        self._verses: list[tuple[Reference, list[str], str]] = []
        self._text: list[str] | None = None
        self._open: list[tuple[str, Role]] = []
        self._muted_at: int | None = None
        self._doubt: tuple[int, str] | None = None
        self._stray: list[tuple[str, int, str]] = []
        self._titles: list[list[str]] = []
        self._notices: list[list[str]] = []
        self._remark: tuple[int, list[str]] | None = None

    @property
    def parent(self) -> str:
        """The tag of the innermost open element."""
        return self._open[-1][0] if self._open else ""

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.name}:{self.line}: {cause}")

    def start(self, tag: str, attributes: Attributes) -> None:
        tag = tag.rpartition(":")[2]
        self._dialect = self._dialect or self._dialects.get(tag)
        if not self._dialect:
            raise self.error(f"<{tag}> is not the root of USX, USFX, OSIS or CES XML")
        if len(self._open) > _MAX_DEPTH:
            raise self.error(f"elements are nested more than {_MAX_DEPTH} deep")
        role = self._dialect(self, tag, attributes)
        if role is Role.PSALM_TITLE:
            numbered = self._text is not None and not "".join(self._text).strip()
            role = Role.BLOCK if numbered else Role.HEADING
        elif role in (Role.TITLE, Role.NOTICE):
            self._remark = len(self._open), []
            (self._titles if role is Role.TITLE else self._notices).append(self._remark[1])
            role = Role.HEADING
        elif role is Role.UNKNOWN and self._doubt is None:
            self._doubt = len(self._open), attributes.get("style", tag)
        if role in (Role.BLOCK, Role.HEADING):
            self.text(" ")
        if role in (Role.NOTE, Role.HEADING) and self._muted_at is None:
            self._muted_at = len(self._open)
        self._open.append((tag, role))

    def text(self, text: str) -> None:
        if self._muted_at is not None:
            if self._remark:
                self._remark[1].append(text)
            return
        if self._text is not None:
            if self._doubt and text.strip():
                raise self.error(_unknown_marker(self._doubt[1]))
            if not (self.parent == "char" and is_citation(text)):
                self._text.append(text)
        elif self.chapter and (self._stray or text.strip()):
            self._stray.append((f"{self.book} {self.chapter}", self.line, text))

    def end(self) -> None:
        _, role = self._open.pop()
        if self._muted_at == len(self._open):
            self._muted_at = None
        if self._doubt and self._doubt[0] == len(self._open):
            self._doubt = None
        if self._remark and self._remark[0] == len(self._open):
            self._remark = None
        if role is Role.VERSE:
            self.end_verse()
        elif role in (Role.BLOCK, Role.HEADING):
            self.text(" ")

    def begin_verse(self, reference: Reference | None, written: str) -> None:
        if reference is None:
            raise self.error(f"cannot read the verse reference {written!r}")
        origin = f"{self.name}:{self.line}"
        chapter = f"{reference.book} {reference.chapter}"
        first_in_chapter = not self._verses or self._verses[-1][0][:2] != reference[:2]
        if first_in_chapter and reference.first == 2:
            # Printed Bibles leave out the number of a chapter's first verse, and some files do.
            opening = []
            while self._stray and self._stray[-1][0] == chapter:
                opening.append(self._stray.pop()[2])
            self._verses.append((reference._replace(first=1, last=1), opening[::-1], origin))
        # A heading with no paragraph marker after it runs on into the verse.
        self._muted_at, self._doubt, self._text = None, None, []
        self._verses.append((reference, self._text, origin))

    def end_verse(self) -> None:
        self._text = None

    def credit(self) -> Credit:
        """Gives the title, licence and holder that the document's header and remarks name."""
        notice = "\n".join(" ".join("".join(text).split()) for text in self._notices)
        return credit_in(notice, "".join(self._titles[0]) if self._titles else "")

    def passages(self) -> list[Passage]:
        if lines := [line for _, line, text in self._stray if text.strip()]:
            log.warning("%s:%d: left out text that is in no verse", self.name, lines[0])
        return [
            Passage(reference, without_citations("".join(text)), origin)
            for reference, text, origin in self._verses
        ]


def _unknown_marker(marker: str) -> str:
    if marker.startswith(UNCLOSED_PREFIX):
        marker = marker.removeprefix(UNCLOSED_PREFIX)
        return f"\\{marker} is not closed with \\{'' if '-' in marker else marker}*"
    return (
        f"\\{marker} is no marker of USFM, so its text may or may not be part of the verse: "
        "correct it, or put the project's custom.sty beside the file"
    )
