"""Language codes, as files write them for translations and glosses."""

import re

UNDETERMINED = "und"
"""ISO 639's code for a language that the file does not name."""

# The languages that translations are usually in: ISO 639-1, ISO 639-2 and -3, then names.
_NAMES = """
    ar ara arb arabic arabe
    cs ces cze czech
    da dan danish dansk
    de deu ger german deutsch
    en eng engl english inglés ingles inglês anglais englisch inggris
    es spa esp span spanish español espanol castellano espagnol
    fa fas per pes persian farsi
    fi fin finnish suomi
    fr fra fre french français francais francés
    he heb hebrew
    hi hin hindi
    id ind indo indonesian indonesia
    it ita italian italiano
    ja jpn japanese
    nl nld dut dutch nederlands
    no nb nor nob norwegian norsk
    pt por port portuguese português portugues
    ro ron rum romanian
    ru rus russian русский
    sv swe swedish svenska
    sw swa swh swahili
    tr tur turkish türkçe
    zh zho chi cmn chinese mandarin
    bis bislama
    tpi tokpisin
"""
_CODES = {name: row.split()[0] for row in _NAMES.splitlines() for name in row.split()}
_TAG = re.compile(r"([^\W\d_]+)(?:[-_][a-z0-9]+)*")
_TRANSLATION_KEY = re.compile(
    r"(?:text|translation|transl?|free[_ ]translation|ft)[-_ \[(]+([\w-]+)[\])]?"
    r"|([\w-]+?)(?:[-_ ](?:text|translation))?"
)
# Short words that follow `text_` in treebanks and name another form of the sentence itself.
_NOT_A_LANGUAGE = re.compile("alt|cyr|ipa|lat|lit|mod|new|num|old|org|raw|ref|rom|seg|src|tok|url")
_OTHER_FORM = re.compile(r"gloss|lit\b|translit|phon|orth|orig")


def known_language(name: str) -> str | None:
    """Gives the code of a common translation language written as `eng`, `en-US` or `English`."""
    match = _TAG.fullmatch(name.strip().lower())
    return _CODES.get(match[1]) if match else None


def language_code(name: str) -> str | None:
    """Gives the same as `known_language`, but also accepts any code of two or three letters."""
    match = _TAG.fullmatch(name.strip().lower())
    if match is None:
        return None
    is_code = match[1].isascii() and len(match[1]) in (2, 3)
    return _CODES.get(match[1], match[1] if is_code else None)


def translation_language(key: str, value: str) -> str | None:
    """Gives the language of the CoNLL-U comment `# key = value`, if that is a free translation."""
    key = key.lower()
    if key in ("translation", "trans", "free_translation", "text_translation"):
        return UNDETERMINED
    match = _TRANSLATION_KEY.fullmatch(key)
    if match is None or _OTHER_FORM.search(key):
        return None
    # `text_id` and `text_no` more often name or number a text than hold Indonesian or Norwegian.
    if match[1] in ("id", "no") and not re.search(r"[^\W\d][.?!]\W*$", value):
        return None
    if match[1]:
        return None if _NOT_A_LANGUAGE.fullmatch(match[1]) else language_code(match[1])
    # A short key with no `text_` before it, such as `# id` or `# span`, is rarely a language.
    is_clear = match[2] != key or len(key) > 4 or key in ("en", "eng")
    return _CODES.get(match[2]) if is_clear else None


def translation_key(code: str) -> str:
    """Gives the comment key for a translation. It is the inverse of `translation_language`."""
    return "text_" + {"id": "ind", "no": "nor"}.get(code, code)
