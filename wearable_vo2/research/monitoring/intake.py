"""Taking in estimates and measured tests. Each row is new, known already, a correction or a conflict."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import NamedTuple

from wearable_vo2.errors import InputError
from wearable_vo2.model.level import body_mass_index
from wearable_vo2.research.monitoring.identity import (
    BODY,
    CaseNotes,
    case_notes,
    changed_columns,
    identified,
    is_more_than_a_slip,
)
from wearable_vo2.research.monitoring.ledger import (
    OF_THE_VISIT,
    PAIRING_DAYS,
    Ledger,
    MeasuredTest,
    Member,
    Role,
    Saved,
    SavedEstimate,
    Status,
    information,
    modes_differ,
    read_ledger,
    standing,
    write_ledger,
)
from wearable_vo2.research.predictor import Estimate, Outcome, Predictor
from wearable_vo2.research.predictors import SHIPPED, find_predictor
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.storage import bench_lock
from wearable_vo2.research.training.split import ONE_IN, lot
from wearable_vo2.tables.header import recognise
from wearable_vo2.tables.reader import table_from_rows
from wearable_vo2.tables.record import Problem, Record, Table

_NOT_INPUTS = {"vo2max", "vo2max_l_min", "vo2max_estimated", "birth_date", "workouts"}  # the last two identify people
_OF_A_RESULT = {*OF_THE_VISIT, *BODY, "vo2max"}
_REVIEWED = (Status.ACCEPTED, Status.REJECTED)


@dataclass
class Receipt:
    """What came of a table."""

    addition: int | None = None  # None if nothing was added
    estimates: list[SavedEstimate] = field(default_factory=list)  # new or corrected
    measurements: int = 0  # likewise
    corrections: list[str] = field(default_factory=list)  # a sentence for each
    known: list[SavedEstimate | MeasuredTest] = field(default_factory=list)  # what was given again
    with_more_values: int = 0  # known estimates whose rows now say more, and which are kept as they were made
    conflicting_rows: set[int] = field(default_factory=set)  # each is also among the problems
    problems: list[Problem] = field(default_factory=list)

    @property
    def conflicts(self) -> int:
        return len(self.conflicting_rows)

    @property
    def held(self) -> int:
        return sum(saved.status == Status.HELD for saved in self.estimates)

    @property
    def is_empty(self) -> bool:
        """Whether no row could be used."""
        return not (self.addition or self.known)


class _Terms(NamedTuple):
    """What the sender has said of their rows."""

    names_model: bool  # so an estimate by another model is not the one that they want
    correct: bool  # they are of the people whom the ledger knows under these names, and supersede whatever differs
    is_form: bool = False  # one row, to be saved just as it was shown


def monitored_model(home: Path | None = None) -> str:
    promoted = Registry(home).promoted()
    return f"v{promoted}" if promoted else SHIPPED


def add_table(table: Table, model: str | None = None, home: Path | None = None, *, correct: bool = False) -> Receipt:
    """Estimate each test that has inputs, and note each measured VO2max. Adding a table again changes nothing.

    A changed value for the same person, day and sport supersedes the earlier record. A row that could be another
    person's is a conflict, and changes nothing unless `correct` vouches for it.
    """
    return _add(table, model, home, _Terms(bool(model), correct))


def add_rows(
    rows: Iterable[Mapping[str, object]], model: str | None = None, home: Path | None = None, *, correct: bool = False
) -> Receipt:
    """`add_table` for a program. A row whose `date` is blank is of today."""
    return add_table(_dated(rows, "rows from a program"), model, home, correct=correct)


def add_form(fields: Mapping[str, str], model: str | None, home: Path | None, *, correct: bool) -> Receipt:
    """One estimate or measured value. Pseudonyms are easily mistyped, so any change to a record needs `correct`."""
    source = "a measured value" if "vo2max" in fields else "the calculator"
    return _add(_dated([fields], source), model, home, _Terms(bool(model), correct, is_form=True))


def _dated(rows: Iterable[Mapping[str, object]], source: str) -> Table:
    today, given = date.today().isoformat(), list(rows)
    titles = dict.fromkeys(title for row in given for title in row)
    day = next((title for title in titles if recognise(title).name == "date"), "date")
    return table_from_rows({**row, day: row.get(day) or today} for row in given)._replace(name=source)


def _add(table: Table, model: str | None, home: Path | None, terms: _Terms) -> Receipt:
    predictor = _predictor_for(table, model, home)
    with bench_lock(home):
        ledger, earlier = read_ledger(home), Registry(home).people()
        rows, problems = identified(table.records, ledger, earlier)
        clerk = _Clerk(ledger, rows, predictor, terms)
        receipt = clerk.receipt
        if receipt.estimates or clerk.tests:
            addition = ledger.next_addition(table.name)
            changed = Ledger(
                (*ledger.additions, addition),
                (*ledger.all_estimates, *receipt.estimates),
                (*ledger.all_tests, *clerk.tests),
                _with_roles(ledger.people, [saved.record for saved in receipt.estimates], earlier),
                ledger.last_number + len(receipt.estimates),
            )
            write_ledger(changed, home)
            receipt.addition, receipt.measurements = addition.number, len(clerk.tests)
    receipt.problems = sorted({*receipt.problems, *problems, *table.problems})
    return receipt


def _predictor_for(table: Table, model: str | None, home: Path | None) -> Predictor:
    """Bare results need no estimate, and a trained model is slow to load."""
    is_bare = all(information(_inputs_of(record)) == (False, 0) for record in table.records)
    return find_predictor(model or (SHIPPED if is_bare else monitored_model(home)), home)


class _Clerk:
    """Sets each row against the ledger and the rows above it. A conflict is an InputError, and skips the whole row."""

    def __init__(self, ledger: Ledger, rows: Sequence[Record], predictor: Predictor, terms: _Terms) -> None:
        self.receipt, self.tests = Receipt(), list[MeasuredTest]()
        self._predictor, self._terms = predictor, terms
        self._addition, self._last_number = len(ledger.additions) + 1, ledger.last_number
        self._above: dict[str, list[Record]] = {}  # by person and day
        self._in_doubt: set[str] = set()  # likewise
        self._inputs = set(predictor.inputs) - set(OF_THE_VISIT)
        with_inputs = [row for row in rows if any(map(row.has, self._inputs))]
        self._outcomes = dict(zip((row.row for row in with_inputs), predictor.estimate(with_inputs), strict=True))
        notes = case_notes(ledger, (row.person for row in rows))
        for row in _in_order(rows, notes):
            try:
                self._take(row, notes[row.person])
            except InputError as conflict:
                self._report(row, str(conflict))
                self._in_doubt.add(_visit(row))
            self._above.setdefault(_visit(row), []).append(row)

    def _report(self, row: Record, conflict: str) -> None:
        self.receipt.conflicting_rows.add(row.row)
        self.receipt.problems.append(Problem(row.row, "person", conflict))

    def _take(self, row: Record, notes: CaseNotes) -> None:
        has_inputs, has_test = row.row in self._outcomes, row.has("vo2max")
        if not (has_inputs or has_test or row.problems):
            self.receipt.problems.append(
                Problem(row.row, "", "it has neither inputs for the model nor a measured VO2max")
            )
        if not self._terms.correct and (unlike := notes.unlike(row)):
            raise InputError(f"someone {unlike} has this pseudonym already")
        if _visit(row) in self._in_doubt:
            raise InputError("another row has the same person and date, and is in conflict")
        inputs, result = _inputs_of(row), _only(row, _OF_A_RESULT)
        wants_estimate = has_inputs and not (has_test and _is_only_a_result(inputs, notes))
        old_estimate = self._earlier(inputs, notes, SavedEstimate) if wants_estimate else None
        old_test = self._earlier(result, notes, MeasuredTest) if has_test else None
        wants_estimate = wants_estimate and not self._was_superseded(row, inputs, old_estimate, notes, SavedEstimate)
        has_test = has_test and not self._was_superseded(row, result, old_test, notes, MeasuredTest)
        parts = [old_test] * has_test + [old_estimate] * wants_estimate
        is_news = not all(old and _agrees(row, old) for old in parts)
        if is_news and not self._terms.correct and _is_anothers(row, filter(None, parts), notes):
            raise InputError("someone with other values has this pseudonym on that day")
        if wants_estimate:
            self._enter_estimate(row, inputs, old_estimate, notes)
        if has_test:
            self._enter_test(result, old_test, notes)

    def _earlier(self, new: Record, notes: CaseNotes, kind: type[Saved]) -> Saved | None:
        """What stands for the same visit, which a blank sport fits whatever its own."""
        if not (that_day := standing(notes.around(new, kind))):
            return None
        sport, that_visit = new.text("sport"), self._above.get(_visit(new), [])
        above = [row for row in that_visit if "sport" not in changed_columns(new, row)]
        fitting = [old for old in that_day if sport in (old.record.text("sport"), old.slot)]
        if not fitting and above == that_visit:  # or else a row of another sport has the claim to it
            fitting = [old for old in that_day if not (sport and old.record.has("sport"))]
        old = next((old for old in fitting if _agrees(new, old)), fitting[0] if fitting else None)
        if old is None or _agrees(new, old) or _is_removal(old):
            return old
        if fitting[1:]:
            raise InputError("this person has several tests on that day; give the sport")
        if any(row.has("vo2max") if kind is MeasuredTest else row.row in self._outcomes for row in above):
            raise InputError("it differs from what stands, and another row has the same person, date and sport")
        return old

    def _was_superseded(self, row: Record, new: Record, old: Saved | None, notes: CaseNotes, kind: type[Saved]) -> bool:
        """An old table that is added again must not undo the corrections made since."""
        if old is None or self._terms.correct or self._terms.is_form or _agrees(new, old):
            return False
        if same := [each for each in notes.around(new, kind) if each.slot == old.slot and _agrees(new, each)]:
            self.receipt.known.append(same[0])
            self._report(row, "these values were corrected or removed since they were first added")
        return bool(same)

    def _enter_estimate(self, row: Record, new: Record, old: SavedEstimate | None, notes: CaseNotes) -> None:
        is_same = old and self._has_same_values(new, old)
        if old and is_same and not self._calls_for_another(row, new, old):
            self.receipt.known.append(old)
            self.receipt.with_more_values += _says_more(new, old.record)
            return
        if old and self._terms.is_form and not (is_same or self._terms.correct):
            raise InputError(f"record {old.number} has this pseudonym and day, with other values")
        whole = new if old is None or self._terms.is_form else _completed(new, old.record)
        outcome = self._estimate(row, new, whole)
        if not isinstance(outcome, Estimate):
            self.receipt.problems += outcome.problems
            return
        status = Status.HELD if outcome.unusual else Status.USUAL
        if old and is_same and old.status in _REVIEWED and whole.stages == old.record.stages:
            status = old.status  # the values that were judged are unchanged
        number, slot = self._last_number + len(self.receipt.estimates) + 1, old.slot if old else new.text("sport")
        saved = SavedEstimate(
            number, whole, self._predictor.name, outcome, status, self._addition, slot, row.has("vo2max")
        )
        self.receipt.estimates.append(saved)
        notes.add(saved)
        if old:
            self.receipt.corrections.append(
                f"{_visit(new)}: record {number} ({outcome.vo2max:.1f}, {saved.model}) "
                f"supersedes record {old.number} ({old.estimate.vo2max:.1f}, {old.model})."
            )

    def _has_same_values(self, new: Record, old: SavedEstimate) -> bool:
        """A table may leave a column out, but a form's blank field is meant."""
        has_same_columns = (new.values.keys(), len(new.stages)) == (old.record.values.keys(), len(old.record.stages))
        return _agrees(new, old) and (has_same_columns or not self._terms.is_form)

    def _calls_for_another(self, row: Record, new: Record, old: SavedEstimate) -> bool:
        """One more column is no reason to estimate again, unless the last estimate was a by-product of a lab's row."""
        is_by_product = old.came_with_test and not (old.record.stages or row.has("vo2max"))
        return (
            (self._terms.names_model and old.model != self._predictor.name)
            or (bool(new.stages) and not old.record.stages)
            or (_says_more(new, old.record) and (self._terms.correct or is_by_product))
        )

    def _estimate(self, row: Record, new: Record, whole: Record) -> Outcome:
        """An impossible value is not made good from the earlier record."""
        own = self._outcomes[row.row]
        if whole == new or (row.problems and not isinstance(own, Estimate)):
            return own
        return self._predictor.estimate([row._replace(values=whole.values, stages=whole.stages)])[0]

    def _enter_test(self, new: Record, old: MeasuredTest | None, notes: CaseNotes) -> None:
        if old and _agrees(new, old) and not (self._terms.correct and changed_columns(new, old.record)):
            self.receipt.known.append(old)
            return
        test = MeasuredTest(new, self._addition, old.slot if old else new.text("sport"))
        if old and not _is_removal(old):
            if self._terms.is_form and not self._terms.correct:
                raise InputError(f"this pseudonym already has a measured {old.vo2max:.1f} on that day")
            test = test._replace(record=_completed(new, old.record))
            self.receipt.corrections.append(f"{_visit(new)}: a measured {test.vo2max:.1f} supersedes {old.vo2max:.1f}.")
        self.tests.append(test)
        notes.add(test)


