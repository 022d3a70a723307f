"""A precision-weighted mean of the sessions in a window, and how far it can be trusted."""

import math
from typing import NamedTuple

import numpy as np

from wearable_vo2.arrays import Flags, Integers
from wearable_vo2.method import Method
from wearable_vo2.model.scores import Scores
from wearable_vo2.workout import Series


class Means(NamedTuple):
    """One entry a day. A mean is that of the last day with a session, since nothing has been learnt after it."""

    value: Series  # NaN before the first session
    own_variance: Series
    variance: Series  # with the doubt about its sensors
    terms: Series  # of the sessions' circumstances: two days that share them share the error of their corrections
    sessions: Integers  # in the window that ends on the day itself
    made_on: Integers
    is_shown: Flags  # it has enough sessions for a value

    @classmethod
    def of_nothing(cls, days: Integers) -> "Means":
        unknown, none = np.full(len(days), np.nan), np.zeros(len(days), np.intp)
        return cls(unknown, unknown, unknown, unknown, sessions=none, made_on=days, is_shown=none > 0)


def trailing_means(scores: Scores, session_days: Integers, days: Integers, method: Method) -> Means:
    """`session_days` and `days` are ordinals, in order. At least one session counts."""
    errors, counted = method.errors, scores.counted
    session_days, values, precisions = session_days[counted], scores.log_index[counted], scores.precision[counted]
    ends = np.flatnonzero(np.diff(session_days, append=np.inf)) + 1
    last_days = session_days[ends - 1]
    firsts = session_days.searchsorted(last_days - method.window_days, side="right")
    counts = ends - firsts
    windows = np.arange(len(ends)).repeat(counts)
    members = np.arange(len(windows)) + (ends - counts.cumsum())[windows]
    weights = precisions[members]
    total = np.bincount(windows, weights)

    def mean(of_members: Series | Integers) -> Series:
        return np.bincount(windows, weights * of_members) / total

    value, ages = mean(values[members]), last_days[windows] - session_days[members]
    misfit = total * mean((values[members] - value[windows]) ** 2)
    variance = np.maximum((misfit + errors.prior_pairs) / (counts - 1 + errors.prior_pairs) / errors.misfit, 1) / total
    variance += _spell_variance(np.sqrt(mean((ages - mean(ages)[windows]) ** 2)), scores.noise_factor, method)
    variance += _neighbours_variance(scores, method)
    variance += _thin_variance(value, variance, counts, ends.searchsorted(firsts, side="right") - 1, method)
    summed = np.vstack([0 * scores.fit.sizes, (precisions[:, None] * scores.fit.terms[counted]).cumsum(axis=0)])
    terms = (summed[ends] - summed[firsts]) / total[:, None]
    of_sensors = terms * scores.fit.is_a_sensor
    sensors_variance = np.einsum("wi,wi->w", np.einsum("wi,ij->wj", of_sensors, scores.fit.covariance), of_sensors)

    latest = last_days.searchsorted(days, side="right") - 1
    idle_days = np.maximum(days - last_days[latest], 0)
    in_window = session_days.searchsorted(days, "right") - session_days.searchsorted(days - method.window_days, "right")
    held = np.where(latest < 0, np.nan, value[latest])
    is_shown = in_window >= min(method.min_sessions, method.provisional_sessions)
    own = variance[latest] + errors.idle_sd**2 * idle_days
    return Means(held, own, own + sensors_variance[latest], terms[latest], in_window, last_days[latest], is_shown)


def _spell_variance(sd_days: Series, noise_factor: float, method: Method) -> Series:
    """A hot or tired week errs alike in all its sessions, which averages out only as they spread over more weeks."""
    return noise_factor * method.errors.spell_sd**2 / (1 + sd_days / method.errors.spell_days)


def _neighbours_variance(scores: Scores, method: Method) -> float:
    """What is corrected against the neighbours leaves their median's error in all of them, where scatter hides it."""
    offsets = sum(scores.corrections.get(name, 0) for name in ("effort", "starting_pulse"))
    return math.pi / 2 * float(np.mean(np.square(offsets * scores.counted))) / method.faults.neighbours


def _thin_variance(value: Series, variance: Series, counts: Integers, before: Integers, method: Method) -> Series:
    """A few sessions far from the value before them may be a change, or just a few odd outings.

    So the part of the gap that noise does not explain is in doubt, fully up to half of a settled window.
    `before` is the last window that shares no session, or -1.
    """
    doubt = method.errors.most_doubt * (2 - 2 * counts / method.settled_sessions).clip(0, 1) * (before >= 0)
    explained = method.errors.explained_sds**2 * (variance + variance[before])
    return doubt**2 * np.maximum((value - value[before]) ** 2 - explained, 0)
