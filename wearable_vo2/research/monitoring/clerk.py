"""Setting each row against the ledger and the rows above it: it is new, known already, a correction or a conflict."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple

from wearable_vo2.errors import InputError
from wearable_vo2.model.level import body_mass_index
from wearable_vo2.research.monitoring.identity import BODY, CaseNotes, case_notes, is_more_than_a_slip
from wearable_vo2.research.monitoring.ledger import (
    OF_THE_VISIT,
    PAIRING_DAYS,
    Ledger,
    MeasuredTest,
    Saved,
    SavedEstimate,
    Status,
    information,
    modes_differ,
    standing,
)
from wearable_vo2.research.predictor import Estimate, Outcome, Predictor
from wearable_vo2.tables.record import Problem, Record

_NOT_INPUTS = {"vo2max", "vo2max_l_min", "vo2max_estimated", "birth_date", "workouts"}  # the last two identify people
_OF_A_RESULT = {*OF_THE_VISIT, *BODY, "vo2max"}
_REVIEWED = (Status.ACCEPTED, Status.REJECTED)


@dataclass
class Receipt:
    """What came of a table."""

    addition: int | None = None  # None if nothing was added
    estimates: list[SavedEstimate] = field(default_factory=list)  # new or corrected
    tests: list[MeasuredTest] = field(default_factory=list)  # likewise
    corrections: list[str] = field(default_factory=list)  # a sentence for each
    known: list[SavedEstimate | MeasuredTest] = field(default_factory=list)  # what was given again
    with_more_values: int = 0  # known estimates whose rows now say more, and which are kept as they were made
    conflicting_rows: set[int] = field(default_factory=set)  # each is also among the problems
    problems: list[Problem] = field(default_factory=list)

    @property
    def measurements(self) -> int:
        return len(self.tests)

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


class _Claim(NamedTuple, Generic[Saved]):
    """A row's inputs, or its measured test, beside what stands for the same visit."""

    new: Record
    old: Saved | None
    is_known: bool  # it contradicts nothing in `old`