def _in_order(rows: Sequence[Record], notes: Mapping[str, CaseNotes]) -> list[Record]:
    """Each row after those that bear on it: known visits, then new ones, then what may be only their lab results."""
    results = {row.row for row in rows if row.has("vo2max") and not row.stages}
    with_others = {row.person for row in rows if row.row not in results}

    def turn(row: Record) -> tuple[bool, bool]:
        return row.row in results and row.person in with_others, not notes[row.person].around(row, SavedEstimate)

    return sorted(rows, key=turn)


def _is_anothers(row: Record, of_the_visit: Iterable[SavedEstimate | MeasuredTest], notes: CaseNotes) -> bool:
    """Sets the row against the records that it would supersede, and the body that the day's other records describe."""
    that_day: list[SavedEstimate | MeasuredTest] = [*standing(notes.around(row, MeasuredTest))]
    that_day += standing(notes.around(row, SavedEstimate))
    if not that_day:
        return False
    earlier = Record(row.person, {})
    for record in [_only(saved.record, BODY) for saved in that_day] + [saved.record for saved in of_the_visit]:
        earlier = _completed(record, earlier)
    return is_more_than_a_slip(row, earlier)


def _is_only_a_result(inputs: Record, notes: CaseNotes) -> bool:
    """A lab's results table repeats the sex, age or weight. Those must not make a guess beside a better estimate."""

    def is_better(saved: SavedEstimate) -> bool:
        old = saved.record
        lacks_some = old.values.keys() - inputs.values.keys() - set(OF_THE_VISIT) or (old.stages and not inputs.stages)
        if not lacks_some or information(old) < information(inputs):
            return False
        if old.text("date") == inputs.text("date") and not modes_differ(old, inputs):
            return not (inputs.stages and inputs.stages != old.stages)
        return not (inputs.stages or saved.came_with_test)

    return any(map(is_better, notes.around(inputs, SavedEstimate, PAIRING_DAYS)))


