"""One simulated workout: the effort planned, the ground covered, the body's answer, the watch's noise and faults."""

from datetime import UTC, datetime
from typing import Literal, get_args

import numpy as np
from numpy.random import Generator

from wearable_vo2.readers.distance import steps_m
from wearable_vo2.simulation import physiology
from wearable_vo2.simulation.recording import ATHLETE, NO_GEAR, OPEN_SEA, Gear, Place, Recording, SimulatedAthlete
from wearable_vo2.workout import Series

Kind = Literal["easy", "tempo", "long", "intervals", "hills", "stops", "indoor", "stroll", "hike"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Fault = Literal["cadence lock", "dry strap", "reads low", "frozen", "dropouts", "no heart rate", "gps jump"]
FAULTS: tuple[Fault, ...] = get_args(Fault)

_START = datetime(2025, 5, 1, 7, tzinfo=UTC)
_NOUNS = {"running": "run", "cycling": "ride", "walking": "walk"}
_STEADY_RESERVE: dict[Kind, float] = {"tempo": 0.82, "long": 0.66, "hills": 0.73, "stroll": 0.45}
_STEEPEST_GRADE: dict[Kind, float] = {"hills": 0.06, "hike": 0.12, "indoor": 0.0}
_EASY_RESERVE = 0.68
_WALKING_RESERVE_LESS = 0.18
_FASTEST_WALK_MPS = 1.8
_HIKING_COST = 1.25  # times a walk's, for the pack and the rough ground
_WARM_UP_S = 480
_STOP_S = 50
_STOP_EVERY_S = 660
_LAP_RADIUS_M = 700
_JUMP_M = 400
_M_PER_DEGREE = 111_200


def simulate(
    sport: str = "running",
    start: datetime = _START,
    vo2max: float = 48.0,
    kind: Kind = "easy",
    fault: Fault | None = None,
    *,
    minutes: float = 40,
    step_s: int = 1,
    athlete: SimulatedAthlete = ATHLETE,
    gear: Gear = NO_GEAR,
    place: Place = OPEN_SEA,
    seed: int = 0,
) -> Recording:
    """A run, ride or walk by an athlete who has exactly this VO2max that day. A `start` with no zone is in UTC."""
    random = np.random.default_rng(seed)
    time_s = np.arange(round(60 * minutes) + 1.0)
    is_ride, is_walk = sport == "cycling", sport == "walking"
    is_outdoors = kind != "indoor" and not (is_ride and gear.trainer)
    pauses_s = _stops_s(time_s[-1]) if kind == "stops" else ()
    moving = np.ones(len(time_s), bool)
    for start_s, end_s in pauses_s:
        moving[int(start_s) + 1 : int(end_s) + 1] = False

    reserve = _planned_reserve(kind, time_s) + random.normal(0, 0.015) + _wander(random, time_s, 0.012, 90)
    cost = physiology.oxygen_cost(sport, reserve - _WALKING_RESERVE_LESS * is_walk, vo2max) * moving
    grade = _grade(kind, time_s, random) * is_outdoors
    power_w = physiology.cycling_power_w(cost, athlete.weight_kg)
    if is_ride:
        speed_mps = 1.55 * np.cbrt(power_w) * np.exp(-9 * grade)  # roughly: nothing is estimated from it
    else:
        cost_per_mps = physiology.cost_per_mps(sport, grade) * (_HIKING_COST if kind == "hike" else 1)
        speed_mps = np.minimum(cost / cost_per_mps, _FASTEST_WALK_MPS if is_walk else np.inf)
        cost = speed_mps * cost_per_mps
    distance_m = speed_mps.cumsum() - speed_mps[0]
    hr_bpm = physiology.heart_rate_bpm(sport, cost, vo2max, athlete) + _wander(random, time_s, 1.2, 6)
    usual_rpm = 86 if is_ride else 36 + 15 * speed_mps if is_walk else 74 + 3.5 * speed_mps
    cadence_rpm = usual_rpm + _wander(random, time_s, 0.8, 12)
    altitude_m = 120 + (grade * speed_mps).cumsum() + _wander(random, time_s, 0.15, 20)
    latitude_deg, longitude_deg = _positions_deg(place, distance_m, time_s, random)

    kept = (moving | np.append(moving[1:], True)) & (time_s % step_s == 0)
    recording = Recording(
        sport=sport,
        start=start if start.tzinfo else start.replace(tzinfo=UTC),
        name=f"Simulated {_NOUNS[sport]}: {kind}",
        time_s=time_s[kept],
        hr_bpm=(gear.hr_reads * hr_bpm[kept]).round(),
        speed_mps=(speed_mps * (1 + _wander(random, time_s, 0.015, 5)))[kept],
        distance_m=distance_m[kept],
        cadence_rpm=cadence_rpm[kept].round(),
        altitude_m=altitude_m[kept] if is_outdoors else None,
        power_w=(gear.power_reads * power_w * random.normal(1, 0.05, len(time_s)))[kept].round() if is_ride else None,
        latitude_deg=latitude_deg[kept] if is_outdoors else None,
        longitude_deg=longitude_deg[kept] if is_outdoors else None,
        pauses_s=pauses_s,
        indoor=not is_outdoors,
        athlete=athlete,
        vendor_vo2max=vo2max,
        gear=gear,
        hike=kind == "hike",
    )
    return _with_fault(recording, fault) if fault else recording


def _planned_reserve(kind: Kind, time_s: Series) -> Series:
    """The share of heart-rate reserve aimed at in each second."""
    since_warm_up_s = time_s - _WARM_UP_S
    if kind == "intervals":
        reserve = np.where(since_warm_up_s % 420 < 240, 0.93, 0.6)
    else:
        reserve = np.full(len(time_s), _STEADY_RESERVE.get(kind, _EASY_RESERVE))
    return np.where(since_warm_up_s < 0, 0.64, reserve)


def _stops_s(end_s: float) -> tuple[tuple[float, float], ...]:
    starts_s = np.arange(_STOP_EVERY_S, end_s - 2 * _STOP_S, _STOP_EVERY_S).tolist()
    return tuple((start_s, start_s + _STOP_S) for start_s in starts_s)


def _grade(kind: Kind, time_s: Series, random: Generator) -> Series:
    steepest = _STEEPEST_GRADE.get(kind, 0.01)
    return steepest * np.sin(2 * np.pi * (time_s / random.uniform(500, 800) + random.random()))


def _positions_deg(place: Place, distance_m: Series, time_s: Series, random: Generator) -> tuple[Series, Series]:
    angle = distance_m / _LAP_RADIUS_M
    north_m = _LAP_RADIUS_M * np.sin(angle) + _wander(random, time_s, 1.5, 15)
    east_m = _LAP_RADIUS_M * np.cos(angle) + _wander(random, time_s, 1.5, 15)
    (degree_m,) = steps_m(place.latitude_deg + np.array([-1.0, 0]), np.array([0, 1.0]))
    return place.latitude_deg + north_m / degree_m.imag, place.longitude_deg + east_m / degree_m.real


def _wander(random: Generator, time_s: Series, size: float, period_s: float) -> Series:
    """Noise that changes over about this period."""
    knots_s = np.arange(0, time_s[-1] + period_s, period_s)
    return np.interp(time_s, knots_s, random.normal(0, size, len(knots_s)))


def _with_fault(recording: Recording, fault: Fault) -> Recording:
    time_s, bpm = recording.time_s, recording.hr_bpm
    progress = time_s / time_s[-1]
    if fault == "gps jump":
        return _with_gps_jump(recording)
    if fault == "no heart rate" or bpm is None:
        return recording._replace(hr_bpm=None)
    faulty_bpm = {
        "cadence lock": np.where(progress > 0.25, 2 * recording.cadence_rpm + np.sin(time_s / 9), bpm),
        "dry strap": np.minimum(bpm + 40 * ((720 - time_s) / 15).clip(0, 1), 220),
        "reads low": np.where(progress < 0.55, 0.7 * bpm, bpm),
        "frozen": np.where(time_s > 120, np.interp(120, time_s, bpm), bpm),
        "dropouts": np.where(time_s % 150 < 45, np.nan, bpm),
    }[fault]
    return recording._replace(hr_bpm=faulty_bpm.round())


def _with_gps_jump(recording: Recording) -> Recording:
    """Halfway through, the position leaps north and the watch counts the leap as distance."""
    has_jumped = recording.time_s > recording.time_s[-1] / 2
    latitude_deg = recording.latitude_deg
    return recording._replace(
        distance_m=recording.distance_m + _JUMP_M * has_jumped,
        latitude_deg=None if latitude_deg is None else latitude_deg + _JUMP_M / _M_PER_DEGREE * has_jumped,
    )
