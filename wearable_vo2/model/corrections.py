"""What to add to a log index, so that sessions in different conditions can be compared.

Heat, altitude and starting pulse refer a session to the athlete's own usual conditions, not to sea level at 10 °C,
so that a device's own offset cancels and a missing reading changes nothing.
"""

from collections.abc import Sequence

import numpy as np

from wearable_vo2.arrays import Flags, Integers, median
from wearable_vo2.method import Method
from wearable_vo2.method.scoring import Corrections
from wearable_vo2.model.minutes import Minutes
from wearable_vo2.quality.summary import Summary
from wearable_vo2.workout import Series


def response_terms(minutes: Minutes, exercised_min: Series, method: Method) -> Series:
    """Rows for drift, uphill and downhill. Their product with a response is what to add to each minute's log index.

    Heart rate drifts up with the logarithm of time, so every minute is referred to the same one.
    """
    lateness = np.log(exercised_min / method.corrections.reference_minute) * ("drift" not in method.without)
    climb = minutes.column("climb") * ("grade" not in method.without)
    return np.array([lateness, np.maximum(climb, 0), np.minimum(climb, 0)])


def usual_response(method: Method) -> Series:
    return np.array([method.corrections.drift, method.minutes.uphill_share, method.minutes.downhill_share])


def personal_response(minutes: Minutes, log_index: Series, terms: Series, weights: Series, method: Method) -> Series:
    """The response that makes each session's minutes agree best, drawn toward the usual one while data are few."""
    sizes = method.corrections
    within = np.array([term - minutes.means(term, weights)[minutes.session] for term in terms])
    weighted = within * weights
    prior = (sizes.response_minute_sd / np.array([sizes.drift_sd, sizes.grade_share_sd, sizes.grade_share_sd])) ** 2
    # einsum, since waking BLAS's threads costs more than these small products do.
    scatter = np.einsum("im,jm->ij", weighted, within) + np.diag(prior)
    response = np.linalg.solve(scatter, prior * usual_response(method) - np.einsum("im,m->i", weighted, log_index))
    return response.clip(0, [sizes.highest_drift, sizes.highest_grade_share, sizes.highest_grade_share])


def for_altitude(summaries: Sequence[Summary], sizes: Corrections) -> Series:
    altitudes_m = [None if summary.indoor else summary.altitude_m for summary in summaries]  # virtual mountains
    return sizes.loss_per_km / 1000 * _above_usual(altitudes_m, sizes.lowest_altitude_m, sizes.highest_altitude_m)


def for_heat(
    summaries: Sequence[Summary], log_index: Series, variances: Series, counted: Flags, sizes: Corrections
) -> Series:
    """People and thermometers differ, so the loss per degree is learnt from each session against the one before."""
    warmer_c = _above_usual([summary.temperature_c for summary in summaries], sizes.coolest_c, sizes.hottest_c)
    warming_c, loss = np.diff(warmer_c[counted]), -np.diff(log_index[counted])
    weights = warming_c / (variances[counted][1:] + variances[counted][:-1])
    prior = sizes.loss_per_c_sd**-2
    loss_per_c = (prior * sizes.loss_per_c + (weights * loss).sum()) / (prior + (weights * warming_c).sum())
    return max(loss_per_c, 0) * warmer_c


def for_starting_pulse(start_reserve: Series, method: Method) -> Series:
    """A heart that is already fast at the start, from a warm-up, heat or stress, stays a little fast.

    Above the lowest effort that counts, the athlete was already under way, and it says only how hard they were going.
    """
    return method.corrections.loss_per_start_reserve * _above_usual(start_reserve, 0, method.faults.lowest_reserve)


def for_treadmill(log_index: Series, days: Integers, treadmill: Flags, usable: Flags, sizes: Corrections) -> Series:
    """How far outdoor runs stand above the treadmill runs of the same weeks; 0 if no weeks hold both."""
    indoors, outdoors = usable & treadmill, usable & ~treadmill
    outdoor_days, outdoor_index = days[outdoors], log_index[outdoors]
    firsts = outdoor_days.searchsorted(days[indoors] - sizes.treadmill_nearby_days)
    lasts = outdoor_days.searchsorted(days[indoors] + sizes.treadmill_nearby_days, side="right")
    nearby = zip(log_index[indoors], firsts, lasts, strict=True)
    gaps = [median(outdoor_index[first:last]) - own for own, first, last in nearby if last > first]
    return treadmill * (median(gaps) if gaps else 0.0)


def _above_usual(readings: Sequence[float | None] | Series, lowest: float, highest: float) -> Series:
    values = np.array(readings, float).clip(lowest, highest)
    known = ~np.isnan(values)
    return np.where(known, values - values[known].mean(), 0) if known.any() else np.zeros(len(values))
