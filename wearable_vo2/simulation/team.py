"""A team of simulated athletes, with a roster and a lab's tests of them."""

import csv
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wearable_vo2.facts import Sex
from wearable_vo2.simulation.recording import Gear, SimulatedAthlete
from wearable_vo2.simulation.season import Season

ROSTER, LAB_TESTS = "roster.csv", "lab-tests.csv"

_STEP_S = 5
_CYCLIST_EVERY = 4
_LAB_SD = 0.03  # between two tests of one person
_ECONOMY_SD = 0.04  # people of one VO2max differ in what they can do with it
_FIRST_TEST_WEEK = 8
# Height in cm, BMI and VO2max of a club's athletes.
_MEANS: dict[Sex, tuple[float, float, float]] = {"female": (167, 21.5, 46), "male": (180, 23, 54)}

Row = dict[str, object]


class Team(NamedTuple):
    """Runners, and one cyclist in four. Each is tested after eight weeks, and on the last day."""

    athletes: int = 8
    weeks: int = 20
    lab_bias: float = 0.0  # 0.1 makes the lab read 10 % above the truth
    seed: int = 0
    last_day: date | None = None  # by default, yesterday

    def seasons(self) -> dict[str, Season]:
        """By the name of the athlete's folder."""
        return {f"athlete-{number:02}": self._season(number) for number in range(1, self.athletes + 1)}

    def write(self, folder: Path) -> None:
        seasons = self.seasons()
        for name, season in seasons.items():
            season.write(folder / name)
        _write_table(folder / ROSTER, [_roster_row(name, season) for name, season in seasons.items()])
        _write_table(folder / LAB_TESTS, [row for name, season in seasons.items() for row in self._tests(name, season)])

    def _season(self, number: int) -> Season:
        random = np.random.default_rng([self.seed, number])
        sex: Sex = "female" if random.random() < 0.5 else "male"
        height_cm, bmi, vo2max = random.normal(_MEANS[sex], (6, 1.5, 6)).tolist()
        age_years = int(random.integers(19, 50))
        vo2max = max(vo2max - 0.3 * (age_years - 34), 34)
        athlete = SimulatedAthlete(
            sex,
            age_years,
            weight_kg=round(bmi * (height_cm / 100) ** 2, 1),
            height_cm=round(height_cm),
            hr_max_bpm=round(random.normal(208 - 0.7 * age_years, 6)),
            hr_rest_bpm=round(random.normal(74 - 0.4 * vo2max, 4)),
        )
        last_day = self.last_day or date.today() - timedelta(days=1)
        return Season(
            first_day=last_day - timedelta(days=7 * self.weeks - 1),
            weeks=self.weeks,
            first_vo2max=vo2max,
            last_vo2max=vo2max * random.normal(1.02, 0.06),
            sports=("running" if number % _CYCLIST_EVERY else "cycling",),
            step_s=_STEP_S,
            athlete=athlete,
            seed=int(random.integers(2**32)),
            gear=((0, Gear("Simulated watch", serial=1000 + number, power_serial=2000 + number)),),
        )

    def _tests(self, name: str, season: Season) -> Iterator[Row]:
        random = np.random.default_rng([season.seed, 2])
        reads = (1 + self.lab_bias) * random.normal(1, _ECONOMY_SD)
        first_test = min(season.first_day + timedelta(weeks=_FIRST_TEST_WEEK), season.last_day)
        (sport,), athlete = season.sports, season.athlete
        for day in sorted({first_test, season.last_day}):
            vo2max = round(season.true_vo2max(day, sport) * reads * random.normal(1, _LAB_SD), 1)
            test = {"person": name, "date": day, "sport": sport, "vo2max": vo2max, "workouts": name}
            yield {**test, "sex": athlete.sex, "age": athlete.age_years, **_measures(athlete)}


def _roster_row(name: str, season: Season) -> Row:
    """The birthday falls just before the season, so that the age is the one in the files."""
    athlete = season.athlete
    birth_date = season.first_day - timedelta(days=365.25 * athlete.age_years + 7)
    return {"athlete": name, "sex": athlete.sex, "birth_date": birth_date, **_measures(athlete)}


def _measures(athlete: SimulatedAthlete) -> Row:
    return {
        "weight_kg": athlete.weight_kg,
        "height_cm": athlete.height_cm,
        "hr_max": athlete.hr_max_bpm,
        "hr_rest": athlete.hr_rest_bpm,
    }


def _write_table(path: Path, rows: list[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
