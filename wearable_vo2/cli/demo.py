from pathlib import Path

import click

from wearable_vo2.cli.feedback import note
from wearable_vo2.cli.options import format_option
from wearable_vo2.cli.page_file import PAGE_PATH, check_one_form, save_page
from wearable_vo2.cli.trend import show_trend
from wearable_vo2.report.tabular import Format

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command("demo")
@click.option("--walker", is_flag=True, help="Show an older woman who walks, in place of a runner and cyclist.")
@click.option(
    "--keep",
    "folder",
    type=_FOLDER,
    help="Leave the simulated files in this new or empty folder, to try the other commands on.",
)
@click.option("--team", type=_FOLDER, help="Only write a team, its roster and lab tests into this new or empty folder.")
@click.option("--athletes", type=click.IntRange(1, 200), metavar="N", help="How many the team has; 8 by default.")
@click.option(
    "--lab-bias",
    type=click.FloatRange(-50, 50),
    metavar="PERCENT",
    help="How far above the truth the team's lab reads, for a refit to find.",
)
@format_option
@click.option("-o", "--output", type=PAGE_PATH, help="Save the report as an HTML page instead.")
def demo_command(
    walker: bool,
    folder: Path | None,
    team: Path | None,
    athletes: int | None,
    lab_bias: float | None,
    output_format: Format,
    output: Path | None,
) -> None:
    """See a trend for a simulated athlete. Needs no files, and leaves your profile alone."""
    if team and (walker or folder or output):
        raise click.UsageError("--team only writes files, so it does not go with --walker, --keep or -o")
    if not team and (athletes or lab_bias is not None):
        raise click.UsageError("--athletes and --lab-bias describe a team: add --team FOLDER")
    # Among real workouts, simulated ones would spoil the trend.
    if (target := team or folder) and target.exists() and any(target.iterdir()):
        raise click.UsageError(f"{target} is not empty: give {'--team' if team else '--keep'} a new or empty folder")
    if team:
        _write_team(team, athletes, lab_bias or 0)
    else:
        _show_athlete(walker, folder, output_format, output)


def _show_athlete(walker: bool, folder: Path | None, output_format: Format, output: Path | None) -> None:
    from tempfile import TemporaryDirectory

    from wearable_vo2.pipeline import analyse
    from wearable_vo2.simulation import WALKER, demo_season

    check_one_form(output, output_format)
    season = demo_season(WALKER if walker else None)
    with TemporaryDirectory() as scratch:
        paths = season.write(folder or Path(scratch, "workouts"))
        analysis = analyse(paths, home=Path(scratch, "home"))
    workouts = (
        f"walks by a woman of {season.athlete.age_years}" if walker else "runs and rides, some with sensor faults"
    )
    note(f"These data are simulated: {len(paths)} {workouts}.")
    note(f"Her true {season.sports[0]} VO2max rises from {season.first_vo2max:.0f} to {season.last_vo2max:.0f}.")
    note("")
    if output:
        from wearable_vo2.report.athlete_report import report_html

        save_page(report_html(analysis), output, paths)
        return
    show_trend(analysis, output_format)
    note("")
    _suggest(_next_steps(walker, folder))


def _write_team(folder: Path, athletes: int | None, lab_bias_percent: float) -> None:
    from wearable_vo2.simulation.team import LAB_TESTS, ROSTER, Team

    team = Team(athletes or Team().athletes, lab_bias=lab_bias_percent / 100)
    team.write(folder)
    note(f"These data are simulated: {team.weeks} weeks of workouts in a folder for each of {team.athletes} athletes,")
    note(f"with {ROSTER} and {LAB_TESTS}, in {folder}.")
    note("")
    _suggest(
        {
            f"team {_quoted(folder)}": "everyone's latest value and change",
            f"validate {_quoted(folder / LAB_TESTS)} --model trend": "the trend against the lab",
        }
    )


def _next_steps(walker: bool, folder: Path | None) -> dict[str, str]:
    steps = {"trend PATH": "your own, from a folder, watch or export"}
    demo = "demo --walker" if walker else "demo"
    if folder:
        steps[f"sessions {_quoted(folder)}"] = "why each simulated workout counted or not"
        steps[f"report {_quoted(folder)}"] = "the whole season as a page"
    else:
        steps[f"{demo} -o demo.html"] = "the full report"
        steps[f"{demo} --keep FOLDER"] = "keep the files, to try other commands on"
    return steps if walker else steps | {"demo --walker": "someone who only walks"}


def _suggest(steps: dict[str, str]) -> None:
    note("Try next:")
    for command, purpose in steps.items():
        note(f"  wearable-vo2 {command:{max(map(len, steps))}}  {purpose}")


def _quoted(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)
