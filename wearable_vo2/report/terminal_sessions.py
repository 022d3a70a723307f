"""The list of workouts for a person at a terminal."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import TextIO

from wearable_vo2.analysis import Analysis, Session
from wearable_vo2.insights.data_quality import tally
from wearable_vo2.insights.remedies import remedy
from wearable_vo2.insights.selection import newest_page
from wearable_vo2.quality.summary import Summary
from wearable_vo2.report import words
from wearable_vo2.report.cells import Row, printable
from wearable_vo2.report.headline_words import counted
from wearable_vo2.report.terminal import column_widths, line_width, print_table, wrapped
from wearable_vo2.sports import SPORTS

_ROOM_FOR_A_VERDICT = 30  # holds the common ones on one line
_LONGEST_NAME = 18
_MOST_FILES_NAMED = 3


def print_sessions(analysis: Analysis, sessions: Sequence[Session], page_number: int | None, out: TextIO) -> None:
    """All of these sessions, or one page of them. Page 1 holds the newest."""
    page, width = newest_page(sessions, page_number), line_width(out)
    if not page.items:
        out.write(f"There is no page {page_number}: the last is {page.pages}.\n")
        return
    if any(session.summary for session in sessions):
        hidden = _print_workouts(page.items, words.Display.of(analysis.settings.units), out)
        lines = ["", *_what_to_do(page.items, analysis), *_skipped_files(sessions)]
        lines.append(f"{counted(tally(sessions))}. `explain START` shows one minute by minute.")
    else:
        print_table(("file", "why it was skipped"), ((each.file, words.reason(each)) for each in page.items), out)
        hidden, lines = [], []
    if page.pages > 1:
        older = f"--page {page.number + 1} shows older ones, and " if page.number < page.pages else ""
        lines.append(f"Page {page.number} of {page.pages}: {older}--all shows every one.")
    if hidden:
        lines.append(f"A wider window, or --format csv, also shows: {', '.join(reversed(hidden))}.")
    out.writelines(f"{wrapped(printable(line), 0, width)}\n" for line in lines)


def _print_workouts(sessions: Sequence[Session], display: words.Display, out: TextIO) -> list[str]:
    """Returns the columns that were hidden: as few as leave room for the verdict, which is what the list is for."""
    columns = ["start", "sport", "time", display.length_unit, "bpm", "watts", "VO2max", "name", "file", "verdict"]
    longest = _LONGEST_NAME if out.isatty() else None
    rows = [_row(each, each.start, each.summary, display, longest) for each in sessions if each.start and each.summary]
    widths = column_widths(columns, rows)
    excess = sum(widths.values()) - max(widths["verdict"] - _ROOM_FOR_A_VERDICT, 0) - line_width(out)
    hidden = []
    for column in ("file", "watts", "bpm", "time", display.length_unit, "sport"):
        if excess > 0 and column in widths:
            hidden.append(column)
            excess -= widths[column]
    shown = [at for at, title in enumerate(columns) if title not in hidden]
    print_table([columns[at] for at in shown], ([row[at] for at in shown] for row in rows), out)
    return hidden


def _row(session: Session, start: datetime, summary: Summary, display: words.Display, longest: int | None) -> Row:
    verdict = words.reason(session) or f"Counts: {session.kept_minutes} minutes kept"
    name = summary.name
    return (
        f"{start:%Y-%m-%d %H:%M}",
        words.noun(summary.sport) if summary.sport in SPORTS else "other",  # the verdict names it
        f"{words.clock(summary.duration_s):>7}",
        round(summary.distance_m / display.length_m, 1) if summary.distance_m else None,
        round(summary.mean_hr_bpm) if summary.mean_hr_bpm else None,
        round(summary.mean_power_w) if summary.mean_power_w else None,
        round(session.vo2max, 1) if session.vo2max else None,
        f"{name[: longest - 1]}…" if longest and len(name) > longest else name,
        words.file_name(session),
        f"{verdict} ({session.damage})" if session.damage else verdict,
    )


def _what_to_do(sessions: Sequence[Session], analysis: Analysis) -> Iterator[str]:
    remedies = dict.fromkeys((each.rejection, advice) for each in sessions if (advice := remedy(each, analysis)))
    cures = Counter(reason for reason, _ in remedies)
    for reason, advice in remedies:
        heading = words.sentence(str(reason))
        if cures[reason] > 1:
            heading += f" ({advice.title.lower()})"
        yield f"{heading}: {advice.why}" + (f" `{advice.command}`" if advice.command else "")
    if remedies:
        yield ""


def _skipped_files(sessions: Sequence[Session]) -> Iterator[str]:
    """By cause, or they would push the newest workouts off the screen."""
    names = defaultdict(list)
    for session in sessions:
        if session.summary is None:
            names[words.reason(session)].append(words.file_name(session))
    for reason, files in names.items():
        more = len(files) - _MOST_FILES_NAMED
        rest = f" and {more:,} more, which --verdict skipped lists" if more > 0 else ""
        yield f"{reason} ({', '.join(files[:_MOST_FILES_NAMED])}{rest})"
