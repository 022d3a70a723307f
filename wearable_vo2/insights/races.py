"""Race times from what the athlete has really run, carried forward by part of the trend's change.

Every effort is a lower bound on what could be raced that day, so the forecast rests on the best of them. The sums
are in the log of Daniels' VDOT. docs/races.md gives the reasons and the back-test.
"""

import math
from collections.abc import Iterable
from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from wearable_vo2.analysis import Analysis
from wearable_vo2.arrays import Integers
from wearable_vo2.athlete import DAYS_PER_YEAR
from wearable_vo2.errors import InputError
from wearable_vo2.facts import Units
from wearable_vo2.insights import daniels
from wearable_vo2.insights.efforts import Efforts
from wearable_vo2.insights.volume import Diary
from wearable_vo2.measures import parse_distance_m
from wearable_vo2.quality.bests import SHORT_COURSE
from wearable_vo2.settings import Race
from wearable_vo2.sports import RUNNING
from wearable_vo2.workout import Series

DISTANCES_M = (5000.0, 10000.0, 21097.5, 42195.0)
TRAINING_WEEKS = 12

_SHORTEST_M, _LONGEST_M = 800, 50_000  # Daniels' formula knows neither sprints nor ultras
_WALKING_VDOT = 10  # a stretch with long stops in it says nothing of racing
_CENTRAL_M = 10000
_HALF_MARATHON_M = 21097.5
_SAME_DISTANCE = 0.05
_Z_80 = 1.2816
_NEAR_BEST = 0.04  # an effort so near the best is as good, give or take a course and a day
# Rules of thumb: the training that a distance asks for, and the share of the marathon's slowing with none of it.
_LONG_DISTANCES_M = (10000, _HALF_MARATHON_M, 42195)
_WEEKLY_NEEDED_M = (20000, 40000, 70000)
_LONGEST_NEEDED_M = (10000, 18000, 30000)
_SLOWING_SHARES = (0.0, 0.25, 1.0)


class Basis(StrEnum):
    RACE = "race"  # entered, or marked as one in its file
    EFFORT = "best effort"
    EASY_RUNS = "easy runs"  # no effort was hard, and the trend gives no faster time
    TREND = "trend"


class RaceTime(NamedTuple):
    distance_m: float
    time_s: float
    fastest_s: float  # a race falls between these two 8 times in 10
    slowest_s: float
    basis: Basis
    rests_on: Race | None  # the effort, or the race that weighs most
    slowing: float  # the share of time that was added for want of training


class Zone(NamedTuple):
    name: str
    slowest_mps: float
    fastest_mps: float
    lowest_bpm: int | None  # None for an athlete who records no heart rate
    highest_bpm: int | None


class Training(NamedTuple):
    weekly_m: float
    longest_m: float

    def shortfall(self, distance_m: float) -> float:
        """From 0 with all the training that a distance asks for, to 1 for a marathon with none."""
        weekly_m, longest_m, share = (
            float(np.interp(distance_m, _LONG_DISTANCES_M, column))
            for column in (_WEEKLY_NEEDED_M, _LONGEST_NEEDED_M, _SLOWING_SHARES)
        )
        return share * (1 - (min(self.weekly_m / weekly_m, 1) + min(self.longest_m / longest_m, 1)) / 2)


class _Level(NamedTuple):
    log_vdot: float
    log_sd: float
    basis: Basis
    rests_on: Race | None = None


def race_times(analysis: Analysis, distances: Iterable[float | str] | float | str = ()) -> list[RaceTime]:
    """For distances in metres or as typed, such as "8km"; by default from 5 km to the marathon.

    Empty if the athlete has neither a race, nor an outdoor run, nor a running value.
    """
    wanted_m = distances_m(distances, analysis.settings.units)
    form = race_form(analysis)
    return [form.over(distance_m) for distance_m in wanted_m] if form else []


