"""Raw samples, unsorted and with whatever junk the device wrote, into a clean Workout. Every reader ends here."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from wearable_vo2.errors import UnreadableError
from wearable_vo2.limits import MAX_SAMPLES, MAX_WORKOUT_DAYS
from wearable_vo2.readers import climate, distance
from wearable_vo2.readers.sensors import NO_SENSORS, Sensors
from wearable_vo2.readers.sports import Activity, evident_sport
from wearable_vo2.sports import RUNNING, WALKING
from wearable_vo2.workout import UNKNOWN_SPORT, Series, Workout

Channel = Literal[
    "hr_bpm",
    "speed_mps",
    "distance_m",
    "altitude_m",
    "cadence_rpm",
    "power_w",
    "temperature_c",
    "latitude_deg",
    "longitude_deg",
]

_DAY_S = 86_400

_POSSIBLE: dict[Channel, tuple[float, float]] = {
    "hr_bpm": (20, 254),
    "speed_mps": (0, 65),
    "distance_m": (0, 2e7),
    "altitude_m": (-499, 9000),
    "cadence_rpm": (0, 254),
    "power_w": (0, 3000),
    "temperature_c": (-60, 70),
    "latitude_deg": (-90, 90),
    "longitude_deg": (-180, 360),
}
_POSSIBLE_UNIX_S = (_DAY_S, 7_258_118_400)  # 1970 to 2200
_LARGEST_UTC_OFFSET_S = 14 * 3600
_MOST_STRIDES_RPM = {RUNNING.name: 125, WALKING.name: 92}
_LEAST_STRETCH_SHARE = 0.02


class Samples(NamedTuple):
    """Channels as recorded, each as long as `unix_s`, with NaN for what is missing. Times may repeat or run back."""

    unix_s: Series
    channels: Mapping[Channel, Series]

    def select(self, rows: "np.typing.NDArray[np.bool_ | np.intp] | slice") -> "Samples":
        return Samples(self.unix_s[rows], {name: values[rows] for name, values in self.channels.items()})


def joined(parts: Sequence[Samples]) -> Samples:
    """Samples from several stretches, or from sensors that each have their own times, as one."""
    if len(parts) == 1:
        return parts[0]
    check_sample_count(sum(len(part.unix_s) for part in parts))
    names = dict.fromkeys(name for part in parts for name in part.channels)
    return Samples(
        np.concatenate([np.empty(0), *(part.unix_s for part in parts)]),
        {name: np.concatenate([_channel_or_gap(part, name) for part in parts]) for name in names},
    )


def check_sample_count(count: int) -> None:
    if count > MAX_SAMPLES:
        raise UnreadableError(f"more than the limit of {MAX_SAMPLES:,} samples in one file")


def build_workout(
    samples: Samples,
    activity: Activity,
    *,
    pauses_unix_s: Iterable[tuple[float, float]] = (),
    utc_offset_s: float | None = None,
    name: str = "",
    total_distance_m: float | None = None,
    sensors: Sensors = NO_SENSORS,
) -> Workout | None:
    """The workout that these samples make, or None if none of them has a time."""
    unix_s, channels = _in_time_order(Samples(samples.unix_s, _possible(samples.channels)))
    if not len(unix_s):
        return None
    time_s = unix_s - unix_s[0]
    odometer_m, speed_mps = channels.get("distance_m"), channels.get("speed_mps")
    positions = channels.get("latitude_deg"), channels.get("longitude_deg")
    if odometer_m is None:
        distance_m = distance.without_odometer(time_s, speed_mps, *positions)
    else:
        distance_m, has_leapt = distance.from_odometer(time_s, odometer_m)
        total_distance_m = None if has_leapt else total_distance_m
        if speed_mps is None:  # wanted where the odometer proves to be only drawn straight between lap totals
            speed_mps = distance.speed_along_track(time_s, float(np.fmax.reduce(distance_m)), *positions)
    cadence_rpm = channels.get("cadence_rpm")
    sport = activity.sport
    if sport == UNKNOWN_SPORT and distance_m is not None:
        sport = evident_sport(time_s, distance_m, cadence_rpm, "power_w" in channels, activity.unsaid)
    has_zone = utc_offset_s is not None and abs(utc_offset_s) <= _LARGEST_UTC_OFFSET_S
    return Workout(
        sport=sport,
        start_unix_s=float(unix_s[0]),
        time_s=time_s,
        utc_offset_s=round(utc_offset_s or 0) if has_zone else None,
        hr_bpm=channels.get("hr_bpm"),
        speed_mps=speed_mps,
        distance_m=distance_m,
        altitude_m=channels.get("altitude_m"),
        cadence_rpm=_strides_rpm(cadence_rpm, sport),
        power_w=channels.get("power_w"),
        temperature_c=channels.get("temperature_c"),
        pauses_s=_pauses_within(pauses_unix_s, float(unix_s[0]), float(unix_s[-1])),
        name=" ".join(name[:200].split()),
        total_distance_m=total_distance_m if 0 < (total_distance_m or 0) <= _POSSIBLE["distance_m"][1] else None,
        indoor=activity.indoor,
        assisted=activity.assisted,
        race=activity.race,
        hike=activity.hike,
        # A virtual ride's positions are those of the road that it imitates.
        normal_temperature_c=None if activity.indoor else _normal_temperature_c(unix_s, *positions),
        watch=sensors.watch,
        watch_id=sensors.watch_id,
        hr_sensor=sensors.hr_sensor if "hr_bpm" in channels else "",
        power_meter=sensors.power_meter if "power_w" in channels else "",
    )


def indoors_unless_located(activity: Activity, channels: Mapping[Channel, Series]) -> Activity:
    """In formats that hold positions whenever there are any, a run or walk with a pace but none was on a treadmill.

    Heart rate alone says nothing: a strap or band may have been worn beside the watch that recorded the track.
    """

    def has(name: Channel) -> bool:
        return name in channels and bool((np.abs(channels[name]) > 0).any())

    on_foot = activity.sport in _MOST_STRIDES_RPM
    on_treadmill = on_foot and not has("latitude_deg") and (has("distance_m") or has("speed_mps"))
    return activity._replace(indoor=True) if on_treadmill else activity


def _strides_rpm(cadence_rpm: Series | None, sport: str) -> Series | None:
    """On foot, the cadence of one foot, where some apps count both."""
    if cadence_rpm is None or sport not in _MOST_STRIDES_RPM:
        return cadence_rpm
    counts_steps = 2 * np.count_nonzero(cadence_rpm > _MOST_STRIDES_RPM[sport]) > np.count_nonzero(cadence_rpm > 0)
    return cadence_rpm / 2 if counts_steps else cadence_rpm


def _normal_temperature_c(unix_s: Series, latitude_deg: Series | None, longitude_deg: Series | None) -> float | None:
    """Halfway through the track, since its first positions may be those of wherever the watch was last used."""
    if latitude_deg is None or longitude_deg is None:
        return None
    halfway = len(unix_s) // 2
    if not abs(latitude_deg.item(halfway) * longitude_deg.item(halfway)) > 0:
        (fixed,) = distance.has_fix(latitude_deg, longitude_deg).nonzero()
        if not len(fixed):
            return None
        halfway = fixed[len(fixed) // 2]
    return climate.normal_temperature_c(latitude_deg.item(halfway), longitude_deg.item(halfway), unix_s.item(halfway))


def _channel_or_gap(samples: Samples, name: Channel) -> Series:
    return samples.channels[name] if name in samples.channels else np.full(len(samples.unix_s), np.nan)


def _possible(channels: Mapping[Channel, Series]) -> dict[Channel, Series]:
    """Without impossible values, and without channels that hold only gaps and zeros, as an absent sensor's do."""
    kept = {}
    for name, values in channels.items():
        lowest, highest = _POSSIBLE[name]
        least, most = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
        if least < lowest or most > highest:
            values = np.where((values >= lowest) & (values <= highest), values, np.nan)
            least, most = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
        if least < 0 or most > 0:
            kept[name] = values
    return kept


