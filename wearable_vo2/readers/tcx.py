"""Garmin's Training Center XML: one workout for each activity."""

import re

import numpy as np

from wearable_vo2.readers.reading import Reading
from wearable_vo2.readers.samples import build_workout, indoors_unless_located
from wearable_vo2.readers.sensors import GARMIN, Sensors, short_hash, watch_named, watch_numbered
from wearable_vo2.readers.sports import activity_named
from wearable_vo2.readers.xml_points import Dialect, Track, numbers, parse
from wearable_vo2.sports import WALKING
from wearable_vo2.workout import UNKNOWN_SPORT, Workout

_TCX = Dialect(
    root="TrainingCenterDatabase",
    workout="Activity",
    segment="Track",
    point="Trackpoint",
    attributes={},
    columns={
        "time": ["Time"],
        "latitude_deg": ["LatitudeDegrees"],
        "longitude_deg": ["LongitudeDegrees"],
        "altitude_m": ["AltitudeMeters"],
        "distance_m": ["DistanceMeters"],
        "hr_bpm": ["Value"],
        "cadence_rpm": ["RunCadence", "Cadence"],
        "speed_mps": ["Speed"],
        "power_w": ["Watts"],
    },
)


def read(content: bytes) -> Reading:
    document = parse(content, _TCX)
    if workouts := tuple(filter(None, map(_workout, document.tracks))):
        return Reading(workouts, damage=document.damage)
    if document.root.find("{*}Courses/{*}Course") is not None:
        return Reading(damage=document.damage, why_empty="a planned course, not a recorded workout", routine=True)
    return Reading(damage=document.damage, why_empty="a TCX file with no samples timed in ISO 8601 form")


def _workout(track: Track) -> Workout | None:
    activity = activity_named(track.element.get("Sport", ""))
    if activity.sport == UNKNOWN_SPORT:  # TCX has only Running, Biking and Other; Polar adds its own name for it
        named = activity_named(track.element.findtext("{*}Training/{*}Plan/{*}Name") or "")
        activity = named if named.sport == WALKING.name else activity
    return build_workout(
        track.samples,
        indoors_unless_located(activity, track.samples.channels),
        utc_offset_s=track.utc_offset_s,
        total_distance_m=_total_distance_m(track),
        sensors=_sensors(track),
    )


def _sensors(track: Track) -> Sensors:
    """Garmin's product number is the one in its FIT files, and so gives the same name."""
    name, serial, product = (
        (track.element.findtext("{*}Creator/{*}" + tag) or "").strip() for tag in ("Name", "UnitId", "ProductID")
    )
    watch = watch_named(name)
    if watch.startswith("Garmin ") and re.fullmatch("[1-9][0-9]{2,4}", product):
        watch = watch_numbered(GARMIN, int(product), watch)
    return Sensors(watch, short_hash(serial) if watch else "")


def _total_distance_m(track: Track) -> float | None:
    """Suunto leaves the last lap out of the laps, so the points' own distance comes first."""
    if "distance_m" in track.samples.channels and np.fmax.reduce(track.samples.channels["distance_m"]) > 0:
        return None
    laps_m = numbers([lap.text for lap in track.element.iterfind("{*}Lap/{*}DistanceMeters")])
    return float(sum(laps_m[np.isfinite(laps_m)].tolist()))
