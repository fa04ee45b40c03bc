"""Writing files so that none is lost or left broken, and the cache that is built on that."""

import atexit
import contextlib
import errno
import functools
import hashlib
import json
import os
import shutil
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import filelock
import platformdirs

from .errors import InputError
from .progress import log

StrPath = str | os.PathLike[str]

# A full disk, a full quota, and a limit on the size of files.
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# Reports and drawings may be written into an input folder, because no reader takes them from there.
# The same holds for a model, which is a zip file.
_REPORT_SUFFIXES = (".html", ".htm", ".svg", ".md")
_SEAL_SUFFIX = ".seal"


def refuse_to_overwrite(outputs: Iterable[StrPath], inputs: Iterable[object]) -> None:
    """Raises if an output is read-only, or is an input or part of one, under any of its names.

    Inputs that name nothing on the disk are skipped: `None`, objects, URLs, shipped parsers' codes.
    A code does count if a file or folder has that name, so give a model as the file it stands for.
    """
    paths = [Path(i) for i in inputs if isinstance(i, str | os.PathLike) and os.fspath(i)]
    for output in map(Path, outputs):
        if not (output.is_file() or output.is_dir()):
            continue
        for path in paths:
            if _is_same(output, path):
                raise InputError(f"{output}: this is also the input {path}: name another output")
            if _is_read_with_folder(output, path):
                raise InputError(f"{output}: this is part of the input {path}: name another output")
        _refuse_read_only(output)


