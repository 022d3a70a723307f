"""What the shipped model, published equations and trained models have in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import NamedTuple

from wearable_vo2.errors import InputError
from wearable_vo2.tables.record import Problem, Record

PROMOTED = "promoted"  # names whichever trained version is promoted


class Estimate(NamedTuple):
    vo2max: float
    low: float | None  # a lab test would fall between low and high 9 times in 10; None where no error is published
    high: float | None
    basis: str
    flags: tuple[str, ...] = ()
    unusual: bool = False  # unlike those whom the predictor was fitted on

    @property
    def with_range(self) -> tuple[float, float | None, float | None]:
        return self.vo2max, self.low, self.high


class Refusal(NamedTuple):
    """Why a test has no estimate."""

    problems: tuple[Problem, ...]


Outcome = Estimate | Refusal


class Predictor(ABC):
    name: str  # what `--model` takes
    title: str
    inputs: tuple[str, ...]  # the columns that it reads
    caveat: str = ""  # to be shown wherever its results are

    @property
    def label(self) -> str:
        """Its name where it stands beside others."""
        return self.name

    def estimate(self, records: Sequence[Record]) -> list[Outcome]:
        """An outcome for each record. An input that was given but impossible is never passed off as merely blank."""
        faults = [self._faults(record) for record in records]
        outcomes = iter(self._estimate([record for record, bad in zip(records, faults, strict=True) if not bad]))
        return [Refusal(bad) if bad else next(outcomes) for bad in faults]

    def fitted_on(self) -> dict[str, Collection[str]]:
        """The fingerprints of the tests that it was fitted on, by cohort, where they are known."""
        return {}

    @abstractmethod
    def _estimate(self, records: Sequence[Record]) -> list[Outcome]: ...

    def _faults(self, record: Record) -> tuple[Problem, ...]:
        return tuple(
            problem
            for problem in record.problems
            if (problem.column in self.inputs and not problem.is_gap and not record.has(problem.column))
            or not (problem.column or record.values or record.stages)
        )


class Formula(Predictor):
    """A predictor that takes one test at a time."""

    @abstractmethod
    def _estimate_one(self, record: Record) -> Estimate:
        """Raises InputError where it cannot."""

    def _estimate(self, records: Sequence[Record]) -> list[Outcome]:
        outcomes: list[Outcome] = []
        for record in records:
            try:
                outcomes.append(self._estimate_one(record))
            except InputError as error:
                outcomes.append(refusal(record, str(error)))
        return outcomes


def refusal(record: Record, message: str) -> Refusal:
    return Refusal((Problem(record.row, "", message),))
