"""What the elements of USX, USFX, OSIS and CES mean, and reading them from XML."""

import re
from collections.abc import Mapping
from pathlib import Path
from xml.parsers import expat

from ...support.errors import InputError
from .books import PERIPHERAL
from .references import Reference, parse_reference, reference_from
from .walk import Attributes, Role, Walk


def _roles(**names: str) -> dict[str, Role]:
    return {name: Role[role.upper()] for role, listed in names.items() for name in listed.split()}


MARKERS = _roles(
    note="f fe ef efe fm efm fv fr ft fk fq fqa fl fw fp fdc x ex xo xop xk xq xt xta xot xnt xdc "
    "rq fig figure note pro ca va vp cat generated",
    notice="id rem rights",
    heading="ide h toc toca sts usfm restore mt mte ms mr s sr r sp sd cl cp cd qa lit "
    "imt imte is ip ipi ipc im imi ipq imq ipr iq ib ili iot io iex ie esb sidebar periph",
    psalm_title="d",
    block="para p q b li table row cell tr th thr tc tcr optbreak optionalLineBreak",
)


def _usfm_role(walk: Walk, tag: str, attributes: Attributes) -> Role:
    """Gives the role of an element of USX or USFX, which both use the markers of USFM."""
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
    style = attributes.get("sfm") or attributes.get("style") or tag
    # The element <ms> is a milestone, and has nothing to do with the heading marker \ms.
    if tag == "ms":
        return Role.INLINE
    if tag != "note" and style in walk.styles:
        return walk.styles[style]
    if tag != "note" and style.startswith("z"):  # USFM leaves these names to each project.
        return Role.UNKNOWN
    return MARKERS.get(style.rstrip("0123456789")) or MARKERS.get(tag, Role.INLINE)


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


def read_xml(path: Path, styles: Mapping[str, Role]) -> Walk:
    """Reads USX, USFX, OSIS or CES. Entities are refused, so none can expand or name a file."""
    own_styles = {marker: role for marker, role in styles.items() if marker.startswith("z")}
    walk, parser = Walk(str(path), DIALECTS, own_styles), expat.ParserCreate()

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
