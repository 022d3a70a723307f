"""The clinic's jobs, which pages and the API start, and how each one's result is put into words."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from wearable_vo2.progress import Progress
from wearable_vo2.report.research.clinic import card_facts, verdict
from wearable_vo2.report.research.records import correction_lines, receipt_sentences
from wearable_vo2.report.words import count
from wearable_vo2.research.cohort import Cohort
from wearable_vo2.research.monitoring.intake import add_table
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.training.card import TrainingSettings
from wearable_vo2.tables.record import Table, problem_lines
from wearable_vo2.web.failures import RowsError
from wearable_vo2.web.forms import Notice
from wearable_vo2.web.jobs import Job, Kind
from wearable_vo2.web.site import Site

if TYPE_CHECKING:
    from wearable_vo2.research.monitoring.retraining import Retraining

TO_THE_QUEUE = ("/models#queue", "Open the review queue")
_TO_THE_HISTORY = ("/records#history", "The history can take it back")

_TAKING_IN = Kind("Adding records", started_at="/models", shown_at="/models")
_TRAINING = Kind("Training", started_at="/models", shown_at="/models")


def start_training(site: Site, cohort: Cohort, settings: TrainingSettings) -> Job[Notice]:
    def work(progress: Progress) -> Notice:
        from wearable_vo2.research.training.train import train  # scikit-learn is slow to import

        card, notes = train(cohort, settings, site.home, progress)
        sentences = [
            verdict(card, is_promoted=Registry(site.home).promoted() == card.number),
            f"It is {card.title}. Final test: {card_facts(card)['Final test']}.",
        ]
        if card.caveat:
            sentences.append(f"Caution: {card.caveat}.")
        details = [*cohort.notes, *notes, *problem_lines(cohort.problems)]
        return Notice(sentences, details, "caution" if card.caveat or card.shortcomings else "good")

    return site.jobs.start(_TRAINING, work, lambda notice: notice, alone=True)


def start_retraining(site: Site, trusted: Collection[str]) -> Job["Retraining"]:
    def work(progress: Progress) -> "Retraining":
        from wearable_vo2.research.monitoring.retraining import retrain

        return retrain(site.home, progress, trusted)

    return site.jobs.start(_TRAINING, work, _retrained, alone=True)


def start_intake(site: Site, table: Table, *, correct: bool) -> Job[Notice]:
    def work(progress: Progress) -> Notice:
        progress("Estimating", 0, 0)
        receipt = add_table(table, home=site.home, correct=correct)
        if receipt.is_empty:
            raise RowsError(f"{table.name}: no record could be taken in", receipt.problems)
        details = [*correction_lines(receipt), *problem_lines(receipt.problems), *table.notes]
        notice = Notice(receipt_sentences(receipt), details, "caution" if receipt.problems else "good")
        return notice._replace(link=TO_THE_QUEUE if receipt.held else _TO_THE_HISTORY) if receipt.addition else notice

    return site.jobs.start(_TAKING_IN, work, lambda notice: notice)


def _retrained(result: "Retraining") -> Notice:
    comparisons = [
        f"RMSE on the {title} ({count(tests, 'test')}): {old:.2f} before, {new:.2f} with {result.card.name}."
        for title, tests, _, old, new in result.comparisons
    ]
    said = verdict(result.card, is_promoted=result.promoted)
    return Notice([said], comparisons + result.cautions, "good" if result.promoted else "caution")
