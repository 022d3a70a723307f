"""The two endurance charts of a sport, and the filters that choose the sessions in them."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from wearable_vo2.analysis import Analysis
from wearable_vo2.insights.endurance import EnduranceSession, endurance
from wearable_vo2.report.figures import SessionUrl, date_axis, pace_axis, session_points
from wearable_vo2.report.html import Figure
from wearable_vo2.report.words import Display
from wearable_vo2.sports import SPORTS


class Filter(NamedTuple):
    label: str
    field: str  # of EnduranceSession
    edges: tuple[float, float]
    choices: tuple[str, str, str]

    def choice(self, session: EnduranceSession) -> str | None:
        value = getattr(session, self.field)
        return None if value is None else self.choices[bisect_right(self.edges, value)]

    def choices_among(self, sessions: Sequence[EnduranceSession]) -> list[str]:
        found = set(map(self.choice, sessions))
        return [choice for choice in self.choices if choice in found]


class EnduranceCharts(NamedTuple):
    by_power: bool
    is_walk: bool  # too easy for its decoupling to say anything
    reference_hr_bpm: int
    filters: dict[str, list[str]]  # by label: the choices that some session has
    work: Figure
    decoupling: Figure | None  # None if too few sessions are long and even enough


def endurance_charts(analysis: Analysis, sport: str, url: SessionUrl) -> EnduranceCharts | None:
    """None if too few sessions count to show a course."""
    method, found = analysis.method, endurance(analysis, sport)
    if not found or len(found.sessions) < method.provisional_sessions:
        return None
    kind, display = SPORTS[sport], Display.of(analysis.settings.units)
    filters = _filters(display)
    dates = date_axis([each.day for each in found.sessions])

    def chart(shown: list[EnduranceSession], values: list[float], labels: list[str], y_axis: Figure) -> Figure:
        points = session_points([each.session for each in shown], values, labels, url)
        points["choices"] = {each.label: list(map(each.choice, shown)) for each in filters}
        points["medianDays"] = method.window_days
        layout = {"showlegend": False, "xaxis": dates, "yaxis": y_axis | {"fixedrange": True}}
        return {"data": [points], "layout": layout}

    values = [each.work if kind.by_power else display.length_m / each.work for each in found.sessions]
    labels = [f"{display.work(sport, each.work)} at {found.reference_hr_bpm} bpm" for each in found.sessions]
    axis = {"ticksuffix": " W"} if kind.by_power else pace_axis(min(values), max(values))
    work = chart(found.sessions, values, labels, axis)

    decoupling = None
    even = [each for each in found.sessions if each.decoupling_pct is not None]
    if len(even) >= method.provisional_sessions:
        drifts = [each.decoupling_pct or 0 for each in even]
        axis = {"ticksuffix": "%", "range": [round(min(*drifts, 0)) - 1, round(max(*drifts, 5)) + 1]}
        decoupling = chart(even, drifts, [f"{drift:.1f}% decoupling" for drift in drifts], axis)
    offered = {each.label: each.choices_among(found.sessions) for each in filters}
    return EnduranceCharts(kind.by_power, kind.is_walk, found.reference_hr_bpm, offered, work, decoupling)


def _filters(display: Display) -> list[Filter]:
    cool, warm = map(display.temperature, (10, 22))
    return [
        Filter("Duration", "duration_s", (45 * 60, 90 * 60), ("Under 45 min", "45 to 90 min", "Over 90 min")),
        Filter("Hilliness", "climb_m_per_km", (10, 20), ("Flat", "Rolling", "Hilly")),
        Filter("Temperature", "temperature_c", (10, 22), (f"Under {cool}", f"{cool} to {warm}", f"Over {warm}")),
        Filter("Effort", "reserve", (0.70, 0.80), ("Easy", "Moderate", "Hard")),
    ]
