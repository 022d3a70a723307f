import sys
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

import click

from wearable_vo2.cli.feedback import note, progress_bar, with_remedy
from wearable_vo2.cli.options import DAY, Parsed, format_option
from wearable_vo2.cli.page_file import PAGE_PATH, save_page
from wearable_vo2.cli.table_options import NO_TABLE_HINT, Command, bench_home_option, table_options, tell
from wearable_vo2.errors import InputError
from wearable_vo2.measures import parse_sport
from wearable_vo2.report.cells import printable
from wearable_vo2.report.tabular import Format, write_rows


def _search_options(command: Command) -> Command:
    """Gives the command `person`, `centre`, `since` and `until`."""
    person = click.option("--person", default="", metavar="PSEUDONYM", help="Only this person's records.")
    centre = click.option("--centre", default="", metavar="NAME", help="Only this centre's records.")
    since = click.option("--since", type=DAY, help="Only records of this day or later.")
    until = click.option("--until", type=DAY, help="Only records of this day or earlier.")
    return person(centre(since(until(command))))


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
    from wearable_vo2.report.research.clinic import MONITORING_COLUMNS, dashboard_context, monitoring_rows
    from wearable_vo2.research.monitoring.overview import overview

    state = overview(home)
    if output:
        from wearable_vo2.report.html import render

        save_page(render("dashboard.html", **dashboard_context(home, state)), output, [])
        if str(output) == "-":
            return
    if output_format == "table":
        from wearable_vo2.report.research.clinic_terminal import print_overview

        print_overview(state, sys.stdout)
    else:
        write_rows(MONITORING_COLUMNS, monitoring_rows(state), output_format, sys.stdout)


@monitor_command.command("add")
@table_options
@click.option("--model", metavar="NAME", help="The predictor, if not the promoted version or else the shipped model.")
@click.option("--correct", is_flag=True, help="These are the same people: let the rows supersede whatever differs.")
@bench_home_option
def add_command(
    path: Path, columns: dict[str, str], sheet: str | None, model: str | None, correct: bool, home: Path | None
) -> None:
    """Take in new records.

    Each test in TABLE needs a person (or an id) and a date. Its inputs make an estimate, and its vo2max is a measured
    test; the two may come in different rows or tables, up to 7 days apart. A changed value supersedes the earlier
    record, which is kept. A row that could be another person's changes nothing.
    """
    from wearable_vo2.report.research.records import correction_lines, receipt_sentences
    from wearable_vo2.research.monitoring.intake import add_table
    from wearable_vo2.tables.reader import read_table

    table = read_table(path, columns, sheet)
    receipt = add_table(table, model, home, correct=correct)
    tell(path, table.notes, receipt.problems)
    if receipt.conflicts:
        note("Give each person a pseudonym of their own. If these rows are corrections, add them with --correct.")
    if receipt.is_empty:
        raise InputError(f"{path}: no record could be taken in")
    _say(" ".join(receipt_sentences(receipt)), *correction_lines(receipt))
    if receipt.with_more_values:
        note("--correct estimates them again, with the further values.")
    if receipt.held:
        note("`monitor queue` lists those that are held.")
    if receipt.addition:
        note(f"`monitor undo {receipt.addition}` takes this table back.")


@monitor_command.command("queue")
@click.option("--all", "everything", is_flag=True, help="List every record, with its status.")
@_search_options
@format_option
@bench_home_option
def queue_command(everything: bool, output_format: Format, home: Path | None, **search: Any) -> None:
    """List the unusual records that wait for review."""
    from wearable_vo2.report.research.records import BRIEF_QUEUE_COLUMNS, QUEUE_COLUMNS, brief_queue_rows, queue_rows
    from wearable_vo2.research.monitoring.amendments import Search
    from wearable_vo2.research.monitoring.ledger import read_ledger

    ledger = read_ledger(home)
    found = Search(**search).among(ledger.live(ledger.all_estimates) if everything else ledger.review_queue())[::-1]
    if output_format != "table":
        write_rows(QUEUE_COLUMNS, queue_rows(found, ledger), output_format, sys.stdout)
    elif found:
        write_rows(BRIEF_QUEUE_COLUMNS, list(brief_queue_rows(found, ledger)), output_format, sys.stdout)
    is_empty = "There is no such record." if everything else "No record is waiting."
    note("`monitor accept RECORD` or `monitor reject RECORD` settles one." if found else is_empty)


@monitor_command.command("accept")
@click.argument("records", nargs=-1, type=int)
@click.option("--all", "whole_queue", is_flag=True, help="Accept every record that waits for review.")
@_search_options
@bench_home_option
def accept_command(records: tuple[int, ...], whole_queue: bool, home: Path | None, **search: Any) -> None:
    """Let records count, and be trained on."""
    _review(records, whole_queue, search, home, accept=True)


