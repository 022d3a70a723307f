from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from wearable_vo2.cli.feedback import note, progress_bar, with_remedy
from wearable_vo2.cli.models import show_card
from wearable_vo2.cli.options import format_option, home_option
from wearable_vo2.cli.table_options import NO_TABLE_HINT, Command, table_options, tell, where_option
from wearable_vo2.report.tabular import Format


def _names_option(*declarations: str, help_text: str) -> Callable[[Command], Command]:
    def split(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name.strip().lower() for text in texts for name in text.split(",") if name.strip())

    return click.option(*declarations, multiple=True, metavar="NAMES", callback=split, help=help_text)


@click.command("train", epilog=NO_TABLE_HINT)
@table_options
@where_option
@_names_option("--features", help_text="Learn from these alone, such as sex,age,bmi.")
@_names_option("--with", "added", help_text="Also learn from these numeric columns of your own.")
@_names_option("--without", help_text="Leave these features out. Patterns work: 'stage*'.")
@_names_option("--candidates", help_text="Try only these regressors, such as ridge,random-forest.")
@click.option(
    "--keep",
    type=click.IntRange(1),
    multiple=True,
    metavar="N",
    help="Rank the features by Relief-F and keep the best N. Repeat it, and cross-validation picks N.",
)
@click.option("--folds", type=click.IntRange(2, 20), default=10, show_default=True, help="Of cross-validation.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True, help="Of splits and fits.")
@format_option
@home_option
def train_command(
    path: Path,
    columns: dict[str, str],
    sheet: str | None,
    where: tuple[str, ...],
    output_format: Format,
    home: Path | None,
    **chosen: Any,
) -> None:
    """Train a model on your own measured tests.

    TABLE is what `validate` reads. Fifteen regressors compete by cross-validation on 80 % of the people; the winner is
    tested once on the other 20 %, and stored as a numbered version for `predict --model`.
    """
    from wearable_vo2.report.research.clinic import verdict
    from wearable_vo2.research.cohort import read_cohort
    from wearable_vo2.research.registry import Registry
    from wearable_vo2.research.training.card import TrainingSettings

    cohort = read_cohort(path, columns, where, sheet)
    tell(path, cohort.notes, cohort.problems)

    from wearable_vo2.research.training.train import train  # slow to import, so a bad table is refused first

    with progress_bar() as progress:
        card, notes = train(cohort, TrainingSettings(**chosen), home, progress)
    show_card(card, output_format, home)
    for line in notes:
        note(with_remedy(line))
    is_promoted = Registry(home).promoted() == card.number
    promotion = "" if is_promoted else f" `models promote {card.name}` promotes it."
    note(verdict(card, is_promoted=is_promoted))
    note(f"Stored as {card.name}: `predict TABLE --model {card.name}` applies it.{promotion}")
