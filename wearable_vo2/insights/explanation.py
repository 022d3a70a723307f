"""Why a session says what it says, minute by minute, and what became of the trend that day."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import groupby
from typing import NamedTuple

from wearable_vo2.analysis import Analysis, SensorChange, Session, TrendDay
from wearable_vo2.athlete import ProfileLine
from wearable_vo2.errors import InputError
from wearable_vo2.quality.reasons import Drop, Rejection
from wearable_vo2.settings import LabTest
from wearable_vo2.workout import Workout

_NOT_JUDGED = (Rejection.DUPLICATE, Rejection.OTHER_SPORT)


class Stretch(NamedTuple):
    """Minutes in a row with the same verdict. They count from 0 and skip pauses, some of which last for days."""

    start_min: int
    end_min: int
    drop: Drop


class ExplainedSession(NamedTuple):
    session: Session
    samples: Workout | None  # None if its file can no longer be read
    stretches: list[Stretch]
    share: float | None  # of the weight behind its own day's value
    if_included: Session | None = None  # for an excluded one, what it would have been


class ProfileChange(NamedTuple):
    before: ProfileLine
    after: ProfileLine


class TrendStep(NamedTuple):
    """What moved the trend from one day to the next."""

    before: TrendDay | None  # None on the trend's first day
    after: TrendDay
    entered: list[Session]
    left: list[Session]
    profile_changes: list[ProfileChange]
    sensor_changes: list[SensorChange]  # recent enough that its sessions are replacing those from before it
    lab_tests: list[LabTest]
    shares: list[tuple[Session, float]]  # every session behind the day's value, with its share of the weight

    @property
    def difference(self) -> float | None:
        if self.before is None or self.before.value is None or self.after.value is None:
            return None
        return self.after.value - self.before.value


class Explanation(NamedTuple):
    analysis: Analysis
    day: date | None  # None for a file with no workout
    sessions: list[ExplainedSession]
    steps: list[TrendStep]

    def __repr__(self) -> str:
        return f"<Explanation of {self.day}: {[explained.session for explained in self.sessions]}>"


def explain_sessions(analysis: Analysis, sessions: Sequence[Session]) -> Explanation:
    """One workout, or the legs of one file."""
    analysis = analysis.whole
    day = next((session.start.date() for session in sessions if session.start), None)
    sports = dict.fromkeys(session.summary.sport for session in sessions if session.summary)
    steps = [moved for sport in sports if day and (moved := _trend_step(analysis, sport, day))]
    return Explanation(analysis, day, _explained(analysis, sessions), steps)


def explain_day(analysis: Analysis, day: date) -> Explanation:
    """A day's workouts, if any, and what moved each sport's trend. Raises InputError for a day outside the record."""
    sessions = [session for session in analysis.sessions if session.start and session.start.date() == day]
    steps = [moved for sport in analysis.trends if (moved := _trend_step(analysis, sport, day))]
    if not sessions and not steps:
        days = [session.start.date() for session in analysis.sessions if session.start]
        record = f": the workouts run from {days[0]} to {days[-1]}" if days else ""
        if analysis.until and day > analysis.until:
            record = f", since the result stands as it was on {analysis.until}"
        raise InputError(f"there is no workout or trend on {day}{record}")
    active = [moved for moved in steps if moved.after.sessions or moved.left] or steps
    return Explanation(analysis, day, _explained(analysis, sessions), active)


def _explained(analysis: Analysis, sessions: Sequence[Session]) -> list[ExplainedSession]:
    included = {}
    if any(session.rejection is Rejection.EXCLUDED for session in sessions):
        settings = analysis.inputs.settings._replace(excluded_days=(), workout_choices=())
        included = {(each.file, each.start): each for each in analysis.revised(settings=settings).whole.sessions}
    return [_explained_one(analysis, each, included.get((each.file, each.start))) for each in sessions]


def _explained_one(analysis: Analysis, session: Session, if_included: Session | None) -> ExplainedSession:
    if session.rejection is not Rejection.EXCLUDED:
        if_included = None
    judged = if_included or session
    if session.summary is None or session.start is None or judged.rejection in _NOT_JUDGED:
        return ExplainedSession(session, None, [], None)
    shares = analysis.shares(session.summary.sport, session.start.date())
    share = next((share for other, share in shares if other is session), None)
    shown = session._replace(drops=judged.drops) if if_included else session
    return ExplainedSession(shown, analysis.samples(session), list(_stretches(judged)), share, if_included)


def _stretches(session: Session) -> Iterator[Stretch]:
    end_min = 0
    for drop, minutes in groupby(session.drops.tolist()):
        start_min, end_min = end_min, end_min + len(list(minutes))
        yield Stretch(start_min, end_min, Drop(drop))


def _trend_step(analysis: Analysis, sport: str, day: date) -> TrendStep | None:
    """None for a day outside the sport's trend."""
    trend = {trend_day.date: trend_day for trend_day in analysis.trends.get(sport, [])}
    if day not in trend:
        return None
    eve = day - timedelta(1)
    before, shares = trend.get(eve), analysis.shares(sport, day)
    entered = [session for session, _ in shares if session.start and session.start.date() == day]
    earlier = analysis.shares(sport, eve) if before and before.value else []
    return TrendStep(
        before=before,
        after=trend[day],
        entered=entered,
        left=[session for session, _ in earlier if not any(session is other for other, _ in shares)],
        profile_changes=_profile_changes(analysis, eve, day),
        sensor_changes=[
            change
            for change in analysis.sensor_changes
            if entered and change.sport == sport and 0 <= (day - change.day).days < analysis.method.window_days
        ],
        lab_tests=[test for test in analysis.lab_tests(sport) if test.day == day],
        shares=shares if trend[day].value or entered else [],
    )


def _profile_changes(analysis: Analysis, eve: date, day: date) -> list[ProfileChange]:
    """Values newly dated on the day. Ageing also moves some, but by nothing that shows in one day."""
    profile = analysis.profile
    return [
        ProfileChange(before, after)
        for before, after in zip(profile.lines(eve), profile.lines(day), strict=True)
        if before.value != after.value and day.toordinal() in getattr(profile, after.name).ordinals
    ]
