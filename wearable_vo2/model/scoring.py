"""From the minutes of one sport's sessions to an index, a precision and a verdict for each."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wearable_vo2.arrays import Flags, Integers
from wearable_vo2.athlete import Profile
from wearable_vo2.method import Method
from wearable_vo2.model import corrections, faults, precision
from wearable_vo2.model.index import log_index, oxygen_cost, reserve_used
from wearable_vo2.model.minutes import Minutes, commonest_drop
from wearable_vo2.model.sessions import Verdict
from wearable_vo2.quality.reasons import Drop, Rejection
from wearable_vo2.quality.summary import Summary
from wearable_vo2.sports import Sport
from wearable_vo2.workout import Series


class Candidates(NamedTuple):
    """One sport's sessions that passed screening, by day, and what they are judged with."""

    sport: Sport
    summaries: Sequence[Summary]
    days: Integers
    weight_kg: float  # at which power is indexed
    profile: Profile
    method: Method


class IndexedMinutes(NamedTuple):
    """One entry a minute."""

    minutes: Minutes
    log_index: Series  # as on level ground, before any correction
    reserve: Series
    terms: Series  # see response_terms
    weights: Series


class Scores(NamedTuple):
    """One entry a session."""

    minutes: Minutes
    log_index: Series  # with the corrections
    corrections: Mapping[str, Series]
    variance: Series
    rejections: Mapping[int, Verdict] = {}  # by position

    @property
    def counted(self) -> Flags:
        counted = np.ones(len(self.log_index), bool)
        counted[list(self.rejections)] = False
        return counted

    @property
    def precision(self) -> Series:
        return self.counted / self.variance

    def corrected(self, name: str, offsets: Series, method: Method) -> "Scores":
        if name in method.without:
            return self
        return self._replace(log_index=self.log_index + offsets, corrections={**self.corrections, name: offsets})


def score_sessions(candidates: Candidates) -> Scores:
    indexed = _index_minutes(candidates)
    indexed = _drop_faulty_minutes(indexed, candidates)
    scores = _average_minutes(indexed, candidates.method)
    scores = _correct_for_place(scores, candidates)
    scores = _reject_unusable(scores, candidates)
    scores = _correct_for_the_day(scores, candidates)
    return _fit_noise(scores, candidates)


def _index_minutes(candidates: Candidates) -> IndexedMinutes:
    sport, profile, method = candidates.sport, candidates.profile, candidates.method
    minutes = Minutes.of(candidates.summaries)
    hr_max_bpm = profile.hr_max_bpm.over(candidates.days)[minutes.session]
    reserve = reserve_used(minutes.column("hr_bpm"), hr_max_bpm, profile.reserve_hr_rest_bpm)
    minutes = minutes.dropping(reserve < method.faults.lowest_reserve, Drop.TOO_EASY)
    minutes = minutes.dropping(reserve > method.faults.highest_reserve, Drop.TOO_HIGH)
    reserve = np.where(minutes.kept, reserve, 1)
    work = np.where(minutes.kept, minutes.column("work"), 1) / (candidates.weight_kg if sport.by_power else 1)
    fitted, exercised_min = method.level.exercise[sport.name], minutes.exercised_min()
    return IndexedMinutes(
        minutes,
        log_index(oxygen_cost(sport, work), reserve, fitted.scale, fitted.per_effort),
        reserve,
        corrections.response_terms(minutes, exercised_min, method),
        precision.minute_weights(sport, minutes, exercised_min, reserve),
    )


def _drop_faulty_minutes(indexed: IndexedMinutes, candidates: Candidates) -> IndexedMinutes:
    """Faults are found with the usual response, so that they cannot bend the personal one."""
    minutes, rules = indexed.minutes, candidates.method.faults
    index = indexed.log_index + np.einsum("i,im->m", corrections.usual_response(candidates.method), indexed.terms)
    first_guess = minutes.means(index, indexed.weights)
    placed = _correct_for_place(Scores(minutes, first_guess, {}, np.ones(len(first_guess))), candidates).log_index
    line = faults.own_line(placed, _has_enough(minutes, candidates.method), rules) - (placed - first_guess)
    minutes = faults.without_cadence_lock(minutes, index, rules)
    minutes = faults.without_sensor_jumps(minutes, index, line, rules)
    minutes = faults.without_stray_minutes(minutes, index, indexed.weights, rules)
    return indexed._replace(minutes=minutes, weights=indexed.weights * minutes.kept)


