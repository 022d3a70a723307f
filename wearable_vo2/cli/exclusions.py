import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wearable_vo2.cli.feedback import note
from wearable_vo2.cli.options import format_option, home_option
from wearable_vo2.cli.profile import Workouts
from wearable_vo2.cli.workout_options import filter_options
from wearable_vo2.report.cells import printable
from wearable_vo2.report.tabular import Format

if TYPE_CHECKING:
    from wearable_vo2.analysis import Session
    from wearable_vo2.home.profile_draft import Draft
    from wearable_vo2.insights.selection import SessionFilter


_among_option = click.option(
    "--among",
    metavar="PATH",
    multiple=True,
    type=click.Path(exists=True),
    help="Your workouts, if they are not synced: to tell a copy from the one that counts, and to show what moved.",
)


@click.command("exclude")
@click.argument("words", metavar="[WHAT]...", nargs=-1)
@click.option("--note", "reason", default="", help="Why, such as flu or stroller. It shows wherever the workout does.")
@filter_options
@_among_option
@home_option
@format_option
def exclude_command(
    words: tuple[str, ...],
    reason: str,
    chosen: "SessionFilter",
    among: tuple[str, ...],
    home: Path | None,
    output_format: Format,
) -> None:
    """Leave out workouts or days, or list what is left out.

    WHAT is a workout file, a start time as `sessions` prints it, a date, or a range of dates. With a filter, it leaves
    out all that `sessions` lists for it, and WHAT is the folder or export to look in, if not those synced. Nothing is
    deleted, and `include` undoes it.

    \b
    wearable-vo2 exclude morning_run.fit --note stroller
    wearable-vo2 exclude "2025-03-22 07:30"
    wearable-vo2 exclude 2025-03-10..2025-03-16 --note flu
    wearable-vo2 exclude --name rex --note "with the dog"
    """
    from wearable_vo2.home.folder import home_folder
    from wearable_vo2.home.profile_file import load_settings
    from wearable_vo2.report.profile_list import write_exclusions

    if words or any(chosen):
        _choose(words, chosen, among, home, counts=False, reason=reason)
    elif reason:
        raise click.UsageError("--note needs a workout, a date or a filter to go with.")
    else:
        write_exclusions(load_settings(home_folder(home)), output_format, sys.stdout)


@click.command("include")
@click.argument("words", metavar="[WHAT]...", nargs=-1)
@filter_options
@_among_option
@home_option
def include_command(words: tuple[str, ...], chosen: "SessionFilter", among: tuple[str, ...], home: Path | None) -> None:
    """Let excluded or rejected workouts count.

    WHAT and the filters are as for `exclude`, and may name only a part of what was excluded. A filter overrules
    rejections only if it has a --verdict.
    """
    if not (words or any(chosen)):
        raise click.UsageError("Name a workout or a date, or give a filter.")
    _choose(words, chosen, among, home, counts=True)


def _choose(
    words: tuple[str, ...],
    chosen: "SessionFilter",
    among: tuple[str, ...],
    home: Path | None,
    *,
    counts: bool,
    reason: str = "",
) -> None:
    from wearable_vo2.editing import choose, choose_all, confirmed_edit
    from wearable_vo2.home.exclusions import exclude_days, include_days
    from wearable_vo2.home.folder import home_folder
    from wearable_vo2.home.profile_file import load_settings
    from wearable_vo2.naming import NamedDays, NamedWorkout, named_by

    folder, has_filter = home_folder(home), any(chosen)
    if has_filter and (strays := [path for path in words if not Path(path).exists()]):
        raise click.UsageError(f"{strays[0]} is no file or folder. With a filter, give days as --date.")
    settings = load_settings(folder)
    own = Workouts((*among, *words) if has_filter else among, folder)

    @cache
    def sessions(*paths: str) -> Sequence["Session"]:
        analysis = (Workouts(paths, folder) if paths else own).analysis_with(settings)
        return analysis.sessions if analysis else []

    if has_filter and not sessions():
        raise click.UsageError("No workouts are synced, so name the folder or export that the filter should look in.")
    named = [] if has_filter else named_by(words, sessions)
    workouts = [each for each in named if isinstance(each, NamedWorkout)]
    notes = [
        f"No workout starts at {each.start:%Y-%m-%d %H:%M}. The nearest is {each.nearest_synced:%Y-%m-%d %H:%M}."
        for each in workouts
        if each.nearest_synced
    ]
    if not (counts or sessions()) and any(each.session and not each.is_copy for each in workouts):
        notes.append("Its copies in other folders are left out too. With --among FOLDER, a mere copy is told apart.")

    def change(draft: "Draft") -> list[str]:
        if has_filter:
            return choose_all(draft, sessions(), chosen, counts=counts, note=reason)
        said = []
        for days in (each for each in named if isinstance(each, NamedDays)):
            said += include_days(draft, *days) if counts else exclude_days(draft, *days, reason)
        return said + choose(draft, workouts, counts=counts, note=reason)

    said, effects = confirmed_edit(folder, change, own.analysis_with)
    for sentence in said:
        click.echo(printable(sentence))
    for sentence in (*notes, *effects):
        note(sentence)
