"""Releasing files of checked trees as a repository of Universal Dependencies."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..corpus import read_conllu
from ..corpus.conllu_format import treebank_files
from ..corpus.marks.gold import HOW_TO_CHECK
from ..releasing import Identity, Selection, select_trees, split_documents, write_repository
from ..releasing.repository import FAULTS
from ..support.errors import InputError
from ..support.progress import log
from ..support.storage import StrPath, atomic_path
from .field_work import as_paths

# More would scroll out of sight. The repository has them all.
_MOST_FAULTS_LOGGED = 30


class Release(NamedTuple):
    """What `release` has written and left out.

    Attributes:
        files: the CoNLL-U file of each part: `test`, and any `train` and `dev`.
        trees, unchecked: the numbers of sentences that are released, and that are not checked yet.
        faults: a message for each reason why a checked tree was left out.
    """

    files: dict[str, Path]
    trees: int
    unchecked: int
    faults: list[str]


def release(
    files: StrPath | Sequence[StrPath],
    output: StrPath,
    *,
    always_split: bool = False,
    **facts: Any,
) -> Release:
    """Writes the checked trees that keep UD's rules into a new folder, as a UD repository.

    Args:
        files: CoNLL-U files, or folders of them.
        always_split: make train, dev and test files even of a small treebank.
        facts: the fields of `releasing.Identity`. A folder named like `UD_Manx-Stories` gives the
            language and the name.
    """
    folder = Path(output)
    for name in {"contributors", "genres"} & facts.keys():
        facts[name] = [facts[name]] if isinstance(facts[name], str) else facts[name]
    identity = Identity(**facts).completed_by(folder.resolve().name)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: this exists already, and is never replaced: name a new folder")
    selection = _selected(as_paths(files))
    parts = split_documents(selection.documents, always_split)
    with atomic_path(folder) as scratch:
        write_repository(scratch, parts, selection, identity)

    written = {part: folder / identity.file_name(part) for part in parts}
    for part, documents in parts.items():
        log.info("Wrote %s: %d sentences", written[part], sum(len(d.trees) for d in documents))
    _report(selection, identity, folder)
    return Release(written, len(selection.as_read), selection.unchecked, selection.faults)


def _selected(paths: Sequence[Path]) -> Selection:
    """Reads each file once, and refuses them if they have nothing to release."""
    files = {file.resolve(): file for path in paths for file in treebank_files(path)}
    selection = select_trees([(str(file), list(read_conllu(file))) for file in files.values()])
    for fault in selection.faults[:_MOST_FAULTS_LOGGED]:
        log.warning("%s", fault)
    if not selection.documents:
        reason = "found no CoNLL-U sentences here"
        if selection.broken:
            reason = f"every checked tree breaks a rule of UD, first at {selection.faults[0]}"
        elif selection.unchecked:
            reason = f"no tree here is checked and whole: {HOW_TO_CHECK}"
        raise InputError(f"{', '.join(map(str, paths))}: {reason}")
    return selection


def _report(selection: Selection, identity: Identity, folder: Path) -> None:
    if selection.unchecked:
        log.info("Sentences left out because they are not checked yet: %d", selection.unchecked)
    if selection.broken:
        log.warning(
            "Checked trees left out for their faults: %d. %s lists the faults: correct them in "
            "your own files, and release again",
            len(selection.broken),
            folder / FAULTS,
        )
    log.info("The licence is %s; --licence chooses another", identity.licence)
    if missing := identity.missing():
        log.warning("Before you send this to UD, release it again with %s", ", ".join(missing))
    if identity.language and identity.name and folder.resolve().name != identity.repository:
        log.info("UD will want the folder to be called %s", identity.repository)
