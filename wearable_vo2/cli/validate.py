import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wearable_vo2.cli.feedback import note
from wearable_vo2.cli.options import format_option, home_option
from wearable_vo2.cli.page_file import PAGE_PATH, save_page
from wearable_vo2.cli.predict import method_option
from wearable_vo2.cli.table_options import NO_TABLE_HINT, table_options, tell, where_option
from wearable_vo2.report.tabular import Format, write_rows

if TYPE_CHECKING:
    from wearable_vo2.method import Method


@click.command("validate", epilog=NO_TABLE_HINT)
@table_options
@where_option
@click.option("--model", "models", multiple=True, metavar="NAME", help="Run only this predictor. Repeatable.")
@click.option("-o", "--output", type=PAGE_PATH, help="Also write an HTML report, with plots, to this file.")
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
    method: "Method | None",
    output_format: Format,
    home: Path | None,
) -> None:
    """Compare predictors with measured VO2max.

    TABLE is what `predict` reads, with a vo2max column. Every equation and model whose inputs it has is run, and
    judged overall and by sex, age, BMI, fitness, exercise mode and centre.
    """
    from wearable_vo2.report.research.rows import VALIDATION_COLUMNS, validation_rows
    from wearable_vo2.research.cohort import read_cohort
    from wearable_vo2.research.predictors import all_predictors, find_predictor
    from wearable_vo2.research.validation import validate

    cohort = read_cohort(path, columns, where, sheet)
    tell(path, cohort.notes, cohort.problems)
    validation = validate(
        cohort, [find_predictor(name, home, method) for name in models] or all_predictors(home, method)
    )
    for name, why in validation.not_run.items() if models else ():
        note(f"{name} cannot run: {why}.")
    if output:
        from wearable_vo2.report.html import render
        from wearable_vo2.report.research.pages import validation_context

        save_page(render("validation.html", **validation_context(validation)), output, [path])
        if str(output) == "-":
            return
    if output_format == "table":
        from wearable_vo2.report.research.terminal import print_validation

        print_validation(validation, sys.stdout)
        return
    for result in validation.results:
        if result.fitted_on:
            note(f"{result.predictor.name} was {result.fitted_on}.")
    write_rows(VALIDATION_COLUMNS, validation_rows(validation), output_format, sys.stdout)
