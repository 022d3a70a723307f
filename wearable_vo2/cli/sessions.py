"""The commands for single workouts: listing them, and explaining one."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wearable_vo2.cli.feedback import note, progress_bar
from wearable_vo2.cli.missing_profile import ask_for_missing, name_missing_options
from wearable_vo2.cli.options import format_option
from wearable_vo2.cli.page_file import PAGE_PATH, check_one_form, save_page
from wearable_vo2.cli.workout_options import Request, workout_options
from wearable_vo2.report.tabular import Format, write_json, write_rows

if TYPE_CHECKING:
    from wearable_vo2.insights.explanation import Explanation


@click.command("sessions")
@workout_options
@format_option
def sessions_command(request: Request, output_format: Format) -> None:
    """List every workout, and why it counted or not.

    Each PATH is a workout file, a folder, a mounted watch or an export zip. With none, reads what `sync` stored.
    """
    from wearable_vo2.report import results

    analysis = request.analyse(needs_profile=False)
    if output_format == "table":
        from wearable_vo2.report.terminal_sessions import print_sessions

        print_sessions(analysis, sys.stdout)
    else:
        write_rows(results.SESSION_COLUMNS, map(results.session_row, analysis.sessions), output_format, sys.stdout)
    if not any(session.summary for session in analysis.sessions):
        sys.exit(1)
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
    from wearable_vo2.moments import has_clock_time
    from wearable_vo2.report.results import profile_sentence

    check_one_form(output, output_format)
    if request.paths and has_clock_time(start := f"{workout} {request.paths[0]}"):  # pasted from `sessions`, unquoted
        workout, request = start, request._replace(paths=request.paths[1:])
    explanation = _explanation(workout, request)
    if answered := ask_for_missing(explanation.analysis, request.stated):
        explanation = _explanation(workout, request._replace(stated=answered))
    analysis = explanation.analysis
    for text in (*analysis.notes, profile_sentence(analysis)):
        note(text)
    name_missing_options(analysis, needs_profile=False)
    if output:
        from wearable_vo2.report.explanation_page import explanation_html

        inputs = [workout, *request.paths, *(session.file for session in analysis.sessions)]
        save_page(explanation_html(explanation), output, inputs)
    elif output_format == "table":
        from wearable_vo2.report.terminal_explanation import print_explanation

        print_explanation(explanation, sys.stdout)
    else:
        from wearable_vo2.report.results import MINUTE_COLUMNS, explanation_document, minute_rows

        if output_format == "json":
            write_json(explanation_document(explanation), sys.stdout)
        else:
            rows = (row for explained in explanation.sessions for row in minute_rows(explained.session))
            write_rows(MINUTE_COLUMNS, rows, output_format, sys.stdout)


def _explanation(workout: str, request: Request) -> "Explanation":
    from wearable_vo2.lookup import explain

    paths, stated, min_sessions, home = request
    with progress_bar() as progress:
        return explain(workout, paths, min_sessions=min_sessions, home=home, progress=progress, **stated._asdict())
