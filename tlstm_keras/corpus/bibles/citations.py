"""Cross-references that were typed into a verse, such as (Job 23:10, Ps 66:10-12, 14)."""

import regex

_BRACKET = regex.compile(
    r" ?\((?:(?P<name>[^():,;]{0,25}?)\d+: ?[^\D0][\d:–-]*+[a-c]?"
    r"(?:[,;][\d –-]++(?=[,;)]))*+[,;.]?)++\)"
)
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*\.?")
_SENTENCE_END = regex.compile(r"""[\p{Sentence_Terminal}|][\p{Pe}\p{Pf}\p{Pi}"'\s]*$""")
# The most words before a chapter number, as in "See Song of Songs".
_MOST_WORDS = 4


def without_citations(text: str) -> str:
    """Removes bracketed references from a text. A time of day or a ratio in brackets stays."""
    if ":" not in text:
        return text

    def replacement(bracket: regex.Match[str]) -> str:
        set_apart = bool(_SENTENCE_END.search(text, 0, bracket.start()))
        return "" if _cites(bracket, set_apart) else bracket[0]

    return _BRACKET.sub(replacement, text)


def is_citation(styled_text: str) -> bool:
    """Whether a stretch of text with a style of its own is one bracketed reference."""
    bracket = _BRACKET.fullmatch(styled_text.strip())
    return bracket is not None and _cites(bracket, set_apart=True)


def _cites(bracket: regex.Match[str], set_apart: bool) -> bool:
    """Tells whether a bracket holds a reference.

    Book names differ by language, so it goes by their capitals, their abbreviation, or the
    bracket's being set apart from the sentence.
    """
    words = _WORD.findall(bracket.captures("name")[0])
    name = words[-1] if words else ""
    if len(words) > _MOST_WORDS or name[:1].islower():
        return False
    # Many scripts have no capitals.
    return name[:1].isupper() or name.endswith(".") or set_apart
