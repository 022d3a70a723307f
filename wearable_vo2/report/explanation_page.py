"""An explanation as a page: heart rate above pace or power, with the dropped stretches shaded by reason."""

from typing import NamedTuple

import numpy as np

from wearable_vo2.insights.explanation import ExplainedSession, Explanation
from wearable_vo2.quality.reasons import Drop
from wearable_vo2.quality.summary import Summary
from wearable_vo2.quality.timeline import STEPS_PER_MINUTE, recorded_seconds, resample
from wearable_vo2.report import explanation_words, words
from wearable_vo2.report.figures import SessionUrl, Trace, has_points, labelled, no_url, pace_axis
from wearable_vo2.report.html import Figure, render
from wearable_vo2.workout import Series, Workout

_STEPS_PER_POINT = 3  # 15 s: enough to show a fault, and calmer than raw GPS
_SLOWEST_MPS = 0.7  # slower than this is standing, whose pace would leave the chart
_FIRST_HUE = 215
_SHADE = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "opacity": 0.3, "line": {"width": 0}, "layer": "below"}


class SessionCard(NamedTuple):
    explained: ExplainedSession
    verdicts: list[explanation_words.VerdictLine]
    colours: dict[Drop, str]
    figure: Figure | None


class _Channels(NamedTuple):
    minute: Series  # as stretches count them
    hr_bpm: Series
    speed_mps: Series
    power_w: Series


def explanation_html(explanation: Explanation) -> str:
    """The explanation as one self-contained page."""
    return render("explanation.html", **explanation_context(explanation))


def explanation_context(explanation: Explanation, session_url: SessionUrl = no_url) -> dict[str, object]:
    """The values for `explanation.html`, or a template that extends it. `session_url` makes links of sessions."""
    display = words.Display.of(explanation.analysis.settings.units)
    return {
        "explanation": explanation,
        "analysis": explanation.analysis,
        "words": words,
        "say": explanation_words,
        "display": display,
        "session_url": session_url,
        "cards": [_card(explained, display) for explained in explanation.sessions],
    }


def _card(explained: ExplainedSession, display: words.Display) -> SessionCard:
    verdicts = explanation_words.verdict_lines(explained)
    colours = verdict_colours([line.drop for line in verdicts])
    return SessionCard(explained, verdicts, colours, _session_figure(explained, colours, display))


def verdict_colours(drops: list[Drop]) -> dict[Drop, str]:
    """There are more reasons than colours that can be told apart, so each session spreads its own round the wheel."""
    colours = {Drop.KEPT: "var(--clear)", Drop.WARM_UP: "var(--quiet)"}
    others = [drop for drop in drops if drop not in colours]
    for at, drop in enumerate(others):
        hue = round(_FIRST_HUE + 360 * at / len(others)) % 360
        colours[drop] = f"hsl({hue}, 90%, {55 if at % 2 else 38}%)"
    return colours


def _session_figure(explained: ExplainedSession, colours: dict[Drop, str], display: words.Display) -> Figure | None:
    """None if there is nothing to draw."""
    summary = explained.session.summary
    if summary is None or not explained.stretches:
        return None
    channels = _from_samples(explained.samples) if explained.samples else _from_minutes(summary)
    at = np.searchsorted([stretch.start_min for stretch in explained.stretches], channels.minute) - 1
    verdicts = [explained.stretches[position].drop.words for position in at]
    panels = [_heart_rate(channels, verdicts), _work(channels, summary.sport, display)]
    panels = [(trace, axis) for trace, axis in panels if has_points(trace)]
    if not panels:
        return None
    minutes = len(summary.segments)
    layout: Figure = {
        "showlegend": False,
        "hovermode": "x unified",
        "hoversubplots": "axis",
        "grid": {"rows": len(panels), "columns": 1, "ygap": 0.08},
        "xaxis": {"title": {"text": "minutes, without pauses"}, "hoverformat": ".1f", "range": [0, minutes]},
        "shapes": [
            _SHADE | {"x0": start_min, "x1": end_min, "fillcolor": colours[drop]}
            for start_min, end_min, drop in explained.stretches
            if drop != Drop.KEPT
        ],
    }
    for suffix, (trace, axis) in zip(("", "2"), panels, strict=False):
        trace["yaxis"] = f"y{suffix}"
        layout[f"yaxis{suffix}"] = axis | {"fixedrange": True}
    return {"data": [trace for trace, _ in panels], "layout": layout}


def _from_samples(workout: Workout) -> _Channels:
    """On the grid that the minutes were judged on."""
    grid = resample(workout, recorded_seconds(workout))
    is_judged = np.repeat(grid.judged_minutes(), STEPS_PER_MINUTE)
    minute = (np.arange(is_judged.sum()) + 0.5) / STEPS_PER_MINUTE
    channels = (
        np.where(grid.recording, each, np.nan)[is_judged] for each in (grid.hr_bpm, grid.speed_mps, grid.power_w)
    )
    return _Channels(*(series.reshape(-1, _STEPS_PER_POINT).mean(axis=1) for series in (minute, *channels)))


def _from_minutes(summary: Summary) -> _Channels:
    minutes = summary.segments
    middles = np.arange(0.5, len(minutes), dtype=float)
    return _Channels(middles, minutes["hr_bpm"], minutes["speed_mps"], minutes["power_w"])


def _heart_rate(channels: _Channels, verdicts: list[str]) -> tuple[Trace, Figure]:
    labels = [f"{bpm:.0f} bpm, {verdict}" for bpm, verdict in zip(channels.hr_bpm, verdicts, strict=True)]
    return _line(channels.minute, channels.hr_bpm, labels, "var(--rose)"), {"title": {"text": "Heart rate, bpm"}}


def _work(channels: _Channels, sport: str, display: words.Display) -> tuple[Trace, Figure]:
    if words.by_power(sport):
        labels = [display.work(sport, watts) for watts in channels.power_w]
        return _line(channels.minute, channels.power_w, labels, "var(--accent)"), {"title": {"text": "Power, W"}}
    is_moving = channels.speed_mps > _SLOWEST_MPS
    pace_s = display.length_m / np.where(is_moving, channels.speed_mps, np.nan)
    labels = [display.pace(mps) if moving else "" for mps, moving in zip(channels.speed_mps, is_moving, strict=True)]
    axis = pace_axis(np.nanmin(pace_s), np.nanpercentile(pace_s, 98)) if is_moving.any() else {}
    title = {"text": f"Pace, min/{display.length_unit}"}
    return _line(channels.minute, pace_s, labels, "var(--accent)"), axis | {"title": title}


def _line(minute: Series, values: Series, labels: list[str], colour: str) -> Trace:
    heights = [round(value, 1) if np.isfinite(value) else None for value in values.tolist()]
    return labelled("lines", minute.round(2), heights, labels, line={"color": colour, "width": 1.5})
