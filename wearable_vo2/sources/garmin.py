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

_FOLDER = re.compile(r"\bDI[-_]CONNECT", re.IGNORECASE)
_TABLE = re.compile(
    r"(udsfile_|metricsmaxmetdata_|activityvo2max_|userbiometrics|heartratezones|/user_profile)[^/]*json$"
)
_HEAD_BYTES = 256  # a FIT file says what it is in its first message
_SEXES: dict[str, Sex] = {"MALE": "male", "FEMALE": "female"}


def claim(files: list[Source]) -> list[Source]:
    return [own for file in files if (own := _claimed(file))]


def read(source: Source) -> "Reading":
    from wearable_vo2 import readers  # which a warm run never needs
    from wearable_vo2.readers.fit.messages import FitFile
    from wearable_vo2.readers.fit.profile import FileId
    from wearable_vo2.readers.reading import believable, parse_json

    if source.kind == "table":
        table = parse_json(content_of(source))
        rows = [row for row in (table if isinstance(table, list) else [table]) if isinstance(row, dict)]
        return readers.Reading(facts=believable(*(facts for row in rows for facts in _facts(row))), routine=True)
    head = head_of(source, _HEAD_BYTES)
    if head[8:12] == b".FIT" and FitFile(head).first(FileId.NUMBER, FileId.TYPE) not in FileId.ACTIVITY_TYPES:
        return readers.Reading(routine=True)  # most uploads are all-day monitoring, which the tables sum up
    return readers.read(content_of(source))


def _claimed(file: Source) -> Source | None:
    if file.named or file.vendor or not (folder := _FOLDER.search(file.name)):
        return file
    path, export = comparable(file.name), file.export or file.name[: folder.end()]
    if file.kind != "unknown":
        return file._replace(export=export, vendor="garmin" if path.endswith(".fit") else "")
    return file._replace(kind="table", export=export, vendor="garmin") if _TABLE.search(path) else None


def _facts(row: dict[str, Any]) -> Iterator[Facts]:
    """Each row is known by its keys, whichever table it is in."""
    yield Facts(sex=_SEXES.get(str(row.get("gender")).upper()), birth_date=_day(row.get("birthDate")))
    sport = str(row.get("sport", "DEFAULT")).upper()
    if sport in ("DEFAULT", "RUNNING"):  # cycling zones are often set from a lower maximum
        yield Facts(hr_max_bpm=_number(row, "maxHeartRateUsed"), hr_rest_bpm=_number(row, "restingHeartRateUsed"))
    if day := _day(row.get("calendarDate") or row.get("timestampGmt") or _inner(row, "metaData").get("calendarDate")):
        weight_g, max_met = _number(_inner(row, "weight"), "weight"), _number(row, "maxMet")
        vo2max = max_met * ML_PER_KG_MIN_PER_MET if max_met else _number(row, "vo2MaxValue")
        yield Facts(
            day,
            weight_kg=weight_g and weight_g / 1000,
            height_cm=_number(row, "height"),
            hr_rest_bpm=_number(row, "currentDayRestingHeartRate") or _number(row, "restingHeartRate"),
            vendor_running_vo2max=vo2max if sport in ("DEFAULT", "RUNNING") else None,
            vendor_cycling_vo2max=vo2max if sport == "CYCLING" else None,
        )


def _inner(row: dict[str, Any], key: str) -> dict[str, Any]:
    return inner if isinstance(inner := row.get(key), dict) else {}


def _number(row: dict[str, Any], key: str) -> float | None:
    value = row.get(key)
    return float(value) if isinstance(value, int | float) and 0 < value < 10**6 else None


def _day(value: object) -> date | None:
    """Older exports write `{"date": "Mar 4, 2020 12:00:00 AM"}`."""
    text = str(value.get("date") if isinstance(value, dict) else value)
    return next(iter(possible_days(text)), None)
