import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from wearable_vo2.cli.feedback import note, progress_bar
from wearable_vo2.cli.options import Command, format_option, home_option, value_option
from wearable_vo2.errors import InputError
from wearable_vo2.profile_values import VALUES, FieldError
from wearable_vo2.report.tabular import Format
from wearable_vo2.settings import Settings

if TYPE_CHECKING:
    from wearable_vo2.analysis import Analysis
    from wearable_vo2.home.profile_draft import Draft, Step

_OPTIONS = {key: value.option for key, value in VALUES.items()} | {"vo2max": "--lab-test", "time": "--race"}
_WITHOUT_A_DATE = {
    "grows": "Yours today.",
    "drifts": "Holds from your latest result, or from --date.",
    "settles": "Corrects the one in force, or holds from --date.",
}


class _Changes(NamedTuple):
    """The options that change the profile, as typed."""

    values: Mapping[str, str]
    day: str
    lab_test: str
    sport: str
    race: tuple[str, str] | None
    distance: str
    sensor_change: str | None
    removals: tuple[str, ...]


class Workouts:
    """Those in some paths, or else those synced. They are read on first use, and only once."""

    def __init__(self, paths: Sequence[str], home: Path) -> None:
        self._paths, self._home = paths, home
        self._analysis: Analysis | None = None

    def analysis_with(self, settings: Settings) -> "Analysis | None":
        from wearable_vo2.home.synced import has_synced

        if not self._analysis and (self._paths or has_synced(self._home)):
            from wearable_vo2.pipeline import analyse  # this brings numpy, which a home with no workouts never needs

            own = None if self._paths else settings  # other files may be someone else's
            with progress_bar() as progress:
                self._analysis = analyse(
                    self._paths, home=self._home, settings=own, progress=progress, needs_workout=False
                )
        if self._analysis and self._analysis.inputs.settings != settings:
            self._analysis = self._analysis.revised(settings=settings)
        return self._analysis


def _value_options(command: Command) -> Command:
    for key, value in reversed(VALUES.items()):
        value_option(value, key, _WITHOUT_A_DATE.get(value.kind, ""))(command)
    return command


@click.command("profile")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@_value_options
@click.option(
    "--date", "day", metavar="DATE", default="", help="The day of a value, test, race or change; or `always`."
)
@click.option("--lab-test", metavar="VO2MAX", default="", help="A measured VO2max, with --date and --sport.")
@click.option("--sport", metavar="SPORT", default="", help="That of the lab test: running, cycling or walking.")
@click.option("--race", metavar="DISTANCE TIME", nargs=2, help="A running race, such as 10k 42:30, with --date.")
@click.option(
    "--sensor-change", metavar="NOTE", help="A new watch, strap or meter that files do not show, with --date."
)
@click.option(
    "--remove",
    "removals",
    metavar="NAME",
    multiple=True,
    help="Forget a value, such as weight, lab-test or race: every one, or with --date only that day's.",
)
@click.option("--distance", metavar="DISTANCE", default="", help="Which of a day's races to remove.")
@click.option("--undo", "step", flag_value="undo", help="Take back the last change, also of `exclude` or the app.")
@click.option("--redo", "step", flag_value="redo", help="Make a change again that was taken back.")
@home_option
@format_option
def profile_command(
    paths: tuple[str, ...], step: "Step | None", home: Path | None, output_format: Format, **options: Any
) -> None:
    """Show or change what is saved about you.

    With synced workouts, or those in PATH, it also shows what a change moved, the values in use and where each
    came from.

    \b
    wearable-vo2 profile --sex female --birth-date 1988-04-12 --height 168
    wearable-vo2 profile --weight 61.5 --date 2025-03-01
    wearable-vo2 profile --lab-test 54.2 --sport running --date 2025-03-14
    """
    from wearable_vo2.home.folder import home_folder
    from wearable_vo2.home.profile_file import load_settings, profile_path
    from wearable_vo2.report.profile_list import write_profile

    folder = home_folder(home)
    values = {key: str(typed) for key in VALUES if (typed := options.pop(key)) is not None}
    edit, workouts = _Changes(values, **options), Workouts(paths, folder)
    _check_usage(edit, paths, step)
    said = _change(edit, step, folder, workouts) if step or any(edit) else []
    for sentence in said:
        note(sentence)
    settings, analysis = load_settings(folder), None
    try:
        analysis = workouts.analysis_with(settings)
    except InputError as error:
        if paths:
            raise
        note(f"The values in use cannot be shown: {error}")
    for text in analysis.notes if analysis else ():
        if text not in said:
            note(text)
    write_profile(settings, profile_path(folder), analysis, output_format, sys.stdout)


