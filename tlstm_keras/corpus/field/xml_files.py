"""Reading XML a part at a time, with line numbers, and without entities."""

from collections.abc import Collection, Iterable, Iterator, Set
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ...support.errors import InputError

_LINE = "#line"  # No attribute in a file can have this name.


def line_of(element: Element) -> int:
    """Gives the line on which an element starts."""
    return int(element.attrib[_LINE])


def read_elements(
    blocks: Iterable[str], name: str, roots: Collection[str], wanted: Set[str], description: str
) -> Iterator[Element]:
    """Streams the elements with a `wanted` tag. Each is emptied when the next is asked for.

    Entities are refused, so none can expand or name a file.

    Args:
        roots: the tags that the root element may have.
        description: what the file should be, for the message if it is not.
    """
    builder, parser = TreeBuilder(), expat.ParserCreate()
    complete: list[Element] = []
    skipped_lines, has_text, has_root = 0, False, False

    def error(cause: str) -> InputError:
        return InputError(f"{name}:{parser.CurrentLineNumber + skipped_lines}: {cause}")

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal has_root
        if not has_root and tag not in roots:
            raise error(f"expected {description}, but this XML starts with <{tag}>")
        has_root = True
        attributes[_LINE] = str(parser.CurrentLineNumber + skipped_lines)
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        element = builder.end(tag)
        if tag in wanted:
            complete.append(element)

    def refuse_entity(entity: str, *_: object) -> None:
        raise error(f"the XML entity {entity!r} is not allowed: write its text in its place")

    parser.buffer_text = True
    parser.specified_attributes = True  # Defaults from a DTD would be copied into every element.
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        for block in blocks:
            text = block if has_text else block.lstrip("\ufeff \t\n")
            skipped_lines += block.count("\n", 0, len(block) - len(text))
            has_text = has_text or bool(text)
            parser.Parse(text)
            for element in complete:
                yield element
                element.clear()
            complete.clear()
        parser.Parse("", True)
    except expat.ExpatError as fault:
        cause = f"damaged XML: {expat.ErrorString(fault.code)}"
        raise error(cause if has_root else f"expected {description}, but found {cause}") from None
    yield from complete
