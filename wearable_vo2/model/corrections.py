"""What to add to a log index, so that sessions in different conditions can be compared.

They refer a session to the athlete's own usual conditions, not to sea level at 10 °C,
so that a device's own offset cancels and a missing reading changes nothing.
"""

from collections.abc import Sequence

import numpy as np

from wearable_vo2.arrays import Flags, median
from wearable_vo2.method import Method
from wearable_vo2.model.effects import Effect, fit_effects
from wearable_vo2.model.faults import own_line
from wearable_vo2.model.minutes import Candidates, Minutes
from wearable_vo2.model.scores import Scores, long_run_weights
from wearable_vo2.model.sensors import sensors_of
from wearable_vo2.quality.summary import Summary
from wearable_vo2.workout import Series

_FEWEST_FOR_A_BIAS = 8


def response_terms(minutes: Minutes, exercised_min: Series, method: Method) -> Series:
    """Rows for drift, uphill and downhill. Their product with a response is what to add to each minute's log index.

    Heart rate drifts up with the logarithm of time, so every minute is referred to the same one.
    """
    lateness = np.log(exercised_min / method.corrections.reference_minute) * ("drift" not in method.without)
    climb = minutes.column("climb") * ("grade" not in method.without)
    return np.array([lateness, np.maximum(climb, 0), np.minimum(climb, 0)])


def response(candidates: Candidates) -> Series:
    return np.array(
        [candidates.method.corrections.drift, candidates.sport.uphill_share, candidates.sport.downhill_share]
    )


def for_altitude(candidates: Candidates) -> Series:
    sizes, is_on = candidates.method.corrections, "altitude" not in candidates.method.without
    altitudes_m = [None if each.indoor else each.altitude_m for each in candidates.summaries]  # virtual mountains
    return (
        is_on * sizes.loss_per_km / 1000 * _above_usual(altitudes_m, sizes.lowest_altitude_m, sizes.highest_altitude_m)
    )


def roughly_for_treadmill(log_index: Series, usable: Flags, candidates: Candidates) -> Series:
    """The median gap to the nearest outdoor sessions: enough to keep a treadmill from looking like a fault."""
    treadmill = np.array([summary.indoor for summary in candidates.summaries], bool) & candidates.sport.on_foot
    if not (usable & treadmill).any():
        return np.zeros(len(log_index))
    gaps = own_line(log_index, usable & ~treadmill, candidates.method.faults) - log_index
    return treadmill * median(gaps[usable & treadmill])


def effects_of(scores: Scores, candidates: Candidates) -> list[Effect]:
    """What is learnt from the differences between sessions. Each is taken out by the correction of its name."""
    summaries, method = candidates.summaries, candidates.method
    sizes, weights = method.corrections, long_run_weights(scores, candidates)
    start_reserve = _start_reserve(scores, candidates)
    warmer_c = _above_usual(air_temperatures_c(summaries), sizes.coolest_c, sizes.hottest_c)
    effects = [
        Effect("starting_pulse", start_reserve[:, None], -sizes.loss_per_start, sizes.loss_per_start_sd),
        Effect("heat", warmer_c[:, None], -sizes.loss_per_c, sizes.loss_per_c_sd),
    ]
    if (treadmill := np.array([[summary.indoor and candidates.sport.on_foot] for summary in summaries], float)).any():
        effects.append(Effect("treadmill", treadmill, 0, sizes.treadmill_sd))
    if (hikes := np.array([[is_hike(summary, candidates)] for summary in summaries], float)).any():
        effects.append(Effect("hike", hikes, -sizes.hike_loss, sizes.hike_loss_sd))
    weights = weights * [sizes.strap_weight if summary.hr_sensor == "strap" else 1 for summary in summaries]
    for sensors in sensors_of(candidates):
        terms = _about_mean(np.eye(len(sensors.known))[sensors.used], weights)
        effects.append(Effect("sensor", terms, 0, sizes.format_sd if sensors.is_guess else sizes.sensor_sd, sensors))
    return [effect for effect in effects if effect.correction not in method.without]


def for_effort(scores: Scores, candidates: Candidates) -> Series:
    """Some people's hard sessions score above their easy ones, and some below: their slope is not the lab's.

    Effort is judged by the work against the sessions around it, since a sensor's error would move heart rate and index
    alike, and so that a lasting change passes through.
    """
    method, counted, sizes = candidates.method, scores.counted, candidates.method.corrections
    true_work = scores.log_work + scores.corrections.get("hike", 0) + scores.corrections.get("treadmill", 0)
    intensity = true_work - own_line(scores.log_index, counted, method.faults)
    intensity = (intensity - own_line(intensity, counted, method.faults)) * ("effort" not in method.without)
    effect = Effect("effort", intensity[:, None], 0, sizes.gain_per_work_sd)
    fit = fit_effects([effect], scores.log_index, scores.variance, candidates.days, sizes.wander_sd, counted)
    return -fit.sizes.clip(-sizes.most_gain_per_work, sizes.most_gain_per_work) * intensity


def is_hike(summary: Summary, candidates: Candidates) -> bool:
    """A long day in the hills is one, whatever it was saved as: it may have had a pack, or rough ground."""
    sizes = candidates.method.corrections
    is_a_day_out = summary.duration_s > sizes.hike_s and (summary.ascent_m or 0) > sizes.hike_ascent_m
    return candidates.sport.is_walk and (summary.hike or is_a_day_out)


def air_temperatures_c(summaries: Sequence[Summary]) -> Series:
    """As recorded, or else normal for the place and time; NaN where neither is known.

    A thermometer's own bias is taken out against the normal, so that files with and without one can be compared.
    """
    recorded_c = np.array([summary.temperature_c for summary in summaries], float)
    normal_c = np.array([None if summary.indoor else summary.normal_temperature_c for summary in summaries], float)
    gaps_c = recorded_c - normal_c
    if np.count_nonzero(has_both := ~np.isnan(gaps_c)) >= _FEWEST_FOR_A_BIAS:
        recorded_c -= median(gaps_c[has_both])
    return np.where(np.isnan(recorded_c), normal_c, recorded_c)


def _start_reserve(scores: Scores, candidates: Candidates) -> Series:
    """How much faster the heart was at the start than in the sessions around, from a warm-up, heat or stress.

    Above the lowest effort that counts the athlete was already under way, and the pulse says only how hard.
    """
    minutes, rules = scores.minutes, candidates.method.faults
    start_bpm = np.array([summary.start_hr_bpm for summary in candidates.summaries], float)
    start_bpm[minutes.sums(minutes.segments["hr_jumps"] & (minutes.kept_so_far() == 0)) > 0] = np.nan
    reserve = candidates.reserve_used(start_bpm).clip(0, rules.lowest_reserve)
    return np.nan_to_num(reserve - own_line(reserve, scores.counted & ~np.isnan(reserve), rules))


def _about_mean(terms: Series, weights: Series) -> Series:
    """Only differences between sensors can be seen, so the level rests on all of them, by how much each was used."""
    return terms - np.einsum("s,si->i", weights, terms) / weights.sum()


def _above_usual(readings: Sequence[float | None] | Series, lowest: float, highest: float) -> Series:
    values = np.array(readings, float).clip(lowest, highest)
    known = ~np.isnan(values)
    return np.where(known, values - values[known].mean(), 0) if known.any() else np.zeros(len(values))
