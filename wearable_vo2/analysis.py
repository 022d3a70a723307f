"""The result that commands, reports and the web app show: a profile, a verdict on every workout, and the trend."""

import os
from collections.abc import Sequence
from datetime import date
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from wearable_vo2.athlete import Profile
from wearable_vo2.errors import InputError
from wearable_vo2.facts import Facts
from wearable_vo2.intake import Logbook, load_workout
from wearable_vo2.method import Method
from wearable_vo2.model.anchoring import Footing
from wearable_vo2.model.change import PERIOD_DAYS, Change, change_over
from wearable_vo2.model.sensors import SensorChange
from wearable_vo2.model.sessions import Session
from wearable_vo2.model.trend import Trend, TrendDay
from wearable_vo2.moments import as_day
from wearable_vo2.settings import LabTest, Settings
from wearable_vo2.workout import Workout

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

__all__ = ["Analysis", "Change", "SensorChange", "Session", "TrendDay", "VendorEstimate"]

PathLike = str | os.PathLike[str]


class Inputs(NamedTuple):
    """All that an analysis is made from, once the files have been read."""

    logbook: Logbook
    paths: Sequence[PathLike]  # from which samples can be read again; none for those synced
    home: Path
    settings: Settings
    is_own: bool  # the settings are known to be this athlete's
    is_synced: bool  # and the workouts too
    stated: Facts
    method: Method
    until: date | None = None
    since: date | None = None


class VendorEstimate(NamedTuple):
    date: date
    sport: str
    vo2max: float


