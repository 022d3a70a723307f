"""The work of each minute, and the minutes in which it cannot be told from speed or power."""

from typing import NamedTuple

import numpy as np

from wearable_vo2.arrays import Flags
from wearable_vo2.method.filters import MinuteRules
from wearable_vo2.quality.reasons import Drop
from wearable_vo2.quality.timeline import Timeline, minute_means, minute_ranges
from wearable_vo2.quality.work import grade_factor, lagged
from wearable_vo2.sports import Sport
from wearable_vo2.workout import Series


class Movement(NamedTuple):
    """One entry a minute, but for the first."""

    work_by_step: Series
    work: Series  # speed in m/s or power in W, lagged to line up with heart rate
    climb: Series  # log of the extra cost of the grade, lagged likewise
    unsteadiness: Series  # 0 for even effort; at 1 a minute is worth half
    faults: dict[Drop, Flags]


def of_minutes(line: Timeline, speed_mps: Series, grade: Series, sport: Sport, rules: MinuteRules) -> Movement:
    """`speed_mps` is 0 where it is unknown."""
    if sport.by_power:
        return _by_power(line, sport, rules)
    hilliness = lagged(abs(grade), rules.recovery_lag_s)
    steepness, felt_grade = minute_means(hilliness), minute_means(lagged(grade, sport.lag_s))
    standing = speed_mps < sport.standing_mps
    stopped = minute_means(lagged(standing, rules.recovery_lag_s))
    other_gait = (_is_running if sport.is_walk else _is_walking)(line, speed_mps, rules) & ~standing
    strayed = minute_means(lagged(other_gait, rules.recovery_lag_s))
    level_mps = np.minimum(speed_mps, rules.fastest_step_mps)
    if not sport.is_walk:  # so that run-walk workouts count
        level_mps *= 1 - other_gait * (1 - rules.walking_cost) * np.maximum(1 - hilliness / rules.no_saving_grade, 0)
    felt = lagged(level_mps, sport.lag_s)
    work, change = _work_and_change(felt)
    unknown = minute_means(np.isnan(line.speed_mps) & line.recording) > rules.most_stopped
    faults = {
        Drop.STOP: (stopped > rules.most_stopped) & ~unknown,
        Drop.NO_WORK: unknown,
        Drop.GPS_JUMP: minute_means(speed_mps > rules.fastest_step_mps) > 0,
        Drop.STEEP: steepness > sport.steepest_grade,
        Drop.UNSTEADY: change > rules.most_work_change,
    }
    if sport.is_walk:
        faults |= {Drop.RUNNING: strayed > rules.most_stopped, Drop.DOWNHILL: felt_grade < -rules.steepest_walk_down}
    else:
        faults[Drop.WALKING] = (strayed > rules.most_walked) | (work < rules.slowest_run_mps)
    share_of_cost = 1 - sport.unloaded_cost / (
        sport.cost_per_work * sport.field_work * work + sport.unloaded_cost + 1e-9
    )
    climb = np.log1p((grade_factor(felt_grade, sport) - 1) * share_of_cost)
    unsteadiness = (steepness / sport.half_weight_grade) ** 2 + _unsteadiness(stopped + strayed, change, sport)
    return Movement(felt, work, climb, unsteadiness, faults)


def _by_power(line: Timeline, sport: Sport, rules: MinuteRules) -> Movement:
    power_w = np.fmax(line.power_w, 0) * line.recording
    spiking = power_w > rules.highest_step_power_w
    stopped = minute_means(lagged(~line.recording, rules.recovery_lag_s))
    coasted = minute_means(lagged((power_w < rules.coasting_w) & line.recording, rules.recovery_lag_s))
    felt = lagged(power_w * ~spiking, sport.lag_s)
    work, change = _work_and_change(felt)
    return Movement(
        felt,
        work,
        climb=np.zeros(len(work)),
        unsteadiness=_unsteadiness(stopped + coasted, change, sport),
        faults={
            Drop.STOP: stopped > rules.most_stopped,
            Drop.NO_WORK: minute_means(np.isnan(line.power_w)) > rules.most_stopped,
            Drop.POWER_SPIKE: minute_means(spiking) > 0,
            Drop.COASTING: coasted > rules.most_coasted,
            Drop.UNSTEADY: change > rules.most_work_change,
        },
    )


def shows_strides(line: Timeline, rules: MinuteRules) -> bool:
    """Whether the step rate is a runner's for a fair part of the time."""
    striding = np.count_nonzero(line.cadence_rpm >= rules.slowest_running_cadence_rpm)
    return bool(striding > rules.fewest_strides * np.count_nonzero(line.recording))


def _is_walking(line: Timeline, speed_mps: Series, rules: MinuteRules) -> Flags:
    """By step rate where there is one. A rate of 0 on the move is no reading, and some devices halve it."""
    slow_steps = line.cadence_rpm < rules.slowest_running_cadence_rpm
    by_cadence = slow_steps if shows_strides(line, rules) else slow_steps & (speed_mps < rules.fastest_walk_mps)
    return np.where(line.cadence_rpm > 0, by_cadence, speed_mps < rules.slowest_run_without_cadence_mps)


def _is_running(line: Timeline, speed_mps: Series, rules: MinuteRules) -> Flags:
    return (line.cadence_rpm > rules.fastest_walking_cadence_rpm) | (speed_mps > rules.fastest_walk_mps)


def _work_and_change(felt: Series) -> tuple[Series, Series]:
    """Each minute's work, and how far it moved within the minute as a share of that."""
    work = minute_means(felt)
    return work, minute_ranges(felt) / (work + 1e-6)


def _unsteadiness(disturbed: Series, change: Series, sport: Sport) -> Series:
    return (disturbed / sport.half_weight_disturbed) ** 2 + (change / sport.half_weight_change) ** 2
