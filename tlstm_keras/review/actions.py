"""Carrying out the page's requests, and building the replies."""

import contextlib
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from ..corpus import Sentence
from ..support.errors import InputError
from . import corrections, cutting
from .document import OutOfDateError
from .session import Session
from .views import Json, sentence_view, status_view

T = TypeVar("T")

# Each takes a sentence, a word, and a value of this type.
_CORRECTIONS: dict[str, tuple[Callable[[Sentence, int, Any], Sentence], type]] = {
    "heads": (corrections.with_head, int),
    "labels": (corrections.with_label, str),
    "tags": (corrections.with_tag, str),
    "lemmas": (corrections.with_lemma, str),
    "feats": (corrections.with_features, str),
    "splitWord": (lambda s, word, text: cutting.split_word(s, word, text.split()), str),
    "joinWords": (lambda s, word, _: cutting.join_words(s, word), object),
    "confirm": (lambda s, word, _: corrections.with_word_confirmed(s, word), object),
}


def answer(session: Session, request: Mapping[str, Any]) -> Json:
    """Does one action, and gives the sentence to show then, the status, and any `error`.

    Args:
        request: the `action` and its arguments, with the `position` and `version` of the sentence
            on the page. A sentence that is still the same is not sent again.
    """
    reply: Json = {}
    position = request.get("position")
    position = position if isinstance(position, int) else None
    try:
        session.document.refresh()
        position = _carry_out(session, request, position)
        session.retrain_if_due()
    except (InputError, OSError) as error:
        reply["error"] = _explained(error)
        with contextlib.suppress(InputError, OSError):  # The next request will name the fault.
            session.document.refresh()
        with contextlib.suppress(InputError, OSError):
            position = _current(session, request, position)
    if position is None or not 0 <= position < len(session.entries):
        reply["sentence"] = None
    elif (position, session.entries[position].version) != (
        request.get("position"),
        request.get("version"),
    ):
        reply["sentence"] = sentence_view(session, position)
    reply["notice"], session.document.notice = session.document.notice, ""
    return reply | {"status": status_view(session)}


def _carry_out(session: Session, request: Mapping[str, Any], shown: int | None) -> int | None:
    """Gives the position of the sentence to show next."""
    match request.get("action"):
        case "look":
            return _current(session, request, shown)
        case "next":
            return session.next(shown)
        case "open":
            return _opened(session, _index(request, "value", len(session.entries)))
        case "undo":
            return _opened(session, session.undo())
        case "redo":
            return _opened(session, session.redo())
        case "order":
            session.order.by_worth = _argument(request, "value", bool)
            return _current(session, request, shown)
        case "retrain":
            session.retrain()
            return _current(session, request, shown)
    return _change(session, request, session.position_of(_argument(request, "version", int)))


def _change(session: Session, request: Mapping[str, Any], position: int) -> int | None:
    length = len(session.entries[position].shown)
    match _argument(request, "action", str):
        case "accept":
            session.accept(position)
            return session.next(position)
        case "skip":
            session.skip(position)
            return session.next(position)
        case "splitSentence":
            session.split(position, _index(request, "word", length))
        case "joinSentences":
            session.join(position)
        case "translation":
            language, text = (_argument(request, key, str) for key in ("language", "value"))
            session.correct(position, lambda s: corrections.with_translation(s, language, text))
        case action if action in _CORRECTIONS:
            correction, kind = _CORRECTIONS[action]
            word = _index(request, "word", length)
            value: object = _argument(request, "value", kind)
            session.correct(position, lambda sentence: correction(sentence, word, value))
        case action:
            raise InputError(f"There is no action {action!r}.")
    return position


def _current(session: Session, request: Mapping[str, Any], shown: int | None) -> int | None:
    """Finds the page's sentence, or if that has changed, opens the one that has its place."""
    if shown is None:
        return session.next()
    try:
        return session.position_of(request.get("version", 0))
    except OutOfDateError:
        return _opened(session, min(max(shown, 0), len(session.entries) - 1))


def _opened(session: Session, position: int) -> int:
    session.open(position)
    return position


def _explained(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"That was not saved. {error.filename}: {error.strerror}."
    return str(error)


def _argument(request: Mapping[str, Any], name: str, kind: type[T]) -> T:
    value = request.get(name)
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise InputError(f"The request has no proper {name}.")
    return value


def _index(request: Mapping[str, Any], name: str, count: int) -> int:
    index = _argument(request, name, int)
    if not 0 <= index < count:
        raise InputError(f"There is no number {index + 1} here: the last is {count}.")
    return index
