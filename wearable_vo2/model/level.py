"""The compact linear model of log VO2max: body measures, plus resting heart rate, plus exercise.

With exercise it is a weighted mean of the index and a prior. There are two priors, one of people in general and one of
people who train, and the evidence says how much each counts.
"""

import math
from typing import NamedTuple

import numpy as np

from wearable_vo2.errors import Flag
from wearable_vo2.facts import Sex
from wearable_vo2.method.level import Coefficients, Population
from wearable_vo2.model.index import Numbers
from wearable_vo2.sports import RUNNING
from wearable_vo2.workout import Series

Z_90 = 1.645  # 9 in 10 of a normal distribution lie within this many SDs
REFERENCE_AGE_YEARS = 30
UNTESTED = "untested"  # the code of a flag on a value unlike any that the model was fitted on


class Body(NamedTuple):
    """What the prior knows: for one moment, or as series over days. None is unknown."""

    sex: Sex | None
    age_years: float | Series | None
    bmi: float | Series | None
    hr_rest_bpm: float | Series | None = None
    training_h_per_week: float | None = None  # of running, cycling or the like, in the long run


def body_mass_index(weight_kg: Numbers, height_cm: float) -> Numbers:
    return weight_kg / (height_cm / 100) ** 2


def excess_log_bmi(bmi: float | Series, lean_bmi: float) -> float | Series:
    if isinstance(bmi, np.ndarray):
        return np.maximum(np.log(bmi / lean_bmi), 0)
    return math.log(bmi / lean_bmi) if bmi > lean_bmi else 0


def log_general_prior(body: Body, fitted: Coefficients) -> float | Series:
    """The first model: what sex, age and BMI say of anyone."""
    line, age_years = fitted.body, _age_years(body, fitted)
    return (
        line.intercept
        + line.female * _chance_female(body)
        + line.per_year * (age_years - REFERENCE_AGE_YEARS)
        + (line.per_later_year - line.per_year) * _positive_part(age_years - line.steeper_from_years)
        + line.per_excess_log_bmi * excess_log_bmi(fitted.assumed.bmi if body.bmi is None else body.bmi, line.lean_bmi)
    )


def log_vo2max_at_rest(body: Body, fitted: Coefficients) -> float | Series:
    """The second model, or the first where resting heart rate is unknown. Training counts only where it is known."""
    prior, resting = log_general_prior(body, fitted), fitted.resting
    general = prior + _resting_term(body, resting.general_bpm, fitted)
    if body.training_h_per_week is None:
        return general
    trained_people = fitted.exercise[RUNNING.name].trained
    trained = prior + _resting_term(body, resting.trained_bpm, fitted) + _above(body, trained_people)
    share = _share(math.log(fitted.mixture.odds_at_rest) + _log_odds_of_training(body, fitted))
    return general + share * (trained - general)


def log_vo2max(sport: str, log_index: float | Series, body: Body, fitted: Coefficients) -> float | Series:
    """The third model: the index, drawn toward what is usual for such a body among such people."""
    exercise, prior, limit = fitted.exercise[sport], log_general_prior(body, fitted), fitted.mixture.furthest_pull

    def among(people: Population, index: float | Series, usual_bpm: float) -> float | Series:
        gap = prior + _above(body, people) + _resting_term(body, usual_bpm, fitted) - index
        # The pull stops growing for someone who is plainly not one of these people.
        return index + (1 - people.index_weight) * _clipped(gap, limit)

    index = at_reference_age(sport, log_index, body, fitted)
    shortfall = exercise.assumed_rest_shortfall if body.hr_rest_bpm is None else 0
    general = among(exercise.general, index + shortfall, fitted.resting.general_bpm)
    trained = among(exercise.trained, index, fitted.resting.trained_bpm)
    return general + _trained_share(index, prior, body, fitted) * (trained - general) + exercise.offset


def at_reference_age(sport: str, log_index: float | Series, body: Body, fitted: Coefficients) -> float | Series:
    """The same work for the same share of heart-rate reserve means a lower VO2max in someone older."""
    return log_index + fitted.exercise[sport].per_year * (_age_years(body, fitted) - REFERENCE_AGE_YEARS)


def trained_share(sport: str, log_index: float | Series, body: Body, fitted: Coefficients) -> float | Series:
    """How much the trained prior counts: a logistic curve in log index, the body model and log hours of training."""
    index, prior = at_reference_age(sport, log_index, body, fitted), log_general_prior(body, fitted)
    return _trained_share(index, prior, body, fitted)


def log_sd_at_rest(body: Body, fitted: Coefficients) -> float:
    ratio = 1 if body.hr_rest_bpm is None else fitted.resting.log_sd_ratio
    return math.hypot(fitted.body.log_sd * ratio, _log_sd_of_unknowns(body, fitted), _log_sd_of_thin_data(body, fitted))


