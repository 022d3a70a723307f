"""Daniels and Gilbert's (1979) link between a race and VDOT, the VO2max that it implies at a standard economy."""

import math

import numpy as np
from numpy.typing import ArrayLike

from wearable_vo2.workout import Series

# The shares of VDOT at which Daniels' Running Formula has runners train.
ZONES = {"Easy": (0.59, 0.74), "Steady": (0.75, 0.83), "Threshold": (0.84, 0.88), "Interval": (0.95, 1.0)}

_COST = (-4.60, 0.182258, 0.000104)  # ml/kg/min, by powers of the speed in m/min
_TIMES_S = np.geomspace(60, 48 * 3600, 2000)


def sustainable_share(time_s: ArrayLike) -> Series:
    """The share of VO2max that can be held for so long."""
    minutes = np.asarray(time_s, float) / 60
    return np.asarray(0.8 + 0.1894393 * np.exp(-0.012778 * minutes) + 0.2989558 * np.exp(-0.1932605 * minutes))


def vdot(distance_m: ArrayLike, time_s: ArrayLike) -> Series:
    m_per_min = 60 * np.asarray(distance_m, float) / np.asarray(time_s, float)
    return np.asarray((_COST[0] + _COST[1] * m_per_min + _COST[2] * m_per_min**2) / sustainable_share(time_s))


def race_time_s(distance_m: float, runner_vdot: float) -> float:
    return float(np.interp(-runner_vdot, -vdot(distance_m, _TIMES_S), _TIMES_S))


def speed_mps(cost: float) -> float:
    """The speed that costs so many ml/kg/min."""
    constant, linear, square = _COST
    return (math.sqrt(linear**2 + 4 * square * (cost - constant)) - linear) / (2 * square) / 60
