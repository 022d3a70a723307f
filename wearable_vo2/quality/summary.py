"""All that is kept of a workout once it has been read. It needs no profile, so it can be cached."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wearable_vo2.method.filters import Filters, MinuteRules
from wearable_vo2.quality import movement, pulse
from wearable_vo2.quality.bests import best_efforts
from wearable_vo2.quality.reasons import Drop
from wearable_vo2.quality.timeline import STEP_S, Timeline, minute_means, recorded_seconds, resample
from wearable_vo2.quality.work import grades
from wearable_vo2.sports import SPORTS, Sport
from wearable_vo2.workout import HrSensor, Series, Workout

SEGMENT_S = 60
SEGMENT = np.dtype(
    [
        ("start_s", "f4"),  # since the workout began; minutes wholly inside a pause are left out
        ("hr_bpm", "f4"),
        ("speed_mps", "f4"),
        ("power_w", "f4"),
        ("grade", "f4"),
        ("work", "f4"),  # these three: see Movement
        ("climb", "f4"),
        ("unsteadiness", "f4"),
        ("drop", "u1"),  # a Drop, as far as it can be told without a profile
        ("hr_jumps", "?"),  # these two: see Pulse
        ("near_cadence", "?"),
        ("padding", "u1"),  # named, so that it is zeroed and copied like the rest
    ],
    align=True,
)
Segments = NDArray[np.void]

_SHIPPED = Filters()
_START_S = 5  # some sensors need a moment to give a reading
_LOWEST_GROUND_M, _HIGHEST_GROUND_M = -450, 6000


class Summary(NamedTuple):
    sport: str
    start_unix_s: float
    utc_offset_s: int | None
    name: str
    duration_s: float  # without pauses
    elapsed_s: float
    samples: int
    distance_m: float | None
    ascent_m: float | None
    mean_hr_bpm: float | None
    start_hr_bpm: float | None  # in the first seconds, before the work can show in it
    peak_hr_bpm: float | None  # the highest clean, sustained heart rate
    mean_power_w: float | None
    altitude_m: float | None
    temperature_c: float | None  # of the air: from the weather, else estimated from the device's thermometer
    normal_temperature_c: float | None  # this and the next six are the Workout's
    watch: str
    watch_id: str
    hr_sensor: HrSensor
    power_meter: str
    race: bool
    hike: bool
    shows_strides: bool  # its cadence is a runner's
    indoor: bool
    assisted: bool
    estimated_power: bool
    packed_segments: bytes  # as bytes, so that a summary is only plain values
    packed_efforts: bytes

    @property
    def segments(self) -> Segments:
        return np.frombuffer(self.packed_segments, SEGMENT)


def summarise(workout: Workout, filters: Filters = _SHIPPED) -> Summary:
    """Other sports never count, and are cut into minutes as runs so that their copies can be matched."""
    rules, sports = filters.minutes, filters.sports
    sport = sports.named(workout.sport) if workout.sport in SPORTS else sports.running
    recorded_s = recorded_seconds(workout)
    with np.errstate(all="ignore"):  # a damaged file can hold any number, and the filter drops those minutes
        line = resample(workout, recorded_s)
        segments, peak_hr_bpm = _cut(line, sport, rules)
        ascent_m = SEGMENT_S * float(np.maximum(segments["grade"], 0).dot(segments["speed_mps"]))
        return Summary(
            sport=workout.sport,
            start_unix_s=workout.start_unix_s,
            utc_offset_s=workout.utc_offset_s,
            name=workout.name,
            duration_s=float(recorded_s.sum()),
            elapsed_s=float(workout.time_s[-1]),
            samples=len(workout.time_s),
            distance_m=_distance_m(workout),
            ascent_m=None if workout.altitude_m is None else _finite(ascent_m),
            mean_hr_bpm=_mean(workout.hr_bpm, recorded_s),
            start_hr_bpm=_finite(line.hr_bpm[_START_S // STEP_S]),
            peak_hr_bpm=peak_hr_bpm,
            mean_power_w=_mean(workout.power_w, recorded_s),
            altitude_m=_altitude_m(workout, recorded_s),
            temperature_c=_air_temperature_c(workout, recorded_s, sport, rules),
            normal_temperature_c=workout.normal_temperature_c,
            watch=workout.watch,
            watch_id=workout.watch_id,
            hr_sensor=workout.hr_sensor,
            power_meter=workout.power_meter,
            race=workout.race,
            hike=workout.hike,
            shows_strides=movement.shows_strides(line, rules),
            indoor=workout.indoor,
            assisted=workout.assisted,
            estimated_power=workout.estimated_power,
            packed_segments=segments.tobytes(),
            packed_efforts=best_efforts(workout, line, rules, filters.efforts),
        )


def _cut(line: Timeline, sport: Sport, rules: MinuteRules) -> tuple[Segments, float | None]:
    """The minutes, and the clean peak of heart rate if there is one."""
    speed_mps = np.fmax(line.speed_mps, 0) * line.recording
    grade = grades(line.altitude_m, speed_mps, rules)
    moved = movement.of_minutes(line, speed_mps, grade, sport, rules)
    heart = pulse.of_minutes(line, moved.work_by_step, sport.on_foot, rules)
    minute_speed_mps, minute_grade = minute_means(speed_mps), minute_means(grade)
    columns = {
        "start_s": line.minute_starts_s,
        "hr_bpm": heart.hr_bpm,
        "speed_mps": minute_speed_mps,
        "power_w": minute_means(line.power_w),
        "grade": minute_grade,
        "work": moved.work,
        "climb": moved.climb,
        "unsteadiness": moved.unsteadiness,
        "hr_jumps": heart.jumps,
        "near_cadence": heart.near_cadence,
    }
    segments = np.zeros(len(minute_grade), SEGMENT)
    for name, values in columns.items():
        segments[name] = values

    faults = moved.faults | heart.faults | {Drop.WARM_UP: line.minute_starts_s < rules.warm_up_s}
    drops = segments["drop"]
    for drop in sorted(faults, reverse=True):
        drops[faults[drop]] = drop.value
    peak_bpm = pulse.clean_peak_bpm(line, heart, rules)
    judged = line.judged_minutes()
    return segments if judged.all() else segments[judged], peak_bpm


def _distance_m(workout: Workout) -> float | None:
    if workout.total_distance_m or workout.distance_m is None:
        return workout.total_distance_m
    return _finite(float(np.fmax.reduce(workout.distance_m)))


def _altitude_m(workout: Workout, recorded_s: Series) -> float | None:
    """An altitude that never moves is a placeholder or a stuck altimeter."""
    if workout.altitude_m is None or not np.fmax.reduce(workout.altitude_m) > np.fmin.reduce(workout.altitude_m):
        return None
    mean_m = _mean(workout.altitude_m, recorded_s)
    return mean_m if mean_m is not None and _LOWEST_GROUND_M < mean_m < _HIGHEST_GROUND_M else None


def _air_temperature_c(workout: Workout, recorded_s: Series, sport: Sport, rules: MinuteRules) -> float | None:
    if workout.air_temperature_c is not None and not workout.indoor:
        return workout.air_temperature_c
    reading_c = _mean(workout.temperature_c, recorded_s)
    if reading_c is None or not sport.on_foot:
        return reading_c
    return (reading_c - rules.skin_share * rules.skin_c) / (1 - rules.skin_share)


def _mean(channel: Series | None, seconds: Series) -> float | None:
    if channel is None:
        return None
    total = np.einsum("i,i", channel, seconds)  # not `dot`, which starts threads on long workouts
    if math.isnan(total):
        present = ~np.isnan(channel)
        seconds = seconds[present]
        total = np.einsum("i,i", channel[present], seconds)
    return _finite(total / seconds.sum())


def _finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
