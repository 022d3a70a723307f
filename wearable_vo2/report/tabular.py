"""Rows as CSV, JSON or a terminal table. In each of them, users' text stays text."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache
from types import NoneType
from typing import Literal, TextIO

from wearable_vo2.report.cells import Cell, Row, printable

Format = Literal["table", "csv", "json"]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_rows(columns: Sequence[str], rows: Iterable[Row], output_format: Format, out: TextIO) -> None:
    """Write rows whose numbers the caller has rounded. None is an empty cell."""
    if output_format == "csv":
        text = io.StringIO()  # one write, since stdout may be unbuffered
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(map(_csv_cell, columns))
        writer.writerows(zip(*map(_csv_column, zip(*rows, strict=True)), strict=True))
        out.write(text.getvalue())
    elif output_format == "json":
        write_json(records(columns, rows), out)
    else:
        from wearable_vo2.report.terminal import print_table  # rich is slow to import, and programs never need it

        print_table(columns, rows, out)


def records(columns: Sequence[str], rows: Iterable[Row]) -> list[dict[str, Cell]]:
    return [dict(zip(columns, row, strict=True)) for row in rows]


def write_json(document: object, out: TextIO) -> None:
    out.write(json.dumps(document, allow_nan=False, default=lambda moment: moment.isoformat()) + "\n")


def _csv_column(cells: Sequence[Cell]) -> Iterable[Cell]:
    """Most columns need no look at each cell, or repeat a few words."""
    kinds = set(map(type, cells)) - {NoneType}
    if kinds <= {int, float, date}:
        return cells
    return map(cache(_csv_cell) if kinds == {str} else _csv_cell, cells)


def _csv_cell(cell: Cell) -> Cell:
    if isinstance(cell, str):
        # A leading apostrophe is how spreadsheets are told that what follows is not a formula.
        return f"'{printable(cell)}" if cell.startswith(_FORMULA_STARTS) else printable(cell)
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return cell.isoformat() if isinstance(cell, date) else cell
