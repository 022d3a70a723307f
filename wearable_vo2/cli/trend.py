"""The trend's commands: in the terminal, as data and as a report, and the method behind it."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wearable_vo2.cli.feedback import note
from wearable_vo2.cli.options import format_option
from wearable_vo2.cli.page_file import PAGE_PATH, save_page
from wearable_vo2.cli.workout_options import Request, method_option, workout_options
from wearable_vo2.report.tabular import Format, write_rows

if TYPE_CHECKING:
    from wearable_vo2.analysis import Analysis


@click.command("trend")
@workout_options
@format_option
def trend_command(request: Request, output_format: Format) -> None:
    """Show your daily VO2max, and how sure it is.

    Each PATH is a workout file, a folder, a mounted watch or an export zip. With none, reads what `sync` stored.
    """
    show_trend(request.analyse(), output_format)


def show_trend(analysis: "Analysis", output_format: Format) -> None:
    if output_format == "table":
        from wearable_vo2.report.terminal_trend import print_trend

        print_trend(analysis, sys.stdout)
        return
    from wearable_vo2.report.results import TREND_COLUMNS, profile_sentence, trend_rows

    note(profile_sentence(analysis))
    write_rows(TREND_COLUMNS, trend_rows(analysis), output_format, sys.stdout)


@click.command("report")
@workout_options
@click.option(
    "-o", "--output", type=PAGE_PATH, default="vo2max-report.html", show_default=True, help="Where to save it."
)
def report_command(request: Request, output: Path) -> None:
    """Write a report to open in a browser.

    It is one HTML file that works offline: the trend, what has really changed, percentile, race times, endurance
    and data quality. Each PATH is a workout file, a folder, a mounted watch or an export zip. With none, reads what
    `sync` stored.
    """
    from wearable_vo2.report.athlete_report import report_html

    analysis = request.analyse()
    inputs = [*request.paths, *(session.file for session in analysis.whole.sessions)]
    save_page(report_html(analysis), output, inputs)


@click.command("method")
@method_option
def method_command(method: Path | None) -> None:
    """Print every threshold and coefficient, as a method file.

    Save it with `wearable-vo2 method > mine.toml`, change what you like, and pass it as --method to any command that
    reads workouts. What a file leaves out is as shipped.
    """
    from wearable_vo2.method import Method

    click.echo((Method.load(method) if method else Method()).as_toml(), nl=False)
