"""One walk for USFM, USX, USFX, OSIS and CES: each only says what its elements mean."""

import re
from collections.abc import Callable, Mapping
from enum import Enum, auto
from pathlib import Path
from xml.parsers import expat

from ...support.credit import Credit
from ...support.errors import InputError
from ...support.progress import log
from .bible import Passage
from .books import PERIPHERAL
from .licences import credit_in
from .references import Reference, parse_reference, reference_from

_MAX_DEPTH = 1000
# Cross-references that were typed into the verse, such as (Job 23:10, Ps 66:10-12, 14).
_CITATION = re.compile(
    r" ?\((?:[^():,;]{0,25}\d: ?[^\D0][\d:–-]*+[a-c]?(?:[,;][\d –-]++(?=[,;)]))*+[,;.]?)++\)"
)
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
    VERSE = auto()  # The verse ends where it ends.


class Walk:
    """Gathers verse text from the start tags, text and end tags of a document."""

    def __init__(self, name: str) -> None:
        self.name, self.line = name, 1
        self.book, self.chapter = "", ""
        self._dialect: Callable[[Walk, str, Attributes], Role] | None = None
        self._verses: list[tuple[Reference, list[str], str]] = []
        self._text: list[str] | None = None
        self._open: list[tuple[str, Role]] = []
        self._muted_at: int | None = None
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
        self._dialect = self._dialect or DIALECTS.get(tag)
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
            self._text.append(text)
        elif self.chapter and (self._stray or text.strip()):
            self._stray.append((f"{self.book} {self.chapter}", self.line, text))

    def end(self) -> None:
        _, role = self._open.pop()
        if self._muted_at == len(self._open):
            self._muted_at = None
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
        self._muted_at, self._text = None, []
        self._verses.append((reference, self._text, origin))

    def end_verse(self) -> None:
        self._text = None

    def credit(self) -> Credit:
        """What the document's header and remarks say of the translation."""
        notice = "\n".join(" ".join("".join(text).split()) for text in self._notices)
        return credit_in(notice, "".join(self._titles[0]) if self._titles else "")

    def passages(self) -> list[Passage]:
        if lines := [line for _, line, text in self._stray if text.strip()]:
            log.warning("%s:%d: left out text that is in no verse", self.name, lines[0])
        return [
            Passage(reference, _CITATION.sub("", "".join(text)), origin)
            for reference, text, origin in self._verses
        ]


def _roles(**names: str) -> dict[str, Role]:
    return {name: Role[role.upper()] for role, listed in names.items() for name in listed.split()}


_MARKERS = _roles(
    note="f fe ef efe x ex fm fv fr ft fq fqa xo xt rq fig figure note pro ca va vp cat generated",
    notice="id rem rights",
    heading="ide h toc toca sts usfm restore mt mte ms mr s sr r sp sd cl cp cd qa lit "
    "imt imte is ip ipi ipc im imi ipq imq ipr iq ib ili iot io iex ie esb sidebar periph",
    psalm_title="d",
    block="para p q b li table row cell tr th thr tc tcr optbreak optionalLineBreak",
)


def _usfm_role(walk: Walk, tag: str, attributes: Attributes) -> Role:
    """USX and USFX, which both spell out the markers of USFM."""
    number = attributes.get("number") or attributes.get("id", "")
    if tag == "book":
        walk.book, walk.chapter = (attributes.get("code") or number).upper(), ""
        walk.end_verse()
        return Role.NOTICE if "code" in attributes else Role.BLOCK
    if tag in ("chapter", "c", "verse", "v", "ve"):
        if tag in ("chapter", "c"):
            walk.chapter = "" if "eid" in attributes else number or "?"
            walk.end_verse()
        elif tag == "ve" or "eid" in attributes:
            walk.end_verse()
        elif not PERIPHERAL.fullmatch(walk.book):
            chapter = walk.chapter or "1"
            reference = reference_from(walk.book, chapter, number)
            walk.begin_verse(reference, f"{walk.book} {chapter}:{number}")
        # USFX may repeat the number as the element's text.
        return Role.NOTE
    marker = (attributes.get("sfm") or attributes.get("style") or tag).rstrip("0123456789")
    # <ms> is a milestone, whatever the marker \ms means.
    return _MARKERS.get(marker) or (None if tag == "ms" else _MARKERS.get(tag)) or Role.INLINE


_OSIS = _roles(
    note="note rdg figure index",
    notice="rights description",
    heading="header title head speaker",
    block="div p lg l lb list item table row cell salute closer signed",
)


def _osis_role(walk: Walk, tag: str, attributes: Attributes) -> Role:
    kind = attributes.get("type", "")
    if tag == "chapter" or (tag == "verse" and "eID" in attributes):
        walk.end_verse()
    elif tag == "verse":
        written = attributes.get("osisID") or attributes.get("sID", "")
        walk.begin_verse(_osis_reference(written), written)
        return Role.INLINE if "sID" in attributes else Role.VERSE
    elif tag == "q" and ("sID" in attributes or "eID" in attributes):
        walk.text(attributes.get("marker", ""))
    elif tag == "title" and walk.parent == "work":
        return Role.TITLE
    elif tag == "title" and kind == "psalm":
        return Role.PSALM_TITLE
    elif (tag == "div" and kind in ("introduction", "colophon")) or kind == "source":
        return Role.HEADING
    return _OSIS.get(tag, Role.INLINE)


def _osis_reference(ids: str) -> Reference | None:
    """Reads `Gen.1.1`, `Gen.1.1 Gen.1.2`, `Gen.1.1-Gen.1.2` and `KJV:Gen.1.1!a`."""
    names = re.split(r"\s+|-(?=\w+\.)", re.sub(r"\b[\w.]+:|!\w+", "", ids).strip())
    first, *others = map(parse_reference, names)
    if first is None:
        return None
    ends = [other.last for other in others if other and other[:2] == first[:2]]
    return first._replace(last=max([first.last, *ends]))


_CES = _roles(note="note head", title="h.title", notice="availability")


def _ces_role(walk: Walk, tag: str, attributes: Attributes) -> Role:
    if tag == "seg" and attributes.get("type", "verse") == "verse":
        written = attributes.get("id", "")
        walk.begin_verse(parse_reference(written.removeprefix("b.")), written)
        return Role.VERSE
    return _CES.get(tag, Role.INLINE)


DIALECTS = {"usx": _usfm_role, "usfx": _usfm_role, "osis": _osis_role, "cesDoc": _ces_role}


def read_xml(path: Path) -> Walk:
    """Reads USX, USFX, OSIS or CES. Entities are refused, so none can expand or name a file."""
    walk, parser = Walk(str(path)), expat.ParserCreate()

    def start(tag: str, attributes: Attributes) -> None:
        walk.line = parser.CurrentLineNumber
        walk.start(tag, attributes)

    def refuse_entity(name: str, *_: object) -> None:
        walk.line = parser.CurrentLineNumber
        raise walk.error(f"the XML entity {name!r} is not allowed: write its text in its place")

    parser.buffer_text = True
    # Defaults from a DTD would be copied into every element.
    parser.specified_attributes = True
    parser.StartElementHandler, parser.CharacterDataHandler = start, walk.text
    parser.EndElementHandler = lambda _: walk.end()
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(path.read_bytes().lstrip(), True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(f"{path}:{error.lineno}: damaged XML: {cause}") from None
    except InputError:
        raise
    except (LookupError, ValueError) as error:
        raise walk.error(f"{error}: save the file as UTF-8") from None
    return walk
