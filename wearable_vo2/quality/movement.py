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


def by_speed(line: Timeline, speed_mps: Series, grade: Series, sport: Sport, rules: MinuteRules) -> Movement:
    """`speed_mps` is 0 where it is unknown."""
    standing = speed_mps < rules.standing_mps
    stopped = minute_means(lagged(standing, rules.recovery_lag_s))
    walking = _is_walking(line, speed_mps, rules) & ~standing
    walked = minute_means(lagged(walking, rules.recovery_lag_s))
    hilliness = lagged(abs(grade), rules.recovery_lag_s)
    steepness = minute_means(hilliness)
    saved_by_walking = walking * (1 - rules.walking_cost) * np.maximum(1 - hilliness / rules.no_saving_grade, 0)
    felt = lagged(np.minimum(speed_mps, rules.fastest_step_mps) * (1 - saved_by_walking), sport.lag_s)
    work, change = _work_and_change(felt)
    unknown = minute_means(np.isnan(line.speed_mps) & line.recording) > rules.most_stopped
    return Movement(
        felt,
        work,
        climb=np.log(grade_factor(minute_means(lagged(grade, sport.lag_s)))),
        unsteadiness=(steepness / rules.half_weight_grade) ** 2 + _unsteadiness(stopped + walked, change, sport),
        faults={
            Drop.STOP: (stopped > rules.most_stopped) & ~unknown,
            Drop.NO_WORK: unknown,
            Drop.GPS_JUMP: minute_means(speed_mps > rules.fastest_step_mps) > 0,
            Drop.WALKING: (walked > rules.most_walked) | (work < rules.slowest_run_mps),
            Drop.STEEP: steepness > rules.steepest_grade,
            Drop.UNSTEADY: change > rules.most_work_change,
        },
    )


def by_power(line: Timeline, sport: Sport, rules: MinuteRules) -> Movement:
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


def _work_and_change(felt: Series) -> tuple[Series, Series]:
    """Each minute's work, and how far it moved within the minute as a share of that."""
    work = minute_means(felt)
    return work, minute_ranges(felt) / (work + 1e-6)


def _unsteadiness(disturbed: Series, change: Series, sport: Sport) -> Series:
    return (disturbed / sport.half_weight_disturbed) ** 2 + (change / sport.half_weight_change) ** 2
