"""An encoder's vectors on disk, by sentence, so that no sentence is encoded twice."""

import contextlib
import hashlib
import json
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from ..support.progress import log
from ..support.storage import writable_cache_path

T = TypeVar("T")
Words = tuple[str, ...]

_SECONDS_TO_WAIT_FOR_LOCK = 60
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, crc INTEGER, data BLOB)"


class VectorCache:
    """One SQLite file, which threads and processes may share. It holds no words, only their hash.

    A damaged entry counts as missing. If the file cannot be used, nothing is kept.

    Args:
        name: stands for all that the vectors depend on besides the words.
    """

    def __init__(self, name: str, width: int) -> None:
        self._name, self._width = name, width
        self._has_warned = False

    @property
    def size(self) -> int:
        """The size of the cache's file in bytes."""
        path = writable_cache_path(f"encodings/{self._name}.sqlite")
        return path.stat().st_size if path.exists() else 0

    def get(self, sentences: Iterable[Words]) -> dict[Words, np.ndarray]:
        """Gives the `(words, width)` float16 vectors of those sentences that are in the cache."""

        def read(database: sqlite3.Connection) -> dict[Words, np.ndarray]:
            found = {}
            for words in sentences:
                query = "SELECT crc, data FROM vectors WHERE key = ?"
                row = database.execute(query, [_key(words)]).fetchone()
                if row and isinstance(row[1], bytes) and zlib.crc32(row[1]) == row[0]:
                    found[words] = np.frombuffer(row[1], "<f2").reshape(len(words), self._width)
            return found

        return self._attempt(read) or {}

    def put(self, vectors: Mapping[Words, np.ndarray]) -> None:
        blobs = {_key(words): array.astype("<f2").tobytes() for words, array in vectors.items()}
        rows = [(key, zlib.crc32(blob), blob) for key, blob in blobs.items()]
        self._attempt(lambda db: db.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows))

    def _attempt(self, work: Callable[[sqlite3.Connection], T]) -> T | None:
        path = writable_cache_path(f"encodings/{self._name}.sqlite")
        try:
            database = sqlite3.connect(path, _SECONDS_TO_WAIT_FOR_LOCK)
            with contextlib.closing(database), database:
                database.execute(_SCHEMA)
                return work(database)
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", None) in _DAMAGE:
                log.warning("%s: this cache entry is damaged, so it is made again", path)
                path.unlink(missing_ok=True)
            elif not self._has_warned:
                log.warning("%s: %s, so sentences will be encoded again each time", path, error)
                self._has_warned = True
            return None


def _key(words: Sequence[str]) -> bytes:
    return hashlib.sha256(json.dumps(words).encode()).digest()[:16]
