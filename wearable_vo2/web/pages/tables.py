"""The dashboard's forms that take a table: to train on, or of new records."""

import re
import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from starlette.datastructures import UploadFile

from wearable_vo2.errors import InputError
from wearable_vo2.profile_values import FieldError
from wearable_vo2.report.cells import printable
from wearable_vo2.research.cohort import cohort_of
from wearable_vo2.research.simulation import simulated_cohort
from wearable_vo2.research.training.card import TrainingSettings
from wearable_vo2.sources.source import file_name
from wearable_vo2.tables.reader import read_table
from wearable_vo2.tables.record import Table
from wearable_vo2.web.forms import Form, Posted, problems_shown
from wearable_vo2.web.pages.models import dashboard_page
from wearable_vo2.web.pages.progress import follow
from wearable_vo2.web.site import CurrentSite, csv_download
from wearable_vo2.web.work import start_intake, start_training

router = APIRouter(prefix="/models")

_SEPARATOR = re.compile(r"(?<!\d),|,(?!\d)")  # any comma but a decimal one


async def _chosen_file(request: Request) -> UploadFile | None:
    file = (await request.form()).get("table")
    return file if isinstance(file, UploadFile) and file.filename else None


ChosenFile = Annotated[UploadFile | None, Depends(_chosen_file)]


@router.get("/example.csv")
def download_example() -> Response:
    """Too few rows to train on, so that a model of made-up people cannot become the one in use."""
    rows = simulated_cohort(people=5)
    return csv_download("example-layout.csv", list(rows[0]), [list(row.values()) for row in rows])


@router.post("/train")
def train(site: CurrentSite, form: Posted, file: ChosenFile) -> Response:
    page = partial(dashboard_page, site)
    with problems_shown(form, page, "table"):
        table = _table(file, form)
    conditions = _listed(form.text("where"))
    with problems_shown(form, page, "where" if conditions else "table"):
        cohort = cohort_of(table, conditions)
    added, without, candidates = (_listed(form.text(key).lower()) for key in ("with", "without", "candidates"))
    settings = TrainingSettings(added=added, without=without, candidates=candidates)
    return follow(site, start_training(site, cohort, settings).id)


@router.post("/monitor")
def take_in_records(site: CurrentSite, form: Posted, file: ChosenFile) -> Response:
    with problems_shown(form, partial(dashboard_page, site), "table"):
        table = _table(file, form)
    return follow(site, start_intake(site, table, correct="correct" in form.typed).id)


def _table(file: UploadFile | None, form: Form) -> Table:
    if file is None:
        raise InputError("choose a CSV or xlsx file")
    pairs = [pair.partition("=") for pair in _listed(form.text("column"))]
    if not all(name and title for name, _, title in pairs):
        raise FieldError({"column": "write each as NAME=TITLE, such as weight_lb=Mass"})
    columns = {name.strip(): title.strip() for name, _, title in pairs}
    own_name = printable(file_name(file.filename or ""))
    with TemporaryDirectory(prefix="wearable-vo2-") as scratch:
        with (path := Path(scratch, "table")).open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        try:
            return read_table(path, columns, form.text("sheet") or None)._replace(name=own_name)
        except InputError as error:
            raise InputError(str(error).replace(str(path), own_name), error.code, error.field) from None


def _listed(text: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in _SEPARATOR.split(text) if item.strip())
