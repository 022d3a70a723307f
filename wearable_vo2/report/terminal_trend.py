"""The trend for a person at a terminal: the latest value first, then the chart, then what it rests on."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TextIO

import numpy as np
from rich.text import Text

from wearable_vo2.analysis import MIN_PROVISIONAL_SESSIONS, WINDOW_DAYS, Analysis, Session, TrendDay
from wearable_vo2.model.minutes import commonest_drop
from wearable_vo2.quality.reasons import Rejection
from wearable_vo2.report.results import origin_in_words, profile_lines, value_in_words
from wearable_vo2.report.terminal import console, line_width, wrapped
from wearable_vo2.report.words import count, noun
from wearable_vo2.workout import CYCLING, RUNNING

_COLOURS = {RUNNING: "cyan", CYCLING: "magenta"}
_NARROWEST_CHART, _WIDEST_CHART = 30, 100
_ROWS = 9
_AXIS_WIDTH = 7
_SMALLEST_SPAN = 6  # ml/kg/min; a tighter scale would make noise look like change
_DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])
_BRAILLE_BLANK = 0x2800


def print_trend(analysis: Analysis, out: TextIO) -> None:
    screen = console(out)
    for sport in sorted(analysis.trends, key=lambda sport: analysis.latest(sport) is None):
        screen.print(_headline(analysis, sport))
        out.writelines(f"  {wrapped(line, 2, line_width(out))}\n" for line in _details(analysis, sport))
        has_course = sum(day.value is not None for day in analysis.trends[sport]) > 1
        if has_course and screen.width >= _NARROWEST_CHART:
            screen.print(
                "", trend_chart(analysis.trends[sport], min(screen.width, _WIDEST_CHART), _COLOURS[sport]), sep="\n"
            )
        screen.print()
    if not analysis.trends:
        screen.print("No run or ride among these workouts.\n")
    screen.print("Profile used", style="bold")
    for line in profile_lines(analysis):
        screen.print(
            Text.assemble(f"  {line.label:20}{value_in_words(line, analysis):12}", (origin_in_words(line), "dim"))
        )
    screen.print("\nNext: `sessions` for each workout, `report` for charts, --format csv for data.", style="dim")


def _headline(analysis: Analysis, sport: str) -> Text:
    title = (f"{sport.capitalize()} VO2max  ", "bold")
    if (latest := analysis.latest(sport)) is None:
        return Text.assemble(title, "no estimate yet")
    value = (f"{latest.value:.1f}", f"bold {_COLOURS[sport]}")
    mark = (" (provisional)" if latest.vo2max is None else "", "yellow")
    return Text.assemble(title, value, f" ml/kg/min on {latest.date}", mark)


def _details(analysis: Analysis, sport: str) -> Iterator[str]:
    latest, own = analysis.latest(sport), analysis.sessions_of(sport)
    counted = [session for session in own if session.qualifies]
    if latest:
        yield f"A lab test would give {latest.low:.0f} to {latest.high:.0f}, 9 times in 10."
        yield f"The trend's own noise is ±{latest.margin:.1f}."
    if counted:
        yield from _basis(analysis, analysis.trends[sport][-1])
    newest = counted[-1] if counted else None
    if newest and newest.vo2max and newest.start and (latest is None or newest.start.date() > latest.date):
        yield f"The last that counted, on {newest.start.date()}, gave {newest.vo2max:.0f}, but one says little."
    yield f"In all, {len(counted)} of {count(len(own), noun(sport))} counted."
    if len(counted) < len(own):
        yield _commonest_rejection(own)


def _basis(analysis: Analysis, day: TrendDay) -> Iterator[str]:
    yield f"{count(day.sessions, noun(day.sport))} counted in the {WINDOW_DAYS} days to {day.date}."
    if day.sessions < analysis.min_sessions:
        provisional = f", a provisional one {MIN_PROVISIONAL_SESSIONS - day.sessions}"
        has_none = day.sessions < MIN_PROVISIONAL_SESSIONS < analysis.min_sessions
        yield f"A firm value needs {analysis.min_sessions - day.sessions} more{provisional if has_none else ''}."


def _commonest_rejection(sessions: Sequence[Session]) -> str:
    rejection, times = Counter(session.rejection for session in sessions if session.rejection).most_common(1)[0]
    cause = ""
    if rejection == Rejection.TOO_FEW_MINUTES:
        drops = np.concatenate([session.drops for session in sessions if session.rejection == rejection])
        cause = f", mostly {commonest_drop(drops).words}"
    return f"Commonest reason not to: {rejection} ({times}){cause}."


def trend_chart(days: Sequence[TrendDay], width: int, colour: str) -> Text:
    """The span of days that have a value. Gaps stay gaps, and provisional stretches are dim."""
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
