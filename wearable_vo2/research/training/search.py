"""The candidate that cross-validates best, fitted, tested once, and set against its rivals."""

import threading
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from datetime import UTC, datetime
from itertools import product
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped, unused-ignore]

from wearable_vo2.progress import Progress
from wearable_vo2.research.cohort import Cohort, cohort_fingerprint, measured
from wearable_vo2.research.equations import CATALOGUE
from wearable_vo2.research.metrics import Accuracy, accuracy, accuracy_by_group
from wearable_vo2.research.predictor import Predictor
from wearable_vo2.research.predictors import ShippedModel
from wearable_vo2.research.training.candidates import (
    fit,
    fitting,
    preparation,
    recipes,
    regressor,
)
from wearable_vo2.research.training.card import Card, Comparison, Recipe, Rival, Tests, TrainingSettings
from wearable_vo2.research.training.features import feature_matrix
from wearable_vo2.research.training.model import TrainedModel
from wearable_vo2.research.training.split import count_people, deal
from wearable_vo2.research.validation import estimates_of, inside_range
from wearable_vo2.tables.record import STAGES, Record
from wearable_vo2.workers import in_parallel
from wearable_vo2.workout import Series

FINAL_TEST = "final test"

_RIVAL_COVERAGE = 0.9  # an equation for men alone, say, is no rival to a model for everyone
_LIBLINEAR = threading.Lock()  # its fits share one random generator, so side by side they would not repeat


def fit_and_test(
    training: Cohort, test: list[Record], features: Sequence[str], settings: TrainingSettings, progress: Progress
) -> tuple[Card, TrainedModel]:
    records = training.records
    rows, targets = feature_matrix(records, features), measured(records)
    tried = recipes(settings.candidates, settings.keep, *rows.shape)
    predicted = out_of_fold(tried, rows, targets, deal(records, settings.folds, settings.seed), settings.seed, progress)
    errors = np.sqrt(np.mean((predicted - targets) ** 2, axis=1))
    order = np.argsort(errors, kind="stable")
    best = order[0]
    leaderboard: dict[str, float] = {}
    for at in order:
        leaderboard.setdefault(tried[at].candidate, float(errors[at]))

    fitted = fit(tried[best], records, features, settings.seed)
    model = TrainedModel("new", tried[best].candidate, features, Tests(records, test, predicted[best].tolist()), fitted)
    rival = _rival(records, test, may_use_stages=STAGES in model.inputs)
    shipped, on_test = ShippedModel(), model.predict(test)
    comparisons = compared("training tests", records, predicted[best], shipped.name, _estimates(shipped, records))
    for other in filter(None, (shipped, rival)):
        comparisons += compared(FINAL_TEST, test, on_test, other.name, _estimates(other, test))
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
        test=accuracy_by_group(test, on_test[None])[0],
        inside_range=inside_range(test, model.estimate(test)) or 0.0,
        rival=Rival(rival.name, rival.caveat, _accuracy(rival, test)) if rival else None,
        scikit_learn=sklearn.__version__,
        comparisons=tuple(comparisons),
    )
    return card, model


def compared(test_set: str, records: Sequence[Record], own: Series, other: str, theirs: Series) -> list[Comparison]:
    """Empty if the other estimates none of the tests."""
    both, truth = np.isfinite(theirs), measured(records)
    if not both.any():
        return []
    errors = (float(np.sqrt(np.mean((each - truth)[both] ** 2))) for each in (theirs, own))
    return [Comparison(test_set, int(both.sum()), other, *errors)]


def _ranking(fitted: Any, features: Sequence[str]) -> dict[str, float]:
    scores = zip(features, fitted[0][-1].scores_.tolist(), strict=True)
    return dict(sorted(scores, key=lambda scored: -scored[1]))


def _rival(training: Sequence[Record], test: Sequence[Record], *, may_use_stages: bool) -> Predictor | None:
    """The published equation that does best on the training tests."""
    truth, contenders = measured(training), []
    for equation in (each for each in CATALOGUE if may_use_stages or STAGES not in each.inputs):
        errors = _estimates(equation, training) - truth
        if np.isfinite(errors).mean() >= _RIVAL_COVERAGE:
            contenders.append((np.nanmean(errors**2), equation))
    if not contenders:
        return None
    _, best = min(contenders, key=lambda contender: contender[0])
    return best if np.isfinite(_estimates(best, test)).any() else None


def _estimates(predictor: Predictor, records: Sequence[Record]) -> Series:
    return estimates_of(predictor.estimate(records))


def _accuracy(predictor: Predictor, test: Sequence[Record]) -> Accuracy:
    return accuracy(measured(test), _estimates(predictor, test), [record.person for record in test])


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
