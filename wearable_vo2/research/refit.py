"""The level fitted again on a study's tests, drawn toward the coefficients that it starts from.

The index stays as it is defined, so that rows from different labs remain comparable. For each sport with tests,
four coefficients move, by ridge regression: each has a normal prior around its starting value.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wearable_vo2.arrays import Flags, Integers
from wearable_vo2.errors import InputError
from wearable_vo2.method import Method
from wearable_vo2.method.level import ExerciseCoefficients, Population
from wearable_vo2.model.level import Z_90
from wearable_vo2.progress import Progress, silently
from wearable_vo2.research.cohort import Cohort, measured, read_cohort
from wearable_vo2.research.predictor import Estimate
from wearable_vo2.research.study import TrendModel, with_trend
from wearable_vo2.tables.reader import TableSource
from wearable_vo2.tables.record import Record
from wearable_vo2.workout import Series

# How far each may plausibly lie from its starting value. Labs' analysers and protocols differ most in level.
_PRIOR_SDS = {"offset": 0.1, "per_year": 0.002, "female": 0.1, "index_weight": 0.1}
_PRIOR_PEOPLE = 20  # the weight of the starting range against a study's own errors
_LOWEST_INDEX_WEIGHT = 0.3
_FEWEST_PEOPLE = 3
_FOLDS = 10
_FULL_WEIGHT_SDS = 3  # further out, a test pulls no harder, so one mistyped result cannot carry the fit
_ROBUST_PASSES = 4


def refit(
    tables: "TableSource | Iterable[TableSource]",
    *,
    method: Method | None = None,
    columns: Mapping[str, str] | None = None,
    progress: Progress = silently,
) -> Method:
    """From tables of lab tests with their workouts, or of published rows. The result's `card` says how it did."""
    start = method or Method()
    given: Any = [tables] if isinstance(tables, str | os.PathLike) or hasattr(tables, "columns") else tables
    return refit_cohorts([with_trend(read_cohort(table, columns), start, progress) for table in given], start)


def refit_cohorts(cohorts: Sequence[Cohort], start: Method) -> Method:
    records, repeated = _pooled(cohorts, start)
    people = np.unique([record.person for record in records], return_inverse=True)[1]
    count = len(set(people))
    if count < _FEWEST_PEOPLE:
        raise InputError(f"a refit needs tests of at least {_FEWEST_PEOPLE} people, and these are of {count}")
    study = _Study(records, people, start)

    folds = np.random.default_rng(0).permutation(count)[people] % _FOLDS
    held_out = np.empty(len(records))
    for fold in set(folds):
        tested = np.flatnonzero(folds == fold)
        held_out[tested] = _log_estimates([records[at] for at in tested], study.fitted(folds != fold))[0]

    refitted = study.fitted(np.full(len(records), True), study.measured - held_out)
    return replace(refitted, card=_card(cohorts, study, held_out, refitted, repeated))


class _Study:
    """The tests, and how each estimate answers each coefficient, which is very nearly in a straight line."""

    def __init__(self, records: Sequence[Record], people: Integers, start: Method) -> None:
        self.records, self.people, self.start = records, people, start
        self.sports = np.array([record.text("sport") for record in records])
        self.measured = np.log(measured(records))
        self.estimated, self.log_sd = _log_estimates(records, start)
        nudged = (_moved(start, dict.fromkeys(self.sports, step)) for step in np.diag(list(_PRIOR_SDS.values())))
        self.per_prior_sd = np.column_stack([_log_estimates(records, each)[0] - self.estimated for each in nudged])
        # Most of the error is the person's own, so their tests together count as one.
        self.shares = 1 / np.bincount(self.people)[self.people]

    def fitted(self, used: Flags, held_out_errors: Series | None = None) -> Method:
        """With errors from cross-validation, the range is fitted too."""
        steps, widths = {}, {}
        for sport in map(str, set(self.sports[used])):
            own = used & (self.sports == sport)
            steps[sport] = self._ridge(own) * list(_PRIOR_SDS.values())
            if held_out_errors is not None:
                squares = np.minimum(abs(held_out_errors / self.log_sd), _FULL_WEIGHT_SDS)[own] ** 2
                shares = self.shares[own]
                widths[sport] = ((_PRIOR_PEOPLE + shares @ squares) / (_PRIOR_PEOPLE + shares.sum())) ** 0.5
        return _moved(self.start, steps, widths)

    def _ridge(self, own: Flags) -> Series:
        """In prior SDs."""
        terms = self.per_prior_sd[own] / self.log_sd[own, None]
        errors = ((self.measured - self.estimated) / self.log_sd)[own]
        steps: Any = np.zeros(len(_PRIOR_SDS))
        for _ in range(_ROBUST_PASSES):
            weights = self.shares[own] / np.maximum(abs(errors - terms @ steps) / _FULL_WEIGHT_SDS, 1)
            steps = np.linalg.solve(terms.T * weights @ terms + np.eye(len(steps)), terms.T * weights @ errors)
        return steps


