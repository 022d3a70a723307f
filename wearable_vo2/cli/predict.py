"""The commands that apply a model to a table, and list the published ones."""

import sys
from pathlib import Path

import click

from wearable_vo2.cli.options import format_option, home_option
from wearable_vo2.cli.table_options import NO_TABLE_HINT, table_options, tell
from wearable_vo2.cli.workout_options import method_option
from wearable_vo2.errors import InputError
from wearable_vo2.report.tabular import Format, write_rows


@click.command("predict", epilog=NO_TABLE_HINT)
@table_options
@click.option(
    "--model",
    default="shipped",
    metavar="NAME",
    help="An entry of `equations`, a trained version such as v2, or `promoted`. The default is the shipped model.",
)
@method_option
@format_option
@home_option
def predict_command(
    path: Path,
    columns: dict[str, str],
    sheet: str | None,
    model: str,
    method: Path | None,
    output_format: Format,
    home: Path | None,
) -> None:
    """Estimate VO2max for each test in a table.

    TABLE is CSV or xlsx, with a row for each steady stage: id, sport, sex, age, weight_kg, height_cm, hr_max, hr_rest,
    activity (hours of training a week), speed_kmh, grade_pct, power_w, hr. Rows that share an id are one test. Any
    other column may be blank or absent, which widens the range.
    A lab test would fall between low and high 9 times in 10.
    """
    from wearable_vo2.method import Method
    from wearable_vo2.research.predict import PredictedRow, predict_file

    predictions = predict_file(
        path, model, columns=columns, sheet=sheet, home=home, method=Method.load(method) if method else None
    )
    tell(path, predictions.notes, predictions.problems)
    if output_format == "table":
        # Its remarks share the last column, which is the one that a terminal can wrap.
        rows = [(row.id, row.vo2max, row.low, row.high, row.model, row.basis, row.remarks) for row in predictions.rows]
        write_rows(("id", "vo2max", "low", "high", "model", "basis", "notes"), rows, output_format, sys.stdout)
    else:
        write_rows(PredictedRow._fields, predictions.rows, output_format, sys.stdout)
    if all(row.vo2max is None for row in predictions.rows):
        raise InputError(f"{path}: no test could be estimated")


@click.command("equations")
@format_option
def equations_command(output_format: Format) -> None:
    """List the published VO2max equations.

    Each has its inputs, population, standard error (SEE; men / women) and citation. `predict --model NAME` applies one.
    """
    from wearable_vo2.research.equations import CATALOGUE, Listing, listing_of

    entries = list(map(listing_of, CATALOGUE))
    if output_format == "table":
        from wearable_vo2.report.research.terminal import print_equations

        print_equations(entries, sys.stdout)
    else:
        write_rows(Listing._fields, entries, output_format, sys.stdout)
