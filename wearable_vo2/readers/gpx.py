"""GPX tracks, with the heart rate and other channels that devices add as extensions."""

from dataclasses import replace

import numpy as np

from wearable_vo2.readers.reading import Reading
from wearable_vo2.readers.samples import Samples, build_workout, joined, strides_rpm
from wearable_vo2.readers.sensors import Sensors, watch_named
from wearable_vo2.readers.sports import Activity, activity_named, activity_titled, evident_sport
from wearable_vo2.readers.xml_points import Dialect, Track, parse
from wearable_vo2.sports import RUNNING
from wearable_vo2.workout import UNKNOWN_SPORT, Workout

_GPX = Dialect(
    root="gpx",
    workout="trk",
    segment="trkseg",
    point="trkpt",
    attributes={"latitude_deg": b"lat", "longitude_deg": b"lon"},
    columns={
        "time": ["time"],
        "altitude_m": ["ele"],
        "speed_mps": ["speed"],
        "distance_m": ["distance"],
        "hr_bpm": ["hr", "heartrate"],
        "cadence_rpm": ["cad", "cadence"],
        "power_w": ["power", "PowerInWatts"],
        "temperature_c": ["atemp", "temp", "Temperature"],
    },
)
_LONGEST_BREAK_S = 1800


def read(content: bytes) -> Reading:
    document = parse(content, _GPX)
    sensors = Sensors(watch_named(document.root.get("creator", "")))
    if workouts := tuple(filter(None, (_workout(tracks, sensors) for tracks in _outings(document.tracks)))):
        return Reading(workouts, damage=document.damage)
    kind = (
        "a GPX track with no times in ISO 8601 form, such as a planned route"
        if document.tracks
        else "a GPX file with no track"
    )
    return Reading(damage=document.damage, why_empty=kind)


def read_route(content: bytes) -> Samples:
    """All the points of a GPX file as they stand, to be joined with samples from elsewhere."""
    return joined([track.samples for track in parse(content, _GPX).tracks])


def _workout(tracks: list[Track], sensors: Sensors) -> Workout | None:
    workout = build_workout(
        joined([track.samples for track in tracks]),
        _activity(tracks[0]),
        utc_offset_s=tracks[0].utc_offset_s,
        name=_text(tracks[0], "name"),
        sensors=sensors,
    )
    if workout and workout.sport == UNKNOWN_SPORT and not _text(tracks[0], "type"):
        sport = evident_sport(workout)
        cadence_rpm = strides_rpm(workout.cadence_rpm) if sport == RUNNING.name else workout.cadence_rpm
        return replace(workout, sport=sport, cadence_rpm=cadence_rpm)
    return workout


def _activity(track: Track) -> Activity:
    return activity_named(kind) if (kind := _text(track, "type")) else activity_titled(_text(track, "name"))


def _text(track: Track, name: str) -> str:
    return (track.element.findtext("{*}" + name) or "").strip()


def _outings(tracks: list[Track]) -> list[list[Track]]:
    """Some apps begin a new track after each pause; others put a whole season's in one file."""
    outings: list[list[Track]] = []
    for track in tracks:
        before = outings[-1][-1] if outings else None
        if before and _activity(before) == _activity(track) and abs(_break_s(before, track)) <= _LONGEST_BREAK_S:
            outings[-1].append(track)
        else:
            outings.append([track])
    return outings


def _break_s(before: Track, after: Track) -> float:
    return float(np.fmin.reduce(after.samples.unix_s) - np.fmax.reduce(before.samples.unix_s))
