"""From the minutes of one sport's sessions to an index, a precision and a verdict for each."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wearable_vo2.arrays import Flags
from wearable_vo2.model import corrections, faults, precision
from wearable_vo2.model.effects import Fit, fit_effects
from wearable_vo2.model.index import log_index, oxygen_cost
from wearable_vo2.model.minutes import Candidates, Minutes, commonest_drop
from wearable_vo2.model.sensors import SensorChange, sensors_of
from wearable_vo2.model.sessions import Verdict, too_fast_for
from wearable_vo2.quality.reasons import Drop, Rejection
from wearable_vo2.workout import Series

_NOTHING_LEARNT = Fit(np.zeros((0, 0)), np.zeros(0), np.zeros((0, 0)))


class IndexedMinutes(NamedTuple):
    """One entry a minute."""

    minutes: Minutes
    log_index: Series  # as on level ground, before any correction
    log_work: Series  # its oxygen cost on the grade
    reserve: Series
    terms: Series  # see response_terms
    weights: Series


class Scores(NamedTuple):
    """One entry a session."""

    minutes: Minutes
    log_index: Series  # with the corrections
    log_work: Series
    corrections: Mapping[str, Series]
    variance: Series
    counted: Flags
    rejections: Mapping[int, Verdict] = {}  # by position
    fit: Fit = _NOTHING_LEARNT
    sensor_changes: Sequence[SensorChange] = ()
    noise_factor: float = 1.0  # how much noisier than usual this athlete is, in variance

    @property
    def precision(self) -> Series:
        return self.counted / self.variance

    def corrected(self, name: str, offsets: Series) -> "Scores":
        applied = {**self.corrections, name: self.corrections.get(name, 0) + offsets}
        return self._replace(log_index=self.log_index + offsets, corrections=applied)


def score_sessions(candidates: Candidates) -> Scores:
    indexed = _index_minutes(candidates)
    indexed = _drop_faulty_minutes(indexed, candidates)
    scores = _average_minutes(indexed, candidates)
    scores = _reject_unusable(scores, indexed, candidates)
    if not scores.counted.any():
        return scores
    scores = _correct_for_circumstances(scores, candidates)
    return _fit_noise(scores, candidates)


def long_run_weights(scores: Scores, candidates: Candidates) -> Series:
    """The latest window is left out where enough remain, or today's change would shift the level against itself."""
    counted, method = np.flatnonzero(scores.counted), candidates.method
    days = candidates.days[counted]
    older = int(days.searchsorted(days[-1] - method.window_days, side="right"))
    weights = scores.precision
    weights[counted[max(older, method.settled_sessions) :]] = 0
    return weights


def _index_minutes(candidates: Candidates) -> IndexedMinutes:
    sport, method = candidates.sport, candidates.method
    minutes = Minutes.of(candidates.summaries)
    fitted, exercised_min = method.level.exercise[sport.name], minutes.exercised_min()
    terms = corrections.response_terms(minutes, exercised_min, method)
    work = np.where(minutes.kept, minutes.column("work"), 1) / (candidates.weight_kg if sport.by_power else 1)
    cost = oxygen_cost(sport, work)
    log_work = np.log(cost) + np.einsum("i,im->m", corrections.usual_response(candidates)[1:], terms[1:])
    reserve = candidates.reserve_used(minutes.column("hr_bpm"), minutes.session)
    if candidates.least_cost:  # by the work, since a stroll's minutes with a high pulse are the very ones that mislead
        minutes = minutes.dropping(log_work < np.log(candidates.least_cost), Drop.STROLL)
    minutes = minutes.dropping(reserve < method.faults.lowest_reserve, Drop.TOO_EASY)
    minutes = minutes.dropping(reserve > method.faults.highest_reserve, Drop.TOO_HIGH)
    reserve = np.where(minutes.kept, reserve, 1)
    weights = precision.minute_weights(sport, minutes, exercised_min, reserve)
    return IndexedMinutes(
        minutes, log_index(cost, reserve, fitted.scale, fitted.per_effort), log_work, reserve, terms, weights
    )


def _drop_faulty_minutes(indexed: IndexedMinutes, candidates: Candidates) -> IndexedMinutes:
    """Faults are found with the usual response, so that they cannot bend the personal one."""
    minutes, rules = indexed.minutes, candidates.method.faults
    index = indexed.log_index + np.einsum("i,im->m", corrections.usual_response(candidates), indexed.terms)
    first_guess, usable = minutes.means(index, indexed.weights), _has_enough(minutes, candidates)
    offsets = corrections.for_altitude(candidates)
    offsets += corrections.roughly_for_treadmill(first_guess + offsets, usable, candidates)
    line = faults.own_line(first_guess + offsets, usable, rules) - offsets
    minutes = faults.without_cadence_lock(minutes, index, rules)
    minutes = faults.without_sensor_jumps(minutes, index, line, rules)
    minutes = faults.without_stray_minutes(minutes, index, indexed.weights, rules)
    return indexed._replace(minutes=minutes, weights=indexed.weights * minutes.kept)


