"""Picking the trees that can be released, document by document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ..corpus import Sentence
from ..corpus.identifiers import Identifiers, as_identifier, file_identifier
from ..corpus.marks import read_marks
from ..support.progress import log
from . import tidying
from .faults import faults_of


@dataclass
class Document:
    """A text's trees, as they are released."""

    id: str
    trees: list[Sentence] = field(default_factory=list)

    @property
    def words(self) -> int:
        return sum(map(len, self.trees))


@dataclass
class Selection:
    """The sentences of some files, sorted into those that are released and those that are not.

    Attributes:
        as_read: the released trees as their files have them, with their marks.
        unchecked: the number of sentences that nobody has checked whole.
        broken: the checked trees that are left out, and `faults` says why.
    """

    documents: list[Document] = field(default_factory=list)
    as_read: list[Sentence] = field(default_factory=list)
    unchecked: int = 0
    broken: list[Sentence] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def select_trees(files: Sequence[tuple[str, Sequence[Sentence]]]) -> Selection:
    """Keeps the checked and valid trees of some named files, and gives each a unique id."""
    checked = [
        (name, document_id, trees)
        for name, sentences in files
        for document_id, trees in _checked_by_document(sentences, file_identifier(name))
    ]
    every_tree = [tree for *_, trees in checked for tree in trees]
    has_features = any(tree.feats for tree in every_tree)
    selection = Selection(unchecked=sum(len(own) for _, own in files) - len(every_tree))
    first_seen: dict[tuple[str | None, ...], tuple[str, Sentence]] = {}
    document_ids, sentence_ids = Identifiers(), Identifiers()
    for name, document_id, trees in checked:
        valid = []
        for tree in trees:
            tidy = tidying.tidied(tree)
            faults = faults_of(tidy, tree, has_features)
            if not faults and (own_id := tree.comment("sent_id")):
                file, first = first_seen.setdefault((own_id, *tidy.words), (name, tree))
                if file != name:
                    faults = [f"{tree.origin}: this sentence is at {first.origin} already"]
            if faults:
                selection.broken.append(tree)
                selection.faults += faults
            else:
                selection.as_read.append(tree)
                valid.append((as_identifier(tree.comment("sent_id") or ""), tidy))
        if valid:
            selection.documents.append(_named(document_ids.claim(document_id), valid, sentence_ids))
    _keep_whole_graphs(selection.documents)
    return selection


def _checked_by_document(
    sentences: Sequence[Sentence], file_id: str
) -> Iterator[tuple[str, list[Sentence]]]:
    """Gives each document's id and checked trees. An unchecked sentence may begin a document."""
    document_id, trees = file_id, list[Sentence]()
    for sentence, marks in zip(sentences, read_marks(sentences)):
        own_id = sentence.comment("newdoc id")
        if own_id is not None or sentence.comment("newdoc") is not None:
            yield document_id, trees
            document_id, trees = as_identifier(own_id or file_id), []
        if marks.is_checked:
            trees.append(sentence)
    yield document_id, trees


def _named(document_id: str, trees: Sequence[tuple[str, Sentence]], ids: Identifiers) -> Document:
    """Makes a document of trees. A tree keeps its id, unless that is a bare number or is taken."""
    document = Document(document_id)
    for number, (own_id, tree) in enumerate(trees, 1):
        if not own_id or own_id.isdecimal() or own_id in ids:
            own_id = f"{document_id}-{own_id or number}"
        if number == len(trees) or _starts_paragraph(trees[number][1]):
            tree = tidying.with_final_space(tree)
        first_of = document_id if number == 1 else None
        document.trees.append(tidying.with_ids(tree, ids.claim(own_id), first_of))
    return document


def _starts_paragraph(tree: Sentence) -> bool:
    return any(tidying.NEW_PARAGRAPH.match(line) for _, line in tree.other_lines)


def _keep_whole_graphs(documents: Iterable[Document]) -> None:
    """Drops all enhanced graphs unless every word has DEPS, as UD demands."""
    documents = list(documents)
    trees = [tree for document in documents for tree in document.trees]
    if any("_" in (tree.deps or "_") for tree in trees):
        if any(tree.deps for tree in trees):
            log.warning("DEPS is left empty, since UD wants it for all words or for none")
        for document in documents:
            document.trees = list(map(tidying.without_enhanced_graph, document.trees))