class Analysis(NamedTuple):
    inputs: Inputs
    profile: Profile
    settings: Settings  # as applied: empty where the files plainly belong to someone else
    sessions: list[Session]  # by start; files with no workout come last
    trends: dict[str, list[TrendDay]]  # by sport: every day from the first workout to the last
    vendor_estimates: list[VendorEstimate]
    missing: tuple[str, ...]  # options without which some sport has no estimate: "sex", "age", "weight"
    file_notes: tuple[str, ...]  # paths that are missing, unreadable or damaged
    cautions: tuple[str, ...]  # what belongs beside the result
    models: dict[str, Trend]  # by sport: what lies behind its trend
    unhidden: "Analysis | None" = None

    def __repr__(self) -> str:
        latest = [f"{day.sport} {day.value:.1f} on {day.date}" for day in map(self.latest, self.trends) if day]
        counted = sum(session.qualifies for session in self.sessions)
        return f"<Analysis: {'; '.join(latest) or 'no estimate'}; {counted:,} of {len(self.sessions):,} sessions count>"

    @property
    def whole(self) -> "Analysis":
        """With the rows that `since` hides."""
        return self.unhidden or self

    @property
    def method(self) -> Method:
        return self.inputs.method

    @property
    def min_sessions(self) -> int:
        return self.method.min_sessions

    @property
    def until(self) -> date | None:
        return self.inputs.until

    @property
    def notes(self) -> tuple[str, ...]:
        return self.file_notes + self.cautions

    @property
    def last_day(self) -> date:
        """Of the trend; today if there is none."""
        return next((days[-1].date for days in self.whole.trends.values()), self.until or date.today())

    @property
    def is_blocked(self) -> bool:
        """Whether what is missing leaves no session with a value."""
        return bool(self.missing) and not any(session.vo2max for session in self.whole.sessions)

    @property
    def missing_in_words(self) -> str:
        return " and ".join(filter(None, [", ".join(self.missing[:-1]), *self.missing[-1:]]))

    def latest(self, sport: str) -> TrendDay | None:
        """The last day, if it has a value. Otherwise the last that has one and on which a session counted.

        The days after that only repeat it.
        """
        days = self.whole.trends.get(self.method.sports.named(sport).name, [])
        if not days or days[-1].value is not None:
            return days[-1] if days else None
        active = {each.start.date() for each in self.whole.sessions_of(sport) if each.start and each.qualifies}
        return next((day for day in reversed(days) if day.value is not None and day.date in active), None)

    def changes(self, sport: str) -> dict[str, Change | None]:
        """The change up to the latest value, by period. None where the period began with no value."""
        latest = self.latest(sport)
        return {
            period: change_over(self.models[sport], latest, days, self.method) if latest else None
            for period, days in PERIOD_DAYS.items()
        }

    @property
    def sensor_changes(self) -> list[SensorChange]:
        """In the sports that ever had a value."""
        shown = (trend for trend in self.models.values() if trend.means.is_shown.any())
        return sorted(change for trend in shown for change in trend.sensor_changes)

    @property
    def footings(self) -> dict[str, Footing]:
        """What the level of each sport that has one rests on."""
        return {sport: trend.scale.footing for sport, trend in self.models.items() if trend.scale.footing}

    def lab_tests(self, sport: str) -> Sequence[LabTest]:
        """Those that calibrate a sport's level."""
        return self.models[sport].scale.lab_tests if sport in self.models else ()

    def slowest_mps(self, sport: str) -> float:
        """The least speed on the level at which a minute counts for this athlete."""
        record = self.method.sports.named(sport)
        cost = self.models[sport].least_cost if sport in self.models else 0.0
        if record.is_walk and not cost:
            cost = self.method.faults.brisk_cost
        return max(cost - record.unloaded_cost, 0) / (record.cost_per_work * record.field_work)

    def made_on(self, sport: str, day: date) -> date:
        """The last day up to this one on which a session counted. The value has held since then."""
        if (trend := self.models.get(sport)) is None or day < trend.days[0].date:
            return day
        position = min((day - trend.days[0].date).days, len(trend.days) - 1)
        return min(date.fromordinal(trend.means.made_on[position]), day)

    def window(self, sport: str, day: date) -> list[Session]:
        """The sport's sessions, counted or not, in the window that ends on a day."""
        sessions, window_days = self.whole.sessions_of(sport), self.method.window_days
        return [each for each in sessions if each.start and 0 <= (day - each.start.date()).days < window_days]

    def shares(self, sport: str, day: date | str) -> list[tuple[Session, float]]:
        """The sessions behind one day's value, each with its share of the weight."""
        counted = [session for session in self.window(sport, self.made_on(sport, as_day(day))) if session.vo2max]
        total = sum(session.precision for session in counted)
        return [(session, session.precision / total) for session in counted]

    def sessions_of(self, sport: str) -> list[Session]:
        return [session for session in self.sessions if session.summary and session.summary.sport == sport]

    def samples(self, session: Session) -> Workout | None:
        """Read a session's file again, since only its summary is kept. None if that can no longer be done."""
        paths, home = self.inputs.paths, self.inputs.home
        try:
            return session.summary and load_workout(paths, home, session.file, session.summary.start_unix_s)
        except (InputError, OSError):
            return None

    def revised(self, **changes: Any) -> "Analysis":
        """The same workouts with other profile values, `settings`, `method`, `min_sessions`, `until` or `since`."""
        from wearable_vo2.pipeline import revise

        return revise(self.inputs, **changes)

    def trend_frame(self) -> "pd.DataFrame":
        """A row for each day and sport, with the columns of `trend`."""
        return _notebook().trend_frame(self)

    def sessions_frame(self) -> "pd.DataFrame":
        """A row for each workout, with the columns of `sessions`, its precision and its corrections."""
        return _notebook().sessions_frame(self)

    def minutes_frame(self) -> "pd.DataFrame":
        """A row for each minute of each workout, with the columns of `explain`."""
        return _notebook().minutes_frame(self)

    def plot(self, sport: str | None = None) -> "Figure":
        """The report's chart of the trend, for the leading sport unless one is named."""
        return _notebook().plot(self, sport and self.method.sports.named(sport).name)


def _notebook() -> ModuleType:
    """The views lie above this module and need pandas, so they are reached only on use."""
    return import_module("wearable_vo2.report.notebook")
