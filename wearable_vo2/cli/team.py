import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wearable_vo2.cli.feedback import note, progress_bar
from wearable_vo2.cli.options import format_option
from wearable_vo2.cli.page_file import check_one_form, save_page
from wearable_vo2.cli.workout_options import Request, workout_options
from wearable_vo2.report.tabular import Format, write_rows

if TYPE_CHECKING:
    from wearable_vo2.team.overview import Team

roster_option = click.option(
    "--roster",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="TABLE",
    help="A row for each athlete: name, sex, birth date, weight and so on. By default, the one in FOLDER.",
)


@click.command("team")
@workout_options
@roster_option
@format_option
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="PAGE",
    help="Write a page, such as team.html, with each athlete's report in a folder beside it.",
)
def team_command(request: Request, roster: Path | None, output_format: Format, output: Path | None) -> None:
    """Show where each of many athletes stands.

    Each subfolder or export zip in FOLDER is one athlete, with a profile.toml of their own or a row in the roster.
    Options such as --sex hold only for those who have no such value. Your own profile is never used.
    """
    from wearable_vo2.team.overview import COLUMNS, Terms, team_in

    if len(request.paths) != 1:
        raise click.UsageError("give one FOLDER, with a subfolder or an export zip for each athlete")
    check_one_form(output, output_format)
    keywords = {name: value for name, value in request.keywords.items() if name != "home"}
    read = partial(team_in, Path(request.paths[0]), roster, Terms.of(**keywords))
    if output:
        from wearable_vo2.report.team_page import save_report

        page = _page_at(output)
        reports = page.with_name(f"{page.stem}_files")
        read = partial(read, save=partial(save_report, reports))
    with progress_bar() as progress:
        team = read(progress)
    _tell_notes(team)
    if output:
        _save_page(team, page, reports)
    elif output_format == "table":
        from wearable_vo2.report.terminal_team import print_team

        print_team(team, sys.stdout)
    else:
        write_rows(COLUMNS, team.rows(), output_format, sys.stdout)


for _option in team_command.params:
    if _option.name == "paths":
        _option.metavar = "FOLDER"
    elif _option.name == "home" and isinstance(_option, click.Option):
        _option.hidden = True  # taken as by every command, but each athlete has a home of their own


def _tell_notes(team: "Team") -> None:
    for text in team.notes:
        note(f"{text} Name one with --roster." if getattr(text, "field", None) == "roster" else text)
    for athlete in team.athletes:
        for text in filter(None, (athlete.problem, *athlete.notes)):
            name = athlete.member.name
            note(text if text.startswith((f"{name}:", f"{name}{os.sep}")) else f"{name}: {text}")


def _page_at(output: Path) -> Path:
    output = output.expanduser()
    page = output if output.suffix.lower() in (".html", ".htm") else output / "index.html"
    if str(output) == "-" or (output != page and output.is_file()):
        raise click.UsageError(f"-o {output}: name a page such as team.html, or a folder")
    return page


def _save_page(team: "Team", page: Path, reports: Path) -> None:
    from wearable_vo2.report.team_page import report_name, team_html

    save_page(team_html(team), page, [])
    linked = {report_name(athlete.member) for athlete in team.athletes if athlete.url}
    if older := sorted({file.name for file in reports.glob("*.html")} - linked):
        note(f"{reports} also holds reports from an earlier run, which are not linked: {', '.join(older)}")
