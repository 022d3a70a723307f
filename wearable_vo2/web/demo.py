"""A home that lasts for one visit, with a simulated athlete and a simulated clinic."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from wearable_vo2.intake.syncing import sync
from wearable_vo2.research.cohort import cohort_of
from wearable_vo2.research.monitoring.intake import add_rows
from wearable_vo2.research.simulation import simulated_cohort, simulated_follow_up
from wearable_vo2.research.training.card import TrainingSettings
from wearable_vo2.research.training.train import train
from wearable_vo2.simulation import demo_season
from wearable_vo2.tables.reader import table_from_rows

_QUICK_TRAINING = TrainingSettings(candidates=("ols", "ridge"), folds=5)


@contextmanager
def demo_home() -> Iterator[Path]:
    with TemporaryDirectory(prefix="wearable-vo2-demo-") as scratch:
        home = Path(scratch, "home")
        sync(demo_season().write(Path(scratch, "workouts")), home)
        cohort = cohort_of(table_from_rows(simulated_cohort()))._replace(name="a simulated cohort")
        train(cohort, _QUICK_TRAINING, home)
        add_rows(simulated_follow_up(), home=home)
        yield home
