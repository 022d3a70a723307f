"""A home whose history has a sync for each of its last hundred workouts, each time of the whole watch."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks import histories
from benchmarks.measuring import Sizes, Table, measure, measure_python

_SYNCS = 100
_ONE_AT_A_TIME = """
import pathlib, sys, wearable_vo2
waiting, watch = map(pathlib.Path, sys.argv[1:])
for file in sorted(waiting.iterdir()):
    file.rename(watch / file.name)
    wearable_vo2.sync(watch)
"""


def run(scratch: Path, sizes: Sizes) -> Iterator[Table]:
    rows = []
    for count in sizes.workouts:
        own = scratch / str(count)
        watch = histories.write_folder(own / "watch", count)
        (waiting := own / "waiting").mkdir()
        for file in sorted(watch.iterdir())[-_SYNCS:]:
            shutil.move(file, waiting)
        measure_python("-c", _ONE_AT_A_TIME, waiting, watch, scratch=own)
        commands = [["sync", str(watch)], ["sync", "--list"], ["sync", "--undo"], ["sync", "--restore"], ["trend"]]
        rows.append([f"{count:,}", *(f"{measure(*command, scratch=own).seconds:.2f}" for command in commands)])
    columns = ["Workouts", "`sync` again, s", "`--list`, s", "`--undo`, s", "`--restore`, s", "Warm `trend`, s"]
    yield Table(f"A history of {_SYNCS} syncs", columns, rows)
