"""Months of training, over which the athlete's VO2max changes in a known way, and so may their gear and the weather."""

import math
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, timezone
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wearable_vo2.readers.climate import normal_temperature_c
from wearable_vo2.simulation import physiology
from wearable_vo2.simulation.fit_writer import to_fit
from wearable_vo2.simulation.recording import ATHLETE, NO_GEAR, OPEN_SEA, Gear, Place, Recording, SimulatedAthlete
from wearable_vo2.simulation.workouts import FAULTS, Kind, simulate
from wearable_vo2.simulation.xml_writers import to_gpx
from wearable_vo2.workout import Series

_CYCLING_SHARE = 0.94  # of the VO2max on foot, as is usual for a runner on a bike
_DAY_TO_DAY_SD = 0.02
_VENDOR_SD = 0.012
_PLATEAU_SHARE = 0.25
_FAULT_EVERY = 9
_TREADMILL_EVERY = 40
_GPX_EVERY = 16
_DEMO_STEP_S = 3
_SPELL_DAYS, _SPELL_SD_C, _DAY_SD_C = 6, 3.0, 1.5
_INDOORS_C = 20

# Day of the week, sport, the kinds that take turns from week to week, and minutes.
_WEEK: tuple[tuple[int, str, tuple[Kind, ...], int], ...] = (
    (0, "running", ("easy", "stops"), 40),
    (0, "walking", ("easy", "stops"), 35),
    (1, "cycling", ("easy", "intervals"), 55),
    (1, "walking", ("stroll",), 30),
    (2, "running", ("intervals", "tempo"), 45),
    (2, "walking", ("hills",), 40),
    (3, "cycling", ("tempo", "indoor"), 45),
    (4, "running", ("hills", "easy"), 42),
    (4, "walking", ("tempo", "easy"), 35),
    (5, "cycling", ("long", "hills"), 75),
    (6, "running", ("long",), 70),
    (6, "walking", ("hills", "long", "hike"), 60),
)


class Season(NamedTuple):
    """A week has four runs, three rides or five walks. Fitness changes only in the middle half of the season."""

    first_day: date = date(2025, 3, 3)
    weeks: int = 26
    first_vo2max: float = 44.0
    last_vo2max: float = 49.0
    sports: tuple[str, ...] = ("running", "cycling")
    has_faults: bool = True  # one run in nine has a sensor fault, and a few are on a treadmill
    step_s: int = 1
    athlete: SimulatedAthlete = ATHLETE
    seed: int = 0
    gear: tuple[tuple[int, Gear], ...] = ()  # each from its week on; those of one week take turns
    place: Place | None = None  # its weather slows the athlete, and no file records it
    warmer_c: float = 1.0  # than the place's normal, all season; warm and cool spells come on top

    @property
    def last_day(self) -> date:
        return self.first_day + timedelta(days=7 * self.weeks - 1)

    def true_vo2max(self, day: date, sport: str = "running") -> float:
        progress = (day - self.first_day) / (self.last_day - self.first_day)
        changing = min(max((progress - _PLATEAU_SHARE) / (1 - 2 * _PLATEAU_SHARE), 0), 1)
        vo2max = self.first_vo2max + (self.last_vo2max - self.first_vo2max) * (1 - math.cos(math.pi * changing)) / 2
        return _CYCLING_SHARE * vo2max if sport == "cycling" else vo2max

    def recordings(self) -> Iterator[Recording]:
        random = np.random.default_rng(self.seed)
        zone = timezone(timedelta(hours=round(self.place.longitude_deg / 15) if self.place else 1))
        above_normal_c = self._above_normal_c()
        plans = [(week, *plan) for week in range(self.weeks) for plan in _WEEK if plan[1] in self.sports]
        runs = 0
        for count, (week, weekday, sport, kinds, minutes) in enumerate(plans):
            day = self.first_day + timedelta(days=7 * week + weekday)
            start = datetime.combine(day, time(16 if sport == "walking" else 7, int(random.integers(60))), zone)
            runs += sport == "running"
            can_go_wrong = self.has_faults and sport == "running"
            kind = "indoor" if can_go_wrong and runs % _TREADMILL_EVERY == 5 else kinds[week % len(kinds)]
            gear = self._gear(week, count)
            vo2max = self.true_vo2max(day, sport)
            that_day = vo2max * random.normal(1, _DAY_TO_DAY_SD)
            if self.place:
                air_c = normal_temperature_c(*self.place, start.timestamp()) + above_normal_c[7 * week + weekday]
                is_indoors = kind == "indoor" or (gear.trainer and sport == "cycling")
                that_day = physiology.in_heat(that_day, _INDOORS_C if is_indoors else air_c)
            recording = simulate(
                sport,
                start,
                that_day,
                kind,
                FAULTS[runs // _FAULT_EVERY % len(FAULTS)] if can_go_wrong and runs % _FAULT_EVERY == 7 else None,
                minutes=round(minutes * random.uniform(0.85, 1.15)),
                step_s=self.step_s,
                athlete=self.athlete,
                gear=gear,
                place=self.place or OPEN_SEA,
                seed=int(random.integers(2**32)),
            )
            yield recording._replace(vendor_vo2max=vo2max * random.normal(1, _VENDOR_SD))

    def files(self) -> Iterator[tuple[str, bytes]]:
        """The name and content of each workout's file: mostly FIT, and now and then GPX."""
        for count, recording in enumerate(self.recordings(), 1):
            stem = f"{recording.start:%Y-%m-%d}-{recording.sport}"
            if count % _GPX_EVERY == 3 and recording.sport == "running" and not recording.indoor:
                yield f"{stem}.gpx", to_gpx(recording)
            else:
                yield f"{stem}.fit", to_fit(recording)

    def write(self, folder: Path) -> list[Path]:
        folder.mkdir(parents=True, exist_ok=True)
        paths = []
        for name, content in self.files():
            paths.append(folder / name)
            paths[-1].write_bytes(content)
        return paths

    def _gear(self, week: int, count: int) -> Gear:
        latest = max((first for first, _ in self.gear if first <= week), default=None)
        in_use = [gear for first, gear in self.gear if first == latest] or [NO_GEAR]
        return in_use[count % len(in_use)]

    def _above_normal_c(self) -> Series:
        """For each day. The weather has a generator of its own, so that it alone differs between two places."""
        random = np.random.default_rng([self.seed, 1])
        days = np.arange(7 * self.weeks)
        spells_c = random.normal(0, _SPELL_SD_C, len(days) // _SPELL_DAYS + 2)
        in_spells_c = np.interp(days / _SPELL_DAYS, np.arange(len(spells_c)), spells_c)
        return self.warmer_c + in_spells_c + random.normal(0, _DAY_SD_C, len(days))


WALKER = Season(
    first_vo2max=22.0,
    last_vo2max=24.0,
    sports=("walking",),
    athlete=SimulatedAthlete("female", age_years=68, weight_kg=71.0, height_cm=162, hr_max_bpm=160, hr_rest_bpm=67),
)


def demo_season(season: Season | None = None) -> Season:
    """It ends yesterday, so that its results read as current."""
    season = season or Season()
    return season._replace(first_day=date.today() - timedelta(weeks=season.weeks), step_s=_DEMO_STEP_S)
