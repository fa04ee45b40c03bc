"""Writes down how TensorFlow reads each character: `python -m scripts.ship_characters`.

Python and TensorFlow know different versions of Unicode. The runtime must follow TensorFlow's,
with which the models are trained. Run this when a new TensorFlow makes the test of it fail.
"""

import itertools
import json
import sys
import unicodedata

import tensorflow as tf

from tlstm_keras.description.subword_features import CHARACTER_CLASSES
from tlstm_keras.runtime.subwords import CHARACTERS_FILE


def character_table() -> dict[str, object]:
    """Gives the runs of code points of one class, and the lower case of newer capitals."""
    characters = [chr(point) for point in range(sys.maxunicode + 1)]
    encodable = [c for c in characters if unicodedata.category(c) != "Cs"]
    text, symbols = "".join(encodable), {}
    for symbol, pattern in CHARACTER_CLASSES.items():
        others = set(tf.strings.regex_replace(text, pattern, "").numpy().decode())
        symbols |= {c: symbol for c in encodable if c not in others}
    runs = [(ord(next(run)), key) for key, run in itertools.groupby(characters, symbols.get)]

    # Python 3.11, the oldest that we support, knows the lower case of all older capitals.
    new = [c for c in encodable if unicodedata.category(c) == "Cn"]
    lowered = tf.strings.lower("".join(new), encoding="utf-8").numpy().decode()
    return {
        "run_starts": [start for start, _ in runs],
        "run_symbols": "".join(symbol or " " for _, symbol in runs),
        "lower": {c: lower for c, lower in zip(new, lowered, strict=True) if c != lower},
    }


if __name__ == "__main__":
    if sys.version_info[:2] != (3, 11):
        sys.exit("run this with Python 3.11, to find all the capitals that it does not know")
    CHARACTERS_FILE.write_text(json.dumps(character_table(), separators=(",", ":")) + "\n")
