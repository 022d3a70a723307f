"""The numbers that put an index on the lab's scale. `scripts/fit_model.py` writes the fitted ones to `level.json`."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

FILE = Path(__file__).with_name("level.json")

_ILLINOIS = "least squares on the Illinois tests (Larsen et al.)"
_NHANES = "NHANES 1999-2004, whose VO2max is itself estimated"
_AGE_FACTOR = "Åstrand's age factor, less what maximum heart rate explains"


class BodyCoefficients(NamedTuple):
    intercept: Annotated[float, "log VO2max of a lean man of 30", _ILLINOIS]
    female: Annotated[float, "log VO2max", _ILLINOIS]
    per_year: Annotated[float, "log VO2max a year", "Jackson et al. 1990, as a log slope"]
    per_later_year: Annotated[float, "log VO2max a year, once the decline steepens", "FRIEND 2022's medians"]
    per_excess_log_bmi: Annotated[float, "log VO2max for each unit of log BMI above the lean one", _ILLINOIS]
    log_sd: Annotated[float, "log VO2max", "residuals of the Illinois tests"]
    lean_bmi: Annotated[float, "kg/m²", "chosen: being lighter brings no gain in the Illinois tests"] = 22.0
    steeper_from_years: Annotated[float, "years", "chosen: where FRIEND's medians leave Jackson's slope"] = 50.0


class RestingCoefficients(NamedTuple):
    per_bpm: Annotated[float, "log VO2max a beat", f"least squares on {_NHANES}"]
    general_bpm: Annotated[float, "bpm", "mean of NHANES 1999-2004"]
    trained_bpm: Annotated[float, "bpm", "chosen: usual in endurance athletes"]
    log_sd_ratio: Annotated[float, "residuals with it over those without", _NHANES]


class Population(NamedTuple):
    """One of the two priors, and how it is weighed against the index."""

    male: Annotated[float, "log VO2max above the body model", "the sport's lab tests, where there are any"]
    female: Annotated[float, "log VO2max above the body model", "the sport's lab tests, where there are any"]
    index_weight: Annotated[float, "share; the prior has the rest", "fitted on the ordinary ramps, otherwise chosen"]
    log_sd: Annotated[float, "log VO2max", "residuals of the ordinary ramps, or of the Dublin tests (Donne et al.)"]


class ExerciseCoefficients(NamedTuple):
    per_effort: Annotated[float, "log cost for each unit of root reserve", "within each Dublin test; walking: NHANES"]
    scale: Annotated[float, "VO2max over the cost at 75 % of reserve", "unbiased on the Dublin tests; walking: NHANES"]
    per_year: Annotated[float, "log index a year", f"{_AGE_FACTOR}: with the ramps in cycling, half in walking"]
    usual_reserve: Annotated[float, "of heart-rate reserve", "mean of the same tests"]
    assumed_rest_shortfall: Annotated[float, "log index", "what assuming an athlete's resting pulse costs others"]
    general: Population
    trained: Population
    offset: Annotated[float, "log VO2max", "none as shipped; a refit puts a lab's own level here"] = 0.0


class Mixture(NamedTuple):
    """The odds that someone belongs with the trained prior rather than the general one."""

    even_index: Annotated[float, "ml/kg/min", "chosen between the ordinary ramps and the Dublin tests"] = 45.0
    even_prior: Annotated[float, "ml/kg/min", "the body model's value at which that index gives even odds"] = 40.0
    per_log_index: Annotated[float, "log odds", "chosen: a little gentler than a logistic fit to those tests"] = 12.0
    per_log_prior: Annotated[float, "log odds", "chosen likewise: less is asked of the old and the heavy"] = -4.0
    even_h_per_week: Annotated[float, "h of training", "chosen: it leaves the odds as they are"] = 2.0
    unrecorded_h_per_week: Annotated[float, "h of training", "chosen: added, so that none is not proof"] = 0.5
    per_log_hours: Annotated[float, "log odds", "chosen"] = 1.5
    odds_at_rest: Annotated[float, "odds", "chosen: 5 h a week then adds what Jackson et al. 1990 found"] = 0.15
    furthest_pull: Annotated[float, "log VO2max", "chosen: about three SDs of people around their prior"] = 0.4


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
    fastest_walk_kmh: Annotated[float, "km/h", "chosen: in a test that is otherwise walked"] = 7.5
    walking_per_grade: Annotated[float, "of the level cost, for each unit of rise over run", "ACSM"] = 18.0
    cheapest_walk: Annotated[float, "of the level cost, downhill", "chosen: ACSM's equation is for climbing"] = 0.75
    lowest_reserve: Annotated[float, "of heart-rate reserve", "chosen: for want of a harder stage"] = 0.2
    narrowest_reserve_bpm: Annotated[float, "bpm", "chosen: what is left on heart-rate-lowering medication"] = 15.0
    most_over_maximum_bpm: Annotated[float, "bpm", "chosen: a stated maximum may be this much too low"] = 15.0


class Tested(NamedTuple):
    """Where the model has any data to stand on. A value outside is flagged."""

    age_years: Annotated[tuple[float, float], "years", "Jackson et al. 1990 and FRIEND 2022"] = (18.0, 85.0)
    bmi: Annotated[tuple[float, float], "kg/m²", "the Illinois tests"] = (17.0, 42.0)
    hr_rest_bpm: Annotated[tuple[float, float], "bpm", "NHANES 1999-2004"] = (38.0, 100.0)
    hr_reserve_bpm: Annotated[float, "bpm", "chosen: a little under the narrowest in the tests with stages"] = 50.0
    vo2max: Annotated[tuple[float, float], "ml/kg/min", "the tests with exercise stages"] = (20.0, 88.0)
    running_grade_pct: Annotated[float, "%", "chosen: the running tests were level"] = 6.0


class Widening(NamedTuple):
    """What is added to the error where measured tests thin out. The sizes are allowances."""

    from_years: Annotated[float, "years", "where the measured tests end"] = 50.0
    sd_per_year: Annotated[float, "log VO2max", "chosen: a quarter of the decline itself"] = 0.004
    from_bmi: Annotated[float, "kg/m²", "few measured tests lie above it"] = 32.0
    sd_per_log_bmi: Annotated[float, "log VO2max", "chosen: a third of the slope itself"] = 0.22
    below_index: Annotated[float, "ml/kg/min", "few measured tests lie below it"] = 25.0
    sd_per_log_index: Annotated[float, "log VO2max", "chosen"] = 0.2
    sd_per_reserve: Annotated[float, "log VO2max, for stages below the lowest usual reserve", "chosen"] = 0.6


class Coefficients(NamedTuple):
    body: BodyCoefficients
    resting: RestingCoefficients
    exercise: Mapping[str, ExerciseCoefficients]  # by sport
    mixture: Mixture = Mixture()
    assumed: Assumptions = Assumptions()
    stages: StageRules = StageRules()
    tested: Tested = Tested()
    widening: Widening = Widening()


def parse(fitted: Mapping[str, Any]) -> Coefficients:
    return Coefficients(
        BodyCoefficients(**fitted["body"]),
        RestingCoefficients(**fitted["resting"]),
        {
            sport: ExerciseCoefficients(**own | {name: Population(**own[name]) for name in ("general", "trained")})
            for sport, own in fitted["exercise"].items()
        },
    )


@cache
def shipped() -> Coefficients:
    return parse(json.loads(FILE.read_bytes()))
