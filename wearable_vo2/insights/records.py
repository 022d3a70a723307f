"""Records, season by season, and the critical speed or power that they imply."""

from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wearable_vo2.analysis import Analysis, Session
from wearable_vo2.arrays import Integers
from wearable_vo2.insights.efforts import Efforts
from wearable_vo2.quality.bests import DISTANCES_M, DURATIONS_S, SHORT_COURSE, WHOLE_RUN
from wearable_vo2.sports import SPORTS, Sport

_LONGEST_BY_QUARTER_DAYS = 456  # 15 months, which reach into six quarters at most
_CRITICAL_FROM_S, _CRITICAL_TO_S = 120, 1500
_FEWEST_CRITICAL_EFFORTS = 3
_WORST_CRITICAL_FIT = 0.04
_LEAST_OF_BEST = 0.9
# What people have above their critical speed or power. Efforts that imply less were not all-out.
_RESERVE_M, _RESERVE_J = (80, 500), (6000, 40000)


class BestEffort(NamedTuple):
    day: date
    distance_m: float | None  # None for a ride, whose records are for a time
    time_s: float
    work: float  # mean speed in m/s, or power in W
    session: Session


class Critical(NamedTuple):
    work: float  # the speed in m/s or power in W above which no steady state is reached
    reserve: float  # what can be done above it: D' in m, or W' in J


class SeasonBests(NamedTuple):
    name: str  # "2025", or "2025 Q3" in a short history
    records: dict[float, BestEffort]  # by distance in m, or a ride's by duration in s
    critical: Critical | None


class Bests(NamedTuple):
    records: dict[float, BestEffort]  # of all time
    seasons: list[SeasonBests]  # oldest first


def bests(analysis: Analysis, sport: str = "running") -> Bests:
    """The fastest runs from 1 km to the marathon, or the strongest rides from 1 to 60 minutes."""
    kind = analysis.method.sports.named(sport)
    efforts = Efforts.of(analysis, kind.name)
    if not len(efforts.day):
        return Bests({}, [])
    if not kind.by_power:
        efforts = _with_short_courses(efforts)
    names = _season_names(efforts.day)
    seasons, best_so_far = [], dict[float, float]()
    for name in sorted(set(names.tolist())):
        season = efforts.where(names == name)
        records = _records(season, kind)
        best_so_far |= {length: max(each.work, best_so_far.get(length, 0)) for length, each in records.items()}
        if season.day.max() >= (analysis.inputs.since or date.min).toordinal():
            seasons.append(SeasonBests(name, records, _critical(records, best_so_far, kind)))
    return Bests(_records(efforts, kind), seasons)


def all_bests(analysis: Analysis) -> dict[str, Bests]:
    """By sport, for those that have any."""
    found = {sport: bests(analysis, sport) for sport in SPORTS if sport in analysis.whole.trends}
    return {sport: each for sport, each in found.items() if each.records}


def _season_names(ordinals: Integers) -> NDArray[np.str_]:
    """For each day its year, or in a short history its quarter."""
    distinct, places = np.unique(ordinals, return_inverse=True)
    days = [date.fromordinal(ordinal) for ordinal in distinct.tolist()]
    by_quarter = (days[-1] - days[0]).days <= _LONGEST_BY_QUARTER_DAYS
    return np.array([f"{day.year} Q{(day.month + 2) // 3}" if by_quarter else str(day.year) for day in days])[places]


def _with_short_courses(efforts: Efforts) -> Efforts:
    """A whole run that the watch measured just short of a distance stands for it, at the same pace."""
    rung = np.searchsorted(DISTANCES_M, efforts.distance_m).clip(max=len(DISTANCES_M) - 1)
    share = efforts.distance_m / np.take(DISTANCES_M, rung)
    short = (efforts.rung == WHOLE_RUN) & (share >= SHORT_COURSE) & (share <= 1)
    time_s = np.where(short, efforts.time_s / share, efforts.time_s)
    return efforts._replace(rung=np.where(short, rung, efforts.rung), time_s=time_s)


def _records(efforts: Efforts, sport: Sport) -> dict[float, BestEffort]:
    records = {}
    for rung, length in enumerate(DURATIONS_S if sport.by_power else DISTANCES_M):
        work = np.where(efforts.rung == rung, efforts.work, 0)
        if work[best := int(work.argmax())]:
            records[length] = BestEffort(
                day=efforts.date_of(best),
                distance_m=None if sport.by_power else length,
                time_s=efforts.time_s.item(best),
                work=work.item(best),
                session=efforts.sessions[efforts.session[best]],
            )
    return records


def _critical(records: dict[float, BestEffort], best_so_far: dict[float, float], sport: Sport) -> Critical | None:
    """work = critical + reserve / time (Monod and Scherrer 1965), over the durations for which that holds.

    None unless the efforts look all-out: they are near the athlete's best, come from more than one day, lie on the
    curve, imply a reserve that people have, and no longer effort lies above the curve.
    """
    used = {length: each for length, each in records.items() if _CRITICAL_FROM_S <= each.time_s <= _CRITICAL_TO_S}
    if len(used) < _FEWEST_CRITICAL_EFFORTS or len({each.day for each in used.values()}) < 2:
        return None
    rates = np.array([1 / each.time_s for each in used.values()])
    work = np.array([each.work for each in used.values()])
    of_best = work / [best_so_far[length] for length in used]
    reserve, critical = np.polyfit(rates, work, 1).tolist()
    least, most = _RESERVE_J if sport.by_power else _RESERVE_M
    fits = abs((critical + reserve * rates) / work - 1).max() <= _WORST_CRITICAL_FIT
    longer = [each for each in records.values() if each.time_s > 2 * _CRITICAL_TO_S]
    beaten = any(each.work > critical + reserve / each.time_s for each in longer)
    is_sound = fits and not beaten and least <= reserve <= most and of_best.mean() >= _LEAST_OF_BEST
    return Critical(critical, reserve) if is_sound else None
