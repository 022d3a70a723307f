"""What the `Me` and `Workout` elements of an Apple export say."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
from lxml import etree

from wearable_vo2.facts import Facts, Sex
from wearable_vo2.measures import CM_PER_INCH, KG_PER_LB, M_PER_MILE
from wearable_vo2.readers.samples import Channel, Samples
from wearable_vo2.readers.sports import Activity, activity_named
from wearable_vo2.sources.source import file_name

Element = etree._Element

_KNOWN_KINDS = ("Running", "Cycling", "Walking", "Hiking", "Other", "")
_SEXES: dict[str, Sex] = {"HKBiologicalSexMale": "male", "HKBiologicalSexFemale": "female"}
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))
_LOCATION: dict[Channel, str] = {"latitude_deg": "latitude", "longitude_deg": "longitude", "altitude_m": "altitude"}
_M_PER_INCH = CM_PER_INCH / 100
_SIZES = {  # of the units, which follow the phone's settings
    **dict.fromkeys(("count/min", "W", "kg", "m", "m/s", "s", "degC", "mL/min·kg", "mL/kg·min"), 1.0),
    "count/s": 60.0,
    "kW": 1000.0,
    "g": 0.001,
    "lb": KG_PER_LB,
    "st": 14 * KG_PER_LB,
    "cm": 0.01,
    "km": 1000.0,
    "in": _M_PER_INCH,
    "ft": 12 * _M_PER_INCH,
    "yd": 36 * _M_PER_INCH,
    "mi": M_PER_MILE,
    "km/hr": 1000 / 3600,
    "mi/hr": M_PER_MILE / 3600,
    "min": 60.0,
    "hr": 3600.0,
}


class Outline(NamedTuple):
    """A workout before it is joined to its samples."""

    activity: Activity
    start_unix_s: float
    end_unix_s: float
    utc_offset_s: float
    pauses_unix_s: tuple[tuple[float, float], ...]
    distance_m: float | None
    air_temperature_c: float | None
    source_name: str
    device: str


def in_base_units(value: float, unit: str) -> float | None:
    """In m, s, kg, W, °C or counts a minute. None for a unit that is not known."""
    if unit == "degF":
        return (value - 32) / 1.8
    return value * _SIZES[unit] if unit in _SIZES else None


def parsed(fragment: bytes) -> Element | None:
    parser = etree.XMLParser(recover=True, resolve_entities=False, load_dtd=False, no_network=True)
    with suppress(etree.XMLSyntaxError):
        return etree.fromstring(fragment.translate(None, _CONTROL_BYTES), parser)
    return None


def athlete(me: Element) -> Facts:
    facts = Facts(sex=_SEXES.get(me.get("HKCharacteristicTypeIdentifierBiologicalSex", "")))
    with suppress(ValueError):
        return facts._replace(birth_date=date.fromisoformat(me.get("HKCharacteristicTypeIdentifierDateOfBirth", "")))
    return facts


def outline(workout: Element) -> Outline | None:
    """None if it has no readable start and end."""
    start, end = moment(workout, "startDate"), moment(workout, "endDate")
    if not start or not end:
        return None
    metadata = {entry.get("key"): entry.get("value", "") for entry in workout.iterchildren("MetadataEntry")}
    kind = workout.get("workoutActivityType", "").removeprefix("HKWorkoutActivityType")
    activity = activity_named(kind) if kind in _KNOWN_KINDS else Activity(_words(kind))
    temperature, _, unit = metadata.get("HKWeatherTemperature", "").partition(" ")
    return Outline(
        activity=activity._replace(indoor=metadata.get("HKIndoorWorkout") == "1"),
        start_unix_s=start.timestamp(),
        end_unix_s=end.timestamp(),
        utc_offset_s=_utc_offset_s(start, metadata.get("HKTimeZone", "")),
        pauses_unix_s=_pauses_unix_s(workout, end.timestamp()),
        distance_m=_distance_m(workout),
        air_temperature_c=_quantity(temperature, unit),
        source_name=workout.get("sourceName", ""),
        device=workout.get("device", ""),
    )


def route_files(element: Element) -> list[str]:
    return [file_name(reference.get("path", "")) for reference in element.iter("FileReference")]


def inline_route(element: Element) -> list[Samples]:
    """The oldest exports hold their positions in the XML itself."""
    points = [(when.timestamp(), point) for point in element.iter("Location") if (when := moment(point, "date"))]
    channels = {
        channel: np.array([_quantity(point.get(name), "m") for _, point in points], dtype=float)
        for channel, name in _LOCATION.items()
    }
    return [Samples(np.array([unix_s for unix_s, _ in points]), channels)] if points else []


def moment(element: Element, attribute: str) -> datetime | None:
    with suppress(ValueError):
        when = datetime.strptime(element.get(attribute, ""), "%Y-%m-%d %H:%M:%S %z")
        return when if 1970 < when.year < 2100 else None
    return None


def _words(camel_case: str) -> str:
    return " ".join(re.findall("[A-Z][a-z]*", camel_case)).lower() or "other"


def _utc_offset_s(start: datetime, zone_name: str) -> float:
    """The written offset is the phone's on the day of export, so it serves only where the workout names no zone."""
    with suppress(ValueError, LookupError, OSError):
        start = start.astimezone(ZoneInfo(zone_name))
    offset = start.utcoffset()
    return offset.total_seconds() if offset else 0


def _pauses_unix_s(workout: Element, end_unix_s: float) -> tuple[tuple[float, float], ...]:
    events = ((moment(event, "date"), event.get("type", "")) for event in workout.iterchildren("WorkoutEvent"))
    pauses, stopped = [], None
    for unix_s, kind in sorted((when.timestamp(), kind) for when, kind in events if when):
        if kind.endswith(("TypePause", "MotionPaused")) and stopped is None:
            stopped = unix_s
        elif kind.endswith(("TypeResume", "MotionResumed")) and stopped is not None:
            pauses.append((stopped, unix_s))
            stopped = None
    return tuple(pauses if stopped is None else [*pauses, (stopped, end_unix_s)])


def _distance_m(workout: Element) -> float | None:
    for statistics in workout.iterchildren("WorkoutStatistics"):
        if "Distance" in statistics.get("type", ""):
            return _quantity(statistics.get("sum"), statistics.get("unit"))
    return _quantity(workout.get("totalDistance"), workout.get("totalDistanceUnit"))


def _quantity(number: str | None, unit: str | None) -> float | None:
    is_number = re.fullmatch(r"-?\d{1,9}([.,]\d+)?", number or "")
    return in_base_units(float(is_number[0].replace(",", ".")), unit or "") if is_number else None
