import csv
import io

import pytest

from wearable_vo2.research.cohort import cohort_of
from wearable_vo2.research.simulation import simulated_cohort
from wearable_vo2.research.training.card import TrainingSettings
from wearable_vo2.research.training.train import train
from wearable_vo2.tables.reader import table_from_rows


@pytest.fixture
def save(tmp_path):
    def save_rows(rows, name="cohort.csv", **dialect):
        with (tmp_path / name).open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), **dialect)
            writer.writeheader()
            writer.writerows(rows)
        return tmp_path / name

    return save_rows


@pytest.fixture
def csv_of(run):
    return lambda *args: list(csv.DictReader(io.StringIO(run(*args, "--format", "csv").stdout)))


@pytest.fixture(scope="session")
def train_quickly():
    """Train on rows, by default a small simulated cohort, and return the card."""

    def train_on(rows=None, home=None, **settings):
        cohort = cohort_of(table_from_rows(rows or simulated_cohort(150)))
        return train(cohort, TrainingSettings(**{"candidates": ("ols",), "folds": 3} | settings), home)[0]

    return train_on
