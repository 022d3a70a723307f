"""External validation: every predictor that a cohort has the inputs for, against its measured VO2max."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wearable_vo2.errors import InputError
from wearable_vo2.method import Method
from wearable_vo2.progress import Progress, silently
from wearable_vo2.research.cohort import Cohort, fingerprint, measured, shared_tests
from wearable_vo2.research.metrics import Accuracy, GroupResult, accuracies, accuracy_by_group
from wearable_vo2.research.predictor import Estimate, Outcome, Predictor
from wearable_vo2.research.predictors import TREND, all_predictors, find_predictor
from wearable_vo2.tables.record import Record
from wearable_vo2.workout import Series

NO_CHANGE = "no-change"  # the rival that predicts none


class ModelResult(NamedTuple):
    predictor: Predictor
    predicted: Series  # for each test of the cohort; NaN where it gave no estimate
    groups: list[GroupResult]  # everyone first
    inside_range: float | None  # the share of measured values between low and high
    fitted_on: str  # says so if it was fitted on these very tests

    @property
    def name(self) -> str:
        return self.predictor.label

    @property
    def overall(self) -> Accuracy:
        return self.groups[0].accuracy

    @property
    def cautions(self) -> list[str]:
        return [caution for caution in (self.fitted_on, self.predictor.caveat) if caution]


class Validation(NamedTuple):
    cohort: Cohort
    results: list[ModelResult]  # a study's in their nested order, and otherwise the best first
    not_run: dict[str, str]  # predictor: why
    changes: dict[str, Accuracy]  # in a study, by predictor: of the change from each test to the person's next


def validate_cohort(
    cohort: Cohort,
    models: Sequence[str] = (),
    *,
    home: Path | None = None,
    method: Method | None = None,
    progress: Progress = silently,
) -> Validation:
    """With no models, all but the trend. With the trend, every model is judged on the tests that have one."""
    names = list(dict.fromkeys(name.strip().lower() for name in models))
    predictors = [find_predictor(name, home, method) for name in names if name != TREND]
    if TREND not in names:
        validation = _compare(cohort, predictors or all_predictors(home, method))
        # Those that cover under half of the tests come last.
        validation.results.sort(key=lambda result: (2 * result.overall.n < len(cohort.records), result.overall.rmse))
        return validation
    from wearable_vo2.research.study import nested_models, with_trend

    method = method or Method()
    validation = _compare(with_trend(cohort, method, progress), [*nested_models(method), *predictors])
    return validation._replace(changes=_changes(validation))


def _compare(cohort: Cohort, predictors: Sequence[Predictor]) -> Validation:
    ran, not_run = [], {}
    for predictor in predictors:
        outcomes = predictor.estimate(cohort.records)
        if any(isinstance(outcome, Estimate) for outcome in outcomes):
            ran.append((predictor, estimates_of(outcomes), inside_range(cohort.records, outcomes)))
        else:
            not_run[predictor.label] = _usual_reason(outcomes)
    if not ran:
        raise InputError(f"{cohort.name}: " + "; ".join(f"{name} cannot run: {why}" for name, why in not_run.items()))
    by_group = accuracy_by_group(cohort.records, np.array([predicted for _, predicted, _ in ran]))
    fingerprints = list(map(fingerprint, cohort.records))
    results = [
        ModelResult(predictor, predicted, groups, inside, _fitted_on(predictor, fingerprints))
        for (predictor, predicted, inside), groups in zip(ran, by_group, strict=True)
    ]
    return Validation(cohort, results, not_run, {})


def _changes(validation: Validation) -> dict[str, Accuracy]:
    """Tests with no date are taken in the table's order, as published rows are."""
    records = validation.cohort.records
    series = [(record.person, record.text("sport")) for record in records]
    order = sorted(range(len(records)), key=lambda at: (series[at], records[at].text("date")))
    pairs = [(first, second) for first, second in pairwise(order) if series[first] == series[second]]
    if not pairs:
        return {}
    earlier, later = np.transpose(pairs)
    values = np.array([measured(records), *(result.predicted for result in validation.results), np.zeros(len(records))])
    changes = values[:, later] - values[:, earlier]
    found = accuracies(changes[0], changes[1:], [records[at].person for at in later], without=("mape", "see_pct"))
    names = [*(result.name for result in validation.results), NO_CHANGE]
    return {name: each for name, each in zip(names, found, strict=True) if each.n}


def estimates_of(outcomes: Sequence[Outcome]) -> Series:
    return np.array([outcome.vo2max if isinstance(outcome, Estimate) else np.nan for outcome in outcomes], float)


def inside_range(records: Sequence[Record], outcomes: Sequence[Outcome]) -> float | None:
    inside = [
        outcome.low <= float(record.values["vo2max"]) <= outcome.high
        for record, outcome in zip(records, outcomes, strict=True)
        if isinstance(outcome, Estimate) and outcome.low is not None and outcome.high is not None
    ]
    return sum(inside) / len(inside) if inside else None


def _usual_reason(outcomes: Sequence[Outcome]) -> str:
    reasons = Counter(outcome.problems[0].message for outcome in outcomes if not isinstance(outcome, Estimate))
    return reasons.most_common(1)[0][0]


def _fitted_on(predictor: Predictor, fingerprints: Sequence[str]) -> str:
    shared = {cohort: shared_tests(fingerprints, known) for cohort, known in predictor.fitted_on().items()}
    overlaps = [f"{count:,} of these tests are in {cohort}" for cohort, count in shared.items() if count]
    return f"fitted on this cohort, so not an external validation: {', '.join(overlaps)}" if overlaps else ""
