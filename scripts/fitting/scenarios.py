"""Simulated athletes whose true fitness is known, in circumstances that would mislead a plain trend."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import numpy as np

from wearable_vo2 import Analysis, Method, analyse
from wearable_vo2.intake import Logbook, logbook_of
from wearable_vo2.settings import Settings
from wearable_vo2.simulation import HOT_NORTH, HOT_SOUTH, Gear, Season

GAIN = 1.05

_OWN = Gear("Watch")
_TRAINER = _OWN._replace(power_serial=2, trainer=True, power_reads=0.91)
_RUNS = Season(date(2024, 2, 5), 40, 48, 48, ("running",), has_faults=False, step_s=10)

SCENARIOS = {
    "Northern summer, no thermometer": _RUNS._replace(place=HOT_NORTH),
    "Southern summer, no thermometer": _RUNS._replace(place=HOT_SOUTH, first_day=date(2024, 8, 5)),
    "A new watch that reads 6 % low": _RUNS._replace(gear=((0, _OWN), (20, Gear("Another", 2, hr_reads=0.94)))),
    "A winter on a trainer 9 % low": _RUNS._replace(sports=("cycling",), gear=((0, _OWN), (13, _TRAINER), (27, _OWN))),
}


class Trial(NamedTuple):
    season: Season
    logbook: Logbook

    @classmethod
    def of(cls, season: Season, gain: float = 1.0, seed: int = 0) -> "Trial":
        season = season._replace(last_vo2max=gain * season.first_vo2max, seed=seed)
        return cls(season, logbook_of([recording.workout() for recording in season.recordings()]))

    def analysis(self, method: Method | None = None) -> Analysis:
        return analyse(self.logbook, settings=Settings(), method=method, **self.season.athlete._asdict())

    def firm_values(self, method: Method | None = None) -> np.typing.NDArray[np.float64]:
        """From the first day with a full window."""
        days = self.analysis(method).trends[self.season.sports[0]][42:]
        return np.array([day.vo2max for day in days if day.vo2max])

    def furthest_pct(self, method: Method | None = None) -> float:
        """Of any day from the mean of them all."""
        values = self.firm_values(method)
        return 100 * float(abs(values / values.mean() - 1).max())

    def gain_pct(self, method: Method | None = None) -> float:
        values = self.firm_values(method)
        return 100 * float(values[-1] / values[0] - 1)


def trials(season: Season, seeds: int, gain: float = 1.0) -> Iterator[Trial]:
    return (Trial.of(season, gain, seed) for seed in range(seeds))