class Clerk:
    """Works out what one table would add. It stores nothing.

    `names_model`: the sender chose the predictor, so an estimate by another is not the one that they want.
    `correct`: the rows are of the people whom the ledger knows under these names, and supersede whatever differs.
    `is_form`: there is one row, to be saved just as it was shown.
    """

    def __init__(
        self, ledger: Ledger, predictor: Predictor, *, names_model: bool, correct: bool, is_form: bool
    ) -> None:
        self._ledger, self._predictor = ledger, predictor
        self._names_model, self._correct, self._is_form = names_model, correct, is_form
        self._receipt = Receipt()
        self._outcomes: dict[int, Outcome] = {}  # by row, for those that have inputs
        self._above: dict[str, list[Record]] = defaultdict(list)  # by visit
        self._visits_in_conflict: set[str] = set()

    def receipt_for(self, rows: Sequence[Record]) -> Receipt:
        inputs = set(self._predictor.inputs) - set(OF_THE_VISIT)
        with_inputs = [row for row in rows if any(map(row.has, inputs))]
        self._outcomes = dict(zip((row.row for row in with_inputs), self._predictor.estimate(with_inputs), strict=True))
        notes = case_notes(self._ledger, (row.person for row in rows))
        for row in _in_order(rows, notes):
            visit, own_notes = _visit(row), notes[row.person]
            if not (row.row in self._outcomes or row.has("vo2max") or row.problems):
                message = "it has neither inputs for the model nor a measured VO2max"
                self._receipt.problems.append(Problem(row.row, "", message))
            try:
                if not self._correct and (unlike := own_notes.unlike(row)):
                    raise InputError(f"someone {unlike} has this pseudonym already")
                if visit in self._visits_in_conflict:
                    raise InputError("another row has the same person and date, and is in conflict")
                self._take(row, own_notes)
            except InputError as conflict:
                self._report_conflict(row, str(conflict))
                self._visits_in_conflict.add(visit)
            self._above[visit].append(row)
        return self._receipt

    def _report_conflict(self, row: Record, conflict: str) -> None:
        self._receipt.conflicting_rows.add(row.row)
        self._receipt.problems.append(Problem(row.row, "person", conflict))

    def _take(self, row: Record, notes: CaseNotes) -> None:
        """A conflict is an InputError."""
        inputs, estimate, test = inputs_of(row), None, None
        if row.row in self._outcomes and not (row.has("vo2max") and _is_only_a_result(inputs, notes)):
            estimate = self._claim(inputs, SavedEstimate, notes)
        if row.has("vo2max"):
            test = self._claim(_only(row, _OF_A_RESULT), MeasuredTest, notes)
        if estimate and self._was_superseded(row, estimate, notes):
            estimate = None
        if test and self._was_superseded(row, test, notes):
            test = None
        claims = [claim for claim in (test, estimate) if claim]
        if not self._correct and _is_anothers(row, claims, notes):
            raise InputError("someone with other values has this pseudonym on that day")
        if estimate:
            self._enter_estimate(row, estimate, notes)
        if test:
            self._enter_test(test, notes)

    def _claim(self, new: Record, kind: type[Saved], notes: CaseNotes) -> _Claim[Saved]:
        """Finds what stands for the same visit, which a blank sport fits whatever its own."""
        if not (that_day := notes.around(new, kind)):
            return _Claim(new, None, is_known=False)
        sport, that_day, that_visit = new.text("sport"), standing(that_day), self._above[_visit(new)]
        above = [row for row in that_visit if "sport" not in new.changed_from(row)]
        fitting = [old for old in that_day if sport in (old.record.text("sport"), old.slot)]
        if not fitting and above == that_visit:  # or else a row of another sport has the claim to it
            fitting = [old for old in that_day if not (sport and old.record.has("sport"))]
        if agreeing := [old for old in fitting if old.agrees_with(new)]:
            return _Claim(new, agreeing[0], is_known=True)
        old = fitting[0] if fitting else None
        if old and not (isinstance(old, MeasuredTest) and old.is_removal):
            if len(fitting) > 1:
                raise InputError("this person has several tests on that day; give the sport")
            if any(row.has("vo2max") if kind is MeasuredTest else row.row in self._outcomes for row in above):
                raise InputError("it differs from what stands, and another row has the same person, date and sport")
        return _Claim(new, old, is_known=False)

    def _was_superseded(self, row: Record, claim: _Claim[Saved], notes: CaseNotes) -> bool:
        """An old table that is added again must not undo the corrections made since."""
        new, old, is_known = claim
        if old is None or is_known or self._correct or self._is_form:
            return False
        for earlier in notes.around(new, type(old)):
            if earlier.slot == old.slot and earlier.agrees_with(new):
                self._receipt.known.append(earlier)
                self._report_conflict(row, "these values were corrected or removed since they were first added")
                return True
        return False

    def _enter_estimate(self, row: Record, claim: _Claim[SavedEstimate], notes: CaseNotes) -> None:
        new, old, is_same = claim
        if old and self._is_form:  # a table may leave a column out, but a form's blank field is meant
            is_same &= new.values.keys() == old.record.values.keys() and len(new.stages) == len(old.record.stages)
            if not (is_same or self._correct):
                raise InputError(f"record {old.number} has this pseudonym and day, with other values")
        if old and is_same and not self._calls_for_another(row, new, old):
            self._receipt.known.append(old)
            if _says_more(new, old.record):
                self._receipt.with_more_values += 1
            return
        whole = _completed(new, old.record) if old and not self._is_form else new
        outcome = self._outcomes[row.row]
        # An impossible value is not made good from the earlier record.
        if whole != new and (isinstance(outcome, Estimate) or not row.problems):
            (outcome,) = self._predictor.estimate([row._replace(values=whole.values, stages=whole.stages)])
        if not isinstance(outcome, Estimate):
            self._receipt.problems += outcome.problems
            return
        status = Status.HELD if outcome.unusual else Status.USUAL
        if old and is_same and old.status in _REVIEWED and whole.stages == old.record.stages:
            status = old.status  # the values that were judged are unchanged
        saved = SavedEstimate(
            number=self._ledger.last_number + len(self._receipt.estimates) + 1,
            record=whole,
            model=self._predictor.name,
            estimate=outcome,
            status=status,
            addition=self._ledger.next_addition,
            slot=old.slot if old else new.text("sport"),
            came_with_test=row.has("vo2max"),
        )
        self._receipt.estimates.append(saved)
        notes.add(saved)
        if old:
            self._receipt.corrections.append(f"{_visit(new)}: {saved} supersedes {old}.")

    def _calls_for_another(self, row: Record, new: Record, old: SavedEstimate) -> bool:
        """One more column is no reason to estimate again, unless the last estimate was a by-product of a lab's row."""
        is_by_product = old.came_with_test and not (old.record.stages or row.has("vo2max"))
        return (
            (self._names_model and old.model != self._predictor.name)
            or (bool(new.stages) and not old.record.stages)
            or (_says_more(new, old.record) and (self._correct or is_by_product))
        )

    def _enter_test(self, claim: _Claim[MeasuredTest], notes: CaseNotes) -> None:
        new, old, is_known = claim
        if old and is_known and not (self._correct and new.changed_from(old.record)):
            self._receipt.known.append(old)
            return
        test = MeasuredTest(new, self._ledger.next_addition, old.slot if old else new.text("sport"))
        if old and not old.is_removal:
            if self._is_form and not self._correct:
                raise InputError(f"this pseudonym already has a measured {old.vo2max:.1f} on that day")
            test = test._replace(record=_completed(new, old.record))
            correction = f"{_visit(new)}: a measured {test.vo2max:.1f} supersedes {old.vo2max:.1f}."
            self._receipt.corrections.append(correction)
        self._receipt.tests.append(test)
        notes.add(test)


