"""Versions and monitoring as rows, words and charts, the same for a command, a page and the API."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wearable_vo2.report.cells import Row
from wearable_vo2.report.research import words
from wearable_vo2.report.research.records import values_in_words
from wearable_vo2.report.research.rows import GROUP_COLUMNS, group_row
from wearable_vo2.report.research.words import with_interval
from wearable_vo2.research.cohort import ESTIMATED_TARGET
from wearable_vo2.research.metrics import ALL, SMALL_GROUP, Accuracy
from wearable_vo2.research.monitoring.overview import AccuracyInUse, overview
from wearable_vo2.research.predictors import SHIPPED
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.training.card import Card

MONITORING_COLUMNS = ("period", *GROUP_COLUMNS, "drift")
VERSION_COLUMNS = (
    "version",
    "promoted",
    "created",
    "model",
    "tests",
    "cv_rmse",
    "test_rmse",
    "monitoring_rmse",
    "cohort",
)
COMPARISON_COLUMNS = ("on", "tests", "against", "its RMSE", "this version's")


def monitoring_rows(overview: AccuracyInUse) -> list[Row]:
    states = {drift.group: drift.state for drift in overview.drift}
    whole: list[Row] = [("all", *group_row(result), states.get(result.group)) for result in overview.groups]
    return whole + [(period, *group_row(each), None) for period, groups in overview.periods.items() for each in groups]


def version_rows(cards: Sequence[Card], promoted: int | None) -> list[Row]:
    return [
        (
            card.name,
            card.number == promoted,
            card.created[:10],
            card.recipe.candidate,
            card.training_tests,
            round(card.cv_rmse, 2),
            round(card.overall.rmse, 2),
            card.monitoring and round(card.monitoring.rmse, 2),
            card.cohort,
        )
        for card in cards
    ]


def comparison_rows(card: Card) -> list[Row]:
    """On its own training tests, a version is judged by cross-validation."""
    return [
        (each.test_set, each.tests, each.other, round(each.other_rmse, 2), round(each.rmse, 2))
        for each in card.comparisons
    ]


def model_in_words(number: int | None) -> str:
    return f"v{number}" if number else f"the {SHIPPED} model"


def verdict(card: Card, *, is_promoted: bool) -> str:
    """What became of a version that was just trained."""
    if is_promoted:
        return f"{card.name} beats {model_in_words(card.parent)}, and is promoted."
    if card.shortcomings:
        return f"{card.name} is not promoted: {'; '.join(card.shortcomings)}."
    if card.parent:
        return f"{card.name} is not promoted, because v{card.parent} was replaced while it was being trained."
    return f"{card.name} is not promoted, because another version is in use."


def promotion_caution(card: Card) -> str:
    return f"When {card.name} was trained, it fell short: {'; '.join(card.shortcomings)}." if card.shortcomings else ""


def rolled_back_to(number: int | None) -> str:
    return f"v{number} is promoted again." if number else "No version is promoted now, so the shipped model is used."


def card_facts(card: Card) -> dict[str, str]:
    test, rival = card.overall, card.rival
    facts = {
        "Model": str(card.recipe),
        "Caution": ESTIMATED_TARGET if card.target_is_estimated else card.caveat,
        "Data": f"{card.cohort}, fingerprint {card.fingerprint}",
        "Trained on": f"{card.training_tests:,} tests of {card.training_people:,} people",
        "Features": ", ".join(card.features),
        "Relief-F ranking": ", ".join(card.ranking),
        "Cross-validated": f"RMSE {card.cv_rmse:.2f} in {card.settings.folds} folds",
        "Final test": _tested(test, f", bias {with_interval(test, 'bias')}"),
        "Best equation": rival and _tested(rival.test, f" for {rival.label}"),
        "90 % range": f"held {card.inside_range:.0%} of the final test's measured values",
        "Monitoring": card.monitoring and _tested(card.monitoring),
        "Made": f"{card.created[:10]}, seed {card.settings.seed}, scikit-learn {card.scikit_learn}",
        "Erased since": f"{card.erased_tests:,} of its tests" if card.erased_tests else "",
        "Parent": f"v{card.parent}" if card.parent else "",
    }
    return {label: text for label, text in facts.items() if text}


def _tested(accuracy: Accuracy, more: str = "") -> str:
    return f"RMSE {with_interval(accuracy, 'rmse')}{more}, {accuracy.n:,} tests"


def dashboard_context(home: Path | None = None, state: AccuracyInUse | None = None) -> dict[str, object]:
    """For dashboard.html, whose blocks are there for the web app's forms."""
    registry, state = Registry(home), state or overview(home)
    return {
        "words": words,
        "small_group": SMALL_GROUP,
        "card_facts": card_facts,
        "overview": state,
        "cards": registry.cards()[::-1],
        "promoted": registry.promoted(),
        "before_promoted": model_in_words(registry.before_promoted()),
        "promotion_caution": promotion_caution,
        "values_in_words": values_in_words,
        "over_time_figure": _over_time_figure,
    }


def _over_time_figure(overview: AccuracyInUse, figure: str, title: str) -> dict[str, Any]:
    """One of the accuracy figures by period, for everyone and for each centre."""
    periods = [
        {each.group: each.accuracy.figures.get(figure) for each in groups} for groups in overview.periods.values()
    ]
    centres = {each.group: each.centre for each in overview.drift if len(overview.drift) > 1}
    lines = centres | {ALL: "all"}
    data = [
        {
            "name": name,
            "mode": "lines+markers",
            "x": list(overview.periods),
            "y": [period.get(group) for period in periods],
            "hovertemplate": "%{x}: %{y:.2f}",
            "line": {"color": "var(--ink)", "width": 3} if group == ALL else {"width": 1.5},
        }
        for group, name in lines.items()
    ]
    return {
        "data": data,
        "layout": {"xaxis": {"type": "category"}, "yaxis": {"title": {"text": title}, "rangemode": "tozero"}},
    }
