"""The subgroups that accuracy is broken down by."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wearable_vo2.research.cohort import measured
from wearable_vo2.research.metrics import RESAMPLES, Accuracy, accuracies
from wearable_vo2.tables.record import Record
from wearable_vo2.workout import Series

ALL = "all"
SMALL_GROUP = 100  # fewer tests than this cannot validate a model

# Column: where each band after the first starts, and the names of the bands.
_BANDS = {
    "age": ((18, 31, 46, 61), ("age under 18", "age 18-30", "age 31-45", "age 46-60", "age over 60")),
    "bmi": (
        (18.5, 25, 30, 35, 40),
        ("BMI under 18.5", "BMI 18.5-25", "BMI 25-30", "BMI 30-35", "BMI 35-40", "BMI 40 and over"),
    ),
    "vo2max": ((35, 45, 55), ("VO2max under 35", "VO2max 35-45", "VO2max 45-55", "VO2max 55 and over")),
    "sessions": ((12,), ("under 12 sessions", "12 sessions or more")),
}
_FACTORS = ("sex", "age", "bmi", "vo2max", "sport", "centre", "sessions")


class GroupResult(NamedTuple):
    group: str
    accuracy: Accuracy

    @property
    def is_small(self) -> bool:
        return self.accuracy.n < SMALL_GROUP


def groups_of(records: Sequence[Record]) -> dict[str, list[int]]:
    """The positions of each group's tests, with everyone first."""
    groups = {ALL: list(range(len(records)))}
    for column in _FACTORS:
        members: dict[tuple[int, str], list[int]] = {}
        for at, record in enumerate(records):
            if record.has(column):
                members.setdefault(_group(record, column), []).append(at)
        groups |= {name: members[place, name] for place, name in sorted(members)}
    return groups


def accuracy_by_group(
    records: Sequence[Record], predicted: Series, resamples: int = RESAMPLES
) -> list[list[GroupResult]]:
    """For each row of `predicted`, the groups in which it has estimates."""
    truth, people = measured(records), np.array([record.person for record in records])
    results: list[list[GroupResult]] = [[] for _ in predicted]
    for group, members in groups_of(records).items() if records else ():
        found = accuracies(truth[members], predicted[:, members], people[members].tolist(), resamples)
        for own, each in zip(results, found, strict=True):
            own += [GroupResult(group, each)] * bool(each.n)
    return results


def centre_group(centre: str) -> str:
    return f"centre {centre}"


def _group(record: Record, column: str) -> tuple[int, str]:
    if column not in _BANDS:
        return 0, centre_group(record.text(column)) if column == "centre" else record.text(column)
    starts, names = _BANDS[column]
    band = bisect_right(starts, record.number(column) or 0)
    return band, names[band]
