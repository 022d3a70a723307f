"""The clinic's side: predict, measurements, models and the jobs that train them."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from wearable_vo2.report.research.clinic import VERSION_COLUMNS, version_rows
from wearable_vo2.report.tabular import records
from wearable_vo2.research.cohort import cohort_of
from wearable_vo2.research.monitoring.intake import add_rows, remove_measured, review
from wearable_vo2.research.monitoring.ledger import read_ledger
from wearable_vo2.research.predict import PredictedRow, predict_rows
from wearable_vo2.research.predictors import SHIPPED
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.training.card import TrainingSettings
from wearable_vo2.tables.reader import table_from_rows
from wearable_vo2.web.api import schemas
from wearable_vo2.web.api.schemas import as_the_command_writes, cells_of
from wearable_vo2.web.failures import RowsError, field_problems
from wearable_vo2.web.jobs import JobStatus
from wearable_vo2.web.saved_estimates import Records, records_in
from wearable_vo2.web.site import CurrentSite
from wearable_vo2.web.work import start_retraining, start_training

router = APIRouter(tags=["clinic"])

_LONGEST_NOTES = 1000
_MODEL = Query(description="`shipped`, `promoted`, a version such as `v2`, or an equation's name.", examples=[SHIPPED])


@router.post("/predict", response_model=list[schemas.Prediction])
def predict(site: CurrentSite, rows: list[schemas.StageRow], model: Annotated[str, _MODEL] = SHIPPED) -> Response:
    """A row for each test. One that cannot be estimated has an `error`; if none can, the answer is 422.

    The header `X-Notes` names any field that was not recognised, and so was not used.
    """
    predictions = predict_rows(cells_of(rows), model, home=site.home)
    if rows and all(row.vo2max is None for row in predictions.rows):
        raise RowsError("no test could be estimated", predictions.problems)
    answer = as_the_command_writes(records(PredictedRow._fields, predictions.rows))
    if predictions.notes:
        answer.headers["X-Notes"] = " ".join(predictions.notes).encode("unicode_escape").decode()[:_LONGEST_NOTES]
    return answer


@router.get("/measurements")
def list_measurements(
    site: CurrentSite, person: Annotated[str, Query(description="Part of a pseudonym.")] = ""
) -> Records:
    """The saved estimates and measured tests, the latest entered first."""
    return records_in(read_ledger(site.home), person)


@router.post("/measurements")
def add_measurements(
    site: CurrentSite, rows: list[schemas.MeasuredRow], model: Annotated[str, _MODEL] = ""
) -> schemas.TakenIn:
    """Save estimates and measured tests, as `monitor add` does. The model is the promoted one, or else the shipped."""
    intake = add_rows(cells_of(rows), model, site.home)
    if intake.is_empty:
        raise RowsError("no record could be taken in", intake.problems)
    return schemas.TakenIn(
        estimates=len(intake.entries),
        measurements=intake.measurements,
        already_known=intake.already_known,
        held=intake.held,
        problems=field_problems(intake.problems),
    )


@router.post("/measurements/remove", status_code=204)
def remove_measured_test(site: CurrentSite, test: schemas.WhichTest) -> None:
    """Forget a measured test that has the wrong person or date."""
    remove_measured(test.person, test.date, site.home)


@router.patch("/measurements/{record}", status_code=204)
def review_estimate(site: CurrentSite, record: int, verdict: schemas.Review) -> None:
    """Let an estimate count and be trained on, or keep it out."""
    review([record], accept=verdict.accept, home=site.home)


@router.get("/models", response_model=list[schemas.Version])
def list_models(site: CurrentSite) -> Response:
    """The trained versions, with their test results."""
    registry = Registry(site.home)
    return as_the_command_writes(records(VERSION_COLUMNS, version_rows(registry.cards(), registry.promoted())))


@router.post("/models", status_code=202)
def train(
    site: CurrentSite,
    rows: list[schemas.MeasuredRow],
    candidate: Annotated[list[str] | None, Query(description="Try only these regressors, such as `ridge`.")] = None,
) -> JobStatus:
    """Start training a version on these measured tests."""
    cohort = cohort_of(table_from_rows(cells_of(rows)))
    return start_training(site, cohort, TrainingSettings(candidates=tuple(candidate or ()))).status()


@router.post("/models/retrain", status_code=202)
def retrain(site: CurrentSite) -> JobStatus:
    """Start training a version with the new measured tests. It is promoted unless it is worse."""
    return start_retraining(site).status()


@router.post("/models/rollback", response_model=list[schemas.Version])
def roll_back(site: CurrentSite) -> Response:
    """Undo the last promotion."""
    Registry(site.home).roll_back()
    return list_models(site)


@router.post("/models/{version}/promote", response_model=list[schemas.Version])
def promote(site: CurrentSite, version: str) -> Response:
    """Make a version, such as `v2`, the one in use."""
    registry = Registry(site.home)
    registry.promote(registry.number_of(version))
    return list_models(site)


@router.get("/jobs/{job_id}")
def job_status(site: CurrentSite, job_id: str) -> JobStatus:
    """How far background work has come."""
    return site.jobs.find(job_id).status()
