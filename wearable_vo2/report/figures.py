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
from wearable_vo2.insights.volume import weekly_volume
from wearable_vo2.report import words
from wearable_vo2.report.html import Figure, assets
from wearable_vo2.settings import LabTest
from wearable_vo2.sports import SPORTS

if TYPE_CHECKING:
    import plotly.graph_objects

Trace = dict[str, Any]
SessionUrl = Callable[[Session], str | None]

_DAY_MS = 86_400_000
_PACE_STEPS_S = (5, 10, 15, 30, 60, 120, 300, 600)
_MOST_TICKS = 6
_VOLUME_TOP, _TREND_BOTTOM = 0.16, 0.22  # as shares of the figure's height


def no_url(session: Session) -> None:
    """A page that stands alone has nowhere to link to."""


def labelled(mode: str, x: object, y: object, text: object, **style: object) -> Trace:
    """A trace whose points show only their text on hover."""
    return {"mode": mode, "x": x, "y": y, "text": text, "hovertemplate": "%{text}<extra></extra>", **style}


def has_points(trace: Trace) -> bool:
    return any(y is not None for y in trace["y"])


def session_points(
    sessions: Sequence[Session], values: Sequence[float], labels: Sequence[str], url: SessionUrl
) -> Trace:
    days = [session.start.date() for session in sessions if session.start]
    texts = [
        f"{label}\n{words.title(session)[:60]}, {words.day(day)}"
        for session, day, label in zip(sessions, days, labels, strict=True)
    ]
    marker = {"color": "var(--accent)", "size": 6 if len(sessions) < 300 else 4, "opacity": 0.4}
    return labelled("markers", days, np.round(values, 2), texts, customdata=list(map(url, sessions)), marker=marker)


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
    sessions = [each for each in analysis.sessions_of(sport) if each.qualifies and each.vo2max is not None]
    if not sessions:
        return None
    values = [session.vo2max or 0 for session in sessions]
    trend, first = analysis.trends[sport], analysis.inputs.since or date.min
    estimates = [each for each in analysis.vendor_estimates if each.sport == sport]
    sensor_changes = [each for each in analysis.sensor_changes if each.sport == sport and each.day >= first]
    display = words.Display.of(analysis.settings.units)
    traces = {
        "band": _band(trend),
        "watch": _watch(estimates, trend, analysis.method.window_days),
        "sessions": session_points(sessions, values, [f"{value:.1f} from this session" for value in values], url),
        "provisional": _provisional_line(trend),
        "trend": _line(trend, [day.vo2max for day in trend], width=2.5),
        "lab": _lab_tests([test for test in analysis.settings.lab_tests if test.sport == sport and test.day >= first]),
        "sensors": _sensor_marks(sensor_changes, max(values) + 1),
        "volume": volume_trace(analysis, sport, display),
    }
    days = [*traces["sessions"]["x"], *(day.date for day in trend if day.value), *traces["lab"]["x"]]
    least_range = [round(0.9 * max(values)), round(1.1 * min(values))]  # or noise would look like drama
    volume_unit = display.length_unit if SPORTS[sport].on_foot else "h"
    return {
        "data": [trace | {"name": name} for name, trace in traces.items() if has_points(trace)],
        "layout": {
            "showlegend": False,
            "shapes": [_dotted_rule(change.day) for change in sensor_changes],
            "meta": {"lastDay": max(days)},
            "xaxis": date_axis(days) | {"anchor": "y2"},
            "yaxis": {"domain": [_TREND_BOTTOM, 1], "fixedrange": True, "autorangeoptions": {"include": least_range}},
            "yaxis2": {"domain": [0, _VOLUME_TOP], "fixedrange": True, "nticks": 3, "ticksuffix": f" {volume_unit}"},
        },
    }


