"""The bench's results as rows, for CSV, JSON and tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from wearable_vo2.report.cells import Cell, Row
from wearable_vo2.research.groups import GroupResult
from wearable_vo2.research.metrics import FIGURES, Accuracy

if TYPE_CHECKING:
    from wearable_vo2.research.validation import Validation

_INTERVAL_COLUMNS = tuple(f"{figure}_ci_{end}" for figure in FIGURES for end in ("low", "high"))
GROUP_COLUMNS = ("group", "n", *FIGURES, "small", *_INTERVAL_COLUMNS)
VALIDATION_COLUMNS = ("model", *GROUP_COLUMNS, "fitted_on_cohort", "note")

_RATIOS = ("r", "r2", "slope")


def rounded(figure: str, value: float | None) -> float | None:
    return None if value is None else round(value, 3 if figure in _RATIOS else 2) + 0.0  # never -0.0


def figures(accuracy: Accuracy, names: Sequence[str]) -> list[Cell]:
    return [rounded(name, accuracy.figures.get(name)) for name in names]


def group_row(result: GroupResult) -> Row:
    group, accuracy = result
    ends = [rounded(figure, end) for figure in FIGURES for end in accuracy.intervals.get(figure, (None, None))]
    return (group, accuracy.n, *figures(accuracy, list(FIGURES)), result.is_small, *ends)


def validation_rows(validation: "Validation") -> list[Row]:
    return [
        (result.predictor.name, *group_row(group), bool(result.fitted_on), "; ".join(result.cautions))
        for result in validation.results
        for group in result.groups
    ]
