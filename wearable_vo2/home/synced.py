"""The history of what was synced into the home.

`workouts/` holds the files. `synced.json` lists each file and fact once, and each sync with the ranges of those lists
that it brought. What counts is whatever a counted sync brought, so any sync can be taken back and restored. The index
is replaced in one step, after the files are safely written, so it never names a file that is not whole.
"""

# ruff: noqa: PTH100, PTH116

import json
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from wearable_vo2.errors import InputError
from wearable_vo2.facts import Facts
from wearable_vo2.sources.source import Labels, Source, cause_of, file_name, stamp_of

VERSION = 2
INDEX = "synced.json"
WORKOUTS = "workouts"

_INDEX_BEFORE_THE_LAST_SYNC = "synced.before.json"  # in version 1
_STORED_NAME = r"\d{4}-\d\d-\d\d-[0-9a-f]{12}(\.\w+)?\.(gz|npz)"
_DAYS = ("day", "birth_date", "as_of", "first_day", "last_day")
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)

_Item = TypeVar("_Item")
Ranges = Sequence[Sequence[int]]  # each from a first position to just past the last
State = Literal["counted", "taken back", "held back"]
SyncedBy = Literal["command", "upload", ""]


class StoredFile(NamedTuple):
    stored: str  # its name in `workouts/`
    name: str  # the one that it came with
    labels: Labels | None = None


class Sync(NamedTuple):
    number: int
    state: State
    when: datetime | None = None  # None if version 1 recorded it
    by: SyncedBy = ""
    paths: Sequence[str] = ()  # their last parts, or the files that are held back; of many, the first and how many more
    workouts: int = 0  # those that the home did not have at the time
    first_day: date | None = None  # of those
    last_day: date | None = None
    new_facts: int = 0
    doubt: str = ""  # why it was held back
    as_of: date = date.min  # the last workout of its exports: of two that label a workout, the newer is right
    files: Ranges = ()  # all that it brought, whether new or not
    facts: Ranges = ()
    turn: int = 0  # the higher, the later it was taken or held back


class Synced(NamedTuple):
    home: Path
    syncs: list[Sync]
    files: list[StoredFile]
    facts: list[Facts]

    @property
    def export(self) -> str:
        """What its sources have as their export, since all that was synced is one athlete's."""
        return os.path.abspath(self.home / INDEX)

    @property
    def next_turn(self) -> int:
        return 1 + max((sync.turn for sync in self.syncs), default=0)

    def counted_files(self) -> list[StoredFile]:
        """One for each name: with the newest labels or, if it has none, the last that was stored."""
        by_age = sorted(self._counted(), key=lambda sync: sync.as_of)
        files = [file for brought in _last_brought(self.files, [sync.files for sync in by_age]) for file in brought]
        counted = set(files)
        plain = [file for file in self.files if not file.labels and file in counted]
        return sorted({file.name: file for file in plain + [file for file in files if file.labels]}.values())

    def counted_facts(self) -> list[list[Facts]]:
        """By the sync that last brought them, the newest last."""
        return _last_brought(self.facts, [sync.facts for sync in self._counted()])

    def sources(self) -> list[Source]:
        """All that counts. Files that version 1 took in were never checked for whose they are, so have no export."""
        export, folder = self.export, os.path.abspath(self.home / WORKOUTS)
        files = [_source(file, folder, "" if file.name == file.stored else export) for file in self.counted_files()]
        tables = enumerate(self.counted_facts())
        return files + [Source(INDEX, "", f"{export} {n}", "table", export=export, carried=f) for n, f in tables]

    def source(self, file: StoredFile) -> Source:
        return _source(file, os.path.abspath(self.home / WORKOUTS), self.export)

    def with_sync(self, sync: Sync, files: Iterable[StoredFile], facts: Iterable[Facts]) -> "Synced":
        all_files, file_ranges = _extended(self.files, files)
        all_facts, fact_ranges = _extended(self.facts, facts)
        sync = sync._replace(number=len(self.syncs) + 1, files=file_ranges, facts=fact_ranges)
        return Synced(self.home, [*self.syncs, sync], all_files, all_facts)

    def with_changed(self, sync: Sync) -> "Synced":
        return self._replace(syncs=[sync if other.number == sync.number else other for other in self.syncs])

    def _counted(self) -> list[Sync]:
        return [sync for sync in self.syncs if sync.state == "counted"]


def has_synced(home: Path) -> bool:
    return bool(load_synced(home).counted_files())


def is_stored_file(path: str) -> bool:
    """Whether `sync` wrote it, counted or not."""
    return bool(re.search(rf"(^|[/\\]){WORKOUTS}[/\\]({_STORED_NAME})$", path))


def load_synced(home: Path) -> Synced:
    """Raises InputError if the index is damaged or from a later release."""
    path = home / INDEX
    try:
        index = json.loads(path.read_bytes())
        if index["version"] > VERSION:
            raise InputError(f"{path}: written by a newer wearable-vo2 (format {index['version']}); upgrade to use it")
        if index["version"] == 1:
            return _from_version_1(home, index)
        files = [_file(**row) for row in index["files"]]
        synced = Synced(home, list(map(_sync, index["syncs"])), files, [Facts(**_dated(r)) for r in index["facts"]])
        for sync in synced.syncs:
            _check_ranges(sync.files, len(synced.files))
            _check_ranges(sync.facts, len(synced.facts))
    except (FileNotFoundError, NotADirectoryError):
        return Synced(home, [], [], [])
    except _DAMAGE:
        raise InputError(
            f"{path}: damaged. Restore it from a backup, or delete it and sync {home / WORKOUTS} and your exports again"
        ) from None
    return synced


