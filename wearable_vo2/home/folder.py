"""Where the home is, and how anything is written into it."""

import errno
import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

_NO_ROOM = "there is no room on the disk, so this was not saved; free some space and try again"
_WAITS_FOR_A_READER_S = (0.01, 0.05, 0.2, 0.5, 1.0)


def home_folder(chosen: str | Path | None = None) -> Path:
    """The chosen folder, else `WEARABLE_VO2_HOME`, else the platform's user data folder. It may not exist yet."""
    folder = chosen or os.environ.get("WEARABLE_VO2_HOME")
    return Path(folder).expanduser() if folder else platformdirs.user_data_path("wearable-vo2", appauthor=False)


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file that only its owner can read. A kill or a full disk leaves the old content whole.

    An OSError names this file, and a full disk in plain words.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            replace_file(Path(draft), path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        cause = _NO_ROOM if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else error.strerror
        raise OSError(error.errno, cause, str(path)) from None


def replace_file(source: Path, target: Path) -> None:
    """Windows refuses while a reader or a virus scanner holds the target, which is seldom for long."""
    for wait_s in _WAITS_FOR_A_READER_S:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(wait_s)
    source.replace(target)
