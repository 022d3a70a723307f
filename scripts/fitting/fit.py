"""Every coefficient, with its source.

Each slope comes from the cohort that can bear it. One free regression on the Dublin athletes would fit them better,
by pulling everyone toward their mean of 63, and would then flatter every jogger.
"""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from fitting.lab import Lab, submaximal
from wearable_vo2.method.level import Assumptions, parse
from wearable_vo2.model.index import LOWEST_RESERVE, effort, log_index, oxygen_cost, reserve_used
from wearable_vo2.model.level import (
    REFERENCE_AGE_YEARS,
    Body,
    excess_log_bmi,
    log_general_prior,
)
from wearable_vo2.workout import CYCLING, RUNNING, SPORTS

Group = dict[str, dict[str, Any]]

TRAINED_HR_REST_BPM = 55.0
INDEX_WEIGHT = {RUNNING: 0.8, CYCLING: 0.7}
# Wiecha et al. 2023, means of 5,260 endurance athletes: age, BMI, and VO2max by sport.
WIECHA = {
    "male": (35.04, 23.95, {RUNNING: 54.10, CYCLING: 51.92}),
    "female": (32.25, 21.64, {RUNNING: 48.79, CYCLING: 49.05}),
}


def fit(lab: Lab) -> dict[str, Group]:
    fitted = {"body": _fit_body(lab.illinois), "resting": _fit_resting(lab.nhanes)}
    exercise = {sport: _fit_exercise(sport, lab.stages[lab.stages.sport == sport], fitted) for sport in SPORTS}
    return fitted | {"exercise": exercise}


def _sourced(value: float, source: str) -> Any:
    return round(float(value), 4)


def _body_terms(people: pd.DataFrame) -> Any:
    return np.column_stack([people.sex == "female", excess_log_bmi(people.bmi.to_numpy(), 22)])


def _jackson_log_slope_per_year() -> float:
    """Jackson et al. 1990 over its ages, for a man and a woman of BMI 25 who run one to three hours a week."""
    ages = np.arange(18, 71)
    curves = [56.363 + 1.921 * 6 - 0.381 * ages - 0.754 * 25 + 10.987 * male for male in (0, 1)]
    return float(np.mean([np.polyfit(ages, np.log(curve), 1)[0] for curve in curves]))


def _fit_body(illinois: pd.DataFrame) -> Group:
    per_year = _jackson_log_slope_per_year()
    at_reference_age = np.log(illinois.vo2max) - per_year * (illinois.age - REFERENCE_AGE_YEARS)
    line = LinearRegression().fit(_body_terms(illinois), at_reference_age)
    residuals = at_reference_age - line.predict(_body_terms(illinois))
    source = "least squares on Illinois (Larsen et al.), measured VO2max"
    return {
        "intercept": _sourced(line.intercept_, source),
        "female": _sourced(line.coef_[0], source),
        "per_year": _sourced(per_year, "Jackson et al. 1990, as a log slope; the lab tables end before age 50"),
        "per_excess_log_bmi": _sourced(line.coef_[1], source),
        "log_sd": _sourced(residuals.std(), "residuals on Illinois"),
    }


def _fit_resting(nhanes: pd.DataFrame) -> Group:
    body = np.column_stack([_body_terms(nhanes), nhanes.age])
    both = np.column_stack([body, nhanes.hr_rest])
    target = np.log(nhanes.vo2max)
    without, with_resting = LinearRegression().fit(body, target), LinearRegression().fit(both, target)
    unexplained = (1 - with_resting.score(both, target)) / (1 - without.score(body, target))
    source = "NHANES 1999-2004, beside sex, age and BMI; its VO2max is itself estimated"
    return {
        "per_bpm": _sourced(with_resting.coef_[-1], f"least squares on {source}"),
        "general_bpm": _sourced(nhanes.hr_rest.mean(), "mean of NHANES 1999-2004"),
        "trained_bpm": _sourced(TRAINED_HR_REST_BPM, "chosen: usual in endurance athletes"),
        "log_sd_ratio": _sourced(np.sqrt(unexplained), f"residuals with it over those without, on {source}"),
    }


def _cost_and_reserve(sport: str, stages: pd.DataFrame) -> tuple[Any, Any]:
    work = stages.speed_kmh / 3.6 if sport == RUNNING else stages.power_w / stages.weight_kg
    reserve = reserve_used(
        stages.hr.to_numpy(), stages.hr_max.to_numpy(), Assumptions().hr_rest_bpm
    )  # the tests record none
    return oxygen_cost(sport, work.to_numpy()), reserve


def _fit_effort_slope(sport: str, stages: pd.DataFrame) -> float:
    """Within each test, where fitness is constant, and over the whole range of effort that the filter keeps."""
    cost, reserve = _cost_and_reserve(sport, stages)
    efforts = pd.DataFrame({"cost": np.log(cost), "effort": effort(reserve.clip(0))}, stages.index)[
        reserve >= LOWEST_RESERVE
    ]
    within_test = efforts - efforts.groupby(stages.id).transform("mean")
    return float(LinearRegression().fit(within_test[["effort"]], within_test.cost).coef_[0])


def _fit_exercise(sport: str, every_stage: pd.DataFrame, fitted: dict[str, Group]) -> Group:
    per_effort = _fit_effort_slope(sport, every_stage)
    stages = submaximal(every_stage)
    cost, reserve = _cost_and_reserve(sport, stages)
    tests = stages.groupby("id").first()
    measured = np.log(tests.vo2max)
    unscaled = pd.Series(log_index(cost, reserve, 1, per_effort), stages.index).groupby(stages.id).mean()
    log_scale = (measured - unscaled).mean()

    body = parse(fitted | {"exercise": {}})
    general = pd.Series([log_general_prior(_body_of(test), body) for test in tests.itertuples()], tests.index)
    training = {}
    for sex, (age, bmi, vo2max) in WIECHA.items():
        in_wiecha = np.log(vo2max[sport]) - log_general_prior(Body(sex, age, bmi), body)  # type: ignore[arg-type]
        training[sex] = (in_wiecha + (measured - general)[tests.sex == sex].mean()) / 2

    weight = INDEX_WEIGHT[sport]
    index = unscaled + log_scale
    predicted = index + (1 - weight) * (general + tests.sex.map(training) - index).clip(-0.4, 0.4)
    dublin = f"Dublin {sport} tests (Donne et al.)"
    trained = f"mean of two trained cohorts over the body model: Wiecha et al. 2023 and the {dublin}"
    return {
        "per_effort": _sourced(per_effort, f"slope of log cost on root reserve within each of the {dublin}"),
        "scale": _sourced(np.exp(log_scale), f"makes the index unbiased on the {dublin}"),
        "index_weight": _sourced(weight, "chosen: less would fit athletes better, but flatter the less fit"),
        "male_training": _sourced(training["male"], trained),
        "female_training": _sourced(training["female"], trained),
        "log_sd": _sourced(np.sqrt(((predicted - measured) ** 2).mean()), f"root mean square error on the {dublin}"),
    }


def _body_of(test: Any) -> Body:
    return Body(test.sex, test.age, None if np.isnan(test.bmi) else test.bmi)