@monitor_command.command("reject")
@click.argument("records", nargs=-1, type=int)
@click.option("--all", "whole_queue", is_flag=True, help="Reject every record that waits for review.")
@_search_options
@bench_home_option
def reject_command(records: tuple[int, ...], whole_queue: bool, home: Path | None, **search: Any) -> None:
    """Keep records out of the results and of training."""
    _review(records, whole_queue, search, home, accept=False)


@monitor_command.command("remove")
@click.argument("person")
@click.argument("day", metavar="DATE", type=DAY)
@click.option(
    "--sport",
    default="",
    type=Parsed("sport", lambda text: text and parse_sport(text)),
    help="Of two tests on that day.",
)
@bench_home_option
def remove_command(person: str, day: date, sport: str, home: Path | None) -> None:
    """Take out a measured test that has the wrong person or date."""
    from wearable_vo2.research.monitoring.amendments import remove_measured

    addition, vo2max = remove_measured(person, day, home, sport)
    _say(f"Removed the measured {vo2max:.1f}. `monitor undo {addition}` brings it back.")


@monitor_command.command("history")
@format_option
@bench_home_option
def history_command(output_format: Format, home: Path | None) -> None:
    """List each table, save and removal, with what it added."""
    from wearable_vo2.report.research.records import HISTORY_COLUMNS, history_rows
    from wearable_vo2.research.monitoring.ledger import read_ledger

    rows = history_rows(read_ledger(home))
    if rows or output_format != "table":
        write_rows(HISTORY_COLUMNS, rows, output_format, sys.stdout)
    hint = "`monitor undo ADDITION` takes one back, and `monitor restore` restores it."
    note(hint if rows else "Nothing is added yet.")


@monitor_command.command("undo")
@click.argument("addition", type=int)
@bench_home_option
def undo_command(addition: int, home: Path | None) -> None:
    """Take back one table or save, by its number in `monitor history`."""
    from wearable_vo2.report.research.records import contents_in_words
    from wearable_vo2.research.monitoring.amendments import take_back

    _say(f"Took back {contents_in_words(take_back(addition, home))}. `monitor restore {addition}` restores it.")


@monitor_command.command("restore")
@click.argument("addition", type=int)
@bench_home_option
def restore_command(addition: int, home: Path | None) -> None:
    """Restore a table or save that was taken back."""
    from wearable_vo2.report.research.records import contents_in_words
    from wearable_vo2.research.monitoring.amendments import restore

    _say(f"Restored {contents_in_words(restore(addition, home))}.")


@monitor_command.command("erase")
@click.argument("person")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@bench_home_option
def erase_command(person: str, yes: bool, home: Path | None) -> None:
    """Erase a person for good, from the records and from every model."""
    from wearable_vo2.report.research.records import traces_in_words
    from wearable_vo2.research.monitoring.amendments import erase, traces_of

    if not yes:
        warning = f"erases {traces_in_words(traces_of(person, home))}, and cannot be taken back"
        if not sys.stdin.isatty():
            raise InputError(f"this {warning}; add --yes to go on")
        click.confirm(printable(f"This {warning}. Go on?"), abort=True, err=True)
    _say(f"Erased {traces_in_words(erase(person, home))}.")


@monitor_command.command("retrain")
@click.option("--trust", multiple=True, metavar="CENTRE", help="Learn from this centre although it is drifting.")
@bench_home_option
def retrain_command(trust: tuple[str, ...], home: Path | None) -> None:
    """Train with the new tests, and promote the result if it is better."""
    from wearable_vo2.report.research.clinic import verdict
    from wearable_vo2.research.monitoring.retraining import retrain

    with progress_bar() as progress:
        result = retrain(home, progress, trust)
    columns = ("set", "tests", f"RMSE of v{result.card.parent}", f"RMSE of {result.card.name}")
    rows = [(each.test_set, each.tests, round(each.other_rmse, 2), round(each.rmse, 2)) for each in result.comparisons]
    write_rows(columns, rows, "table", sys.stdout)
    _say(verdict(result.card, is_promoted=result.promoted))
    for caution in result.cautions:
        note(with_remedy(caution))


def _review(
    records: Sequence[int], whole_queue: bool, search: dict[str, Any], home: Path | None, *, accept: bool
) -> None:
    from wearable_vo2.research.monitoring.amendments import Search, review
    from wearable_vo2.research.monitoring.ledger import Status, read_ledger

    if bool(records) == (whole_queue or any(search.values())):
        raise click.UsageError("give either the records' numbers, or --all, --person, --centre, --since or --until")
    if not records:
        ledger = read_ledger(home)
        settled = (Status.ACCEPTED, Status.USUAL) if accept else (Status.REJECTED,)
        found = Search(**search).among(ledger.review_queue() if whole_queue else ledger.estimates)
        records = sorted(saved.number for saved in found if saved.status not in settled)
    review(records, accept=accept, home=home)
    _say(f"{'Accepted' if accept else 'Rejected'} {', '.join(map(str, records)) or 'no record'}.")


def _say(*lines: str) -> None:
    click.echo("\n".join(map(printable, lines)))
