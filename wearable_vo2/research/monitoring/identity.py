"""Whom a new record belongs to, among the people that monitoring knows."""

import math
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta

from wearable_vo2.athlete import DAYS_PER_YEAR
from wearable_vo2.research.monitoring.ledger import PAIRING_DAYS, Ledger, MeasuredTest, Saved, SavedEstimate, standing
from wearable_vo2.tables.cells import Spellings
from wearable_vo2.tables.record import Problem, Record

BODY = ("sex", "age", "weight_kg", "height_cm")

_AGE_SLACK_YEARS = 2
_HEIGHT_SLACK_CM = 5
_GROWN_AT_YEARS = 20
_WEIGHT_SLACK_KG = 8  # within a week
_REMEASURED = {"age": 1, "weight_kg": 2, "height_cm": 2}  # by so much, two records of one person and day may differ


def identified(records: Iterable[Record], ledger: Ledger, others: Iterable[str]) -> tuple[list[Record], list[Problem]]:
    """The records that have a date and a person, spelt as before, and why the rest are left out."""
    known = [saved.record for saved in ledger.all_estimates] + [test.record for test in ledger.all_tests]
    people = Spellings([*(record.person for record in known), *others])
    centres = Spellings(record.text("centre") for record in known)
    latest_day = date.today() + timedelta(days=1)  # a centre further east may be a day ahead
    accepted, problems = [], []
    for record in records:
        if not (record.is_named and record.has("date")):
            problems += _lacks(record)
        elif record.day > latest_day:
            problems.append(Problem(record.row, "date", f"{record.day} is in the future"))
        else:
            centre = {"centre": centres.usual(record.text("centre"))} if record.has("centre") else {}
            accepted.append(record._replace(values={**record.values, **centre, "person": people.usual(record.person)}))
    return accepted, problems


class CaseNotes:
    """One pseudonym's records that were not taken back, to be found by day."""

    def __init__(self) -> None:
        self._days: dict[int, list[SavedEstimate | MeasuredTest]] = {}
        self._latest_with: dict[str, Record] = {}  # for each measure of the body

    def add(self, saved: SavedEstimate | MeasuredTest) -> None:
        self._days.setdefault(saved.record.day.toordinal(), []).append(saved)
        if isinstance(saved, MeasuredTest) and saved.is_removal:  # a removed test describes nobody
            gone = [test.record for test in self.around(saved.record, MeasuredTest) if test.slot == saved.slot]
            self._latest_with = {column: old for column, old in self._latest_with.items() if old not in gone}
        self._latest_with |= {column: saved.record for column in BODY if saved.record.has(column)}

    def around(self, record: Record, kind: type[Saved], days: int = 0) -> list[Saved]:
        """Those of its day, or within so many days of it, superseded or not."""
        if not self._days:
            return []
        day = record.day.toordinal()
        near = (self._days.get(other, ()) for other in range(day - days, day + days + 1))
        return [saved for own in near for saved in own if isinstance(saved, kind)]

    def unlike(self, record: Record) -> str:
        """How the record differs from this person, if it must be someone else's."""
        if not self._days:
            return ""
        near = [saved.record for saved in standing(self.around(record, SavedEstimate, PAIRING_DAYS))]
        near += [test.record for test in standing(self.around(record, MeasuredTest, PAIRING_DAYS))]
        said = {column: record.values[column] for column in ("date", "centre", *BODY) if record.has(column)}
        if any(said.items() <= old.values.items() for old in near):  # it was accepted before
            return ""
        return next(filter(None, (_unlike(record, old) for old in (*near, *self._latest_with.values()))), "")


def case_notes(ledger: Ledger, people: Iterable[str]) -> dict[str, CaseNotes]:
    wanted = set(people)
    notes: dict[str, CaseNotes] = defaultdict(CaseNotes)
    live: list[SavedEstimate | MeasuredTest] = [*ledger.live(ledger.all_estimates), *ledger.live(ledger.all_tests)]
    for saved in sorted((each for each in live if each.record.person in wanted), key=lambda each: each.addition):
        notes[saved.record.person].add(saved)
    return notes


def is_more_than_a_slip(new: Record, old: Record) -> bool:
    """A slip is in one value, or in two where age and size show that it is the same person.

    Small differences in age and size count as one between them. So does a weight with the VO2max divided by it.
    """
    changed = new.changed_from(old) - {"bmi"}
    if {"weight_kg", "vo2max"} <= changed and math.isclose(_absolute_vo2(new), _absolute_vo2(old), rel_tol=0.005):
        changed.remove("vo2max")
    sizes = _REMEASURED.keys() & new.values.keys() & old.values.keys()
    slight = {column for column in sizes & changed if abs(_gap(new, old, column)) <= _REMEASURED[column]}
    of_stages = {
        name
        for now, was in zip(new.stages, old.stages, strict=False)
        for name in now._fields
        if getattr(now, name) != getattr(was, name)
    }
    differences = len(changed - slight) + min(len(slight), 1) + len(of_stages)
    is_same_body = len(sizes) > 1 and not sizes & changed
    return differences > (2 if is_same_body else 1)


def _lacks(record: Record) -> list[Problem]:
    """A missing person or date, unless the table's own problems say why."""
    told = {problem.column for problem in record.problems}
    return [
        Problem(record.row, column, f"monitoring needs a {column}")
        for column, is_given in (("person", record.is_named), ("date", record.has("date")))
        if not (is_given or told & {"", column})
    ]


def _unlike(new: Record, old: Record) -> str:
    """People do age, lose weight and move between centres, but not within days."""
    both, days = new.values.keys() & old.values.keys(), (new.day - old.day).days
    is_near = abs(days) <= PAIRING_DAYS
    is_growing = not is_near and min(new.number("age") or math.inf, old.number("age") or math.inf) < _GROWN_AT_YEARS
    if "sex" in both and new.sex != old.sex:
        return "of another sex"
    if "age" in both and abs(_gap(new, old, "age") - days / DAYS_PER_YEAR) > _AGE_SLACK_YEARS:
        return "of another age"
    if "height_cm" in both and not is_growing and abs(_gap(new, old, "height_cm")) > _HEIGHT_SLACK_CM:
        return "of another size"
    if "weight_kg" in both and is_near and abs(_gap(new, old, "weight_kg")) > _WEIGHT_SLACK_KG:
        return "of another size"
    may_have_moved = not is_near or (days != 0 and {"sex", "age"} <= both)
    if "centre" in both and not may_have_moved and new.text("centre") != old.text("centre"):
        return "at another centre"
    return ""


def _gap(new: Record, old: Record, column: str) -> float:
    return float(new.values[column]) - float(old.values[column])


def _absolute_vo2(record: Record) -> float:
    return float(record.values["weight_kg"]) * float(record.values["vo2max"])
