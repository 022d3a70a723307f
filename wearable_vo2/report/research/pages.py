"""The validation page and its plots."""

from typing import Any

import numpy as np

from wearable_vo2.report.html import Figure
from wearable_vo2.report.research import words
from wearable_vo2.research.cohort import measured
from wearable_vo2.research.metrics import RESAMPLES, SMALL_GROUP, Accuracy
from wearable_vo2.research.validation import Validation
from wearable_vo2.tables.record import problem_lines
from wearable_vo2.workout import Series

_MOST_POINTS = 1500  # more would only slow the page
_GUIDE = {"color": "var(--quiet)", "width": 1, "dash": "dash"}
_FIT = {"color": "var(--cycling)", "width": 2}


def validation_context(validation: Validation) -> dict[str, object]:
    """For validation.html."""
    return {
        "validation": validation,
        "measured": measured(validation.cohort.records),
        "problems": problem_lines(validation.cohort.problems),
        "words": words,
        "small_group": SMALL_GROUP,
        "resamples": RESAMPLES,
        "calibration_figure": _calibration_figure,
        "bland_altman_figure": _bland_altman_figure,
    }


def _calibration_figure(measured: Series, predicted: Series, accuracy: Accuracy) -> Figure:
    span = [float(np.floor(np.nanmin([measured, predicted])) - 1), float(np.ceil(np.nanmax([measured, predicted])) + 1)]
    data = [_points(predicted, measured), _line("identity", span, span, _GUIDE)]
    if "slope" in accuracy.figures:
        ends = np.array([np.nanmin(predicted), np.nanmax(predicted)])
        data.append(_line("fitted", ends, accuracy.figures["intercept"] + accuracy.figures["slope"] * ends, _FIT))
    return {"data": data, "layout": {"xaxis": _axis("Predicted", range=span), "yaxis": _axis("Measured", range=span)}}


def _bland_altman_figure(measured: Series, predicted: Series, accuracy: Accuracy) -> Figure:
    means = (measured + predicted) / 2
    ends = [np.nanmin(means), np.nanmax(means)]
    data = [_points(means, predicted - measured), _line("bias", ends, [accuracy.figures["bias"]] * 2, _FIT)]
    if "loa_low" in accuracy.figures:
        low, high = ([accuracy.figures[limit]] * 2 for limit in ("loa_low", "loa_high"))
        data += [_line("95 % limits", ends, low, _GUIDE), _line("", ends, high, _GUIDE) | {"showlegend": False}]
    return {"data": data, "layout": {"xaxis": _axis("Mean of both"), "yaxis": _axis("Predicted minus measured")}}


def _points(x: Series, y: Series) -> dict[str, Any]:
    known = np.flatnonzero(np.isfinite(x + y))
    shown = np.random.default_rng(0).permutation(known)[:_MOST_POINTS]
    return {
        "mode": "markers",
        "name": "tests" if len(shown) == len(known) else f"{len(shown):,} of {len(known):,} tests",
        "x": x[shown].round(1),
        "y": y[shown].round(1),
        "hovertemplate": "%{x}, %{y}<extra></extra>",
        "marker": {"color": "var(--accent)", "size": 5, "opacity": 0.4},
    }


def _line(name: str, x: Any, y: Any, style: dict[str, Any]) -> dict[str, Any]:
    return {"mode": "lines", "name": name, "x": np.round(x, 2), "y": np.round(y, 2), "line": style, "hoverinfo": "skip"}


def _axis(title: str, **options: object) -> dict[str, object]:
    return {"title": {"text": title}, **options}
