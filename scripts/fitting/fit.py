"""Every fitted coefficient of `wearable_vo2/method/level.py`, where each has its source.

Each slope comes from the cohort that can bear it. One free regression on the Dublin athletes would fit them better,
by pulling everyone toward their mean of 63, and would then flatter every jogger. Where a sport has no tests of a
population, physiology and the literature stand in, and so a whole cohort can be left out.
"""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from fitting.lab import Lab, submaximal, walks
from wearable_vo2.insights.percentile import standing
from wearable_vo2.method.level import Assumptions, BodyCoefficients, Coefficients, StageRules, parse
from wearable_vo2.method.scoring import FaultRules
from wearable_vo2.model import level
from wearable_vo2.model.index import effort, log_index, oxygen_cost, reserve_used
from wearable_vo2.sports import SPORTS

Values = dict[str, Any]

TRAINED_HR_REST_BPM = 55.0
# Less would fit athletes better, but would blur the differences between them and damp a newcomer's first change.
TRAINED_INDEX_WEIGHT = {"running": 0.75, "cycling": 0.65, "walking": 0.75}
# Where no ordinary people were tested. The ramps give about 0.5. On foot the cost of the work is surer than at the
# few watts that an unfit person holds, and running is surer than walking, which is further from the maximum.
GENERAL_INDEX_WEIGHT = {"running": 0.8, "cycling": 0.6, "walking": 0.6}
# Of the age factor's slope. The old walk less economically, which works against it; running shows none in Dublin.
AGE_FACTOR_SHARE = {"running": 0.0, "cycling": 1.0, "walking": 0.5}
AGE_SLOPE_SD = 0.002  # log index a year: how far ordinary people's own tests may be expected to differ from that
# Wiecha et al. 2023, means of 5,260 endurance athletes: age, BMI, and VO2max on foot and on a cycle.
WIECHA = {"male": (35.04, 23.95, 54.10, 51.92), "female": (32.25, 21.64, 48.79, 49.05)}
_ASSUMED = Assumptions()


def fit(lab: Lab) -> Values:
    """In the form of `level.json`."""
    fitted = {"body": _fit_body(lab.illinois), "resting": _fit_resting(lab.nhanes), "exercise": {}}
    at_rest, exercise = parse(fitted), {}
    for sport in SPORTS:
        trained, ordinary = lab.dublin[lab.dublin.sport == sport], lab.ramps[lab.ramps.sport == sport]
        # The index is fitted on the first cohort that has the sport.
        stages = next((cohort for cohort in (trained, ordinary) if len(cohort)), None)
        index = _fit_index(sport, _walks_at_prior(lab.nhanes, at_rest) if stages is None else stages, at_rest)
        if len(ordinary):
            index["per_year"] = _fit_age_slope(sport, index, ordinary, at_rest)
        exercise[sport] = index | _fit_populations(sport, index, submaximal(trained), ordinary, fitted)
    # Who trains is a matter of the person, and the ramps' error is the only one measured in ordinary people.
    exercise["walking"]["trained"] = exercise["running"]["trained"] | {
        "log_sd": exercise["cycling"]["general"]["log_sd"]
    }
    for own in exercise.values():
        own["general"]["log_sd"] = exercise["cycling"]["general"]["log_sd"]
    return dict(_rounded(fitted | {"exercise": exercise}))


def cost_of(sport: str, stages: pd.DataFrame) -> Any:
    if SPORTS[sport].by_power:
        work = stages.power_w / stages.weight_kg
    else:  # the running tests are level
        work = stages.speed_kmh / 3.6 * (1 + StageRules().walking_per_grade * stages.get("grade_pct", 0) / 100)
    return oxygen_cost(SPORTS[sport], work.to_numpy())


def _rounded(values: Any) -> Any:
    if isinstance(values, dict):
        return {name: _rounded(value) for name, value in values.items()}
    return round(float(values), 4) + 0.0


def _body_terms(people: pd.DataFrame) -> Any:
    lean_bmi = BodyCoefficients._field_defaults["lean_bmi"]
    return np.column_stack([people.sex == "female", level.excess_log_bmi(people.bmi.to_numpy(), lean_bmi)])


def _jackson_log_slope_per_year() -> float:
    """Jackson et al. 1990 over its ages, for a man and a woman of BMI 25 who run one to three hours a week."""
    ages = np.arange(18, 71)
    curves = [56.363 + 1.921 * 6 - 0.381 * ages - 0.754 * 25 + 10.987 * male for male in (0, 1)]
    return float(np.mean([np.polyfit(ages, np.log(curve), 1)[0] for curve in curves]))


