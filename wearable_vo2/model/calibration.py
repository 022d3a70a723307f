"""Anchoring a sport's level on the athlete's own lab tests."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wearable_vo2.arrays import Integers
from wearable_vo2.athlete import DAYS_PER_YEAR
from wearable_vo2.method.scoring import Errors
from wearable_vo2.settings import LabTest
from wearable_vo2.workout import Series

FURTHEST_TEST_DAYS = 180


class Calibration(NamedTuple):
    log_offset: float
    log_sd: float  # of a future lab test about the calibrated level
    unused: list[LabTest]  # too far from any day with an estimate


def calibrate(
    tests: Sequence[LabTest], days: Integers, log_vo2max: Series, variance: Series, model_log_sd: float, errors: Errors
) -> Calibration:
    """Treat the model's error for this athlete as a constant, of which each test is a noisy reading.

    `days` are the days that have an estimate. The model's own SD already includes the error of a lab test.
    """
    precision, pull, unused = 1 / max(model_log_sd**2 - errors.lab_sd**2, 1e-6), 0.0, []
    for test in tests:
        gaps_days = abs(days - test.day.toordinal())
        if not len(days) or gaps_days.min() > errors.furthest_lab_days:
            unused.append(test)
            continue
        nearest = gaps_days.argmin()
        drift = errors.unseen_sd_per_year**2 * gaps_days[nearest] / DAYS_PER_YEAR
        own_precision = 1 / (errors.lab_sd**2 + variance[nearest] + drift)
        precision += own_precision
        pull += own_precision * (np.log(test.vo2max) - log_vo2max[nearest])
    return Calibration(pull / precision, (1 / precision + errors.lab_sd**2) ** 0.5, unused)
