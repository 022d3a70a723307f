"""The trend as a line of characters."""

import math
from collections.abc import Sequence

import numpy as np
from rich.text import Text

from wearable_vo2.analysis import TrendDay

_ROWS = 9
_AXIS_WIDTH = 7
_SMALLEST_SPAN = 6  # ml/kg/min; a tighter scale would make noise look like change
_DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])
_BRAILLE_BLANK = 0x2800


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
    dates = first + f"{middle if between > 20 else '':^{between}}" + last
    chart.append(f"      └{'─' * columns}\n       {dates}", "dim")
    return chart


def _cells(dot_rows: np.typing.NDArray[np.float64]) -> list[list[int]]:
    """Each character's dots, for a line through these heights (0 at the top; NaN for a gap)."""
    heights = dot_rows.round().clip(0, 4 * _ROWS - 1)
    before = np.append(np.nan, heights[:-1])
    rows = np.arange(4 * _ROWS)[:, None]
    dots = (rows == heights) | ((rows > np.minimum(heights, before)) & (rows < np.maximum(heights, before)))
    cells: list[list[int]] = np.einsum("rics,is->rc", dots.reshape(_ROWS, 4, -1, 2), _DOT_BITS).tolist()
    return cells
