"""A workout on an even grid, so that every later average is by time however the device sampled."""

from typing import NamedTuple

import numpy as np

from wearable_vo2.arrays import Flags, median
from wearable_vo2.workout import Series, Workout

STEP_S = 5
STEPS_PER_MINUTE = 60 // STEP_S

_LONGEST_GAP_S = 30  # sparse recording leaves gaps shorter than this, and a channel is interpolated across them
_SPARSEST_S = 120  # a channel read less often than this says nothing about a minute
_LONGEST_STOP_S = 600  # by then the heart has settled, so the grid need not cover the rest
_MINUTE_MEAN = np.full(STEPS_PER_MINUTE, 1 / STEPS_PER_MINUTE)


class Timeline(NamedTuple):
    """Each channel at the middle of each step, NaN where it is missing. The last minute is filled up as a stop."""

    minute_starts_s: Series
    recording: Flags
    hr_bpm: Series
    speed_mps: Series
    altitude_m: Series
    cadence_rpm: Series
    power_w: Series

    def judged_minutes(self) -> Flags:
        """Those that are not wholly inside a pause."""
        return minute_means(self.recording) > 0


def minute_means(steps: Series | Flags) -> Series:
    return steps.reshape(-1, STEPS_PER_MINUTE).dot(_MINUTE_MEAN)


def minute_ranges(steps: Series) -> Series:
    by_minute = steps.reshape(-1, STEPS_PER_MINUTE).T.copy()  # numpy reduces down columns far faster than along rows
    return by_minute.max(axis=0) - by_minute.min(axis=0)


def recorded_seconds(workout: Workout) -> Series:
    """How much of the time up to each sample, since the one before, was not a pause."""
    time_s = workout.time_s
    seconds = np.zeros(len(time_s))
    np.subtract(time_s[1:], time_s[:-1], out=seconds[1:])
    if workout.pauses_s:
        edges_s: list[float] = []
        paused_by_edge_s = [0.0]
        for start_s, end_s in sorted(workout.pauses_s):
            edges_s += start_s, end_s
            paused_by_edge_s += 2 * [paused_by_edge_s[-1] + end_s - start_s]
        paused_s = np.interp(time_s, edges_s, paused_by_edge_s[:-1])
        seconds[1:] -= paused_s[1:] - paused_s[:-1]
    if seconds.max() > _LONGEST_GAP_S:
        seconds[seconds > _longest_gap_s(seconds)] = 0
    return np.maximum(seconds, 0)


def resample(workout: Workout, recorded_s: Series) -> Timeline:
    clock_s = workout.time_s
    gaps_s = clock_s[1:] - clock_s[:-1]
    if gaps_s.max(initial=0) > _LONGEST_STOP_S:
        clock_s = np.append(0, np.minimum(gaps_s, _LONGEST_STOP_S).cumsum())
    edges_s = np.arange(0, (clock_s[-1] // 60 + 1) * 60 + 1, STEP_S, dtype=float)
    middles_s = edges_s[1:] - STEP_S / 2
    missing = np.full(len(middles_s), np.nan)

    def rate(total: Series) -> Series:
        at_edges = np.interp(edges_s, clock_s, total)
        return (at_edges[1:] - at_edges[:-1]) / STEP_S

    def level(channel: Series | None) -> Series:
        return missing if channel is None else _bridged(middles_s, clock_s, channel)

    def mean(channel: Series | None) -> Series:
        """For channels that change too fast to be read off at one instant."""
        if channel is None:
            return missing
        absent = np.isnan(channel)
        if not np.count_nonzero(absent):
            return rate((channel * recorded_s).cumsum())
        bridged = _bridged(clock_s, clock_s, channel)
        absent = np.isnan(bridged)
        means = rate((np.where(absent, 0, bridged) * recorded_s).cumsum())
        return np.where(rate((absent * recorded_s).cumsum()) > 0.5, np.nan, means)

    speed_mps = missing
    if workout.distance_m is not None:
        at_edges = _bridged(edges_s, clock_s, workout.distance_m)
        speed_mps = (at_edges[1:] - at_edges[:-1]) / STEP_S
    if workout.speed_mps is not None and not _is_measured(speed_mps):
        speed_mps = mean(workout.speed_mps)
    return Timeline(
        minute_starts_s=_as_elapsed(edges_s[:-1:STEPS_PER_MINUTE], clock_s, workout.time_s),
        recording=rate(recorded_s.cumsum()) > 0.5,
        hr_bpm=level(workout.hr_bpm),
        speed_mps=speed_mps,
        altitude_m=level(workout.altitude_m),
        cadence_rpm=level(workout.cadence_rpm),
        power_w=mean(workout.power_w),
    )


def _as_elapsed(at_s: Series, clock_s: Series, elapsed_s: Series) -> Series:
    """Put back what the clock cut from long stops. A time within one counts back from its end."""
    if clock_s is elapsed_s:
        return at_s
    following = np.minimum(clock_s.searchsorted(at_s), len(clock_s) - 1)
    return at_s + elapsed_s[following] - clock_s[following]


def _longest_gap_s(gaps_s: Series) -> float:
    """Longer than this is a break in the recording, even for a device that samples seldom."""
    is_sparse = 2 * np.count_nonzero(3 * gaps_s > _LONGEST_GAP_S) >= len(gaps_s)
    return max(_LONGEST_GAP_S, 3 * median(gaps_s)) if is_sparse else _LONGEST_GAP_S


def _is_measured(speed_mps: Series) -> bool:
    """Converted files often hold a distance that is only drawn straight between lap totals."""
    return bool(np.count_nonzero(abs(speed_mps[1:] - speed_mps[:-1]) > 0.005) > len(speed_mps) / 5)


def _bridged(at_s: Series, clock_s: Series, channel: Series) -> Series:
    """The channel at other times, across short gaps in it but not across long ones."""
    absent = np.isnan(channel)
    if not np.count_nonzero(absent):
        return np.interp(at_s, clock_s, channel)
    present = ~absent
    known_s = clock_s[present]
    if len(known_s) < 2:
        return np.full(len(at_s), np.nan)
    values = np.interp(at_s, known_s, channel[present], left=np.nan, right=np.nan)
    gaps_s = known_s[1:] - known_s[:-1]
    if gaps_s.max() <= _LONGEST_GAP_S:
        return values
    (long,) = (gaps_s > min(_longest_gap_s(gaps_s), _SPARSEST_S)).nonzero()
    for first, end in zip(at_s.searchsorted(known_s[long], "right"), at_s.searchsorted(known_s[long + 1]), strict=True):
        values[first:end] = np.nan
    return values
