"""Notes and progress. They go to stderr, so that stdout holds the result alone."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from wearable_vo2.errors import InputError
from wearable_vo2.progress import Progress, silently
from wearable_vo2.report.cells import printable

_QUIET_START_S = 0.3  # work shorter than this needs no bar

# How a command's user mends a fault: by its code, or else by the field that it names.
_REMEDIES = {
    "no_version": "Run `wearable-vo2 train`, or `wearable-vo2 models promote`",
    "several_workouts": "Name one first, as in `explain 2025-03-14 PATH`",
    "unnamed_people": "Name it with --column person=TITLE",
    "several_tests": "Choose one with --sport NAME",
    "trust": "To learn from them anyway, add --trust CENTRE",
    "column": "Map a column with --column NAME=TITLE",
    "sheet": "Choose one with --sheet NAME",
    "with": "Add a column with --with NAME",
    "without": "Leave a column out with --without NAME",
    "candidates": "Choose them with --candidates",
    "count_treadmill": "See `wearable-vo2 profile --treadmill`",
    "hr_max_bpm": "Give your maximum with --hr-max BPM",
    "no_such_sync": "`wearable-vo2 sync --list` shows them",
}


def note(text: str) -> None:
    click.echo(printable(text), err=True)


def with_remedy(problem: str | InputError) -> str:
    """The text of an error or a flag, and what to type to mend it."""
    remedy = _REMEDIES.get(getattr(problem, "code", "")) or _REMEDIES.get(getattr(problem, "field", ""))
    return f"{str(problem).rstrip('.')}. {remedy}." if remedy else str(problem)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar that appears at a terminal once the work has proved long, and goes when it ends."""
    if not sys.stderr.isatty():
        yield silently
        return
    started = time.monotonic()
    bar: Any = None

    def show(task: str, done: int, total: int) -> None:
        nonlocal bar
        if time.monotonic() - started < _QUIET_START_S:
            return
        if bar is None:
            from rich.progress import Progress as Bar

            from wearable_vo2.report.terminal import console

            # No refreshing thread: worker processes may be forked while the bar shows.
            bar = cleanup.enter_context(Bar(console=console(sys.stderr), transient=True, auto_refresh=False))
            bar.add_task(task)
        bar.update(bar.task_ids[0], description=task, completed=done, total=total, refresh=True)

    with ExitStack() as cleanup:
        yield show
