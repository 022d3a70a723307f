"""A training session from Polar's account export, in its old JSON layout or its new one."""

from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import Any

import numpy as np

from wearable_vo2.errors import UnreadableError
from wearable_vo2.facts import Facts, Sex
from wearable_vo2.readers.reading import Reading, believable, check_workout_count, parse_json
from wearable_vo2.readers.samples import Channel, Samples, build_workout, indoors_unless_located, joined
from wearable_vo2.readers.sensors import Sensors, short_hash, tidy_name
from wearable_vo2.readers.sports import Activity, activity_named
from wearable_vo2.workout import UNKNOWN_SPORT, Series, Workout

Json = dict[str, Any]
Streams = dict[str, tuple[Series, Series]]  # local times and values, by the key in lower case without underscores
Pauses = list[tuple[float, float]]

_SPORT_IDS = {
    **dict.fromkeys(("1", "4", "19", "27", "36", "92"), "running"),
    **dict.fromkeys(("2", "5", "38", "86"), "cycling"),
    **dict.fromkeys(("18", "118", "135", "138", "141"), "indoor cycling"),
    "17": "treadmill running",
    "3": "walking",
    "9": "nordic walking",
    "11": "hiking",
}
# The ids of the newest profiles are not published, so these are known by the title that Polar gives them.
_NEWEST_FROM_ID, _NEWEST_TITLES = 144, ("gravel riding", "cross-country running", "electric biking")
# By sensor: the channel, and its unit's size.
_CHANNELS: dict[str, tuple[Channel, float]] = {
    "heartrate": ("hr_bpm", 1),
    "speed": ("speed_mps", 1 / 3.6),
    "distance": ("distance_m", 1),
    "altitude": ("altitude_m", 1),
    "cadence": ("cadence_rpm", 1),
    "power": ("power_w", 1),
    "temperature": ("temperature_c", 1),
}
_CRANKS = ("leftcrankcurrentpower", "rightcrankcurrentpower", "leftpedalcrankbasedpower", "rightpedalcrankbasedpower")
_ZONE_KEYS = ("timezoneOffsetMinutes", "timezoneOffset", "timeZoneOffset")
_SEXES: dict[str, Sex] = {"male": "male", "female": "female"}


def read(content: bytes) -> Reading:
    session = parse_json(content)
    try:
        exercises = session.get("exercises") or []
        check_workout_count(len(exercises))
        workouts = tuple(filter(None, (_workout(exercise, session) for exercise in exercises)))
        facts = believable(_facts(session))
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        raise UnreadableError("the JSON is not laid out as a Polar training session") from None
    return Reading(workouts, facts, why_empty="" if workouts else "a Polar session with no samples")


def _workout(exercise: Json, session: Json) -> Workout | None:
    zones = (own.get(key) for own in (exercise, session) for key in _ZONE_KEYS)
    offset_s = next((60.0 * minutes for minutes in zones if minutes is not None), None)
    pauses: Pauses = []
    if "durationMillis" in exercise:
        pauses = sorted((_local_s(p["startTime"]), _local_s(p["endTime"])) for p in exercise.get("pauseTimes") or ())
        streams, route = _new_streams(exercise, pauses), _new_route(exercise, pauses)
    else:
        streams, route = _old_streams(exercise), _old_route(exercise)
    streams = {key: (local_s, values) for key, (local_s, values) in streams.items() if (abs(values) > 0).any()}
    local_s, channels = joined([*_channels(streams), _positions(*route, with_altitude="altitude" not in streams)])
    name, ahead_s = str(session.get("name") or ""), offset_s or 0
    return build_workout(
        Samples(local_s - ahead_s, channels),
        indoors_unless_located(_activity(exercise.get("sport"), name), channels),
        pauses_unix_s=[(start_s - ahead_s, end_s - ahead_s) for start_s, end_s in pauses],
        utc_offset_s=offset_s,
        name=name,
        total_distance_m=float(exercise.get("distanceMeters") or exercise.get("distance") or 0),
        sensors=_device(session),
    )


def _device(session: Json) -> Sensors:
    """The old layout gives only the device's number. The phone app has no pulse sensor, so it was paired with one."""
    model = tidy_name(str((session.get("product") or {}).get("modelName") or ""))
    watch_id = short_hash(session.get("deviceId"))
    watch = model if model.startswith("Polar") else f"Polar {model}".strip()
    return Sensors(watch if model or watch_id else "", watch_id, "strap" if watch.lower() == "polar beat" else "")


def _activity(sport: Json | str | None, session_name: str) -> Activity:
    """Polar has some 150 sport profiles. A title is the athlete's to change, so it cannot make a run of another."""
    if not sport:
        return Activity(unsaid=True)
    name = sport if isinstance(sport, str) else _SPORT_IDS.get(str(sport["id"]))
    if isinstance(sport, dict) and session_name.lower() in _NEWEST_TITLES and int(sport["id"]) >= _NEWEST_FROM_ID:
        name = session_name
    activity = activity_named(name or "other")
    return activity._replace(sport="other") if activity.sport == UNKNOWN_SPORT else activity


