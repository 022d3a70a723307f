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
WHOLE_RUN = -1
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
Efforts = NDArray[np.void]
_PACK = struct.Struct("=i4f").pack

_NO_PULSE_BPM = 300

_Stretch = tuple[int, int, float, float]  # rung, first step, time_s, work


def best_efforts(workout: Workout, line: Timeline, minutes: MinuteRules, rules: EffortRules) -> bytes:
    """Packed EFFORTs: an outdoor run's fastest stretch of each distance, or a ride's strongest of each duration."""
    stretches = []
    if workout.sport == RUNNING.name and not workout.indoor:
        stretches = _fastest(line, workout.time_s.item(-1), minutes, rules)
    elif (sport := SPORTS.get(workout.sport)) and sport.by_power and not (workout.estimated_power or workout.assisted):
        stretches = _strongest(line, workout.time_s.item(-1), minutes) if workout.power_w is not None else []
    return _packed(stretches, line) if stretches else b""


def effort_table(packed: Sequence[bytes]) -> tuple[Efforts, Integers]:
    """The efforts of many workouts as one table, and for each effort the position of its workout among them."""
    counts = np.fromiter(map(len, packed), np.intp, len(packed)) // EFFORT.itemsize
    return np.frombuffer(b"".join(packed), EFFORT), np.arange(len(packed)).repeat(counts)


def _fastest(line: Timeline, elapsed_s: float, minutes: MinuteRules, rules: EffortRules) -> list[_Stretch]:
    """Also the whole run from its first stride to its last, since a race can have any length."""
    speed_mps = _as_run(line, minutes, rules)
    moving = (speed_mps > minutes.standing_mps).nonzero()[0]
    if not moving.size:
        return []
    first, end = moving.item(0), moving.item(-1) + 1
    clock_s = np.arange(first * STEP_S, end * STEP_S + 1, STEP_S, dtype=float)
    clock_s[-1] = min(end * STEP_S, elapsed_s)
    covered_m = _running_total(speed_mps[first:end] * STEP_S)
    total_m, whole_s = covered_m.item(-1), clock_s.item(-1) - first * STEP_S
    altitude_m = line.altitude_m[first:end]
    stretches = []
    for rung, distance_m in enumerate(DISTANCES_M[: bisect_right(DISTANCES_M, total_m)]):
        starts = covered_m.searchsorted(total_m - distance_m, "right")
        times_s = np.interp(covered_m[:starts] + distance_m, covered_m, clock_s) - clock_s[:starts]
        if (best := _quickest_on_the_level(times_s, altitude_m, _most_drop_m(distance_m, rules))) is not None:
            stretches.append((rung, first + best, times_s.item(best), distance_m / times_s.item(best)))
    if total_m > SHORT_COURSE * DISTANCES_M[0] and not altitude_m[0] - altitude_m[-1] > _most_drop_m(total_m, rules):
        stretches.append((WHOLE_RUN, first, whole_s, total_m / whole_s))
    return stretches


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


def _quickest_on_the_level(times_s: Series, altitude_m: Series, most_drop_m: float) -> int | None:
    """The first step of the quickest stretch that is not downhill. Most are not, so one look usually does."""
    best = int(times_s.argmin())
    last = min(best + int(times_s.item(best) / STEP_S), len(altitude_m) - 1)
    if not altitude_m.item(best) - altitude_m.item(last) > most_drop_m:
        return best
    lasts = np.arange(len(times_s)) + (times_s / STEP_S).astype(np.intp)
    downhill = altitude_m[: len(times_s)] - altitude_m.take(lasts, mode="clip") > most_drop_m
    best = int(np.where(downhill, np.inf, times_s).argmin())
    return None if downhill[best] else best


def _most_drop_m(distance_m: float, rules: EffortRules) -> float:
    return rules.altimeter_error_m + rules.steepest_descent * distance_m


def _strongest(line: Timeline, elapsed_s: float, minutes: MinuteRules) -> list[_Stretch]:
    power_w = np.fmax(line.power_w, 0)
    power_w[power_w > minutes.highest_step_power_w] = 0
    total_w = _running_total(power_w)
    stretches = []
    for rung, duration_s in enumerate(
        DURATIONS_S[: bisect_right(DURATIONS_S, min(elapsed_s + 1, STEP_S * len(power_w)))]
    ):
        steps = duration_s // STEP_S
        sums_w = total_w[steps:] - total_w[:-steps]
        best = int(sums_w.argmax())
        stretches.append((rung, best, float(duration_s), sums_w.item(best) / steps))
    return stretches if total_w[-1] else []


def _packed(stretches: list[_Stretch], line: Timeline) -> bytes:
    is_read = abs(line.hr_bpm) < _NO_PULSE_BPM
    beats = _running_total(np.where(is_read, line.hr_bpm, 0))
    readings = range(len(beats)) if is_read.all() else _running_total(is_read).tolist()
    packed = []
    for rung, first, time_s, work in stretches:
        end = min(first + math.ceil(time_s / STEP_S), len(is_read))
        count = readings[end] - readings[first]
        hr_bpm = (beats.item(end) - beats.item(first)) / count if 2 * count > end - first else math.nan
        minute, step = divmod(first, STEPS_PER_MINUTE)
        packed.append(_PACK(rung, line.minute_starts_s.item(minute) + step * STEP_S, time_s, work, hr_bpm))
    return b"".join(packed)


def _running_total(steps: Series | Flags) -> Series:
    """From 0, so one longer than the steps."""
    totals = np.zeros(len(steps) + 1)
    totals[1:] = steps
    return np.add.accumulate(totals, out=totals)
