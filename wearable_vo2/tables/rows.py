"""The rows under a header as tests: those that share an id are the stages of one."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from wearable_vo2.errors import InputError
from wearable_vo2.measures import tidy
from wearable_vo2.model.level import body_mass_index
from wearable_vo2.model.prediction import Stage
from wearable_vo2.moments import age_on, as_day
from wearable_vo2.sports import CYCLING, RUNNING, SPORTS, WALKING
from wearable_vo2.tables.cells import Parser, is_blank, is_imperial, parser_for
from wearable_vo2.tables.columns import COLUMNS, RUNNING_SPEED, STAGE_COLUMNS, label_of
from wearable_vo2.tables.grid import Line
from wearable_vo2.tables.header import ColumnTitle
from wearable_vo2.tables.record import STAGES, Problem, Record, Value, row_name

_Reading = Value | InputError | None
_ZEROS = {"0", "0.0", "0,0", "0.00"}
_SLOWEST_RUN_KMH = 6
_ONE_ID_A_TEST = "give each test its own id, or title this column person"


class Row(NamedTuple):
    number: int
    values: dict[str, Value]
    stages: list[dict[str, float]]  # by column
    problems: list[Problem]


def read_rows(headings: Sequence[ColumnTitle], lines: Sequence[Line]) -> Iterator[Row]:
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
            if isinstance(reading, InputError):
                # Many programs write a blank as 0, and a lab's "Activity" may be anything.
                is_gap = texts[at].strip() in _ZEROS or name == "activity"
                faults.append((stage, Problem(number, name if stage is None else STAGES, str(reading), is_gap)))
            elif reading is not None and stage is None:
                values[name] = reading
            elif isinstance(reading, float) and stage is not None:
                stages.setdefault(stage, {})[name] = reading
        if "".join(texts[len(headings) :]).strip():
            problem = Problem(number, "", "it has more cells than the header; look for a stray separator")
            yield Row(number, {name: values[name] for name in values.keys() & {"id"}}, [], [problem])
        else:
            spoilt = {stage for stage, _ in faults}
            whole = [stage for place, stage in stages.items() if place not in spoilt]
            yield Row(number, values, whole, [problem for _, problem in faults])


def _stage_of(values: dict[str, float], sport: Value | None, row: int) -> Stage | Problem | None:
    """None where the row has no stage, as when only a grade is filled down."""
    pace = values.get("pace_min_km")
    speed_kmh, power_w = values.get("speed_kmh", pace and 60 / pace), values.get("power_w")
    if "hr" not in values:
        return Problem(row, STAGES, "a stage needs a heart rate", is_gap=True) if speed_kmh or power_w else None
    by_power = sport in SPORTS and SPORTS[str(sport)].by_power
    if sport is None and speed_kmh and power_w:
        return Problem(row, STAGES, "a stage has both a speed and a power; give the sport")
    if power_w and (by_power or sport is None):
        return Stage(values["hr"], power_w=power_w)
    if not speed_kmh or by_power:
        work = "power" if by_power else "speed" if sport else "speed or a power"
        return Problem(row, STAGES, f"a stage needs a {work}", is_gap=True)
    try:
        return Stage(values["hr"], RUNNING_SPEED.checked(speed_kmh), grade_pct=values.get("grade_pct", 0.0))
    except InputError as error:
        return Problem(row, STAGES, str(error))


def _readings(heading: ColumnTitle, texts: Iterable[str], beside_imperial: bool) -> dict[str, _Reading]:
    clean = str.strip if heading.name == "workouts" else tidy  # a path is spelt as the disk spells it
    tidied = {text: clean(text) for text in dict.fromkeys(texts)}
    parse = parser_for(heading, list(tidied.values()), beside_imperial=beside_imperial)
    readings = {text: _reading(typed, heading, parse) for text, typed in tidied.items()}
    if heading.column:
        return readings
    faults = {text: fault for text, fault in readings.items() if isinstance(fault, InputError)}
    if len(faults) >= sum(isinstance(reading, float) for reading in readings.values()):
        return {}
    return readings | {text: InputError(f"{heading.text}: {fault}") for text, fault in faults.items()}


def _reading(typed: str, heading: ColumnTitle, parse: Parser) -> _Reading:
    is_label = heading.name in ("id", "person", "centre")  # NA may be someone's initials
    is_no_work = typed in _ZEROS and heading.name in ("speed_kmh", "pace_min_km", "power_w")
    if not typed or is_no_work or (is_blank(typed) and not is_label):
        return None
    try:
        return parse(typed)
    except InputError as error:
        return error


def group_rows(rows: Iterable[Row], columns: Collection[str]) -> tuple[list[Record], set[str]]:
    """The tests in their first rows' order, and the unknown columns that change within a test."""
    groups: dict[tuple[str, int], list[Row]] = {}
    for row in rows:
        groups.setdefault(_identity(row, columns), []).append(row)
    per_stage: set[str] = set()
    return [_record(name, group, per_stage) for (name, _), group in groups.items()], per_stage


