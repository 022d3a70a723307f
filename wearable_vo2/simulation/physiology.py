"""How work and heart rate relate in an athlete of known VO2max. Series are at one value a second.

These figures are kept apart from the method's own, so that a mistake there shows against them.
"""

import numpy as np

from wearable_vo2.simulation.recording import SimulatedAthlete
from wearable_vo2.workout import Series

# VO2max = rest + factor x oxygen cost x (0.75 / share of heart-rate reserve) ^ exponent, as in lab tests.
_REST_FACTOR_AND_EXPONENT = {"running": (0, 1.377, 0.84), "cycling": (0, 1.70, 1.15), "walking": (3.5, 1 / 0.75, 1)}
_REFERENCE_RESERVE = 0.75
_HEART_LAG_S = 35
_DRIFT_PER_HOUR = 0.04
_DRIFT_FROM_S = 600
_STANDING_RESERVE = 0.2
_HEAT_FROM_C, _LOSS_PER_C = 10, 0.003

# ACSM's cost on the level, in ml/kg/min for each m/s, and Minetti's (2002) polynomial of the grade.
_COST_AND_GRADE_CURVE = {
    "running": (12, (155.4, -30.4, -43.3, 46.3, 19.5, 3.6)),
    "walking": (6, (280.5, -58.7, -76.8, 51.9, 19.6, 2.5)),
}


def in_heat(vo2max: float, air_c: float) -> float:
    """Blood that cools the skin carries no oxygen to the legs."""
    return vo2max * (1 - _LOSS_PER_C * max(air_c - _HEAT_FROM_C, 0))


def oxygen_cost(sport: str, reserve: Series, vo2max: float) -> Series:
    """The work, in ml/kg/min, that holds the heart at this share of its reserve."""
    rest, factor, exponent = _REST_FACTOR_AND_EXPONENT[sport]
    return (vo2max - rest) / factor * (reserve / _REFERENCE_RESERVE) ** exponent


def cost_per_mps(sport: str, grade: Series) -> Series:
    level, curve = _COST_AND_GRADE_CURVE[sport]
    return np.asarray(level * np.polyval(curve, grade) / curve[-1])


def cycling_power_w(cost: Series, weight_kg: float) -> Series:
    return np.maximum(cost - 3.5, 0) * weight_kg / 10.8


def heart_rate_bpm(sport: str, cost: Series, vo2max: float, athlete: SimulatedAthlete) -> Series:
    """It follows the work with a lag, and drifts upward as the workout goes on."""
    rest, factor, exponent = _REST_FACTOR_AND_EXPONENT[sport]
    kernel = np.exp(np.arange(6 * _HEART_LAG_S) / -_HEART_LAG_S)
    lagged = np.convolve(cost, kernel / kernel.sum())[: len(cost)]
    reserve = _REFERENCE_RESERVE * (factor * lagged / (vo2max - rest)) ** (1 / exponent)
    drift = 1 + _DRIFT_PER_HOUR * ((np.arange(len(cost)) - _DRIFT_FROM_S) / 3600).clip(0, 2)
    reserve = (reserve * drift).clip(_STANDING_RESERVE, 1)
    return np.asarray(athlete.hr_rest_bpm + reserve * (athlete.hr_max_bpm - athlete.hr_rest_bpm))
