import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wearable_vo2.cli.feedback import note
from wearable_vo2.cli.options import format_option
from wearable_vo2.cli.table_options import bench_home_option
from wearable_vo2.errors import InputError
from wearable_vo2.report.cells import printable
from wearable_vo2.report.tabular import Format, write_json, write_rows

if TYPE_CHECKING:
    from wearable_vo2.research.training.card import Card


@click.group("models", invoke_without_command=True)
@format_option
@bench_home_option
@click.pass_context
def models_command(ctx: click.Context, output_format: Format, home: Path | None) -> None:
    """List, show, promote and roll back trained models.

    With no command, lists them. The promoted version is the one that `monitor` and `--model promoted` use.
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_command, output_format=output_format, home=home)


@models_command.command("list")
@format_option
@bench_home_option
def list_command(output_format: Format, home: Path | None) -> None:
    """List the versions with their test results."""
    from wearable_vo2.report.research.clinic import VERSION_COLUMNS, model_in_words, version_rows
    from wearable_vo2.research.registry import Registry

    registry = Registry(home)
    cards = registry.cards()
    if cards or output_format != "table":
        write_rows(VERSION_COLUMNS, version_rows(cards, registry.promoted()), output_format, sys.stdout)
    if not cards:
        note("No model is trained yet. `train TABLE` makes one, and `models simulate FOLDER` writes tables to try.")
    elif registry.promoted():
        note(f"`models rollback` would go back to {model_in_words(registry.before_promoted())}.")


@models_command.command("show")
@click.argument("version", default="promoted")
@format_option
@bench_home_option
def show_command(version: str, output_format: Format, home: Path | None) -> None:
    """Show a version's model card, or the promoted one's."""
    from wearable_vo2.research.registry import Registry

    registry = Registry(home)
    show_card(registry.card(registry.number_of(version)), output_format, home)


@models_command.command("promote")
@click.argument("version")
@bench_home_option
def promote_command(version: str, home: Path | None) -> None:
    """Make a version the one in use."""
    from wearable_vo2.report.research.clinic import promotion_caution
    from wearable_vo2.research.registry import Registry

    registry = Registry(home)
    registry.promote(number := registry.number_of(version))
    click.echo(f"v{number} is promoted.")
    if caution := promotion_caution(registry.card(number)):
        note(caution)


@models_command.command("rollback")
@bench_home_option
def rollback_command(home: Path | None) -> None:
    """Undo the last promotion. No version is deleted."""
    from wearable_vo2.report.research.clinic import rolled_back_to
    from wearable_vo2.research.registry import Registry

    click.echo(rolled_back_to(Registry(home).roll_back()))


@models_command.command("simulate")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def simulate_command(folder: Path) -> None:
    """Write two tables of made-up people to try every command on."""
    import shlex
    import subprocess

    from wearable_vo2.research.simulation import simulated_cohort, simulated_follow_up

    tables = {folder / "cohort.csv": simulated_cohort(), folder / "follow-up.csv": simulated_follow_up()}
    if taken := [path for path in tables if path.exists()]:
        raise InputError(f"{taken[0]} exists already; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for path, rows in tables.items():
        with path.open("x", encoding="utf-8", newline="") as file:
            write_rows(list(rows[0]), [list(row.values()) for row in rows], "csv", file)
    quoted = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    cohort, follow_up, home = (printable(quoted([str(path)])) for path in (*tables, folder))
    click.echo("These people are simulated. --home keeps what you make of them apart from your own models.\n")
    for step in (f"predict {cohort}", f"validate {cohort}", f"train {cohort}", f"monitor add {follow_up}"):
        click.echo(f"  wearable-vo2 {step} --home {home}")
    for step in ("monitor", "monitor queue", "monitor retrain", "models"):
        click.echo(f"  wearable-vo2 {step} --home {home}")


def show_card(card: "Card", output_format: Format, home: Path | None) -> None:
    from wearable_vo2.report.research.rows import GROUP_COLUMNS, group_row
    from wearable_vo2.research.registry import Registry
    from wearable_vo2.research.storage import plain

    if output_format == "table":
        from wearable_vo2.report.research.clinic_terminal import print_card

        print_card(card, sys.stdout, is_promoted=Registry(home).promoted() == card.number)
    elif output_format == "json":
        write_json(plain(card) | {"cv_rmse": card.cv_rmse}, sys.stdout)
    else:
        rows = [(card.name, *group_row(result), round(card.cv_rmse, 2)) for result in card.test]
        write_rows(("model", *GROUP_COLUMNS, "cv_rmse"), rows, output_format, sys.stdout)
