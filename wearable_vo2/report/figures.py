"""The trend's plotly figure, and the pieces that the athlete's other figures share with it."""

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from wearable_vo2.analysis import Analysis, SensorChange, Session, TrendDay, VendorEstimate
from wearable_vo2.errors import InputError
from wearable_vo2.insights.headline import headlines
from wearable_vo2.report import words
from wearable_vo2.report.html import Figure, assets
from wearable_vo2.report.volume import volume_trace, volume_unit
from wearable_vo2.settings import LabTest

if TYPE_CHECKING:
    import plotly.graph_objects

Trace = dict[str, Any]
SessionUrl = Callable[[Session], str | None]

HOVER_TEXT = "%{text}<extra></extra>"
_PACE_STEPS_S = (5, 10, 15, 30, 60, 120, 300, 600)
_MOST_TICKS = 6
_VOLUME_TOP, _TREND_BOTTOM = 0.16, 0.22  # as shares of the figure's height


def no_url(session: Session) -> None:
    """A page that stands alone has nowhere to link to."""


def session_points(
    sessions: Sequence[Session], values: Sequence[float], labels: Sequence[str], url: SessionUrl
) -> Trace:
    starts = [session.start for session in sessions if session.start]
    return {
        "mode": "markers",
        "x": [start.date() for start in starts],
        "y": np.round(values, 2),
        "text": [
            f"{label}\n{words.title(session)[:60]}, {words.day(start)}"
            for session, start, label in zip(sessions, starts, labels, strict=True)
        ],
        "customdata": list(map(url, sessions)),
        "hovertemplate": HOVER_TEXT,
        "marker": {"color": "var(--accent)", "size": 6 if len(sessions) < 300 else 4, "opacity": 0.4},
    }


def date_axis(days: Sequence[date]) -> dict[str, Any]:
    """Wide enough that even one day is marked in dates, not in seconds."""
    room = max((max(days) - min(days)) / 60, timedelta(4))
    return {"type": "date", "range": [min(days) - room, max(days) + room]}


