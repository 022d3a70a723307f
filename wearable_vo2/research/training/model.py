"""A trained pipeline as a predictor, with a calibrated range and a warning for people unlike its own."""

import math
import warnings
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors

from wearable_vo2.research.cohort import fingerprint, measured
from wearable_vo2.research.predictor import Estimate, Outcome, Predictor, refusal
from wearable_vo2.research.training.candidates import fitting, preparation
from wearable_vo2.research.training.card import Tests
from wearable_vo2.research.training.features import columns_behind, feature_label, feature_matrix
from wearable_vo2.research.training.split import deal
from wearable_vo2.tables.record import Record
from wearable_vo2.workout import Series

COVERAGE = 0.9

_LOWEST_ESTIMATE = 1.0
_PARTS, _TESTS_OF_A_PART = 5, 100  # for recalibrating the range when inputs are missing
_NEIGHBOURS = 5
_LEAST_VARIANCE = 0.05  # in any direction, since some features follow from others
_USUAL_SHARE = 0.99  # of the training tests are nearer to their neighbours than the limit
_MARGIN = 0.05  # of a feature's range
_UNLIKE_ANY = "this combination of values is unlike any that the model was trained on"


class Novelty:
    """Unusual is a value beyond the training range, or a combination of values far from every training test."""

    def __init__(self, rows: Series, features: Sequence[str]) -> None:
        self._features = features
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            self._lowest, self._highest = np.nanmin(rows, axis=0), np.nanmax(rows, axis=0)
            self._steps = preparation(keep=None).fit(rows)
        standard = self._steps.transform(rows)
        # Mahalanobis distance, so that values which seldom go together are far even when each alone is usual.
        covariance = standard.T @ standard / len(rows) + _LEAST_VARIANCE * np.eye(len(features))
        self._whitening = np.linalg.cholesky(np.linalg.inv(covariance))
        self._search = NearestNeighbors(n_neighbors=_NEIGHBOURS).fit(standard @ self._whitening)
        self._limit = np.quantile(self._search.kneighbors()[0].mean(axis=1), _USUAL_SHARE, method="higher")

    def cautions(self, rows: Series) -> list[list[str]]:
        margin = _MARGIN * (self._highest - self._lowest)
        beyond = (rows < self._lowest - margin) | (rows > self._highest + margin)
        distances, _ = self._search.kneighbors(self._steps.transform(rows) @ self._whitening)
        is_far = distances.mean(axis=1) > self._limit + 1e-6
        cautions = []
        for row, outside, far in zip(rows, beyond, is_far, strict=True):
            own = [self._beyond(at, row[at]) for at in np.flatnonzero(outside).tolist()]
            cautions.append([_UNLIKE_ANY] if far and not own else own)
        return cautions

    def _beyond(self, at: int, value: float) -> str:
        label = feature_label(self._features[at])
        if label in ("sex", "sport"):
            return f"the model was trained on nobody of this {label}"
        span = f"{self._lowest[at]:.4g} to {self._highest[at]:.4g}"
        return f"{label} {value:.4g} is outside the training range, {span}"


class TrainedModel(Predictor):
    def __init__(self, name: str, title: str, features: Sequence[str], tests: Tests, pipeline: Any) -> None:
        self.name, self.title, self.inputs = name, title, columns_behind(features)
        self.features, self.tests, self.pipeline = features, tests, pipeline
        self._spreads: dict[bytes, float] = {}

    def fitted_on(self) -> dict[str, Collection[str]]:
        return {"its training set": set(map(fingerprint, self.tests.training))}

    def predict(self, records: Sequence[Record]) -> Series:
        """Bare values for every test, however little it gives."""
        return self._predict(feature_matrix(records, self.features))

    def _estimate(self, records: Sequence[Record]) -> list[Outcome]:
        if not records:
            return []
        rows = feature_matrix(records, self.features)
        results = zip(records, np.isnan(rows), self._predict(rows).tolist(), self._novelty.cautions(rows), strict=True)
        return [self._outcome(*result) for result in results]

    def _outcome(self, record: Record, gaps: NDArray[np.bool_], vo2max: float, cautions: list[str]) -> Outcome:
        lacking = ", ".join(feature_label(feature) for feature, gap in zip(self.features, gaps, strict=True) if gap)
        if 3 * np.count_nonzero(~gaps) < len(gaps):
            return refusal(record, f"the model needs at least a third of its inputs, and lacks {lacking}")
        spread = self._spread(gaps)
        flags = [*cautions, f"filled in from similar people: {lacking}"] if lacking else cautions
        return Estimate(vo2max, vo2max / spread, vo2max * spread, "trained", tuple(flags), bool(cautions))

    def _predict(self, rows: Series) -> Series:
        return np.asarray(np.maximum(self.pipeline.predict(rows), _LOWEST_ESTIMATE))

    @cached_property
    def _training_rows(self) -> Series:
        return feature_matrix(self.tests.training, self.features)

    @cached_property
    def _parts(self) -> NDArray[np.intp]:
        return deal(self.tests.training, _PARTS, seed=0)

    @cached_property
    def _novelty(self) -> Novelty:
        return Novelty(self._training_rows, self.features)

    @cached_property
    def _log_errors(self) -> Series:
        return np.asarray(np.log(np.maximum(self.tests.out_of_fold, _LOWEST_ESTIMATE) / measured(self.tests.training)))

    def _spread(self, gaps: NDArray[np.bool_]) -> float:
        """The factor within which 9 in 10 cross-validated predictions fell, had they lacked the same inputs."""
        if gaps.tobytes() not in self._spreads:
            spread = _conformal_spread(self._log_errors)
            if gaps.any():
                errors = [self._log_errors_without(gaps, part) for part in range(_PARTS)]
                spread = max(spread, _conformal_spread(np.concatenate(errors)))
            self._spreads[gaps.tobytes()] = spread
        return self._spreads[gaps.tobytes()]

    def _log_errors_without(self, gaps: NDArray[np.bool_], part: int) -> Series:
        """One part's gaps are filled from the other parts, or each test would be its own nearest neighbour."""
        chosen = np.flatnonzero(self._parts == part)[:_TESTS_OF_A_PART]
        rows, filler = self._training_rows[chosen], preparation(keep=None)
        with fitting():
            filler.fit(self._training_rows[self._parts != part])
        filled = filler[0].inverse_transform(filler.transform(np.where(gaps, np.nan, rows)))
        return np.asarray(self._log_errors[chosen] + np.log(self._predict(filled) / self._predict(rows)))


def _conformal_spread(log_errors: Series) -> float:
    level = min(COVERAGE * (1 + 1 / len(log_errors)), 1)
    return math.exp(np.quantile(np.abs(log_errors), level, method="higher"))
