"""A FIT file as workouts: one for each session, with its sport, pauses and time zone."""

import math
from typing import NamedTuple

from wearable_vo2.readers.fit.athlete import facts_without_workout, profile_facts
from wearable_vo2.readers.fit.devices import read_sensors
from wearable_vo2.readers.fit.messages import FitFile
from wearable_vo2.readers.fit.profile import (
    EPOCH_UNIX_S,
    TIMESTAMP,
    ActivitySummary,
    Event,
    FileId,
    Lap,
    Record,
    Session,
    Sport,
)
from wearable_vo2.readers.fit.records import read_samples
from wearable_vo2.readers.reading import Reading, check_workout_count
from wearable_vo2.readers.samples import Samples, build_workout, indoors_unless_located
from wearable_vo2.readers.sensors import sport_named
from wearable_vo2.readers.sports import Activity, is_race
from wearable_vo2.sports import CYCLING, RUNNING, WALKING
from wearable_vo2.workout import UNKNOWN_SPORT

_OTHER_FILES: dict[float | None, str] = {
    **dict.fromkeys((1, 2, 3), "device settings"),
    5: "a planned workout",
    6: "a planned course",
    9: "a scale's readings",
    **dict.fromkeys((15, 28, 32), "all-day monitoring"),
    **dict.fromkeys((34, 35), "a segment"),
    49: "sleep tracking",
}

_GENERIC, _FITNESS_EQUIPMENT, _HIKING, _E_BIKING = 0, 4, 17, 21
_SPORTS: dict[float, str] = {
    _GENERIC: UNKNOWN_SPORT,
    1: RUNNING.name,
    2: CYCLING.name,
    11: WALKING.name,
    _HIKING: WALKING.name,
    _E_BIKING: CYCLING.name,
}
_INDOOR_SUB_SPORTS: dict[float | None, str] = {
    **dict.fromkeys((1, 45), RUNNING.name),
    **dict.fromkeys((5, 6), CYCLING.name),
    27: WALKING.name,
}
# Filed under cycling, running or walking, but done with the arms.
_ARM_SUB_SPORTS: dict[float | None, str] = {12: "handcycling", 88: "handcycling", 86: "wheelchair", 87: "wheelchair"}
_RUCKING_SUB_SPORT = 124
_VIRTUAL_SUB_SPORT = 58
_E_BIKE_SUB_SPORTS = (28, 47, 127)
_ZWIFT = 260

_TIMER, _START, _STOPS = 0, 0, (1, 4, 8, 9)
_ZONE_STEP_S = 900


class _Leg(NamedTuple):
    start_unix_s: float
    activity: Activity
    distance_m: float | None


def read(content: bytes) -> Reading:
    file = FitFile(content)
    file_type = file.first(FileId.NUMBER, FileId.TYPE)
    is_activity = file_type in FileId.ACTIVITY_TYPES
    samples = read_samples(file) if is_activity and file.count(Record.NUMBER) else None
    pauses_unix_s = _pauses_unix_s(file) if samples else []
    utc_offset_s = _utc_offset_s(file)
    built = (
        build_workout(
            own,
            indoors_unless_located(leg.activity, own.channels),
            pauses_unix_s=pauses_unix_s,
            utc_offset_s=utc_offset_s,
            sensors=read_sensors(file),
            total_distance_m=leg.distance_m,
        )
        for leg, own in (_split(samples, _legs(file)) if samples else ())
    )
    workouts = tuple(filter(None, built))
    if workouts:
        local_timestamp = workouts[0].start_unix_s - EPOCH_UNIX_S + (workouts[0].utc_offset_s or 0)
        return Reading(workouts, profile_facts(file, local_timestamp), file.damage)
    if is_activity:
        return Reading(damage=file.damage, why_empty="an activity with no samples")
    kind = _OTHER_FILES.get(file_type, "device data")
    return Reading((), facts_without_workout(file), file.damage, f"{kind}, not a recorded workout", routine=True)


def _legs(file: FitFile) -> list[_Leg]:
    check_workout_count(file.count(Session.NUMBER))
    legs = {}
    for session in file.messages(Session.NUMBER):
        start_unix_s = (session.get(Session.START_TIME) or 0) + EPOCH_UNIX_S
        activity = _activity(file, session.get(Session.SPORT), session.get(Session.SUB_SPORT))
        legs[start_unix_s] = _Leg(start_unix_s, activity, session.get(Session.DISTANCE_M))
    return sorted(legs.values()) or [_Leg(0, _activity(file, None, None), None)]


def _split(samples: Samples, legs: list[_Leg]) -> list[tuple[_Leg, Samples]]:
    """Each leg lasts until the next begins, since the sessions' own ends are often wrong."""
    if len(legs) == 1:
        return [(legs[0], samples)]
    samples = samples.select(samples.unix_s.argsort(kind="stable"))
    edges = [0, *samples.unix_s.searchsorted([leg.start_unix_s for leg in legs[1:]] + [math.inf])]
    return [(leg, samples.select(slice(edges[at], edges[at + 1]))) for at, leg in enumerate(legs)]


def _activity(file: FitFile, sport: float | None, sub_sport: float | None) -> Activity:
    """Where the session does not say, or was lost with the end of the file, earlier messages may."""
    for kind in (Sport, Lap):
        if sport is None:
            sport, sub_sport = file.first(kind.NUMBER, kind.SPORT), file.first(kind.NUMBER, kind.SUB_SPORT)
    if not sport or sport == _FITNESS_EQUIPMENT:
        name = _INDOOR_SUB_SPORTS.get(sub_sport) or _sport_name(sport or _GENERIC)
    else:
        name = _sport_name(sport)
    is_virtual = sub_sport == _VIRTUAL_SUB_SPORT or file.first(FileId.NUMBER, FileId.MANUFACTURER) == _ZWIFT
    return Activity(
        _ARM_SUB_SPORTS.get(sub_sport, name),
        indoor=is_virtual or sub_sport in _INDOOR_SUB_SPORTS,
        assisted=sport == _E_BIKING or sub_sport in _E_BIKE_SUB_SPORTS,
        hike=sport == _HIKING or sub_sport == _RUCKING_SUB_SPORT,
        race=is_race(file.first_text(Sport.NUMBER, Sport.NAME)),
        unsaid=sport is None,
    )


def _sport_name(sport: float) -> str:
    return _SPORTS.get(sport) or sport_named(sport)


def _pauses_unix_s(file: FitFile) -> list[tuple[float, float]]:
    pauses: list[tuple[float, float]] = []
    stopped = None
    for event, kind, timestamp in file.rows(Event.NUMBER, (Event.EVENT, Event.TYPE, TIMESTAMP)):
        if event != _TIMER or timestamp is None:
            continue
        if kind in _STOPS and stopped is None:
            stopped = timestamp
        elif kind == _START and stopped is not None:
            pauses.append((stopped + EPOCH_UNIX_S, timestamp + EPOCH_UNIX_S))
            stopped = None
    return pauses


def _utc_offset_s(file: FitFile) -> int | None:
    local = file.first(ActivitySummary.NUMBER, ActivitySummary.LOCAL_TIMESTAMP)
    utc = file.first(ActivitySummary.NUMBER, TIMESTAMP)
    if local is None or utc is None:
        return None
    offset_s = round((local - utc) / _ZONE_STEP_S) * _ZONE_STEP_S
    return offset_s if abs(local - utc - offset_s) <= 60 else None
