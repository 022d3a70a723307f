"""The bench's results for a person at a terminal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO

from rich.table import Table

from wearable_vo2.report.cells import Row, printable
from wearable_vo2.report.research import words
from wearable_vo2.report.terminal import console, print_table
from wearable_vo2.research.equations import Listing
from wearable_vo2.research.metrics import SMALL_GROUP, Accuracy, GroupResult
from wearable_vo2.research.validation import Validation

_MODELS_BY_GROUP = 6
_AGREEMENT = ("n", "RMSE", "95 % interval", "bias", "agreement")
_SHOWN = {
    "rmse_recalibrated": "recalibrated",
    "mae": "MAE",
    "mape": "MAPE %",
    "r2": "R²",
    "see": "SEE",
    "slope": "slope",
}
SMALL_NOTE = f"* under {SMALL_GROUP} tests, which is too few to rely on."


def print_equations(entries: Sequence[Listing], out: TextIO) -> None:
    for kind in dict.fromkeys(entry.kind for entry in entries):
        print_heading(kind.capitalize(), out)
        print_facts({entry.name: _described(entry) for entry in entries if entry.kind == kind}, out)
    print_aside("\nApply one with `predict TABLE --model NAME`. --format csv adds where each was confirmed.", out)


def _described(entry: Listing) -> str:
    status = "" if entry.status == "confirmed" else f" [{entry.status}]"
    return f"{entry.citation}: {entry.population}{entry.see and f'; SEE {entry.see}'}{status}\ninputs: {entry.inputs}"


def print_validation(validation: Validation, out: TextIO) -> None:
    results = validation.results
    print_heading(f"{validation.cohort.name}: {len(validation.cohort.records):,} tests, in ml/kg/min", out, first=True)
    lines: list[Row] = []
    for result in results:
        name = f"{result.name} !" if result.cautions else result.name
        lines.append((name, *_agreement(result.overall), *figure_cells(result.overall, _SHOWN)))
    print_table(("model", *_AGREEMENT, *_SHOWN.values()), lines, out)
    for result in results:
        for caution in result.cautions:
            console(out).print(f"! {result.name}: {caution}.", style="yellow")

    if validation.changes:
        print_heading("Change from each test to the person's next", out)
        lines = [
            (name, *_agreement(each), *figure_cells(each, ("r", "slope"))) for name, each in validation.changes.items()
        ]
        print_table(("model", *_AGREEMENT, "r", "slope"), lines, out)
    if validation.cohort.left_out:
        print_heading("Left out, for want of a trend", out)
        print_table(("person", "date", "reason"), validation.cohort.left_out, out)

    best = results[:_MODELS_BY_GROUP]
    print_heading("RMSE by group", out)
    by_group = [{each.group: each for each in result.groups} for result in best]
    groups = dict.fromkeys(group for own in sorted(by_group, key=len, reverse=True) for group in own)
    lines = []
    for group in groups:
        found = [own.get(group) for own in by_group]
        largest = max(filter(None, found), key=lambda each: each.accuracy.n)
        errors = (each and round(each.accuracy.rmse, 2) for each in found)
        lines.append((group_name(largest), largest.accuracy.n, *errors))
    print_table(("group", "n", *(result.name for result in best)), lines, out)
    print_aside(
        f"{SMALL_NOTE}\nBias is predicted minus measured. --format csv has every figure; -o FILE draws the plots.", out
    )


def _agreement(accuracy: Accuracy) -> Row:
    rmse, bias = figure_cells(accuracy, ("rmse", "bias"))
    limits = " to ".join(f"{accuracy.figures[end]:+.1f}" for end in ("loa_low", "loa_high") if end in accuracy.figures)
    return accuracy.n, rmse, words.interval(accuracy, "rmse"), bias, limits


def figure_cells(accuracy: Accuracy, figures: Iterable[str]) -> list[float | None]:
    return [float(text) if (text := words.value(accuracy, figure)) else None for figure in figures]


def group_name(result: GroupResult) -> str:
    return f"{result.group} *" if result.is_small else result.group


def print_facts(facts: Mapping[str, str], out: TextIO) -> None:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="cyan", no_wrap=True)
    for label, text in facts.items():
        grid.add_row(label, "\n".join(map(printable, text.split("\n"))))
    console(out).print(grid)


def print_heading(text: str, out: TextIO, *, first: bool = False) -> None:
    console(out).print(printable(text) if first else f"\n{printable(text)}", style="bold underline")


def print_aside(text: str, out: TextIO) -> None:
    console(out).print(text, style="dim")
