"""Keys for stored results, which change whenever the code or the inputs do."""

import ast
import dataclasses
import functools
import importlib.metadata
from collections.abc import Iterable, Mapping
from pathlib import Path

import tlstm_keras
from tlstm_keras.evaluation.advice import FIELD_RESULTS
from tlstm_keras.support.storage import digest, file_checksum

PACKAGE = Path(tlstm_keras.__file__).parent
BENCHMARKS = Path(__file__).parent

# These cannot change a score. A benchmark that does use one names it among its inputs.
_LEFT_OUT = (
    PACKAGE / "cli",
    PACKAGE / "serving",
    FIELD_RESULTS,
    BENCHMARKS / "speed",
    BENCHMARKS / "peers",
    BENCHMARKS / "field_first_release.json",
    BENCHMARKS / "results.json",
)
_NUMERIC_LIBRARIES = ("keras", "numba", "numpy", "scipy", "tensorflow")
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def key_of(*inputs: object) -> str:
    """A key for these inputs alone.

    A `Path` counts by its content: a folder by its files, and a Python file by its syntax tree.
    A dataclass counts by its fields, and anything else by its JSON form.
    """
    return digest(_content(inputs))


@functools.cache
def code_key(*, without: tuple[Path, ...] = ()) -> str:
    """A key for all that can change a score: the code, its weights, tables and libraries."""
    left_out = (*_LEFT_OUT, *without)
    files = {
        file.relative_to(root.parent).as_posix(): file
        for root in (PACKAGE, BENCHMARKS)
        for file in _files_in(root)
        if not any(map(file.is_relative_to, left_out))
    }
    return key_of(files, versions(*_NUMERIC_LIBRARIES))


def versions(*distributions: str) -> dict[str, str]:
    """The installed version of each library."""
    return {name: importlib.metadata.version(name) for name in distributions}


def syntax_of(source: bytes) -> str:
    """The syntax tree of Python source, which lacks its layout, comments and docstrings."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED):
            node.body = [
                statement
                for statement in node.body
                if not (isinstance(statement, ast.Expr) and type(statement.value) is ast.Constant)
            ]
    return ast.dump(tree)


def _content(item: object) -> object:
    if isinstance(item, Path):
        if item.is_dir():
            return {file.relative_to(item).as_posix(): _content(file) for file in _files_in(item)}
        return syntax_of(item.read_bytes()) if item.suffix == ".py" else checksum(item)
    if dataclasses.is_dataclass(item):
        item = {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
    if isinstance(item, Mapping):
        return {name: _content(value) for name, value in item.items()}
    if isinstance(item, list | tuple):
        return list(map(_content, item))
    return item


def checksum(file: Path) -> str:
    """The SHA-256 of a file, which is read again only when it has been written to."""
    status = file.stat()
    return _checksum(file, status.st_size, status.st_ctime_ns)


@functools.cache
def _checksum(file: Path, size: int, changed: int) -> str:
    return file_checksum(file)


def _files_in(folder: Path) -> Iterable[Path]:
    """Leaves out documentation, hidden files and compiled code."""
    for file in folder.rglob("*"):
        parts = file.relative_to(folder).parts
        hidden = any(part.startswith((".", "__pycache__")) for part in parts)
        if file.is_file() and file.suffix != ".md" and not hidden:
            yield file
