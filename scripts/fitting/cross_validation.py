"""Predictions for people and cohorts that the model, refitted for the purpose, has not seen."""

from collections.abc import Iterator

import pandas as pd
from sklearn.model_selection import GroupKFold

from fitting.fit import fit
from fitting.lab import Lab, submaximal
from wearable_vo2.method import Method
from wearable_vo2.method.level import parse
from wearable_vo2.research.metrics import FIGURES, accuracy
from wearable_vo2.research.predict import predict

FOLDS = 10
BODY_COLUMNS = ["id", "sex", "age", "weight_kg", "height_cm"]
RESTING_COLUMNS = [*BODY_COLUMNS, "hr_rest"]
EXERCISE_COLUMNS = [*RESTING_COLUMNS, "sport", "hr_max", "hr", "speed_kmh", "grade_pct", "power_w"]

Fold = tuple[pd.DataFrame, Method]  # rows, and the method that was fitted without them


def without_people(lab: Lab, table: str, folds: int = FOLDS) -> Iterator[Fold]:
    rows: pd.DataFrame = getattr(lab, table)
    for _, left_out in GroupKFold(folds, shuffle=True, random_state=0).split(rows, groups=rows.person):
        yield _without(lab, table, rows.iloc[left_out])


def without_cohort(lab: Lab, table: str, sport: str) -> Fold:
    rows: pd.DataFrame = getattr(lab, table)
    return _without(lab, table, rows[rows.sport == sport])


def predictions(folds: list[Fold], columns: list[str]) -> pd.DataFrame:
    """A row for each test, predicted from these columns."""
    tests = []
    for rows, method in folds:
        by_test = rows.groupby("id", sort=False).first()
        results = predict(rows.filter(columns), method=method).set_index(by_test.index)
        tests.append(by_test.assign(predicted=results.vo2max, low=results.low, high=results.high))
    return pd.concat(tests).dropna(subset="predicted")


def scores(tests: pd.DataFrame) -> dict[str, float]:
    figures = accuracy(tests.vo2max.to_numpy(), tests.predicted.to_numpy(), tests.person.tolist(), resamples=0).figures
    shown = {FIGURES[name]: figures.get(name, float("nan")) for name in ("r2", "see", "rmse", "bias", "mape")}
    return {"Tests": len(tests), **shown, "In range %": 100 * tests.vo2max.between(tests.low, tests.high).mean()}


def _without(lab: Lab, table: str, rows: pd.DataFrame) -> Fold:
    method = Method(level=parse(fit(lab._replace(**{table: getattr(lab, table).drop(rows.index)}))))
    return submaximal(rows) if table == "dublin" else rows, method  # the ramps hold no other stages