def _friend_log_slope_per_year() -> float:
    """The treadmill medians from the fifties to the eighties, over which BMI no longer rises."""
    ages = (55, 65, 75, 85)
    medians = [[found.median for age in ages if (found := standing(30, sex, age))] for sex in ("male", "female")]
    return float(np.polyfit(ages, np.log(medians).mean(axis=0), 1)[0])


def _astrand_log_slope_per_year() -> float:
    """Åstrand's factor falls from 1 at 25 to 0.65 at 65. The index already allows for the smaller reserve."""
    young_bpm, old_bpm = (_ASSUMED.hr_max_bpm(age) - _ASSUMED.hr_rest_bpm for age in (25, 65))
    return float(np.log(0.65 * young_bpm / old_bpm) / 40)


def _fit_body(illinois: pd.DataFrame) -> Values:
    per_year = _jackson_log_slope_per_year()
    at_reference_age = np.log(illinois.vo2max) - per_year * (illinois.age - level.REFERENCE_AGE_YEARS)
    line = LinearRegression().fit(_body_terms(illinois), at_reference_age)
    return {
        "intercept": line.intercept_,
        "female": line.coef_[0],
        "per_year": per_year,
        "per_later_year": _friend_log_slope_per_year(),
        "per_excess_log_bmi": line.coef_[1],
        "log_sd": (at_reference_age - line.predict(_body_terms(illinois))).std(),
    }


def _fit_resting(nhanes: pd.DataFrame) -> Values:
    body = np.column_stack([_body_terms(nhanes), nhanes.age])
    both = np.column_stack([body, nhanes.hr_rest])
    target = np.log(nhanes.vo2max)
    without, with_resting = LinearRegression().fit(body, target), LinearRegression().fit(both, target)
    return {
        "per_bpm": with_resting.coef_[-1],
        "general_bpm": nhanes.hr_rest.mean(),
        "trained_bpm": TRAINED_HR_REST_BPM,
        "log_sd_ratio": np.sqrt((1 - with_resting.score(both, target)) / (1 - without.score(body, target))),
    }


def _by_sex(tests: pd.DataFrame, function: Any, fitted: Coefficients) -> pd.Series:
    """`function(rows, body)` for each test, in one call for each sex."""
    results = pd.Series(np.nan, tests.index)
    for sex in ("male", "female"):
        own = tests[tests.sex == sex]
        hr_rest_bpm = own.hr_rest.to_numpy() if "hr_rest" in own and own.hr_rest.notna().any() else None
        body = level.Body(sex, own.age.to_numpy(), own.bmi.fillna(fitted.assumed.bmi).to_numpy(), hr_rest_bpm)
        results[own.index] = function(own, body)
    return results


def _walks_at_prior(nhanes: pd.DataFrame, at_rest: Coefficients) -> pd.DataFrame:
    """NHANES's own VO2max comes from these stages, so the scale is set by what is measured in people like them."""
    prior = _by_sex(nhanes, lambda _, body: level.log_vo2max_at_rest(body, at_rest), at_rest)
    return walks(nhanes.assign(vo2max=np.exp(prior), hr_max=nhanes.age.map(_ASSUMED.hr_max_bpm)))


def _reserve_of(stages: pd.DataFrame, hr_rest_bpm: float | None = None) -> Any:
    recorded_bpm = stages.reindex(columns=["hr_rest"]).hr_rest.fillna(_ASSUMED.hr_rest_bpm).to_numpy()
    return reserve_used(stages.hr.to_numpy(), stages.hr_max.to_numpy(), hr_rest_bpm or recorded_bpm).clip(0)


def _tests(sport: str, stages: pd.DataFrame, scale: float, per_effort: float) -> pd.DataFrame:
    """A row for each test, with its log index."""
    indexed = stages.assign(log_index=log_index(cost_of(sport, stages), _reserve_of(stages), scale, per_effort))
    return indexed.groupby("id").first().assign(log_index=indexed.groupby("id").log_index.mean())