def pace_axis(fastest_s: float, slowest_s: float) -> dict[str, Any]:
    """Seconds for a kilometre or a mile, read as minutes and seconds, with faster at the top."""
    step_s = next((step for step in _PACE_STEPS_S if (slowest_s - fastest_s) / step <= _MOST_TICKS), _PACE_STEPS_S[-1])
    ticks_s = range(int(fastest_s // step_s) * step_s, int(slowest_s) + 2 * step_s, step_s)
    return {
        "range": [round(slowest_s + step_s / 2), round(fastest_s - step_s / 2)],
        "tickvals": list(ticks_s),
        "ticktext": list(map(words.clock, ticks_s)),
    }


def trend_figure(analysis: Analysis, sport: str, url: SessionUrl) -> Figure | None:
    """Traces are named for the page's legend, and left out if empty. None if no session has a value."""
    valued = [
        (session, session.vo2max)
        for session in analysis.sessions_of(sport)
        if session.qualifies and session.vo2max is not None
    ]
    if not valued:
        return None
    sessions, values = zip(*valued, strict=True)
    trend, first = analysis.trends[sport], analysis.inputs.since or date.min
    sensor_changes = [each for each in analysis.sensor_changes if each.sport == sport and each.day >= first]
    traces = {
        "band": _band(trend),
        "watch": _watch(
            [estimate for estimate in analysis.vendor_estimates if estimate.sport == sport],
            trend,
            analysis.method.window_days,
        ),
        "sessions": session_points(sessions, values, [f"{value:.1f} from this session" for value in values], url),
        "provisional": _line(trend, is_firm=False),
        "trend": _line(trend, is_firm=True),
        "lab": _lab_tests([test for test in analysis.settings.lab_tests if test.sport == sport and test.day >= first]),
        "sensors": _sensor_marks(sensor_changes, max(values) + 1),
    }
    display = words.Display.of(analysis.settings.units)
    traces["volume"] = volume_trace(analysis, sport, display) | {"yaxis": "y2"}
    shown = {name: trace for name, trace in traces.items() if any(y is not None for y in trace["y"])}
    days = [*shown["sessions"]["x"], *(day.date for day in trend if day.value), *traces["lab"]["x"]]
    return {
        "data": [trace | {"name": name} for name, trace in shown.items()],
        "layout": {
            "showlegend": False,
            "shapes": [
                {"type": "line", "x0": change.day, "x1": change.day, "yref": "y domain", "y0": 0, "y1": 1}
                | {"line": {"color": "var(--quiet)", "width": 1, "dash": "dot"}, "layer": "below"}
                for change in sensor_changes
            ],
            "meta": {"lastDay": max(days)},
            "xaxis": date_axis(days) | {"anchor": "y2"},
            # Never so narrow that noise looks like drama.
            "yaxis": {
                "domain": [_TREND_BOTTOM, 1],
                "fixedrange": True,
                "autorangeoptions": {"include": [round(0.9 * max(values)), round(1.1 * min(values))]},
            },
            "yaxis2": {
                "domain": [0, _VOLUME_TOP],
                "fixedrange": True,
                "nticks": 3,
                "ticksuffix": f" {volume_unit(sport, display)}",
            },
        },
    }


def plotly_trend(analysis: Analysis, sport: str | None = None) -> "plotly.graph_objects.Figure":
    """The report's trend figure for a notebook; by default, of the sport that the report leads with."""
    import plotly.graph_objects

    if sport:
        analysis.latest(sport)  # refuses a name that is no sport's
    sports = [sport] if sport else [*(headline.day.sport for headline in headlines(analysis)), *analysis.trends]
    for name in sports:
        if figure := trend_figure(analysis, name, no_url):
            styled = plotly.graph_objects.Figure(_without_stylesheet(figure, _light_colours(name)))
            title = f"{name.capitalize()} VO₂max, ml/kg/min"
            return styled.update_layout(title=title, template="plotly_white", showlegend=True)
    raise InputError(f"no {sport + ' ' if sport else ''}session has a value to plot")


def _light_colours(sport: str) -> dict[str, str]:
    light = assets()["style.css"].read_text("utf-8").partition("}")[0]
    colours = {f"var({name})": value for name, value in re.findall(r"(--[\w-]+): (.+);", light)}
    return colours | {f"var(--accent{part})": colours[f"var(--{sport}{part})"] for part in ("", "-band")}


def _without_stylesheet(value: Any, colours: dict[str, str], key: str = "") -> Any:
    """What charts.js does in a page: variables become colours, and text that plotly would read as tags stays text."""
    if isinstance(value, dict):
        return {name: _without_stylesheet(item, colours, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_without_stylesheet(item, colours, key) for item in value]
    if not isinstance(value, str) or key == "hovertemplate":
        return value
    return colours[value] if "color" in key else escape(value, quote=False).replace("\n", "<br>")


def _band(trend: list[TrendDay]) -> Trace:
    """A closed outline for each unbroken stretch, or the fill would bridge the gaps."""
    outline: list[tuple[object, float | None]] = []
    for _, stretch in groupby(trend, lambda day: day.value is None):
        days = [(day.date, day.value, day.margin or 0) for day in stretch if day.value is not None]
        if days:
            outline += [(day, round(value + margin, 2)) for day, value, margin in days]
            outline += [(day, round(value - margin, 2)) for day, value, margin in reversed(days)]
            outline.append((None, None))
    return {
        "mode": "none",
        "x": [day for day, _ in outline],
        "y": [edge for _, edge in outline],
        "fill": "toself",
        "fillcolor": "var(--accent-band)",
        "hoverinfo": "skip",
    }


def _line(trend: list[TrendDay], *, is_firm: bool) -> Trace:
    """The provisional line reaches one day into each firm stretch, so that the two meet."""
    loose = {day.date.toordinal() for day in trend if day.vo2max is None and day.value is not None}
    reach = {ordinal + step for ordinal in loose for step in (-1, 0, 1)}
    values = [day.vo2max if is_firm else day.value if day.date.toordinal() in reach else None for day in trend]
    return {
        "mode": "lines",
        "x": [day.date for day in trend],
        "y": [value and round(value, 2) for value in values],
        "text": [value and _day_label(day) for day, value in zip(trend, values, strict=True)],
        "hovertemplate": HOVER_TEXT,
        "line": {"color": "var(--accent)"} | ({"width": 2.5} if is_firm else {"width": 1.5, "dash": "3px,2px"}),
    }


def _day_label(day: TrendDay) -> str:
    kind = "trend" if day.vo2max else "provisional"
    return f"{day.value:.1f} ± {day.margin:.1f}, {kind}\n{words.day(day.date)}, {words.count(day.sessions, 'session')}"


def _watch(estimates: Sequence[VendorEstimate], trend: list[TrendDay], longest_gap_days: int) -> Trace:
    points: list[VendorEstimate | None] = []
    for estimate in sorted(estimate for estimate in estimates if trend[0].date <= estimate.date <= trend[-1].date):
        if points and points[-1] and (estimate.date - points[-1].date).days > longest_gap_days:
            points.append(None)
        points.append(estimate)
    return {
        "mode": "lines+markers",
        "x": [point and point.date for point in points],
        "y": [point and round(point.vo2max, 1) for point in points],
        "text": [point and f"{point.vo2max:.1f} by your watch\n{words.day(point.date)}" for point in points],
        "hovertemplate": HOVER_TEXT,
        "line": {"color": "var(--violet)", "width": 1},
        "marker": {"size": 2},
        "opacity": 0.65,
    }


def _lab_tests(tests: Sequence[LabTest]) -> Trace:
    return {
        "mode": "markers",
        "x": [test.day for test in tests],
        "y": [test.vo2max for test in tests],
        "text": [f"{test.vo2max:.1f} in the lab\n{words.day(test.day)}" for test in tests],
        "hovertemplate": HOVER_TEXT,
        "marker": {
            "symbol": "diamond",
            "size": 12,
            "color": "var(--ink)",
            "line": {"color": "var(--card)", "width": 1},
        },
    }


def _sensor_marks(changes: Sequence[SensorChange], height: float) -> Trace:
    return {
        "mode": "markers",
        "x": [change.day for change in changes],
        "y": [round(height, 1)] * len(changes),
        "text": [
            f"{words.sentence(each.words)}, {words.day(each.day)}\n{words.sensor_offset(each)}" for each in changes
        ],
        "hovertemplate": HOVER_TEXT,
        "marker": {"symbol": "triangle-down", "size": 10, "color": "var(--quiet)"},
    }
