"""How much the athlete trained, and what else changed while their fitness did."""

from bisect import bisect_left
from datetime import date, timedelta
from itertools import pairwise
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


class Diary(NamedTuple):
    """A sport's workouts, by day. One that does not count toward VO2max is still training."""

    workouts: list[tuple[date, float, float]]  # day, distance_m, duration_s

    @classmethod
    def of(cls, analysis: Analysis, sport: str) -> "Diary":
        return cls(
            sorted(
                (session.start.date(), summary.distance_m or 0.0, summary.duration_s)
                for session in analysis.whole.sessions
                if (summary := session.summary) and summary.sport == sport
                if session.start and session.rejection not in NOT_DONE
            )
        )

    def weeks(self, last_day: date) -> list[Week]:
        """From Monday to Sunday, empty ones too, from the first workout's to that of the last day."""
        if not self.workouts:
            return []
        monday = self.workouts[0][0] - timedelta(self.workouts[0][0].weekday())
        totals = [[0.0, 0.0] for _ in range((max(last_day, self.workouts[-1][0]) - monday).days // 7 + 1)]
        for day, distance_m, duration_s in self.workouts:
            total = totals[(day - monday).days // 7]
            total[0] += distance_m
            total[1] += duration_s
        return [Week(monday + timedelta(weeks=week), *total) for week, total in enumerate(totals)]

    def during(self, last_day: date, days: int) -> list[tuple[date, float, float]]:
        first, end = (bisect_left(self.workouts, (last_day + timedelta(1 - back),)) for back in (days, 0))
        return self.workouts[first:end]

    def mean_week(self, last_day: date, days: int) -> Week:
        """Over so many days, or as many of them as the record covers, but at least a week."""
        if self.workouts:
            days = min(days, max((last_day - self.workouts[0][0]).days + 1, 7))
        done = self.during(last_day, days)
        distance_m, duration_s = sum(each[1] for each in done), sum(each[2] for each in done)
        return Week(last_day - timedelta(days - 1), 7 * distance_m / days, 7 * duration_s / days)

    def longest_break(self, last_day: date, days: int) -> Break | None:
        """Of those that ended in so many days."""
        breaks = (
            Break((after[0] - before[0]).days - 1, after[0])
            for before, after in pairwise(self.workouts)
            if 0 <= (last_day - after[0]).days < days
        )
        return max(breaks, default=None)


def weekly_volume(analysis: Analysis, sport: str) -> list[Week]:
    """Without the weeks that end before `since`."""
    weeks, since = Diary.of(analysis, sport).weeks(analysis.last_day), analysis.inputs.since or date.min
    return [week for week in weeks if (since - week.start).days < 7]


def mean_week(analysis: Analysis, sport: str, last_day: date, days: int) -> Week:
    return Diary.of(analysis, sport).mean_week(last_day, days)