def distances_m(distances: Iterable[float | str] | float | str, units: Units) -> list[float]:
    given = distances if isinstance(distances, Iterable) and not isinstance(distances, str) else [distances]
    found_m = [parse_distance_m(each, units) if isinstance(each, str) else float(each) for each in given]
    for distance_m in found_m:
        if not _SHORTEST_M <= distance_m <= _LONGEST_M:
            text = f"race times are for {_SHORTEST_M} m to {_LONGEST_M // 1000} km, not {distance_m:,.0f} m"
            raise InputError(text, "out_of_range", "distance")
    return found_m or list(DISTANCES_M)


def training_zones(analysis: Analysis) -> list[Zone]:
    form = race_form(analysis)
    return form.zones() if form else []


def race_form(analysis: Analysis) -> "RaceForm | None":
    form = RaceForm(analysis)
    return form if form.has_evidence else None


class RaceForm:
    """What the athlete could run on the last day of the analysis, or that of a race entered since."""

    def __init__(self, analysis: Analysis) -> None:
        analysis = analysis.whole
        self._analysis, self._rules = analysis, analysis.method.races
        self._diary = Diary.of(analysis, RUNNING.name)
        entered = [race for race in analysis.settings.races if race.distance_m <= _LONGEST_M]
        self.day = max([analysis.until or analysis.last_day, *(race.day for race in entered)])
        self.training = self._training(self.day)
        run_days = np.array([*(run.day.toordinal() for run in self._diary.outings), self.day.toordinal()])
        idle_days = (np.diff(run_days, prepend=run_days[0]) - self._rules.idle_after_days).clip(min=0)
        self._run_days, self._idle_years = run_days, idle_days.cumsum() / DAYS_PER_YEAR

        efforts = Efforts.of(analysis, RUNNING.name)
        efforts = efforts.where(efforts.score > _WALKING_VDOT)
        newest = max([efforts.day.max(initial=0), *(race.day.toordinal() for race in entered)])
        self._efforts = efforts.where(newest - efforts.day <= self._rules.last_days)
        self._entered = [race for race in entered if newest - race.day.toordinal() <= 2 * self._rules.last_days]
        self._first_day = newest - self._rules.last_days

        latest = analysis.latest(RUNNING.name)
        self._vo2max = latest and latest.value
        days = [day for day in analysis.trends.get(RUNNING.name, ()) if latest and day.date <= latest.date]
        known = [(day.date.toordinal(), day.value, day.sessions) for day in days if day.value]
        self._trend = np.array(known or [(0, 1, 0)], float).T
        self.has_evidence = bool(len(self._efforts.day) or self._entered or self._vo2max)

    def over(self, distance_m: float) -> RaceTime:
        level = self._level(distance_m)
        slowing = self._slowing(self.training, distance_m)
        time_s = daniels.race_time_s(distance_m, math.exp(level.log_vdot)) * (1 + slowing)
        spread = math.exp(_Z_80 * math.hypot(level.log_sd, slowing / 4))
        fastest_s, slowest_s = time_s / spread, time_s * spread
        race = level.rests_on
        if race and level.basis is Basis.RACE and abs(race.distance_m / distance_m - 1) < _SAME_DISTANCE:
            # The range never leaves out the race that it rests on.
            implied_s = daniels.race_time_s(distance_m, float(daniels.vdot(race.distance_m, race.time_s)))
            fastest_s, slowest_s = min(fastest_s, implied_s), max(slowest_s, implied_s)
        return RaceTime(distance_m, time_s, fastest_s, slowest_s, level.basis, level.rests_on, slowing)

    def zones(self) -> list[Zone]:
        """Daniels' paces at the VDOT of the 10 km time. Shares of VO2max are taken as those of heart-rate reserve."""
        vdot, profile = math.exp(self._level(_CENTRAL_M).log_vdot), self._analysis.profile
        has_pulse = any(session.summary and session.summary.mean_hr_bpm for session in self._analysis.sessions)
        has_pulse |= profile.hr_max_bpm.origin.is_stated
        rest_bpm, max_bpm = profile.reserve_hr_rest_bpm, profile.hr_max_bpm.on(self.day)
        zones = []
        for name, shares in daniels.ZONES.items():
            slowest_mps, fastest_mps = (daniels.speed_mps(share * vdot) for share in shares)
            low, high = (round(rest_bpm + share * (max_bpm - rest_bpm)) if has_pulse else None for share in shares)
            zones.append(Zone(name, slowest_mps, fastest_mps, low, high))
        return zones

    def _level(self, distance_m: float) -> _Level:
        """Races, unless a later effort has beaten them; else hard efforts and older races; else the trend."""
        rules = self._rules
        efforts, values = self._ranked(distance_m)
        races = [race for race in self._entered if race.day.toordinal() >= self._first_day]
        races += self._flagged(efforts, values, {race.day for race in races})
        if races:
            later = np.flatnonzero(efforts.day > max(race.day for race in races).toordinal())[:1]
            beaten = [self._from_effort(efforts, at, values[at], distance_m) for at in later]
            return max([self._from_races(races, distance_m), *beaten])
        hard, rough = [], []
        if self._entered:
            old = self._from_races(self._entered, distance_m)
            hard.append(old._replace(log_sd=max(old.log_sd, rules.effort_sd)))
        if len(values):
            headroom = self._headroom(distance_m)
            level = self._from_effort(efforts, 0, values[0], distance_m, min(headroom, rules.most_headroom))
            if hard or headroom <= rules.most_headroom:
                hard.append(level)
            rough.append(level._replace(basis=Basis.EASY_RUNS, log_sd=rules.trend_sd))
        if self._vo2max:
            rough.append(_Level(math.log(rules.typical_ratio * self._vo2max), rules.trend_sd, Basis.TREND))
        return max(hard or rough)

    def _ranked(self, distance_m: float) -> tuple[Efforts, Series]:
        """Each run's most telling effort for this distance and its value today, best first."""
        efforts = self._efforts
        long_enough = efforts.distance_m >= SHORT_COURSE * min(self._rules.shortest_m, distance_m)
        efforts = efforts.where(long_enough) if long_enough.any() else efforts
        if distance_m > _HALF_MARATHON_M:  # a marathon's early splits hide how it ended
            full = efforts.distance_m >= SHORT_COURSE * distance_m
            efforts = efforts.where(full | ~np.isin(efforts.session, efforts.session[full]))
        by_distance = self._rules.fade_per_doubling * abs(np.log2(efforts.distance_m / distance_m))
        carried = self._carried(efforts.day)
        values = np.log(efforts.score) + carried.clip(max=0) - self._faded(efforts.day) - by_distance
        if len(values):  # the newest effort that is as good as the best has shown what any earlier gain was worth
            shown = np.flatnonzero(values >= values.max() - _NEAR_BEST)[-1]
            values += carried.clip(0, max(carried[shown], 0))
        order = np.lexsort((-values, efforts.session))
        best = order[np.diff(efforts.session[order], prepend=-1) > 0]
        best = best[np.argsort(-values[best], kind="stable")]
        return efforts.where(best), values[best]

    def _flagged(self, efforts: Efforts, values: Series, entered_days: set[date]) -> list[Race]:
        near_best = values >= values.max(initial=0) - self._rules.slowest_flagged
        races = (_as_race(efforts, at) for at in np.flatnonzero(efforts.is_race & near_best).tolist())
        return [race for race in races if race.day not in entered_days]

    def _from_races(self, races: list[Race], distance_m: float) -> _Level:
        """A weighted mean. A race's weight halves with every half-life, and every doubling away from the distance."""
        days = np.array([race.day.toordinal() for race in races])
        faded = self._faded(days)
        values = self._carried(days) - faded + [self._fresh_log_vdot(race, race.distance_m) for race in races]
        doublings = abs(np.log2([race.distance_m / distance_m for race in races]))
        weights = 0.5 ** ((days.max() - days) / self._rules.race_half_life_days + doublings)
        chief = weights.argmax()
        log_sd = math.hypot(self._rules.race_sd, self._rules.race_sd_per_doubling * doublings[chief], faded[chief])
        return _Level(float(np.average(values, weights=weights)), log_sd, Basis.RACE, races[chief])

    def _from_effort(self, efforts: Efforts, at: int, value: float, distance_m: float, headroom: float = 0) -> _Level:
        effort = _as_race(efforts, at)
        value += self._fresh_log_vdot(effort, min(effort.distance_m, distance_m)) - math.log(efforts.score[at])
        log_sd = math.hypot(self._rules.effort_sd, self._lost_in_breaks(efforts.day)[at])
        return _Level(float(value + self._rules.headroom_share * headroom), log_sd, Basis.EFFORT, effort)

    def _headroom(self, distance_m: float) -> float:
        """How far below all-out the best effort was: the least that the pulse, the other runs and the trend suggest.

        A wrist sensor reads low on hard days, so the highest pulse among the best efforts is the one believed.
        The longer distances share one answer, or a 10 km could come out at a faster pace than a 5 km.
        """
        rules = self._rules
        efforts, values = self._ranked(_CENTRAL_M if distance_m >= rules.shortest_m else distance_m)
        highest = np.fmax.reduce(efforts.racing_pulse[values >= values[0] - _NEAR_BEST], initial=0)
        by_pulse = -math.log(highest) if highest else rules.headroom_without_pulse
        by_pace = math.log(rules.racing_over_training * efforts.usual_score[0] / efforts.score[0])
        by_trend = math.log(rules.highest_ratio * self._vo2max) - values[0] if self._vo2max else math.inf
        return max(min(by_pulse, by_pace, by_trend), 0)

    def _carried(self, days: Integers) -> Series:
        """The part of the trend's change since each day that performance follows; less if few sessions show it."""
        trend_days, vo2max, sessions = self._trend
        change = np.log(vo2max[-1] / np.interp(days, trend_days, vo2max))
        firmness = np.minimum(np.interp(days, trend_days, sessions), sessions[-1]) / self._analysis.method.min_sessions
        carried = self._rules.trend_share * firmness.clip(max=1) * change
        return carried.clip(-self._rules.most_loss, self._rules.most_gain)

    def _faded(self, days: Integers) -> Series:
        """What a result loses with its age, and with the breaks since."""
        return self._rules.fade_per_year * (self.day.toordinal() - days) / DAYS_PER_YEAR + self._lost_in_breaks(days)

    def _lost_in_breaks(self, days: Integers) -> Series:
        idle_years_since = self._idle_years[-1] - np.interp(days, self._run_days, self._idle_years)
        return self._rules.fade_per_idle_year * idle_years_since

    def _fresh_log_vdot(self, race: Race, slowed_over_m: float) -> float:
        """As if it had been run with all the training that it asked for."""
        slowing = self._slowing(self._training(race.day), slowed_over_m)
        return math.log(daniels.vdot(race.distance_m, race.time_s / (1 + slowing)))

    def _slowing(self, training: Training, distance_m: float) -> float:
        return self._rules.marathon_slowing * training.shortfall(distance_m)

    def _training(self, day: date) -> Training:
        """In the weeks up to a day, or in the nearest weeks on record for a day outside it."""
        if not (runs := self._diary.outings):
            return Training(0, 0)
        days = 7 * TRAINING_WEEKS
        day = min(max(day, runs[0].day + timedelta(days)), runs[-1].day)
        longest_m = max((run.distance_m for run in self._diary.during(day, days)), default=0)
        return Training(self._diary.mean_week(day, days).distance_m, longest_m)


def _as_race(efforts: Efforts, at: int) -> Race:
    return Race(efforts.date_of(at), efforts.work.item(at) * efforts.time_s.item(at), efforts.time_s.item(at))
