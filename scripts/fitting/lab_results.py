"""The parts of the accuracy page that come from lab tests."""

from pathlib import Path

import jinja2
import numpy as np
import pandas as pd

from fitting.archives import runalyze_vo2max
from fitting.cross_validation import (
    BODY_COLUMNS,
    EXERCISE_COLUMNS,
    FOLDS,
    RESTING_COLUMNS,
    predictions,
    scores,
    without_cohort,
    without_people,
)
from fitting.fit import TRAINED_HR_REST_BPM, cost_of
from fitting.lab import Lab, submaximal, walks
from fitting.plots import Models, save_agreement
from wearable_vo2.method import Method
from wearable_vo2.research.equations.equation import RESTING_VO2

TEMPLATE = Path(__file__).with_name("lab.md.jinja")
SECTIONS = ("not_validated", "models", "peers", "cohorts")

BODY, RESTING, EXERCISE = "body measures", "+ resting heart rate", "+ exercise"
RAMPS = "Ordinary ramps"

_SIMILAR = "sex == 'male' and 25 <= age < 36"
_ORDINARY_HR_REST_BPM = 65.0
_BRIEF = ["Tests", "RMSE", "Bias", "MAPE %", "In range %"]
_GROUPS = {
    "age": ([0, 25, 35, np.inf], ["under 25", "25 to 34", "35 and over"]),
    "vo2max": ([0, 35, 55, 70, np.inf], ["VO2max under 35", "35 to 55", "55 to 70", "70 and over"]),
}


def lab_sections(lab: Lab, images: Path, folds: int = FOLDS) -> dict[str, str]:
    """Markdown for each of SECTIONS. The plots that it shows are saved in `images`."""
    models = _nested_models(lab, folds)
    exercised = {cohort: tests for (cohort, model), tests in models.items() if model == EXERCISE}
    similar = {key: tests.query(_SIMILAR) for key, tests in models.items() if key[0].startswith("Dublin")}
    plotted = [("Illinois", BODY), *((cohort, EXERCISE) for cohort in exercised)]
    save_agreement({key: models[key] for key in plotted}, images / "agreement.png")
    save_agreement(similar, images / "agreement-similar.png")
    tables = {
        "nested": _score_table(models),
        "cohorts_left_out": _cohorts_left_out(lab),
        "similar": _score_table(similar),
        "subgroups": _by_subgroup(exercised),
        "repeats": _repeat_tests(exercised),
        "lab_peers": _against_peers(lab, exercised),
    }
    page = jinja2.Template(TEMPLATE.read_text("utf-8"), undefined=jinja2.StrictUndefined).make_module(
        {name: markdown(table) for name, table in tables.items()}
        | {"folds": folds, "per_5_bpm": _percent_per_5_bpm(lab), "walking": _walking_check(lab)}
    )
    return {name: getattr(page, name).strip() for name in SECTIONS}


def markdown(table: pd.DataFrame) -> str:
    formats = [".0f" if name.startswith(("In range", "Within", "Of them")) else ".2f" for name in table.columns]
    return table.astype(object).where(table.notna(), None).to_markdown(index=False, floatfmt=formats)


def _nested_models(lab: Lab, folds: int) -> Models:
    """By cohort and model: a row for each test, predicted out of fold."""
    dublin, ramps, illinois, nhanes = (list(without_people(lab, table, folds)) for table in lab._fields)
    models = {
        ("Illinois", BODY): predictions(illinois, BODY_COLUMNS),
        ("NHANES", BODY): predictions(nhanes, BODY_COLUMNS),
        ("NHANES", RESTING): predictions(nhanes, RESTING_COLUMNS),
        (RAMPS, BODY): predictions(ramps, BODY_COLUMNS),
        (RAMPS, EXERCISE): predictions(ramps, EXERCISE_COLUMNS),
    }
    athletes = {BODY: predictions(dublin, BODY_COLUMNS), EXERCISE: predictions(dublin, EXERCISE_COLUMNS)}
    for sport in lab.dublin.sport.unique():
        models |= {(f"Dublin {sport}", model): tests[tests.sport == sport] for model, tests in athletes.items()}
    return models


