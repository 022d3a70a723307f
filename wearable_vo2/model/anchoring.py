"""Putting an athlete's index on the lab's scale: by the level model, and then by their own lab tests."""

import math
from bisect import insort
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wearable_vo2.arrays import Integers
from wearable_vo2.athlete import DAYS_PER_YEAR, History, Profile
from wearable_vo2.errors import Flag
from wearable_vo2.facts import Origin
from wearable_vo2.method.scoring import Errors
from wearable_vo2.model import level
from wearable_vo2.model.hr_max import hr_max_sd_bpm
from wearable_vo2.model.minutes import Candidates
from wearable_vo2.model.scores import Scores, long_run_weights
from wearable_vo2.model.window import Means
from wearable_vo2.settings import LabTest
from wearable_vo2.workout import Series


class Footing(NamedTuple):
    """What the level model is given, on the trend's last day."""

    log_index: float  # in the long run
    body: level.Body
    hr_reserve_bpm: float
    hr_max_sd_bpm: float


class Scale(NamedTuple):
    log_offset: Series  # to add to a log index, on each day
    log_sd: Series  # of a lab test about the level
    footing: Footing | None = None
    lab_tests: Sequence[LabTest] = ()  # that calibrate it
    notes: Sequence[str] = ()


def body_on(profile: Profile, day: int) -> level.Body:
    """What is known of the body on a day."""

    def known(history: History | None) -> float | None:
        is_known = history and history.origin != Origin.ASSUMED and day >= history.known_from
        return float(history.over(day)) if history and is_known else None

    weight_kg, height_cm = known(profile.weight_kg), profile.height_cm and profile.height_cm.values[-1]
    bmi = level.body_mass_index(weight_kg, height_cm) if weight_kg and height_cm else None
    return level.Body(profile.sex, known(profile.age_years), bmi, known(profile.hr_rest_bpm))


def scale_of(candidates: Candidates, scores: Scores, training_h: float, means: Means, days: Integers) -> Scale:
    """Only the athlete's long-run index is drawn toward the prior, so that their changes around it pass through."""
    sport, profile, settings, method = candidates.sport, candidates.profile, candidates.settings, candidates.method
    weights = long_run_weights(scores, candidates)
    usual_index, usual_cost = (
        float(np.average(scores.log_index, weights=weights)),
        math.exp(np.average(scores.log_work, weights=weights)),
    )
    is_unmeasured = settings.heart_rate_medication and not profile.hr_max_bpm.origin.is_stated
    sd_bpm = (
        method.errors.medicated_hr_max_sd_bpm if is_unmeasured else hr_max_sd_bpm(profile.hr_max_bpm.origin, method)
    )
    reserve_bpm = float(profile.hr_max_bpm.over(days[-1])) - profile.reserve_hr_rest_bpm
    log_offset, log_sd, at_weight = np.full(len(days), -usual_index), np.empty(len(days)), np.zeros(len(days))
    weight_kg = profile.weight_kg.over(days) if profile.weight_kg else np.full(len(days), np.nan)
    if sport.by_power:  # a new weight acts in proportion, and reaches the prior only as it becomes the usual one
        usual_kg = _usual_weights_kg(candidates, means.made_on)
        unloaded = sport.unloaded_cost / usual_cost
        at_weight = np.log((1 - unloaded) * candidates.weight_kg / usual_kg + unloaded)
        log_offset, weight_kg = log_offset + np.log(usual_kg / weight_kg), usual_kg
    for part in _spans_of_one_knowledge(profile, days):
        body = _body_over(profile, days[part], means.made_on[part], weight_kg[part])
        body = body._replace(training_h_per_week=training_h)
        log_offset[part] += level.log_vo2max(sport.name, usual_index + at_weight[part], body, method.level)
        # The range is the same for all such days, and takes nothing from a value that was dated among them.
        usual = _usual_body(candidates, body)
        log_sd[part] = level.log_sd_from_exercise(sport.name, usual_index, usual, reserve_bpm, sd_bpm, method.level)
    footing = Footing(
        usual_index, body_on(profile, days.item(-1))._replace(training_h_per_week=training_h), reserve_bpm, sd_bpm
    )
    tests = [test for test in settings.lab_tests if test.sport == sport.name]
    scale = Scale(log_offset, np.hypot(log_sd, sport.field_sd), footing)
    scale = _calibrated(scale, tests, means, days, method.errors)
    if is_unmeasured and not scale.lab_tests:
        text = (
            f"The {sport.name} level is unreliable on heart-rate-lowering medication; changes still mean something. "
            "Anchor it with a lab result, or a maximum heart rate measured on the medication."
        )
        return scale._replace(notes=[*scale.notes, Flag(text, "medication", "hr_max_bpm")])
    return scale


