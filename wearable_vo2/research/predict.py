"""A predictor applied to a table: the rows that `predict` writes."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, overload

from wearable_vo2.errors import InputError
from wearable_vo2.method import Method
from wearable_vo2.model import prediction
from wearable_vo2.model.prediction import Person, Prediction, Stage
from wearable_vo2.research.predictor import Estimate, Outcome, Predictor
from wearable_vo2.research.predictors import SHIPPED, find_predictor
from wearable_vo2.tables.reader import read_table, table_from_rows
from wearable_vo2.tables.record import Problem, Record, Table

if TYPE_CHECKING:
    from pandas import DataFrame


class PredictedRow(NamedTuple):
    id: str
    vo2max: float | None
    low: float | None
    high: float | None
    model: str
    basis: str
    unusual: bool | None  # unlike those whom the model was fitted on
    flags: str
    error: str  # why there is no estimate

    @property
    def remarks(self) -> str:
        return self.error or (f"unusual: {self.flags}" if self.unusual else self.flags)


class Predictions(NamedTuple):
    rows: list[PredictedRow]  # one for each test, with or without an estimate
    problems: list[Problem]  # each names its row and column, so a form can show it beside the field
    notes: tuple[str, ...]


@overload
def predict(
    person: Person, stages: Sequence[Stage] = (), *, sport: str | None = None, method: Method | None = None
) -> Prediction: ...
@overload
def predict(
    person: "DataFrame | str | Path",
    *,
    model: str = SHIPPED,
    method: Method | None = None,
    columns: Mapping[str, str] | None = None,
    home: Path | None = None,
) -> "DataFrame": ...
def predict(
    person: "Person | DataFrame | str | Path",
    stages: Sequence[Stage] = (),
    *,
    sport: str | None = None,
    model: str = SHIPPED,
    method: Method | None = None,
    columns: Mapping[str, str] | None = None,
    home: Path | None = None,
) -> "Prediction | DataFrame":
    """Estimate one person, or each test in a table. A table gives a DataFrame with the command's columns."""
    if isinstance(person, Person):
        if model != SHIPPED:
            raise InputError(f"the model {model!r} takes a table, not a Person", field="model")
        return prediction.predict(person, stages, sport=sport, method=method)
    if stages or sport:
        raise InputError("a table holds its own stages and sports", field="stages")
    import pandas as pd

    if not isinstance(person, pd.DataFrame | str | PathLike):
        raise InputError(f"predict takes a Person, a DataFrame or a path, not a {type(person).__name__}")
    table = read_table(person, columns)
    frame = pd.DataFrame(predict_table(table, find_predictor(model, home, method)).rows)
    frame = frame.astype({"vo2max": "float", "low": "float", "high": "float", "unusual": "boolean"})
    id_title = (columns or {}).get("id", "id")
    return _keyed_like(person, frame, table, id_title) if isinstance(person, pd.DataFrame) else frame


def _keyed_like(given: "DataFrame", frame: "DataFrame", table: Table, id_title: str) -> "DataFrame":
    """With the given ids as they were typed, and the given index where each row is a test, so that the two join."""
    if list(given.columns).count(id_title) == 1:
        frame["id"] = given[id_title].iloc[[record.row - 1 for record in table.records]].array
    is_aligned = len(frame) == len(given) and "id" not in given.index.names  # which would name the id twice
    return frame.set_axis(given.index) if is_aligned else frame


def predict_file(
    path: str | Path,
    model: str = SHIPPED,
    *,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    home: Path | None = None,
    method: Method | None = None,
) -> Predictions:
    return predict_table(read_table(path, columns, sheet), find_predictor(model, home, method))


def predict_rows(
    rows: Iterable[Mapping[str, object]], model: str = SHIPPED, *, home: Path | None = None
) -> Predictions:
    """The same for rows keyed by column title, whose cells are numbers, None, or text as a person would type it."""
    return predict_table(table_from_rows(rows), find_predictor(model, home))


def predict_table(table: Table, predictor: Predictor) -> Predictions:
    outcomes = predictor.estimate(table.records)
    refused = {problem for outcome in outcomes if not isinstance(outcome, Estimate) for problem in outcome.problems}
    rows = [_predicted_row(record, outcome, predictor) for record, outcome in zip(table.records, outcomes, strict=True)]
    relevant = {problem for problem in table.problems if problem.column in ("", *predictor.inputs)}
    return Predictions(rows, sorted(refused | relevant), table.notes)


def _predicted_row(record: Record, outcome: Outcome, predictor: Predictor) -> PredictedRow:
    if not isinstance(outcome, Estimate):
        error = "; ".join(dict.fromkeys(map(str, outcome.problems)))
        return PredictedRow(record.id, None, None, None, predictor.name, "", None, "", error)
    left_out = [f"not used, {problem}" for problem in record.problems if problem.column in ("", *predictor.inputs)]
    flags = "; ".join(dict.fromkeys(filter(None, [predictor.caveat, *outcome.flags, *left_out])))
    vo2max, low, high = (None if value is None else round(value, 2) for value in outcome.with_range)
    return PredictedRow(record.id, vo2max, low, high, predictor.name, outcome.basis, outcome.unusual, flags, "")