def _new_streams(exercise: Json, pauses: Pauses) -> Streams:
    series = {_sensor(own["type"]): own for own in (exercise.get("samples") or {}).get("samples", ())}
    values = {key: np.fromiter(own.get("values", ()), np.float64) for key, own in series.items() if _is_used(key)}
    elapsed_s = {key: np.arange(len(values[key])) * (series[key]["intervalMillis"] / 1000) for key in values}
    longest_s = max((own.max(initial=0) for own in elapsed_s.values()), default=0)
    start_s, missed = _local_s(exercise["startTime"]), _pauses_left_out(exercise, pauses, longest_s)
    return {key: (_clock_s(start_s, elapsed_s[key], missed), values[key]) for key in values}


def _new_route(exercise: Json, pauses: Pauses) -> tuple[Series, list[Json]]:
    route = (exercise.get("routes") or {}).get("route") or {}
    points = route.get("wayPoints") or []
    elapsed_s = (_column(points, "elapsedMillis") / 1000).round()  # so that they fall on the other samples
    missed = _pauses_left_out(exercise, pauses, float(np.fmax.reduce(elapsed_s, initial=0)))
    return _clock_s(_local_s(route.get("startTime") or exercise["startTime"]), elapsed_s, missed), points


def _pauses_left_out(exercise: Json, pauses: Pauses, span_s: float) -> Pauses:
    """Samples that span only the timer's duration stood still in the pauses; longer ones went on through them."""
    paused_s = sum(end_s - start_s for start_s, end_s in pauses if end_s < _local_s(exercise["stopTime"]))
    return pauses if paused_s and span_s < exercise["durationMillis"] / 1000 + paused_s / 2 else []


def _clock_s(start_s: float, elapsed_s: Series, pauses: Pauses) -> Series:
    starts_s, ends_s = np.array(pauses).reshape(-1, 2).T
    paused_s = np.append(0, (ends_s - starts_s).cumsum())
    return start_s + elapsed_s + paused_s.round()[(starts_s - start_s - paused_s[:-1]).searchsorted(elapsed_s)]


def _old_streams(exercise: Json) -> Streams:
    return {
        key: (_times(points), _column(points, "currentPower" if key in _CRANKS else "value"))
        for name, points in (exercise.get("samples") or {}).items()
        if _is_used(key := _sensor(name))
    }


def _old_route(exercise: Json) -> tuple[Series, list[Json]]:
    points = (exercise.get("samples") or {}).get("recordedRoute") or []
    return _times(points), points


def _sensor(name: str) -> str:
    return name.replace("_", "").lower()


def _is_used(sensor: str) -> bool:
    return sensor in _CHANNELS or sensor in _CRANKS


def _channels(streams: Streams) -> Iterator[Samples]:
    """Power is written for each crank, and where only one is written it is half of the whole."""
    if cranks := [streams[key] for key in _CRANKS if key in streams]:
        local_s = cranks[0][0]
        yield Samples(local_s, {"power_w": 2 * np.mean([np.interp(local_s, *crank) for crank in cranks], axis=0)})
    for key, (channel, unit) in _CHANNELS.items():
        if key in streams:
            yield Samples(streams[key][0], {channel: streams[key][1] * unit})


def _positions(local_s: Series, points: list[Json], with_altitude: bool) -> Samples:
    """The route's altitude has another zero than the barometer's, so the two are never mixed."""
    keys: dict[Channel, str] = {"latitude_deg": "latitude", "longitude_deg": "longitude"}
    if with_altitude:
        keys["altitude_m"] = "altitude"
    return Samples(local_s, {channel: _column(points, key) for channel, key in keys.items()})


def _column(points: list[Json], key: str) -> Series:
    return np.fromiter((point.get(key) for point in points), np.float64)


def _times(points: list[Json]) -> Series:
    return np.array([_local_s(point["dateTime"]) for point in points]).round()


def _local_s(text: str) -> float:
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()


def _facts(session: Json) -> Facts:
    athlete = session.get("physicalInformation") or session.get("physicalInformationSnapshot") or {}
    # The Running Index is Polar's estimate from this very run. The profile's value is a setting, and may be years old.
    running_index = next((own["runningIndex"] for own in session.get("exercises") or () if "runningIndex" in own), None)

    def number(*keys: str) -> float | None:
        return next((float(athlete[key]) for key in keys if athlete.get(key)), None)

    return Facts(
        datetime.fromisoformat(session["startTime"]).date(),
        sex=_SEXES.get(str(athlete.get("sex")).lower().removeprefix("sex_")),
        birth_date=date.fromisoformat(athlete["birthday"]) if athlete.get("birthday") else None,
        weight_kg=number("weightKg", "weight, kg"),
        height_cm=number("heightCm", "height, cm"),
        hr_max_bpm=number("maximumHeartRate"),
        hr_rest_bpm=number("restingHeartRate"),
        vendor_running_vo2max=float(running_index) if running_index else number("vo2Max"),
    )