def _pooled(cohorts: Sequence[Cohort], start: Method) -> tuple[list[Record], int]:
    """Each usable test once, and how many came again. A name in two tables is taken to be two people."""
    tests: dict[object, Record] = {}
    usable = 0
    for number, cohort in enumerate(cohorts):
        if cohort.target_is_estimated:
            raise InputError(f"{cohort.name}: its VO2max is itself an estimate, and a refit needs measured values")
        for record, outcome in zip(cohort.records, TrendModel(start).estimate(cohort.records), strict=True):
            if isinstance(outcome, Estimate):
                usable += 1
                numbers = (round(record.number(column) or 0, 2) for column in ("index", "long_run_index", "vo2max"))
                named = record._replace(values={**record.values, "person": f"{number} {record.person}"})
                tests.setdefault((record.text("sport"), record.text("sex"), *numbers), named)
    return list(tests.values()), usable - len(tests)


def _log_estimates(records: Sequence[Record], method: Method) -> tuple[Series, Series]:
    """And their SDs."""
    outcomes = TrendModel(method).estimate(records)
    estimated, low, _ = np.log(np.array([outcome[:3] for outcome in outcomes], float)).T
    return estimated, (estimated - low) / Z_90


def _moved(method: Method, steps: Mapping[str, Series], widths: Mapping[str, float] | None = None) -> Method:
    """`steps` are by sport, in the order of `_PRIOR_SDS`. `widths` multiply each sport's errors."""

    def moved(own: ExerciseCoefficients, step: Series, width: float) -> ExerciseCoefficients:
        offset, per_year, female, index_weight = step.tolist()
        general, trained = (
            Population(
                people.male,
                round(people.female + female, 4),
                round(min(max(people.index_weight + index_weight, _LOWEST_INDEX_WEIGHT), 1), 4),
                round(float(people.log_sd * width), 4),
            )
            for people in (own.general, own.trained)
        )
        offset, per_year = round(own.offset + offset, 4), round(own.per_year + per_year, 5)
        return own._replace(offset=offset, per_year=per_year, general=general, trained=trained)

    exercise = {
        sport: moved(own, steps[sport], (widths or {}).get(sport, 1)) if sport in steps else own
        for sport, own in method.level.exercise.items()
    }
    return replace(method, level=method.level._replace(exercise=exercise))


def _card(cohorts: Sequence[Cohort], study: _Study, held_out: Series, refitted: Method, repeated: int) -> str:
    vo2max, people = np.exp(study.measured), len(set(study.people))
    before, after = np.exp(study.estimated) - vo2max, np.exp(held_out) - vo2max
    gains = np.bincount(study.people, study.shares * (before**2 - after**2))
    rival = "the shipped method" if study.start.level == Method().level else "the method that it started from"
    verdict = f"It did not beat {rival}, which is the one to use."
    if (after**2).mean() < (before**2).mean():
        is_clear = gains.mean() > 2 * gains.std(ddof=1) / people**0.5
        verdict = f"It beat {rival}" + ("." if is_clear else ", but by no more than chance could.")
    names = ", ".join(cohort.name for cohort in cohorts)
    lines = [
        f"Refitted on {len(vo2max):,} lab tests of {people:,} people, from {names}.",
        f"VO2max ran from {vo2max.min():.0f} to {vo2max.max():.0f} ml/kg/min, with a mean of {vo2max.mean():.1f}.",
    ]
    if repeated:
        lines.append(f"Tests given more than once, which count once: {repeated:,}.")
    shifts = _log_estimates(study.records, refitted)[0] - study.estimated
    for sport in sorted(set(study.sports)):
        own = study.sports == sport
        shift, gap = (np.expm1(each[own].mean()) for each in (shifts, study.measured - study.estimated))
        lines.append(
            f"{sport.capitalize()}: the lab reads {gap:+z.1%} from the trend, which moves by {shift:+z.1%} "
            f"(people: {len(set(study.people[own])):,})."
        )
    for name, errors in (("Refitted, on people left out of the fit", after), (rival.capitalize(), before)):
        lines.append(f"{name}: RMSE {(errors**2).mean() ** 0.5:.2f}, bias {errors.mean():+z.2f}.")
    return "\n".join([*lines, verdict])
