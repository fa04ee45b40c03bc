"""The fixed word vectors of an architecture that has some."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from ..description import Architecture
from ..support.progress import log
from ..training import Recipe
from .options import Options

if TYPE_CHECKING:
    from ..projection.vectors import WordVectors


def needs_vectors(recipe: Recipe) -> bool:
    architecture = recipe.architecture
    return isinstance(architecture, Architecture) and architecture.wiring.word_vectors


def vectors_for(
    recipe: Recipe, options: Options, texts: Iterable[Mapping[str, Sequence[str]]]
) -> "WordVectors | None":
    """Reads the user's vectors, or else learns the first text's in one space with the others'.

    Args:
        texts: the words under each verse key. They are read only if vectors have to be learnt.
    """
    if options.init or not needs_vectors(recipe):
        return None
    from ..projection.vectors import read_vectors, verse_vectors

    if options.vectors:
        return read_vectors(options.vectors)
    log.info("Learning word vectors")
    folded = [{key: [w.lower() for w in words] for key, words in text.items()} for text in texts]
    return verse_vectors(folded, seed=options.seed)[0]
