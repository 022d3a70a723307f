"""Taking in estimates and measured tests, and reviewing the unusual ones."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from wearable_vo2.errors import InputError
from wearable_vo2.research.monitoring.identity import identified
from wearable_vo2.research.monitoring.ledger import (
    Entry,
    Ledger,
    Member,
    Role,
    Status,
    changing_ledger,
    day_of,
    read_ledger,
)
from wearable_vo2.research.predictor import Estimate, Predictor
from wearable_vo2.research.predictors import SHIPPED, find_predictor
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.training.split import ONE_IN, lot
from wearable_vo2.tables.cells import Spellings
from wearable_vo2.tables.header import recognise
from wearable_vo2.tables.reader import table_from_rows
from wearable_vo2.tables.record import Problem, Record, Table

_OF_THE_VISIT = ("person", "centre", "date", "sport")


class _Visit(NamedTuple):
    person: str
    date: str
    sport: str


class Receipt(NamedTuple):
    entries: list[Entry]  # the estimates that are new or corrected
    measurements: int  # likewise
    already_known: int
    problems: list[Problem]

    @property
    def held(self) -> int:
        return sum(entry.status == Status.HELD for entry in self.entries)

    @property
    def is_empty(self) -> bool:
        """Whether no row could be used."""
        return not (self.entries or self.measurements or self.already_known)


def monitored_model(home: Path | None = None) -> str:
    promoted = Registry(home).promoted()
    return f"v{promoted}" if promoted else SHIPPED


def add_rows(rows: Iterable[Mapping[str, object]], model: str | None = None, home: Path | None = None) -> Receipt:
    """`add_table` for a form or a program. A row whose `date` is blank is of today.

    Inputs and a `person` save an estimate. A `person` and a `vo2max` alone add the measured value later.
    """
    today, given = date.today().isoformat(), list(rows)
    titles = dict.fromkeys(title for row in given for title in row)
    day = next((title for title in titles if recognise(title).name == "date"), "date")
    return add_table(table_from_rows({**row, day: row.get(day) or today} for row in given), model, home)


def add_table(table: Table, model: str | None = None, home: Path | None = None) -> Receipt:
    """Estimate each test that has inputs, and note each measured VO2max. Adding a table again changes nothing.

    Changed values for the same person, day and sport correct the earlier ones.
    """
    predictor = find_predictor(model or monitored_model(home), home)
    earlier = _people_of_versions(Registry(home))
    records, problems = identified(table.records, read_ledger(home), earlier)
    problems += table.problems
    estimates = _estimates(predictor, records, problems)
    measured = [record for record in records if record.has("vo2max")]
    problems += [*_superseded([record for record, _ in estimates]), *_superseded(measured)]
    by_visit = {_visit(record): (_inputs_of(record), estimate) for record, estimate in estimates}
    measurements = {_visit(record): _only(record, (*_OF_THE_VISIT, "vo2max")) for record in measured}
    with changing_ledger(home) as ledger:
        entries = _enter_estimates(ledger, by_visit, predictor.name)
        changed = _enter_measurements(ledger, measurements)
        _give_roles(ledger, [entry.record for entry in entries], earlier)
    known = len(by_visit) + len(measurements) - len(entries) - changed
    return Receipt(entries, changed, known, sorted(set(problems)))


def review(numbers: Collection[int], *, accept: bool, home: Path | None = None) -> None:
    """Accept estimates, so that they count and may be trained on, or reject them. Either can be changed later."""
    with changing_ledger(home) as ledger:
        if unknown := set(numbers) - {entry.number for entry in ledger.entries}:
            raise InputError(f"there is no record {min(unknown)}")
        status = Status.ACCEPTED if accept else Status.REJECTED
        ledger.entries[:] = [
            each._replace(status=status) if each.number in numbers else each for each in ledger.entries
        ]


def remove_measured(person: str, day: date, home: Path | None = None) -> None:
    """Forget a person's measured VO2max of one day, as when it was saved under the wrong name or date."""
    with changing_ledger(home) as ledger:
        named = Spellings(test.person for test in ledger.measurements).usual(person)
        others = [test for test in ledger.measurements if (test.person, day_of(test)) != (named, day)]
        if len(others) == len(ledger.measurements):
            raise InputError(f"{person} has no measured test on {day}")
        ledger.measurements[:] = others


