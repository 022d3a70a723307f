"""Changing the profile with workouts synced, and what many exclusions cost `trend`."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks import histories
from benchmarks.measuring import Sizes, Table, measure

_TREND = ("trend", "--format", "csv")
_STEPS = {
    "`trend`, s": _TREND,
    "`profile --weight`, s": ("profile", "--weight", 70),
    "`exclude` of all, s": ("exclude", "--date", "2000-01-01..2100-01-01"),
    "`trend` then, s": _TREND,
    "`include` of all, s": ("include", "--verdict", "excluded"),
}


def run(scratch: Path, sizes: Sizes) -> Iterator[Table]:
    rows = []
    for count in (min(count, 5000) for count in sizes.workouts):  # more exclusions than a profile has room for
        case = scratch / str(count)
        measure("sync", histories.write_folder(case / "workouts", count), scratch=case)
        measure("profile", "--sex", "female", "--age", 34, scratch=case)
        rows.append([f"{count:,}", *(measure(*step, scratch=case).cells[0] for step in _STEPS.values())])
    yield Table("Changing the profile, with its confirmation", ["Workouts", *_STEPS], rows)
