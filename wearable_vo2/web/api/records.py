"""The clinic's ledger: estimates and measured tests, their review, and their history."""

import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field, StrictBool

from wearable_vo2.report.research.records import HISTORY_COLUMNS, history_rows
from wearable_vo2.research.monitoring import amendments
from wearable_vo2.research.monitoring.intake import add_rows
from wearable_vo2.research.monitoring.ledger import PAIRING_DAYS, Ledger, SavedEstimate, read_ledger
from wearable_vo2.web.api.schemas import Cell, StageRow, cells_of
from wearable_vo2.web.failures import FieldProblem, RowsError, field_problems
from wearable_vo2.web.site import CurrentSite

router = APIRouter()


class MeasuredRow(StageRow):
    """Inputs make an estimate, and `vo2max` is a measured test. The two may come in different requests."""

    person: Cell = Field(None, description="A pseudonym.", examples=["P-017"])
    centre: Cell = None
    date: Cell = Field(None, description="Today, if left out.", examples=["2025-03-14"])
    vo2max: Cell = Field(None, examples=[47.2])


class TakenIn(BaseModel):
    addition: int | None = Field(description="The number to take it back by. Null if nothing changed.")
    estimates: int = Field(description="New or corrected.")
    measurements: int = Field(description="New or corrected.")
    corrected: int = Field(description="Those of them that supersede an earlier one.")
    conflicts: int = Field(description="Rows that changed nothing, and are among the problems.")
    already_known: int
    held: int = Field(description="Estimates that wait for review.")
    problems: list[FieldProblem]


class Estimate(BaseModel):
    record: int
    person: str
    centre: str
    date: datetime.date
    model: str
    vo2max: float
    low: float | None
    high: float | None
    status: Literal["usual", "held", "accepted", "rejected", "superseded"] = Field(
        description="`held` is unlike the model's training data, and waits for review."
    )
    measured: float | None = Field(description=f"This person's test within {PAIRING_DAYS} days, unless rejected.")
    supersedes: int | None = Field(description="The record that this one corrects.")
    addition: int


class WhichTest(BaseModel):
    person: str
    date: datetime.date
    sport: str = Field("", description="Needed only where there are two tests on that day.")


class Measurement(WhichTest):
    vo2max: float


class Records(BaseModel):
    estimates: list[Estimate]
    measurements: list[Measurement]


class Review(BaseModel):
    accept: StrictBool


class ReviewOfMany(Review):
    records: list[int]


class WhichPerson(BaseModel):
    person: str


class Erased(WhichPerson):
    estimates: int
    measurements: int
    versions: list[str] = Field(description="Those that held their tests.")


class ListedAddition(BaseModel):
    addition: int
    time: str
    estimates: int
    measurements: int
    taken_back: bool
    source: str


@router.get("/measurements")
def list_measurements(
    site: CurrentSite,
    person: Annotated[str, Query(description="A pseudonym, or part of one.")] = "",
    centre: str = "",
    since: datetime.date | None = None,
    until: datetime.date | None = None,
    history: Annotated[bool, Query(description="Also list the estimates that are superseded.")] = False,
) -> Records:
    """The saved estimates and measured tests: those of exactly this person first, then the latest entered."""
    ledger, search = read_ledger(site.home), amendments.Search(person, centre, since, until, in_part=True)
    estimates = search.among(ledger.live(ledger.all_estimates) if history else ledger.estimates)
    tests = [(test.record, round(test.vo2max, 2)) for test in search.among(ledger.tests)]
    return Records(
        estimates=[_estimate(saved, ledger) for saved in estimates],
        measurements=[
            Measurement(person=test.person, date=test.day, sport=test.text("sport"), vo2max=vo2max)
            for test, vo2max in tests
        ],
    )


@router.post("/measurements")
def add_measurements(
    site: CurrentSite,
    rows: list[MeasuredRow],
    model: Annotated[str, Query(description="If not the promoted version, or else the shipped model.")] = "",
    correct: Annotated[bool, Query(description="These are the same people: supersede whatever differs.")] = False,
) -> TakenIn:
    """Save estimates and measured tests, as `monitor add` does."""
    receipt = add_rows(cells_of(rows), model, site.home, correct=correct)
    if receipt.is_empty:
        raise RowsError("no record could be taken in", receipt.problems)
    return TakenIn(
        addition=receipt.addition,
        estimates=len(receipt.estimates),
        measurements=receipt.measurements,
        corrected=len(receipt.corrections),
        conflicts=receipt.conflicts,
        already_known=len(receipt.known),
        held=receipt.held,
        problems=field_problems(receipt.problems),
    )


@router.patch("/measurements", status_code=204)
def review_estimates(site: CurrentSite, verdict: ReviewOfMany) -> None:
    """Let these estimates count and be trained on, or keep them out."""
    amendments.review(verdict.records, accept=verdict.accept, home=site.home)


@router.patch("/measurements/{record}", status_code=204)
def review_estimate(site: CurrentSite, record: int, verdict: Review) -> None:
    """The same for one."""
    amendments.review([record], accept=verdict.accept, home=site.home)


@router.post("/measurements/remove", status_code=204)
def remove_measured_test(site: CurrentSite, test: WhichTest) -> None:
    """Take out a measured test that has the wrong person or date. The removal is an addition, and can be undone."""
    amendments.remove_measured(test.person, test.date, site.home, test.sport)


@router.post("/measurements/erase")
def erase_person(site: CurrentSite, who: WhichPerson) -> Erased:
    """Erase a person for good, from the records and from every model."""
    return Erased(**amendments.erase(who.person, site.home)._asdict())


@router.get("/additions", response_model=list[ListedAddition])
def list_additions(site: CurrentSite) -> list[dict[str, object]]:
    """Each table, save and removal, with what it added."""
    return [dict(zip(HISTORY_COLUMNS, row, strict=True)) for row in history_rows(read_ledger(site.home))]


@router.post("/additions/{addition}/undo", status_code=204)
def take_back_addition(site: CurrentSite, addition: int) -> None:
    """Take back its records. Whatever they superseded stands again."""
    amendments.take_back(addition, site.home)


@router.post("/additions/{addition}/restore", status_code=204)
def restore_addition(site: CurrentSite, addition: int) -> None:
    """Restore one that was taken back."""
    amendments.restore(addition, site.home)


def _estimate(saved: SavedEstimate, ledger: Ledger) -> Estimate:
    measured = ledger.measured.get(saved.number)
    return Estimate(
        record=saved.number,
        person=saved.record.text("person"),
        centre=saved.record.text("centre"),
        date=saved.record.day,
        model=saved.model,
        vo2max=round(saved.estimate.vo2max, 2),
        low=saved.estimate.low and round(saved.estimate.low, 2),
        high=saved.estimate.high and round(saved.estimate.high, 2),
        status=ledger.status_of(saved),
        measured=measured and round(measured, 2),
        supersedes=ledger.supersedes.get(saved.number),
        addition=saved.addition,
    )
