"""Where a VO2max stands among people of the same age and sex.

The reference is FRIEND 2022, a registry of lab tests of adults in the United States (Kaminsky et al., tests with a
respiratory exchange ratio of at least 1.10), as given in J. Peterman's FRIENDanalysis package. Its tables are by
decade. Here each row stands at its decade's middle and ages between are interpolated, so that nobody jumps on a
birthday.
"""

from typing import NamedTuple

import numpy as np

from wearable_vo2.errors import InputError
from wearable_vo2.facts import Sex
from wearable_vo2.measures import parse_sex
from wearable_vo2.sports import Sports

_PERCENTILES = (5, 10, 25, 50, 75, 90, 95)
_ROW_AGES = (25, 35, 45, 55, 65, 75, 85)
_YOUNGEST, _OLDEST = 20, 90
_FRIEND = {
    ("treadmill", "male"): (
        (24.8, 28.8, 37.3, 45.4, 52.6, 57.8, 62.1),
        (20.6, 25.0, 31.3, 38.6, 46.5, 54.3, 57.9),
        (19.7, 22.9, 28.4, 34.8, 41.8, 49.5, 53.2),
        (16.5, 19.2, 23.9, 29.4, 35.5, 42.7, 46.8),
        (13.8, 16.1, 19.7, 24.4, 29.9, 36.4, 40.2),
        (11.6, 13.6, 16.8, 20.6, 25.0, 29.6, 35.2),
        (12.2, 13.2, 15.9, 17.7, 20.9, 23.6, 25.6),
    ),
    ("treadmill", "female"): (
        (19.3, 22.2, 28.6, 35.6, 42.2, 47.3, 50.1),
        (16.6, 19.2, 23.1, 28.3, 34.5, 41.1, 45.5),
        (15.3, 17.4, 21.3, 25.9, 30.9, 37.5, 40.7),
        (14.5, 16.6, 19.5, 23.1, 27.3, 31.8, 35.3),
        (12.0, 13.5, 16.4, 19.4, 23.1, 27.3, 29.7),
        (11.3, 12.3, 14.8, 17.1, 20.0, 22.8, 24.2),
        (10.7, 11.4, 12.8, 15.1, 17.2, 19.9, 20.7),
    ),
    ("cycle", "male"): (
        (24.6, 28.9, 35.7, 43.6, 53.8, 61.0, 64.4),
        (16.2, 19.4, 24.5, 30.1, 36.7, 45.6, 53.3),
        (18.3, 20.0, 22.8, 27.5, 32.6, 40.5, 45.2),
        (14.9, 18.0, 21.7, 24.7, 30.0, 35.8, 42.1),
        (12.8, 15.4, 18.7, 21.8, 25.2, 30.5, 36.0),
        (10.1, 12.8, 16.0, 18.5, 21.9, 27.1, 30.7),
        (7.9, 8.4, 10.8, 13.9, 17.3, 18.8, 18.9),
    ),
    ("cycle", "female"): (
        (17.3, 19.4, 24.1, 31.4, 38.9, 45.0, 50.2),
        (13.9, 15.2, 17.9, 21.5, 25.8, 31.7, 36.5),
        (12.7, 13.8, 16.0, 19.0, 22.7, 26.8, 30.5),
        (12.5, 13.5, 15.2, 17.3, 20.0, 22.6, 25.0),
        (11.3, 12.5, 14.2, 15.9, 18.1, 20.3, 21.9),
        (10.1, 11.2, 12.8, 14.6, 16.5, 18.0, 19.1),
        (6.8, 7.8, 9.0, 10.9, 13.0, 14.1, 15.6),
    ),
}


class Standing(NamedTuple):
    percentile: int  # the tables end at 5 and 95, which so mean "or lower" and "or higher"
    fitness_age: int  # the age at which this VO2max is the median; likewise from 25 to 85
    median: float  # for this age and sex

    @property
    def percentile_words(self) -> str:
        ending = "th" if 10 < self.percentile < 20 else {1: "st", 2: "nd", 3: "rd"}.get(self.percentile % 10, "th")
        return {5: "bottom 5%", 95: "top 5%"}.get(self.percentile, f"{self.percentile}{ending} percentile")

    def in_plain_words(self, people: str) -> str:
        share = {5: "5 or fewer", 95: "95 or more"}.get(self.percentile, f"about {self.percentile}")
        return f"Of 100 {people} of your age, {share} would have a lower VO₂max than this."

    @property
    def fitness_age_words(self) -> str:
        return {25: "25 or under", 85: "85 or over"}.get(self.fitness_age, str(self.fitness_age))


def reference_tests(sport: str) -> str:
    """The kind of lab test that a sport's value is compared with."""
    return "treadmill" if Sports().named(sport).on_foot else "cycle"


def standing(vo2max: float, sex: Sex | None, age_years: float | None, sport: str = "running") -> Standing | None:
    """None without a sex and an age, and outside the registry's ages of 20 to 89."""
    tests = reference_tests(sport)
    if not np.isfinite(vo2max):
        raise InputError(f"VO2max must be a number, not {vo2max}")
    if sex is None or age_years is None or not _YOUNGEST <= age_years < _OLDEST:
        return None
    by_percentile = np.transpose(_FRIEND[tests, parse_sex(sex)])
    at_age = [float(np.interp(age_years, _ROW_AGES, column)) for column in by_percentile]
    middle = _PERCENTILES.index(50)
    return Standing(
        percentile=round(np.interp(vo2max, at_age, _PERCENTILES)),
        fitness_age=round(np.interp(-vo2max, -by_percentile[middle], _ROW_AGES)),
        median=at_age[middle],
    )
