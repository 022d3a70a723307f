"""Distance covered, from whichever of odometer, speed and positions a file has."""

import numpy as np

from wearable_vo2.arrays import Flags, median
from wearable_vo2.workout import Series

_EARTH_RADIUS_M = 6_378_137.0
_EARTH_ECCENTRICITY_SQUARED = 0.00669438
_CHORD_S = 3.0
_LONGEST_SPEED_HOLD_S = 30
_SPEED_AGREEMENT = 0.05
_TRACK_AGREEMENT = 0.1
_LEAP_M, _LEAP_MPS = 2000, 100  # a lesser jump costs only its minute, and some odometers move a mile at a time
_LONGEST_WILD_S = 120
_M_PER_DEGREE = 111_200


def from_odometer(time_s: Series, readings_m: Series) -> tuple[Series, bool]:
    """From 0 and never falling, though the odometer may restart with each lap or read 0 for want of a value.

    Also whether it leapt, as one that was worked out from wild positions does. A leap adds no distance.
    """
    gains_m = readings_m[1:] - readings_m[:-1]
    if gains_m.min(initial=0) >= 0 and gains_m.max(initial=0) < _LEAP_M:
        return readings_m - readings_m[0], False
    known = (readings_m > 0) | (readings_m == np.fmax.accumulate(readings_m))
    gains_m = np.diff(readings_m[known]).clip(min=0)
    leaps = _are_leaps(gains_m, np.diff(time_s[known]))
    distance_m = np.full(len(readings_m), np.nan)
    distance_m[known] = np.append(0, np.where(leaps, 0, gains_m).cumsum())
    return distance_m, bool(leaps.any())


def without_odometer(
    time_s: Series, speed_mps: Series | None, latitude_deg: Series | None, longitude_deg: Series | None
) -> Series | None:
    """Recorded speed is smoother than positions, but apps get its unit wrong: trust it where the two agree."""
    by_speed = None if speed_mps is None else from_speed(time_s, speed_mps)
    if latitude_deg is None or longitude_deg is None:
        return by_speed
    by_track = from_positions(time_s, latitude_deg, longitude_deg)
    if by_speed is None or by_track is None:
        return by_track if by_speed is None else by_speed
    track_m = np.fmax.reduce(by_track)
    return by_speed if abs(np.fmax.reduce(by_speed) - track_m) <= _SPEED_AGREEMENT * track_m else by_track


def speed_along_track(
    time_s: Series, total_m: float, latitude_deg: Series | None, longitude_deg: Series | None
) -> Series | None:
    """Only from a track of about the odometer's total length."""
    if latitude_deg is None or longitude_deg is None:
        return None
    track_m = from_positions(time_s, latitude_deg, longitude_deg)
    if track_m is None or not abs(np.fmax.reduce(track_m) - total_m) <= _TRACK_AGREEMENT * total_m:
        return None
    fixed = np.flatnonzero(~np.isnan(track_m))
    speed_mps = np.full(len(time_s), np.nan)
    speed_mps[fixed[1:]] = np.diff(track_m[fixed]) / np.diff(time_s[fixed])
    return speed_mps


def from_speed(time_s: Series, speed_mps: Series) -> Series:
    known = ~np.isnan(speed_mps)
    known_s = time_s[known]
    held_s = np.diff(known_s, prepend=known_s[0])
    held_s[held_s > max(_LONGEST_SPEED_HOLD_S, 3 * median(held_s))] = 0
    distance_m = np.full(len(time_s), np.nan)
    distance_m[known] = (speed_mps[known] * held_s).cumsum()
    return distance_m


def has_fix(latitude_deg: Series, longitude_deg: Series) -> Flags:
    """Apps write 0, 0 for want of a position."""
    return np.abs(latitude_deg) + np.abs(longitude_deg) > 0


def from_positions(time_s: Series, latitude_deg: Series, longitude_deg: Series) -> Series | None:
    """Along the track on the WGS 84 ellipsoid.

    Jitter makes a track zigzag, so each step counts only as far as it leads along the chord of the seconds around it.
    """
    fixed = has_fix(latitude_deg, longitude_deg)
    if fixed.sum() < 2:
        return None
    fixed_s = time_s[fixed]
    moves_m = steps_m(latitude_deg[fixed], longitude_deg[fixed])
    if (leaps := _are_leaps(np.abs(moves_m), np.diff(fixed_s))).any():
        fixed[fixed] = _on_the_track(fixed_s, latitude_deg[fixed], longitude_deg[fixed], leaps)
        fixed_s, moves_m = time_s[fixed], steps_m(latitude_deg[fixed], longitude_deg[fixed])
        moves_m[_are_leaps(np.abs(moves_m), np.diff(fixed_s))] = 0
    places_m = np.append(0, moves_m.cumsum())
    first = fixed_s.searchsorted(fixed_s[:-1] - _CHORD_S)
    last = fixed_s.searchsorted(fixed_s[1:] + _CHORD_S, side="right") - 1
    chords_m = places_m[last] - places_m[first]
    along_m = (moves_m * chords_m.conj()).real / np.maximum(np.abs(chords_m), 1e-9)
    distance_m = np.full(len(time_s), np.nan)
    distance_m[fixed] = np.maximum.accumulate(np.append(0, along_m.cumsum()))
    return distance_m


def _are_leaps(lengths_m: Series, spans_s: Series) -> Flags:
    return (lengths_m > _LEAP_M) & (lengths_m > _LEAP_MPS * spans_s)


def _on_the_track(time_s: Series, latitude_deg: Series, longitude_deg: Series, leaps: Flags) -> Flags:
    """Leaps cut a track into stretches. Going outward from the longest, a short one that is out of reach is wild."""
    firsts = np.append(0, np.flatnonzero(leaps) + 1)
    sizes = np.diff(firsts, append=len(time_s))
    longest, lasts = int(sizes.argmax()), firsts + sizes - 1
    east_deg = (longitude_deg - longitude_deg[firsts[longest]] + 180) % 360 - 180
    places_m = _M_PER_DEGREE * (east_deg * np.cos(np.radians(latitude_deg[firsts[longest]])) + 1j * latitude_deg)
    kept = time_s[lasts] - time_s[firsts] > _LONGEST_WILD_S
    kept[longest] = True
    for stretches, near, far in ((range(longest + 1, len(kept)), firsts, lasts), (range(longest)[::-1], lasts, firsts)):
        reached = far[longest]
        for stretch in stretches:
            at = near[stretch]
            if kept[stretch] or abs(places_m[at] - places_m[reached]) < _LEAP_MPS * abs(time_s[at] - time_s[reached]):
                kept[stretch], reached = True, far[stretch]
    return kept.repeat(sizes)


def steps_m(latitude_deg: Series, longitude_deg: Series) -> "np.typing.NDArray[np.complex128]":
    """From each position to the next: metres east, plus i times metres north."""
    latitude = np.radians(latitude_deg)
    turn = np.radians((np.diff(longitude_deg) + 180) % 360 - 180)
    cosine = np.cos(latitude[1:])
    flattening = 1 - _EARTH_ECCENTRICITY_SQUARED * (1 - cosine**2)
    east_radius_m = _EARTH_RADIUS_M / np.sqrt(flattening)
    north_radius_m = east_radius_m * (1 - _EARTH_ECCENTRICITY_SQUARED) / flattening
    return np.asarray(east_radius_m * cosine * turn + 1j * (north_radius_m * np.diff(latitude)))
