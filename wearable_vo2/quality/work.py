"""What a grade costs, and how slowly the heart answers a change of work."""

from functools import cache

import numpy as np

from wearable_vo2.quality.timeline import STEP_S
from wearable_vo2.workout import Series

_MINETTI_J_PER_KG_M = (155.4, -30.4, -43.3, 46.3, 19.5, 3.6)
_MINETTI_STEEPEST = 0.45
_GRADE_STEPS = 3  # each side; altitude is too coarse to give a grade over less
_SHORTEST_RUN_M = 10


def grade_factor(grade: Series) -> Series:
    """The cost of running at a grade over its cost on the level (Minetti et al. 2002)."""
    grade = np.minimum(np.maximum(grade, -_MINETTI_STEEPEST), _MINETTI_STEEPEST)
    cost = _MINETTI_J_PER_KG_M[0] * grade
    for coefficient in _MINETTI_J_PER_KG_M[1:-1]:
        cost = (cost + coefficient) * grade
    return cost / _MINETTI_J_PER_KG_M[-1] + 1


def grades(altitude_m: Series, speed_mps: Series) -> Series:
    """Rise over run around each step; level where altitude is missing or the athlete barely moves."""
    span = 2 * _GRADE_STEPS
    travelled_m = speed_mps.cumsum() * STEP_S
    grade = np.zeros(len(speed_mps))
    rise_m, run_m = altitude_m[span:] - altitude_m[:-span], travelled_m[span:] - travelled_m[:-span]
    # A rise longer than its run is an altimeter resetting itself, and NaN fails the comparison too.
    np.divide(
        rise_m, run_m, out=grade[_GRADE_STEPS:-_GRADE_STEPS], where=(run_m > _SHORTEST_RUN_M) & (abs(rise_m) < run_m)
    )
    return grade


def lagged(steps: np.typing.NDArray[np.float64 | np.bool_], lag_s: float) -> Series:
    """A first-order lag, starting from 0."""
    return np.convolve(steps, _fading(lag_s))[: len(steps)]


@cache
def _fading(lag_s: float) -> Series:
    weights = np.exp(np.arange(0, 5 * lag_s, STEP_S) / -lag_s)
    return weights / weights.sum()
