"""The clinic's side: predict, the ledger, models and the jobs that train them."""

import datetime
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from wearable_vo2.report.research.clinic import VERSION_COLUMNS, version_rows
from wearable_vo2.report.tabular import records
from wearable_vo2.research.cohort import cohort_of
from wearable_vo2.research.predict import PredictedRow, predict_rows
from wearable_vo2.research.predictors import SHIPPED
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.training.card import TrainingSettings
from wearable_vo2.tables.reader import table_from_rows
from wearable_vo2.web.api import records as ledger
from wearable_vo2.web.api import schemas
from wearable_vo2.web.api.schemas import as_the_command_writes, cells_of
from wearable_vo2.web.failures import RowsError
from wearable_vo2.web.jobs import JobStatus
from wearable_vo2.web.site import CurrentSite
from wearable_vo2.web.work import start_retraining, start_training

router = APIRouter(tags=["clinic"])
router.include_router(ledger.router)

_LONGEST_NOTES = 1000
_MODEL = Query(description="`shipped`, `promoted`, a version such as `v2`, or an equation's name.", examples=[SHIPPED])


class Version(BaseModel):
    version: str
    promoted: bool
    created: datetime.date
    model: str
    tests: int
    cv_rmse: float
    test_rmse: float
    monitoring_rmse: float | None
    cohort: str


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


@router.get("/models", response_model=list[Version])
def list_models(site: CurrentSite) -> Response:
    """The trained versions, with their test results."""
    registry = Registry(site.home)
    return as_the_command_writes(records(VERSION_COLUMNS, version_rows(registry.cards(), registry.promoted())))


@router.post("/models", status_code=202)
def train(
    site: CurrentSite,
    rows: list[ledger.MeasuredRow],
    candidate: Annotated[list[str] | None, Query(description="Try only these regressors, such as `ridge`.")] = None,
) -> JobStatus:
    """Start training a version on these measured tests."""
    cohort = cohort_of(table_from_rows(cells_of(rows)))
    return start_training(site, cohort, TrainingSettings(candidates=tuple(candidate or ()))).status()


@router.post("/models/retrain", status_code=202)
def retrain(
    site: CurrentSite,
    trust: Annotated[list[str] | None, Query(description="Learn from this centre although it drifts.")] = None,
) -> JobStatus:
    """Start training a version with the new measured tests. It is promoted if it is better."""
    return start_retraining(site, trust or ()).status()


@router.post("/models/rollback", response_model=list[Version])
def roll_back(site: CurrentSite) -> Response:
    """Undo the last promotion."""
    Registry(site.home).roll_back()
    return list_models(site)


@router.post("/models/{version}/promote", response_model=list[Version])
def promote(site: CurrentSite, version: str) -> Response:
    """Make a version, such as `v2`, the one in use."""
    registry = Registry(site.home)
    registry.promote(registry.number_of(version))
    return list_models(site)


@router.get("/jobs/{job_id}")
def job_status(site: CurrentSite, job_id: str) -> JobStatus:
    """How far background work has come."""
    return site.jobs.find(job_id).status()
