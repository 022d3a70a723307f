"""The tables of the accuracy page that come from lab tests."""

import numpy as np
import pandas as pd

from fitting.archives import runalyze_vo2max
from fitting.cross_validation import cross_validated, predictions, scores
from fitting.fit import TRAINED_HR_REST_BPM
from fitting.lab import Lab, submaximal
from wearable_vo2.method.level import shipped
from wearable_vo2.model.index import oxygen_cost, reserve_used
from wearable_vo2.workout import CYCLING, RUNNING, SPORTS

SIMILAR = "sex == 'male' and 25 <= age < 36"
BODY, RESTING, EXERCISE = "body measures", "+ resting heart rate", "+ exercise"

Models = dict[tuple[str, str], pd.DataFrame]  # by cohort and model: a row for each test, predicted out of fold


def nested_models(lab: Lab) -> Models:
    models = {
        ("Illinois", BODY): cross_validated(lab, "illinois"),
        ("NHANES", BODY): cross_validated(lab, "nhanes", without=("hr_rest",)),
        ("NHANES", RESTING): cross_validated(lab, "nhanes"),
    }
    at_rest, with_stages = cross_validated(lab, "stages", without=("hr",)), cross_validated(lab, "stages")
    for sport in SPORTS:
        models[f"Dublin {sport}", BODY] = at_rest[at_rest.sport == sport]
        models[f"Dublin {sport}", EXERCISE] = with_stages[with_stages.sport == sport]
    return models


def similar_people(models: Models) -> Models:
    return {key: tests.query(SIMILAR) for key, tests in models.items() if key[0].startswith("Dublin")}


def score_table(models: Models, first: str = "Cohort", second: str = "Model") -> pd.DataFrame:
    return pd.DataFrame([{first: key[0], second: key[1], **scores(tests)} for key, tests in models.items()])


def by_subgroup(models: Models) -> pd.DataFrame:
    groups: Models = {}
    for sport in SPORTS:
        tests = models[f"Dublin {sport}", EXERCISE]
        ages = pd.cut(tests.age, [0, 25, 35, np.inf], right=False, labels=["under 25", "25 to 34", "35 and over"])
        fitness = pd.cut(
            tests.vo2max, [0, 55, 70, np.inf], right=False, labels=["VO2max under 55", "55 to 70", "70 and over"]
        )
        for split in (tests.sex, ages, fitness):
            groups |= {(sport, str(name)): group for name, group in tests.groupby(split, observed=True)}
    return score_table(groups, "Sport", "Group")[["Sport", "Group", "Tests", "RMSE", "Bias", "MAPE %", "In range %"]]


def repeat_tests(models: Models) -> pd.DataFrame:
    """Each test against the same person's next."""
    rows = []
    for sport in SPORTS:
        tests = models[f"Dublin {sport}", EXERCISE].sort_values("age")
        changes = tests.groupby("person")[["vo2max", "predicted"]].diff().dropna()
        large = changes[changes.vo2max.abs() >= 5]
        rows.append(
            {
                "Sport": sport,
                "Pairs": len(changes),
                "r": changes.vo2max.corr(changes.predicted),
                "RMSE of the change": ((changes.predicted - changes.vo2max) ** 2).mean() ** 0.5,
                "RMSE of assuming none": (changes.vo2max**2).mean() ** 0.5,
                "Changes of 5 or more": len(large),
                "Of them, right direction %": 100 * (large.vo2max * large.predicted > 0).mean(),
            }
        )
    return pd.DataFrame(rows)


def against_peers(lab: Lab, models: Models) -> pd.DataFrame:
    """RMSE on the same stages."""
    rows = []
    for sport, stages in submaximal(lab.stages).groupby("sport", sort=False):
        work = stages.speed_kmh / 3.6 if sport == RUNNING else stages.power_w / stages.weight_kg
        reserve = reserve_used(stages.hr.to_numpy(), stages.hr_max.to_numpy(), TRAINED_HR_REST_BPM)
        peers = {"ACSM with Swain": pd.Series(3.5 + oxygen_cost(str(sport), work.to_numpy()) / reserve, stages.index)}
        if sport != CYCLING:
            peers["Runalyze"] = runalyze_vo2max(60 * work, stages.hr / stages.hr_max)
        errors = {
            name: ((value - stages.vo2max).groupby(stages.id).mean() ** 2).mean() ** 0.5
            for name, value in peers.items()
        }
        rows.append({"Sport": sport, "wearable-vo2": scores(models[f"Dublin {sport}", EXERCISE])["RMSE"], **errors})
    return pd.DataFrame(rows)


def percent_per_5_bpm(lab: Lab) -> dict[str, float]:
    stages = submaximal(lab.stages)
    usual, higher = (predictions(stages.assign(hr_max=stages.hr_max + bpm), shipped()) for bpm in (0, 5))
    return {sport: 100 * (higher.predicted / usual.predicted - 1)[usual.sport == sport].mean() for sport in SPORTS}