def volume_trace(analysis: Analysis, sport: str, display: words.Display) -> Trace:
    """A bar for each week, as high as its distance on foot, and otherwise as its hours."""
    weeks = [week for week in weekly_volume(analysis, sport) if week.duration_s]
    on_foot = SPORTS[sport].on_foot
    return {
        "type": "bar",
        "x": [week.start for week in weeks],
        "y": [round(week.distance_m / display.length_m if on_foot else week.duration_s / 3600, 1) for week in weeks],
        "yaxis": "y2",
        "offset": 0,
        "width": 6 * _DAY_MS,
        "hovertext": [
            f"{display.distance(week.distance_m, 0)} in {words.duration(week.duration_s)}\n"
            f"Week of {words.day(week.start)}"
            for week in weeks
        ],
        "hovertemplate": "%{hovertext}<extra></extra>",
        "marker": {"color": "var(--accent)", "opacity": 0.35},
    }


def plotly_trend(analysis: Analysis, sport: str | None = None) -> "plotly.graph_objects.Figure":
    """The report's trend figure for a notebook; by default, of the sport that the report leads with."""
    import plotly.graph_objects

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


def _provisional_line(trend: list[TrendDay]) -> Trace:
    """It reaches one day into each firm stretch, so that the two lines meet."""
    loose = {day.date.toordinal() for day in trend if day.vo2max is None and day.value is not None}
    reach = {ordinal + step for ordinal in loose for step in (-1, 0, 1)}
    values = [day.value if day.date.toordinal() in reach else None for day in trend]
    return _line(trend, values, width=1.5, dash="3px,2px")


def _line(trend: list[TrendDay], values: list[float | None], **stroke: object) -> Trace:
    heights = [value and round(value, 2) for value in values]
    texts = [value and _day_label(day) for day, value in zip(trend, values, strict=True)]
    return labelled("lines", [day.date for day in trend], heights, texts, line={"color": "var(--accent)", **stroke})


def _day_label(day: TrendDay) -> str:
    kind = "trend" if day.vo2max else "provisional"
    return f"{day.value:.1f} ± {day.margin:.1f}, {kind}\n{words.day(day.date)}, {words.count(day.sessions, 'session')}"


def _watch(estimates: Sequence[VendorEstimate], trend: list[TrendDay], longest_gap_days: int) -> Trace:
    points: list[VendorEstimate | None] = []
    for estimate in sorted(estimate for estimate in estimates if trend[0].date <= estimate.date <= trend[-1].date):
        if points and points[-1] and (estimate.date - points[-1].date).days > longest_gap_days:
            points.append(None)
        points.append(estimate)
    return labelled(
        "lines+markers",
        x=[point and point.date for point in points],
        y=[point and round(point.vo2max, 1) for point in points],
        text=[point and f"{point.vo2max:.1f} by your watch\n{words.day(point.date)}" for point in points],
        line={"color": "var(--violet)", "width": 1},
        marker={"size": 2},
        opacity=0.65,
    )


def _lab_tests(tests: Sequence[LabTest]) -> Trace:
    texts = [f"{test.vo2max:.1f} in the lab\n{words.day(test.day)}" for test in tests]
    marker = {"symbol": "diamond", "size": 12, "color": "var(--ink)", "line": {"color": "var(--card)", "width": 1}}
    return labelled("markers", [test.day for test in tests], [test.vo2max for test in tests], texts, marker=marker)


def _sensor_marks(changes: Sequence[SensorChange], height: float) -> Trace:
    texts = [f"{words.sentence(each.words)}, {words.day(each.day)}\nIt {words.sensor_offset(each)}" for each in changes]
    marker = {"symbol": "triangle-down", "size": 10, "color": "var(--quiet)"}
    return labelled("markers", [each.day for each in changes], [round(height, 1)] * len(changes), texts, marker=marker)


def _dotted_rule(day: date) -> Figure:
    line = {"color": "var(--quiet)", "width": 1, "dash": "dot"}
    return {"type": "line", "x0": day, "x1": day, "yref": "y domain", "y0": 0, "y1": 1, "line": line, "layer": "below"}
