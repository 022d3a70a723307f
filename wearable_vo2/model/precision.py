"""How much each minute and each session is worth."""

import numpy as np

from wearable_vo2.arrays import Flags, Integers, median
from wearable_vo2.method import Method
from wearable_vo2.method.scoring import Errors
from wearable_vo2.model.faults import own_line
from wearable_vo2.model.index import REFERENCE_RESERVE, effort
from wearable_vo2.model.minutes import Minutes
from wearable_vo2.sports import Sport
from wearable_vo2.workout import Series


def minute_weights(sport: Sport, minutes: Minutes, exercised_min: Series, reserve: Series) -> Series:
    """Steady, early and hard minutes say most; a hard one needs the least extrapolation to the maximum."""
    steadiness = 1 / (1 + minutes.column("unsteadiness"))
    earliness = 1 / (1 + (exercised_min / sport.half_weight_minute) ** 2)
    return np.where(minutes.kept, steadiness * earliness * (reserve / REFERENCE_RESERVE) ** 2, 0)


def session_variances(minutes: Minutes, residuals: Series, lateness: Series, weights: Series, errors: Errors) -> Series:
    """The day itself, its drift where only late minutes are left, their noise, and a share of their disagreement."""
    drift = errors.drift_sd * minutes.means(lateness, weights)
    noise = errors.minute_sd**2 / np.maximum(minutes.sums(weights), 1e-6)
    return errors.day_sd**2 + drift**2 + noise + errors.scatter_share**2 * minutes.means(residuals**2, weights)


def effort_variances(minutes: Minutes, reserve: Series, weights: Series, method: Method) -> Series:
    """A session much easier or harder than its neighbours is compared with them through the lab's slope alone."""
    efforts = minutes.means(effort(reserve), weights)
    usual = own_line(efforts, minutes.sums(weights) > 0, method.faults)
    return (method.errors.per_effort_sd * (efforts - usual)) ** 2


def personal_noise(log_index: Series, variances: Series, days: Integers, counted: Flags, errors: Errors) -> float:
    """The factor that fits the variances to this athlete, from how much their consecutive sessions differ.

    Only the more precise sessions are asked, since it is they that make the trend.
    """
    asked = counted & (variances <= errors.vague_variances * median(variances[counted]))
    log_index, variances, days = log_index[asked], variances[asked], days[asked]
    squared_gaps = np.diff(log_index) ** 2 / (variances[1:] + variances[:-1])
    squared_gaps = np.minimum(squared_gaps[np.diff(days) <= errors.neighbour_days], errors.largest_gap_sds**2)
    return float(squared_gaps.sum() + errors.prior_pairs) / (len(squared_gaps) + errors.prior_pairs)
