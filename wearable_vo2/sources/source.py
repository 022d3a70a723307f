"""One thing to read, wherever it lives."""

import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from typing import IO, Any, Literal, NamedTuple

from wearable_vo2.errors import UnreadableError
from wearable_vo2.limits import MAX_FILE_BYTES

SourceKind = Literal[
    "workout",  # named like a workout file
    "unknown",  # only its content can tell
    "table",  # what an export says of the athlete
    "zip",
    "bundle",  # a vendor's own file of many workouts
    "part",  # one workout of a bundle
]
CONTAINERS = ("zip", "bundle")


class Labels(NamedTuple):
    """What an export says of a workout, beside the workout's own file."""

    sport: str = ""  # empty defers to the file
    name: str = ""
    indoor: bool = False
    assisted: bool = False
    estimated_power: bool = False
    air_temperature_c: float | None = None
    weight_kg: float | None = None
    race: bool = False


class Source(NamedTuple):
    """Small enough to hand to a worker process."""

    name: str  # the path, continued through any zips
    path: str  # of the file on disk that holds it
    stamp: str  # changes whenever the content does
    kind: SourceKind = "unknown"
    member: int | None = None  # its place in the directory of `path`, if that is a zip
    named: bool = False  # the user pointed at this very file, so it is reported even if it is foreign
    labels: Labels | None = None
    export: str = ""  # how the names of all sources in its vendor's export begin
    vendor: str = ""  # the module that reads it, if the readers cannot
    carried: Any = None  # whatever that module needs for it; for a table that has been read, its facts
    problem: str = ""  # why it cannot be read, if that is already known
    passing: bool = False  # the problem lies with the system, and may be gone next time

    @property
    def key(self) -> str:
        """Equal for two sources only if reading them gives the same result."""
        return f"{self.vendor} {self.kind} {self.stamp} {self.labels}"


def stamp_of(path: str, status: os.stat_result) -> str:
    return f"{path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def joint_stamp(sources: Iterable[Source]) -> int:
    return zlib.crc32(repr([source.stamp for source in sources]).encode())


def comparable(name: str) -> str:
    """The same however the system that wrote it spells paths."""
    return name.replace("\\", "/").lower()


def file_name(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2]


def local_day(unix_s: float, utc_offset_s: int | None) -> date:
    """Taken in UTC where the offset is unknown, which is near enough for dating a weight."""
    return date(1970, 1, 1) + timedelta(seconds=unix_s + (utc_offset_s or 0))


def cause_of(error: Exception) -> str:
    """The failure in words that read well after a file's name."""
    return error.strerror.lower() if isinstance(error, OSError) and error.strerror else str(error)


@contextmanager
def opened(source: Source) -> Iterator[tuple[IO[bytes], int]]:
    """The content and its size in bytes. Raises OSError or UnreadableError, also while it is being read."""
    if source.member is None:
        with open(source.path, "rb") as file:  # noqa: PTH123
            yield file, os.fstat(file.fileno()).st_size
    else:
        from wearable_vo2.sources.zips import opened_member

        with opened_member(source.path, source.member) as member:
            yield member


def head_of(source: Source, size_bytes: int) -> bytes:
    with opened(source) as (content, _):
        return content.read(size_bytes)


def glance_at(source: Source) -> bytes:
    """Enough to tell what a file is. Nothing if it cannot be read: that is reported once it is read in full."""
    with suppress(OSError, UnreadableError):
        return head_of(source, 1 << 16)
    return b""


def content_of(source: Source) -> bytes:
    with opened(source) as (content, size_bytes):
        if size_bytes > MAX_FILE_BYTES:
            raise UnreadableError(f"larger than the limit of {MAX_FILE_BYTES / 1e6:g} MB for one file")
        return content.read(size_bytes)
