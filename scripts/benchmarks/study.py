"""A study of the trend, and a refit, on a simulated team."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Sizes, Table, measure
from wearable_vo2.simulation import Team

_ATHLETES = (8, 80)


def run(scratch: Path, sizes: Sizes) -> Iterator[Table]:
    rows = []
    for athletes in _ATHLETES:
        folder = scratch / f"study-{athletes}"
        Team(athletes).write(folder)
        study = ("validate", folder / "lab-tests.csv", "--model", "trend", "--format", "csv")
        cold = measure(*study, scratch=folder)
        warm = measure(*study, "--rows", folder / "rows.csv", scratch=folder)
        refit = measure("refit", folder / "rows.csv", "-o", folder / "lab.toml", scratch=folder)
        workouts = sum(1 for _ in folder.glob("athlete-*/*"))
        rows.append([athletes, f"{workouts:,}", *cold.cells, warm.cells[0], refit.cells[0]])
    columns = ["Athletes", "Workouts", "Cold seconds", "Peak MB", "Warm seconds", "`refit` seconds"]
    yield Table("`validate --model trend`, with two tests for each athlete", columns, rows)