def _spans_of_one_knowledge(profile: Profile, days: Integers) -> list[slice]:
    """A weight or a resting heart rate may be known only from some day on."""
    firsts = [history.known_from for history in (profile.weight_kg, profile.hr_rest_bpm) if history]
    edges = sorted({0, len(days), *days.searchsorted(firsts).tolist()})
    return [slice(*pair) for pair in pairwise(edges)]


def _usual_weights_kg(candidates: Candidates, made_on: Integers) -> Series:
    """For each day, the median weight at the sessions before its window. No later weight has a part in it."""
    history, days = candidates.profile.weight_kg, candidates.days
    ordered: list[float] = []
    medians_kg = []
    for weight_kg in history.over(days).tolist() if history else ():
        insort(ordered, weight_kg)
        medians_kg.append(ordered[len(ordered) // 2])
    return np.take(medians_kg, days.searchsorted(made_on - candidates.method.window_days, "right") - 1, mode="clip")


def _body_over(profile: Profile, days: Integers, made_on: Integers, weight_kg: Series) -> level.Body:
    """Growing a day older is no new evidence, so the age is that of the last session."""
    sex, _, bmi, hr_rest_bpm, _ = body_on(profile, days.item(0))
    if bmi is not None and profile.height_cm:
        bmi = level.body_mass_index(weight_kg, profile.height_cm.values[-1])
    age_years = profile.age_years.over(made_on) if profile.age_years else None
    return level.Body(sex, age_years, bmi, None if hr_rest_bpm is None else profile.hr_rest_bpm.over(days))


def _usual_body(candidates: Candidates, body: level.Body) -> level.Body:
    profile = candidates.profile
    height_cm = profile.height_cm.values[-1] if profile.height_cm else math.nan
    return body._replace(
        age_years=None if body.age_years is None else np.ravel(body.age_years).item(0),
        bmi=None if body.bmi is None else level.body_mass_index(candidates.weight_kg, height_cm),
        hr_rest_bpm=None if body.hr_rest_bpm is None else profile.reserve_hr_rest_bpm,
    )


def _calibrated(scale: Scale, tests: Sequence[LabTest], means: Means, days: Integers, errors: Errors) -> Scale:
    """Treat the model's error for this athlete as a constant, of which each test is a noisy reading.

    The model's own SD already includes the error of a lab test.
    """
    shown = np.flatnonzero(means.is_shown)
    precision, pull, used, notes = 0.0, 0.0, [], []
    for test in tests:
        gaps_days = abs(days[shown] - test.day.toordinal())
        if gaps_days.min(initial=errors.furthest_lab_days + 1) > errors.furthest_lab_days:
            too_far = f"no day within {errors.furthest_lab_days} days has an estimate"
            text = f"The {test.sport} lab test of {test.day} is not used: {too_far}."
            notes.append(Flag(text, "unused_lab_test", "lab_tests"))
            continue
        nearest = shown[gaps_days.argmin()]
        unseen = errors.unseen_sd_per_year**2 * gaps_days.min() / DAYS_PER_YEAR
        own_precision = 1 / (errors.lab_sd**2 + means.variance[nearest] + unseen)
        precision += own_precision
        pull += own_precision * (math.log(test.vo2max) - means.value[nearest] - scale.log_offset[nearest])
        used.append(test)
    total = precision + 1 / np.maximum(scale.log_sd**2 - errors.lab_sd**2, 1e-6)
    return Scale(scale.log_offset + pull / total, np.sqrt(1 / total + errors.lab_sd**2), scale.footing, used, notes)
