"""`races` and `bests` on cached workouts, beside a warm `trend`, and the same from Python."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks import histories
from benchmarks.measuring import Sizes, Table, measure, measure_python

_OPTIONS = ("--sex", "female", "--age", 34, "--format", "csv")
_REPEATS = 5
_FROM_PYTHON = """
import sys, timeit
from wearable_vo2 import analyse
from wearable_vo2.insights.races import race_times
from wearable_vo2.insights.records import bests
analysis = analyse(sys.argv[1], sex="female", age_years=34)
print(*(min(timeit.repeat(lambda: call(analysis), number=1)) for call in (race_times, bests)))
"""


def run(scratch: Path, sizes: Sizes) -> Iterator[Table]:
    rows = []
    for count in sizes.workouts:
        case = scratch / str(count)
        folder = histories.write_folder(case / "workouts", count)
        trend_s, races_s, bests_s = (
            min(measure(command, folder, *_OPTIONS, scratch=case).seconds for _ in range(_REPEATS))
            for command in ("trend", "races", "bests")
        )
        calls_s = map(float, measure_python("-c", _FROM_PYTHON, folder, scratch=case).output.split())
        figures = (f"{figure:.2f}" for figure in (trend_s, races_s, races_s / trend_s, bests_s))
        rows.append([f"{count:,}", *figures, *(f"{1000 * seconds:.0f}" for seconds in calls_s)])
    columns = [
        "Workouts",
        "Warm `trend`, s",
        "`races`, s",
        "Ratio",
        "`bests`, s",
        "`race_times()`, ms",
        "`bests()`, ms",
    ]
    yield Table("`races` and `bests` on cached workouts", columns, rows)