def _score_table(models: Models, second: str = "Model") -> pd.DataFrame:
    return pd.DataFrame([{"Cohort": key[0], second: key[1], **scores(tests)} for key, tests in models.items()])


def _cohorts_left_out(lab: Lab) -> pd.DataFrame:
    left_out = {
        (cohort, EXERCISE): predictions([without_cohort(lab, table, "cycling")], EXERCISE_COLUMNS)
        for cohort, table in ((RAMPS, "ramps"), ("Dublin cycling", "dublin"))
    }
    return _score_table(left_out)[["Cohort", *_BRIEF]]


def _by_subgroup(exercised: dict[str, pd.DataFrame]) -> pd.DataFrame:
    groups: Models = {}
    for cohort, tests in exercised.items():
        bands = [pd.cut(tests[column], ends, right=False, labels=names) for column, (ends, names) in _GROUPS.items()]
        for split in (tests.sex, *bands):
            groups |= {(cohort, str(name)): group for name, group in tests.groupby(split, observed=True)}
    return _score_table(groups, "Group")[["Cohort", "Group", *_BRIEF]]


def _repeat_tests(exercised: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Each test against the same person's next."""
    rows = []
    for cohort, tests in exercised.items():
        changes = tests.sort_values("age").groupby("person")[["vo2max", "predicted"]].diff().dropna()
        large = changes[changes.vo2max.abs() >= 5]
        if len(changes):
            rows.append(
                {
                    "Cohort": cohort,
                    "Pairs": len(changes),
                    "r": changes.vo2max.corr(changes.predicted),
                    "RMSE of the change": _rms(changes.predicted - changes.vo2max),
                    "RMSE of assuming none": _rms(changes.vo2max),
                    "Changes of 5 or more": len(large),
                    "Of them, right direction %": 100 * (large.vo2max * large.predicted > 0).mean(),
                }
            )
    return pd.DataFrame(rows)


def _against_peers(lab: Lab, exercised: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """RMSE on the same stages."""
    cohorts = [(RAMPS, lab.ramps, _ORDINARY_HR_REST_BPM)] + [
        (f"Dublin {sport}", stages, TRAINED_HR_REST_BPM) for sport, stages in submaximal(lab.dublin).groupby("sport")
    ]
    rows = []
    for cohort, stages, hr_rest_bpm in cohorts:
        cost = cost_of(stages.sport.iloc[0], stages)
        reserve = (stages.hr - hr_rest_bpm) / (stages.hr_max - hr_rest_bpm)
        peers = {
            "ACSM with Swain": RESTING_VO2 + cost / reserve,
            "Runalyze": runalyze_vo2max(stages.speed_kmh / 0.06, stages.hr / stages.hr_max),
        }
        errors = {name: _rms((value - stages.vo2max).groupby(stages.id).mean()) for name, value in peers.items()}
        rows.append({"Cohort": cohort, "wearable-vo2": scores(exercised[cohort])["RMSE"], **errors})
    return pd.DataFrame(rows)


def _percent_per_5_bpm(lab: Lab) -> dict[str, float]:
    stages = submaximal(lab.dublin)
    usual, higher = (
        predictions([(stages.assign(hr_max=stages.hr_max + bpm), Method())], EXERCISE_COLUMNS) for bpm in (0, 5)
    )
    return dict(100 * (higher.predicted / usual.predicted - 1).groupby(usual.sport).mean())


def _walking_check(lab: Lab) -> dict[str, float]:
    """Against NHANES's own extrapolation of the same stages, which can show a wrong scale and nothing more."""
    tests = predictions([(walks(lab.nhanes), Method())], EXERCISE_COLUMNS)
    return {"tests": len(tests), "ours": tests.predicted.median(), "theirs": tests.vo2max.median()}


def _rms(errors: pd.Series) -> float:
    return float((errors**2).mean() ** 0.5)