def save_synced(synced: Synced) -> None:
    from wearable_vo2.saving import write_atomically

    files = [{"stored": stored, "came_as": name} | _stated(labels or Labels()) for stored, name, labels in synced.files]
    syncs, facts = list(map(_stated, synced.syncs)), list(map(_stated, synced.facts))
    index = {"version": VERSION, "syncs": syncs, "files": files, "facts": facts}
    write_atomically(synced.home / INDEX, json.dumps(index, default=lambda moment: moment.isoformat()).encode())
    with suppress(OSError):  # the history now holds all that it did
        (synced.home / _INDEX_BEFORE_THE_LAST_SYNC).unlink()


def _source(file: StoredFile, folder: str, export: str) -> Source:
    path = f"{folder}{os.sep}{file.stored}"
    try:
        stamp = stamp_of(path, os.stat(path))
    except OSError as error:
        return Source(file.name, path, path, problem=f"its copy is lost ({cause_of(error)}); sync its source again")
    vendor = "apple" if file.stored.endswith(".npz") else ""
    return Source(file.name, path, stamp, "workout", labels=file.labels, export=export, vendor=vendor)


def _last_brought(rows: Sequence[_Item], ranges_by_sync: Sequence[Ranges]) -> list[list[_Item]]:
    """For each sync that was the last to bring any rows, those rows."""
    last = [-1] * len(rows)
    for place, ranges in enumerate(ranges_by_sync):
        for first, end in ranges:
            last[first:end] = [place] * (end - first)
    brought: dict[int, list[_Item]] = {}
    for place, row in zip(last, rows, strict=True):
        brought.setdefault(place, []).append(row)
    return [brought[place] for place in sorted(brought) if place >= 0]


def _extended(rows: Sequence[_Item], brought: Iterable[_Item]) -> tuple[list[_Item], Ranges]:
    """The rows with any new ones at the end, and where those brought are among them."""
    places = {row: place for place, row in enumerate(rows)}
    own = {places.setdefault(row, len(places)) for row in brought}
    firsts = sorted(place for place in own if place - 1 not in own)
    ends = sorted(place + 1 for place in own if place + 1 not in own)
    return list(places), [[first, end] for first, end in zip(firsts, ends, strict=True)]


def _check_ranges(ranges: Ranges, rows: int) -> None:
    if not all(isinstance(first + end, int) and 0 <= first < end <= rows for first, end in ranges):
        raise ValueError


def _stated(record: Any) -> dict[str, Any]:
    defaults = record._field_defaults
    return {name: value for name, value in record._asdict().items() if name not in defaults or value != defaults[name]}


def _dated(row: dict[str, Any]) -> dict[str, Any]:
    return row | {name: date.fromisoformat(row[name]) for name in _DAYS if name in row}


def _file(stored: str, came_as: str, **labels: Any) -> StoredFile:
    return StoredFile(file_name(stored), str(came_as), Labels(**labels) if labels else None)


def _sync(row: dict[str, Any]) -> Sync:
    return Sync(**_dated(row))._replace(when=datetime.fromisoformat(row["when"]) if "when" in row else None)


def _from_version_1(home: Path, index: dict[str, Any]) -> Synced:
    """It knew the home as it was and as it had been before the last sync, so those become two syncs."""
    synced, workouts, facts = Synced(home, [], [], []), index["workouts"], index["facts"]
    with suppress(OSError, *_DAMAGE):
        earlier = json.loads((home / _INDEX_BEFORE_THE_LAST_SYNC).read_bytes())
        if earlier["workouts"].keys() <= workouts.keys():
            synced = _with_version_1_sync(synced, earlier["workouts"], earlier["facts"])
            known_facts = set(map(repr, earlier["facts"]))
            workouts = {name: row for name, row in workouts.items() if earlier["workouts"].get(name) != row}
            facts = [row for row in facts if repr(row) not in known_facts]
    return _with_version_1_sync(synced, workouts, facts)


def _with_version_1_sync(synced: Synced, workouts: dict[str, Any], fact_rows: list[Any]) -> Synced:
    rows = {file_name(name): _dated(row) for name, row in workouts.items()}
    as_of = [row.pop("as_of", date.min) for row in rows.values()] + [sync.as_of for sync in synced.syncs]
    days = [date.fromisoformat(name[:10]) for name in rows.keys() - {file.stored for file in synced.files}]
    sync = Sync(0, "counted", workouts=len(days), new_facts=len(fact_rows), as_of=max(as_of, default=date.min))
    sync = sync._replace(first_day=min(days, default=None), last_day=max(days, default=None))
    facts = [Facts(**_dated(row)) for row in fact_rows]
    facts = [fact._replace(day=fact.day or sync.last_day) for fact in facts]
    files = [_file(name, name, **row) for name, row in rows.items()]
    return synced.with_sync(sync, files, facts) if files or facts else synced
