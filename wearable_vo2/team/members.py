"""Who is in a team's folder, and what its roster says of them."""

import hashlib
import os
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from wearable_vo2.errors import Flag, InputError
from wearable_vo2.facts import Facts
from wearable_vo2.profile_values import FACTS
from wearable_vo2.settings import Settings
from wearable_vo2.sources.layout import is_hidden
from wearable_vo2.sources.source import cause_of

if TYPE_CHECKING:
    from wearable_vo2.tables.record import Record, Table

CHART_SCRIPT = "plotly.min.js"  # lies with a team's saved reports, and so tells their folder from an athlete's

_TABLES = (".csv", ".tsv", ".txt", ".xlsx")
_WORKOUTS = (".fit", ".gpx", ".tcx", ".gz", ".tar", ".tgz", ".7z", ".rar")


class Member(NamedTuple):
    name: str
    home: Path  # their subfolder, which holds their profile and uploads; with only a zip, it may not exist yet
    archives: tuple[Path, ...] = ()
    listed: Facts = Facts()  # by the roster
    notes: tuple[str, ...] = ()  # on their row of the roster

    @property
    def key(self) -> str:
        """Stands for the name in an address, and stays the same when others join or leave."""
        return hashlib.sha256(self.name.encode(errors="surrogatepass")).hexdigest()[:12]

    @property
    def paths(self) -> tuple[Path, ...]:
        return (self.home, *self.archives) if self.home.is_dir() or not self.archives else self.archives

    def over_the_roster(self, saved: Settings) -> Settings:
        """Their own profile wins. The roster's weight and heart rates still hold before its first dated ones."""
        unused: dict[str, Any] = {}
        for facts in saved.facts:
            said = {field for field in FACTS if getattr(facts, field) is not None}
            if said & {"age_years", "birth_date"}:
                said |= {"age_years", "birth_date"}
            unused |= {field: None for field in said if not (facts.day and FACTS[field].takes_date)}
        listed = self.listed._replace(**unused)
        return saved._replace(facts=(listed, *saved.facts)) if any(listed) else saved


def find_members(folder: Path, roster: Path | None = None) -> tuple[list[Member], list[str]]:
    """By name, with notes on the folder and its roster. A subfolder and a zip of the same name are one athlete."""
    try:
        entries = sorted(entry for entry in folder.iterdir() if not is_hidden(entry.name))
    except OSError as error:
        raise InputError(f"{folder}: {cause_of(error)}") from None
    archives: dict[str, list[Path]] = {each.name: [] for each in entries if _is_an_athletes_folder(each)}
    folders = {name.casefold(): name for name in archives}  # on Windows and macOS, ann.zip would get the home Ann
    for entry in entries:
        if entry.suffix.lower() == ".zip" and entry.is_file():
            name = entry.stem.rstrip(". ") or entry.name
            archives.setdefault(name if name in archives else folders.get(name.casefold(), name), []).append(entry)
    if not archives:
        raise InputError(f"{folder}: no athlete is in it; give each a subfolder or an export zip", "no_athlete")
    members = {name: Member(name, folder / name, tuple(archives[name])) for name in sorted(archives, key=str.casefold)}
    files = [entry for entry in entries if not entry.is_dir()]
    notes: list[str] = []
    if loose := [file.name for file in files if file.suffix.lower() in _WORKOUTS]:
        others = f" and {len(loose) - 1:,} more" if loose[1:] else ""
        notes.append(f"{loose[0]}{others}: not in an athlete's subfolder, so not read.")
    try:
        table = _read(roster) if roster else _roster_among(files)
    except InputError as error:
        if roster:
            raise
        cause = within(folder, str(error)).rstrip(".")
        return list(members.values()), [*notes, Flag(f"No roster was used. {cause}.", error.code, "roster")]
    notes += _enrol(members, table) if table else []
    return list(members.values()), notes


def within(folder: Path, text: str) -> str:
    """Paths from the team's folder down. Those above it may name the coach, in a page that is passed on."""
    return text.replace(f"{folder}{os.sep}", "")


def _is_an_athletes_folder(entry: Path) -> bool:
    """Not that of saved reports. One that cannot be read, like a link to an unplugged drive, gets a row to say so."""
    try:
        names = {inner.name for inner in entry.iterdir() if not is_hidden(inner.name)}
    except OSError:
        return not entry.is_file()
    return CHART_SCRIPT not in names and names != {"index.html", "index_files"}


def _read(path: Path) -> "Table":
    from wearable_vo2.tables.reader import read_roster

    return read_roster(path)


def _roster_among(files: Sequence[Path]) -> "Table | None":
    """The table called a roster, or else the one that describes people and holds no results."""
    paths = [file for file in files if file.suffix.lower() in _TABLES and not file.name.startswith("~$")]
    tables = [_read(path) for path in paths if "roster" in path.stem.lower()] or list(_likely_rosters(paths))
    if tables[1:]:
        raise InputError(f"It could be {' or '.join(table.name for table in tables)}.", "several_rosters")
    return tables[0] if tables else None


def _likely_rosters(paths: Sequence[Path]) -> Iterator["Table"]:
    for path in paths:
        with suppress(InputError):
            table = _read(path)
            has_results = any(record.has("vo2max") for record in table.records)
            if not has_results and any(any(_facts_in(record)) for record in table.records):
                yield table


def _enrol(members: dict[str, Member], roster: "Table") -> list[str]:
    """Give each their row. Returns notes on the rows that are nobody's."""
    typed = {record.person for record in roster.records}
    alike: dict[str, list[str]] = {}  # those whom no row names exactly
    for name in members:
        if name not in typed:
            alike.setdefault(_loosely(name), []).append(name)
    rows: dict[str, list[Record]] = {}
    notes = [f"{roster.name}: {note}" for note in roster.notes]
    for record in roster.records:
        names = [record.person] if record.person in members else alike.get(_loosely(record.person), [])
        if len(names) == 1 and record.is_named:
            rows.setdefault(names[0], []).append(record)
        else:
            cause = f"could be {' or '.join(names)}" if names else "has no subfolder or zip of that name"
            problem = f"{record.person} {cause}" if record.is_named else "it names no athlete"
            notes.append(f"{roster.name}, row {record.row}: {problem}.")
    for name, own in rows.items():
        if len({_facts_in(record) for record in own}) > 1:
            numbers = " and ".join(str(record.row) for record in own)
            members[name] = members[name]._replace(notes=(f"{roster.name}: rows {numbers} differ, so none is used.",))
        else:
            faults = tuple(f"{roster.name}, {problem}." for problem in own[0].problems)
            members[name] = members[name]._replace(listed=_facts_in(own[0]), notes=faults)
    return notes


def _loosely(name: str) -> str:
    """Without what a disk or a spreadsheet may change: case, accents, spaces and a number's leading zeros."""
    letters = filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold().removesuffix(".zip")))
    return "".join(letters).lstrip("0") or name


def _facts_in(record: "Record") -> Facts:
    row = record.values
    values: dict[str, Any] = {field: row.get(field, row.get(value.key)) for field, value in FACTS.items()}
    if born := values["birth_date"]:
        values |= {"birth_date": date.fromisoformat(born), "age_years": None}
    return Facts(**values)
