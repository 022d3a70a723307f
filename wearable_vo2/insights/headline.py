"""What leads every view of an athlete: each sport's latest value, how it has changed, and what it rests on."""

import math
from datetime import date
from typing import NamedTuple

from wearable_vo2.analysis import Analysis, TrendDay
from wearable_vo2.model.change import Change
from wearable_vo2.settings import LabTest
from wearable_vo2.sports import SPORTS

_DOUBT_PER_DAY = 0.002  # added to the log width of a value's range as it ages: 10 % either way in 100 days


class NewerSessions(NamedTuple):
    """The last that counted, where they came after the latest value and are too few to give another."""

    number: int
    last: date
    vo2max: float  # their mean
    disagree: bool  # with the latest value, by more than their own scatter explains


class Headline(NamedTuple):
    day: TrendDay
    changes: dict[str, Change | None]  # by period; empty where newer sessions disagree, as they are then old news
    lab_tests: list[LabTest]  # those that set its level
    may_be_weather: Change | None  # the shortest real change that heat was not taken out of
    newer: NewerSessions | None
    defers_to: str = ""  # the sport that measures the same thing with better evidence


def headlines(analysis: Analysis) -> list[Headline]:
    """One for each sport that has a value: the newest first, and those that defer to another last."""
    analysis = analysis.whole
    days = [day for sport in analysis.trends if (day := analysis.latest(sport))]
    on_foot = [day for day in days if SPORTS[day.sport].on_foot]
    found = []
    for day in sorted(days, key=lambda day: (day.date, day.sessions), reverse=True):
        best = min(on_foot, key=_doubt) if day in on_foot else day
        found.append(_headline(analysis, day)._replace(defers_to="" if best is day else best.sport))
    return sorted(found, key=lambda headline: bool(headline.defers_to))


def _lab_tests_used(analysis: Analysis, sport: str) -> list[LabTest]:
    """Those close enough to a day with a value to set the level."""
    days = [day.date for day in analysis.trends.get(sport, []) if day.value is not None]
    return [
        test
        for test in analysis.settings.lab_tests
        if test.sport == sport
        and any(abs(day - test.day).days <= analysis.method.errors.furthest_lab_days for day in days)
    ]


def _doubt(day: TrendDay) -> float:
    """For comparing two values: a wider range and an older date both make for worse evidence."""
    return math.log((day.high or 1) / (day.low or 1)) - _DOUBT_PER_DAY * day.date.toordinal()


def _headline(analysis: Analysis, day: TrendDay) -> Headline:
    newer = _newer_sessions(analysis, day)
    by_period = {} if newer and newer.disagree else analysis.changes(day.sport)
    uncorrected = (
        change
        for change in by_period.values()
        if change and change.is_real and not all(_allows_for_heat(analysis, end) for end in (change.since, day))
    )
    return Headline(day, by_period, _lab_tests_used(analysis, day.sport), next(uncorrected, None), newer)


def _newer_sessions(analysis: Analysis, day: TrendDay) -> NewerSessions | None:
    newer = [
        (session.start.date(), session.vo2max)
        for session in analysis.sessions_of(day.sport)
        if session.qualifies and session.vo2max and session.start and session.start.date() > day.date
    ]
    if not (newer and day.value and day.margin):
        return None
    last = newer[-1][0]
    values = [value for when, value in newer if (last - when).days < analysis.method.window_days]
    mean = sum(values) / len(values)
    # One session scatters as the margin of a mean of many implies.
    noise = day.margin * math.sqrt(1 + day.sessions / len(values))
    return NewerSessions(len(values), last, mean, abs(mean - day.value) > noise)


def _allows_for_heat(analysis: Analysis, day: TrendDay) -> bool:
    """Whether most of the weight behind a day's value has a temperature to be corrected by."""
    shares = analysis.shares(day.sport, day.date)
    return sum(share for each, share in shares if each.summary and each.summary.temperature_c is not None) > 0.5
