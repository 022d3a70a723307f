"""Where each athlete of a team stands: little enough to keep for hundreds of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from statistics import mode
from typing import TYPE_CHECKING, Any, NamedTuple

from wearable_vo2.analysis import Analysis, PathLike, TrendDay
from wearable_vo2.errors import Flag, InputError
from wearable_vo2.facts import Origin, Units
from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.insights.data_quality import best_advice
from wearable_vo2.insights.headline import NewerSessions, headlines
from wearable_vo2.insights.remedies import Advice
from wearable_vo2.insights.volume import Week, mean_week
from wearable_vo2.method import Method
from wearable_vo2.model.change import PERIOD_DAYS, Change
from wearable_vo2.moments import as_day
from wearable_vo2.pipeline import analyse
from wearable_vo2.profile_values import stated_facts
from wearable_vo2.progress import Progress, silently
from wearable_vo2.team.members import Member, find_members, within
from wearable_vo2.workers import in_parallel, shared_workers

if TYPE_CHECKING:
    from pandas import DataFrame

COLUMNS = (
    *("athlete", "sport", "date", "vo2max", "provisional", "margin", "low", "high", "sessions"),
    *(f"{what}_{period.replace(' ', '_')}" for period in PERIOD_DAYS for what in ("change", "verdict")),
    *("weekly_km", "weekly_hours", "last_workout", "days_since_workout", "advice", "problem"),
)

_CHARTED_DAYS = 365
_VOLUME_DAYS = 42
_MANY = 20  # athletes
_ATHLETES_TO_START_A_WORKER = 0.25
_GUESSED = (None, Origin.INFERRED, Origin.ASSUMED)


class Terms(NamedTuple):
    """What holds for every athlete."""

    method: Method | None = None
    min_sessions: int | None = None
    until: date | None = None
    since: date | None = None
    defaults: Mapping[str, Any] = {}  # `analyse`'s profile values, for whoever has none of their own

    @classmethod
    def of(
        cls,
        method: Method | PathLike | None = None,
        min_sessions: int | None = None,
        until: date | str | None = None,
        since: date | str | None = None,
        **defaults: Any,
    ) -> "Terms":
        """Checked here, since a bad one is the caller's fault and no athlete's."""
        stated_facts(defaults)
        if not (method is None or isinstance(method, Method)):
            method = Method.load(method)
        return cls(method, min_sessions, as_day(until) if until else None, as_day(since) if since else None, defaults)

    @property
    def day(self) -> date:
        return min(self.until or date.max, date.today())

    @property
    def keywords(self) -> dict[str, Any]:
        """For `analyse`."""
        return {"method": self.method, "min_sessions": self.min_sessions, "until": self.until, "since": self.since}


class SportOverview(NamedTuple):
    sport: str
    latest: TrendDay | None
    changes: Mapping[str, Change | None]  # by period
    newer: NewerSessions | None
    week: Week  # the mean one, over the six weeks up to the team's day
    course: list[TrendDay]  # the year up to the latest value


class Overview(NamedTuple):
    member: Member
    sports: tuple[SportOverview, ...] = ()  # the leading one first
    last_workout: date | None = None
    advice: Advice | None = None
    problem: str = ""  # why they have no value
    notes: tuple[str, ...] = ()
    units: Units | None = None  # where their profile or their export sets them
    url: str = ""  # of their report

    @property
    def main_sports(self) -> tuple[SportOverview, ...]:
        """Without those that have no value and are no longer done, unless there is no other."""
        return tuple(each for each in self.sports if each.latest or each.week.duration_s) or self.sports[:1]


class Team(NamedTuple):
    name: str
    terms: Terms
    athletes: list[Overview]
    notes: list[str]  # on the folder and the roster

    def __repr__(self) -> str:
        return f"<Team {self.name!r} of {len(self.athletes)}, on {self.day}>"

    @property
    def day(self) -> date:
        """Today, or `until`."""
        return self.terms.day

    @property
    def units(self) -> Units:
        """Those that most have set, since one table with two would mislead."""
        return mode([athlete.units for athlete in self.athletes if athlete.units] or ["metric"])

    def analysis(self, name: str) -> Analysis:
        """One athlete's in full. It is made again from the cache, since a team keeps only overviews."""
        members = {athlete.member.name: athlete.member for athlete in self.athletes}
        if name not in members:
            raise InputError(f"the team has no {name}, but {', '.join(members)}", "no_athlete")
        return _analysis_of(members[name], self.terms)

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """Under `COLUMNS`: one for each athlete and sport, and one for an athlete with no sport."""
        for athlete in self.athletes:
            last, advice = athlete.last_workout, athlete.advice
            about = (last, last and (self.day - last).days, advice.title if advice else "", str(athlete.problem))
            for cells in list(map(_sport_cells, athlete.sports)) or [[None] * (len(COLUMNS) - 1 - len(about))]:
                yield (athlete.member.name, *cells, *about)

    def frame(self) -> "DataFrame":
        import pandas as pd

        frame = pd.DataFrame(self.rows(), columns=COLUMNS)
        return frame.assign(date=pd.to_datetime(frame["date"]), last_workout=pd.to_datetime(frame["last_workout"]))


