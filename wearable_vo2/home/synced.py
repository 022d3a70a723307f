"""The workouts and facts that were synced into the home.

`workouts/` holds the files, and `synced.json` says which of them count and what their exports said. The index is
replaced in one step, after the files are safely written, so it never names a file that is not whole. The index that
it replaced is kept, so that the last sync can be taken back.
"""

import json
import os
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from wearable_vo2.errors import InputError
from wearable_vo2.facts import Facts
from wearable_vo2.home.folder import write_atomically
from wearable_vo2.sources.source import Labels, Source, cause_of, file_name, stamp_of

VERSION = 1
INDEX = "synced.json"
EARLIER_INDEX = "synced.before.json"
WORKOUTS = "workouts"

_DATES = ("day", "birth_date")


class Labelling(NamedTuple):
    labels: Labels
    as_of: date  # the last workout of the export that said so


class Synced(NamedTuple):
    home: Path
    files: dict[str, Labelling | None]  # by name in `workouts/`
    facts: list[Facts]

    def sources(self) -> list[Source]:
        """In order of name."""
        return [self.source(name, said.labels if said else None) for name, said in sorted(self.files.items())]

    def source(self, name: str, labels: Labels | None) -> Source:
        path = os.path.abspath(f"{self.home}/{WORKOUTS}/{name}")  # noqa: PTH100
        vendor = "apple" if name.endswith(".npz") else ""
        try:
            return Source(path, path, stamp_of(path, os.stat(path)), "workout", labels=labels, vendor=vendor)  # noqa: PTH116
        except OSError as error:
            return Source(path, path, path, "workout", problem=f"{cause_of(error)}; sync its source again")


def load_synced(home: Path) -> Synced:
    """Raises InputError if the index is damaged or from a later release."""
    path = home / INDEX
    try:
        index = json.loads(path.read_bytes())
        if index["version"] > VERSION:
            raise InputError(f"{path}: written by a newer wearable-vo2 (format {index['version']}); upgrade to use it")
        files = {file_name(name): _labelling(row) for name, row in index["workouts"].items()}
        return Synced(home, files, [_facts(row) for row in index["facts"]])
    except FileNotFoundError:
        return Synced(home, {}, [])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(
            f"{path}: damaged. Restore it from a backup, or delete it and sync {home / WORKOUTS} and your exports again"
        ) from None


def save_synced(synced: Synced, before: Synced) -> None:
    write_atomically(synced.home / EARLIER_INDEX, _index_of(before))
    write_atomically(synced.home / INDEX, _index_of(synced))


def can_restore_earlier(home: Path) -> bool:
    return (home / EARLIER_INDEX).exists()


def restore_earlier(home: Path) -> None:
    (home / EARLIER_INDEX).replace(home / INDEX)


def _index_of(synced: Synced) -> bytes:
    workouts = {
        name: {"as_of": labelling.as_of, **_stated(labelling.labels._asdict())} if labelling else {}
        for name, labelling in sorted(synced.files.items())
    }
    index = {"version": VERSION, "workouts": workouts, "facts": [_stated(fact._asdict()) for fact in synced.facts]}
    return json.dumps(index, default=date.isoformat).encode()


def _stated(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None and value is not False and value != ""}


def _labelling(row: dict[str, Any]) -> Labelling | None:
    if not row:
        return None
    as_of = date.fromisoformat(row.pop("as_of"))
    return Labelling(Labels(**row), as_of)


def _facts(row: dict[str, Any]) -> Facts:
    row.update({name: date.fromisoformat(row[name]) for name in _DATES if name in row})
    return Facts(**row)
