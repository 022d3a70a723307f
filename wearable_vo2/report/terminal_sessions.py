"""The list of workouts for a person at a terminal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import TextIO

from wearable_vo2.analysis import Analysis, Session
from wearable_vo2.quality.summary import Summary
from wearable_vo2.report import words
from wearable_vo2.report.cells import Row, printable
from wearable_vo2.report.terminal import column_widths, line_width, print_table, wrapped
from wearable_vo2.sports import SPORTS

_ROOM_FOR_A_VERDICT = 30  # holds the common ones on one line


def print_sessions(analysis: Analysis, out: TextIO) -> None:
    display, width = words.Display.of(analysis.settings.units), line_width(out)
    columns = ["start", "sport", "time", display.length_unit, "bpm", "watts", "VO2max", "file", "verdict"]
    rows = [_row(each, each.start, each.summary, display) for each in analysis.sessions if each.start and each.summary]
    lines = list(_files_without_a_workout(analysis.sessions))
    if rows:
        hidden = _to_hide(("file", "watts", "bpm", display.length_unit, "time"), column_widths(columns, rows), width)
        shown = [at for at, title in enumerate(columns) if title not in hidden]
        print_table([columns[at] for at in shown], ([row[at] for at in shown] for row in rows), out)
        lines = ["", *lines, f"{words.tally(analysis.sessions)}. `explain START` shows one minute by minute."]
        if hidden:
            lines.append(f"A wider window, or --format csv, also shows: {', '.join(reversed(hidden))}.")
    out.writelines(f"{wrapped(printable(line), 0, width)}\n" for line in lines)


def _to_hide(least_needed_first: Sequence[str], widths: dict[str, int], width: int) -> list[str]:
    """As few columns as leave room for the verdict, which is what the list is for."""
    excess = sum(widths.values()) - max(widths["verdict"] - _ROOM_FOR_A_VERDICT, 0) - width
    hidden = []
    for column in least_needed_first:
        if excess > 0 and column in widths:
            hidden.append(column)
            excess -= widths[column]
    return hidden


def _row(session: Session, start: datetime, summary: Summary, display: words.Display) -> Row:
    verdict = words.reason(session) or f"Counts: {session.kept_minutes} minutes kept"
    return (
        f"{start:%Y-%m-%d %H:%M}",
        words.noun(summary.sport) if summary.sport in SPORTS else "other",  # the verdict names it
        f"{words.clock(summary.duration_s):>7}",
        round(summary.distance_m / display.length_m, 1) if summary.distance_m else None,
        round(summary.mean_hr_bpm) if summary.mean_hr_bpm else None,
        round(summary.mean_power_w) if summary.mean_power_w else None,
        round(session.vo2max, 1) if session.vo2max else None,
        words.file_name(session),
        f"{verdict} ({session.damage})" if session.damage else verdict,
    )


def _files_without_a_workout(sessions: Sequence[Session]) -> Iterator[str]:
    """By cause, or they would push the newest workouts off the screen."""
    names = defaultdict(list)
    for session in sessions:
        if session.summary is None:
            names[words.reason(session)].append(words.file_name(session))
    return (f"{reason} ({', '.join(files)})" for reason, files in names.items())
