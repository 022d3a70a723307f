"""What leads every view of an athlete: each sport's latest value, how it has changed, and what it rests on."""

import math
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from wearable_vo2.analysis import Analysis, Change, SensorChange, TrendDay
from wearable_vo2.settings import LabTest
from wearable_vo2.sports import SPORTS

# A run says more than a walk, so walks lead only once their value is this much newer.
_FIRM_WALKS_LEAD_DAYS, _PROVISIONAL_WALKS_LEAD_DAYS = 84, 365


class NewerSessions(NamedTuple):
    """The last that counted, where they came after the latest value and are too few to give another."""

    number: int
    last: date
    vo2max: float  # their mean
    disagree: bool  # with the latest value, by more than their own scatter explains


class Headline(NamedTuple):
    day: TrendDay
    made_on: date  # the day of the last session behind it; the value has only held since
    sessions: int  # behind it
    changes: dict[str, Change | None]  # by period; empty where newer sessions disagree, as they are then old news
    lab_tests: Sequence[LabTest]  # those that set its level
    may_be_weather: Change | None  # the shortest real change that heat was not taken out of
    sensor_change: SensorChange | None  # the last among the sessions that are shown or compared
    newer: NewerSessions | None
    defers_to: str = ""  # the sport that measures the same thing with better evidence

    def stale_days(self, analysis: Analysis, today: date) -> int | None:
        """Its age, once that is more than a window."""
        days = ((analysis.until or today) - self.made_on).days
        return days if days > analysis.method.window_days else None


def headlines(analysis: Analysis) -> list[Headline]:
    """One for each sport that has a value: the newest first, and those that defer to another last."""
    found = [_headline(analysis.whole, day) for day in map(analysis.latest, analysis.trends) if day]
    found.sort(key=lambda headline: (headline.made_on, headline.sessions), reverse=True)
    on_foot = sorted((each for each in found if SPORTS[each.day.sport].on_foot), key=_worth, reverse=True)
    weaker = [headline._replace(defers_to=on_foot[0].day.sport) for headline in on_foot[1:]]
    return [headline for headline in found if headline not in on_foot[1:]] + weaker


def _worth(headline: Headline) -> date:
    """The day of a run that would be as good evidence."""
    if not SPORTS[headline.day.sport].is_walk:
        return headline.made_on
    return headline.made_on - timedelta(_FIRM_WALKS_LEAD_DAYS if headline.day.vo2max else _PROVISIONAL_WALKS_LEAD_DAYS)


def _headline(analysis: Analysis, day: TrendDay) -> Headline:
    newer = _newer_sessions(analysis, day)
    by_period = {} if newer and newer.disagree else analysis.changes(day.sport)
    uncorrected = (
        change
        for change in by_period.values()
        if change and change.is_real and not all(_allows_for_heat(analysis, end) for end in (change.since, day))
    )
    oldest = min([day.date, *(change.since.date for change in by_period.values() if change)])
    first = analysis.made_on(day.sport, oldest) - timedelta(analysis.method.window_days)
    sensor_changes = [each for each in analysis.sensor_changes if each.sport == day.sport and first < each.day]
    return Headline(
        day=day,
        made_on=analysis.made_on(day.sport, day.date),
        sessions=len(analysis.shares(day.sport, day.date)),
        changes=by_period,
        lab_tests=analysis.lab_tests(day.sport),
        may_be_weather=next(uncorrected, None),
        sensor_change=sensor_changes[-1] if sensor_changes else None,
        newer=newer,
    )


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
    """Whether most of the weight behind a day's value was earned indoors, or at a known temperature."""
    known = (
        share
        for session, share in analysis.shares(day.sport, day.date)
        if (summary := session.summary)
        and (summary.indoor or summary.temperature_c is not None or summary.normal_temperature_c is not None)
    )
    return sum(known) > 0.5
