"""The entry of a lexicon, and the kinds of morpheme that entries and texts distinguish."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["word", "stem", "prefix", "suffix", "proclitic", "enclitic"]


@dataclass(frozen=True, slots=True)
class Entry:
    """One form in a lexicon. Variants and allomorphs are further entries with the same lemma.

    Attributes:
        form: in NFC. An affix or a clitic comes without the `-` or `=` that marks it.
        tags: the UPOS tags that the form may have; empty where its category maps to none.
            An affix has the tags of the words that it is found in.
        glosses: by language code, which is "und" where the file does not say.
        kind: a "word" is complete as it is. A "stem" may stand alone or take affixes.
    """

    form: str
    tags: tuple[str, ...] = ()
    lemma: str | None = None
    glosses: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    kind: Kind = "word"
