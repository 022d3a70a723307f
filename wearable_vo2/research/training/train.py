"""From a cohort to a model and its card: split, search on the 80 %, fit, and test once on the 20 %."""

import threading
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from datetime import UTC, datetime
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped, unused-ignore]

from wearable_vo2.errors import Flag, InputError
from wearable_vo2.progress import Progress, silently
from wearable_vo2.research.cohort import Cohort, cohort_fingerprint, fingerprint, measured
from wearable_vo2.research.equations import CATALOGUE
from wearable_vo2.research.metrics import Accuracy, accuracy, accuracy_by_group
from wearable_vo2.research.monitoring.ledger import read_ledger
from wearable_vo2.research.predictor import Predictor
from wearable_vo2.research.predictors import SHIPPED, ShippedModel
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.training.candidates import (
    MOST_TESTS_FOR_KERNELS,
    fit,
    fitting,
    preparation,
    recipes,
    regressor,
)
from wearable_vo2.research.training.card import Card, Comparison, Recipe, Rival, Tests, TrainingSettings
from wearable_vo2.research.training.features import choose_features, columns_behind, feature_matrix
from wearable_vo2.research.training.model import TrainedModel
from wearable_vo2.research.training.split import count_people, deal, training_and_test
from wearable_vo2.research.validation import estimates_of, inside_range
from wearable_vo2.tables.cells import label_key
from wearable_vo2.tables.columns import label_of
from wearable_vo2.tables.header import recognise
from wearable_vo2.tables.record import STAGES, Record
from wearable_vo2.workers import in_parallel
from wearable_vo2.workout import Series

FEWEST_PEOPLE = 30

_FINAL_TEST = "final test"
_MAIN_INPUTS = {*ShippedModel.inputs, "bmi", "waist_cm", "body_fat_pct", "lean_mass_kg"}
_RIVAL_COVERAGE = 0.9  # an equation for men alone, say, is no rival to a model for everyone
_LIBLINEAR = threading.Lock()  # its fits share one random generator, so side by side they would not repeat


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


def compared(test_set: str, records: Sequence[Record], own: Series, other: str, theirs: Series) -> list[Comparison]:
    """Empty if the other estimates none of the tests."""
    both, truth = np.isfinite(theirs), measured(records)
    if not both.any():
        return []
    errors = (float(np.sqrt(np.mean((each - truth)[both] ** 2))) for each in (theirs, own))
    return [Comparison(test_set, int(both.sum()), other, *errors)]


def _against_version(model: TrainedModel, other: TrainedModel) -> list[Comparison]:
    learnt = set(map(fingerprint, other.tests.training))
    if not (test := [record for record in model.tests.test if fingerprint(record) not in learnt]):
        return []
    return compared(_FINAL_TEST, test, model.predict(test), other.name, estimates_of(other.estimate(test)))


def _shortcomings(cohort: Cohort, card: Card) -> Iterator[str]:
    """Its rivals lacked an unread column too, and will have it in use, so beating them here would prove nothing."""
    unread = Counter(
        problem.column
        for record in cohort.records
        for problem in record.problems
        if not problem.is_gap and not record.has(problem.column)
    )
    if lost := [
        label_of(column)
        for column, tests in unread.items()
        if column in _MAIN_INPUTS and 2 * tests >= len(cohort.records)
    ]:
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


