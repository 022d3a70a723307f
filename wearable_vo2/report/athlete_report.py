"""The athlete's report: everything that `report.html` shows, gathered from an analysis."""

from datetime import date
from typing import NamedTuple

from wearable_vo2.analysis import Analysis
from wearable_vo2.athlete import ProfileLine
from wearable_vo2.facts import Origin
from wearable_vo2.insights.data_quality import best_advice, minutes_by_verdict, tally
from wearable_vo2.insights.headline import Headline, headlines
from wearable_vo2.insights.percentile import Standing, reference_tests, standing
from wearable_vo2.insights.remedies import remedy
from wearable_vo2.report import headline_words, words
from wearable_vo2.report.change_words import reasons_for_change
from wearable_vo2.report.endurance_figures import EnduranceCharts, endurance_charts
from wearable_vo2.report.figures import SessionUrl, no_url, trend_figure
from wearable_vo2.report.html import Figure, render
from wearable_vo2.report.races import races_context
from wearable_vo2.report.results import profile_lines, value_in_words

_ORIGINS = {
    Origin.OPTION: "given for this report",
    Origin.SAVED: "from your saved profile",
    Origin.FILES: "from your files",
}


class SportReport(NamedTuple):
    name: str
    headline: Headline | None
    stale_days: int | None
    standings: list[Standing]  # of the lab range's low end, the value and the high end; empty without a reference
    trend: Figure | None
    endurance: EnduranceCharts | None

    @property
    def leads(self) -> bool:
        return self.headline is not None and not self.headline.defers_to


def report_html(analysis: Analysis, today: date | None = None, name: str = "", chart_script: str | None = None) -> str:
    """The report as one page, headed by the athlete's `name`. It holds plotly's script, or links `chart_script`."""
    return render("report.html", chart_script=chart_script, **report_context(analysis, today, name=name))


def report_context(
    analysis: Analysis, today: date | None = None, session_url: SessionUrl = no_url, name: str = ""
) -> dict[str, object]:
    """The values for `report.html`, or a template that extends it. `session_url` makes links of sessions."""
    today = today or date.today()
    found = {headline.day.sport: headline for headline in headlines(analysis)}
    sports = dict.fromkeys([*found, *analysis.trends])
    return {
        "analysis": analysis,
        "athlete_name": name,
        "words": words,
        "headline_words": headline_words,
        "reasons_for_change": reasons_for_change,
        "remedy": remedy,
        "reference_tests": reference_tests,
        "display": words.Display.of(analysis.settings.units),
        "session_url": session_url,
        "today": today,
        "period": next(((trend[0].date, trend[-1].date) for trend in analysis.trends.values() if trend), None),
        "sports": [_sport_report(analysis, sport, found.get(sport), today, session_url) for sport in sports],
        **races_context(analysis.whole),
        "tally": tally(analysis.sessions),
        "minutes": minutes_by_verdict(session for session in analysis.sessions if session.qualifies),
        "advice": best_advice(analysis),
        "profile": [(line.label, value_in_words(line, analysis), _origin(line)) for line in profile_lines(analysis)],
    }


def _sport_report(
    analysis: Analysis, sport: str, headline: Headline | None, today: date, url: SessionUrl
) -> SportReport:
    defers = headline and headline.defers_to
    return SportReport(
        name=sport,
        headline=headline,
        stale_days=headline.stale_days(analysis, today) if headline else None,
        standings=_standings(analysis, headline) if headline and not defers else [],
        trend=trend_figure(analysis, sport, url),
        endurance=None if defers else endurance_charts(analysis, sport, url),
    )


def _standings(analysis: Analysis, headline: Headline) -> list[Standing]:
    day, profile = headline.day, analysis.profile
    age_years = profile.age_years.on(day.date) if profile.age_years else None
    values = filter(None, (day.low, day.value, day.high))
    return [place for value in values if (place := standing(value, profile.sex, age_years, day.sport))]


def _origin(line: ProfileLine) -> str:
    origin = _ORIGINS.get(line.origin, str(line.origin)) if line.origin else ""
    return f"{origin} ({line.detail})" if line.detail else origin
