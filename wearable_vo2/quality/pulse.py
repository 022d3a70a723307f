"""What a heart-rate sensor gets wrong, as far as it shows within one workout."""

from typing import NamedTuple

import numpy as np

from wearable_vo2.arrays import Flags
from wearable_vo2.method.filters import MinuteRules
from wearable_vo2.quality.reasons import Drop
from wearable_vo2.quality.timeline import STEP_S, STEPS_PER_MINUTE, Timeline, minute_means, minute_ranges
from wearable_vo2.workout import Series

_JUMP_STEPS = _PEAK_STEPS = 20 // STEP_S


class Pulse(NamedTuple):
    """One entry a minute."""

    hr_bpm: Series
    jumps: Flags  # whether the readings before or after are the wrong ones takes other workouts to tell
    near_cadence: Flags  # perhaps locked to the step rate, perhaps just close to it
    faults: dict[Drop, Flags]


def of_minutes(line: Timeline, work_by_step: Series, on_foot: bool, rules: MinuteRules) -> Pulse:
    steps_bpm = line.hr_bpm
    hr_bpm = minute_means(steps_bpm)
    jumps = minute_means(_jumping(steps_bpm, work_by_step, rules)) > 0
    faults = {
        Drop.NO_HEART_RATE: np.isnan(hr_bpm),
        Drop.FROZEN: _in_runs_of(minute_ranges(steps_bpm) == 0, rules.frozen_minutes),
    }
    near_cadence = np.zeros(len(hr_bpm), bool)
    if on_foot:
        gap_bpm = minute_means(abs(steps_bpm - 2 * line.cadence_rpm))
        near_cadence = gap_bpm < rules.near_cadence_bpm
        faults[Drop.CADENCE_LOCK] = _in_runs_of(gap_bpm < rules.locked_gap_bpm, rules.locked_minutes)
    return Pulse(hr_bpm, jumps, near_cadence, faults)


def clean_peak_bpm(line: Timeline, pulse: Pulse, rules: MinuteRules) -> float | None:
    """The highest heart rate held for 20 s, or None if the sensor gave reason to doubt it."""
    late_bpm = (line.hr_bpm * line.recording)[rules.peak_from_minute * STEPS_PER_MINUTE :]
    if len(late_bpm) < _PEAK_STEPS:
        return None
    held_bpm = np.fmax(
        np.minimum.reduce([late_bpm[step : len(late_bpm) - _PEAK_STEPS + step + 1] for step in range(_PEAK_STEPS)]), 0
    )
    peak = held_bpm.argmax()
    minute = rules.peak_from_minute + peak // STEPS_PER_MINUTE
    near_a_jump = pulse.jumps[max(minute - rules.calm_minutes, 0) : minute + rules.calm_minutes + 1].any()
    if near_a_jump or pulse.near_cadence[minute] or pulse.faults[Drop.FROZEN][minute]:
        return None
    return float(held_bpm[peak]) or None


def _jumping(hr_bpm: Series, work: Series, rules: MinuteRules) -> Flags:
    """Steps at which heart rate has moved faster than any change of work in the same direction explains."""
    moved_bpm = np.zeros(len(hr_bpm))
    moved_bpm[_JUMP_STEPS:] = hr_bpm[_JUMP_STEPS:] - hr_bpm[:-_JUMP_STEPS]
    jumping = abs(moved_bpm) > rules.jump_bpm
    if (steps := np.flatnonzero(jumping)).size:
        # Hearts lag by more or by less than the work was made to, so look back over several spans.
        now, before = work[steps], work[np.maximum(steps - _JUMP_STEPS * np.array([[1], [2]]), 0)]
        work_moved = np.sign(moved_bpm[steps]) * (now - before) / (np.maximum(now, before) + 1e-6)
        jumping[steps] = abs(moved_bpm[steps]) > rules.jump_bpm + rules.bpm_per_work * work_moved.max(axis=0)
    return jumping | (moved_bpm < -rules.fastest_fall_bpm)


def _in_runs_of(flags: Flags, length: int) -> Flags:
    """The flags that belong to an unbroken run of at least this length."""
    if np.count_nonzero(flags) < length:
        return np.zeros(len(flags), bool)
    window = np.ones(length)
    return np.convolve(np.convolve(flags, window, "valid") == length, window) > 0
