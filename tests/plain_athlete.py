"""An athlete whose workouts are straight lines, so that what is said of them can be worked out by hand."""

from datetime import UTC, date, datetime, time, timedelta

import numpy as np

from wearable_vo2 import Method, analyse
from wearable_vo2.facts import Facts
from wearable_vo2.intake import Logbook, LogEntry
from wearable_vo2.quality.summary import summarise
from wearable_vo2.settings import Settings
from wearable_vo2.workout import Workout

SHIPPED = Method()
FIRST_DAY = date(2024, 1, 1)
PROFILE = Facts(sex="male", age_years=35, weight_kg=70, height_cm=178, hr_max_bpm=190, hr_rest_bpm=50)


def day(number):
    return FIRST_DAY + timedelta(number)


def run(number, minutes=45, speed_mps=3.0, hr_bpm=(148, 152), **fields):
    """Heart rate goes evenly from its first value to its last, with the flicker of a live sensor."""
    time_s = np.arange(60.0 * minutes + 1)
    values = {
        "sport": "running",
        "start_unix_s": datetime.combine(day(number), time(7), UTC).timestamp(),
        "utc_offset_s": 0,
        "time_s": time_s,
        "hr_bpm": hr_bpm and np.linspace(*hr_bpm, len(time_s)) + np.sin(time_s * np.pi / 15),
        "speed_mps": np.full(len(time_s), speed_mps),
        "distance_m": speed_mps * time_s,
    }
    return Workout(**values | fields)


def ride(number, minutes=60, power_w=200.0, **fields):
    power = power_w and power_w + 5 * np.sin(np.arange(60 * minutes + 1) * np.pi / 5)
    return run(number, minutes, speed_mps=8.0, sport="cycling", power_w=power, **fields)


def walk(number, minutes=40, speed_mps=1.6, hr_bpm=(128, 132), **fields):
    return run(number, minutes, speed_mps, hr_bpm, sport="walking", **fields)


def analysis_of(workouts, profile=PROFILE, saved=(), in_files=(), method=SHIPPED, **settings):
    entries = [LogEntry(f"{position}.fit", summarise(each, method.filters)) for position, each in enumerate(workouts)]
    logbook = Logbook(entries, list(in_files), [])
    values = {name: value for name, value in profile._asdict().items() if value is not None}
    return analyse(logbook, settings=Settings(saved, **settings), method=method, **values)


def steady_runs(days=84, **fields):
    return [run(number, **fields) for number in range(0, days + 1, 2)]