def log_sd_from_exercise(
    sport: str, log_index: float, body: Body, hr_reserve_bpm: float, hr_max_sd_bpm: float, fitted: Coefficients
) -> float:
    """The third model's error: that of the lab tests, widened by what was assumed and where the tests thin out."""
    exercise, share = fitted.exercise[sport], float(trained_share(sport, log_index, body, fitted))
    general, trained, reserve = exercise.general, exercise.trained, exercise.usual_reserve
    index_weight = general.index_weight + share * (trained.index_weight - general.index_weight)
    per_bpm = index_weight * exercise.per_effort / (2 * math.sqrt(reserve)) / hr_reserve_bpm
    hr_rest_sd_bpm = fitted.assumed.hr_rest_sd_bpm if body.hr_rest_bpm is None else 0
    return math.hypot(
        general.log_sd + share * (trained.log_sd - general.log_sd),
        per_bpm * reserve * hr_max_sd_bpm,
        per_bpm * (1 - reserve) * hr_rest_sd_bpm,
        (1 - index_weight) * _log_sd_of_unknowns(body, fitted),
        _log_sd_of_thin_data(body, fitted),
        fitted.widening.sd_per_log_index * max(math.log(fitted.widening.below_index) - log_index, 0),
    )


def with_range(log_vo2max: float, log_sd: float) -> tuple[float, float, float]:
    """VO2max, and the values between which a lab test would fall 9 times in 10."""
    return math.exp(log_vo2max), math.exp(log_vo2max - Z_90 * log_sd), math.exp(log_vo2max + Z_90 * log_sd)


def untested(body: Body, fitted: Coefficients, exercise_vo2max: float | None = None) -> list[Flag]:
    """A flag for each value unlike any that the model was fitted on."""
    checks = {
        "age_years": ("age", body.age_years),
        "bmi": ("BMI", body.bmi),
        "hr_rest_bpm": ("resting heart rate", body.hr_rest_bpm),
        "vo2max": ("VO2max", exercise_vo2max),
    }
    flags = []
    for field, (label, value) in checks.items():
        lowest, highest = getattr(fitted.tested, field)
        if value is not None and not lowest <= value <= highest:
            text = f"{label} {value:.1f} is outside the {lowest:g} to {highest:g} that the model was fitted on"
            flags.append(Flag(text, UNTESTED, field))
    return flags


def _positive_part(values: float | Series) -> float | Series:
    """numpy is slow on one number, and a table makes several calls for each test."""
    return np.maximum(values, 0) if isinstance(values, np.ndarray) else max(values, 0)


def _clipped(values: float | Series, limit: float) -> float | Series:
    return values.clip(-limit, limit) if isinstance(values, np.ndarray) else min(max(values, -limit), limit)


def _chance_female(body: Body) -> float:
    return 0.5 if body.sex is None else float(body.sex == "female")


def _age_years(body: Body, fitted: Coefficients) -> float | Series:
    return fitted.assumed.age_years if body.age_years is None else body.age_years


def _above(body: Body, people: Population) -> float:
    return people.male + _chance_female(body) * (people.female - people.male)


def _trained_share(index: float | Series, prior: float | Series, body: Body, fitted: Coefficients) -> float | Series:
    mixture = fitted.mixture
    return _share(
        mixture.per_log_index * (index - math.log(mixture.even_index))
        + mixture.per_log_prior * (prior - math.log(mixture.even_prior))
        + _log_odds_of_training(body, fitted)
    )


def _log_odds_of_training(body: Body, fitted: Coefficients) -> float:
    if body.training_h_per_week is None:
        return 0.0
    mixture, added_h = fitted.mixture, fitted.mixture.unrecorded_h_per_week
    return mixture.per_log_hours * math.log((body.training_h_per_week + added_h) / (mixture.even_h_per_week + added_h))


def _share(log_odds: float | Series) -> float | Series:
    """The logistic curve, in a form that cannot overflow."""
    return (1 + (np.tanh(log_odds / 2) if isinstance(log_odds, np.ndarray) else math.tanh(log_odds / 2))) / 2


def _resting_term(body: Body, usual_bpm: float, fitted: Coefficients) -> float | Series:
    return 0.0 if body.hr_rest_bpm is None else fitted.resting.per_bpm * (body.hr_rest_bpm - usual_bpm)


def _log_sd_of_unknowns(body: Body, fitted: Coefficients) -> float:
    return math.hypot(
        fitted.body.female / 2 if body.sex is None else 0,
        fitted.body.per_year * fitted.assumed.age_sd_years if body.age_years is None else 0,
        fitted.body.per_excess_log_bmi * fitted.assumed.log_bmi_sd if body.bmi is None else 0,
    )


def _log_sd_of_thin_data(body: Body, fitted: Coefficients) -> float:
    widening = fitted.widening
    return math.hypot(
        widening.sd_per_year * max(float(_age_years(body, fitted)) - widening.from_years, 0),
        widening.sd_per_log_bmi * float(excess_log_bmi(body.bmi or fitted.assumed.bmi, widening.from_bmi)),
    )