def _average_minutes(indexed: IndexedMinutes, method: Method) -> Scores:
    minutes, raw_index, reserve, terms, weights = indexed
    drift, uphill, downhill = corrections.personal_response(minutes, raw_index, terms, weights, method)[:, None] * terms
    index = raw_index + drift + uphill + downhill
    session_index = minutes.means(index, weights)
    variance = precision.session_variances(
        minutes, index - session_index[minutes.session], terms[0], weights, method.errors
    )
    applied = {"drift": minutes.means(drift, weights), "grade": minutes.means(uphill + downhill, weights)}
    return Scores(
        minutes, session_index, applied, variance + precision.effort_variances(minutes, reserve, weights, method)
    )


def _correct_for_place(scores: Scores, candidates: Candidates) -> Scores:
    summaries, method = candidates.summaries, candidates.method
    scores = scores.corrected("altitude", corrections.for_altitude(summaries, method.corrections), method)
    treadmill = np.array([summary.indoor for summary in summaries], bool) & candidates.sport.on_foot
    usable = _has_enough(scores.minutes, method)
    offsets = corrections.for_treadmill(scores.log_index, candidates.days, treadmill, usable, method.corrections)
    return scores.corrected("treadmill", offsets, method)


def _reject_unusable(scores: Scores, candidates: Candidates) -> Scores:
    sport, method, minutes = candidates.sport, candidates.method, scores.minutes
    enough, superhuman = _has_enough(minutes, method), scores.log_index > np.log(method.faults.highest_index)
    strides = np.array([summary.shows_strides for summary in candidates.summaries], bool) & sport.on_foot
    gaps = faults.outlying_gaps(scores.log_index, candidates.days, enough & ~superhuman, strides, method)
    rejections: dict[int, Verdict] = {}
    for at in np.flatnonzero(gaps).tolist():
        size = f"{abs(np.expm1(gaps[at])):.0%} {'more' if gaps[at] > 0 else 'less'}"
        rejections[at] = Rejection.IMPLAUSIBLE, f"{size} {sport.work_noun} for the heart rate"
    for at in np.flatnonzero(superhuman).tolist():
        rejections[at] = (
            Rejection.NOT_A_RUN if sport.on_foot else Rejection.IMPLAUSIBLE,
            "beyond anyone at this heart rate",
        )
    for at in np.flatnonzero(~enough).tolist():
        drops = minutes.drops[slice(*minutes.session.searchsorted([at, at + 1]))]
        kept = f"{np.count_nonzero(drops == 0)} of the {method.faults.fewest_minutes} needed"
        rejections[at] = Rejection.TOO_FEW_MINUTES, f"{kept}; mostly {commonest_drop(drops).words}"
    return scores._replace(rejections=rejections)


def _correct_for_the_day(scores: Scores, candidates: Candidates) -> Scores:
    summaries, profile, method, minutes = candidates.summaries, candidates.profile, candidates.method, scores.minutes
    start_bpm = np.array([summary.start_hr_bpm for summary in summaries], float)
    start_bpm[minutes.sums(minutes.segments["hr_jumps"] & minutes.before_first_kept()) > 0] = np.nan
    start_reserve = reserve_used(start_bpm, profile.hr_max_bpm.over(candidates.days), profile.reserve_hr_rest_bpm)
    scores = scores.corrected("starting_pulse", corrections.for_starting_pulse(start_reserve, method), method)
    heat = corrections.for_heat(summaries, scores.log_index, scores.variance, scores.counted, method.corrections)
    return scores.corrected("heat", heat, method)


def _fit_noise(scores: Scores, candidates: Candidates) -> Scores:
    errors = candidates.method.errors
    factor = precision.personal_noise(scores.log_index, scores.variance, candidates.days, scores.counted, errors)
    return scores._replace(variance=factor * scores.variance)


def _has_enough(minutes: Minutes, method: Method) -> Flags:
    return minutes.sums(minutes.kept) >= method.faults.fewest_minutes