def _identity(row: Row, columns: Collection[str]) -> tuple[str, int]:
    """The test's name, and the row's number if it stands alone."""
    if "id" in columns:
        return (str(row.values["id"]), 0) if "id" in row.values else ("", row.number)
    if "person" in row.values:
        name = f"{row.values['person']} {row.values.get('date', '')}".strip()
        return name, 0 if row.stages else row.number
    return row_name(row.number), row.number


def _record(name: str, rows: list[Row], per_stage: set[str]) -> Record:
    first = rows[0].number
    if not name:
        return Record("", {}, (), first, (Problem(first, "", "it has no id"),))
    for column in ("person", "date"):
        if len({row.values[column] for row in rows if column in row.values}) > 1:
            message = f"{column} differs between the rows of one id; {_ONE_ID_A_TEST}"
            return Record(name, {}, (), first, (Problem(first, "", message),))
    problems = [problem for row in rows for problem in row.problems]
    values = _agreed_values(rows, problems, per_stage)
    found = [_stage_of(stage, values.get("sport"), row.number) for row in rows for stage in row.stages]
    stages = [stage for stage in found if isinstance(stage, Stage)]
    problems += [problem for problem in found if isinstance(problem, Problem)]
    if stages and len({stage.power_w is None for stage in stages}) == 1 and not _concern(problems, "sport"):
        values.setdefault("sport", _sport_of(stages))
    _derive(values, first, problems)
    return Record(name, values, tuple(stages), first, tuple(problems))


def _agreed_values(rows: list[Row], problems: list[Problem], per_stage: set[str]) -> dict[str, Value]:
    values = dict(rows[0].values)
    disputed = set()
    for row in rows[1:]:
        for column, value in row.values.items():
            if values.setdefault(column, value) != value and column not in disputed:
                disputed.add(column)
                if column in COLUMNS:
                    message = f"{label_of(column)} differs between the rows of one id; {_ONE_ID_A_TEST}"
                    problems.append(Problem(row.number, column, message))
    per_stage.update(disputed - COLUMNS.keys())
    return {column: value for column, value in values.items() if column not in disputed and column != "id"}


def _sport_of(stages: list[Stage]) -> str:
    if stages[0].power_w:
        return CYCLING.name
    return WALKING.name if all((stage.speed_kmh or 0) < _SLOWEST_RUN_KMH for stage in stages) else RUNNING.name


def _concern(problems: list[Problem], column: str) -> bool:
    return any(problem.column == column for problem in problems)


def _derive(values: dict[str, Value], row: int, problems: list[Problem]) -> None:
    """Add what follows from other columns, and take out values that cannot both be true."""

    def add(column: str, value: float, sources: tuple[str, ...]) -> None:
        measure = COLUMNS[column].measure
        try:
            values[column] = measure.checked(value) if measure else value
        except InputError as error:
            for source in sources:
                values.pop(source)
                problems.append(Problem(row, source, str(error)))

    if "birth_date" in values and "date" in values and "age" not in values:
        add("age", float(age_on(as_day(str(values["date"])), as_day(str(values["birth_date"])))), ("birth_date",))
    weight_kg, height_cm, litres = values.get("weight_kg"), values.get("height_cm"), values.get("vo2max_l_min")
    if isinstance(weight_kg, float) and isinstance(litres, float) and "vo2max" not in values:
        add("vo2max", 1000 * litres / weight_kg, ("vo2max_l_min",))
    if isinstance(weight_kg, float) and float(values.get("lean_mass_kg", 0)) > weight_kg:
        del values["lean_mass_kg"]
        problems.append(Problem(row, "lean_mass_kg", "lean mass is above weight"))
    if isinstance(weight_kg, float) and isinstance(height_cm, float):
        add("bmi", body_mass_index(weight_kg, height_cm), ("weight_kg", "height_cm"))