def _in_time_order(samples: Samples) -> Samples:
    unix_s = samples.unix_s
    earliest, latest = _POSSIBLE_UNIX_S
    steps_s = unix_s[1:] - unix_s[:-1]
    is_unbroken = len(steps_s) and steps_s.min() > 0 and steps_s.max() < _DAY_S
    if is_unbroken and earliest < unix_s[0] < latest and unix_s[-1] - unix_s[0] <= MAX_WORKOUT_DAYS * _DAY_S:
        return samples
    timed = np.flatnonzero((unix_s > earliest) & (unix_s < latest))
    order = timed[unix_s[timed].argsort(kind="stable")]
    if len(order) and unix_s[order[-1]] - unix_s[order[0]] > _DAY_S:
        order = order[_without_strays(unix_s[order])]
    unix_s, channels = _one_for_each_time(samples.select(order))
    return Samples(unix_s, channels if len(order) == len(samples.unix_s) else _possible(channels))


def _without_strays(unix_s: Series) -> "np.typing.NDArray[np.bool_]":
    """Leave out what a wrong clock put days away from the rest."""
    stretch = np.append(0, (np.diff(unix_s) > _DAY_S).cumsum())
    sizes = np.bincount(stretch)
    kept = sizes[stretch] > _LEAST_STRETCH_SHARE * sizes.max()
    if np.ptp(unix_s[kept]) > MAX_WORKOUT_DAYS * _DAY_S and 2 * sizes.max() > len(unix_s):
        kept = stretch == sizes.argmax()
    if np.ptp(unix_s[kept]) > MAX_WORKOUT_DAYS * _DAY_S:
        raise UnreadableError(f"longer than the limit of {MAX_WORKOUT_DAYS} days for one workout")
    return np.asarray(kept)


def _one_for_each_time(samples: Samples) -> Samples:
    """Samples that share a time become one, with the last value that each channel has among them."""
    is_last = np.diff(samples.unix_s, append=np.inf) > 0
    if is_last.all():
        return samples
    merged = samples.select(is_last)
    row = is_last.cumsum() - is_last
    for name, values in samples.channels.items():
        present = ~np.isnan(values)
        merged.channels[name][row[present]] = values[present]
    return merged


def _pauses_within(
    pauses_unix_s: Iterable[tuple[float, float]], first_s: float, last_s: float
) -> tuple[tuple[float, float], ...]:
    """In order, not overlapping, and counted from the first sample."""
    pauses, reached_s = [], first_s
    for start_s, end_s in sorted(pauses_unix_s):
        start_s, end_s = max(start_s, reached_s), min(end_s, last_s)
        if end_s > start_s:
            pauses.append((start_s - first_s, end_s - first_s))
            reached_s = end_s
    return tuple(pauses)
