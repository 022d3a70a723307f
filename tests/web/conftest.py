import csv
import io
import json
import shutil
import time
from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from tests.web.serving import TOKEN
from wearable_vo2.intake.syncing import sync
from wearable_vo2.research.cohort import cohort_of
from wearable_vo2.research.monitoring.intake import add_rows
from wearable_vo2.research.simulation import simulated_cohort, simulated_follow_up
from wearable_vo2.research.training.card import TrainingSettings
from wearable_vo2.research.training.train import train
from wearable_vo2.simulation import Season
from wearable_vo2.tables.reader import table_from_rows
from wearable_vo2.web.app import create_app
from wearable_vo2.web.guard import Access


@pytest.fixture(scope="session")
def workouts(tmp_path_factory):
    """Twenty simulated runs, whose files say who ran them."""
    return Season(weeks=5, sports=("running",), has_faults=False, step_s=5).write(tmp_path_factory.mktemp("workouts"))


@pytest.fixture(scope="session")
def _filled_home(tmp_path_factory, workouts):
    folder = tmp_path_factory.mktemp("filled") / "home"
    sync(workouts, folder)
    train(cohort_of(table_from_rows(simulated_cohort(90))), TrainingSettings(candidates=("ols",), folds=3), folder)
    add_rows(simulated_follow_up(90), home=folder)
    return folder


@pytest.fixture
def filled(home, _filled_home):
    """Gives the test's home those runs, a promoted model and monitored records."""
    shutil.copytree(_filled_home, home)


@pytest.fixture
def new_client(home):
    def start(headers=None):
        app = create_app(home, Access(TOKEN))
        running.callback(app.state.stop_jobs)
        return running.enter_context(TestClient(app, base_url="http://127.0.0.1:8402", headers=headers))

    with ExitStack() as running:
        yield start


@pytest.fixture
def client(new_client):
    return new_client({"Authorization": f"Bearer {TOKEN}"})


@pytest.fixture
def finished(client):
    """Wait for the job that an answer started, and return its last status."""

    def wait_for(answer):
        job = answer.json()
        while job["state"] == "running":
            time.sleep(0.02)
            job = client.get(f"/api/jobs/{job['id']}").json()
        return job

    return wait_for


@pytest.fixture
def json_of(run):
    return lambda *args: json.loads(run(*args, "--format", "json").stdout)


@pytest.fixture
def table_file(tmp_path):
    def save(rows, name="cohort.csv"):
        csv.writer(text := io.StringIO()).writerows([rows[0].keys(), *(row.values() for row in rows)])
        (tmp_path / name).write_text(text.getvalue())
        return tmp_path / name

    return save
