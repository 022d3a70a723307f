"""What a grade costs, and how slowly the heart answers a change of work."""

import math
from functools import cache

import numpy as np

from wearable_vo2.method.filters import MinuteRules
from wearable_vo2.quality.timeline import STEP_S
from wearable_vo2.sports import RUNNING, Sport
from wearable_vo2.workout import Series

_MINETTI_STEEPEST = 0.45
_GRADE_STEPS = (3, 12, 48)  # each side; altitude is too coarse to give a grade over less
_SHORTEST_RUN_M = 10


def grade_factor(grade: Series, sport: Sport = RUNNING) -> Series:
    """The cost of a metre at a grade over its cost on the level (Minetti et al. 2002)."""
    grade = np.minimum(np.maximum(grade, -_MINETTI_STEEPEST), _MINETTI_STEEPEST)
    highest, *others, level = sport.grade_curve
    cost = highest * grade
    for coefficient in others:
        cost = (cost + coefficient) * grade
    return cost / level + 1


def grades(altitude_m: Series, speed_mps: Series, rules: MinuteRules) -> Series:
    """Rise over run around each step, over the shortest span that shows the ground and not the altimeter's noise.

    It is level where altitude is missing or the athlete barely moves.
    """
    travelled_m = speed_mps.cumsum() * STEP_S
    for steps in _GRADE_STEPS:
        grade = _over_spans(altitude_m, travelled_m, steps)
        if _is_ground(grade, speed_mps, 2 * steps, rules):
            return grade
    return np.zeros(len(speed_mps))


def _over_spans(altitude_m: Series, travelled_m: Series, steps: int) -> Series:
    span, grade = 2 * steps, np.zeros(len(altitude_m))
    rise_m, run_m = altitude_m[span:] - altitude_m[:-span], travelled_m[span:] - travelled_m[:-span]
    # A rise longer than its run is an altimeter resetting itself, and NaN fails the comparison too.
    np.divide(rise_m, run_m, out=grade[steps:-steps], where=(run_m > _SHORTEST_RUN_M) & (abs(rise_m) < run_m))
    return grade


def _is_ground(grade: Series, speed_mps: Series, span: int, rules: MinuteRules) -> bool:
    """Real hills can be climbed, and either last or slow the athlete down. An altimeter's noise does neither."""
    power = grade.dot(grade)
    if power <= rules.quiet_grade**2 * len(grade):
        return True
    if np.count_nonzero(grade * speed_mps > rules.fastest_climb_mps) > rules.most_too_fast * len(grade):
        return False
    if grade[span:].dot(grade[:-span]) / power > rules.least_sign_of_hills:
        return True
    pace = (speed_mps - speed_mps.sum() / len(speed_mps)) * (grade != 0)
    slowing = -grade.dot(pace) / math.sqrt(power * pace.dot(pace) + 1e-9)
    return bool(slowing > rules.least_sign_of_hills)


def lagged(steps: np.typing.NDArray[np.float64 | np.bool_], lag_s: float) -> Series:
    """A first-order lag, starting from 0."""
    if not np.count_nonzero(steps):  # most workouts have no stop or change of gait
        return np.zeros(len(steps))
    return np.correlate(steps, _fading(lag_s), "full")[: len(steps)]


@cache
def _fading(lag_s: float) -> Series:
    """The oldest step's weight first."""
    weights = np.exp(np.arange(0, 5 * lag_s, STEP_S)[::-1] / -lag_s)
    return weights / weights.sum()
