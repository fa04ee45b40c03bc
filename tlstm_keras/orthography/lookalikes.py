"""Characters and sequences that keyboards and fonts offer for the same letter."""

# A letter that a model does not know is replaced by the first of its group that the model knows.
# fmt: off
_GROUPS = [
    ["\u06cc", "\u064a", "\u0649", "\u06d0"],  # Persian yeh, Arabic yeh, alef maksura, e
    ["\u06a9", "\u0643", "\u06aa"],  # Persian, Arabic and swash kaf
    ["\u0647", "\u06c1", "\u06be", "\u06d5"],  # heh, heh goal, heh doachashmee, ae
    ["\u0629", "\u06c3"],  # teh marbuta, and its Urdu form
    ["\u0627", "\u0671", "\u0672", "\u0673"],  # alef, with wasla, with wavy hamzas
    ["\u0902", "\u0901"],  # Devanagari anusvara and candrabindu
    ["\u0a82", "\u0a81"],  # the same in Gujarati
    ["\u0a02", "\u0a01"],  # and in Gurmukhi
    ["ș", "ş"], ["ț", "ţ"], ["ă", "ǎ"], ["ğ", "ǧ"],
    ["ə", "ǝ", "ә"], ["ɛ", "ε", "ԑ"], ["ɔ", "ͻ", "ↄ"], ["ŋ", "η"], ["ɣ", "γ"], ["ɩ", "ι"],
    ["ʋ", "υ"], ["g", "ɡ"], ["a", "ɑ"], ["đ", "ð"],
    ["ӏ", "і"], ["ң", "ӊ", "ӈ"], ["қ", "ӄ"], ["ҳ", "ӽ"],
    ["-", "‐", "‑", "֊", "־", "–"],
    ["ʔ", "ɂ", "ˀ", "'", "׳", "՚"], ['"', "״"],
]
LOOKALIKES = {letter: group for group in _GROUPS for letter in group}
"""For a lower-case letter, all the letters of its group."""

SPELT_OUT = {"œ": "oe", "æ": "ae", "ß": "ss", "ø": "o", "ł": "l", "ı": "i", "\u06c0": "\u0647"}
"""The usual substitutes for letters that Unicode does not decompose."""

SEQUENCES = {
    # Malayalam's chillu letters, as they were written before Unicode 5.1.
    "ണ്\u200d": "ൺ", "ന്\u200d": "ൻ", "ര്\u200d": "ർ", "ല്\u200d": "ൽ", "ള്\u200d": "ൾ",
    "ക്\u200d": "ൿ",
    "ত্\u200d": "ৎ",  # The same for Bengali's khanda ta.
    "ന്\u200dറ": "ന്റ", "ൻറ": "ന്റ", "ൻ്റ": "ന്റ", "ൌ": "ൗ",  # Malayalam's nta, and its old au sign.
    # Vowel letters typed as another letter and a sign, in Devanagari, Gurmukhi and Gujarati.
    "अा": "आ", "अो": "ओ", "अौ": "औ", "आे": "ओ", "आै": "औ", "एे": "ऐ", "अॉ": "ऑ",
    "ਅਾ": "ਆ", "ੲਿ": "ਇ", "ੲੀ": "ਈ", "ੳੁ": "ਉ", "ੳੂ": "ਊ", "ੲੇ": "ਏ", "ਅੈ": "ਐ", "ੳੋ": "ਓ",
    "ਅੌ": "ਔ",
    "અા": "આ", "અે": "એ", "અૈ": "ઐ", "અો": "ઓ", "અૌ": "ઔ",
}
"""Other ways of writing one letter or syllable, which no Unicode normal form undoes."""
# fmt: on
