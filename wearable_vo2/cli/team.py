import sys
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import click

from wearable_vo2.cli.feedback import note, progress_bar
from wearable_vo2.cli.options import format_option
from wearable_vo2.cli.page_file import check_one_form, save_page
from wearable_vo2.cli.workout_options import Request, workout_options
from wearable_vo2.report.tabular import Format, write_rows

if TYPE_CHECKING:
    from wearable_vo2.analysis import Analysis
    from wearable_vo2.team.members import Member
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
    from wearable_vo2.team.overview import COLUMNS, analyse_team

    if len(request.paths) != 1:
        raise click.UsageError("give one FOLDER, with a subfolder or an export zip for each athlete")
    check_one_form(output, output_format)
    keywords = {name: value for name, value in request.keywords.items() if name != "home"}
    pages = _Pages(output) if output else None
    with progress_bar() as progress:
        team = analyse_team(
            request.paths[0], roster=roster, each=pages.add_report if pages else None, progress=progress, **keywords
        )
    _tell_notes(team)
    if pages:
        pages.finish(team)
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
            note(f"{athlete.member.name}: {text}")


class _Pages:
    """The team's page, and beside it a folder with the reports and their one copy of the chart script."""

    def __init__(self, output: Path) -> None:
        output = output.expanduser()
        self._page = output if output.suffix.lower() in (".html", ".htm") else output / "index.html"
        if str(output) == "-" or (output != self._page and output.is_file()):
            raise click.UsageError(f"-o {output}: name a page such as team.html, or a folder")
        self._reports = self._page.with_name(f"{self._page.stem}_files")
        self._saved: dict[str, str] = {}  # file names, by athlete

    def add_report(self, member: "Member", analysis: "Analysis") -> None:
        from wearable_vo2.report.athlete_report import report_html
        from wearable_vo2.report.html import assets
        from wearable_vo2.report.team_page import file_stem
        from wearable_vo2.saving import write_atomically
        from wearable_vo2.team.members import CHART_SCRIPT

        if not self._saved:
            write_atomically(self._reports / CHART_SCRIPT, assets()[CHART_SCRIPT].read_bytes())
        name = self._saved[member.name] = f"{file_stem(member)}.html"
        page = report_html(analysis, name=member.name, chart_script=CHART_SCRIPT)
        write_atomically(self._reports / name, page.encode())

    def finish(self, team: "Team") -> None:
        from wearable_vo2.report.team_page import team_html

        urls = {athlete: quote(f"{self._reports.name}/{name}") for athlete, name in self._saved.items()}
        save_page(team_html(team, lambda member: urls.get(member.name)), self._page, [])
        if older := sorted({file.name for file in self._reports.glob("*.html")} - set(self._saved.values())):
            note(f"{self._reports} also holds reports from an earlier run, which are not linked: {', '.join(older)}")
