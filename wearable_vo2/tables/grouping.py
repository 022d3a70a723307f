"""Parsed rows as tests: those that share an id are the stages of one."""

from collections.abc import Collection, Iterable

from wearable_vo2.errors import InputError
from wearable_vo2.method.level import StageRules
from wearable_vo2.model.level import body_mass_index
from wearable_vo2.model.prediction import Stage
from wearable_vo2.moments import age_on, as_day
from wearable_vo2.sports import CYCLING, RUNNING, SPORTS, WALKING, Sport
from wearable_vo2.tables.columns import COLUMNS, RUNNING_SPEED, label_of
from wearable_vo2.tables.record import STAGES, Problem, Record, Value, row_name
from wearable_vo2.tables.rows import ParsedRow

_SLOWEST_RUN_KMH = StageRules().slowest_run_kmh
_ONE_ID_A_TEST = "give each test its own id, or title this column person"


def group_rows(rows: Iterable[ParsedRow], columns: Collection[str]) -> tuple[list[Record], set[str]]:
    """The tests in their first rows' order, and the unknown columns that change within a test."""
    groups: dict[tuple[str, int], list[ParsedRow]] = {}
    for row in rows:
        groups.setdefault(_identity(row, columns), []).append(row)
    per_stage: set[str] = set()
    return [_record(name, group, per_stage) for (name, _), group in groups.items()], per_stage


def _identity(row: ParsedRow, columns: Collection[str]) -> tuple[str, int]:
    """The test's name, and the row's number if it stands alone."""
    if "id" in columns:
        return (str(row.values["id"]), 0) if "id" in row.values else ("", row.number)
    if "person" in row.values:
        name = f"{row.values['person']} {row.values.get('date', '')}".strip()
        return name, 0 if row.stages else row.number
    return row_name(row.number), row.number


def _record(name: str, rows: list[ParsedRow], per_stage: set[str]) -> Record:
    first = rows[0].number
    if not name:
        return Record("", {}, (), first, (Problem(first, "", "it has no id"),))
    for column in ("person", "date"):
        if len(rows) > 1 and len({row.values[column] for row in rows if column in row.values}) > 1:
            message = f"{column} differs between the rows of one id; {_ONE_ID_A_TEST}"
            return Record(name, {}, (), first, (Problem(first, "", message),))
    problems = [problem for row in rows for problem in row.problems]
    values = _agreed_values(rows, problems, per_stage)
    sport = SPORTS.get(str(values.get("sport")))
    found = [_stage_of(stage, sport, row.number) for row in rows for stage in row.stages]
    stages = [stage for stage in found if isinstance(stage, Stage)]
    problems += [problem for problem in found if isinstance(problem, Problem)]
    are_of_one_kind = len({stage.power_w is None for stage in stages}) == 1
    if are_of_one_kind and not any(problem.column == "sport" for problem in problems):
        values.setdefault("sport", _sport_of(stages))
    _derive(values, first, problems)
    return Record(name, values, tuple(stages), first, tuple(problems))


def _stage_of(values: dict[str, float], sport: Sport | None, row: int) -> Stage | Problem | None:
    """None where the row has no stage, as when only a grade is filled down."""
    pace = values.get("pace_min_km")
    speed_kmh, power_w = values.get("speed_kmh", pace and 60 / pace), values.get("power_w")
    if "hr" not in values:
        return Problem(row, STAGES, "a stage needs a heart rate", is_gap=True) if speed_kmh or power_w else None
    by_power = sport is not None and sport.by_power
    if sport is None and speed_kmh and power_w:
        return Problem(row, STAGES, "a stage has both a speed and a power; give the sport")
    if power_w and (by_power or sport is None):
        return Stage(values["hr"], power_w=power_w)
    if not speed_kmh or by_power:
        work = sport.work_noun if sport else "speed or a power"
        return Problem(row, STAGES, f"a stage needs a {work}", is_gap=True)
    try:
        return Stage(values["hr"], RUNNING_SPEED.checked(speed_kmh), grade_pct=values.get("grade_pct", 0.0))
    except InputError as error:
        return Problem(row, STAGES, str(error))


def _agreed_values(rows: list[ParsedRow], problems: list[Problem], per_stage: set[str]) -> dict[str, Value]:
    values = dict(rows[0].values)
    disputed = set()
    for row in rows[1:]:
        for column, value in row.values.items():
            if values.setdefault(column, value) != value and column not in disputed:
                disputed.add(column)
                if column in COLUMNS:
                    message = f"{label_of(column)} differs between the rows of one id; {_ONE_ID_A_TEST}"
                    problems.append(Problem(row.number, column, message))
                else:
                    per_stage.add(column)
    for column in (*disputed, "id"):
        values.pop(column, None)
    return values


def _sport_of(stages: list[Stage]) -> str:
    if stages[0].power_w:
        return CYCLING.name
    return WALKING.name if all((stage.speed_kmh or 0) < _SLOWEST_RUN_KMH for stage in stages) else RUNNING.name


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
