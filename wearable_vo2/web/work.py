"""The jobs that pages and the API start, and how each one's result is put into words."""

from typing import TYPE_CHECKING

from wearable_vo2.errors import InputError
from wearable_vo2.intake.syncing import SyncResult, sync
from wearable_vo2.progress import Progress
from wearable_vo2.report.research.clinic import card_facts
from wearable_vo2.report.words import count
from wearable_vo2.research.cohort import Cohort
from wearable_vo2.research.monitoring.intake import Receipt, add_table
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.training.card import TrainingSettings
from wearable_vo2.tables.record import Table, problem_lines
from wearable_vo2.web.failures import RowsError
from wearable_vo2.web.forms import Notice
from wearable_vo2.web.jobs import Job, Kind
from wearable_vo2.web.site import Site
from wearable_vo2.web.uploads import Upload

if TYPE_CHECKING:
    from wearable_vo2.research.monitoring.retraining import Retraining

TO_THE_QUEUE = ("/models#queue", "Open the review queue")

_SYNCING = Kind("Adding workouts", started_at="/upload", shown_at="/")
_TAKING_IN = Kind("Adding records", started_at="/models", shown_at="/models")
_TRAINING = Kind("Training", started_at="/models", shown_at="/models")


def start_sync(site: Site, upload: Upload) -> Job[SyncResult]:
    def work(progress: Progress) -> SyncResult:
        try:
            result = sync(upload.finish(), site.home, progress)
        except InputError as error:
            raise InputError(upload.with_own_names(str(error))) from None
        finally:
            upload.discard()
        return result._replace(notes=list(map(upload.with_own_names, result.notes)))

    return site.jobs.start(_SYNCING, work, _synced)


def start_training(site: Site, cohort: Cohort, settings: TrainingSettings) -> Job[Notice]:
    def work(progress: Progress) -> Notice:
        from wearable_vo2.research.training.train import train  # scikit-learn is slow to import

        card, notes = train(cohort, settings, site.home, progress)
        standing = "is promoted" if Registry(site.home).promoted() == card.number else "is ready to promote"
        sentences = [f"{card.name}, {card.title}, {standing}.", f"Final test: {card_facts(card)['Final test']}."]
        details = [*cohort.notes, *notes, *problem_lines(cohort.problems)]
        if card.caveat:
            return Notice([*sentences, f"Caution: {card.caveat}."], details, "caution")
        return Notice(sentences, details)

    return site.jobs.start(_TRAINING, work, lambda notice: notice, alone=True)


def start_retraining(site: Site) -> Job["Retraining"]:
    def work(progress: Progress) -> "Retraining":
        from wearable_vo2.research.monitoring.retraining import retrain

        return retrain(site.home, progress)

    return site.jobs.start(_TRAINING, work, _retrained, alone=True)


def start_intake(site: Site, table: Table) -> Job[Notice]:
    def work(progress: Progress) -> Notice:
        progress("Estimating", 0, 0)
        return _taken_in(table, add_table(table, home=site.home))

    return site.jobs.start(_TAKING_IN, work, lambda notice: notice)


def _taken_in(table: Table, intake: Receipt) -> Notice:
    if intake.is_empty:
        raise RowsError(f"{table.name}: no record could be taken in", intake.problems)
    sentences = [f"Took in {count(len(intake.entries), 'estimate')} and {count(intake.measurements, 'measured test')}."]
    if intake.already_known:
        sentences.append(f"Already known: {intake.already_known:,}.")
    if intake.held:
        sentences.append(f"Held for review: {intake.held:,}.")
    details, link = [*problem_lines(intake.problems), *table.notes], TO_THE_QUEUE if intake.held else None
    return Notice(sentences, details, "caution" if intake.problems else "good", link)


def _synced(result: SyncResult) -> Notice:
    sentences = [f"Added {count(result.new, 'workout')}." if result.new else "No new workout."]
    if result.known:
        sentences.append(f"Recognised {count(result.known, 'duplicate')}.")
    if result.new_facts:
        sentences.append(f"Found {count(result.new_facts, 'new profile value')}.")
    if result.skipped:
        sentences.append(f"Skipped {count(result.skipped, 'file')}.")
    return Notice(sentences, result.notes, "caution" if result.skipped else "good")


def _retrained(result: "Retraining") -> Notice:
    comparisons = [
        f"RMSE on the {title} ({count(tests, 'test')}): {old:.2f} before, {new:.2f} with {result.card.name}."
        for title, tests, old, new in result.comparisons
    ]
    return Notice([result.verdict], comparisons + result.cautions, "good" if result.promoted else "caution")
