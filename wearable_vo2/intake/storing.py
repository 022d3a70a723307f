"""Writing the files of a sync into the home. Every distinct recording is stored, so no judgement can lose one."""

import hashlib
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wearable_vo2.deflate import GZIP_MAGIC, gzip
from wearable_vo2.errors import UnreadableError
from wearable_vo2.home.synced import WORKOUTS, StoredFile, Synced
from wearable_vo2.intake import cache
from wearable_vo2.intake.logbook import Digest, shown_name
from wearable_vo2.method.filters import Filters
from wearable_vo2.progress import Progress
from wearable_vo2.saving import write_atomically
from wearable_vo2.sources.layout import vendor_named
from wearable_vo2.sources.source import Source, cause_of, content_of, local_day
from wearable_vo2.workers import in_parallel

_FORMAT_SUFFIX = re.compile(r"(\.(?:fit|gpx|tcx|json))(?:\.gz)?$")


class Arrival(NamedTuple):
    """One file of a sync."""

    source: Source
    digest: Digest
    name: str  # from the given file or folder down, with nothing of where that was


def store(
    arrivals: Sequence[Arrival], synced: Synced, replaced: dict[str, StoredFile], progress: Progress
) -> tuple[dict[str, StoredFile], list[str]]:
    """The stored file of each recording, and a note on each that can no longer be read.

    One that replaces another keeps its name. The copies are cached, so that they need no second decoding.
    """
    names = {file.stored: file.name for file in synced.files}
    taken = set(names.values())
    files, failures, copies = {}, [], []
    results = in_parallel(partial(_write, synced.home), arrivals, threads=True)
    for done, (stored, (source, digest, came_as)) in enumerate(zip(results, arrivals, strict=True), 1):
        progress("Storing workouts", done, len(arrivals))
        if isinstance(stored, UnreadableError):
            failures.append(shown_name(f"{source.name}: {stored}"))
            continue
        poorer = replaced.get(digest.recording)
        name = poorer.name if poorer else names.get(stored) or _unused(came_as, taken)
        taken.add(name)
        files[digest.recording] = StoredFile(stored, name)
        copy = synced.source(StoredFile(stored, name, source.labels))
        copies.append((copy, [digest._replace(file=name, export=copy.export)]))
    cache.remember(copies, Filters())
    return files, failures


def _unused(name: str, taken: set[str]) -> str:
    folder, slash, last = name.rpartition("/")
    stem, dot, suffix = last.partition(".")
    number = 1
    while name in taken:
        number += 1
        name = f"{folder}{slash}{stem} ({number}){dot}{suffix}"
    return name


def _write(home: Path, arrival: Arrival) -> str | UnreadableError:
    """Its name in `workouts/`, or why it can no longer be read. The name is a hash, so a repeat does no harm."""
    try:
        content, suffix = _stored_form(arrival.source)
    except (OSError, UnreadableError) as error:
        return UnreadableError(cause_of(error))
    day = local_day(arrival.digest.summaries[0].start_unix_s, 0)
    name = f"{day}-{hashlib.sha256(content).hexdigest()[:12]}{suffix}"
    write_atomically(home / WORKOUTS / name, content)
    return name


def _stored_form(source: Source) -> tuple[bytes, str]:
    """The original, gzipped; or what its vendor's module makes of a workout that has no file of its own."""
    if source.vendor and hasattr(vendor := vendor_named(source.vendor), "pack"):
        return vendor.pack(source)
    content = content_of(source)
    known_format = _FORMAT_SUFFIX.search(source.name.lower())
    packed = content if content.startswith(GZIP_MAGIC) else gzip.compress(content, mtime=0)
    return packed, (known_format[1] if known_format else "") + ".gz"