def _is_same(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return False


def _is_read_with_folder(file: Path, folder: Path) -> bool:
    if file.is_dir() or file.resolve().suffix.lower() in _REPORT_SUFFIXES:
        return False
    return not zipfile.is_zipfile(file) and any(
        _is_same(file, Path(parent, name)) for parent, _, names in os.walk(folder) for name in names
    )


def _refuse_read_only(path: Path) -> None:
    # A rename needs only the folder's permission, so it would get round the file's.
    if path.is_file() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only", str(path))


@contextlib.contextmanager
def writing(path: StrPath) -> Iterator[None]:
    """Turns any library's report of a full disk into an `OSError` that names `path`."""
    try:
        yield
    except Exception as error:
        says_where = isinstance(error, InputError) or getattr(error, "filename", None)
        if says_where or not (code := _no_room_code(error)):
            raise
        raise OSError(code, os.strerror(code), os.fspath(path)) from error


def _no_room_code(error: BaseException | None) -> int | None:
    """Finds a full disk's code in a chain of errors. TensorFlow and HDF5 give only its text."""
    while error is not None:
        for code in _NO_ROOM:
            if os.strerror(code) in str(error):
                return code
        if isinstance(error, OSError) and " requested and " in str(error):
            return errno.ENOSPC  # NumPy says only how much of an array it could write.
        error = error.__context__
    return None


@contextlib.contextmanager
def atomic_path(path: StrPath) -> Iterator[Path]:
    """Yields a private scratch path, whose file or folder replaces `path` if the block succeeds.

    A file keeps its permissions, and a link stays a link. A device or a pipe is written to.
    """
    path = Path(path)
    with writing(path), _copied_to(path) if _is_stream(path) else _renamed_to(path) as scratch:
        yield scratch


def _is_stream(path: Path) -> bool:
    is_special = path.exists() and not (path.is_file() or path.is_dir())
    return is_special or _descriptor(path) is not None


def _descriptor(path: Path) -> int | None:
    """Gives the file descriptor that a name such as /dev/stdout stands for, or None."""
    if path.parent in (Path("/dev/fd"), Path("/proc/self/fd")) and path.name.isdecimal():
        return int(path.name)
    return {"/dev/stdout": 1, "/dev/stderr": 2}.get(str(path))


@contextlib.contextmanager
def _copied_to(stream: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="tlstm-") as folder:
        with writing(folder):
            yield (scratch := Path(folder, stream.name))
        # Reopening a redirected descriptor would lose its position in the file.
        number = _descriptor(stream)
        file = stream.open("wb") if number is None else os.fdopen(os.dup(number), "wb")
        with file, scratch.open("rb") as content:
            shutil.copyfileobj(content, file)


@contextlib.contextmanager
def _renamed_to(path: Path) -> Iterator[Path]:
    _refuse_read_only(path)
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    prefix = ".tlstm-"
    try:
        # Only its owner can enter this folder, whatever the mode of the file in it.
        with tempfile.TemporaryDirectory(prefix=prefix, dir=target.parent) as folder:
            yield (scratch := Path(folder, target.name))
            if scratch.is_file():
                with scratch.open("rb+") as file:
                    os.fsync(file.fileno())
                if target.is_file():
                    _copy_permissions(target, scratch)
            scratch.replace(target)
    except OSError as error:
        if str(error.filename).startswith(str(target.parent / prefix)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def _copy_permissions(old: Path, new: Path) -> None:
    status = old.stat()
    if hasattr(os, "chown"):
        # One at a time: a member may set the group, but only root may set the owner.
        for owner, group in [(-1, status.st_gid), (status.st_uid, -1)]:
            with contextlib.suppress(OSError):
                os.chown(new, owner, group)
    with contextlib.suppress(PermissionError):  # A FAT disk has no modes.
        shutil.copystat(old, new)  # This takes access lists along, but also the old date.
        os.utime(new)
        if new.stat().st_gid != status.st_gid:
            # What the old group was allowed does not pass to another.
            new.chmod(stat.S_IMODE(status.st_mode) & ~stat.S_IRWXG)


def file_checksum(path: Path) -> str:
    """Gives the SHA-256 of a file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(*parts: object) -> str:
    """Hashes values into a short name. Paths count by their files' bytes, and all else as JSON."""
    encoded = json.dumps(parts, sort_keys=True, default=file_checksum).encode()
    return hashlib.sha256(encoded).hexdigest()[:24]


def seal_path(path: Path) -> Path:
    """Gives the path where `seal` keeps its checksums: inside a folder, or beside a file."""
    return path / _SEAL_SUFFIX if path.is_dir() else path.with_name(path.name + _SEAL_SUFFIX)


def seal(path: Path) -> None:
    """Records the checksum of a file, or of every file in a folder, for `is_intact`."""
    record = seal_path(path)
    files = [p for p in path.rglob("*") if p.is_file() and p != record] if path.is_dir() else [path]
    checksums = {file.relative_to(record.parent).as_posix(): file_checksum(file) for file in files}
    with atomic_path(record) as scratch:
        scratch.write_text(json.dumps(checksums, sort_keys=True))


def is_intact(path: Path) -> bool:
    """Tells whether a file or folder was sealed, and all that it held then is unchanged."""
    record = seal_path(path)
    try:
        checksums = dict(json.loads(record.read_bytes()))
        return all(file_checksum(record.parent / name) == sha for name, sha in checksums.items())
    except (OSError, ValueError, TypeError):
        return False


def discard(path: Path) -> None:
    """Removes a file or folder with its seal, if it is there."""
    seal_path(path).unlink(missing_ok=True)
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def cache_dir() -> Path:
    """Gives the cache folder: `$TLSTM_CACHE`, or else one in the user's cache."""
    return Path(os.environ.get("TLSTM_CACHE") or platformdirs.user_cache_dir("tlstm-keras"))


def writable_cache_path(name: str) -> Path:
    """Gives the path for the entry `name`: in the cache if it is writable, or else temporary."""
    path = cache_dir() / name
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        if os.access(path.parent, os.W_OK):
            return path
    path = _temporary_cache(cache_dir()) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


@functools.cache
def _temporary_cache(unwritable: Path) -> Path:
    log.warning("%s: cannot write to the cache, so this run's work will not be kept", unwritable)
    folder = tempfile.mkdtemp(prefix="tlstm-cache-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def cached(
    name: str, build: Callable[[Path], object], check: Callable[[Path], bool] | None = None
) -> Path:
    """Gives the path of the cache entry `name`. `build` writes it first if missing or damaged.

    Of two processes that want the same entry, one builds it and the other waits.

    Args:
        check: tells a good entry from a bad one, where the caller can. By default a seal does.
    """

    def is_good(path: Path) -> bool:
        return os.access(path, os.R_OK) and (check or _is_whole)(path)

    if is_good(path := cache_dir() / name):
        return path
    path = writable_cache_path(name)
    with filelock.FileLock(f"{path}.lock"):
        if not is_good(path):
            if path.exists():
                log.warning("%s: this cache entry is damaged, so it is made again", path)
            with atomic_path(path) as scratch:
                build(scratch)
                discard(path)
            if check is None:
                seal(path)
    return path


def _is_whole(entry: Path) -> bool:
    if seal_path(entry).exists():
        return is_intact(entry)
    # An entry with no seal is kept if it is a sound zip file, which has checksums of its own.
    # Models and parses are such files, and are slow to make again.
    try:
        with zipfile.ZipFile(entry) as archive:
            return archive.testzip() is None
    except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error):
        return False
