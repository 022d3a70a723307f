import sys
from pathlib import Path

import click

from wearable_vo2.cli.feedback import note, progress_bar
from wearable_vo2.cli.missing_profile import at_a_terminal
from wearable_vo2.cli.options import format_option, home_option
from wearable_vo2.report.cells import printable
from wearable_vo2.report.tabular import Format, write_rows

_COUNTS = ("new", "known", "skipped", "new_facts")
_HISTORY = ("number", "state", "when", "by", "paths", "workouts", "first_day", "last_day", "new_facts", "doubt")


@click.command("sync")
@click.argument("paths", metavar="PATH...", nargs=-1)
@click.option("--list", "lists", is_flag=True, help="List the syncs so far, with what each added.")
@click.option("--undo", is_flag=True, help="Take back the sync with the given number, or else the last.")
@click.option("--restore", "--redo", is_flag=True, help="Let a sync count that was taken back or held back.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before taking a sync back.")
@home_option
@format_option
def sync_command(
    paths: tuple[str, ...], lists: bool, undo: bool, restore: bool, yes: bool, home: Path | None, output_format: Format
) -> None:
    """Store new workouts, so that other commands need no PATH.

    Each PATH is a workout file, a folder, a mounted watch or an export zip. It is safe to repeat or interrupt.

    \b
    wearable-vo2 sync export.zip
    wearable-vo2 sync --list
    wearable-vo2 sync --undo 3
    wearable-vo2 sync --restore 3
    """
    number = int(paths[0]) if len(paths) == 1 and paths[0].isdecimal() and len(paths[0]) < 10 else None
    is_path = bool(paths) and not ((undo or restore) and number is not None)
    if [lists, undo, restore, is_path].count(True) != 1:
        raise click.UsageError("give a PATH to sync, or one of --list, --undo [NUMBER] and --restore [NUMBER]")
    if is_path:
        _sync(paths, home, output_format)
    elif lists:
        _list(home, output_format)
    else:
        _switch(number, home, restores=restore, asks=not yes and at_a_terminal())


def _sync(paths: tuple[str, ...], home: Path | None, output_format: Format) -> None:
    from wearable_vo2.home.folder import home_folder
    from wearable_vo2.intake.syncing import sync
    from wearable_vo2.report import sync_words

    with progress_bar() as progress:
        result = sync(paths, home, progress)
    for text in result.notes:
        note(text)
    for held in result.held:
        note(f"{sync_words.held_back(held)} If that is you, confirm it: `wearable-vo2 sync --restore {held.number}`.")
    if output_format != "table":
        write_rows(_COUNTS, [[getattr(result, name) for name in _COUNTS]], output_format, sys.stdout)
        return
    held_back = f", {sum(held.workouts for held in result.held):,} held back" if result.held else ""
    facts = f" New profile values: {result.new_facts:,}." if result.new_facts else ""
    click.echo(f"Workouts: {result.new:,} new, {result.known:,} known, {result.skipped:,} skipped{held_back}.{facts}")
    if result.skipped:
        click.echo("`wearable-vo2 sessions PATH --verdict skipped` lists each skipped file with its cause.")
    if result.new or result.known:
        click.echo(printable(f"They are kept in {home_folder(home)}, where `wearable-vo2 trend` reads them."))
    if result.number:
        click.echo(f"This is sync {result.number}, which `wearable-vo2 sync --undo {result.number}` takes back.")


def _list(home: Path | None, output_format: Format) -> None:
    from wearable_vo2.intake.history import sync_history
    from wearable_vo2.report import sync_words as say

    syncs = sync_history(home)
    if output_format != "table":
        rows = ([say.origin(sync) if name == "paths" else getattr(sync, name) for name in _HISTORY] for sync in syncs)
        write_rows(_HISTORY, rows, output_format, sys.stdout)
        return
    for sync in syncs:
        when = f"{sync.when:%Y-%m-%d %H:%M}  " if sync.when else ""
        state = "" if sync.state == "counted" else f"  [{sync.state}]"
        doubt = f"; someone else's? {sync.doubt}" if sync.state == "held back" else ""
        click.echo(printable(f"{sync.number:>3}  {when}{say.origin(sync)}{state}"))
        click.echo(f"     {say.added(sync)}{doubt}")
    if not syncs:
        click.echo("Nothing has been synced.")


def _switch(number: int | None, home: Path | None, *, restores: bool, asks: bool) -> None:
    from wearable_vo2.intake.history import preview, switch
    from wearable_vo2.report import sync_words

    planned = preview(number, home, restores=restores)
    number = planned.sync.number
    click.echo(printable(sync_words.plan(planned)))
    if asks and (not restores or planned.doubt):
        click.confirm("Go on?", abort=True, err=True)
    switch(number, home, restores=restores)
    click.echo(f"Done. `wearable-vo2 sync {'--undo' if restores else '--restore'} {number}` reverses it.")
