"""The compact linear model of log VO2max: body measures, plus resting heart rate, plus exercise."""

import math
from typing import NamedTuple

import numpy as np

from wearable_vo2.errors import Flag
from wearable_vo2.facts import Sex
from wearable_vo2.method.level import Assumptions, Coefficients, ExerciseCoefficients
from wearable_vo2.model.index import Numbers
from wearable_vo2.workout import Series

Z_90 = 1.645  # 9 in 10 of a normal distribution lie within this many SDs
REFERENCE_AGE_YEARS = 30
UNTESTED = "untested"  # the code of a flag on a value unlike any that the model was fitted on

ASSUMED_HR_REST_BPM, ASSUMED_HR_MAX_SD_BPM, HR_MAX_CHANGE_PER_YEAR, TYPICAL_AGE_YEARS = 60.0, 10.0, -0.7, 35.0
tanaka_hr_max_bpm = Assumptions().hr_max_bpm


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
    return np.log(np.maximum(bmi / lean_bmi, 1))


def log_general_prior(body: Body, fitted: Coefficients) -> float | Series:
    """The first model: what sex, age and BMI say of anyone."""
    age_years = fitted.assumed.age_years if body.age_years is None else body.age_years
    bmi = fitted.assumed.bmi if body.bmi is None else body.bmi
    return (
        fitted.body.intercept
        + fitted.body.female * _chance_female(body)
        + fitted.body.per_year * (age_years - REFERENCE_AGE_YEARS)
        + fitted.body.per_excess_log_bmi * excess_log_bmi(bmi, fitted.body.lean_bmi)
    )


def log_vo2max_at_rest(body: Body, fitted: Coefficients) -> float | Series:
    """The second model, or the first where resting heart rate is unknown."""
    return log_general_prior(body, fitted) + _resting_term(body, fitted.resting.general_bpm, fitted)


def log_vo2max(sport: str, log_index: float, body: Body, fitted: Coefficients) -> float | Series:
    """The third model: the index, drawn a little toward what is usual for such a body among people who train."""
    exercise, female = fitted.exercise[sport], _chance_female(body)
    prior = (
        log_general_prior(body, fitted)
        + _resting_term(body, fitted.resting.trained_bpm, fitted)
        + female * exercise.female_training
        + (1 - female) * exercise.male_training
    )
    return drawn_toward(prior, log_index, exercise)


def drawn_toward(prior: float | Series, log_index: float | Series, exercise: ExerciseCoefficients) -> float | Series:
    """A weighted mean, whose pull stops growing for someone who is plainly not one of the prior's people."""
    pull = np.minimum(np.maximum(prior - log_index, -exercise.furthest_pull), exercise.furthest_pull)
    return log_index + (1 - exercise.index_weight) * pull


def log_sd_at_rest(body: Body, fitted: Coefficients) -> float:
    ratio = 1 if body.hr_rest_bpm is None else fitted.resting.log_sd_ratio
    return math.hypot(fitted.body.log_sd * ratio, _log_sd_of_unknowns(body, fitted))


def log_sd(sport: str, body: Body, hr_reserve_bpm: float, hr_max_sd_bpm: float, fitted: Coefficients) -> float:
    """The third model's error: that of the lab tests, widened by whatever had to be assumed."""
    exercise = fitted.exercise[sport]
    per_bpm = exercise.index_weight * exercise.per_effort / (2 * math.sqrt(exercise.usual_reserve)) / hr_reserve_bpm
    hr_rest_sd_bpm = fitted.assumed.hr_rest_sd_bpm if body.hr_rest_bpm is None else 0
    return math.hypot(
        exercise.log_sd,
        per_bpm * exercise.usual_reserve * hr_max_sd_bpm,
        per_bpm * (1 - exercise.usual_reserve) * hr_rest_sd_bpm,
        (1 - exercise.index_weight) * _log_sd_of_unknowns(body, fitted),
    )


def log_sd_from_exercise(
    sport: str, log_index: float, body: Body, hr_reserve_bpm: float, hr_max_sd_bpm: float, fitted: Coefficients
) -> float:
    return log_sd(sport, body, hr_reserve_bpm, hr_max_sd_bpm, fitted)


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


def _chance_female(body: Body) -> float:
    return 0.5 if body.sex is None else float(body.sex == "female")


def _resting_term(body: Body, usual_bpm: float, fitted: Coefficients) -> float | Series:
    return 0.0 if body.hr_rest_bpm is None else fitted.resting.per_bpm * (body.hr_rest_bpm - usual_bpm)


def _log_sd_of_unknowns(body: Body, fitted: Coefficients) -> float:
    return math.hypot(
        (body.sex is None) * fitted.body.female / 2,
        (body.age_years is None) * fitted.body.per_year * fitted.assumed.age_sd_years,
        (body.bmi is None) * fitted.body.per_excess_log_bmi * fitted.assumed.log_bmi_sd,
    )
