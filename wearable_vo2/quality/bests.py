"""A workout's best efforts, from pace and power alone, so that no heart-rate sensor can spoil them."""

import math
import struct
from bisect import bisect_right
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wearable_vo2.arrays import Flags, Integers
from wearable_vo2.method.filters import MinuteRules
from wearable_vo2.method.races import EffortRules
from wearable_vo2.quality.timeline import STEP_S, STEPS_PER_MINUTE, Timeline
from wearable_vo2.sports import RUNNING, SPORTS
from wearable_vo2.workout import Series, Workout

DISTANCES_M = (1000.0, 1609.344, 3000.0, 5000.0, 8000.0, 10000.0, 15000.0, 21097.5, 30000.0, 42195.0)
DURATIONS_S = (60, 120, 180, 300, 600, 1200, 1800, 3600)
WHOLE_RUN = -1  # or all that was run between two long stops
SHORT_COURSE = 0.99  # a watch may measure a whole race at only this share of its length

EFFORT = np.dtype(
    [
        ("rung", "i4"),  # its place in a run's DISTANCES_M or a ride's DURATIONS_S, or WHOLE_RUN
        ("start_s", "f4"),  # since the workout began
        ("time_s", "f4"),  # by the clock, so a pause counts against it
        ("work", "f4"),  # mean speed in m/s, or power in W
        ("hr_bpm", "f4"),  # its mean; NaN where it was mostly missing
    ]
)
_PACK = struct.Struct("=i4f").pack

_NO_PULSE_BPM = 300
_MARK_M = 10.0  # the time is read off this often, once for all distances

_Stretch = tuple[int, int, float, float]  # rung, first step, time_s, work


def best_efforts(workout: Workout, line: Timeline, minutes: MinuteRules, rules: EffortRules) -> bytes:
    """Packed EFFORTs: an outdoor run's fastest stretch of each distance, or a ride's strongest of each duration."""
    stretches = []
    if workout.sport == RUNNING.name and not workout.indoor:
        stretches = _fastest(line, workout.time_s.item(-1), minutes, rules)
    elif (sport := SPORTS.get(workout.sport)) and sport.by_power and not (workout.estimated_power or workout.assisted):
        stretches = _strongest(line, workout.time_s.item(-1), minutes) if workout.power_w is not None else []
    return _packed(stretches, line) if stretches else b""


def effort_table(packed: Sequence[bytes]) -> tuple[NDArray[np.void], Integers]:
    """The efforts of many workouts as one table, and for each effort the position of its workout among them."""
    counts = np.fromiter(map(len, packed), np.intp, len(packed)) // EFFORT.itemsize
    return np.frombuffer(b"".join(packed), EFFORT), np.arange(len(packed)).repeat(counts)


def _fastest(line: Timeline, elapsed_s: float, minutes: MinuteRules, rules: EffortRules) -> list[_Stretch]:
    speed_mps = _as_run(line, minutes, rules)
    moving = (speed_mps > minutes.standing_mps).nonzero()[0]
    if not moving.size:
        return []
    covered_m, altitude_m = _running_total(speed_mps), line.altitude_m
    covered_m *= STEP_S
    clock_s = np.arange(0.0, STEP_S * len(covered_m), STEP_S)
    first, end = moving.item(0), moving.item(-1) + 1
    clock_s[end] = min(end * STEP_S, elapsed_s)
    marks_m = np.arange(covered_m.item(first), covered_m.item(end) + 0.01, _MARK_M)
    passed_s = np.interp(marks_m, covered_m[first : end + 1], clock_s[first : end + 1])
    stretches = []
    for rung, distance_m in enumerate(DISTANCES_M[: bisect_right(DISTANCES_M, (len(marks_m) - 1) * _MARK_M)]):
        marks = round(distance_m / _MARK_M)
        if best := _quickest_on_the_level(passed_s, marks, altitude_m, _most_drop_m(distance_m, rules)):
            start_s, time_s = best
            work = marks * _MARK_M / time_s
            stretches.append((rung, int(start_s / STEP_S), distance_m / work, work))
    for start, stop in _bouts(moving, round(rules.long_stop_s / STEP_S)):
        length_m, time_s = covered_m.item(stop) - covered_m.item(start), clock_s.item(stop) - start * STEP_S
        is_downhill = altitude_m.item(start) - altitude_m.item(stop - 1) > _most_drop_m(length_m, rules)
        if length_m > SHORT_COURSE * DISTANCES_M[0] and not is_downhill:
            stretches.append((WHOLE_RUN, start, time_s, length_m / time_s))
    return stretches


