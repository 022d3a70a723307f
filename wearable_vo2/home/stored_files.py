"""Writing workout files into the home. A file is named after its content, so writing it twice does no harm."""

import hashlib
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from wearable_vo2.deflate import gzip
from wearable_vo2.errors import UnreadableError
from wearable_vo2.home.folder import write_atomically
from wearable_vo2.home.synced import WORKOUTS
from wearable_vo2.progress import Progress
from wearable_vo2.sources.layout import vendor_named
from wearable_vo2.sources.source import Source, cause_of, content_of
from wearable_vo2.workers import in_parallel

_GZIP_MAGIC = b"\x1f\x8b"
_FORMAT_SUFFIX = re.compile(r"(\.(?:fit|gpx|tcx|json))(?:\.gz)?$")


def store_all(workouts: Sequence[tuple[Source, float]], home: Path, progress: Progress) -> list[str | UnreadableError]:
    """Store each source, given with its start as Unix time, and return its name in `workouts/` or why it has none."""
    names = []
    for name in in_parallel(lambda workout: _store(workout[0], workout[1], home), workouts, threads=True):
        names.append(name)
        progress("Storing workouts", len(names), len(workouts))
    return names


def remove_drafts(home: Path) -> None:
    """What a killed sync left half written. Only safe while no other sync runs."""
    for draft in (home / WORKOUTS).glob(".*.part"):
        draft.unlink(missing_ok=True)


def _store(source: Source, start_unix_s: float, home: Path) -> str | UnreadableError:
    try:
        content, suffix = _stored_form(source)
    except (OSError, UnreadableError) as error:
        return UnreadableError(f"{source.name}: {cause_of(error)}")
    start = datetime.fromtimestamp(start_unix_s, UTC)
    name = f"{start:%Y-%m-%d}-{hashlib.sha256(content).hexdigest()[:12]}{suffix}"
    write_atomically(home / WORKOUTS / name, content)
    return name


def _stored_form(source: Source) -> tuple[bytes, str]:
    """The original, gzipped; or a record of a workout that has no file of its own."""
    if source.kind == "part" or source.name.endswith(".npz"):
        return vendor_named(source.vendor).pack(source)
    content = content_of(source)
    known_format = _FORMAT_SUFFIX.search(source.name.lower())
    packed = content if content.startswith(_GZIP_MAGIC) else gzip.compress(content, mtime=0)
    return packed, (known_format[1] if known_format else "") + ".gz"
