"""The numbers that put an index on the lab's scale. `scripts/fit_model.py` writes the fitted ones to `level.json`."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

FILE = Path(__file__).with_name("level.json")

_ILLINOIS = "least squares on the Illinois tests (Larsen et al.)"
_NHANES = "NHANES 1999-2004, whose VO2max is itself estimated"
_TRAINED = "mean of two trained cohorts: Wiecha et al. 2023 and the Dublin tests (Donne et al.)"


class BodyCoefficients(NamedTuple):
    intercept: Annotated[float, "log VO2max of a lean man of 30", _ILLINOIS]
    female: Annotated[float, "log VO2max", _ILLINOIS]
    per_year: Annotated[float, "log VO2max a year", "Jackson et al. 1990, as a log slope"]
    per_excess_log_bmi: Annotated[float, "log VO2max for each unit of log BMI above the lean one", _ILLINOIS]
    log_sd: Annotated[float, "log VO2max", "residuals of the Illinois tests"]
    lean_bmi: Annotated[float, "kg/m²", "chosen: being lighter brings no gain in the Illinois tests"] = 22.0


class RestingCoefficients(NamedTuple):
    per_bpm: Annotated[float, "log VO2max a beat", f"least squares on {_NHANES}"]
    general_bpm: Annotated[float, "bpm", "mean of NHANES 1999-2004"]
    trained_bpm: Annotated[float, "bpm", "chosen: usual in endurance athletes"]
    log_sd_ratio: Annotated[float, "residuals with it over those without", _NHANES]


class ExerciseCoefficients(NamedTuple):
    per_effort: Annotated[float, "log oxygen cost for each unit of root reserve", "within each Dublin test"]
    scale: Annotated[float, "VO2max over the cost at 75 % of reserve", "makes the index unbiased on the Dublin tests"]
    index_weight: Annotated[float, "share; the prior has the rest", "chosen"]
    male_training: Annotated[float, "log VO2max above the body model", _TRAINED]
    female_training: Annotated[float, "log VO2max above the body model", _TRAINED]
    log_sd: Annotated[float, "log VO2max", "root mean square error on the Dublin tests"]
    furthest_pull: Annotated[float, "log VO2max", "chosen: about three SDs of people around their prior"] = 0.4
    usual_reserve: Annotated[float, "of heart-rate reserve", "chosen: where wrong heart-rate limits are judged"] = 0.7


class Assumptions(NamedTuple):
    """What stands in for a missing value, and how far people spread around it."""

    age_years: Annotated[float, "years", "chosen: usual among people with a sports watch"] = 35.0
    age_sd_years: Annotated[float, "years", "chosen"] = 13.0
    bmi: Annotated[float, "kg/m²", "chosen: near the athletes of Wiecha et al. 2023"] = 23.5
    log_bmi_sd: Annotated[float, "log BMI", "as in the Illinois tests"] = 0.15
    hr_rest_bpm: Annotated[float, "bpm", "chosen: the index is fitted with it where a test records none"] = 60.0
    hr_rest_sd_bpm: Annotated[float, "bpm", "chosen: a little under NHANES's"] = 9.0
    hr_max_at_birth_bpm: Annotated[float, "bpm", "Tanaka et al. 2001"] = 208.0
    hr_max_per_year: Annotated[float, "bpm a year", "Tanaka et al. 2001"] = -0.7
    hr_max_sd_bpm: Annotated[float, "bpm", "of any age formula (Tanaka et al. 2001; Nes et al. 2013)"] = 10.0

    def hr_max_bpm(self, age_years: float | None) -> float:
        return self.hr_max_at_birth_bpm + self.hr_max_per_year * (age_years or self.age_years)


class StageRules(NamedTuple):
    slowest_run_kmh: Annotated[float, "km/h", "chosen: anything slower is a walk"] = 6.0
    lowest_reserve: Annotated[float, "of heart-rate reserve", "chosen: for want of a harder stage"] = 0.2


class Tested(NamedTuple):
    """Where the model has tests to stand on."""

    age_years: Annotated[tuple[float, float], "years", "Jackson et al. 1990"] = (18.0, 70.0)
    bmi: Annotated[tuple[float, float], "kg/m²", "the Illinois tests"] = (17.0, 42.0)
    hr_rest_bpm: Annotated[tuple[float, float], "bpm", "NHANES 1999-2004"] = (38.0, 100.0)
    vo2max: Annotated[tuple[float, float], "ml/kg/min", "the tests with exercise stages"] = (40.0, 88.0)
    running_grade_pct: Annotated[float, "%", "chosen: the running tests were level"] = 6.0


class Coefficients(NamedTuple):
    body: BodyCoefficients
    resting: RestingCoefficients
    exercise: Mapping[str, ExerciseCoefficients]  # by sport
    assumed: Assumptions = Assumptions()
    stages: StageRules = StageRules()
    tested: Tested = Tested()


def parse(fitted: Mapping[str, Any]) -> Coefficients:
    return Coefficients(
        BodyCoefficients(**fitted["body"]),
        RestingCoefficients(**fitted["resting"]),
        {sport: ExerciseCoefficients(**group) for sport, group in fitted["exercise"].items()},
    )


@cache
def shipped() -> Coefficients:
    return parse(json.loads(FILE.read_bytes()))