def fit_and_test(
    training: Cohort, test: list[Record], features: Sequence[str], settings: TrainingSettings, progress: Progress
) -> tuple[Card, TrainedModel]:
    records = training.records
    rows, targets = feature_matrix(records, features), measured(records)
    tried = recipes(settings.candidates, settings.keep, *rows.shape)
    predicted = out_of_fold(tried, rows, targets, deal(records, settings.folds, settings.seed), settings.seed, progress)
    errors = np.sqrt(np.mean((predicted - targets) ** 2, axis=1))
    best, *_ = order = np.argsort(errors, kind="stable")
    leaderboard: dict[str, float] = {}
    for at in order:
        leaderboard.setdefault(tried[at].candidate, float(errors[at]))

    fitted = fit(tried[best], records, features, settings.seed)
    model = TrainedModel("new", tried[best].candidate, features, Tests(records, test, predicted[best].tolist()), fitted)
    rival = _rival(records, test, may_use_stages=STAGES in model.inputs)
    contests: list[tuple[str, list[Record], Series, Predictor]] = [
        ("training tests", records, predicted[best], ShippedModel())
    ]
    contests += [(_FINAL_TEST, test, model.predict(test), other) for other in (ShippedModel(), rival) if other]
    card = Card(
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        cohort=training.name,
        fingerprint=cohort_fingerprint(records + test),
        target_is_estimated=training.target_is_estimated,
        training_tests=len(records),
        training_people=count_people(records),
        features=tuple(features),
        ranking=_ranking(fitted, features) if tried[best].keep else {},
        settings=settings,
        recipe=tried[best],
        leaderboard=leaderboard,
        test=accuracy_by_group(test, model.predict(test)[None])[0],
        inside_range=inside_range(test, model.estimate(test)) or 0.0,
        rival=Rival(rival.name, rival.caveat, _accuracy(rival, test)) if rival else None,
        scikit_learn=sklearn.__version__,
        comparisons=tuple(
            comparison
            for title, tests, own, other in contests
            for comparison in compared(title, tests, own, other.name, estimates_of(other.estimate(tests)))
        ),
    )
    return card, model


def _ranking(fitted: Any, features: Sequence[str]) -> dict[str, float]:
    scores = zip(features, fitted[0][-1].scores_.tolist(), strict=True)
    return dict(sorted(scores, key=lambda scored: -scored[1]))


def _rival(training: Sequence[Record], test: Sequence[Record], *, may_use_stages: bool) -> Predictor | None:
    """The published equation that does best on the training tests."""
    truth, contenders = measured(training), []
    for equation in (each for each in CATALOGUE if may_use_stages or STAGES not in each.inputs):
        errors = estimates_of(equation.estimate(training)) - truth
        if np.isfinite(errors).mean() >= _RIVAL_COVERAGE:
            contenders.append((np.nanmean(errors**2), equation))
    if not contenders:
        return None
    _, best = min(contenders, key=lambda contender: contender[0])
    return best if np.isfinite(estimates_of(best.estimate(test))).any() else None


def _accuracy(predictor: Predictor, test: Sequence[Record]) -> Accuracy:
    return accuracy(measured(test), estimates_of(predictor.estimate(test)), [record.person for record in test])


def out_of_fold(
    recipes: Sequence[Recipe], features: Series, targets: Series, folds: NDArray[np.intp], seed: int, progress: Progress
) -> Series:
    """For each recipe, the prediction of each test by the fit that did not see its fold.

    The fits share threads: the slow ones run in compiled code, and a process would need a scikit-learn of its own.
    """
    # A fold's preparation is the same for every regressor, so it is fitted once.
    prepared = {
        (keep, fold): _prepared(keep, features, targets, folds == fold)
        for keep, fold in product({recipe.keep for recipe in recipes}, np.unique(folds).tolist())
    }
    predicted = np.empty((len(recipes), len(targets)))

    libraries = ThreadpoolController().select(user_api="openmp")

    def predict_fold(at: int, fold: int) -> str:
        libraries.limit(limits=1)  # for this thread alone
        recipe = recipes[at]
        seen, held_out = prepared[recipe.keep, fold]
        with _LIBLINEAR if recipe.candidate == "linear-svr" else nullcontext():
            fitted = regressor(recipe, seed).fit(seen, targets[folds != fold])
        predicted[at, folds == fold] = fitted.predict(held_out)
        return recipe.candidate

    fits = list(product(range(len(recipes)), np.unique(folds)))
    # Threads undo each other's warning filters, so whatever gets past them is recorded rather than shown.
    with warnings.catch_warnings(record=True, action="ignore"):
        for done, candidate in enumerate(in_parallel(lambda task: predict_fold(*task), fits, threads=True), 1):
            progress(f"Cross-validating {candidate}", done, len(fits))
    return predicted


def _prepared(keep: int | None, features: Series, targets: Series, held: NDArray[np.bool_]) -> tuple[Series, Series]:
    steps = preparation(keep)
    with fitting():
        return steps.fit_transform(features[~held], targets[~held]), steps.transform(features[held])
