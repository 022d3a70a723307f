"""An explanation for a person at a terminal."""

from collections.abc import Callable, Iterator
from string import ascii_lowercase
from typing import TextIO

import numpy as np
from rich.text import Text

from wearable_vo2.analysis import Analysis
from wearable_vo2.insights.explanation import ExplainedSession, Explanation
from wearable_vo2.quality.reasons import Drop
from wearable_vo2.report import explanation_words as say
from wearable_vo2.report import words
from wearable_vo2.report.cells import printable
from wearable_vo2.report.terminal import console, indented, line_width, wrapped
from wearable_vo2.workout import Series

_BARS = "▁▂▃▄▅▆▇█"
_LABEL_WIDTH = 14
_RANGE_WIDTH = 26
_SLOWEST_MPS = 0.5


def print_explanation(explanation: Explanation, out: TextIO) -> None:
    screen, width, analysis = console(out), line_width(out), explanation.analysis
    columns = min(max(screen.width - _LABEL_WIDTH - _RANGE_WIDTH, 20), 120)
    paragraphs = [list(_session(explained, analysis, columns, width)) for explained in explanation.sessions]
    for moved in explanation.steps:
        lines = (indented(text, width) for text in (say.trend_state(moved, analysis), *say.causes(moved, analysis)))
        paragraphs.append([Text(f"{moved.after.sport.capitalize()} trend", "bold"), *lines])
    if not explanation.sessions:
        paragraphs.insert(0, [Text("No workout on this day.")])
    text = Text("\n\n").join(Text("\n").join(paragraph) for paragraph in paragraphs)
    screen.print(text, soft_wrap=True)


def _session(explained: ExplainedSession, analysis: Analysis, columns: int, width: int) -> Iterator[Text]:
    session, display = explained.session, words.Display.of(analysis.settings.units)
    verdict = ("counted", "green") if session.qualifies else ("not counted", "yellow")
    yield Text.assemble((printable(words.title(session)), "bold"), "  ", verdict)
    for text in filter(None, (say.facts(session, display), session.file, session.damage)):
        yield indented(text, width, "dim")
    yield indented(say.outcome(explained, analysis), width)
    if corrections := say.corrections(session):
        yield indented("That value includes these corrections:", width)
        label_width = max(len(label) for label, _ in corrections)
        yield from (Text(f"    {label:{label_width}}  {size}") for label, size in corrections)
    if not (lines := say.verdict_lines(explained)):
        return
    marks = dict(zip((line.drop for line in lines if line.drop), ascii_lowercase, strict=False)) | {Drop.KEPT: "="}
    yield Text()
    yield from _strips(explained, marks, display, columns)
    yield Text()
    label_width = max(len(line.label) for line in lines)
    for line in lines:
        head = f"  {marks[line.drop]}  {line.label:{label_width}} {line.minutes:4} min  "
        yield Text.assemble(head, (wrapped(line.places, len(head), width), "dim"))


def _strips(
    explained: ExplainedSession, marks: dict[Drop, str], display: words.Display, columns: int
) -> Iterator[Text]:
    """Heart rate, work and verdict, one above the other. A long workout shows evenly spaced minutes."""
    session = explained.session
    if session.summary is None:
        return
    sport, count = session.summary.sport, len(session.drops)
    if count <= columns:
        columns -= columns % count  # so that every minute is equally wide
    shown = np.linspace(0, count, columns, endpoint=False).astype(int)
    minutes, drops = session.summary.segments[shown], session.drops[shown].tolist()
    styles = ["dim" if drop else "cyan" for drop in drops]
    speed_mps = np.where(minutes["speed_mps"] > _SLOWEST_MPS, minutes["speed_mps"], np.nan)
    label, work = ("Power", minutes["power_w"]) if words.by_power(sport) else ("Pace", speed_mps)
    yield from _sparkline("Heart rate", minutes["hr_bpm"], styles, lambda bpm: f"{bpm:.0f} bpm")
    yield from _sparkline(label, work, styles, lambda value: display.work(sport, value))
    yield _strip("Verdict", [marks[Drop(drop)] for drop in drops], styles)


def _sparkline(label: str, values: Series, styles: list[str], in_words: Callable[[float], str]) -> Iterator[Text]:
    if np.isnan(values).all():
        return
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    heights = np.interp(values, (low, high + 1e-6), (0, len(_BARS) - 1))
    bars = [" " if np.isnan(height) else _BARS[round(height)] for height in heights]
    yield _strip(label, bars, styles).append(f"  {in_words(low)} to {in_words(high)}", "dim")


def _strip(label: str, characters: list[str], styles: list[str]) -> Text:
    return Text.assemble(f"  {label}".ljust(_LABEL_WIDTH), *zip(characters, styles, strict=True))