def _agrees(new: Record, old: SavedEstimate | MeasuredTest) -> bool:
    """Whether it contradicts nothing. A measured test is its value alone."""
    if isinstance(old, MeasuredTest):
        return not _is_removal(old) and "vo2max" not in changed_columns(new, old.record)
    return not (
        changed_columns(new, old.record) or (new.stages and old.record.stages and new.stages != old.record.stages)
    )


def _says_more(new: Record, old: Record) -> bool:
    return bool(new.values.keys() - old.values.keys())


def _is_removal(old: SavedEstimate | MeasuredTest) -> bool:
    return isinstance(old, MeasuredTest) and not old.record.has("vo2max")


def _completed(new: Record, old: Record) -> Record:
    """A correction need give only what changed."""
    values = {**old.values, **new.values}
    if {"weight_kg", "height_cm", "bmi"} <= values.keys():
        values["bmi"] = body_mass_index(float(values["weight_kg"]), float(values["height_cm"]))
    return new._replace(values=values, stages=new.stages or old.stages)


def _only(record: Record, columns: Collection[str]) -> Record:
    return Record(record.person, {column: value for column, value in record.values.items() if column in columns})


def _inputs_of(record: Record) -> Record:
    return _only(record, record.values.keys() - _NOT_INPUTS)._replace(stages=record.stages)


def _visit(record: Record) -> str:
    return f"{record.person}, {record.text('date')}"


def _with_roles(known: Mapping[str, Member], records: Sequence[Record], earlier: Collection[str]) -> dict[str, Member]:
    """Of each five newcomers to a centre, one, chosen by lot, is kept out of all training."""
    people = dict(known)
    counts = Counter(member.centre for member in people.values() if member.role != Role.EARLIER)
    for record in records:
        centre = record.text("centre")
        if record.person in earlier:
            people.setdefault(record.person, Member(centre, Role.EARLIER))
        elif record.person not in people:
            block, place = divmod(counts[centre], ONE_IN)
            role = Role.MONITORING if place == lot(centre, block) % ONE_IN else Role.TRAINING
            people[record.person] = Member(centre, role)
            counts[centre] += 1
    return people
