"""How the estimates have compared with measured tests: overall, by subgroup, over time, and whether they drift."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wearable_vo2.research.cohort import fingerprint, shared_tests
from wearable_vo2.research.equations import CATALOGUE
from wearable_vo2.research.metrics import RESAMPLES, GroupResult, accuracy, accuracy_by_group
from wearable_vo2.research.monitoring.drift import Drift, drift_by_centre, split_pairs
from wearable_vo2.research.monitoring.ledger import Pair, SavedEstimate, read_ledger
from wearable_vo2.research.predictors import SHIPPED, ShippedModel
from wearable_vo2.research.registry import Registry

_PAIRS_FOR_A_MONTH = 30  # in each centre, on average; with fewer, a period is a quarter


class AccuracyInUse(NamedTuple):
    estimates: int
    measurements: int
    pairs: list[Pair]  # those that show accuracy in use
    trained_on: int  # further pairs, whose tests their own model had learnt from
    reserved_people: int
    queue: list[SavedEstimate]
    measured: dict[int, float]  # by the number of an estimate, held or not
    groups: list[GroupResult]  # everyone first; empty until there is a pair
    periods: dict[str, list[GroupResult]]  # by month or quarter, oldest first
    drift: list[Drift]  # by centre

    @property
    def by_period(self) -> list[GroupResult]:
        return [groups[0]._replace(group=period) for period, groups in self.periods.items()]


def overview(home: Path | None = None) -> AccuracyInUse:
    """Each estimate is judged as it was made, by the model of that time."""
    ledger = read_ledger(home)
    paired = ledger.pairs()
    pairs = in_use(paired, home)
    drift = drift_by_centre(pairs)
    periods = split_pairs(pairs, _month)
    if len(pairs) < _PAIRS_FOR_A_MONTH * len(periods) * len(drift):
        periods = split_pairs(pairs, _quarter)
    return AccuracyInUse(
        estimates=len(ledger.estimates),
        measurements=len(ledger.tests),
        pairs=pairs,
        trained_on=len(paired) - len(pairs),
        reserved_people=len(ledger.reserved_people()),
        queue=ledger.review_queue(),
        measured=ledger.measured,
        groups=_by_group(pairs, RESAMPLES) + _by_model(pairs),
        periods={period: _by_group(members, resamples=0) for period, members in periods.items()},
        drift=drift,
    )


def in_use(pairs: Sequence[Pair], home: Path | None) -> list[Pair]:
    """Without the tests that their own model was fitted on, whose errors would flatter it.

    Such a test is known by its person and day or values or, in a table that shares many, by its values alone.
    """
    registry, learnt = Registry(home), set[int]()
    versions = {f"v{number}": number for number in registry.numbers()}
    for model, own in split_pairs(pairs, lambda pair: pair.saved.model).items():
        training = registry.tests(versions[model]).training if model in versions else []
        cohorts = ShippedModel().fitted_on().values() if model == SHIPPED else [set(map(fingerprint, training))]
        named = {(test.person, mark) for test in training for mark in (test.text("date"), fingerprint(test))}
        prints = [fingerprint(pair.record) for pair in own]
        shared = {each for cohort in cohorts if shared_tests(prints, cohort) for each in cohort}
        for (saved, _), mark in zip(own, prints, strict=True):
            person = saved.record.person
            if mark in shared or (person, mark) in named or (person, saved.record.text("date")) in named:
                learnt.add(saved.number)
    return [pair for pair in pairs if pair.saved.number not in learnt]


def _by_group(pairs: Sequence[Pair], resamples: int) -> list[GroupResult]:
    predicted = np.array([[pair.saved.estimate.vo2max for pair in pairs]])
    return accuracy_by_group([pair.record for pair in pairs], predicted, resamples)[0]


def _by_model(pairs: Sequence[Pair]) -> list[GroupResult]:
    labels = {equation.name: f"{equation.name} ({equation.caveat})" for equation in CATALOGUE if equation.caveat}
    models = split_pairs(pairs, lambda pair: labels.get(pair.saved.model, pair.saved.model))
    results = []
    for model, own in models.items():
        truth, predicted = np.array([(pair.measured, pair.saved.estimate.vo2max) for pair in own]).T
        people = [pair.saved.record.person for pair in own]
        results.append(GroupResult(f"model {model}", accuracy(truth, predicted, people, resamples=0)))
    return results


def _month(pair: Pair) -> str:
    return f"{pair.saved.record.day:%Y-%m}"


def _quarter(pair: Pair) -> str:
    day = pair.saved.record.day
    return f"{day.year} Q{(day.month + 2) // 3}"