def _bouts(moving: Integers, stop_steps: int) -> list[tuple[int, int]]:
    """The steps of the whole run, and of each part between long stops: a race of any length may follow a warm-up."""
    first, end = moving.item(0), moving.item(-1) + 1
    if end - first - len(moving) < stop_steps:
        return [(first, end)]
    stops = (moving[1:] - moving[:-1] > stop_steps).nonzero()[0]
    parts = zip([first, *moving[stops + 1].tolist()], [*(moving[stops] + 1).tolist(), end], strict=True)
    return sorted({(first, end), *parts})


def _as_run(line: Timeline, minutes: MinuteRules, rules: EffortRules) -> Series:
    """The speed at each step, without what was covered in a pause, by a GPS jump or on wheels."""
    speed_mps = line.speed_mps.copy()
    speed_mps[1:] *= line.recording[1:] | line.recording[:-1]  # a pause's first step may still hold some running
    speed_mps = np.fmax(speed_mps, 0)
    fast = (speed_mps > rules.sprint_mps).nonzero()[0]
    if fast.size:
        brisk_mps = np.partition(speed_mps, upper_quartile := 3 * len(speed_mps) // 4)[upper_quartile]
        too_fast = speed_mps[fast] > min(rules.fastest_surge * brisk_mps, rules.fastest_mps)
        jumps = fast[too_fast | (line.cadence_rpm[fast] < minutes.slowest_running_cadence_rpm / 2)]  # some halve it
        if np.minimum(speed_mps[jumps], rules.fastest_mps).sum() > rules.most_jumps * speed_mps.sum():
            return speed_mps[:0]
        speed_mps[jumps] = 0
        speed_mps[jumps] = speed_mps[np.maximum(jumps - round(rules.jump_s / STEP_S), 0)]
    return speed_mps


def _quickest_on_the_level(
    passed_s: Series, marks: int, altitude_m: Series, most_drop_m: float
) -> tuple[float, float] | None:
    """The start and time of the quickest stretch that is not downhill. Most are not, so one look usually does."""
    times_s = passed_s[marks:] - passed_s[:-marks]
    best = int(times_s.argmin())
    first, last = int(passed_s.item(best) / STEP_S), int(passed_s.item(best + marks) / STEP_S)
    if altitude_m.item(first) - altitude_m.item(min(last, len(altitude_m) - 1)) > most_drop_m:
        heights_m = altitude_m.take((passed_s / STEP_S).astype(np.intp), mode="clip")
        times_s[heights_m[:-marks] - heights_m[marks:] > most_drop_m] = np.inf
        best = int(times_s.argmin())
    return (passed_s.item(best), time_s) if (time_s := times_s.item(best)) < math.inf else None


def _most_drop_m(distance_m: float, rules: EffortRules) -> float:
    return rules.altimeter_error_m + rules.steepest_descent * distance_m


def _strongest(line: Timeline, elapsed_s: float, minutes: MinuteRules) -> list[_Stretch]:
    power_w = np.fmax(line.power_w, 0)
    power_w[power_w > minutes.highest_step_power_w] = 0
    total_w = _running_total(power_w)
    stretches = []
    longest_s = min(elapsed_s + 1, STEP_S * len(power_w))
    for rung, duration_s in enumerate(DURATIONS_S[: bisect_right(DURATIONS_S, longest_s)]):
        steps = duration_s // STEP_S
        sums_w = total_w[steps:] - total_w[:-steps]
        best = int(sums_w.argmax())
        stretches.append((rung, best, float(duration_s), sums_w.item(best) / steps))
    return stretches if total_w[-1] else []


def _packed(stretches: list[_Stretch], line: Timeline) -> bytes:
    beats = _running_total(line.hr_bpm)
    readings: Sequence[float] = range(len(beats))
    if not abs(beats.item(-1)) < _NO_PULSE_BPM * len(beats):
        is_read = abs(line.hr_bpm) < _NO_PULSE_BPM
        beats, readings = _running_total(np.where(is_read, line.hr_bpm, 0)), _running_total(is_read).tolist()
    packed = []
    for rung, first, time_s, work in stretches:
        end = min(first + math.ceil(time_s / STEP_S), len(line.hr_bpm))
        count = readings[end] - readings[first]
        hr_bpm = (beats.item(end) - beats.item(first)) / count if 2 * count > end - first else math.nan
        minute, step = divmod(first, STEPS_PER_MINUTE)
        packed.append(_PACK(rung, line.minute_starts_s.item(minute) + step * STEP_S, time_s, work, hr_bpm))
    return b"".join(packed)


def _running_total(steps: Series | Flags) -> Series:
    """From 0, so one longer than the steps."""
    totals = np.zeros(len(steps) + 1)
    np.add.accumulate(steps, dtype=float, out=totals[1:])
    return totals
