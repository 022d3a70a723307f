"""What the commands that read a table of tests share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from wearable_vo2.cli.feedback import note, with_remedy

if TYPE_CHECKING:
    from wearable_vo2.tables.record import Problem

Command = TypeVar("Command", bound=Callable[..., Any])

NO_TABLE_HINT = "With no table at hand, `wearable-vo2 models simulate FOLDER` writes some to try."


def _mapping(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    parts = [pair.partition("=") for pair in pairs]
    if not all(name and title for name, _, title in parts):
        raise click.BadParameter("write it as NAME=TITLE, such as weight_lb=Mass")
    return {name: title for name, _, title in parts}


def table_options(command: Command) -> Command:
    """Gives the command `path`, `columns` and `sheet`."""
    column = click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="NAME=TITLE",
        callback=_mapping,
        help="Read the column titled TITLE as NAME, which may end in a unit: weight_lb=Mass. Repeatable.",
    )
    sheet = click.option("--sheet", metavar="NAME", help="The sheet to read, where several of a workbook hold tests.")
    return click.argument("path", metavar="TABLE", type=click.Path(path_type=Path))(column(sheet(command)))


where_option = click.option(
    "--where",
    multiple=True,
    metavar="CONDITION",
    help="Use only the tests that meet it, such as 'bmi>=30' or 'sex=female'. Repeatable.",
)


def tell(path: Path, notes: Iterable[str], problems: Iterable["Problem"]) -> None:
    from wearable_vo2.tables.record import problem_lines

    for line in (*problem_lines(problems), *notes):
        note(f"{path.name}: {with_remedy(line)}")


def _home_of_any_level(ctx: click.Context, param: click.Parameter, home: Path | None) -> Path | None:
    return home or (ctx.parent.params.get("home") if ctx.parent else None)


# For a group and its commands, so that `models --home DIR promote v2` and `models promote v2 --home DIR` agree.
bench_home_option = click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    callback=_home_of_any_level,
    help="The folder that holds the models and monitoring records, if not the usual one.",
)
