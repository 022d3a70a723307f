"""Reading a zip's members one by one, in any process."""

import os
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import IO

from wearable_vo2.errors import UnreadableError

# From the format's specification, PKWARE's APPNOTE.TXT, 4.3.14 to 4.4.4.
_ENCRYPTED = 0x1
_END, _ZIP64_END, _ZIP64_LOCATOR = b"PK\x05\x06", b"PK\x06\x06", b"PK\x06\x07"
_ZIP64_COUNT = struct.Struct("<32xQ")
_LOCATOR_BYTES = 20
_TAIL_BYTES = 1 << 17  # holds the end records, even after the longest comment


def members_of(path: str) -> list[zipfile.ZipInfo]:
    return _archive(path, os.getpid()).infolist()


@contextmanager
def opened_member(path: str, place: int) -> Iterator[tuple[IO[bytes], int]]:
    archive = _archive(path, os.getpid())
    member = archive.infolist()[place]
    if member.flag_bits & _ENCRYPTED:
        raise UnreadableError("protected by a password; unpack the zip first")
    # Python cannot bound the memory that other methods take.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableError("zipped by a method other than Deflate; unpack the zip first")
    try:
        with archive.open(member) as content:
            yield content, member.file_size
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError):
        raise OSError("damaged inside its zip") from None  # not the member's own fault, so it is never cached


def close_all() -> None:
    _archive.cache_clear()


def declared_count(path: str) -> int:
    """How many files a very large zip says it has, known before its directory fills the memory. 0 for a small one."""
    with Path(path).open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
        tail = file.read()
    locator = tail.rfind(_END) - _LOCATOR_BYTES
    if locator >= 0 and tail.startswith(_ZIP64_LOCATOR, locator):
        with suppress(ValueError, struct.error):
            return int(_ZIP64_COUNT.unpack_from(tail, tail.rindex(_ZIP64_END, 0, locator))[0])
    return 0


@lru_cache(maxsize=4)
def _archive(path: str, process_id: int) -> zipfile.ZipFile:
    """Kept open, since its directory is slow to load. A forked process needs its own, or both would seek in one."""
    try:
        return zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise UnreadableError("not a whole zip; if it was downloaded, download it again") from None
