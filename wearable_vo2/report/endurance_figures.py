"""The two endurance charts of a sport, and the filters that choose the sessions in them."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from wearable_vo2.insights.endurance import Endurance, EnduranceSession
from wearable_vo2.report.figures import SessionUrl, Trace, date_axis, pace_axis, session_points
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


def endurance_charts(endurance: Endurance, sport: str, display: Display, url: SessionUrl) -> EnduranceCharts:
    filters, sessions = _filters(display), endurance.sessions
    by_power, window_days = SPORTS[sport].by_power, endurance.method.window_days
    offered = {each.label: each.choices_among(sessions) for each in filters}

    dates = date_axis([each.day for each in sessions])
    values = [each.work if by_power else display.length_m / each.work for each in sessions]
    labels = [f"{display.work(sport, each.work)} at {endurance.reference_hr_bpm} bpm" for each in sessions]
    axis = {"ticksuffix": " W"} if by_power else pace_axis(min(values), max(values))
    work = _figure(_points(sessions, values, labels, filters, url), window_days, dates, axis)

    decoupling = None
    even = [each for each in sessions if each.decoupling_pct is not None]
    if len(even) >= endurance.method.provisional_sessions:
        drifts = [each.decoupling_pct or 0 for each in even]
        points = _points(even, drifts, [f"{drift:.1f}% decoupling" for drift in drifts], filters, url)
        decoupling = _figure(
            points,
            window_days,
            dates,
            {"ticksuffix": "%", "range": [round(min(*drifts, 0)) - 1, round(max(*drifts, 5)) + 1]},
        )
    return EnduranceCharts(by_power, SPORTS[sport].is_walk, endurance.reference_hr_bpm, offered, work, decoupling)


def _filters(display: Display) -> list[Filter]:
    cool, warm = map(display.temperature, (10, 22))
    return [
        Filter("Duration", "duration_s", (45 * 60, 90 * 60), ("Under 45 min", "45 to 90 min", "Over 90 min")),
        Filter("Hilliness", "climb_m_per_km", (10, 20), ("Flat", "Rolling", "Hilly")),
        Filter("Temperature", "temperature_c", (10, 22), (f"Under {cool}", f"{cool} to {warm}", f"Over {warm}")),
        Filter("Effort", "reserve", (0.70, 0.80), ("Easy", "Moderate", "Hard")),
    ]


def _points(
    sessions: Sequence[EnduranceSession],
    values: Sequence[float],
    labels: Sequence[str],
    filters: Sequence[Filter],
    url: SessionUrl,
) -> Trace:
    choices = {each.label: list(map(each.choice, sessions)) for each in filters}
    points = session_points([each.session for each in sessions], values, labels, url)
    return points | {"choices": choices}


def _figure(points: Trace, median_days: int, x_axis: Figure, y_axis: Figure) -> Figure:
    layout = {"showlegend": False, "xaxis": x_axis, "yaxis": y_axis | {"fixedrange": True}}
    return {"data": [points | {"medianDays": median_days}], "layout": layout}
