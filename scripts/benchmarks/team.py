"""`team` beside one `trend` on as many files, and the team's pages."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks import histories
from benchmarks.measuring import Sizes, Table, measure
from benchmarks.web import serving

_ATHLETES = (5, 50)
_WORKOUTS_EACH = 500


def run(scratch: Path, sizes: Sizes) -> Iterator[Table]:
    commands, pages = [], []
    for athletes in _ATHLETES:
        case = scratch / str(athletes)
        folder = _team(case / "team", athletes)
        trend = measure("trend", _one_history(case / "history", athletes), "--format", "csv", scratch=case / "trend")
        cold, warm = (measure("team", folder, "--format", "csv", scratch=case) for _ in range(2))
        assert cold.output == warm.output
        assert cold.output.count(",running,2") == athletes
        saved = measure("team", folder, "-o", case / "team.html", scratch=case)
        ratios = f"{cold.seconds / trend.seconds:.2f}", f"{cold.seconds / warm.seconds:.1f}"
        commands.append([athletes, trend.cells[0], *cold.cells, ratios[0], warm.cells[0], ratios[1], *saved.cells])
        with serving(case, "--team", str(folder)) as client:
            root = f"/athletes/{client.get('/api/athletes').json()[-1]['key']}"
            times_s = []
            for path in ("/", "/", f"{root}/", f"{root}/sessions"):
                started = time.perf_counter()
                client.get(path).raise_for_status()
                times_s.append(f"{time.perf_counter() - started:.2f}")
            pages.append([athletes, *times_s])
    columns = ["Athletes", "Cold `trend`, s", "Cold `team`, s", "MB", "To `trend`", "Warm, s", "Times faster"]
    yield Table(f"A team, with {_WORKOUTS_EACH} workouts each", [*columns, "Warm `-o`, s", "MB"], commands)
    columns = ["Athletes", "Team page, s", "Again, s", "An athlete's report, s", "Their workouts, s"]
    yield Table("`serve --team`, on cached workouts", columns, pages)


def _team(folder: Path, athletes: int) -> Path:
    first = histories.write_folder(folder / "athlete-1", _WORKOUTS_EACH)
    for number in range(2, athletes + 1):
        shutil.copytree(first, folder / f"athlete-{number}")
    return folder


def _one_history(folder: Path, athletes: int) -> Path:
    """As many files as the team has. They are one athlete's, so that none is a duplicate of another."""
    return histories.write_folder(folder, athletes * _WORKOUTS_EACH)