def _average_minutes(indexed: IndexedMinutes, candidates: Candidates) -> Scores:
    minutes, raw_index, log_work, reserve, terms, weights = indexed
    method = candidates.method
    drift, uphill, downhill = (
        corrections.personal_response(minutes, raw_index, terms, weights, candidates)[:, None] * terms
    )
    index = raw_index + drift + uphill + downhill
    session_index = minutes.means(index, weights)
    residuals = index - session_index[minutes.session]
    variance = precision.session_variances(minutes, residuals, terms[0], weights, method.errors)
    if candidates.sport.is_walk:
        hikes = np.array([corrections.is_hike(summary, candidates) for summary in candidates.summaries], bool)
        variance += hikes * method.corrections.hike_loss_sd**2
    return Scores(
        minutes,
        session_index,
        minutes.means(log_work, weights),
        {"drift": minutes.means(drift, weights), "grade": minutes.means(uphill + downhill, weights)},
        variance + precision.effort_variances(minutes, reserve, weights, method),
        _has_enough(minutes, candidates),
    ).corrected("altitude", corrections.for_altitude(candidates))


def _reject_unusable(scores: Scores, indexed: IndexedMinutes, candidates: Candidates) -> Scores:
    """Where several reasons apply, the last one here is given."""
    sport, method, minutes, enough = candidates.sport, candidates.method, scores.minutes, scores.counted
    index = scores.log_index + corrections.roughly_for_treadmill(scores.log_index, enough, candidates)
    superhuman = index > np.log(method.faults.highest_index)
    strides = (
        np.array([summary.shows_strides for summary in candidates.summaries], bool)
        & sport.on_foot
        & (not sport.is_walk)
    )
    gaps = faults.outlying_gaps(index, candidates.days, enough & ~superhuman, strides, method)
    sound = enough & ~superhuman & (gaps == 0)
    low_bpm = faults.low_pulses_bpm(candidates, sound * (index - faults.own_line(index, sound, method.faults)), sound)
    climbs_bpm = faults.pulse_climbs_bpm(minutes, indexed.log_work, method.faults)

    rejections: dict[int, Verdict] = {}
    for at in np.flatnonzero(gaps).tolist():
        size = f"{abs(np.expm1(gaps[at])):.0%} {'more' if gaps[at] > 0 else 'less'}"
        rejections[at] = Rejection.IMPLAUSIBLE, f"{size} {sport.work_noun} for the heart rate"
    for at in np.flatnonzero(low_bpm).tolist():
        rejections[at] = Rejection.FALSE_PULSE, f"only {low_bpm[at]:.0f} bpm near your best {sport.work_noun}"
    for at in np.flatnonzero(climbs_bpm).tolist():
        rejections[at] = Rejection.FALSE_PULSE, f"it climbs {climbs_bpm[at]:.0f} bpm at a steady {sport.work_noun}"
    too_good = too_fast_for(sport) if sport.on_foot else Rejection.IMPLAUSIBLE
    for at in np.flatnonzero(superhuman).tolist():
        rejections[at] = too_good, "beyond anyone at this heart rate"
    for at in np.flatnonzero(~enough).tolist():
        drops = minutes.drops[slice(*minutes.session.searchsorted([at, at + 1]))]
        kept = f"{np.count_nonzero(drops == 0)} of the {method.faults.fewest_minutes} needed"
        rejections[at] = Rejection.TOO_FEW_MINUTES, f"{kept}; mostly {commonest_drop(drops).words}"
    rejections = {at: verdict for at, verdict in rejections.items() if not (candidates.overruled[at] and enough[at])}
    counted = sound & (low_bpm == 0) & (climbs_bpm == 0) | enough & candidates.overruled
    return scores._replace(counted=counted, rejections=rejections)


def _correct_for_circumstances(scores: Scores, candidates: Candidates) -> Scores:
    method, minutes = candidates.method, scores.minutes
    start_bpm = np.array([summary.start_hr_bpm for summary in candidates.summaries], float)
    start_bpm[minutes.sums(minutes.segments["hr_jumps"] & (minutes.kept_so_far() == 0)) > 0] = np.nan
    intensity = scores.log_work - faults.own_line(scores.log_index, scores.counted, method.faults)
    circumstances = corrections.Circumstances(
        candidates.reserve_used(start_bpm),
        intensity - faults.own_line(intensity, scores.counted, method.faults),
        sensors_of(candidates),
        long_run_weights(scores, candidates),
    )
    effects = corrections.effects_of(candidates, circumstances)
    variance, rows = _fit_noise(scores, candidates).variance, np.flatnonzero(scores.counted)
    fit = fit_effects(effects, scores.log_index, variance, candidates.days, method.corrections.wander_sd, rows)
    first, changes = 0, []
    for effect in effects:
        own = slice(first, first := first + effect.terms.shape[1])
        scores = scores.corrected(effect.correction, -np.einsum("si,i->s", effect.terms, fit.sizes[own]))
        if effect.sensors:
            changes += effect.sensors.changes(fit.sizes[own], fit.covariance[own, own], rows, candidates)
    return scores._replace(fit=fit, sensor_changes=sorted(changes))


def _fit_noise(scores: Scores, candidates: Candidates) -> Scores:
    errors = candidates.method.errors
    factor = precision.personal_noise(scores.log_index, scores.variance, candidates.days, scores.counted, errors)
    return scores._replace(variance=factor * scores.variance, noise_factor=factor)


def _has_enough(minutes: Minutes, candidates: Candidates) -> Flags:
    return minutes.sums(minutes.kept) >= np.where(candidates.overruled, 1, candidates.method.faults.fewest_minutes)