SaveReport = Callable[[Member, Analysis], str]
"""Returns the report's address. It may run in a worker, so it must pickle, and what it changes in memory is lost."""


def analyse_team(
    folder: PathLike, *, roster: PathLike | None = None, progress: Progress = silently, **keywords: Any
) -> Team:
    """Analyse each subfolder or zip as one athlete. One who cannot be analysed has a `problem`, and stops nobody.

    `method`, `min_sessions`, `until` and `since` are as for `analyse`. Its profile values, such as `sex`, hold for
    those whose profile, roster row and files all lack them.
    """
    return team_in(Path(folder), Path(roster) if roster else None, Terms.of(**keywords), progress)


def team_in(
    folder: Path, roster: Path | None, terms: Terms, progress: Progress, save: SaveReport | None = None
) -> Team:
    folder = folder.expanduser().absolute()
    members, notes = find_members(folder, roster and roster.expanduser())
    return Team(folder.resolve().name, terms, overviews_of(members, terms, progress, save), notes)


def overviews_of(
    members: Sequence[Member], terms: Terms, progress: Progress = silently, save: SaveReport | None = None
) -> list[Overview]:
    """With many athletes a worker takes each one whole, and so never waits. With few, they share each one's files."""
    spread = partial(in_parallel, least_each=_ATHLETES_TO_START_A_WORKER) if len(members) >= _MANY else map
    overviews: list[Overview] = []
    with shared_workers():
        for overview in spread(partial(_overview_or_problem, terms=terms, save=save), members):
            overviews.append(overview)
            progress("Reading athletes", len(overviews), len(members))
    return overviews


def _analysis_of(member: Member, terms: Terms) -> Analysis:
    """The home is theirs, so nothing of the coach's can come in."""
    settings = member.over_the_roster(load_settings(member.home))
    analysis = analyse(member.paths, home=member.home, settings=settings, **terms.keywords)
    lacking = {line.name for line in analysis.profile.lines(analysis.last_day) if line.origin in _GUESSED}
    defaults = {name: value for name, value in terms.defaults.items() if name in lacking and value is not None}
    return analysis.revised(**defaults) if defaults else analysis


def _overview_or_problem(member: Member, terms: Terms, save: SaveReport | None) -> Overview:
    try:
        analysis = _analysis_of(member, terms)
        overview = _overview(member, analysis, terms)
    except InputError as error:
        return Overview(member, problem=Flag(within(member.home.parent, str(error)), error.code), notes=member.notes)
    except Exception as error:  # a fault of ours on one odd history must not cost the coach all the others
        return Overview(member, problem=Flag(f"could not be analysed ({type(error).__name__}: {error})", "failed"))
    return overview._replace(url=save(member, analysis)) if save else overview


def _overview(member: Member, analysis: Analysis, terms: Terms) -> Overview:
    valued = {headline.day.sport: headline for headline in headlines(analysis)}
    sports = []
    for sport in dict.fromkeys([*valued, *analysis.trends]):
        headline = valued.get(sport)
        latest, changes, newer = (headline.day, headline.changes, headline.newer) if headline else (None, {}, None)
        course = [
            day for day in analysis.trends[sport] if latest and 0 <= (latest.date - day.date).days <= _CHARTED_DAYS
        ]
        week = mean_week(analysis, sport, terms.day, _VOLUME_DAYS)
        sports.append(SportOverview(sport, latest, changes, newer, week, course))
    units = analysis.settings.units
    days = (session.start.date() for session in analysis.whole.sessions if session.start)
    return Overview(
        member,
        tuple(sports),
        last_workout=max((day for day in days if day <= terms.day), default=None),
        advice=best_advice(analysis),
        units=units if units != "metric" or analysis.settings.units_are_chosen else None,
        problem=_problem(analysis, has_a_value=bool(valued)),
        notes=(*member.notes, *(within(member.home.parent, note) for note in analysis.notes)),
    )


def _problem(analysis: Analysis, *, has_a_value: bool) -> str:
    if analysis.missing:
        return Flag(f"no {analysis.missing_in_words} in the files, the roster or a profile", "missing")
    return "" if has_a_value else Flag("too few workouts count for a value", "too_few_sessions")


def _sport_cells(overview: SportOverview) -> list[Any]:
    cells: list[Any] = [overview.sport, *(getattr(overview.latest, name, None) for name in COLUMNS[2:9])]
    for change in map(overview.changes.get, PERIOD_DAYS):
        cells += [change.difference, change.verdict] if change else [None, None]
    return [*cells, round(overview.week.distance_m / 1000, 1), round(overview.week.duration_s / 3600, 1)]
