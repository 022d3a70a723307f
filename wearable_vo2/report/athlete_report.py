"""The athlete's report: everything that `report.html` shows, gathered from an analysis."""

from datetime import date
from statistics import mode
from typing import NamedTuple

from wearable_vo2.analysis import MIN_PROVISIONAL_SESSIONS, WINDOW_DAYS, Analysis, TrendDay
from wearable_vo2.athlete import ProfileLine
from wearable_vo2.facts import Origin
from wearable_vo2.insights.change import Change
from wearable_vo2.insights.data_quality import data_quality, remedy
from wearable_vo2.insights.endurance import endurance
from wearable_vo2.insights.headline import Headline, headlines
from wearable_vo2.insights.percentile import Standing, standing
from wearable_vo2.insights.races import DISTANCES_M, TRAINING_WEEKS, race_form
from wearable_vo2.quality.reasons import Rejection
from wearable_vo2.report import words
from wearable_vo2.report.endurance_figures import EnduranceCharts, endurance_charts
from wearable_vo2.report.figures import SessionUrl, no_url, trend_figure
from wearable_vo2.report.html import Figure, render
from wearable_vo2.report.results import profile_lines, value_in_words
from wearable_vo2.settings import LabTest

_ORIGINS = {
    Origin.OPTION: "given for this report",
    Origin.SAVED: "from your saved profile",
    Origin.FILES: "from your files",
}


class Result(NamedTuple):
    """A sport's latest value, and what follows from it."""

    day: TrendDay
    stale_days: int | None  # its age, once that is more than a window
    changes: dict[str, Change | None]
    standings: list[Standing]  # of the lab range's low end, the value and the high end; empty without a reference
    lab_tests: list[LabTest]  # those that set its level
    may_be_weather: Change | None  # the shortest real change that heat was not taken out of


class SportReport(NamedTuple):
    name: str
    result: Result | None
    sessions: int
    counted: int
    usual_rejection: Rejection | None
    trend: Figure | None
    endurance: EnduranceCharts | None


def report_html(analysis: Analysis, today: date | None = None, name: str = "", chart_script: str | None = None) -> str:
    """The report as one page, headed by the athlete's `name`. It holds plotly's script, or links `chart_script`."""
    return render("report.html", chart_script=chart_script, **report_context(analysis, today, name=name))


def report_context(
    analysis: Analysis, today: date | None = None, session_url: SessionUrl = no_url, name: str = ""
) -> dict[str, object]:
    """The values for `report.html`, or a template that extends it. `session_url` makes links of sessions."""
    today = today or date.today()
    sports = [_sport_report(analysis, sport, today, session_url) for sport in analysis.trends]
    sports.sort(key=lambda sport: (sport.result.day.date if sport.result else date.min, sport.counted), reverse=True)
    return {
        "analysis": analysis,
        "athlete_name": name,
        "words": words,
        "remedy": remedy,
        "display": words.Display.of(analysis.settings.units),
        "session_url": session_url,
        "today": today,
        "period": next(((trend[0].date, trend[-1].date) for trend in analysis.trends.values()), None),
        "sports": sports,
        "sessions_needed": min(MIN_PROVISIONAL_SESSIONS, analysis.min_sessions),
        "race_form": race_form(analysis),
        "race_distances_m": DISTANCES_M,
        "training_weeks": TRAINING_WEEKS,
        "quality": data_quality(analysis),
        "profile": [(line.label, value_in_words(line, analysis), _origin(line)) for line in profile_lines(analysis)],
    }


def _sport_report(analysis: Analysis, sport: str, today: date, url: SessionUrl) -> SportReport:
    sessions = analysis.sessions_of(sport)
    found = endurance(analysis, sport)
    has_a_course = found and len(found.sessions) >= MIN_PROVISIONAL_SESSIONS
    display = words.Display.of(analysis.settings.units)
    return SportReport(
        name=sport,
        result=next((_result(analysis, each, today) for each in headlines(analysis) if each.day.sport == sport), None),
        sessions=len(sessions),
        counted=sum(session.qualifies for session in sessions),
        usual_rejection=mode([session.rejection for session in sessions if session.rejection] or [None]),
        trend=trend_figure(analysis, sport, url),
        endurance=endurance_charts(found, sport, display, url) if found and has_a_course else None,
    )


def _result(analysis: Analysis, headline: Headline, today: date) -> Result:
    day, sport = headline.day, headline.day.sport
    profile, days_old = analysis.profile, (today - day.date).days
    age_years = profile.age_years.on(day.date) if profile.age_years else None
    standings = (standing(value, profile.sex, age_years, sport) for value in (day.low, day.value, day.high) if value)
    return Result(
        day=day,
        stale_days=days_old if days_old > WINDOW_DAYS else None,
        changes=headline.changes,
        standings=[*filter(None, standings)],
        lab_tests=headline.lab_tests,
        may_be_weather=headline.may_be_weather,
    )


def _origin(line: ProfileLine) -> str:
    origin = _ORIGINS.get(line.origin, str(line.origin)) if line.origin else ""
    return f"{origin} ({line.detail})" if line.detail else origin
