"""What leads every view of an athlete: each sport's latest value, how it has changed, and what it rests on."""

from datetime import date
from typing import NamedTuple

from wearable_vo2.analysis import Analysis, TrendDay
from wearable_vo2.insights.change import Change, changes
from wearable_vo2.model.calibration import FURTHEST_TEST_DAYS
from wearable_vo2.settings import LabTest


class Headline(NamedTuple):
    day: TrendDay
    changes: dict[str, Change | None]  # by period
    lab_tests: list[LabTest]  # those that set its level
    may_be_weather: Change | None  # the shortest real change that heat was not taken out of


def headlines(analysis: Analysis) -> list[Headline]:
    """One for each sport that has a value, the newest first."""
    found = [_headline(analysis, day) for sport in analysis.trends if (day := analysis.latest(sport))]
    return sorted(found, key=lambda headline: (headline.day.date, headline.day.sessions), reverse=True)


def _headline(analysis: Analysis, day: TrendDay) -> Headline:
    by_period = changes(analysis, day.sport)
    real = (change for change in by_period.values() if change and change.is_real)
    uncorrected = (
        change
        for change in real
        if not all(_allows_for_heat(analysis, day.sport, end.date) for end in (change.since, day))
    )
    return Headline(day, by_period, lab_tests_used(analysis, day.sport), next(uncorrected, None))


def lab_tests_used(analysis: Analysis, sport: str) -> list[LabTest]:
    """Those close enough to a day with a value to set the level."""
    days = [day.date for day in analysis.trends.get(sport, []) if day.value is not None]
    return [
        test
        for test in analysis.settings.lab_tests
        if test.sport == sport and any(abs(day - test.day).days <= FURTHEST_TEST_DAYS for day in days)
    ]


def _allows_for_heat(analysis: Analysis, sport: str, day: date) -> bool:
    """Whether most of the weight behind a day's value has a temperature to be corrected by."""
    shares = analysis.shares(sport, day)
    return sum(share for each, share in shares if each.summary and each.summary.temperature_c is not None) > 0.5
