"""A Garmin account export: its JSON tables, and the uploads that are not workouts."""

import re
from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING, Any

from wearable_vo2.facts import Facts, Sex
from wearable_vo2.measures import ML_PER_KG_MIN_PER_MET
from wearable_vo2.moments import possible_days
from wearable_vo2.sources.source import Source, comparable, content_of, head_of

if TYPE_CHECKING:
    from wearable_vo2.readers import Reading

_Json = dict[str, Any]

_FOLDER = re.compile(r"\bDI[-_]CONNECT", re.IGNORECASE)
_TABLE = re.compile(
    r"(udsfile_|metricsmaxmetdata_|activityvo2max_|userbiometrics|heartratezones|summarizedactivities|/user_profile)[^/]*json$"
)
_HEAD_BYTES = 256  # a FIT file says what it is in its first message
_RACE_EVENT = 1  # among Garmin Connect's event types
_FEWEST_STEPS = 1000
_LEAST_WORN_MINUTES = 8 * 60
_HIGHEST_RISE_BPM = 15
_SEXES: dict[str, Sex] = {"MALE": "male", "FEMALE": "female"}


def claim(files: list[Source]) -> list[Source]:
    return [own for file in files if (own := _claimed(file))]


def read(source: Source) -> "Reading":
    from wearable_vo2 import readers  # which a warm run never needs
    from wearable_vo2.readers.fit.messages import FitFile
    from wearable_vo2.readers.fit.profile import FileId
    from wearable_vo2.readers.reading import believable

    if source.kind == "table":
        rows = _rows(source)
        facts = [*(facts for row in rows for facts in _facts(row)), *_resting_heart_rates(rows)]
        return readers.Reading(facts=believable(*facts), routine=True)
    head = head_of(source, _HEAD_BYTES)
    if head[8:12] == b".FIT" and FitFile(head).first(FileId.NUMBER, FileId.TYPE) not in FileId.ACTIVITY_TYPES:
        return readers.Reading(routine=True)  # most uploads are all-day monitoring, which the tables sum up
    return readers.read(content_of(source))


def race_starts(table: Source) -> list[float]:
    rows = _rows(table) if "summarizedactivities" in table.name.lower() else []
    races = (each for row in rows for each in _rows_in(row.get("summarizedActivitiesExport")))
    starts_ms = (race.get("startTimeGmt") for race in races if race.get("eventTypeId") == _RACE_EVENT)
    return [start_ms / 1000 for start_ms in starts_ms if isinstance(start_ms, int | float) and 0 < start_ms < 10**13]


def _claimed(file: Source) -> Source | None:
    if file.named or file.vendor or not (folder := _FOLDER.search(file.name)):
        return file
    path = comparable(file.name)
    export = file.export or file.name[: folder.end()]
    if file.kind != "unknown":
        return file._replace(export=export, vendor="garmin" if path.endswith(".fit") else "")
    return file._replace(kind="table", export=export, vendor="garmin") if _TABLE.search(path) else None


def _rows(table: Source) -> list[_Json]:
    from wearable_vo2.readers.reading import parse_json

    return _rows_in(parse_json(content_of(table)))


def _rows_in(value: object) -> list[_Json]:
    return [row for row in (value if isinstance(value, list) else [value]) if isinstance(row, dict)]


def _facts(row: _Json) -> Iterator[Facts]:
    """Each row is known by its keys, whichever table it is in."""
    yield Facts(sex=_SEXES.get(str(row.get("gender")).upper()), birth_date=_day(row.get("birthDate")))
    sport = str(row.get("sport", "DEFAULT")).upper()
    if sport in ("DEFAULT", "RUNNING"):  # cycling zones are often set from a lower maximum
        # One that Garmin set comes from the last days, however little the watch was worn.
        hr_rest_bpm = None if row.get("restingHrAutoUpdateUsed") else _number(row, "restingHeartRateUsed")
        yield Facts(hr_max_bpm=_number(row, "maxHeartRateUsed"), hr_rest_bpm=hr_rest_bpm)
    if day := _day(row.get("calendarDate") or row.get("timestampGmt") or _inner(row, "metaData").get("calendarDate")):
        weight_g, max_met = _number(_inner(row, "weight"), "weight"), _number(row, "maxMet")
        vo2max = max_met * ML_PER_KG_MIN_PER_MET if max_met else _number(row, "vo2MaxValue")
        yield Facts(
            day,
            weight_kg=weight_g and weight_g / 1000,
            height_cm=_number(row, "height"),
            # Garmin keeps one value for all that is done on foot.
            vendor_running_vo2max=_number(row, "vo2MaxRunning") or (None if sport == "CYCLING" else vo2max),
            vendor_cycling_vo2max=_number(row, "vo2MaxCycling") or (vo2max if sport == "CYCLING" else None),
        )


def _resting_heart_rates(rows: list[_Json]) -> list[Facts]:
    """Of the days that can show one. Garmin gives the lowest half hour that it saw, even if it saw only a run."""
    counts_steps = any("totalSteps" in row for row in rows)
    days = [
        (day, bpm)
        for row in rows
        if (bpm := _number(row, "currentDayRestingHeartRate") or _number(row, "restingHeartRate"))
        and (day := _day(row.get("calendarDate")))
        and _was_worn(row, counts_steps)
    ]
    if not days:
        return []
    usual_bpm = sorted(bpm for _, bpm in days)[len(days) // 4]  # too little wear only ever raises it
    return [Facts(day, hr_rest_bpm=bpm) for day, bpm in days if bpm <= usual_bpm + _HIGHEST_RISE_BPM]


def _was_worn(day: _Json, counts_steps: bool) -> bool:
    for stress in _rows_in(_inner(day, "allDayStress").get("aggregatorList")):
        if stress.get("type") == "TOTAL" and "totalStressCount" in stress:  # of minutes
            on_wrist = (_number(stress, "totalStressCount") or 0) - (_number(stress, "stressOffWristCount") or 0)
            if on_wrist < _LEAST_WORN_MINUTES:
                return False
    steps = _number(day, "totalSteps") or 0
    return day.get("includesWellnessData") is not False and (steps >= _FEWEST_STEPS or not counts_steps)


def _inner(row: _Json, key: str) -> _Json:
    return inner if isinstance(inner := row.get(key), dict) else {}


def _number(row: _Json, key: str) -> float | None:
    value = row.get(key)
    return float(value) if isinstance(value, int | float) and 0 < value < 10**6 else None


def _day(value: object) -> date | None:
    """Older exports write `{"date": "Mar 4, 2020 12:00:00 AM"}`."""
    text = str(value.get("date") if isinstance(value, dict) else value)
    return next(iter(possible_days(text)), None)
