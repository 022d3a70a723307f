"""How anything is written to disk: whole or not at all, and by one process at a time."""

import errno
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wearable_vo2.errors import InputError

_DRAFT_SUFFIX = ".part"
_LONGEST_WRITE_S = 600
_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
_WAITS_FOR_A_READER_S = (0.02, 0.1, 0.3, 0.6, 1.0)
_ON_WINDOWS = os.name == "nt"


class SaveError(InputError, OSError):
    """The system would not let a file be written."""

    def __init__(self, path: Path, cause: OSError) -> None:
        why = "the disk is full" if cause.errno in _NO_ROOM else (cause.strerror or str(cause)).lower()
        super().__init__(f"cannot write {path}: {why}. What was saved before is unchanged", "not_saved")
        self.errno = cause.errno


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file that only its owner can read. A kill or a full disk leaves the old content whole."""
    with _saving(path):
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name[:40]}.", suffix=_DRAFT_SUFFIX)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            _replace(Path(draft), path)
        finally:
            Path(draft).unlink(missing_ok=True)


def remove_drafts(folder: Path, of: str = "") -> None:
    """What a kill left: of the files whose names begin so, whose lock the caller holds, and of any long ago."""
    for draft in folder.glob(f".*{_DRAFT_SUFFIX}"):
        with suppress(OSError):
            if draft.name.startswith(f".{of}") or time.time() - draft.stat().st_mtime > _LONGEST_WRITE_S:
                draft.unlink()


@contextmanager
def locked(lock_path: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """The system releases the lock of a killed process, so waiting is safe. `on_wait` is called each second."""
    from filelock import FileLock, Timeout  # slow to import

    lock = FileLock(lock_path, mode=0o600)
    while True:
        with _saving(lock_path), suppress(Timeout):
            lock.acquire(timeout=1)
            break
        on_wait()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _saving(path: Path) -> Iterator[None]:
    try:
        for folder in reversed([each for each in path.parents[:2] if not each.is_dir()]):
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        yield
    except OSError as error:
        raise SaveError(path, error) from None


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses for as long as any reader, a virus scanner among them, has either file open."""
    for wait_s in _WAITS_FOR_A_READER_S if _ON_WINDOWS else ():
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(wait_s)
    draft.replace(path)
