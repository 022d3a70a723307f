"""Finding what the ledger holds, and changing one's mind: review, removal, taking back, and erasing a person."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from wearable_vo2.errors import InputError
from wearable_vo2.research.monitoring.identity import case_notes
from wearable_vo2.research.monitoring.ledger import (
    Addition,
    Ledger,
    MeasuredTest,
    Saved,
    Status,
    read_ledger,
    write_ledger,
)
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.storage import bench_lock, remove_drafts
from wearable_vo2.tables.cells import label_key, parse_label
from wearable_vo2.tables.record import Record


class Search(NamedTuple):
    person: str = ""
    centre: str = ""
    since: date | None = None
    until: date | None = None
    in_part: bool = False  # also find the pseudonyms that merely hold `person`

    def among(self, saved: Iterable[Saved]) -> list[Saved]:
        """Those of exactly this pseudonym first, and then the latest entered."""
        found = list(saved)[::-1]
        if centre := _key(self.centre):
            found = [each for each in found if label_key(each.record.text("centre")) == centre]
        if self.since:
            found = [each for each in found if each.record.day >= self.since]
        if self.until:
            found = [each for each in found if each.record.day <= self.until]
        if not (person := _key(self.person)):
            return found
        part, exact, others = self.person.strip().casefold(), [], []
        for each in found:
            if label_key(each.record.person) == person:
                exact.append(each)
            elif self.in_part and part in each.record.person.casefold():
                others.append(each)
        return exact + others


class Contents(NamedTuple):
    """What an addition brought."""

    addition: Addition
    estimates: int
    measurements: int


class Traces(NamedTuple):
    """All that the home holds of one person."""

    person: str
    estimates: int
    measurements: int
    versions: list[str]  # those that keep a copy of their tests


def history(ledger: Ledger) -> list[Contents]:
    estimates = Counter(saved.addition for saved in ledger.all_estimates)
    tests = Counter(test.addition for test in ledger.all_tests if not test.is_removal)
    return [Contents(each, estimates[each.number], tests[each.number]) for each in ledger.additions]


def review(numbers: Collection[int], *, accept: bool, home: Path | None = None) -> None:
    """Accept estimates, so that they count and may be trained on, or reject them. Either can be changed later."""
    chosen, status = set(numbers), Status.ACCEPTED if accept else Status.REJECTED
    with bench_lock(home):
        ledger = read_ledger(home)
        if unknown := chosen - {saved.number for saved in ledger.estimates}:
            number = min(unknown)
            if number in ledger.superseded_by:
                raise InputError(f"record {number} is superseded by record {ledger.superseded_by[number]}")
            raise InputError(f"there is no record {number}")
        reviewed = (each._replace(status=status) if each.number in chosen else each for each in ledger.all_estimates)
        write_ledger(replace(ledger, all_estimates=tuple(reviewed)), home)


def remove_measured(person: str, day: date, home: Path | None = None, sport: str = "") -> tuple[int, float]:
    """Take out a person's measured test of one day. Returns the addition that does so, and the value that went."""
    with bench_lock(home):
        ledger = read_ledger(home)
        own = Search(person, since=day, until=day).among(ledger.tests) if _key(person) else []
        tests = [test for test in own if test.record.text("sport") == sport] or ([] if sport else own)
        if not tests:
            raise InputError(f"{person} has no measured test on {day}")
        if len(tests) > 1:
            raise InputError(f"{person} has several measured tests on {day}; give the sport", "several_tests", "sport")
        (test,) = tests
        visit = {column: value for column, value in test.record.values.items() if column in ("person", "date", "sport")}
        removal = MeasuredTest(Record(test.record.person, visit), ledger.next_addition, test.slot)
        write_ledger(ledger.with_addition("the removal of a measured value", [], [removal]), home)
    return removal.addition, test.vo2max


def take_back(number: int, home: Path | None = None) -> Contents:
    """Whatever the addition superseded stands again."""
    return _mark(number, home, is_taken_back=True)


def restore(number: int, home: Path | None = None) -> Contents:
    """Its records return as they were, with their reviews."""
    return _mark(number, home, is_taken_back=False)


def traces_of(person: str, home: Path | None = None) -> Traces:
    ledger, registry, key = read_ledger(home), Registry(home), _key(person)
    estimates = sum(label_key(saved.record.person) == key for saved in ledger.all_estimates)
    tests = sum(label_key(test.record.person) == key and not test.is_removal for test in ledger.all_tests)
    versions = [f"v{number}" for number in registry.numbers() if key in map(label_key, registry.tests(number).people)]
    if not (estimates or tests or versions):
        raise InputError(f"nothing is stored under the pseudonym {person!r}", "unknown_person", "person")
    return Traces(person, estimates, tests, versions)


def erase(person: str, home: Path | None = None) -> Traces:
    """For good: from the records and their history, and from each version, which is fitted again without them."""

    def is_theirs(record: Record) -> bool:
        return label_key(record.person) == key

    key = _key(person)
    with bench_lock(home):
        traces, ledger = traces_of(person, home), read_ledger(home)
        estimates = tuple(saved for saved in ledger.all_estimates if not is_theirs(saved.record))
        tests = tuple(test for test in ledger.all_tests if not is_theirs(test.record))
        in_use = {saved.addition for saved in estimates} | {test.addition for test in tests}
        # A table of theirs alone may be named after them.
        additions = (each if each.number in in_use else each._replace(source="erased") for each in ledger.additions)
        people = {name: enrolment for name, enrolment in ledger.people.items() if label_key(name) != key}
        remove_drafts(home)
        write_ledger(Ledger(tuple(additions), estimates, tests, people, ledger.last_number), home)
        Registry(home).forget(is_theirs)
    return traces


def _mark(number: int, home: Path | None, *, is_taken_back: bool) -> Contents:
    with bench_lock(home):
        ledger = read_ledger(home)
        if not 1 <= number < ledger.next_addition:
            raise InputError(f"there is no addition {number}", "no_addition")
        addition = ledger.additions[number - 1]
        if addition.is_taken_back == is_taken_back:
            raise InputError(f"addition {number} {'is taken back already' if is_taken_back else 'is not taken back'}")
        if not is_taken_back:
            _check_names_are_still_theirs(ledger, number)
        marked = addition._replace(is_taken_back=is_taken_back)
        ledger = replace(ledger, additions=tuple(marked if each is addition else each for each in ledger.additions))
        write_ledger(ledger, home)
    return history(ledger)[number - 1]


def _check_names_are_still_theirs(ledger: Ledger, number: int) -> None:
    records = [saved.record for saved in ledger.all_estimates if saved.addition == number]
    records += [test.record for test in ledger.all_tests if test.addition == number]
    later = tuple(each._replace(is_taken_back=each.is_taken_back or each.number < number) for each in ledger.additions)
    notes = case_notes(replace(ledger, additions=later), (record.person for record in records))
    for record in records:
        if unlike := notes[record.person].unlike(record):
            raise InputError(f"addition {number} is not restored: {record.person} has since named someone {unlike}")


def _key(typed: str) -> str:
    return label_key(parse_label(typed))
