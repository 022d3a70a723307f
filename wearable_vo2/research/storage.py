"""The bench's files in the home: JSON that carries a format version, written atomically, changed under one lock."""

import json
import shutil
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar

from wearable_vo2.errors import InputError
from wearable_vo2.home.folder import home_folder
from wearable_vo2.model.prediction import Stage
from wearable_vo2.saving import locked, write_atomically
from wearable_vo2.tables.record import Record

FORMAT = 2  # 1 had no history in the ledger, and no comparisons on a card

Stored = TypeVar("Stored")


def bench_folder(home: Path | None) -> Path:
    return home_folder(home) / "research"


def bench_lock(home: Path | None) -> AbstractContextManager[None]:
    """Held for each change, across threads and processes. Readers need none."""
    return locked(bench_folder(home) / ".lock")


def remove_drafts(home: Path | None) -> None:
    """What a kill left half written, which may hold anyone's values. The lock must be held."""
    for draft in bench_folder(home).rglob(".*.part"):
        draft.unlink()
    for folder in bench_folder(home).glob("models/v*"):
        if folder.name[1:].isdecimal() and not (folder / "card.json").exists():
            shutil.rmtree(folder)


def write_document(path: Path, content: object) -> None:
    """`content` holds no named tuple; `plain` takes them out."""
    write_atomically(path, json.dumps({"format": FORMAT, "content": content}, allow_nan=False).encode())


def read_document(path: Path, parse: Callable[[Any], Stored]) -> Stored:
    return parse_document(path, path.read_bytes(), parse)


def parse_document(path: Path, content: bytes, parse: Callable[[Any], Stored]) -> Stored:
    try:
        document = json.loads(content)
        if document["format"] > FORMAT:
            raise InputError(f"{path} was written by a newer wearable-vo2; upgrade to read it")
        return parse(document["content"])
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged ({error!r}); restore it from a backup") from None


def plain(value: Any) -> Any:
    """Named tuples as JSON objects, so that what is stored does not depend on the order of fields."""
    if isinstance(value, Record):
        return record_document(value)
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    return list(map(plain, value)) if isinstance(value, tuple | list) else value


def record_document(record: Record) -> dict[str, Any]:
    return {"id": record.id, "values": record.values, "stages": [stage._asdict() for stage in record.stages]}


def record_from(document: Mapping[str, Any]) -> Record:
    return Record(document["id"], document["values"], tuple(Stage(**stage) for stage in document["stages"]))
