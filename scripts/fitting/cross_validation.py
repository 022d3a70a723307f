"""Predictions for people whom the model, refitted for the purpose, has not seen."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from sklearn.model_selection import GroupKFold

from fitting.fit import fit
from fitting.lab import Lab, submaximal
from wearable_vo2.method import Method
from wearable_vo2.method.level import Coefficients, parse
from wearable_vo2.model.prediction import Person, Stage, predict
from wearable_vo2.research.metrics import FIGURES, accuracy

FOLDS = 10
_PERSON_COLUMNS = ["sex", "age", "weight_kg", "height_cm", "hr_max", "hr_rest"]


def held_out(lab: Lab, table: str) -> Iterator[tuple[pd.DataFrame, Coefficients]]:
    """Each fold of one table, with the coefficients fitted without its people."""
    rows: pd.DataFrame = getattr(lab, table)
    for fitted_on, left_out in GroupKFold(FOLDS, shuffle=True, random_state=0).split(rows, groups=rows.person):
        tested = submaximal(rows.iloc[left_out]) if table == "stages" else rows.iloc[left_out]
        yield tested, parse(fit(lab._replace(**{table: rows.iloc[fitted_on]})))


def predictions(rows: pd.DataFrame, coefficients: Coefficients) -> pd.DataFrame:
    """A row for each test, predicted from whichever inputs the table has."""
    inputs = rows.reindex(columns=[*_PERSON_COLUMNS, "hr", "speed_kmh", "power_w"]).astype(object)
    known: dict[Any, list[list[Any]]] = {}
    for test, values in zip(rows.id, inputs.where(inputs.notna(), None).to_numpy().tolist(), strict=True):
        known.setdefault(test, []).append(values)
    method = Method(level=coefficients)
    split = len(_PERSON_COLUMNS)
    results = [
        predict(Person(*stages[0][:split]), [Stage(*row[split:]) for row in stages if row[split]], method=method)[:3]
        for stages in known.values()
    ]
    return rows.groupby("id").first().join(pd.DataFrame(results, list(known), ["predicted", "low", "high"]))


def cross_validated(lab: Lab, table: str, without: tuple[str, ...] = ()) -> pd.DataFrame:
    return pd.concat(predictions(rows.drop(columns=list(without)), fitted) for rows, fitted in held_out(lab, table))


def scores(tests: pd.DataFrame) -> dict[str, float]:
    figures = accuracy(tests.vo2max.to_numpy(), tests.predicted.to_numpy(), tests.person.tolist(), resamples=0).figures
    shown = {FIGURES[name]: figures[name] for name in ("r2", "see", "rmse", "bias", "mape")}
    return {"Tests": len(tests), **shown, "In range %": 100 * tests.vo2max.between(tests.low, tests.high).mean()}
