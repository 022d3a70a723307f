"""The accuracy figures of Wiecha et al. 2023, by group and with bootstrap intervals by person.

Every figure follows from eight sums. A resample is therefore a weighted sum of each person's sums, and a thousand
resamples of every predictor are one matrix product.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from wearable_vo2.research import cohort
from wearable_vo2.tables.record import Record
from wearable_vo2.workout import Series

FIGURES = {
    "bias": "Bias",  # predicted minus measured
    "loa_low": "Lower limit of agreement",
    "loa_high": "Upper limit of agreement",
    "rmse": "RMSE",
    "rmse_recalibrated": "RMSE after recalibration",
    "mae": "MAE",
    "mape": "MAPE %",
    "r": "R",
    "r2": "R²",  # R squared, so blind to bias
    "see": "SEE",
    "see_pct": "SEE %",
    "intercept": "Calibration intercept",  # of measured on predicted
    "slope": "Calibration slope",
}
RESAMPLES = 1000
ALL = "all"
SMALL_GROUP = 100  # fewer tests than this cannot validate a model

# Column: where each band after the first starts, and the names of the bands.
_BANDS = {
    "age": ((18, 31, 46, 61), ("age under 18", "age 18-30", "age 31-45", "age 46-60", "age over 60")),
    "bmi": (
        (18.5, 25, 30, 35, 40),
        ("BMI under 18.5", "BMI 18.5-25", "BMI 25-30", "BMI 30-35", "BMI 35-40", "BMI 40 and over"),
    ),
    "vo2max": ((35, 45, 55), ("VO2max under 35", "VO2max 35-45", "VO2max 45-55", "VO2max 55 and over")),
    "sessions": ((12,), ("under 12 sessions", "12 sessions or more")),
}
_FACTORS = ("sex", "age", "bmi", "vo2max", "sport", "centre", "sessions")
_Z_95 = 1.96
_FEWEST_PEOPLE_TO_RESAMPLE = 10
_RESAMPLES_AT_ONCE = 100
_NO_VARIANCE = 1e-9


class Accuracy(NamedTuple):
    n: int
    figures: dict[str, float]  # those of FIGURES that so many tests define
    intervals: dict[str, list[float]]  # 95 %: low and high

    @property
    def rmse(self) -> float:
        return self.figures["rmse"]


class GroupResult(NamedTuple):
    group: str
    accuracy: Accuracy

    @property
    def is_small(self) -> bool:
        return self.accuracy.n < SMALL_GROUP


def accuracy(measured: Series, predicted: Series, people: Sequence[str], resamples: int = RESAMPLES) -> Accuracy:
    return accuracies(measured, predicted[None], people, resamples)[0]


def accuracies(
    measured: Series, predicted: Series, people: Sequence[str], resamples: int = RESAMPLES, without: Sequence[str] = ()
) -> list[Accuracy]:
    """`predicted` has a row for each predictor, with NaN where it gave no estimate."""
    sums = _sums_by_person(measured, predicted, people)
    totals = sums.sum(axis=0)
    values = _figures(totals)
    values[[name in without for name in FIGURES]] = np.nan
    draws = None
    if resamples:
        with _thread_pools().limit(limits=1):  # on a busy computer, BLAS threads mostly wait for each other
            draws = _figures(_resampled(sums, resamples))
    results = []
    for at, n in enumerate(totals[:, 0]):
        figures = {name: float(value) for name, value in zip(FIGURES, values[:, at], strict=True) if np.isfinite(value)}
        enough = np.count_nonzero(sums[:, at, 0]) >= _FEWEST_PEOPLE_TO_RESAMPLE
        intervals = _intervals(draws[:, :, at]) if draws is not None and enough else {}
        results.append(Accuracy(round(n), figures, {name: intervals[name] for name in figures if name in intervals}))
    return results


def accuracy_by_group(
    records: Sequence[Record], predicted: Series, resamples: int = RESAMPLES
) -> list[list[GroupResult]]:
    """For each row of `predicted`, the groups in which it has estimates."""
    truth, people = cohort.measured(records), np.array([record.person for record in records])
    results: list[list[GroupResult]] = [[] for _ in predicted]
    for group, members in _groups_of(records).items() if records else ():
        found = accuracies(truth[members], predicted[:, members], people[members].tolist(), resamples)
        for own, each in zip(results, found, strict=True):
            if each.n:
                own.append(GroupResult(group, each))
    return results


def centre_group(centre: str) -> str:
    return f"centre {centre}"


@cache
def _thread_pools() -> Any:
    """Finding them is slow, and a command that only reads a model card never needs them."""
    from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped, unused-ignore]

    return ThreadpoolController()


def _groups_of(records: Sequence[Record]) -> dict[str, list[int]]:
    """The positions of each group's tests, with everyone first."""
    groups = {ALL: list(range(len(records)))}
    for column in _FACTORS:
        members: dict[tuple[int, str], list[int]] = {}
        for at, record in enumerate(records):
            if record.has(column):
                members.setdefault(_group(record, column), []).append(at)
        groups |= {name: members[place, name] for place, name in sorted(members)}
    return groups