def _fit_index(sport: str, every_stage: pd.DataFrame, at_rest: Coefficients) -> Values:
    """The slope is fitted within each test, where fitness is constant, over all the efforts that the filter keeps."""
    kept = every_stage[_reserve_of(every_stage) >= FaultRules().lowest_reserve]
    efforts = pd.DataFrame({"cost": np.log(cost_of(sport, kept)), "effort": effort(_reserve_of(kept))}, kept.index)
    within_test = efforts - efforts.groupby(kept.id).transform("mean")
    per_effort = LinearRegression().fit(within_test[["effort"]], within_test.cost).coef_[0]

    stages, per_year = submaximal(kept), AGE_FACTOR_SHARE[sport] * _astrand_log_slope_per_year()
    tests = _tests(sport, stages, 1, per_effort)
    gaps = np.log(tests.vo2max) - tests.log_index - per_year * (tests.age - level.REFERENCE_AGE_YEARS)
    assumed, usual = (effort(_reserve_of(stages, bpm)) for bpm in (_ASSUMED.hr_rest_bpm, at_rest.resting.general_bpm))
    return {
        "per_effort": per_effort,
        "scale": np.exp(gaps.mean()),
        "per_year": per_year,
        "usual_reserve": _reserve_of(stages).mean(),
        "assumed_rest_shortfall": per_effort * (assumed - usual).mean(),
    }


def _fit_age_slope(sport: str, index: Values, ordinary: pd.DataFrame, at_rest: Coefficients) -> float:
    """The tests' own slope and Åstrand's, averaged by their precisions: the tests are few, and end at 50."""
    tests = _tests(sport, ordinary, index["scale"], index["per_effort"])
    prior = _by_sex(tests, lambda _, body: level.log_general_prior(body, at_rest), at_rest)
    terms, measured = np.column_stack([tests.log_index - prior, tests.age]), np.log(tests.vo2max) - prior
    line = LinearRegression().fit(terms, measured)
    index_weight, per_year = line.coef_
    precision = len(tests) * tests.age.var() * index_weight**2 / (measured - line.predict(terms)).var()
    return float(np.average([per_year / index_weight, index["per_year"]], weights=[precision, AGE_SLOPE_SD**-2]))


def _fit_populations(
    sport: str, index: Values, trained: pd.DataFrame, ordinary: pd.DataFrame, fitted: Values
) -> Values:
    populations = _unfitted_populations(sport, parse(fitted))

    def model() -> Coefficients:
        return parse(fitted | {"exercise": {sport: index | populations}})

    def tests_of(stages: pd.DataFrame) -> pd.DataFrame:
        tests, now = _tests(sport, stages, index["scale"], index["per_effort"]), model()
        columns = {"aged": level.at_reference_age, "share": level.trained_share, "predicted": level.log_vo2max}
        return tests.assign(
            measured=np.log(tests.vo2max),
            prior=_by_sex(tests, lambda _, body: level.log_general_prior(body, now), now),
            **{
                name: _by_sex(tests, lambda own, body, of=of: of(sport, own.log_index.to_numpy(), body, now), now)
                for name, of in columns.items()
            },
        )

    if len(ordinary):
        tests = tests_of(ordinary)
        above_prior = (tests.aged + index["assumed_rest_shortfall"] - tests.prior).to_frame()
        line = LinearRegression().fit(above_prior, tests.measured - tests.prior, 1 - tests.share)
        above = line.intercept_ / (1 - line.coef_[0])
        populations["general"] |= {"male": above, "female": above, "index_weight": line.coef_[0]}
    if len(trained):
        tests = tests_of(trained)
        populations["trained"] |= (tests.measured - tests.prior).groupby(tests.sex).mean().to_dict()
    for name, stages in (("general", ordinary), ("trained", trained)):
        if len(stages):
            tests = tests_of(stages)
            populations[name]["log_sd"] = np.sqrt(((tests.predicted - tests.measured) ** 2).mean())
    return populations


def _unfitted_populations(sport: str, at_rest: Coefficients) -> Values:
    """What is known without the sport's own tests. The index is then trusted to narrow nothing."""
    above = {
        sex: np.log(vo2max[SPORTS[sport].by_power]) - level.log_general_prior(level.Body(sex, age, bmi), at_rest)  # type: ignore[arg-type]
        for sex, (age, bmi, *vo2max) in WIECHA.items()
    }
    return {
        "general": {"male": 0, "female": 0, "index_weight": GENERAL_INDEX_WEIGHT[sport], "log_sd": at_rest.body.log_sd},
        "trained": above | {"index_weight": TRAINED_INDEX_WEIGHT[sport], "log_sd": at_rest.body.log_sd},
    }
