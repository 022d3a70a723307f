"""How steady a trend is on real archives, how fully it follows a real change, and how far faults move it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from fitting.archives import METHODS, OURS, Archive
from wearable_vo2 import Method
from wearable_vo2.sports import SPORTS
from wearable_vo2.workout import Series, Workout

FITTER = 1.05
_COST_EXPONENT = {"running": 0.84, "cycling": 1.12}  # cost against reserve in the Dublin tests, as a plain power law
_SIX_WEEKS_S = 42 * 86400


def with_more_work(workout: Workout, factor: float) -> Workout:
    names = ("power_w",) if SPORTS[workout.sport].by_power else ("speed_mps", "distance_m", "total_distance_m")
    return replace(
        workout, **{name: getattr(workout, name) * factor for name in names if getattr(workout, name) is not None}
    )


def with_pulse(workout: Workout, change: Callable[[Series, Series, Series], Series]) -> Workout:
    """`change` takes seconds, heart rate and step rate."""
    unknown = np.full(len(workout.time_s), np.nan)
    hr_bpm = unknown if workout.hr_bpm is None else workout.hr_bpm
    steps = unknown if workout.cadence_rpm is None else 2 * workout.cadence_rpm
    return replace(workout, hr_bpm=change(workout.time_s, hr_bpm, steps).round())


_PULSE_FAULTS: dict[str, Callable[[Series, Series, Series], Series]] = {
    "cadence lock": lambda s, bpm, steps: np.where((s > s[-1] / 3) & (steps > 140), steps + 2 * np.cos(s / 11), bpm),
    "dry strap": lambda s, bpm, _: np.where(s < 12 * 60, bpm + 30, bpm),
    "reads low": lambda s, bpm, _: np.where(s > s[-1] / 3, 0.75 * bpm, bpm),
    "frozen": lambda s, bpm, _: np.where(s > 240, np.interp(240, s, bpm), bpm),
    "dropouts": lambda s, bpm, _: np.where(s % 120 > 75, np.nan, bpm),
}
FAULTS: dict[str, Callable[[Workout], Workout]] = {
    **{name: partial(with_pulse, change=change) for name, change in _PULSE_FAULTS.items()},
    "ride saved as a run": partial(with_more_work, factor=1.8),
}


def split_halves(archive: Archive, splits: int, method: Method | None = None) -> tuple[pd.Series, float]:
    """Each method's noise in %, and how often our two halves agree within their margins.

    Of each two consecutive workouts one goes to each half, so both halves see the same fitness and differ by noise.
    """
    count = len(archive.summaries)
    gaps, agreements = [], []
    for seed in range(splits):
        side = np.random.default_rng(seed).permuted(np.tile([0, 1], (count, 1)), axis=1).ravel()[:count]
        first, second = (
            archive.trends([archive.summaries[at] for at in np.flatnonzero(side == half)], method) for half in (0, 1)
        )
        gaps.append((first[METHODS] / second[METHODS]).apply(np.log))
        apart = (first[OURS] - second[OURS]).abs() / (first.margin**2 + second.margin**2) ** 0.5
        agreements.append(apart.dropna() <= 1)
    return 100 * (pd.concat(gaps) ** 2).mean() ** 0.5 / 2, float(pd.concat(agreements).mean())


def responses(archive: Archive, method: Method | None = None) -> pd.DataFrame:
    """The share of a 5 % gain over six weeks that each method shows, seen as more work and as a lower pulse."""
    starts = np.array([summary.start_unix_s for summary in archive.summaries])
    in_window = np.arange(len(starts)) - starts.searchsorted(starts - _SIX_WEEKS_S)
    last = len(starts) // 2 + in_window[len(starts) // 2 :].argmax()  # the busiest weeks with a history behind them
    recent = range(last - in_window[last], last + 1)
    rest_bpm, lower = archive.profile["hr_rest_bpm"], FITTER ** (-1 / _COST_EXPONENT[archive.sport.name])
    fitter: dict[str, Callable[[Workout], Workout]] = {
        "work": partial(with_more_work, factor=FITTER),
        "pulse": partial(with_pulse, change=lambda _, bpm, __: rest_bpm + (bpm - rest_bpm) * lower),
    }
    before = archive.trends(archive.summaries[: last + 1], method).iloc[-1]
    after = {
        name: archive.trends(archive.changed(recent, change)[: last + 1], method).iloc[-1]
        for name, change in fitter.items()
    }
    return pd.DataFrame(after).div(before, axis=0).loc[METHODS].apply(np.log) / float(np.log(FITTER))


def fault_shifts(archive: Archive) -> pd.DataFrame:
    """The trend's mean shift in %, by fault and method, when every fourth workout has the fault."""
    clean = archive.trends(archive.summaries)[METHODS]
    damaged = range(1, len(archive.summaries), 4)
    shifts = {
        name: (archive.trends(archive.changed(damaged, fault))[METHODS] / clean).apply(np.log).mean()
        for name, fault in FAULTS.items()
    }
    return 100 * pd.DataFrame(shifts).T
