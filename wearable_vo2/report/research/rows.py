"""Accuracy as rows: for CSV, JSON and DataFrames."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wearable_vo2.method import Method
from wearable_vo2.report.cells import Row
from wearable_vo2.research.cohort import read_cohort
from wearable_vo2.research.metrics import FIGURES, GroupResult
from wearable_vo2.research.validation import Validation, validate_cohort
from wearable_vo2.tables.reader import TableSource
from wearable_vo2.tables.record import problem_lines

if TYPE_CHECKING:
    from pandas import DataFrame

_INTERVAL_COLUMNS = tuple(f"{figure}_ci_{end}" for figure in FIGURES for end in ("low", "high"))
GROUP_COLUMNS = ("group", "n", *FIGURES, "small", *_INTERVAL_COLUMNS)
VALIDATION_COLUMNS = ("model", *GROUP_COLUMNS, "fitted_on_cohort", "note")

_CHANGE_GROUP = "change between tests"
_RATIOS = ("r", "r2", "slope")


def validate(
    table: TableSource,
    model: str | Sequence[str] = (),
    *,
    where: str | Sequence[str] = (),
    method: Method | None = None,
    columns: Mapping[str, str] | None = None,
    home: Path | None = None,
) -> "DataFrame":
    """What the command writes as CSV. Its notes, and the tests that were left out, are in the frame's `attrs`."""
    import pandas as pd

    models, conditions = ([each] if isinstance(each, str) else each for each in (model, where))
    validation = validate_cohort(read_cohort(table, columns, conditions), models, home=home, method=method)
    frame = pd.DataFrame(validation_rows(validation), columns=list(VALIDATION_COLUMNS))
    frame = frame.astype(dict.fromkeys((*FIGURES, *_INTERVAL_COLUMNS), float))
    cohort = validation.cohort
    frame.attrs = {"notes": [*problem_lines(cohort.problems), *cohort.notes], "left_out": list(cohort.left_out)}
    return frame


def validation_rows(validation: Validation) -> list[Row]:
    levels: list[Row] = [
        (result.name, *group_row(group), bool(result.fitted_on), "; ".join(result.cautions))
        for result in validation.results
        for group in result.groups
    ]
    changes = validation.changes.items()
    return levels + [(name, *group_row(GroupResult(_CHANGE_GROUP, each)), False, "") for name, each in changes]


def group_row(result: GroupResult) -> Row:
    group, accuracy = result
    values = [_rounded(figure, accuracy.figures.get(figure)) for figure in FIGURES]
    ends = [_rounded(figure, end) for figure in FIGURES for end in accuracy.intervals.get(figure, (None, None))]
    return (group, accuracy.n, *values, result.is_small, *ends)


def _rounded(figure: str, value: float | None) -> float | None:
    return None if value is None else round(value, 3 if figure in _RATIOS else 2) + 0.0  # never -0.0
