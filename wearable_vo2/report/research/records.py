"""The ledger's records and history as rows and words, the same for a command, a page and the API."""

from collections.abc import Iterable, Iterator

from wearable_vo2.model.prediction import Stage
from wearable_vo2.report.cells import Row
from wearable_vo2.research.monitoring.amendments import Contents, Traces, history
from wearable_vo2.research.monitoring.clerk import Receipt
from wearable_vo2.research.monitoring.ledger import Ledger, SavedEstimate
from wearable_vo2.tables.columns import COLUMNS
from wearable_vo2.tables.record import Record

QUEUE_COLUMNS = (
    "record",
    "person",
    "centre",
    "date",
    "model",
    "vo2max",
    "status",
    "why",
    "measured",
    "supersedes",
    "values",
)
BRIEF_QUEUE_COLUMNS = tuple(column for column in QUEUE_COLUMNS if column != "why")
HISTORY_COLUMNS = ("addition", "time", "estimates", "measurements", "taken_back", "source")

_CORRECTIONS_LISTED = 20
_UNLABELLED = ("age", "weight_kg", "height_cm")  # their units say what they are


def queue_rows(estimates: Iterable[SavedEstimate], ledger: Ledger) -> list[Row]:
    return [
        (
            saved.number,
            *map(saved.record.text, ("person", "centre", "date")),
            saved.model,
            round(saved.estimate.vo2max, 1),
            ledger.status_of(saved),
            "; ".join(saved.estimate.flags),
            ledger.measured.get(saved.number),
            ledger.supersedes.get(saved.number),
            values_in_words(saved.record),
        )
        for saved in estimates
    ]


def brief_queue_rows(estimates: Iterable[SavedEstimate], ledger: Ledger) -> Iterator[Row]:
    """The values and the reason share the last column, which is the one that a terminal can wrap."""
    for *first, why, measured, supersedes, values in queue_rows(estimates, ledger):
        yield *first, measured, supersedes, ". ".join(str(part) for part in (values, why) if part)


def history_rows(ledger: Ledger) -> list[Row]:
    return [
        (addition.number, addition.time, estimates, measurements, addition.is_taken_back, addition.source)
        for addition, estimates, measurements in history(ledger)
    ]


def values_in_words(record: Record) -> str:
    """All that an estimate was made from, for someone who must judge it."""
    parts = [record.text("sex")]
    for name, value in record.values.items():
        if not isinstance(value, str):
            measure = COLUMNS[name].measure if name in COLUMNS else None
            label, unit = (measure.label, measure.unit) if measure else (name, "")
            parts.append(f"{'' if name in _UNLABELLED else label} {round(value, 1):g} {unit}".strip())
    parts.append(f"{record.text('sport')} {' and '.join(map(_stage_in_words, record.stages))}".strip())
    return ", ".join(filter(None, parts))


def receipt_sentences(receipt: Receipt) -> list[str]:
    counts = {
        "Corrected": len(receipt.corrections),
        "Already known": len(receipt.known),
        "Kept as they were made, though their rows now say more": receipt.with_more_values,
        "Held for review": receipt.held,
        "Conflicts, which changed nothing": receipt.conflicts,
    }
    taken = _both(len(receipt.estimates), receipt.measurements)
    return [f"Took in {taken}.", *(f"{title}: {number:,}." for title, number in counts.items() if number)]


def correction_lines(receipt: Receipt) -> list[str]:
    more = len(receipt.corrections) - _CORRECTIONS_LISTED
    return [*receipt.corrections[:_CORRECTIONS_LISTED], f"And {more:,} more."] if more > 0 else receipt.corrections


def contents_in_words(contents: Contents) -> str:
    addition, estimates, measurements = contents
    return f"{addition.source} ({_both(estimates, measurements)})" if estimates or measurements else addition.source


def traces_in_words(traces: Traces) -> str:
    versions = f", and their tests in {', '.join(traces.versions)}" if traces.versions else ""
    return f"{_both(traces.estimates, traces.measurements)} of {traces.person}{versions}"


def _both(estimates: int, tests: int) -> str:
    return f"{estimates:,} estimate{'s' * (estimates != 1)} and {tests:,} measured test{'s' * (tests != 1)}"


def _stage_in_words(stage: Stage) -> str:
    work = f"{stage.power_w:.0f} W" if stage.power_w else f"{round(stage.speed_kmh or 0, 1):g} km/h"
    grade = f" up {stage.grade_pct:g} %" if stage.grade_pct else ""
    return f"{work}{grade} at {stage.hr_bpm:.0f} bpm"
