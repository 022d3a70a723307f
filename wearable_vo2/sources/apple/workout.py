"""One Apple workout, put together from its records and its route."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wearable_vo2.errors import UnreadableError
from wearable_vo2.readers import Reading
from wearable_vo2.readers.gpx import read_route
from wearable_vo2.readers.samples import Channel, Samples, build_workout, joined
from wearable_vo2.sources.apple import elements
from wearable_vo2.sources.apple.elements import Outline
from wearable_vo2.sources.apple.stream import RecordArray
from wearable_vo2.workout import Series, Workout

_CHANNELS: dict[str, dict[Channel, str]] = {
    "running": {"speed_mps": "RunningSpeed", "power_w": "RunningPower", "distance_m": "DistanceWalkingRunning"},
    "walking": {"distance_m": "DistanceWalkingRunning"},
    "cycling": {
        "speed_mps": "CyclingSpeed",
        "power_w": "CyclingPower",
        "cadence_rpm": "CyclingCadence",
        "distance_m": "DistanceCycling",
    },
}
_LEAST_ROUTE_SHARE = 0.5  # of the workout's time, for the route to stand in for the watch's own distance
_LONGEST_SAMPLE_S = 120
_APPLE_WATCH = re.compile(r"hardware:Watch(\d+,\d+)")
_STRAP = re.compile(r"\b(H7|H9|H10|HRM|TICKR|TRACKR|strap|Bluetooth Device)", re.IGNORECASE)


class Excerpt(NamedTuple):
    """All that an export holds of one workout."""

    xml: list[bytes]  # its element, and then any route that stood outside it
    records: dict[str, RecordArray]  # by type
    devices: dict[int, str]  # by their number in the records
    routes: list[bytes]  # GPX


def read(excerpt: Excerpt) -> Reading:
    parsed = [element for element in map(elements.parsed, excerpt.xml) if element is not None]
    if not (outline := elements.outline(parsed[0])):
        raise UnreadableError("a workout whose dates cannot be read")
    lacks_route = len(excerpt.routes) < sum(len(elements.route_files(element)) for element in parsed)
    damage = "its route is missing from the export" if lacks_route else ""
    route = joined([points for element in parsed for points in elements.inline_route(element)])
    try:
        route = joined([route, *map(read_route, excerpt.routes)])
    except UnreadableError as error:
        damage = f"its route cannot be read ({error})"
    route = _within(route, outline)
    parts = [Samples(np.array([outline.start_unix_s, outline.end_unix_s]), {}), route]
    covered_s = np.ptp(route.unix_s) if len(route.unix_s) else 0
    has_route = covered_s > _LEAST_ROUTE_SHARE * (outline.end_unix_s - outline.start_unix_s)
    kinds: dict[Channel, str] = {"hr_bpm": "HeartRate", **_CHANNELS.get(outline.activity.sport, {})}
    pulse_device = ""
    for channel, kind in kinds.items():
        if kind in excerpt.records and not (has_route and channel in ("speed_mps", "distance_m")):
            records = _finest(_from_one_device(excerpt.records[kind]))
            parts.append(_within(_samples(channel, records), outline))
            if channel == "hr_bpm":
                pulse_device = excerpt.devices[int(records["device"][0])]
                if _are_mostly_averages(records, outline):
                    damage = damage or "Apple Health has kept its heart rate only as averages over several minutes"
    workout = build_workout(
        joined(parts),
        outline.activity,
        pauses_unix_s=outline.pauses_unix_s,
        utc_offset_s=outline.utc_offset_s,
        total_distance_m=outline.distance_m,
    )
    if workout is None:
        return Reading(why_empty="a workout with no valid time")
    workout = replace(workout, air_temperature_c=outline.air_temperature_c)
    return Reading((_with_sensors(workout, outline.device, pulse_device),), damage=damage)


def _with_sensors(workout: Workout, own_device: str, pulse_device: str) -> Workout:
    """Health gives no serial numbers, and the names of its sources are often their owners'."""
    if model := _APPLE_WATCH.search(f"{pulse_device} {own_device}"):
        workout = replace(workout, watch=f"Apple Watch {model[1]}", watch_id=f"model {model[1]}")
    if _APPLE_WATCH.search(pulse_device):
        return replace(workout, hr_sensor="wrist")
    return replace(workout, hr_sensor="strap" if _STRAP.search(pulse_device) else "")


def _within(samples: Samples, outline: Outline) -> Samples:
    return samples.select((samples.unix_s >= outline.start_unix_s) & (samples.unix_s <= outline.end_unix_s))


def _from_one_device(records: RecordArray) -> RecordArray:
    """The phone and the watch both count the same steps."""
    return np.asarray(records[records["device"] == np.bincount(records["device"]).argmax()])


def _finest(records: RecordArray) -> RecordArray:
    """A record may be written twice, and one that sums up several minutes may stand beside those it sums up."""
    starts_unix_s = records["start_unix_s"]
    next_starts_unix_s = np.append(starts_unix_s, np.inf)[starts_unix_s.searchsorted(starts_unix_s, side="right")]
    holds_the_next = next_starts_unix_s + _LONGEST_SAMPLE_S / 2 < records["end_unix_s"]
    own = records[~(holds_the_next & (_spans_s(records) > _LONGEST_SAMPLE_S))]
    return np.asarray(own[np.unique(own["start_unix_s"], return_index=True)[1]])


def _are_mostly_averages(records: RecordArray, outline: Outline) -> bool:
    """Health condenses the samples of workouts that are some months old."""
    spans_s = _spans_s(records)
    return bool(2 * spans_s[spans_s > _LONGEST_SAMPLE_S].sum() > outline.end_unix_s - outline.start_unix_s)


def _spans_s(records: RecordArray) -> Series:
    return np.asarray(records["end_unix_s"] - records["start_unix_s"], float)


def _samples(channel: Channel, records: RecordArray) -> Samples:
    starts_unix_s, ends_unix_s = records["start_unix_s"].astype(float), records["end_unix_s"].astype(float)
    values = records["value"].astype(float)
    if channel == "distance_m":  # each record is the way covered between its start and its end
        return Samples(np.append(starts_unix_s[0], ends_unix_s), {channel: np.append(0, values.cumsum())})
    return Samples((starts_unix_s + ends_unix_s) // 2, {channel: values})
