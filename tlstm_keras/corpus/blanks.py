"""Invisible characters, which easily slip into tables and columns around a value."""

BLANKS = (
    " \t\n\r\x0b\x0c\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"
    "\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\xad\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
)
"""White space and invisible characters, except for the joiners that some scripts spell with."""

JOINERS = "\u200c\u200d"


def trim(text: str) -> str:
    """Drops the blanks at both ends."""
    return text.strip(BLANKS)
