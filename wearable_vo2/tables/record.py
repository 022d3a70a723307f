"""One exercise test as a table gives it, and what was wrong in the table."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from typing import NamedTuple, cast

from wearable_vo2.facts import Sex
from wearable_vo2.model.prediction import Stage
from wearable_vo2.sports import SPORTS

Value = float | str
STAGES = "stages"  # stands for the stage columns together, wherever columns are named

_ROWS_LISTED = 8


class Problem(NamedTuple):
    row: int  # as a spreadsheet numbers it
    column: str  # empty where the whole row is at fault
    message: str
    is_gap: bool = False  # something is missing rather than wrong, so an estimate can do without it

    def __str__(self) -> str:
        return f"row {self.row}: {self.message}"


class Record(NamedTuple):
    id: str
    values: Mapping[str, Value]  # by column, in the column's own unit; dates are ISO text; blanks are left out
    stages: tuple[Stage, ...] = ()
    row: int = 0
    problems: tuple[Problem, ...] = ()  # what they concern is in neither `values` nor `stages`

    @property
    def person(self) -> str:
        return self.text("person") or self.id

    @property
    def sex(self) -> Sex | None:
        return cast("Sex | None", self.values.get("sex") or None)

    @property
    def day(self) -> date:
        """Only for a record that has a date."""
        return date.fromisoformat(self.text("date"))

    @property
    def is_named(self) -> bool:
        """Whether the table says whose test it is."""
        return self.has("person") or self.id not in ("", row_name(self.row))

    @property
    def is_by_power(self) -> bool:
        return self.has("sport") and SPORTS[self.text("sport")].by_power

    def number(self, column: str) -> float | None:
        value = self.values.get(column)
        return None if isinstance(value, str) else value

    def text(self, column: str) -> str:
        return str(self.values.get(column, ""))

    def has(self, column: str) -> bool:
        return bool(self.stages) if column == STAGES else column in self.values

    def changed_from(self, old: "Record") -> set[str]:
        """The columns that both give, with other values."""
        return {column for column, value in self.values.items() if _differ(value, old.values.get(column, value))}


class Table(NamedTuple):
    name: str
    records: list[Record]
    extra_columns: tuple[str, ...] = ()  # unknown columns that hold one number for each test
    notes: tuple[str, ...] = ()
    likely_person: str = ""  # the title of an unknown column that seems to name people with several tests

    @property
    def problems(self) -> list[Problem]:
        return sorted(problem for record in self.records for problem in record.problems)


def row_name(row: int) -> str:
    """The id of a test that has no other."""
    return f"row {row}"


def problem_lines(problems: Iterable[Problem]) -> list[str]:
    """One line for each message, with the rows that it concerns."""
    rows: dict[str, list[str]] = defaultdict(list)
    for problem in sorted(set(problems)):
        rows[problem.message].append(str(problem.row))
    return [f"{_listed(numbers)}: {message}" for message, numbers in rows.items()]


def _differ(one: Value, other: Value) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return not math.isclose(one, other, rel_tol=1e-6)
    return one != other


def _listed(rows: list[str]) -> str:
    if len(rows) == 1:
        return f"row {rows[0]}"
    more = f" and {len(rows) - _ROWS_LISTED} more" if len(rows) > _ROWS_LISTED else ""
    return f"rows {', '.join(rows[:_ROWS_LISTED])}{more}"
