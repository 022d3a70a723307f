"""Digests kept from earlier runs. The cache is disposable: whatever goes wrong with it only costs time."""

import marshal
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import date
from functools import cache
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from wearable_vo2.facts import Facts
from wearable_vo2.intake.logbook import Digest, LogEntry
from wearable_vo2.method.filters import Filters
from wearable_vo2.quality.summary import Summary
from wearable_vo2.sources.source import Source

MAX_BYTES = 400 * 10**6  # room for a team of 25,000 workouts, also in zips, whose digests are kept twice

_FILLED_BY = ("readers", "quality", "sources", "intake", "method")  # and the modules at the top of the package
_KEYS_PER_QUERY = 900
_PLAIN = frozenset((float, int, bool, str, bytes, type(None)))
_LOCK_WAIT_S = 1.0
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


def cache_file() -> Path:
    moved = os.environ.get("XDG_CACHE_HOME")  # honoured on every system, which platformdirs does not do
    folder = Path(moved, "wearable-vo2") if moved else platformdirs.user_cache_path("wearable-vo2", appauthor=False)
    return folder / "outcomes.sqlite"


def recall(sources: Sequence[Source], filters: Filters) -> list[list[Digest]]:
    """The digests of each source, or none."""
    keys = _keys(sources, filters)
    found = {}
    with suppress(sqlite3.Error, OSError), _database() as database:
        for first in range(0, len(keys), _KEYS_PER_QUERY):
            some = keys[first : first + _KEYS_PER_QUERY]
            query = f"SELECT key, value, checksum FROM outcomes WHERE key IN ({','.join('?' * len(some))})"
            for key, value, checksum in database.execute(query, some):
                if isinstance(value, bytes) and checksum == _checksum(key, value):
                    found[key] = value
    return [_decoded(found[key], source) if key in found else [] for key, source in zip(keys, sources, strict=True)]


def remember(read: Iterable[tuple[Source, list[Digest]]], filters: Filters) -> None:
    lasting = [(source, digests) for source, digests in read if not any(digest.passing for digest in digests)]
    encoded = zip(_keys([source for source, _ in lasting], filters), starmap(_encoded, lasting), strict=True)
    with suppress(sqlite3.Error, OSError), _database() as database:
        _forget_the_oldest_if_full(database)
        rows = ((key, value, _checksum(key, value)) for key, value in encoded)
        database.executemany("INSERT OR REPLACE INTO outcomes VALUES (?, ?, ?)", rows)


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """One transaction. A damaged file is deleted, so that the next one starts afresh."""
    path = cache_file()
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        with closing(sqlite3.connect(path, timeout=_LOCK_WAIT_S)) as database, database:
            database.execute("PRAGMA synchronous = OFF")  # each row has a checksum instead
            database.execute("CREATE TABLE IF NOT EXISTS outcomes (key BLOB PRIMARY KEY, value BLOB, checksum INTEGER)")
            yield database
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "SQLITE_CORRUPT").startswith(_DAMAGED):
            path.unlink(missing_ok=True)
        raise


def _forget_the_oldest_if_full(database: sqlite3.Connection) -> None:
    pages, free_pages, page_bytes = (
        database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
    )
    if (pages - free_pages) * page_bytes > MAX_BYTES:
        oldest_half = "SELECT rowid FROM outcomes ORDER BY rowid LIMIT (SELECT count(*) / 2 + 1 FROM outcomes)"
        database.execute(f"DELETE FROM outcomes WHERE rowid IN ({oldest_half})")


def _checksum(key: bytes, value: bytes) -> int:
    """Fails for a damaged row, and for one that other code wrote."""
    return zlib.crc32(value, zlib.crc32(key, _code_fingerprint()))


@cache
def _code_fingerprint() -> int:
    package = Path(__file__).parent.parent
    files = list(package.glob("*.py"))
    for part in _FILLED_BY:
        for folder, subfolders, names in os.walk(package / part):
            subfolders[:] = set(subfolders) - {"__pycache__"}
            files += (Path(folder, name) for name in names)
    return zlib.crc32(b"".join(file.read_bytes() for file in sorted(files, key=str)), marshal.version)


def _keys(sources: Sequence[Source], filters: Filters) -> list[bytes]:
    method = zlib.crc32(repr(filters).encode())
    return [f"{method} {source.key}".encode(errors="surrogatepass") for source in sources]


def _encoded(source: Source, digests: list[Digest]) -> bytes:
    """Names are kept from the source's own name on, since the same source may be reached by another."""
    return marshal.dumps(
        [
            (
                file.removeprefix(source.name),
                export.removeprefix(source.name) if export.startswith(source.name) else None,
                [(summary and _plain(summary), *rest) for _, summary, *rest in entries],
                list(map(_plain, facts)),
                routine,
                recording,
                race_starts,
            )
            for file, export, entries, facts, routine, recording, race_starts, _ in digests
        ]
    )


def _plain(values: Sequence[Any]) -> list[Any]:
    """Marshal knows neither dates nor numpy's numbers."""
    return [v if type(v) in _PLAIN else v.toordinal() if isinstance(v, date) else _native(v) for v in values]


def _native(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _decoded(value: bytes, source: Source) -> list[Digest]:
    return [
        Digest(
            source.name + file,
            source.export if export is None else source.name + export,
            [LogEntry(source.name + file, summary and Summary._make(summary), *rest) for summary, *rest in entries],
            [
                Facts(day and date.fromordinal(day), sex, born and date.fromordinal(born), *rest)
                for day, sex, born, *rest in facts
            ],
            routine,
            recording,
            race_starts,
        )
        for file, export, entries, facts, routine, recording, race_starts in marshal.loads(value)
    ]
