"""The trend for a person at a terminal: the latest value first, then the chart, then what it rests on."""

import math
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import cycle
from typing import TextIO

import numpy as np
from rich.text import Text

from wearable_vo2.analysis import Analysis, TrendDay
from wearable_vo2.insights.data_quality import best_advice, tally
from wearable_vo2.insights.headline import Headline, headlines
from wearable_vo2.report import headline_words as say
from wearable_vo2.report import words
from wearable_vo2.report.results import origin_in_words, profile_lines, value_in_words
from wearable_vo2.report.terminal import console, indented, line_width
from wearable_vo2.sports import SPORTS

_COLOURS = dict(zip(SPORTS, cycle(("cyan", "magenta", "blue"))))
_NARROWEST_CHART, _WIDEST_CHART = 30, 100
_ROWS = 9
_AXIS_WIDTH = 7
_SMALLEST_SPAN = 6  # ml/kg/min; a tighter scale would make noise look like change
_DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])
_BRAILLE_BLANK = 0x2800


def print_trend(analysis: Analysis, out: TextIO) -> None:
    screen, width = console(out), line_width(out)
    found = {headline.day.sport: headline for headline in headlines(analysis)}
    blocks = [_result(each, analysis, width, screen.width) for each in found.values() if not each.defers_to]
    for sport in analysis.trends:
        if sport not in found:
            title = Text.assemble(_title(sport), "no estimate yet")
            blocks.append(iter([title, indented(say.why_no_value(analysis, sport), width)]))
        elif found[sport].defers_to:
            blocks.append(iter([Text(sport.capitalize(), "bold"), indented(say.second_opinion(found[sport]), width)]))
    if not blocks:
        blocks.append(iter([Text(f"No {words.any_sport()} among these workouts.")]))
    for block in (*blocks, _advice(analysis, width), _profile(analysis)):
        screen.print(*block, "", sep="\n", soft_wrap=True)
    screen.print("Next: `sessions` for each workout, `report` for charts, --format csv for data.", style="dim")


def _title(sport: str) -> tuple[str, str]:
    return f"{sport.capitalize()} VO2max  ", "bold"


def _result(headline: Headline, analysis: Analysis, width: int, columns: int) -> Iterator[Text]:
    day, trend = headline.day, analysis.trends[headline.day.sport]
    colour = _COLOURS[day.sport]
    mark = ("" if day.vo2max else " (provisional)", "yellow")
    yield Text.assemble(
        _title(day.sport), (f"{day.value:.1f}", f"bold {colour}"), f" ml/kg/min on {headline.made_on}", mark
    )
    if headline.newer:
        yield indented(say.newer_sessions(headline), width, "yellow" if headline.newer.disagree else "")
    elif days := headline.stale_days(analysis, date.today()):
        yield indented(f"That was {words.time_span(days)} ago, and your fitness may have changed since.", width)
    yield indented(f"A lab test would give {day.low:.0f} to {day.high:.0f}, 9 times in 10.", width)
    if headline.lab_tests:
        yield indented(say.calibration(headline), width)
    for period, change in headline.changes.items():
        if change:
            verdict = f"Over {period}: {words.difference(change.difference)}, {say.verdict(change)}"
            style = ("green" if change.difference > 0 else "yellow") if change.is_real else ""
            yield indented(f"{verdict} (±{change.noise:.1f}).", width, style)
    yield from (indented(text, width) for text in say.reasons_for_change(headline, analysis))
    yield from (indented(text, width, "dim") for text in _evidence(headline, analysis))
    if sum(each.value is not None for each in trend) > 1 and columns >= _NARROWEST_CHART:
        yield from (Text(), trend_chart(trend, min(columns, _WIDEST_CHART), colour))


def _evidence(headline: Headline, analysis: Analysis) -> Iterator[str]:
    day = headline.day
    own = tally(analysis.whole.sessions_of(day.sport))
    if not any(headline.changes.values()):  # each of which gives its own
        yield f"The trend's own noise is ±{day.margin:.1f}."
    yield say.basis(headline, analysis)
    yield f"In all, {own.counted:,} of {words.count(own.workouts, words.noun(day.sport))} counted."
    if own.rejected:
        yield f"Commonest reason not to ({own.rejected[0][1]:,}): {own.usual_reason}."


def _advice(analysis: Analysis, width: int) -> Iterator[Text]:
    advice = best_advice(analysis)
    yield Text("What would help most", "bold")
    yield from (indented(text, width) for text in (f"{advice.title}. {advice.why}", advice.command) if text)


def _profile(analysis: Analysis) -> Iterator[Text]:
    yield Text("Profile used", "bold")
    lines = profile_lines(analysis)
    width = max(len(line.label) for line in lines)
    for line in lines:
        value = f"  {line.label:{width}}  {value_in_words(line, analysis):10}  "
        yield Text.assemble(value, (origin_in_words(line), "dim"))


def trend_chart(days: Sequence[TrendDay], width: int, colour: str) -> Text:
    """In Braille characters, each of which holds two by four dots. Gaps stay gaps, and provisional days are dim."""
    valued = [position for position, day in enumerate(days) if day.value is not None]
    days = days[valued[0] : valued[-1] + 1]
    columns = width - _AXIS_WIDTH - 1
    sampled = [days[position] for position in np.linspace(0, len(days) - 1, 2 * columns).round().astype(int)]
    values = np.array([day.value for day in sampled], float)
    step = math.ceil(max(np.nanmax(values) - np.nanmin(values) + 1, _SMALLEST_SPAN) / (_ROWS - 1) * 2)
    top = math.ceil((np.nanmax(values) + np.nanmin(values) + step * (_ROWS - 1) / 2 - 1) / 2)
    cells = _cells(((top - values) / step * 2 + 0.5) * 4 - 0.5)

    chart = Text(no_wrap=True)
    for row, bits in enumerate(cells):
        chart.append(f"{top - row // 2 * step:5d} ┤" if row % 2 == 0 else "      │", "dim")
        for column, dots in enumerate(bits):
            is_firm = any(day.vo2max for day in sampled[2 * column : 2 * column + 2])
            chart.append(chr(_BRAILLE_BLANK + dots) if dots else " ", f"bold {colour}" if is_firm else "dim")
        chart.rstrip()
        chart.append("\n")
    first, middle, last = (str(days[position].date) for position in (0, len(days) // 2, -1))
    between = columns - len(first) - len(last)
    chart.append(f"      └{'─' * columns}\n       {first}{middle * (between > 20):^{between}}{last}", "dim")
    return chart


def _cells(dot_rows: np.typing.NDArray[np.float64]) -> list[list[int]]:
    """Each character's dots, for a line through these heights (0 at the top; NaN for a gap)."""
    heights = dot_rows.round().clip(0, 4 * _ROWS - 1)
    before = np.append(np.nan, heights[:-1])
    rows = np.arange(4 * _ROWS)[:, None]
    dots = (rows == heights) | ((rows > np.minimum(heights, before)) & (rows < np.maximum(heights, before)))
    cells: list[list[int]] = np.einsum("rics,is->rc", dots.reshape(_ROWS, 4, -1, 2), _DOT_BITS).tolist()
    return cells
