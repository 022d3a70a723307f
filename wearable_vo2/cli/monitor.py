import sys
from pathlib import Path

import click

from wearable_vo2.cli.feedback import note, progress_bar
from wearable_vo2.cli.options import format_option
from wearable_vo2.cli.page_file import PAGE_PATH, save_page
from wearable_vo2.cli.table_options import NO_TABLE_HINT, bench_home_option, table_options, tell
from wearable_vo2.errors import InputError
from wearable_vo2.report.tabular import Format, write_rows


@click.group("monitor", invoke_without_command=True, epilog=NO_TABLE_HINT)
@click.option("-o", "--output", type=PAGE_PATH, help="Also write an HTML report, with charts, to this file.")
@format_option
@bench_home_option
@click.pass_context
def monitor_command(ctx: click.Context, output: Path | None, output_format: Format, home: Path | None) -> None:
    """Watch a model's accuracy as new tests come in.

    With no command, reports accuracy over time and by centre and subgroup, and flags drift.
    """
    if ctx.invoked_subcommand:
        return
    from wearable_vo2.report.research.clinic import MONITORING_COLUMNS, monitoring_rows
    from wearable_vo2.research.monitoring.overview import overview

    if output:
        from wearable_vo2.report.html import render
        from wearable_vo2.report.research.clinic import dashboard_context

        save_page(render("dashboard.html", **dashboard_context(home)), output, [])
        if str(output) == "-":
            return
    if output_format == "table":
        from wearable_vo2.report.research.clinic_terminal import print_overview

        print_overview(overview(home), sys.stdout)
    else:
        write_rows(MONITORING_COLUMNS, monitoring_rows(overview(home)), output_format, sys.stdout)


@monitor_command.command("add")
@table_options
@click.option("--model", metavar="NAME", help="The predictor, if not the promoted version or else the shipped model.")
@bench_home_option
def add_command(path: Path, columns: dict[str, str], sheet: str | None, model: str | None, home: Path | None) -> None:
    """Take in new records.

    Each test in TABLE needs a person (or an id) and a date. Its inputs make an estimate, and its vo2max is a measured
    test; the two may come in different rows or tables, up to 7 days apart.
    """
    from wearable_vo2.research.monitoring.intake import add_table
    from wearable_vo2.tables.reader import read_table

    table = read_table(path, columns, sheet)
    intake = add_table(table, model, home)
    tell(path, table.notes, intake.problems)
    if intake.is_empty:
        raise InputError(f"{path}: no record could be taken in")
    known = f" {intake.already_known:,} were known already." if intake.already_known else ""
    click.echo(f"New or corrected estimates: {len(intake.entries):,}. Measured tests: {intake.measurements:,}.{known}")
    if intake.held:
        click.echo(f"Held as unusual: {intake.held:,}. `monitor queue` lists them.")


@monitor_command.command("queue")
@click.option("--all", "everything", is_flag=True, help="List every record, with its status.")
@format_option
@bench_home_option
def queue_command(everything: bool, output_format: Format, home: Path | None) -> None:
    """List the unusual records that wait for review."""
    from wearable_vo2.report.research.clinic import QUEUE_COLUMNS, queue_rows
    from wearable_vo2.research.monitoring.ledger import read_ledger

    ledger = read_ledger(home)
    queue = ledger.entries if everything else ledger.review_queue()
    if queue or output_format != "table":
        write_rows(QUEUE_COLUMNS, queue_rows(queue), output_format, sys.stdout)
    note("`monitor accept RECORD` or `monitor reject RECORD` settles one." if queue else "No record is waiting.")


@monitor_command.command("accept")
@click.argument("records", nargs=-1, type=int)
@click.option("--all", "whole_queue", is_flag=True, help="Accept every record that waits for review.")
@bench_home_option
def accept_command(records: tuple[int, ...], whole_queue: bool, home: Path | None) -> None:
    """Let records count, and be trained on."""
    from wearable_vo2.research.monitoring.ledger import read_ledger

    if whole_queue == bool(records):
        raise click.UsageError("give either the records' numbers or --all")
    records = records or tuple(entry.number for entry in read_ledger(home).review_queue())
    _review(records, home, accept=True)


@monitor_command.command("reject")
@click.argument("records", nargs=-1, required=True, type=int)
@bench_home_option
def reject_command(records: tuple[int, ...], home: Path | None) -> None:
    """Keep records out of the results and of training."""
    _review(records, home, accept=False)


@monitor_command.command("remove")
@click.argument("person")
@click.argument("day", metavar="DATE")
@bench_home_option
def remove_command(person: str, day: str, home: Path | None) -> None:
    """Forget a measured test that has the wrong person or date."""
    from wearable_vo2.moments import parse_day
    from wearable_vo2.research.monitoring.intake import remove_measured

    remove_measured(person, parse_day(day), home)
    click.echo("Removed the measured test.")


@monitor_command.command("retrain")
@bench_home_option
def retrain_command(home: Path | None) -> None:
    """Train with the new tests, and promote the result unless worse."""
    from wearable_vo2.research.monitoring.retraining import retrain

    with progress_bar() as progress:
        result = retrain(home, progress)
    columns = ("set", "tests", f"RMSE of v{result.card.parent}", f"RMSE of {result.card.name}")
    rows = [(title, tests, round(old, 2), round(new, 2)) for title, tests, old, new in result.comparisons]
    write_rows(columns, rows, "table", sys.stdout)
    click.echo(result.verdict)
    for caution in result.cautions:
        note(caution)


def _review(records: tuple[int, ...], home: Path | None, *, accept: bool) -> None:
    from wearable_vo2.research.monitoring.intake import review

    review(records, accept=accept, home=home)
    click.echo(f"{'Accepted' if accept else 'Rejected'} {', '.join(map(str, records)) or 'no record'}.")
