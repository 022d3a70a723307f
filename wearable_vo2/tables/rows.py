"""The cells under a header as values, row by row."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wearable_vo2.errors import InputError
from wearable_vo2.measures import tidy
from wearable_vo2.tables.cells import Parser, is_blank, is_imperial, parser_for
from wearable_vo2.tables.columns import STAGE_COLUMNS
from wearable_vo2.tables.grid import Line
from wearable_vo2.tables.header import ColumnTitle
from wearable_vo2.tables.record import STAGES, Problem, Value

_Reading = Value | InputError | None
_ZEROS = {"0", "0.0", "0,0", "0.00"}


class ParsedRow(NamedTuple):
    number: int
    values: dict[str, Value]
    stages: list[dict[str, float]]  # by column
    problems: list[Problem]


def read_rows(headings: Sequence[ColumnTitle], lines: Sequence[Line]) -> Iterator[ParsedRow]:
    """Each distinct text of a column is parsed once. An unknown column is read only if it mostly holds numbers."""

    def texts_at(at: int) -> Iterator[str]:
        return (row[at] for _, row in lines if at < len(row))

    has_imperial = any(is_imperial(heading, texts_at(at)) for at, heading in enumerate(headings))
    columns = [
        (at, heading.name, heading.stage if heading.column in STAGE_COLUMNS else None, readings)
        for at, heading in enumerate(headings)
        if heading.name and (readings := _readings(heading, texts_at(at), has_imperial))
    ]
    for number, texts in lines:
        values: dict[str, Value] = {}
        stages: dict[int, dict[str, float]] = {}
        faults: list[tuple[int | None, Problem]] = []
        for at, name, stage, readings in columns:
            reading = readings[texts[at]] if at < len(texts) else None
            if reading is None:
                continue
            if isinstance(reading, InputError):
                # Many programs write a blank as 0, and a lab's "Activity" may be anything.
                is_gap = texts[at].strip() in _ZEROS or name == "activity"
                faults.append((stage, Problem(number, name if stage is None else STAGES, str(reading), is_gap)))
            elif stage is None:
                values[name] = reading
            elif isinstance(reading, float):
                stages.setdefault(stage, {})[name] = reading
        if "".join(texts[len(headings) :]).strip():
            problem = Problem(number, "", "it has more cells than the header; look for a stray separator")
            yield ParsedRow(number, {name: values[name] for name in values.keys() & {"id"}}, [], [problem])
        else:
            spoilt = {stage for stage, _ in faults}
            whole = [stage for place, stage in stages.items() if place not in spoilt]
            yield ParsedRow(number, values, whole, [problem for _, problem in faults])


def _readings(heading: ColumnTitle, texts: Iterable[str], beside_imperial: bool) -> dict[str, _Reading]:
    name = heading.name
    clean = str.strip if name == "workouts" else tidy  # a path is spelt as the disk spells it
    tidied = {text: clean(text) for text in dict.fromkeys(texts)}
    parse = parser_for(heading, list(tidied.values()), beside_imperial=beside_imperial)
    readings = {text: _reading(typed, name, parse) for text, typed in tidied.items()}
    if heading.column:
        return readings
    faults = {text: fault for text, fault in readings.items() if isinstance(fault, InputError)}
    if len(faults) >= sum(isinstance(reading, float) for reading in readings.values()):
        return {}
    return readings | {text: InputError(f"{heading.text}: {fault}") for text, fault in faults.items()}


def _reading(typed: str, column: str, parse: Parser) -> _Reading:
    is_label = column in ("id", "person", "centre")  # NA may be someone's initials
    is_no_work = typed in _ZEROS and column in ("speed_kmh", "pace_min_km", "power_w")
    if not typed or is_no_work or (is_blank(typed) and not is_label):
        return None
    try:
        return parse(typed)
    except InputError as error:
        return error
