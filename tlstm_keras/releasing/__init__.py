"""Writing checked trees as a repository of Universal Dependencies."""

from .documents import Document, Selection, select_trees
from .identity import LICENCES, Identity
from .repository import write_repository
from .splits import split_documents

__all__ = [
    "LICENCES",
    "Document",
    "Identity",
    "Selection",
    "select_trees",
    "split_documents",
    "write_repository",
]
