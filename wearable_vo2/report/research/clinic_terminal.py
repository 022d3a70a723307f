"""Model cards and monitoring for a person at a terminal."""

from collections.abc import Sequence
from typing import TextIO

from wearable_vo2.report.research.clinic import COMPARISON_COLUMNS, card_facts, comparison_rows
from wearable_vo2.report.research.terminal import (
    SMALL_NOTE,
    figure_cells,
    group_name,
    print_aside,
    print_facts,
    print_heading,
)
from wearable_vo2.report.terminal import console, print_table
from wearable_vo2.research.metrics import GroupResult
from wearable_vo2.research.monitoring.overview import AccuracyInUse
from wearable_vo2.research.training.card import Card

_BRIEF = {"bias": "bias", "rmse": "RMSE", "mape": "MAPE %", "see": "SEE", "r2": "R²"}


def print_card(card: Card, out: TextIO, *, is_promoted: bool) -> None:
    print_heading(f"{card.name} (promoted)" if is_promoted else card.name, out, first=True)
    print_facts(card_facts(card), out)
    if card.comparisons:
        print_heading("Against other predictors", out)
        print_table(COMPARISON_COLUMNS, comparison_rows(card), out)
    print_heading("Candidates", out)
    leaderboard = [(name, round(rmse, 2)) for name, rmse in card.leaderboard.items()]
    print_table(("candidate", "cross-validated RMSE"), leaderboard, out)
    print_heading("Final test by group", out)
    _print_groups("group", card.test, out)
    print_aside(SMALL_NOTE, out)


def print_overview(overview: AccuracyInUse, out: TextIO) -> None:
    console(out).print(
        f"{overview.estimates:,} estimates, {len(overview.pairs):,} of them paired with a measured test.\n"
        f"People kept out of training: {overview.reserved_people:,}. Waiting for review: {len(overview.queue):,}."
    )
    if overview.trained_on:
        console(out).print(f"Left out, since their own model had learnt from them: {overview.trained_on:,} more pairs.")
    if not overview.pairs:
        print_aside("`monitor add TABLE` takes in estimates and measured tests.", out)
        return
    print_heading("Drift", out)
    lines = [
        (each.centre, each.model, each.state.upper() if each.is_flagged else each.state, each.detail)
        for each in overview.drift
    ]
    print_table(("centre", "model", "state", "detail"), lines, out)
    print_heading("Over time", out)
    _print_groups("period", overview.by_period, out)
    print_heading("By group", out)
    _print_groups("group", overview.groups, out)
    print_aside(f"{SMALL_NOTE}\n--format csv has every group in every period; -o FILE draws the charts.", out)


def _print_groups(title: str, groups: Sequence[GroupResult], out: TextIO) -> None:
    lines = [(group_name(each), each.accuracy.n, *figure_cells(each.accuracy, _BRIEF)) for each in groups]
    print_table((title, "n", *_BRIEF.values()), lines, out)
