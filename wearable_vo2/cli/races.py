"""The commands for race times and records, which need no sex, age or heart rate."""

import sys

import click

from wearable_vo2.cli.options import format_option
from wearable_vo2.cli.workout_options import Request, tell_notes, workout_options
from wearable_vo2.errors import InputError
from wearable_vo2.report.tabular import Format, write_rows

_RACE_HINT = "A race result narrows the ranges: `wearable-vo2 profile --race 10k 48:30 --date DATE`."


@click.command("races")
@workout_options
@click.option(
    "--distance",
    "distances",
    metavar="D",
    multiple=True,
    help="Such as 8km, 10mi or half; give it again for another. By default, from 5 km to the marathon.",
)
@click.option("--zones", is_flag=True, help="Give only the training paces and heart-rate zones.")
@format_option
def races_command(request: Request, distances: tuple[str, ...], zones: bool, output_format: Format) -> None:
    """Forecast race times, and give training paces.

    They rest on your races and best efforts of the last year, and need no heart rate. Each PATH is a workout file, a
    folder, a mounted watch or an export zip. With none, reads what `sync` stored.
    """
    from wearable_vo2.insights.races import distances_m, race_form
    from wearable_vo2.report import races, words

    analysis = request.load()
    tell_notes(analysis)
    try:
        wanted_m = distances_m(distances, analysis.settings.units)
    except InputError as error:
        raise click.BadParameter(str(error), param_hint="--distance") from None
    if not (form := race_form(analysis)):
        raise InputError("race times need an outdoor run of 1 km or more, and these workouts hold none")
    times = [form.over(distance_m) for distance_m in wanted_m]
    if output_format == "table":
        shown = races.forecast(form, times, words.Display.of(analysis.settings.units))
        parts = (shown.times, shown.basis, shown.training, shown.zones, _RACE_HINT if shown.wants_a_race else "")
        races.print_parts([shown.zones] if zones else parts, sys.stdout)
    elif zones:
        write_rows(races.ZONE_COLUMNS, races.zone_rows(form.zones()), output_format, sys.stdout)
    else:
        write_rows(races.RACE_COLUMNS, races.race_rows(times), output_format, sys.stdout)


@click.command("bests")
@workout_options
@format_option
def bests_command(request: Request, output_format: Format) -> None:
    """Show your records, season by season.

    Runs from 1 km to the marathon, power from 1 to 60 minutes, and critical speed and power. Each PATH is a workout
    file, a folder, a mounted watch or an export zip. With none, reads what `sync` stored.
    """
    from wearable_vo2.insights.records import all_bests
    from wearable_vo2.report import races, words

    analysis = request.load()
    tell_notes(analysis)
    if not (found := all_bests(analysis)):
        raise InputError("records need an outdoor run of 1 km or more, or a ride with a power meter")
    if output_format != "table":
        write_rows(races.BEST_COLUMNS, races.best_rows(found), output_format, sys.stdout)
        return
    display = words.Display.of(analysis.settings.units)
    tables = [races.bests_table(bests, sport, display) for sport, bests in found.items()]
    races.print_parts([*tables, f"{races.BESTS_NOTE} If a record is wrong, `exclude` its workout."], sys.stdout)
