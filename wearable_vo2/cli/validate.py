"""The commands that set estimates beside lab results."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wearable_vo2.cli.feedback import note, progress_bar
from wearable_vo2.cli.options import format_option, home_option
from wearable_vo2.cli.page_file import PAGE_PATH, save_page
from wearable_vo2.cli.table_options import NO_TABLE_HINT, table_options, tell, where_option
from wearable_vo2.cli.workout_options import method_option
from wearable_vo2.report.cells import printable
from wearable_vo2.report.tabular import Format, write_rows

if TYPE_CHECKING:
    from wearable_vo2.research.validation import Validation


def _new_file(ctx: click.Context, param: click.Parameter, path: Path | None) -> Path | None:
    """Checked before the long work. What is there may be pooled rows or a method in use, so it is never replaced."""
    if path and path.exists():
        raise click.BadParameter(f"{path} exists; choose another name, or remove it first")
    return path


_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("validate", epilog=NO_TABLE_HINT)
@table_options
@where_option
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="NAME",
    help="Run only this predictor. Repeatable. `trend` judges the trend from each person's workouts.",
)
@click.option("-o", "--output", type=PAGE_PATH, help="Also write an HTML report, with plots, to this file.")
@click.option(
    "--rows",
    type=_FILE,
    callback=_new_file,
    help="With --model trend, also write a CSV row for each test, with no name, date or position.",
)
@method_option
@format_option
@home_option
def validate_command(
    path: Path,
    columns: dict[str, str],
    sheet: str | None,
    where: tuple[str, ...],
    models: tuple[str, ...],
    output: Path | None,
    rows: Path | None,
    method: Path | None,
    output_format: Format,
    home: Path | None,
) -> None:
    """Compare the trend, or other predictors, with measured VO2max.

    TABLE is what `predict` reads, with a vo2max column. Every equation and model whose inputs it has is run, and
    judged overall and by sex, age, BMI, fitness, exercise mode and centre. `no-workouts` is this program's own model
    on the table's columns alone.

    For --model trend, TABLE needs person, date, sport, vo2max and workouts: the person's folder or export, relative
    to the table. `wearable-vo2 demo --team FOLDER` writes one to try.
    """
    from wearable_vo2.method import Method
    from wearable_vo2.research.cohort import read_cohort
    from wearable_vo2.research.predictors import TREND
    from wearable_vo2.research.validation import validate_cohort

    is_study = TREND in (name.strip().lower() for name in models)
    if rows and not is_study:
        raise click.UsageError("--rows needs --model trend")
    chosen = Method.load(method) if method else None
    cohort = read_cohort(path, columns, where, sheet)
    tell(path, cohort.notes, cohort.problems)
    if not is_study and any(record.has("workouts") or record.has("index") for record in cohort.records):
        note("The workouts are not used here. Add --model trend to judge the trend.")
    with progress_bar() as progress:
        validation = validate_cohort(cohort, models, home=home, method=chosen, progress=progress)
    for name, why in validation.not_run.items() if models else ():
        note(f"{name} cannot run: {why}.")
    if output:
        from wearable_vo2.report.html import render
        from wearable_vo2.report.research.pages import validation_context

        save_page(render("validation.html", **validation_context(validation)), output, [path])
    if rows:
        from wearable_vo2.research.study import ROW_COLUMNS, publishable_rows

        write_rows(ROW_COLUMNS, publishable_rows(validation.cohort.records), "csv", text := io.StringIO())
        _save(text.getvalue(), rows)
    if str(output) != "-":
        _show(validation, output_format)


@click.command("refit")
@click.argument("paths", metavar="TABLE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("-o", "--output", type=_FILE, required=True, callback=_new_file, help="The method file to write.")
@click.option("--method", type=_FILE, help="A method file to start from, in place of the shipped method.")
def refit_command(paths: tuple[Path, ...], output: Path, method: Path | None) -> None:
    """Fit the trend's level to lab tests, and write a method file.

    Each TABLE is what `validate --model trend` reads, or the --rows that it writes. The fit is cross-validated by
    person, and stays near the shipped one while people are few. Use the result with `trend --method FILE`.
    """
    from wearable_vo2.method import Method
    from wearable_vo2.research.cohort import read_cohort
    from wearable_vo2.research.refit import refit_cohorts
    from wearable_vo2.research.study import with_trend

    start, cohorts = Method.load(method) if method else Method(), []
    for path in paths:
        cohort = read_cohort(path)
        with progress_bar() as progress:
            cohorts.append(with_trend(cohort, start, progress))
        tell(path, [*cohort.notes, *(f"left out, {each}" for each in cohorts[-1].left_out)], cohort.problems)
    refitted = refit_cohorts(cohorts, start)
    click.echo("\n".join(map(printable, refitted.card.split("\n"))))
    _save(refitted.as_toml(), output)


def _show(validation: "Validation", output_format: Format) -> None:
    if output_format == "table":
        from wearable_vo2.report.research.terminal import print_validation

        print_validation(validation, sys.stdout)
        return
    from wearable_vo2.report.research.rows import VALIDATION_COLUMNS, validation_rows

    for left_out in validation.cohort.left_out:
        note(f"Left out, {left_out}")
    for result in validation.results:
        if result.fitted_on:
            note(f"{result.name} was {result.fitted_on}.")
    write_rows(VALIDATION_COLUMNS, validation_rows(validation), output_format, sys.stdout)


def _save(text: str, path: Path) -> None:
    from wearable_vo2.saving import write_atomically

    write_atomically(path, text.encode(errors="replace"))
    note(f"Saved {path}.")
