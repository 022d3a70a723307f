"""From a cohort to a stored version: split, search on the 80 %, test on the 20 %, and promote if it has earned it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from wearable_vo2.errors import Flag, InputError
from wearable_vo2.progress import Progress, silently
from wearable_vo2.research.cohort import Cohort, fingerprint, measured
from wearable_vo2.research.monitoring.ledger import read_ledger
from wearable_vo2.research.predictors import SHIPPED, ShippedModel
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.training.candidates import (
    MOST_TESTS_FOR_KERNELS,
)
from wearable_vo2.research.training.card import Card, Comparison, TrainingSettings
from wearable_vo2.research.training.features import choose_features, columns_behind
from wearable_vo2.research.training.model import TrainedModel
from wearable_vo2.research.training.search import FINAL_TEST, compared, fit_and_test
from wearable_vo2.research.training.split import count_people, training_and_test
from wearable_vo2.research.validation import estimates_of
from wearable_vo2.tables.cells import label_key
from wearable_vo2.tables.columns import label_of
from wearable_vo2.tables.header import recognise
from wearable_vo2.tables.record import STAGES, Record

FEWEST_PEOPLE = 30

_MAIN_INPUTS = {*ShippedModel.inputs, "bmi", "waist_cm", "body_fat_pct", "lean_mass_kg"}


def train(
    cohort: Cohort, settings: TrainingSettings, home: Path | None = None, progress: Progress = silently
) -> tuple[Card, list[str]]:
    """Store a new version. While the shipped model is in use, one that beats it is promoted.

    Returns its card, and notes on what was left out.
    """
    registry, reserved = Registry(home), set(map(label_key, read_ledger(home).reserved_people()))
    records = [record for record in cohort.records if label_key(record.person) not in reserved]
    _check_trainable(cohort._replace(records=records))
    training, test = training_and_test(records, settings.seed)
    features = choose_features(training, cohort.extra_columns, settings)
    card, model = fit_and_test(cohort._replace(records=training), test, features, settings, progress)
    in_use = registry.promoted()
    comparisons = [*card.comparisons, *([] if in_use is None else _against_version(model, registry.load(in_use)))]
    card = card._replace(comparisons=tuple(comparisons), shortcomings=tuple(_shortcomings(cohort, card)))
    card = registry.add(card, model, promote=in_use is None and not card.shortcomings)
    return card, list(_left_out(cohort, len(records), card))


def _against_version(model: TrainedModel, other: TrainedModel) -> list[Comparison]:
    learnt = set(map(fingerprint, other.tests.training))
    if not (test := [record for record in model.tests.test if fingerprint(record) not in learnt]):
        return []
    return compared(FINAL_TEST, test, model.predict(test), other.name, estimates_of(other.estimate(test)))


def _shortcomings(cohort: Cohort, card: Card) -> Iterator[str]:
    """Its rivals lacked an unread column too, and will have it in use, so beating them here would prove nothing."""
    unread = Counter(
        problem.column
        for record in cohort.records
        for problem in record.problems
        if not problem.is_gap and not record.has(problem.column)
    )
    mostly_unread = [column for column, tests in unread.items() if 2 * tests >= len(cohort.records)]
    if lost := [label_of(column) for column in mostly_unread if column in _MAIN_INPUTS]:
        yield f"it learnt without {' and '.join(lost)}, which could not be read"
    elif hidden := _perhaps_in_unknown_columns(cohort, card):
        yield f"it learnt without {' and '.join(map(label_of, hidden))}, which an unknown column may hold"
    for each in card.comparisons:
        if each.gain < 0 or (each.gain == 0 and each.other == SHIPPED):
            other = "the shipped model" if each.other == SHIPPED else f"the equation {each.other}"
            errors = f"RMSE {each.rmse:.2f} against {each.other_rmse:.2f}"
            yield f"it does not beat {other} on the {each.test_set} ({errors})"


def _perhaps_in_unknown_columns(cohort: Cohort, card: Card) -> list[str]:
    """Main columns that an unknown title starts with, as `height (hands)`. Any unknown column may be the weight."""
    unused = [column for column in cohort.extra_columns if column not in card.features]
    named = {recognise(column.partition("_")[0]).name for column in unused}
    filled = _columns_with_values(cohort.records)
    if unused and len(unused) == len(cohort.extra_columns) and "bmi" not in filled:
        named.add("weight_kg")
    return sorted(named & _MAIN_INPUTS - filled, reverse=True)


def _check_trainable(cohort: Cohort) -> None:
    if title := cohort.likely_person:
        raise InputError(
            f"{cohort.name}: column {title!r} seems to name people with several tests, who must not be on both sides "
            "of the split. Title it `person`, or say which column does name them",
            "unnamed_people",
            "column",
        )
    if (people := count_people(cohort.records)) < FEWEST_PEOPLE:
        raise InputError(f"{cohort.name}: training needs at least {FEWEST_PEOPLE} people, and there are {people}")
    if not np.ptp(measured(cohort.records)):
        raise InputError(f"{cohort.name}: every test has the same VO2max, so there is nothing to learn")


def _left_out(cohort: Cohort, tests_used: int, card: Card) -> Iterator[str]:
    if reserved := len(cohort.records) - tests_used:
        yield f"{reserved:,} tests were left out, because monitoring keeps their people out of all training."
    if unread := {each.column for each in cohort.problems if each.column} - _columns_with_values(cohort.records):
        yield f"Not used, because none of their values could be read: {', '.join(sorted(unread))}."
    if unused := [column for column in cohort.extra_columns if column not in card.features]:
        yield Flag(f"Not used unless they are named: {', '.join(unused)}.", "unused_columns", "with")
    if not card.settings.candidates and card.training_tests > MOST_TESTS_FOR_KERNELS:
        yield Flag("The kernel methods are slow on so many tests, and run only if named.", "slow_kernels", "candidates")
    if card.target_is_estimated and STAGES in columns_behind(card.features):
        yield Flag("If that VO2max was estimated from these stages, leave out 'stage*'.", "circular", "without")


def _columns_with_values(records: Sequence[Record]) -> set[str]:
    return {column for record in records for column in (*record.values, STAGES) if record.has(column)}
