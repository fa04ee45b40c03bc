import numpy as np
import pytest

from tlstm_keras.corpus import InputError
from tlstm_keras.projection.vectors import read_vectors, verse_vectors


def test_a_word_is_nearest_to_its_translation():
    generator = np.random.default_rng(0)
    verses = {str(key): generator.integers(50, size=5) for key in range(200)}
    texts = [{key: [f"{side}{n}" for n in verse] for key, verse in verses.items()} for side in "ab"]
    del texts[1]["0"]
    ours, theirs = verse_vectors(texts, 32)
    assert ours.matrix.shape == (50, 32) and ours.matrix.dtype == np.float32
    nearest = (ours.matrix @ theirs.matrix.T).argmax(1)
    assert [theirs.words[index][1:] for index in nearest] == [word[1:] for word in ours.words]
    assert (verse_vectors(texts, 32)[0].matrix == ours.matrix).all()
    assert (verse_vectors(texts, 32, seed=1)[0].matrix != ours.matrix).any()


@pytest.mark.parametrize(
    "content",
    [
        "2 2\nø 1 -2.5\na\xa0b 3e-1 4\n",
        "ø 1 -2.5\na\xa0b .3 4",
        "\ufeff3 2\r\nø\t1\t-2.5 \r\na\xa0b 0.3 4 \r\nø 9 9\r\n\r\n",
    ],
)
def test_vector_files_as_they_come(tmp_path, content):
    (tmp_path / "x.vec").write_bytes(content.encode())
    words, matrix = read_vectors(tmp_path / "x.vec")
    assert words == ["ø", "a\xa0b"]
    np.testing.assert_allclose(matrix, [[1, -2.5], [0.3, 4]], rtol=1e-6)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no word vectors"),
        ("a 1 2\nb 1\n", "x.vec:2: expected a word and 2"),
        ("a 1 2\nb 1 nan\n", "x.vec:2: expected a word and 2"),
        ("a 1,5 2\n", "x.vec:1: expected a word and then numbers"),
        ("3 2\na 1 2\n", "x.vec:1: it announces 3 vectors, and has 1"),
    ],
)
def test_bad_vector_files_are_refused(tmp_path, content, message):
    (tmp_path / "x.vec").write_text(content)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "x.vec")
