"""`trend` and `sync` on folders and zips of each format, and the readers beside other libraries."""

import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import fitparse
import gpxpy
from lxml import etree

from benchmarks import histories
from benchmarks.measuring import Sizes, Table, measure
from wearable_vo2 import readers

_PROFILE = ("--sex", "female", "--age", 34)
_MOST_BESIDE_OTHERS = 1000
FIGURES = ("Cold, s", "Cold, MB", "Warm, s", "Warm, MB")


def run(scratch: Path, sizes: Sizes) -> Iterator[Table]:
    trends, syncs = [], []
    for file_format in histories.FORMATS:
        for count in sizes.workouts:
            folder = histories.write_folder(scratch / "case" / "workouts", count, file_format)
            for packing, path in (("folder", folder), ("zip", histories.zip_folder(folder))):
                figures = cold_and_warm(path, count, scratch / "case" / packing)
                trends.append([file_format.upper(), f"{count:,}", packing, *figures])
            if file_format == "fit":
                syncs.append([f"{count:,}", *_sync(folder, scratch / "case" / "sync")])
            shutil.rmtree(scratch / "case")
    yield Table("`trend`", ["Format", "Workouts", "In a", *FIGURES], trends)
    yield Table("`sync` of FIT files", ["Workouts", "First, s", "First, MB", "Again, s", "`trend` after, s"], syncs)
    count = min(max(sizes.workouts), _MOST_BESIDE_OTHERS)
    yield _beside_fitparse(scratch / "fit", count)
    yield from _connect_gpx(scratch / "connect", count)


def cold_and_warm(path: Path, count: int, scratch: Path) -> list[str]:
    cold, warm = (measure("trend", path, *_PROFILE, "--format", "csv", scratch=scratch) for _ in range(2))
    sessions = measure("sessions", path, *_PROFILE, "--format", "csv", scratch=scratch).output
    if cold.output != warm.output or sessions.count("\n") != count + 1 or "duplicate" in sessions:
        raise SystemExit(f"{path}: the figures would not be those of {count} distinct workouts")
    return [*cold.cells, *warm.cells]


def _sync(folder: Path, scratch: Path) -> list[str]:
    first, again = (measure("sync", folder, scratch=scratch) for _ in range(2))
    trend = measure("trend", "--format", "csv", scratch=scratch)
    return [*first.cells, again.cells[0], trend.cells[0]]


def _beside_fitparse(scratch: Path, count: int) -> Table:
    folder = histories.write_folder(scratch / "workouts", count)
    ours_s = measure("trend", folder, *_PROFILE, "--format", "csv", scratch=scratch).seconds
    content = (folder / "0.fit").read_bytes()
    theirs_s = count * _best_s(lambda: list(fitparse.FitFile(content, check_crc=False).get_messages("record")))
    columns = ["Workouts", "Cold `trend`, s", "fitparse's decoding alone, scaled from one file, s", "Times as fast"]
    row = [f"{count:,}", f"{ours_s:.2f}", f"{theirs_s:.0f}", f"{theirs_s / ours_s:.0f}"]
    return Table("FIT beside fitparse", columns, [row])


def _connect_gpx(scratch: Path, count: int) -> Iterator[Table]:
    folder = histories.write_folder(scratch / "workouts", count, "connect")
    row = [f"{count:,}", *cold_and_warm(folder, count, scratch)]
    yield Table("`trend` on hour-long GPX from Garmin Connect", ["Workouts", *FIGURES], [row])
    content = histories.connect_gpx(0)
    ways: dict[str, Callable[[], object]] = {
        "gpxpy": lambda: gpxpy.parse(content.decode()),
        "lxml's parse alone": lambda: etree.fromstring(content),
        "wearable-vo2": lambda: readers.read(content),
    }
    rows = [[name, f"{round(content.count(b'<trkpt') / _best_s(way), -3):,.0f}"] for name, way in ways.items()]
    yield Table("One such file on one core", ["Reader", "Points a second"], rows)


def _best_s(work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(7):
        started = time.process_time()
        work()
        seconds.append(time.process_time() - started)
    return min(seconds)
