"""The research bench on simulated cohorts, and on the public lab tables where they lie beside the checkout."""

import csv
import json
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from benchmarks.measuring import Sizes, Table, measure
from wearable_vo2.research.monitoring.drift import drift_by_centre
from wearable_vo2.research.monitoring.ledger import Pair, SavedEstimate, Status
from wearable_vo2.research.predictor import Estimate
from wearable_vo2.research.simulation import Rows, simulated_cohort
from wearable_vo2.tables.record import Record

_LAB = Path(__file__).parents[3] / "shared" / "data" / "lab"
_FIGURES = ("Seconds", "Peak MB")
_CENTRES, _ERROR_SD = 2000, 5


def run(scratch: Path, sizes: Sizes) -> Iterator[Table]:
    simulated = {f"{tests:,}": simulated_cohort(tests) for tests in (400, 4000, 40_000)}
    simulated["3,650 of one person"] = list(map(_daily_test, range(3650)))
    rows = []
    for at, (title, tests) in enumerate(simulated.items()):
        path, as_csv = _write_rows(scratch / f"{at}.csv", tests), ["--format", "csv"]
        commands: dict[str, list[str]] = {"predict": [str(path), *as_csv], "validate": [str(path), *as_csv]}
        commands |= {"monitor add": [str(path)], "monitor": [], "monitor undo": ["1"]}
        for command, arguments in commands.items():
            rows.append(
                [f"`{command}`", title, *measure(*command.split(), *arguments, scratch=scratch / str(at)).cells]
            )
    yield Table("The research bench on simulated cohorts", ["Command", "Tests", *_FIGURES], rows)

    lab = [path for name in ("illinois", "nhanes") if (path := _LAB / f"{name}.csv").exists()]
    columns = ["Table", "`validate` seconds", "`train` seconds", "`train` peak MB", "Cross-validated RMSE"]
    yield Table(
        "Default `validate` and `train`", columns, [_training(path, scratch) for path in lab or [scratch / "0.csv"]]
    )

    shares = [[people, *(f"{_share_flagged(people, shift):.1%}" for shift in (0, 3, 5))] for people in (45, 150, 450)]
    title = f"Centres flagged, of {_CENTRES:,} whose errors have an SD of {_ERROR_SD}"
    yield Table(title, ["People", "Stable", "Latest third shifted by 3", "By 5"], shares)


def _daily_test(day: int) -> dict[str, str | float | None]:
    when = str(date(2015, 1, 1) + timedelta(day))
    return {"person": "P", "date": when, "sex": "male", "age": 30 + day // 365, "weight_kg": 75, "vo2max": 45 + day % 3}


def _write_rows(path: Path, rows: Rows) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    return path


def _training(path: Path, scratch: Path) -> list[object]:
    validated = measure("validate", path, "--format", "csv", scratch=scratch / path.name.replace(".", "-"))
    trained = measure("train", path, "--format", "json", scratch=scratch / "trained")
    return [path.name, validated.cells[0], *trained.cells, f"{json.loads(trained.output)['cv_rmse']:.2f}"]


def _share_flagged(people: int, shift: float) -> float:
    errors = np.random.default_rng(0).normal(0, _ERROR_SD, (_CENTRES, people))
    errors[:, -(people // 3) :] += shift
    estimate = Estimate(45, None, None, "")
    entries = [
        SavedEstimate(number, Record(str(number), {}), "model", estimate, Status.USUAL) for number in range(people)
    ]
    centres = (list(map(Pair, entries, measured)) for measured in (estimate.vo2max - errors).tolist())
    return sum(drift_by_centre(pairs)[0].is_flagged for pairs in centres) / _CENTRES