def inputs_of(row: Record) -> Record:
    values = {column: value for column, value in row.values.items() if column not in _NOT_INPUTS}
    return Record(row.person, values, row.stages)


def _in_order(rows: Sequence[Record], notes: dict[str, CaseNotes]) -> list[Record]:
    """Each row after those that bear on it: known visits, then new ones, then what may be only their lab results."""
    results = {row.row for row in rows if row.has("vo2max") and not row.stages}
    with_others = {row.person for row in rows if row.row not in results}

    def turn(row: Record) -> tuple[bool, bool]:
        return row.row in results and row.person in with_others, not notes[row.person].around(row, SavedEstimate)

    return sorted(rows, key=turn)


def _is_anothers(row: Record, claims: Sequence[_Claim[SavedEstimate] | _Claim[MeasuredTest]], notes: CaseNotes) -> bool:
    """Sets the row against the records that it would supersede, and the body that the day's other records describe."""
    tests, estimates = notes.around(row, MeasuredTest), notes.around(row, SavedEstimate)
    if not (tests or estimates) or all(claim.is_known for claim in claims):
        return False
    that_day = [test.record for test in standing(tests)] + [saved.record for saved in standing(estimates)]
    earlier = Record(row.person, {})
    for record in [_only(record, BODY) for record in that_day] + [claim.old.record for claim in claims if claim.old]:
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
            return not inputs.stages or inputs.stages == old.stages
        return not (inputs.stages or saved.came_with_test)

    return any(map(is_better, notes.around(inputs, SavedEstimate, PAIRING_DAYS)))


def _says_more(new: Record, old: Record) -> bool:
    return bool(new.values.keys() - old.values.keys())


def _completed(new: Record, old: Record) -> Record:
    """A correction need give only what changed."""
    values = {**old.values, **new.values}
    if {"weight_kg", "height_cm", "bmi"} <= values.keys():
        values["bmi"] = body_mass_index(float(values["weight_kg"]), float(values["height_cm"]))
    return new._replace(values=values, stages=new.stages or old.stages)


def _only(record: Record, columns: Collection[str]) -> Record:
    return Record(record.person, {column: value for column, value in record.values.items() if column in columns})


def _visit(record: Record) -> str:
    return f"{record.person}, {record.text('date')}"
