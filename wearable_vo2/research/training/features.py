"""The numbers that a model learns from. Each comes from one test alone, so none can carry anything across a split."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from statistics import fmean

import numpy as np

from wearable_vo2.errors import InputError
from wearable_vo2.research.equations.equation import Subject
from wearable_vo2.research.training.card import TrainingSettings
from wearable_vo2.tables.columns import STUDY_COLUMNS, TEST_COLUMNS, label_of
from wearable_vo2.tables.header import recognise
from wearable_vo2.tables.record import STAGES, Record
from wearable_vo2.workout import Series

_COMPUTED: dict[str, Callable[[Subject], float]] = {
    "sex": lambda s: s.female,
    "sport": lambda s: s.record.is_by_power if s.record.has("sport") else np.nan,
    "stage_hr": lambda s: fmean(stage.hr_bpm for stage in s.submaximal_stages()),
    "stage_vo2": lambda s: fmean(map(s.vo2_of, s.submaximal_stages())),
    "stage_extrapolation": Subject.extrapolated_vo2max,
}
_STAGE_LABELS = {
    "stage_hr": "stage heart rate",
    "stage_vo2": "stage oxygen cost",
    "stage_extrapolation": "VO2max extrapolated from the stages",
}
# Unknown columns join only when asked for: one of them may be the target in another guise.
_USUAL = (
    *(column.name for column in TEST_COLUMNS if column.measure and not column.name.startswith("vo2max")),
    *_COMPUTED,
)
_LEAST_SHARE_FILLED = 1 / 3


def feature_label(feature: str) -> str:
    return _STAGE_LABELS.get(feature) or label_of(feature)


def feature_matrix(records: Sequence[Record], features: Sequence[str]) -> Series:
    """A row for each test, with NaN for what it lacks."""
    rows = [[_value(record, feature) for feature in features] for record in records]
    return np.array(rows, float).reshape(len(records), len(features))


def columns_behind(features: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(STAGES if feature in _STAGE_LABELS else feature for feature in features))


def choose_features(records: Sequence[Record], extra: Sequence[str], settings: TrainingSettings) -> tuple[str, ...]:
    names = (*_USUAL, *(column.name for column in STUDY_COLUMNS), *extra)
    filled = dict(zip(names, np.isfinite(feature_matrix(records, names)).mean(axis=0), strict=True))
    available = [name for name in names if filled[name]]
    usual = [name for name in _USUAL if filled[name] >= _LEAST_SHARE_FILLED]
    wanted = {
        *(_matching(settings.features, available, "features") or usual),
        *_matching(settings.added, available, "with"),
    }
    wanted -= set(_matching(settings.without, available, "without"))
    if not wanted:
        raise InputError("there is no feature to learn from; map columns, or name your own", "no_features", "with")
    return tuple(name for name in available if name in wanted)


def _matching(patterns: Sequence[str], available: Sequence[str], field: str) -> list[str]:
    names = []
    for pattern in patterns:
        matches = [name for name in available if fnmatchcase(name, pattern) or name == recognise(pattern).name]
        if not matches:
            message = f"there is no feature {pattern!r}; this table offers {', '.join(available)}"
            raise InputError(message, "no_such_feature", field)
        names += matches
    return names


def _value(record: Record, feature: str) -> float | None:
    if feature not in _COMPUTED:
        return record.number(feature)
    try:
        return _COMPUTED[feature](Subject(record))
    except InputError:
        return None
