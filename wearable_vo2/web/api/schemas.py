"""The shapes of requests and answers."""

import datetime
import io
from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, StrictBool, StrictStr, create_model
from pydantic_core import core_schema

from wearable_vo2.profile_values import VALUES, ProfileValue
from wearable_vo2.report.tabular import write_json
from wearable_vo2.sports import SPORTS

_NUMBER_OR_TEXT = core_schema.union_schema(
    [core_schema.int_schema(strict=True), core_schema.float_schema(strict=True), core_schema.str_schema(strict=True)],
    custom_error_type="number_or_text",
    custom_error_message="must be a number or text",
)
Cell = Annotated[float | str, GetPydanticSchema(lambda *_: _NUMBER_OR_TEXT)] | None
Sport = Annotated[str, Field(json_schema_extra={"enum": [*SPORTS]})]


class StageRow(BaseModel):
    """One steady stage of a test. A value is a number, or text as in a table, such as "72,5" or "165 lb".

    Any other column or spelling that a table may have works too.
    """

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Cell]

    id: Cell = Field(None, description="Rows that share an id are one test.", examples=["a"])
    sport: Cell = Field(None, description="running, walking or cycling", examples=["running"])
    sex: Cell = Field(None, description="male or female", examples=["female"])
    age: Cell = Field(None, examples=[34])
    weight_kg: Cell = Field(None, examples=[61.5])
    height_cm: Cell = Field(None, examples=[168])
    hr_max: Cell = Field(None, examples=[188])
    hr_rest: Cell = Field(None, examples=[52])
    speed_kmh: Cell = Field(None, examples=[11])
    power_w: Cell = None
    hr: Cell = Field(None, description="The stage's heart rate.", examples=[152])


class Prediction(BaseModel):
    id: str
    vo2max: float | None
    low: float | None = Field(description="A lab test would fall between `low` and `high` 9 times in 10.")
    high: float | None
    model: str
    basis: str
    unusual: bool | None = Field(description="Unlike those whom the model was fitted on.")
    flags: str
    error: str = Field(description="Why this test has no estimate.")


class TrendDay(BaseModel):
    date: datetime.date
    sport: Sport
    vo2max: float | None = Field(description="Null below the minimum number of sessions.")
    provisional: float | None = Field(description="The same calculation, from fewer sessions.")
    margin: float | None = Field(description="The 90 % noise of the trend itself.")
    low: float | None = Field(description="A lab test would fall between `low` and `high` 9 times in 10.")
    high: float | None
    sessions: int = Field(description="Those that count in the six weeks up to this day.")


class Session(BaseModel):
    file: str
    start: datetime.datetime | None
    sport: str | None
    duration_s: int | None
    distance_m: float | None
    mean_hr: float | None
    mean_power_w: float | None
    qualifies: bool
    reason: str = Field(description="Why it does not count.")
    vo2max: float | None
    kept_minutes: int
    name: str
    damage: str


class Choice(BaseModel):
    model_config = ConfigDict(extra="forbid")

    excluded: StrictBool
    note: StrictStr = ""


class WorkoutChoice(Choice):
    start: StrictStr = Field(description="As `sessions` gives it.", examples=["2025-03-14T07:30:00+01:00"])
    overrule: StrictBool = Field(False, description="Let one that is not excluded count despite its rejection.")


class RaceTime(BaseModel):
    distance_m: float
    time_s: int
    fastest_s: int
    slowest_s: int
    basis: str
    basis_date: datetime.date | None
    basis_distance_m: int | None
    basis_time_s: int | None


class Zone(BaseModel):
    zone: str
    slowest_mps: float
    fastest_mps: float
    lowest_bpm: float | None
    highest_bpm: float | None


class Best(BaseModel):
    sport: Sport
    season: str = Field(description="`all` for the records of all time.")
    effort: str
    distance_m: float | None
    time_s: int | None
    speed_mps: float | None
    power_w: float | None
    reserve_m: int | None
    reserve_j: int | None
    date: datetime.date | None
    file: str | None


def _field_for(value: ProfileValue) -> Any:
    unit = f"A number is in {value.measure.unit}." if value.measure else ""
    choices = f"One of: {', '.join(value.choices)}." if value.choices else ""
    described = Field(None, description=" ".join(filter(None, [value.help, unit, choices])))
    return (StrictBool | Cell if value.is_switch else Cell, described)


ProfileValues = create_model(
    "ProfileValues",
    __config__=ConfigDict(extra="forbid"),
    __doc__="As `wearable-vo2 profile` takes them. What is left out stays as it is.",
    **{key: _field_for(value) for key, value in VALUES.items()},
    date=(Cell, Field(None, description="From when the weight or heart rates hold, or `always`.")),
)


def as_typed(values: BaseModel) -> dict[str, str]:
    """A JSON number is metric whatever the profile's units, so that a program's meaning never changes."""
    units = {key: value.measure.unit for key, value in VALUES.items() if value.measure and value.measure.imperial_unit}
    return {
        key: f"{given} {units[key]}" if key in units and not isinstance(given, str) else str(given)
        for key, given in values.model_dump(exclude_none=True).items()
    }


class Changes(BaseModel):
    changes: list[str] = Field(description="In sentences.")


def cells_of(rows: Sequence[StageRow]) -> list[dict[str, object]]:
    return [row.model_dump(exclude_unset=True) for row in rows]


def as_the_command_writes(document: object) -> Response:
    write_json(document, text := io.StringIO())
    return Response(text.getvalue(), media_type="application/json")
