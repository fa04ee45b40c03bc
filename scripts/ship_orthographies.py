"""Records what each shipped parser knows of spelling: `python -m scripts.ship_orthographies`.

It reads the treebanks in `$TLSTM_DATA`.
"""

import json

from benchmarks.leaks import shipped_training_files
from tlstm_keras import shipped
from tlstm_keras.corpus import read_treebank
from tlstm_keras.orthography.orthography import SHIPPED_FILE, Orthography


def orthography_of(code: str) -> Orthography:
    """Learns the orthography of the trees that the parser was trained on."""
    trees = read_treebank(*shipped_training_files(code))
    return Orthography.learn(word for tree in trees for word in tree.words)


def main() -> None:
    lines = [
        f'"{code}": {json.dumps(orthography_of(code).get_config(), ensure_ascii=False)}'
        for code in shipped.codes()
    ]
    SHIPPED_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