def _only(record: Record, columns: Collection[str]) -> Record:
    return Record(record.person, {column: value for column, value in record.values.items() if column in columns})


def _inputs_of(record: Record) -> Record:
    kept = [column for column in record.values if not column.startswith("vo2max")]
    return _only(record, kept)._replace(stages=record.stages)


def _visit(record: Record) -> _Visit:
    return _Visit(record.person, record.text("date"), record.text("sport"))


def _superseded(records: Sequence[Record]) -> list[Problem]:
    last = {_visit(record): record for record in records}
    message = "a later row has the same person, date and sport, and takes its place"
    return [Problem(record.row, "", message) for record in records if last[_visit(record)] is not record]


def _estimates(
    predictor: Predictor, records: Sequence[Record], problems: list[Problem]
) -> list[tuple[Record, Estimate]]:
    inputs = set(predictor.inputs) - set(_OF_THE_VISIT)
    with_inputs = [record for record in records if any(map(record.has, inputs))]
    problems += [
        Problem(record.row, "", "it has neither inputs for the model nor a measured VO2max")
        for record in records
        if not (record.problems or record.has("vo2max") or any(map(record.has, inputs)))
    ]
    estimates = []
    for record, outcome in zip(with_inputs, predictor.estimate(with_inputs), strict=True):
        if isinstance(outcome, Estimate):
            estimates.append((record, outcome))
        else:
            problems += outcome.problems
    return estimates


def _enter_estimates(ledger: Ledger, estimates: Mapping[_Visit, tuple[Record, Estimate]], model: str) -> list[Entry]:
    places = {_visit(entry.record): at for at, entry in enumerate(ledger.entries)}
    entered = []
    for visit, (record, estimate) in estimates.items():
        at = places.get(visit, len(ledger.entries))
        if visit not in places or ledger.entries[at].record != record:
            entered.append(Entry(at + 1, record, model, estimate, Status.HELD if estimate.unusual else Status.USUAL))
            ledger.entries[at : at + 1] = entered[-1:]
    return entered


def _enter_measurements(ledger: Ledger, measurements: Mapping[_Visit, Record]) -> int:
    """How many are new or corrected. Where either lacks a sport, a value corrects the only one of its day."""
    days: dict[tuple[str, str], dict[str, Record]] = {}
    for known in ledger.measurements:
        days.setdefault(_visit(known)[:2], {})[known.text("sport")] = known
    changed = 0
    for (person, day, sport), given in measurements.items():
        by_sport = days.setdefault((person, day), {})
        is_same_test = len(by_sport) == 1 and (not sport or "" in by_sport)
        old = by_sport.popitem()[1] if is_same_test else by_sport.get(sport)
        new = given._replace(values={**old.values, **given.values}) if old else given
        by_sport[new.text("sport")] = new
        changed += new != old
    ledger.measurements[:] = [measurement for by_sport in days.values() for measurement in by_sport.values()]
    return changed


def _people_of_versions(registry: Registry) -> set[str]:
    versions = map(registry.tests, registry.numbers())
    return {record.person for tests in versions for record in (*tests.training, *tests.test)}


def _give_roles(ledger: Ledger, records: Sequence[Record], earlier: Collection[str]) -> None:
    """Of each five newcomers to a centre, one, chosen by lot, is kept out of all training."""
    counts = Counter(member.centre for member in ledger.people.values() if member.role != Role.EARLIER)
    for record in records:
        centre = record.text("centre")
        if record.person in earlier:
            ledger.people.setdefault(record.person, Member(centre, Role.EARLIER))
        elif record.person not in ledger.people:
            block, place = divmod(counts[centre], ONE_IN)
            role = Role.MONITORING if place == lot(centre, block) % ONE_IN else Role.TRAINING
            ledger.people[record.person] = Member(centre, role)
            counts[centre] += 1
