"""Predicted against measured, and Bland-Altman plots."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame

Models = dict[tuple[str, str], DataFrame]  # by cohort and model: a row for each test

_COLOURS = {"male": "#2563eb", "female": "#d9480f"}
_LIMITS = (15, 95)


def save_agreement(models: Models, path: Path) -> None:
    """A column for each model."""
    figure = Figure(figsize=(3.3 * len(models), 6.4), layout="constrained")
    grid = figure.subplots(2, len(models), sharex="row", sharey="row")
    for ((cohort, model), tests), (upper, lower) in zip(models.items(), grid.T, strict=True):
        upper.set_title(f"{cohort}: {model}", fontsize=10)
        _draw(tests, upper, lower)
    grid[0, 0].set_ylabel("Predicted, ml/kg/min")
    grid[1, 0].set_ylabel("Predicted minus measured")
    grid[0, 0].legend(frameon=False, loc="upper left")
    figure.savefig(path, dpi=90, metadata={"Software": None})


def _draw(tests: DataFrame, upper: Axes, lower: Axes) -> None:
    for sex, own in tests.groupby("sex"):
        colour = _COLOURS[str(sex)]
        upper.scatter(own.vo2max, own.predicted, 10, colour, alpha=0.6, linewidths=0, label=sex)
        lower.scatter((own.vo2max + own.predicted) / 2, own.predicted - own.vo2max, 10, colour, alpha=0.6, linewidths=0)
    upper.plot(_LIMITS, _LIMITS, color="grey", linewidth=1)
    upper.set(xlabel="Measured", xlim=_LIMITS, ylim=_LIMITS)
    error = tests.predicted - tests.vo2max
    for sds, style in ((0, "-"), (-1.96, "--"), (1.96, "--")):
        lower.axhline(error.mean() + sds * error.std(), color="grey", linewidth=1, linestyle=style)
    lower.set(xlabel="Mean of the two", xlim=_LIMITS)
    for axes in (upper, lower):
        axes.spines[["top", "right"]].set_visible(False)
