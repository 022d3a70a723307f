"""How much the athlete trained, and the breaks that they took."""

from bisect import bisect_right
from datetime import date, timedelta
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from wearable_vo2.analysis import Analysis
from wearable_vo2.quality.reasons import Rejection

NOT_DONE = frozenset((Rejection.DUPLICATE, Rejection.NOT_A_RUN, Rejection.NOT_A_WALK, Rejection.CLOCK_NOT_SET))


class Week(NamedTuple):
    start: date
    distance_m: float
    duration_s: float


class Break(NamedTuple):
    days: int
    until: date  # the day of the first workout after it


class Outing(NamedTuple):
    day: date
    distance_m: float
    duration_s: float


class Diary(NamedTuple):
    """A sport's workouts, by day. One that does not count toward VO2max is still training."""

    outings: list[Outing]

    @classmethod
    def of(cls, analysis: Analysis, sport: str) -> "Diary":
        outings = (
            Outing(session.start.date(), session.summary.distance_m or 0.0, session.summary.duration_s)
            for session in analysis.whole.sessions_of(sport)
            if session.start and session.summary and session.rejection not in NOT_DONE
        )
        return cls(sorted(outings))

    def during(self, last_day: date, days: int) -> list[Outing]:
        first = bisect_right(self.outings, last_day - timedelta(days), key=attrgetter("day"))
        return self.outings[first : bisect_right(self.outings, last_day, key=attrgetter("day"))]

    def week(self, monday: date) -> Week:
        done = self.during(monday + timedelta(6), 7)
        return Week(monday, sum(each.distance_m for each in done), sum(each.duration_s for each in done))

    def mean_week(self, last_day: date, days: int) -> Week:
        """Over so many days, or as many of them as the record covers, but at least a week."""
        if self.outings:
            days = min(days, max((last_day - self.outings[0].day).days + 1, 7))
        done = self.during(last_day, days)
        distance_m, duration_s = sum(each.distance_m for each in done), sum(each.duration_s for each in done)
        return Week(last_day - timedelta(days - 1), 7 * distance_m / days, 7 * duration_s / days)

    def longest_break(self, last_day: date, days: int) -> Break | None:
        """Of those that ended in so many days."""
        breaks = (
            Break((after.day - before.day).days - 1, after.day)
            for before, after in pairwise(self.outings)
            if 0 <= (last_day - after.day).days < days
        )
        return max(breaks, default=None)


def weekly_volume(analysis: Analysis, sport: str) -> list[Week]:
    """From Monday to Sunday, empty weeks too, from that of the first workout or of `since` to that of the last day."""
    diary = Diary.of(analysis, sport)
    if not diary.outings:
        return []
    first = max(diary.outings[0].day, analysis.inputs.since or date.min)
    monday = first - timedelta(first.weekday())
    days = (max(analysis.last_day, diary.outings[-1].day) - monday).days
    return [diary.week(monday + timedelta(offset)) for offset in range(0, days + 1, 7)]


def mean_week(analysis: Analysis, sport: str, last_day: date, days: int) -> Week:
    return Diary.of(analysis, sport).mean_week(last_day, days)
