"""Versions and monitoring as rows, words and charts, the same for a command, a page and the API."""

from collections.abc import Sequence
from pathlib import Path

from wearable_vo2.report.cells import Row
from wearable_vo2.report.html import Figure
from wearable_vo2.report.research import words
from wearable_vo2.report.research.rows import GROUP_COLUMNS, group_row
from wearable_vo2.report.research.words import with_interval
from wearable_vo2.research.cohort import ESTIMATED_TARGET
from wearable_vo2.research.groups import ALL, SMALL_GROUP
from wearable_vo2.research.monitoring.ledger import Entry
from wearable_vo2.research.monitoring.overview import Overview, overview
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
QUEUE_COLUMNS = ("record", "person", "centre", "date", "model", "vo2max", "status", "why")


def monitoring_rows(overview: Overview) -> list[Row]:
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


def queue_rows(entries: Sequence[Entry]) -> list[Row]:
    return list(map(_queue_row, entries))


def _queue_row(entry: Entry) -> Row:
    visit, estimate = map(entry.record.text, ("person", "centre", "date")), entry.estimate
    return (entry.number, *visit, entry.model, round(estimate.vo2max, 1), entry.status, "; ".join(estimate.flags))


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
        "Final test": f"RMSE {with_interval(test, 'rmse')}, bias {with_interval(test, 'bias')}, {test.n:,} tests",
        "Best equation": "",
        "90 % range": f"held {card.inside_range:.0%} of the final test's measured values",
        "Monitoring": "",
        "Made": f"{card.created[:10]}, seed {card.settings.seed}, scikit-learn {card.scikit_learn}",
        "Parent": f"v{card.parent}" if card.parent else "",
    }
    if rival:
        facts["Best equation"] = f"RMSE {with_interval(rival.test, 'rmse')} for {rival.label}, {rival.test.n:,} tests"
    if card.monitoring:
        facts["Monitoring"] = f"RMSE {with_interval(card.monitoring, 'rmse')}, {card.monitoring.n:,} tests"
    return {label: text for label, text in facts.items() if text}


def dashboard_context(home: Path | None = None) -> dict[str, object]:
    """For dashboard.html, whose blocks are there for the web app's forms."""
    registry, state = Registry(home), overview(home)
    return {
        "words": words,
        "small_group": SMALL_GROUP,
        "card_facts": card_facts,
        "overview": state,
        "cards": registry.cards()[::-1],
        "promoted": registry.promoted(),
        "over_time_figure": _over_time_figure,
    }


def _over_time_figure(overview: Overview, figure: str, title: str) -> Figure:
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
