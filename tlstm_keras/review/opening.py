"""Opening a review session from a model and any file that `parse` reads."""

import contextlib
import os
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import filelock

from .. import mst
from ..corpus import Sentence, read_annotation, read_sentences, write_conllu
from ..corpus.layout import Layout
from ..corpus.reading import format_of
from ..parsing import Parser
from ..support.errors import InputError
from ..support.progress import log, progress
from ..support.storage import StrPath, digest, refuse_to_overwrite, writable_cache_path
from ..workflows.field_work import Paths, as_paths
from ..workflows.loading import load, model_files
from ..workflows.parsing import parse_files
from .document import Document
from .retraining import Retraining
from .session import RETRAIN_EVERY, Session


def open_session(
    model: StrPath,
    file: StrPath,
    *,
    output: StrPath | None = None,
    trees: Paths = None,
    retrain_every: int = RETRAIN_EVERY,
    input_format: str | None = None,
    layout: Layout | None = None,
) -> Session:
    """Begins the review of a file, or goes on with it. Close the session when you are done.

    Args:
        file: CoNLL-U is corrected where it is. Any other text is first parsed into a file of the
            same name that ends in `.conllu`, unless that is there from an earlier review.
        output: another name for the CoNLL-U file that holds the work.
        trees: further files of checked trees, which each retraining learns too.
        retrain_every: how many newly checked trees start a retraining. With 0, none does.
        input_format, layout: as for `parse_files`.
    """
    if retrain_every < 0:
        raise InputError(f"retrain_every must be at least 0, got {retrain_every}")
    source = Path(file)
    if not source.is_file():
        raise InputError(f"{source}: no such file")
    is_conllu = format_of(source, input_format) == "conllu"
    work = Path(output or (source if is_conllu else source.with_suffix(".conllu")))
    is_in_place = is_conllu and work.exists() and work.samefile(source)
    retrained = work.with_suffix(".retrained.keras")
    other_trees = [p for p in as_paths(trees) if not (work.exists() and p.samefile(work))]
    # This reports a fault in those files now, and not later in the background.
    read_annotation(*other_trees)
    _refuse_to_start_from(retrained, model)
    refuse_to_overwrite([work], [*model_files(model), *other_trees, *[source] * (not is_in_place)])

    with contextlib.ExitStack() as resources:
        resources.enter_context(_sole_review_of(work))
        parser = load(model)
        is_resumed = work.exists() and not is_in_place
        if not work.exists():
            _write_first_parse(parser, source, work, input_format, layout)
        document = Document(work)
        if is_resumed:
            texts = read_sentences(source, input_format, parser.tokenizer, layout)
            _compare(texts, source, document)
        retraining = Retraining(parser, _trainable(model), retrained, other_trees)
        session = Session(document, retraining, retrain_every)
        session.resources.push(resources.pop_all())
    return session


def _refuse_to_start_from(retrained: Path, model: StrPath) -> None:
    if retrained.exists() and Path(model).exists() and retrained.samefile(model):
        raise InputError(
            f"{model}: this review writes that file. Name the model that you began with, and the "
            "retrained one is taken up by itself"
        )


def _sole_review_of(work: Path) -> filelock.AcquireReturnProxy:
    """Takes a lock that the system frees when the process ends, however it ends."""
    lock = writable_cache_path(f"reviews/{digest(os.path.realpath(work))}.lock")
    try:
        return filelock.FileLock(lock, thread_local=False).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(
            f"{work}: another `tlstm review` has this file open. Use the address that it printed, "
            "or stop it with Ctrl+C"
        ) from None


def _write_first_parse(
    parser: Parser, source: Path, work: Path, input_format: str | None, layout: Layout | None
) -> None:
    if format_of(source, input_format) == "conllu":
        sentences = list(read_sentences(source, "conllu"))
    else:
        parses = parse_files(
            parser, [source], input_format=input_format, layout=layout, confidence=True
        )
        sentences = list(progress(parses, "Parsing", unit=" sentences"))
    if not sentences:
        raise InputError(f"{source}: found no sentences here")
    write_conllu(sentences, work)


def _compare(texts: Iterable[Sentence], source: Path, document: Document) -> None:
    """Tells the user if the file of an earlier review lacks some of the text that they named."""
    held = "".join(_letters(entry.sentence) for entry in document.entries)
    found = missing = position = 0
    for letters in map(_letters, texts):
        # Nearly every sentence follows the one before, which spares a search of the whole.
        start = position if held.startswith(letters, position) else held.find(letters)
        found, missing = found + (start >= 0), missing + (start < 0)
        position = start + len(letters) if start >= 0 else position
    if not found:
        raise InputError(
            f"{document.path}: this file exists and holds another text than {source}: "
            "name a new file as --output"
        )
    log.info("Going on with %s", document.path)
    if missing:
        document.notice = (
            f"{document.path.name} lacks {missing} of the sentences that {source.name} has now. "
            "To review them, put them in a file of their own."
        )
        log.warning("%s", document.notice)


def _letters(sentence: Sentence) -> str:
    return unicodedata.normalize("NFC", "".join(sentence.text.split()))


def _trainable(model: StrPath) -> Path | None:
    """Gives the file of a neural model, and `None` for a linear one, an export or a server."""
    file = Path(str(model_files(model)[0]))
    return file if file.is_file() and not mst.is_model_file(file) else None
