"""The one reader of tables: from a file, a DataFrame, or rows that a program or a form gives."""

import re
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from wearable_vo2.errors import Flag, InputError
from wearable_vo2.measures import word_key
from wearable_vo2.tables.cells import is_blank, label_key
from wearable_vo2.tables.grid import MAX_COLUMNS, Line, frame_grid, read_grid
from wearable_vo2.tables.grouping import group_rows
from wearable_vo2.tables.header import ColumnTitle, Titles, with_units
from wearable_vo2.tables.record import Record, Table
from wearable_vo2.tables.rows import read_rows

if TYPE_CHECKING:
    from pandas import DataFrame

TableSource: TypeAlias = "str | PathLike[str] | DataFrame"

_ROSTER_TITLES = dict.fromkeys(("name", "fullname", "athletename", "folder", "runner", "rider"), "person")
_SUMMARY_WORDS = {"total", "totals", "grandtotal", "sum", "mean", "average", "median", "stdev"}
_CHANGE_BETWEEN_TESTS = {"height_cm": 3, "weight_kg": 8, "age": 6}
_FRACTION = re.compile(r"-?\d*[.,]0*[1-9]\d*")  # a measurement, and nobody's name
_FEWEST_MEASURES = 2
_FEWEST_REPEATED = 5  # people; fewer could be alike by chance
_LEAST_SHARE_ALIKE = 0.8


def read_table(source: TableSource, columns: Mapping[str, str] | None = None, sheet: str | None = None) -> Table:
    """Read CSV, xlsx or a DataFrame. `columns` maps a column's name to the title it has in this table.

    Raises InputError where the table as a whole cannot be used. A bad cell is a problem of its record.
    """
    return _read(source, Titles(columns or {}), sheet)


def read_roster(source: TableSource) -> Table:
    """A team's athletes, a row each. Unlike a clinic's table, it may call them by `name` or `folder`."""
    return _read(source, Titles({}, _ROSTER_TITLES), sheet=None)


def table_from_rows(rows: Iterable[Mapping[str, object]]) -> Table:
    """Rows keyed by column title, with text, numbers or None in them. They are numbered from 1."""
    mappings = list(rows)
    header = list(dict.fromkeys(title for row in mappings for title in row))
    if len(header) > MAX_COLUMNS:
        raise InputError(f"the rows are past the limit of {MAX_COLUMNS:,} columns")
    texts = (["" if (cell := row.get(title)) is None else str(cell) for title in header] for row in mappings)
    # Rows may spell a column each in their own way, and then neither spelling can be passed over.
    return _table("rows", Titles({}, rivals_allowed=False).headings(header), list(enumerate(texts, 1)))


def _read(source: TableSource, titles: Titles, sheet: str | None) -> Table:
    path = Path(source) if isinstance(source, str | PathLike) else Path("DataFrame")
    try:
        grid = read_grid(path, titles.likeness, sheet) if isinstance(source, str | PathLike) else frame_grid(source)
        (_, header), *lines = grid
        headings = titles.headings(header)
        if not any(heading.column for heading in headings):
            raise InputError("no row has known column titles, such as id, sex and age", "no_known_columns", "column")
        if lines and (headings_with_units := with_units(headings, lines[0][1])):
            headings, lines = headings_with_units, lines[1:]
        tests = [line for line in lines if line[1] != header and not _is_summary(line[1])]
        if not tests:
            raise InputError("it has a header but no rows")
    except InputError as error:
        raise InputError(f"{path}: {error}", error.code, error.field) from None
    table = _table(path.name, headings, tests)
    if len(tests) < len(lines):
        skipped = sorted({number for number, _ in lines} - {number for number, _ in tests})
        return table._replace(notes=(*table.notes, f"Rows that are not tests: {', '.join(map(str, skipped))}."))
    return table


def _table(name: str, headings: Sequence[ColumnTitle], lines: Sequence[Line]) -> Table:
    known = {heading.name for heading in headings if heading.column}
    records, per_stage = group_rows(read_rows(headings, lines), known)
    filled = {column for record in records for column in record.values} - per_stage
    unknown = [heading for heading in headings if heading.name and not heading.column]
    extra = tuple(dict.fromkeys(heading.name for heading in unknown if heading.name in filled))
    titles = ", ".join(heading.text for heading in unknown)
    notes = (Flag(f"Unknown columns: {titles}.", "unknown_columns", "column"),) if unknown else ()
    return Table(name, records, extra, notes, _likely_person_title(headings, lines, records))


def _is_summary(cells: list[str]) -> bool:
    first = next(cell for cell in cells if cell.strip())
    return first.startswith("```") or (not first[-1].isdigit() and word_key(first) in _SUMMARY_WORDS)


def _likely_person_title(headings: Sequence[ColumnTitle], lines: Sequence[Line], records: Sequence[Record]) -> str:
    """The first unknown column whose values recur just for tests of the same sex, size and age. Empty if none."""
    if any(heading.name == "person" for heading in headings):
        return ""
    rows = dict(lines)
    for at, heading in enumerate(headings):
        labels = (rows[record.row][at] if at < len(rows[record.row]) else "" for record in records)
        if heading.name and not heading.column and _names_people(labels, records):
            return heading.text
    return ""


def _names_people(labels: Iterable[str], records: Sequence[Record]) -> bool:
    tests: dict[str, list[Record]] = {}
    for label, record in zip(map(str.strip, labels), records, strict=True):
        if not (is_blank(label) or _FRACTION.fullmatch(label)):
            tests.setdefault(label_key(label), []).append(record)
    alike = [_could_be_one_person(own[0], own[-1]) for own in tests.values() if len(own) > 1]
    return sum(alike) >= max(_FEWEST_REPEATED, _LEAST_SHARE_ALIKE * len(alike))


def _could_be_one_person(first: Record, second: Record) -> bool:
    close = [
        abs(one - other) <= change
        for column, change in _CHANGE_BETWEEN_TESTS.items()
        if (one := first.number(column)) and (other := second.number(column))
    ]
    return first.sex == second.sex and len(close) >= _FEWEST_MEASURES and all(close)
