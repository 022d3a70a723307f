"""One person's estimate from a form, with their standing among their peers."""

from collections.abc import Mapping
from typing import NamedTuple

from wearable_vo2.insights.percentile import Standing, standing
from wearable_vo2.research.predictor import Estimate, Predictor
from wearable_vo2.sports import CYCLING, RUNNING
from wearable_vo2.tables.reader import table_from_rows
from wearable_vo2.tables.record import STAGES, Problem, Record


class Calculation(NamedTuple):
    estimate: Estimate | None
    problems: list[Problem]  # by column; a stage's have the column "stages", and the rest none
    sport: str = RUNNING.name  # whose lab tests the standings are among
    standings: tuple[Standing, ...] = ()  # of the estimate, then of each end of its range; none without sex and age


def calculate(fields: Mapping[str, object], predictor: Predictor) -> Calculation:
    """`fields` are keyed by column, and hold text as typed. Further stages go in as stage2_hr, stage2_power_w."""
    table = table_from_rows([{**fields, "id": "person"}])
    (record,), (outcome,) = table.records, predictor.estimate(table.records)
    if not isinstance(outcome, Estimate):
        return Calculation(None, sorted({*outcome.problems, *table.problems}))
    sport = (CYCLING if _is_of_cycling(record, outcome, predictor) else RUNNING).name
    values = filter(None, outcome.with_range)
    standings = (standing(value, record.sex, record.number("age"), sport) for value in values)
    return Calculation(outcome, sorted(table.problems), sport, tuple(filter(None, standings)))


def _is_of_cycling(record: Record, estimate: Estimate, predictor: Predictor) -> bool:
    """Whether it foretells a cycle test. Naming the sport counts only if it moves the estimate."""
    if record.stages and STAGES in predictor.inputs:
        return any(stage.power_w for stage in record.stages)
    if record.has("peak_power_w") and "peak_power_w" in predictor.inputs:
        return True
    if not record.is_by_power:
        return False
    (on_foot,) = predictor.estimate([record._replace(values={**record.values, "sport": RUNNING.name})])
    return not isinstance(on_foot, Estimate) or on_foot.vo2max != estimate.vo2max
