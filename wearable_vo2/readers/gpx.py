"""GPX tracks, with the heart rate and other channels that devices add as extensions."""

import numpy as np

from wearable_vo2.readers.reading import Reading
from wearable_vo2.readers.samples import Samples, build_workout, joined
from wearable_vo2.readers.sensors import Sensors, watch_named
from wearable_vo2.readers.sports import Activity, activity_named, activity_titled
from wearable_vo2.readers.xml_points import Dialect, Track, parse
from wearable_vo2.workout import Workout


def _spellings(*names: str) -> list[str]:
    """No standard names an extension: "heart rate" is written heartrate, HeartRate, heartRate, heart_rate and more."""
    cased = (own for name in names for own in (name, name.title(), name[0] + name.title()[1:], name.upper()))
    return list(dict.fromkeys(own.replace(" ", joint) for own in cased for joint in ("", "_", "-")))


_GPX = Dialect(
    root="gpx",
    workout="trk",
    segment="trkseg",
    point="trkpt",
    attributes={"latitude_deg": b"lat", "longitude_deg": b"lon"},
    columns={
        "time": ["time"],
        "altitude_m": _spellings("ele"),
        "speed_mps": _spellings("speed"),
        "distance_m": _spellings("distance"),
        "hr_bpm": _spellings("hr", "heart rate", "heart rate bpm", "bpm", "pulse"),
        "cadence_rpm": _spellings("cad", "cadence", "run cadence"),
        "power_w": _spellings("power", "power in watts", "watts"),
        "temperature_c": _spellings("atemp", "temp", "temperature"),
    },
)
_LONGEST_BREAK_S = 1800


def read(content: bytes) -> Reading:
    document = parse(content, _GPX)
    creator = document.root.get("creator", "")
    if creator == "Apple Health Export" and not any("hr_bpm" in track.samples.channels for track in document.tracks):
        return Reading(why_empty="an Apple Health route; give the whole export (export.zip), which has the heart rate")
    sensors = Sensors(watch_named(creator))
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
    return build_workout(
        joined([track.samples for track in tracks]),
        _activity(tracks[0]),
        utc_offset_s=tracks[0].utc_offset_s,
        name=_text(tracks[0], "name"),
        sensors=sensors,
    )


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
