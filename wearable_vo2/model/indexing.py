"""The index of each minute, and the minutes that this athlete's profile and own line rule out."""

from typing import NamedTuple

import numpy as np

from wearable_vo2.arrays import Flags, median
from wearable_vo2.model import corrections, faults, precision
from wearable_vo2.model.anchoring import body_on
from wearable_vo2.model.index import log_index, oxygen_cost
from wearable_vo2.model.level import log_general_prior
from wearable_vo2.model.minutes import Candidates, Minutes
from wearable_vo2.quality.reasons import Drop
from wearable_vo2.workout import Series


class IndexedMinutes(NamedTuple):
    """One entry a minute."""

    minutes: Minutes
    log_index: Series  # as on level ground, before any correction
    log_work: Series  # its oxygen cost on the grade
    reserve: Series
    terms: Series  # see response_terms
    weights: Series
    least_cost: float


def index_minutes(candidates: Candidates) -> IndexedMinutes:
    sport, method = candidates.sport, candidates.method
    minutes = Minutes.of(candidates.summaries)
    fitted, exercised_min = method.level.exercise[sport.name], minutes.exercised_min()
    terms = corrections.response_terms(minutes, exercised_min, method)
    work = np.where(minutes.kept, minutes.column("work"), 1) / (candidates.weight_kg if sport.by_power else 1)
    cost = oxygen_cost(sport, sport.field_work * work)
    for_grade = np.einsum("i,im->m", corrections.response(candidates)[1:], terms[1:])
    log_work = np.log(cost) + for_grade
    reserve = candidates.reserve_used(minutes.column("hr_bpm"), minutes.session)
    reserve = np.where(minutes.kept, reserve.clip(0.01), 1)
    index, least_cost = log_index(cost, reserve, fitted.scale, fitted.per_effort), 0.0
    if sport.is_walk and minutes.kept.any():
        on_the_grade = index + for_grade
        least_cost = _least_telling_cost(on_the_grade[minutes.kept], log_work[minutes.kept], candidates)
        minutes = minutes.dropping(log_work < np.log(least_cost), Drop.STROLL)
    minutes = minutes.dropping(reserve < method.faults.lowest_reserve, Drop.TOO_EASY)
    minutes = minutes.dropping(reserve > method.faults.highest_reserve, Drop.TOO_HIGH)
    weights = precision.minute_weights(sport, minutes, exercised_min, reserve)
    return IndexedMinutes(minutes, index, log_work, reserve, terms, weights, least_cost)


def _least_telling_cost(log_index: Series, log_work: Series, candidates: Candidates) -> float:
    """A walk says something only where it is work for this walker, going by their body and by their fitness.

    Heart rate cannot be the test: the minutes of a stroll that have a high one are the very ones that mislead.
    """
    rules, body = candidates.method.faults, body_on(candidates.profile, candidates.days.item(0))
    usual_vo2max = float(np.exp(log_general_prior(body, candidates.method.level)))
    brisk_cost = min(rules.brisk_cost, rules.brisk_share * usual_vo2max)
    brisk = log_index[log_work >= np.log(brisk_cost)]
    vo2max = max(candidates.known_vo2max, float(np.exp(median(brisk))) if len(brisk) else 0)
    return max(brisk_cost, rules.telling_share * vo2max)


def drop_faulty_minutes(indexed: IndexedMinutes, candidates: Candidates) -> IndexedMinutes:
    minutes, rules = indexed.minutes, candidates.method.faults
    index = indexed.log_index + np.einsum("i,im->m", corrections.response(candidates), indexed.terms)
    first_guess, usable = minutes.means(index, indexed.weights), has_enough(minutes, candidates)
    offsets = corrections.for_altitude(candidates)
    offsets += corrections.roughly_for_treadmill(first_guess + offsets, usable, candidates)
    line = faults.own_line(first_guess + offsets, usable, rules) - offsets
    minutes = faults.without_cadence_lock(minutes, index, rules)
    minutes = faults.without_sensor_jumps(minutes, index, line, rules)
    minutes = faults.without_stray_minutes(minutes, index, indexed.weights, rules)
    return indexed._replace(minutes=minutes, weights=indexed.weights * minutes.kept)


def has_enough(minutes: Minutes, candidates: Candidates) -> Flags:
    return minutes.sums(minutes.kept) >= np.where(candidates.overruled, 1, candidates.method.faults.fewest_minutes)
