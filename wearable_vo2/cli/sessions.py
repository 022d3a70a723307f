"""The commands for single workouts: listing them, and explaining one."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wearable_vo2.cli.feedback import note, progress_bar
from wearable_vo2.cli.missing_profile import name_missing_options, with_missing_asked
from wearable_vo2.cli.options import format_option, in_the_exports_units
from wearable_vo2.cli.page_file import PAGE_PATH, check_one_form, save_page
from wearable_vo2.cli.workout_options import Request, filter_options, tell_notes, workout_options
from wearable_vo2.report.tabular import Format, write_json, write_rows

if TYPE_CHECKING:
    from wearable_vo2.insights.selection import SessionFilter


@click.command("sessions")
@workout_options
@filter_options
@click.option("--page", type=click.IntRange(min=1), metavar="N", help="Only the Nth 50, counted from the newest.")
@click.option("--all", "shows_all", is_flag=True, help="Every workout, where a terminal would get the first page.")
@format_option
def sessions_command(
    request: Request, chosen: "SessionFilter", page: int | None, shows_all: bool, output_format: Format
) -> None:
    """List every workout, and why it counted or not.

    Each PATH is a workout file, a folder, a mounted watch or an export zip. With none, reads what `sync` stored.
    """
    from wearable_vo2.insights.selection import newest_page
    from wearable_vo2.report import results

    if page and shows_all:
        raise click.UsageError("--page and --all exclude each other")
    analysis = request.load(needs_workout=False)
    tell_notes(analysis)
    name_missing_options(analysis, needs_profile=False)
    sessions = chosen.select(analysis.sessions)
    if not sessions:
        note(" ".join([f"No workout matches {chosen.in_words}.", *chosen.hints(analysis.sessions)]))
    if output_format != "table":
        rows = map(results.session_row, newest_page(sessions, page).items)
        write_rows(results.SESSION_COLUMNS, rows, output_format, sys.stdout)
    elif sessions:
        from wearable_vo2.report.terminal_sessions import print_sessions

        is_paged = sys.stdout.isatty() and not shows_all
        print_sessions(analysis, sessions, page or (1 if is_paged else None), sys.stdout)
    if not any(session.summary for session in analysis.sessions):
        sys.exit(1)
    if sessions:
        sys.stdout.flush()
        note(results.profile_sentence(analysis))


@click.command("explain")
@click.argument("workout")
@workout_options
@format_option
@click.option("-o", "--output", type=PAGE_PATH, help="Save it as an HTML page instead.")
def explain_command(request: Request, workout: str, output_format: Format, output: Path | None) -> None:
    """Show why a workout counted, minute by minute.

    WORKOUT is a file, a date or a start time. You also get its weight in the trend, and what moved the trend that
    day. It is judged among the workouts at each PATH; with none, among those synced, or else those beside it.
    """
    from wearable_vo2.lookup import explain
    from wearable_vo2.moments import has_clock_time
    from wearable_vo2.report import results

    check_one_form(output, output_format)
    if request.paths and has_clock_time(start := f"{workout} {request.paths[0]}"):  # pasted from `sessions`, unquoted
        workout, request = start, request._replace(paths=request.paths[1:])
    with progress_bar() as progress:
        explanation = explain(workout, request.paths, progress=progress, **request.keywords)
    analysis = with_missing_asked(in_the_exports_units(explanation.analysis))
    if analysis is not explanation.analysis:
        explanation = explain(workout, analysis)
    tell_notes(analysis)
    name_missing_options(analysis, needs_profile=False)
    note(results.profile_sentence(analysis))
    if output:
        from wearable_vo2.report.explanation_page import explanation_html

        inputs = [workout, *request.paths, *(session.file for session in analysis.sessions)]
        save_page(explanation_html(explanation), output, inputs)
    elif output_format == "table":
        from wearable_vo2.report.terminal_explanation import print_explanation

        print_explanation(explanation, sys.stdout)
    elif output_format == "json":
        write_json(results.explanation_document(explanation), sys.stdout)
    else:
        rows = (row for explained in explanation.sessions for row in results.minute_rows(explained.session))
        write_rows(results.MINUTE_COLUMNS, rows, output_format, sys.stdout)
