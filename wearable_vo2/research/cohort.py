"""A table as a cohort: the tests that have a VO2max to compare with or to learn from."""

import hashlib
import math
import operator
import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wearable_vo2.errors import Flag, InputError
from wearable_vo2.measures import tidy
from wearable_vo2.tables.cells import label_key, parser_for
from wearable_vo2.tables.header import ColumnTitle, recognise
from wearable_vo2.tables.reader import TableSource, read_table
from wearable_vo2.tables.record import Problem, Record, Table, Value, problem_lines
from wearable_vo2.workout import Series

ESTIMATED_TARGET = (
    "Its VO2max is itself an estimate, so this is no comparison with a lab test, "
    "and whatever it was estimated from will seem to predict it well."
)

_FEWEST_SHARED_TESTS = 3
_SHARE_BEYOND_CHANCE = 0.1
_CONDITION = re.compile(r"([^<>=!]+)(<=|>=|!=|==?|<|>)\s*([^<>=\s][^<>=]*)")
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
}


class LeftOut(NamedTuple):
    person: str
    date: str
    reason: str

    def __str__(self) -> str:
        return f"{self.person}{self.date and f' on {self.date}'}: {self.reason}"


class Cohort(NamedTuple):
    name: str
    records: list[Record]  # each has `vo2max`
    extra_columns: tuple[str, ...] = ()
    target_is_estimated: bool = False
    notes: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
    likely_person: str = ""  # as in `Table`
    folder: Path = Path()  # that its paths start from
    left_out: tuple[LeftOut, ...] = ()  # tests that have no trend


def read_cohort(
    source: TableSource, columns: Mapping[str, str] | None = None, where: Sequence[str] = (), sheet: str | None = None
) -> Cohort:
    """`where` holds conditions such as `bmi>=30`, all of which a test must meet."""
    cohort = cohort_of(read_table(source, columns, sheet), where)
    return cohort._replace(folder=Path(source).parent) if isinstance(source, str | os.PathLike) else cohort


def cohort_of(table: Table, where: Sequence[str] = ()) -> Cohort:
    target = next((name for name in ("vo2max", "vo2max_estimated") if any(r.has(name) for r in table.records)), None)
    if target is None:
        faults = problem_lines(problem for problem in table.problems if problem.column.startswith("vo2max"))
        cause = faults[0] if faults else "it needs a vo2max column"
        raise InputError(f"{table.name}: no test has a measured VO2max; {cause}", "no_target", "column")
    records = [r._replace(values={**r.values, "vo2max": r.values[target]}) for r in table.records if r.has(target)]
    notes = list(table.notes)
    if without := len(table.records) - len(records):
        notes.append(f"{without:,} of {len(table.records):,} tests have no usable VO2max and are left out.")
    if target != "vo2max":
        notes.append(ESTIMATED_TARGET)
    if table.likely_person:
        text = f"Column {table.likely_person!r} seems to name people; if so, read it as person."
        notes.append(Flag(text, "unnamed_people", "column"))
    try:
        for condition in where:
            records = _meeting(condition, records)
    except InputError as error:
        raise InputError(f"{table.name}: {error}") from None
    name = table.name + (f" where {' and '.join(where)}" if where else "")
    is_estimated, problems = target != "vo2max", tuple(table.problems)
    return Cohort(name, records, table.extra_columns, is_estimated, tuple(notes), problems, table.likely_person)


def measured(records: Sequence[Record]) -> Series:
    return np.array([record.values["vo2max"] for record in records], float)


def fingerprint(record: Record) -> str:
    """The same for a test however its table is named, ordered, spelt or saved, and whatever ids it is given."""
    age, weight_kg, vo2max = (record.number(column) or 0 for column in ("age", "weight_kg", "vo2max"))
    # The nudge keeps a value that lies on a rounding boundary on one side of it after a change of unit.
    text = f"{record.text('sex')} {age + 0.001:.1f} {weight_kg + 0.04:.0f} {vo2max + 0.001:.1f}"
    return hashlib.blake2s(text.encode(), digest_size=4).hexdigest()


def cohort_fingerprint(records: Sequence[Record]) -> str:
    return hashlib.blake2s("".join(sorted(map(fingerprint, records))).encode(), digest_size=8).hexdigest()


def shared_tests(fingerprints: Sequence[str], known: Collection[str]) -> int:
    """How many of these tests are among the known ones; 0 where as many could match by chance."""
    shared = sum(each in known for each in fingerprints)
    by_chance = max(_FEWEST_SHARED_TESTS, _SHARE_BEYOND_CHANCE * min(len(fingerprints), len(known)))
    return shared if shared >= by_chance else 0


def _meeting(condition: str, records: Sequence[Record]) -> list[Record]:
    """Each side of a condition is read as a table's title and cell would be."""
    match = _CONDITION.fullmatch(tidy(condition))
    if match is None:
        raise InputError(f"{condition!r} is not a condition such as 'bmi>=30' or 'sex=female'")
    heading, compare = recognise(match[1]), _COMPARISONS[match[2]]
    known = [(record, value) for record in records if (value := _value_of(record, heading.name)) is not None]
    if not known:
        raise InputError(f"there are no values of {heading.name}, which {condition!r} needs")
    wanted = _comparable(_parsed(match[3], heading))
    if chosen := [record for record, value in known if compare(_comparable(value), wanted)]:
        return chosen
    raise InputError(f"no test meets {condition!r}")


def _value_of(record: Record, column: str) -> Value | None:
    return {"id": record.id, "person": record.person}.get(column, record.values.get(column))


def _parsed(text: str, heading: ColumnTitle) -> Value:
    if heading.measure:
        unbounded = heading.measure._replace(lowest=-math.inf, highest=math.inf)
        return unbounded.parse(text, heading.unit)
    return parser_for(heading, [text])(text)


def _comparable(value: Value) -> Value:
    return label_key(value) if isinstance(value, str) else value