def _check_usage(edit: _Changes, paths: tuple[str, ...], step: "Step | None") -> None:
    """Refuse options that would otherwise be ignored, and `--weight 165 lb`, whose unit would pass for a PATH."""
    dated = [key for key, value in VALUES.items() if value.takes_date]
    has_entry = edit.lab_test or edit.race or edit.sensor_change is not None or edit.removals
    if edit.day and not (has_entry or edit.values.keys() & dated):
        options = ", ".join(_OPTIONS[key] for key in dated)
        raise click.UsageError(f"--date goes with {options}, --lab-test, --race, --sensor-change or --remove.")
    if edit.sport and not (edit.lab_test or edit.removals):
        raise click.UsageError("--sport goes with --lab-test or --remove lab-test.")
    if edit.distance and not edit.removals:
        raise click.UsageError("--distance goes with --remove race. To save one, use --race DISTANCE TIME.")
    if step and any(edit):
        raise click.UsageError(f"--{step} goes alone.")
    if blank := [key for key, text in edit.values.items() if not text.strip()]:
        raise click.UsageError(f"{_OPTIONS[blank[0]]} needs a value. To forget it, use --remove {blank[0]}.")
    if any(edit) and (strays := [path for path in paths if not Path(path).exists()]):
        raise click.UsageError(f'{strays[0]} is no file or folder. Put a value with a space in quotes: "165 lb".')


def _change(edit: _Changes, step: "Step | None", home: Path, workouts: Workouts) -> list[str]:
    from wearable_vo2.editing import confirmed_edit, confirmed_step

    if step:
        return confirmed_step(home, step, workouts.analysis_with)
    try:
        said, effects = confirmed_edit(home, partial(_apply, edit), workouts.analysis_with)
    except FieldError as error:
        options = _OPTIONS | {key: f"--remove {key}" for key in edit.removals}
        if edit.race:
            options["distance"] = "--race"
        causes = (f"{options.get(key, '--' + key)}: {cause}" for key, cause in error.problems.items())
        raise click.UsageError(f"{'; '.join(causes)} (nothing was saved)") from None
    if any(sentence.startswith("Removed") for sentence in said):
        effects.append("`wearable-vo2 profile --undo` takes this back.")
    return [*said, *effects]


def _apply(edit: _Changes, draft: "Draft") -> list[str] | None:
    from wearable_vo2.home.profile_edits import add_lab_test, add_race, add_sensor_change, remove, set_values

    for key in edit.removals:
        remove(draft, key, edit.day, edit.sport, edit.distance)
    set_values(draft, {**edit.values, "date": edit.day})
    if edit.lab_test:
        add_lab_test(draft, {"date": edit.day, "sport": edit.sport, "vo2max": edit.lab_test})
    if edit.race:
        distance, time = edit.race
        add_race(draft, {"date": edit.day, "distance": distance, "time": time})
    if edit.sensor_change is not None:
        add_sensor_change(draft, {"date": edit.day, "note": edit.sensor_change})
    if edit.removals and draft.settings() == draft.saved:
        which = " ".join(filter(None, [edit.sport, edit.distance, " or ".join(edit.removals).replace("_", " ")]))
        when = f" for {edit.day}" if edit.day else ""
        return [f"Nothing to change: no {which} is saved{when}."]
    return None
