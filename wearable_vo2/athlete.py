"""The profile that an estimate is made with: values that are dated and know their origin."""

from bisect import bisect_right
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wearable_vo2.facts import Origin, Sex
from wearable_vo2.profile_values import FACT_MEASURES
from wearable_vo2.workout import Series

DAYS_PER_YEAR = 365.25

_CLEARLY_MORE = 1.1


class History(NamedTuple):
    """A value over time. Each one holds from its day until the next, and the first also holds before its day."""

    ordinals: tuple[int, ...]
    values: tuple[float, ...]
    origin: Origin
    detail: str = ""  # how it was inferred or assumed
    change_per_year: float = 0.0  # ageing, counted from each value's day
    known_from: int = 0  # the ordinal before which the first value only stands in for one that nobody gave
    taken_over: tuple[int, Origin] | None = None  # the ordinal of the first saved value, and the origin until then

    def over(self, ordinals: ArrayLike) -> Series:
        position = np.maximum(np.searchsorted(self.ordinals, ordinals, side="right") - 1, 0)
        years = (np.asarray(ordinals) - np.take(self.ordinals, position)) / DAYS_PER_YEAR
        return np.asarray(np.take(self.values, position) + self.change_per_year * years)

    def on(self, day: date) -> float:
        return float(self.over(day.toordinal()))

    def source_on(self, day: date) -> tuple[Origin, str]:
        """The origin and detail of the value in force on a day."""
        if not self.taken_over:
            return self.origin, self.detail
        first, earlier_origin = self.taken_over
        if day.toordinal() < first:
            return earlier_origin, ""
        at = bisect_right(self.ordinals, day.toordinal()) - 1
        while self.ordinals[at] > first and self.values[at - 1] == self.values[at]:
            at -= 1
        return self.origin, f"in force since {date.fromordinal(self.ordinals[at])}"


class ProfileLine(NamedTuple):
    """One value as results show it. `value` and `origin` are None where nothing is known or assumed."""

    name: str  # the field of Profile
    label: str
    value: float | str | None
    unit: str
    origin: Origin | None
    detail: str = ""


class Profile(NamedTuple):
    sex: Sex | None
    sex_origin: Origin | None
    age_years: History | None
    weight_kg: History | None
    height_cm: History | None
    hr_max_bpm: History
    hr_rest_bpm: History  # dated and smoothed; enters only the level
    reserve_hr_rest_bpm: float  # one long-run constant, or a sick week would read as a gain
    long_run_weight_kg: History | None = None  # without the dated values, which must not reach the days before them

    def lines(self, day: date) -> list[ProfileLine]:
        """The values in force on a day, with their origin."""
        lines = [ProfileLine("sex", "sex", self.sex, "", self.sex_origin)]
        for name, measure in FACT_MEASURES.items():
            label = "age at the last workout" if name == "age_years" else measure.label
            line = ProfileLine(name, label, None, measure.unit, None)
            if history := getattr(self, name):
                origin, detail = history.source_on(day)
                line = line._replace(value=round(history.on(day), 2), origin=origin, detail=detail)
                if history.origin == Origin.FILES and max(history.values) > _CLEARLY_MORE * min(history.values):
                    line = line._replace(label=f"latest {label}")  # each day has its own
            lines.append(line)
        return lines
