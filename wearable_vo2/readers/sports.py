"""A workout's sport: from the many names that devices and services have for it or, failing that, from its speed."""

import re
from typing import NamedTuple

import numpy as np

from wearable_vo2.arrays import median
from wearable_vo2.sports import CYCLING, RUNNING, WALKING
from wearable_vo2.workout import UNKNOWN_SPORT, Series


class Activity(NamedTuple):
    sport: str = UNKNOWN_SPORT
    indoor: bool = False
    assisted: bool = False
    hike: bool = False
    race: bool = False
    unsaid: bool = False  # the file has no word for its sport, not even "other"


_STRAVA_CODES = {"1": "ride", "4": "hike", "9": "run", "10": "walk", "16": "swim", "17": "virtual ride", "18": "ebike"}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_INDOOR = re.compile(r"\b(indoor|treadmill|virtual|trainer|spin|stationary|laufband)")
_ASSISTED = re.compile(r"\b(e ?(bike|biking|mtb|mountain)|electric|pedelec)")
_RACE = re.compile(r"\b(race|wettkampf|wedstrijd)\b", re.IGNORECASE)
# Poles, like a pack or rough ground, raise the pulse at a given pace.
_HIKES = r"hik(e|ing)|trek(king)?|ruck(ing)?|backpacking|nordic walk(ing)?|wander(n|ung)|randonn|senderismo|escursione"
# The first match wins, so that "treadmill walking" is a walk and "motor biking" no ride.
_SPORT_WORDS = {
    "swimming": r"swim(ming)?",
    "skiing": r"ski(ing)?",
    "rowing": r"row(ing)?",
    "motorcycling": r"motor ?(bike|biking|cycle|cycling)",
    "riding": r"horse(back)?",
    "handcycling": r"hand ?(cycl|bik)(e|ing)",
    "other": r"\w*(skat|kayak|canoe|paddl|snow|surfing|sail|climb|golf|soccer|tennis|yoga|wheelchair|elliptical)\w*"
    r"|aqua\w*|water (running|jogging|walking)",
    WALKING.name: rf"walk(ing)?|gehen|spazier\w+|wandel\w+|marche|caminar|caminata|camminata|{_HIKES}",
    RUNNING.name: r"(trail|virtual|indoor|ultra)?run(ning)?|jog(ging)?|treadmill|lauf(en|band)?|hardlopen|correr|corsa",
    CYCLING.name: r"(virtual|ebike)?ride|(bi|indoor)?cycl(e|ing)|(e|road|mountain)?bik(e|ing)|e?mtb|cyclocross|gravel"
    r"|spin(ning)?|pedelec|radfahren|fietsen|ciclismo",
}

_PACE_STEP_S = 20
_LEAST_MOVING_STEPS = 30
_MOVING_MPS = 0.6
_WALKING_MPS, _RUNNING_MPS = (1.0, 1.7), (1.9, 4.5)
_WALKING_CADENCE = (42, 68, 95, 136)  # from, to in strides a minute; from, to in steps
_WIDEST_SPREAD = 0.2
_FASTEST_RUNNING_MPS = 6.0


def activity_named(name: str) -> Activity:
    """Read `Run`, `trail_running`, `EBikeRide`, `ROAD_BIKING` or Strava's code `9`. Other names are unknown."""
    words = " ".join(_WORD.findall(_STRAVA_CODES.get(name.strip(), name[:100]))).lower()
    for sport, pattern in _SPORT_WORDS.items():
        if re.search(rf"\b({pattern})\b", words):
            is_hike = sport == WALKING.name and re.search(rf"\b({_HIKES})\b", words)
            flags = _INDOOR.search(words), _ASSISTED.search(words), is_hike, is_race(words)
            return Activity(sport, *map(bool, flags))
    return Activity(race=is_race(words), unsaid=not name.strip() or is_race(words))


def is_race(name: str) -> bool:
    return bool(_RACE.search(name))


def activity_titled(title: str) -> Activity:
    """Apps end their titles with the sport, as in "Morning Run". "Run errands by bike and train" could be anything."""
    activity = activity_named(title)._replace(race=False)  # "Race pace run" is none
    is_clear = UNKNOWN_SPORT != activity.sport == activity_named(title.strip().rpartition(" ")[2]).sport
    return activity if is_clear else Activity(unsaid=True)


def evident_sport(time_s: Series, distance_m: Series, cadence: Series | None, has_power: bool, unsaid: bool) -> str:
    """A run or walk if the pace is one's and steadier than a slow ride's; a ride if too fast for a run, and with power.

    TCX has no word for a walk, so a file that says "other" is one if both its pace and its cadence are a walker's.
    """
    known = ~np.isnan(distance_m)
    speeds_mps = np.diff(np.interp(np.arange(0, time_s[-1], _PACE_STEP_S), time_s[known], distance_m[known]))
    speeds_mps /= _PACE_STEP_S
    moving_mps = np.sort(speeds_mps[speeds_mps > _MOVING_MPS])
    if len(moving_mps) < _LEAST_MOVING_STEPS:
        return UNKNOWN_SPORT
    slow, usual, fast, fastest = (moving_mps[int(share * len(moving_mps))] for share in (0.25, 0.5, 0.75, 0.95))
    is_steady = fast - slow < _WIDEST_SPREAD * usual and fastest < _FASTEST_RUNNING_MPS
    if usual < _RUNNING_MPS[0]:
        if cadence is not None and (cadence > 0).any():
            walks = np.searchsorted(_WALKING_CADENCE, median(cadence[cadence > 0])) % 2 == 1
        else:
            walks = unsaid and _WALKING_MPS[0] <= usual <= _WALKING_MPS[1]
        return WALKING.name if walks and is_steady else UNKNOWN_SPORT
    if unsaid and is_steady and usual <= _RUNNING_MPS[1]:
        return RUNNING.name
    return CYCLING.name if unsaid and usual > _FASTEST_RUNNING_MPS and has_power else UNKNOWN_SPORT
