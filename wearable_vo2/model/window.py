"""A robust, precision-weighted mean of the sessions in the window up to each day."""

from typing import NamedTuple

import numpy as np

from wearable_vo2.arrays import Integers
from wearable_vo2.method import Method
from wearable_vo2.workout import Series

_ROUNDS = 3


class Means(NamedTuple):
    """One entry a day; NaN where the window is empty."""

    value: Series
    variance: Series
    sessions: Integers


def robust_weights(values: Series, precisions: Series, windows: Integers, method: Method) -> Series:
    """Each value's weight within its window, to which `windows` assigns it."""
    weights, sds = precisions, precisions**-0.5
    for _ in range(_ROUNDS):
        means = np.bincount(windows, weights * values)[windows] / np.bincount(windows, weights)[windows]
        weights = precisions / np.maximum(abs(values - means) / (method.errors.full_weight_sds * sds), 1)
    return weights


def trailing_means(session_days: Integers, values: Series, precisions: Series, days: Integers, method: Method) -> Means:
    """`session_days` and `days` are ordinals, in order."""
    first = session_days.searchsorted(days - method.window_days, side="right")
    count = session_days.searchsorted(days, side="right") - first
    # A window changes only when a session enters or leaves, so most days repeat the day before.
    changed = (np.diff(first, prepend=-1) != 0) | (np.diff(count, prepend=-1) != 0)
    windows, members = _members_of(first[changed], count[changed])
    weights = robust_weights(values[members], precisions[members], windows, method)

    def daily_sum(terms: Series) -> Series:
        return np.bincount(windows, terms, changed.sum()).astype(float)[changed.cumsum() - 1]

    total = np.where(count > 0, daily_sum(weights), np.nan)
    return Means(daily_sum(weights * values[members]) / total, 1 / total, count)


def _members_of(first: Integers, count: Integers) -> tuple[Integers, Integers]:
    """Ranges of positions, laid end to end: the range that each entry belongs to, and its position."""
    ranges = np.arange(len(first)).repeat(count)
    return ranges, np.arange(len(ranges)) + (first - (count.cumsum() - count))[ranges]
