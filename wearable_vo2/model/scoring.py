"""From the minutes of one sport's sessions to an index, a precision and a verdict for each."""

import numpy as np

from wearable_vo2.arrays import Flags
from wearable_vo2.method import Method
from wearable_vo2.model import corrections, faults, precision
from wearable_vo2.model.effects import fit_effects
from wearable_vo2.model.indexing import IndexedMinutes, drop_faulty_minutes, has_enough, index_minutes
from wearable_vo2.model.minutes import Candidates, Minutes, commonest_drop
from wearable_vo2.model.scores import Scores
from wearable_vo2.model.sessions import Verdict, too_fast_for
from wearable_vo2.quality.reasons import Rejection
from wearable_vo2.workout import Series


def score_sessions(candidates: Candidates) -> Scores:
    indexed = index_minutes(candidates)
    indexed = drop_faulty_minutes(indexed, candidates)
    scores = _average_minutes(indexed, candidates)
    scores = _reject_unusable(scores, indexed, candidates)
    if not scores.counted.any():
        return scores
    scores = _correct_for_circumstances(scores, candidates)
    scores = _correct_for_effort(scores, candidates)
    return _fit_noise(scores, candidates)


def _average_minutes(indexed: IndexedMinutes, candidates: Candidates) -> Scores:
    minutes, raw_index, log_work, reserve, terms, weights, least_cost = indexed
    method = candidates.method
    drift, uphill, downhill = corrections.response(candidates)[:, None] * terms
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
        has_enough(minutes, candidates),
        least_cost,
    ).corrected("altitude", corrections.for_altitude(candidates))


def _reject_unusable(scores: Scores, indexed: IndexedMinutes, candidates: Candidates) -> Scores:
    """Where several reasons apply, the last one here is given."""
    enough = scores.counted
    climbs_bpm = faults.pulse_climbs_bpm(scores.minutes, indexed.log_work, candidates.method.faults)
    judged = _too_far_off(scores, candidates) | {
        at: (Rejection.FALSE_PULSE, f"it climbs {climbs_bpm[at]:.0f} bpm at a steady {candidates.sport.work_noun}")
        for at in _positions(climbs_bpm)
    }
    rejections = {at: verdict for at, verdict in judged.items() if not candidates.overruled[at]}
    rejections |= {at: _too_few_minutes(scores.minutes, at, candidates.method) for at in _positions(~enough)}
    counted = np.ones(len(enough), bool)
    counted[list(rejections)] = False
    return scores._replace(counted=counted, rejections=rejections)


def _too_far_off(scores: Scores, candidates: Candidates) -> dict[int, Verdict]:
    """From the athlete's other sessions, or from anyone's."""
    sport, method, enough = candidates.sport, candidates.method, scores.counted
    index = scores.log_index + corrections.roughly_for_treadmill(scores.log_index, enough, candidates)
    superhuman = index > np.log(method.faults.highest_index)
    is_run = sport.on_foot and not sport.is_walk
    strides = np.array([is_run and summary.shows_strides for summary in candidates.summaries], bool)
    gaps = faults.outlying_gaps(index, candidates.days, enough & ~superhuman, strides, method)
    sound = enough & ~superhuman & (gaps == 0)
    low_bpm = faults.low_pulses_bpm(candidates, enough * (index - faults.own_line(index, sound, method.faults)), sound)

    verdicts: dict[int, Verdict] = {}
    for at in _positions(gaps):
        size = f"{abs(np.expm1(gaps[at])):.0%} {'more' if gaps[at] > 0 else 'less'}"
        verdicts[at] = Rejection.IMPLAUSIBLE, f"{size} {sport.work_noun} for the heart rate"
    for at in _positions(low_bpm):
        verdicts[at] = Rejection.FALSE_PULSE, f"only {low_bpm[at]:.0f} bpm near your best {sport.work_noun}"
    too_good = too_fast_for(sport) if sport.on_foot else Rejection.IMPLAUSIBLE
    for at in _positions(superhuman):
        verdicts[at] = too_good, "beyond anyone at this heart rate"
    return verdicts


def _too_few_minutes(minutes: Minutes, session: int, method: Method) -> Verdict:
    drops = minutes.drops[slice(*minutes.session.searchsorted([session, session + 1]))]
    kept = f"{np.count_nonzero(drops == 0)} of the {method.faults.fewest_minutes} needed"
    return Rejection.TOO_FEW_MINUTES, f"{kept}; mostly {commonest_drop(drops).words}"


def _correct_for_circumstances(scores: Scores, candidates: Candidates) -> Scores:
    method, effects = candidates.method, corrections.effects_of(scores, candidates)
    variance, rows = _fit_noise(scores, candidates).variance, scores.counted
    fit = fit_effects(effects, scores.log_index, variance, candidates.days, method.corrections.wander_sd, rows)
    first, changes = 0, []
    for effect in effects:
        own = slice(first, first := first + effect.terms.shape[1])
        scores = scores.corrected(effect.correction, -np.einsum("si,i->s", effect.terms, fit.sizes[own]))
        if effect.sensors:
            changes += effect.sensors.changes(
                fit.sizes[own], fit.covariance[own, own], np.flatnonzero(rows), candidates
            )
    return scores._replace(fit=fit, sensor_changes=sorted(changes))


def _correct_for_effort(scores: Scores, candidates: Candidates) -> Scores:
    """After the sensors, since one that misreads the work would pass for a harder effort."""
    return scores.corrected("effort", corrections.for_effort(_fit_noise(scores, candidates), candidates))


def _fit_noise(scores: Scores, candidates: Candidates) -> Scores:
    errors = candidates.method.errors
    factor = precision.personal_noise(scores.log_index, scores.variance, candidates.days, scores.counted, errors)
    return scores._replace(variance=factor * scores.variance, noise_factor=factor)


def _positions(flags: Flags | Series) -> list[int]:
    return np.flatnonzero(flags).tolist()
