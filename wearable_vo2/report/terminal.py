"""The terminal's console and plain tables. Lines are fitted to a terminal, and left whole in a pipe or a file."""

import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from wearable_vo2.report.cells import Cell, Row, printable

_GAP = "  "
_NARROWEST_WRAP = 16


def console(out: TextIO) -> Console:
    """A console that never reads markup into text, since file and workout names may look like it."""
    return Console(file=out, markup=False, emoji=False, highlight=False)


def line_width(out: TextIO) -> int:
    return console(out).width if out.isatty() else sys.maxsize


def wrapped(text: str, indent: int, width: int) -> str:
    """Text that starts at this column, and goes on under itself. No word is split, as it may be a path to copy."""
    if not _NARROWEST_WRAP <= width - indent < len(text):
        return text
    lines = textwrap.wrap(text, width - indent, break_long_words=False, break_on_hyphens=False)
    return ("\n" + " " * indent).join(lines)


def indented(text: str, width: int, style: str = "") -> Text:
    return Text(f"  {wrapped(printable(text), 2, width)}", style)


def print_table(columns: Sequence[str], rows: Iterable[Row], out: TextIO) -> None:
    """Aligned columns, of which only the last is wrapped. rich's own tables take seconds for a few thousand rows."""
    *leading, last = _filled_columns(columns, rows)
    indent, width = _width_of(leading), line_width(out)
    last = [wrapped(text.rstrip(), indent, width) for text in last]
    header, *lines = (_GAP.join(line).rstrip() for line in zip(*leading, last, strict=True))
    console(out).print(header, style="bold", soft_wrap=True)
    out.writelines(line + "\n" for line in lines)


def column_widths(columns: Sequence[str], rows: Iterable[Row]) -> dict[str, int]:
    """What each column that `print_table` would show takes of a line, with the gap after it."""
    return {column[0].strip(): _width_of([column]) for column in _filled_columns(columns, rows)}


def _width_of(columns: Iterable[Sequence[str]]) -> int:
    return sum(cell_len(column[0]) + len(_GAP) for column in columns)


def _filled_columns(titles: Sequence[str], rows: Iterable[Row]) -> list[list[str]]:
    """Each as its title and cells, without those that are empty throughout. With no rows, the titles remain."""
    cells = zip(titles, *rows, strict=True)
    filled = [_aligned(title, column) for title, *column in cells if any(cell not in (None, "") for cell in column)]
    return filled or [[printable(title)] for title in titles]


def _aligned(title: str, column: Sequence[Cell]) -> list[str]:
    decimals = max((len(repr(float(cell)).partition(".")[2]) for cell in column if isinstance(cell, float)), default=0)
    texts = [printable(title), *(_text(cell, decimals) for cell in column)]
    widths = [cell_len(text) for text in texts]
    widest = max(widths)
    is_numeric = any(isinstance(cell, int | float) and not isinstance(cell, bool) for cell in column)
    gaps = (" " * (widest - width) for width in widths)
    return [gap + text if is_numeric else text + gap for text, gap in zip(texts, gaps, strict=True)]


def _text(cell: Cell, decimals: int) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return f"{cell:.{decimals}f}"
    return "" if cell is None else printable(str(cell))
