"""The ratio of work to heart rate, made independent of effort and scaled to read as VO2max."""

import math
from typing import TypeVar

import numpy as np

from wearable_vo2.sports import Sport
from wearable_vo2.workout import Series

Numbers = TypeVar("Numbers", float, Series)

REFERENCE_RESERVE = 0.75  # where effort is 0; another choice would only change the fitted scale


def oxygen_cost(sport: Sport, work: Numbers) -> Numbers:
    """In ml/kg/min, from level speed in m/s or from power in W/kg.

    These are ACSM's equations less the 3.5 ml/kg/min of rest, which heart-rate reserve leaves out too.
    """
    return sport.cost_per_work * work + sport.unloaded_cost


def reserve_used(hr_bpm: Numbers, hr_max_bpm: Numbers | float, hr_rest_bpm: Numbers | float) -> Numbers:
    """Heart rate as a fraction of the way from rest to maximum."""
    return (hr_bpm - hr_rest_bpm) / (hr_max_bpm - hr_rest_bpm)


def effort(reserve: Numbers) -> Numbers:
    """The scale on which log oxygen cost rises in a straight line, 0 at the reference.

    The square root fits lab stages better than the logarithm of a power law, which overrates easy running.
    """
    return reserve**0.5 - math.sqrt(REFERENCE_RESERVE)


def log_index(cost: Numbers, reserve: Numbers, scale: float, per_effort: float) -> Numbers:
    return np.log(scale * cost) - per_effort * effort(reserve)
