"""A workout's sport: from the many names that devices and services have for it or, failing that, from its speed."""

import re
from typing import NamedTuple

import numpy as np

from wearable_vo2.sports import CYCLING, RUNNING
from wearable_vo2.workout import UNKNOWN_SPORT, Workout


class Activity(NamedTuple):
    sport: str = UNKNOWN_SPORT
    indoor: bool = False
    assisted: bool = False
    hike: bool = False
    race: bool = False


_STRAVA_CODES = {"1": "ride", "4": "hike", "9": "run", "10": "walk", "16": "swim", "17": "virtual ride", "18": "ebike"}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_INDOOR = re.compile(r"\b(indoor|treadmill|virtual|trainer|spin|stationary|laufband)")
_ASSISTED = re.compile(r"\b(e ?(bike|biking|mtb|mountain)|electric|pedelec)")
# The first match wins, so that "treadmill walking" is a walk and "motor biking" no ride.
_SPORT_WORDS = {
    "walking": r"walk(ing)?",
    "hiking": r"hik(e|ing)",
    "swimming": r"swim(ming)?",
    "skiing": r"ski(ing)?",
    "rowing": r"row(ing)?",
    "motorcycling": r"motor ?(bike|biking|cycle|cycling)",
    "riding": r"horse(back)?",
    "handcycling": r"hand ?cycl(e|ing)",
    "other": r"\w*(skat|kayak|canoe|paddl|snow|surfing|sail|climb|golf|soccer|tennis|yoga|wheelchair|elliptical)\w*",
    RUNNING.name: r"(trail|virtual|indoor)?run(ning)?|jog(ging)?|treadmill|lauf(en|band)?|hardlopen|correr|corsa",
    CYCLING.name: r"(virtual|ebike)?ride|(bi|indoor)?cycl(e|ing)|(e|road|mountain)?bik(e|ing)|e?mtb|cyclocross|gravel"
    r"|spin(ning)?|pedelec|radfahren|fietsen|ciclismo",
}

_PACE_STEP_S = 20
_LEAST_MOVING_STEPS = 30
_RUNNING_MPS = (1.9, 4.5)
_WIDEST_RUNNING_SPREAD = 0.2
_FASTEST_RUNNING_MPS = 6.0


def activity_named(name: str) -> Activity:
    """Read `Run`, `trail_running`, `EBikeRide`, `ROAD_BIKING` or Strava's code `9`. Other names are unknown."""
    words = " ".join(_WORD.findall(_STRAVA_CODES.get(name.strip(), name[:100]))).lower()
    for sport, pattern in _SPORT_WORDS.items():
        if re.search(rf"\b({pattern})\b", words):
            return Activity(sport, bool(_INDOOR.search(words)), bool(_ASSISTED.search(words)))
    return Activity()


def activity_titled(title: str) -> Activity:
    """Apps end their titles with the sport, as in "Morning Run". "Run errands by bike and train" could be anything."""
    activity = activity_named(title)
    return activity if activity.sport == activity_named(title.strip().rpartition(" ")[2]).sport else Activity()


def evident_sport(workout: Workout) -> str:
    """A run if the pace is a runner's and steadier than a slow ride's; a ride if too fast for one, and with power."""
    if workout.distance_m is None:
        return UNKNOWN_SPORT
    known = ~np.isnan(workout.distance_m)
    at_steps_m = np.interp(
        np.arange(0, workout.time_s[-1], _PACE_STEP_S), workout.time_s[known], workout.distance_m[known]
    )
    speeds_mps = np.diff(at_steps_m) / _PACE_STEP_S
    moving_mps = np.sort(speeds_mps[speeds_mps > 1])
    if len(moving_mps) < _LEAST_MOVING_STEPS:
        return UNKNOWN_SPORT
    slow, usual, fast, fastest = (moving_mps[int(share * len(moving_mps))] for share in (0.25, 0.5, 0.75, 0.95))
    is_steady = fast - slow < _WIDEST_RUNNING_SPREAD * usual and fastest < _FASTEST_RUNNING_MPS
    if is_steady and _RUNNING_MPS[0] <= usual <= _RUNNING_MPS[1]:
        return RUNNING.name
    return CYCLING.name if usual > _FASTEST_RUNNING_MPS and workout.power_w is not None else UNKNOWN_SPORT
