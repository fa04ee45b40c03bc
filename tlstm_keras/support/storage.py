"""Writing files so that no crash leaves a broken one, and the cache that is built on that."""

import contextlib
import hashlib
import json
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import filelock
import platformdirs

StrPath = str | os.PathLike[str]


@contextlib.contextmanager
def atomic_path(path: StrPath) -> Iterator[Path]:
    """Yields a scratch path with the same name, which replaces `path` if the block succeeds."""
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".tlstm-", dir=target.parent) as folder:
        scratch = Path(folder, target.name)
        yield scratch
        if scratch.is_file():
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
        scratch.replace(target)


def cache_dir() -> Path:
    """`$TLSTM_CACHE`, or the user's cache folder."""
    return Path(os.environ.get("TLSTM_CACHE") or platformdirs.user_cache_dir("tlstm-keras"))


def digest(*parts: object) -> str:
    """A name for content: paths count by their bytes, and all else by its JSON form."""

    def content(path: Path) -> str:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    encoded = json.dumps(parts, sort_keys=True, default=content).encode()
    return hashlib.sha256(encoded).hexdigest()[:24]


def cached(name: str, build: Callable[[Path], object]) -> Path:
    """The cache entry `name`, which `build` writes to the path it is given if it is missing.

    Of two processes that want the same entry, one builds it and the other waits.
    """
    path = cache_dir() / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(f"{path}.lock"):
            if not path.exists():
                with atomic_path(path) as scratch:
                    build(scratch)
    return path
