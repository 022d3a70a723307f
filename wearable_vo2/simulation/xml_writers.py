"""A recording as GPX or TCX, with Garmin's extensions."""

import math
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from html import escape
from typing import Any

from wearable_vo2.simulation.recording import Recording

_GARMIN = "http://www.garmin.com/xmlschemas/"
_TRACK_POINT_EXTENSION = _GARMIN + "TrackPointExtension/v1"
_TCX_SPORTS = {"running": "Running", "cycling": "Biking", "walking": "Other"}
_DECIMALS = {
    "latitude_deg": 7,
    "longitude_deg": 7,
    "altitude_m": 1,
    "distance_m": 2,
    "speed_mps": 3,
    "hr_bpm": None,
    "cadence_rpm": None,
    "power_w": None,
}


def to_gpx(recording: Recording) -> bytes:
    """GPX has no place for speed, distance or the athlete. Without positions, points lie at 0, 0."""
    from gpxpy import gpx
    from lxml import etree

    segment = gpx.GPXTrackSegment()
    for moment, sample in _samples(recording):
        position = sample.get("latitude_deg", 0), sample.get("longitude_deg", 0)
        point = gpx.GPXTrackPoint(*position, elevation=sample.get("altitude_m"), time=moment)
        extension = etree.Element(f"{{{_TRACK_POINT_EXTENSION}}}TrackPointExtension")
        for name, channel in (("hr", "hr_bpm"), ("cad", "cadence_rpm"), ("power", "power_w")):
            if channel in sample:
                etree.SubElement(extension, f"{{{_TRACK_POINT_EXTENSION}}}{name}").text = str(sample[channel])
        point.extensions.append(extension)
        segment.points.append(point)
    track: Any = gpx.GPXTrack(recording.name)
    track.type = ("indoor_" if recording.indoor else "") + ("hiking" if recording.hike else recording.sport)
    track.segments.append(segment)
    document = gpx.GPX()
    document.creator = "wearable-vo2 simulator"
    document.nsmap["gpxtpx"] = _TRACK_POINT_EXTENSION
    document.tracks.append(track)
    return document.to_xml().encode()


def to_tcx(recording: Recording) -> bytes:
    on_foot, gear = recording.sport != "cycling", recording.gear
    sport = _TCX_SPORTS[recording.sport]
    creator = _wrapped("Name", escape(gear.watch)) + _wrapped("UnitId", gear.serial) if gear.watch else ""
    start = _utc_text(recording.start.astimezone(UTC))
    points = "\n".join(_trackpoint(moment, sample, on_foot) for moment, sample in _samples(recording))
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<TrainingCenterDatabase xmlns="{_GARMIN}TrainingCenterDatabase/v2" xmlns:ns3="{_GARMIN}ActivityExtension/v2">
<Activities><Activity Sport="{sport}"><Id>{start}</Id>
<Lap StartTime="{start}"><TotalTimeSeconds>{recording.timer_s:.0f}</TotalTimeSeconds>
<DistanceMeters>{recording.distance_m[-1]:.2f}</DistanceMeters><Calories>0</Calories>
<Intensity>Active</Intensity><TriggerMethod>Manual</TriggerMethod><Track>
{points}
</Track></Lap><Notes>{escape(recording.name)}</Notes>{_wrapped("Creator", creator)}</Activity></Activities>
</TrainingCenterDatabase>
""".encode()


def _trackpoint(moment: datetime, sample: dict[str, Any], on_foot: bool) -> str:
    def element(name: str, channel: str) -> str:
        return _wrapped(name, sample.get(channel, ""))

    position = element("LatitudeDegrees", "latitude_deg") + element("LongitudeDegrees", "longitude_deg")
    run_cadence = element("ns3:RunCadence", "cadence_rpm") if on_foot else ""
    extension = element("ns3:Speed", "speed_mps") + run_cadence + element("ns3:Watts", "power_w")
    parts = (
        _wrapped("Time", _utc_text(moment)),
        _wrapped("Position", position),
        element("AltitudeMeters", "altitude_m"),
        element("DistanceMeters", "distance_m"),
        _wrapped("HeartRateBpm", element("Value", "hr_bpm")),
        "" if on_foot else element("Cadence", "cadence_rpm"),
        _wrapped("Extensions", _wrapped("ns3:TPX", extension)),
    )
    return _wrapped("Trackpoint", "".join(parts))


def _wrapped(name: str, content: object) -> str:
    return "" if content == "" else f"<{name}>{content}</{name}>"


def _utc_text(moment: datetime) -> str:
    return moment.isoformat().replace("+00:00", "Z")


def _samples(recording: Recording) -> Iterator[tuple[datetime, dict[str, Any]]]:
    """Each sample's time, and the rounded values that it has."""
    start = recording.start.astimezone(UTC)
    columns = {name: values.tolist() for name in _DECIMALS if (values := getattr(recording, name)) is not None}
    for row, time_s in enumerate(recording.time_s.tolist()):
        values = {name: round(own[row], _DECIMALS[name]) for name, own in columns.items() if not math.isnan(own[row])}
        yield start + timedelta(seconds=time_s), values