def _group(record: Record, column: str) -> tuple[int, str]:
    if column not in _BANDS:
        return 0, centre_group(record.text(column)) if column == "centre" else record.text(column)
    starts, names = _BANDS[column]
    band = bisect_right(starts, record.number(column) or 0)
    return band, names[band]


@np.errstate(divide="ignore", invalid="ignore")  # a measured change may be 0
def _sums_by_person(measured: Series, predicted: Series, people: Sequence[str]) -> Series:
    """By person, predictor and sum."""
    x, y = predicted.T, np.broadcast_to(measured[:, None], predicted.T.shape)
    terms = np.stack([np.isfinite(x), x, y, x * x, y * y, x * y, abs(x - y), abs(x - y) / y], axis=-1)
    terms[np.isnan(x)] = 0
    names, person = np.unique(people, return_inverse=True)
    sums = np.zeros((len(names), *terms.shape[1:]))
    np.add.at(sums, person, terms)
    return sums


@np.errstate(invalid="ignore")
def _resampled(sums: Series, resamples: int) -> Series:
    random, people = np.random.default_rng(0), len(sums)
    batches = []
    for first in range(0, resamples, _RESAMPLES_AT_ONCE):
        drawn = random.integers(people, size=(min(_RESAMPLES_AT_ONCE, resamples - first), people), dtype=np.int32)
        times_drawn = np.array([np.bincount(draw, minlength=people) for draw in drawn], float)
        batches.append(np.tensordot(times_drawn, sums, axes=1))
    return np.concatenate(batches)


@np.errstate(divide="ignore", invalid="ignore")
def _figures(sums: Series) -> Series:
    """The FIGURES along a new first axis, from the sums along the last. NaN where one is undefined."""
    n = sums[..., 0]
    x, y, xx, yy, xy, mae, relative = np.moveaxis(sums[..., 1:], -1, 0) / n
    bias, mse = x - y, np.maximum(xx - 2 * xy + yy, 0)
    spread = _Z_95 * np.sqrt(np.maximum(mse - bias**2, 0) * n / (n - 1))
    var_x, var_y = (np.where((var > _NO_VARIANCE) & (n > 2), var, np.nan) for var in (xx - x * x, yy - y * y))
    slope = (xy - x * y) / var_x
    r = np.clip(slope * np.sqrt(var_x / var_y), -1, 1)
    residual = np.sqrt(var_y * (1 - r * r))
    see = residual * np.sqrt(n / (n - 2))
    agreement = [bias, bias - spread, bias + spread, np.sqrt(mse), residual, mae, 100 * relative]
    return np.stack([*agreement, r, r * r, see, 100 * see / y, y - slope * x, slope])


def _intervals(draws: Series) -> dict[str, list[float]]:
    defined = {name: row[np.isfinite(row)] for name, row in zip(FIGURES, draws, strict=True)}
    return {name: np.quantile(row, [0.025, 0.975]).tolist() for name, row in defined.items() if len(row)}
