"""Back-test the race times, and print the tables of docs/races.md.

    python scripts/backtest_races.py DATA

DATA holds a folder of workouts for each athlete under `athletes/` and `long/`, and `athletes/profiles.csv`. The
efforts that stand for races are each forecast from the days before it alone.
"""

import csv
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from benchmarks.measuring import Table

from wearable_vo2 import Analysis, analyse
from wearable_vo2.athlete import DAYS_PER_YEAR
from wearable_vo2.insights import daniels
from wearable_vo2.insights.efforts import Efforts
from wearable_vo2.insights.races import RaceTime, race_times
from wearable_vo2.intake import LogEntry
from wearable_vo2.quality.bests import EFFORT, WHOLE_RUN
from wearable_vo2.workout import Series

SIDE_DAYS = 90
SHORTEST_M = 3000
FEWEST_EARLIER_RUNS = 5
FEWEST_RIVALS = 10  # the best of fewer runs is seldom a race
LEAST_OF_RACING_PULSE = 0.98
LOW_PULSE = 0.85
RIEGEL_EXPONENT = 1.06
UNKNOWN_PROFILE = {"sex": "male", "age_years": 35}
PROFILE_COLUMNS = {"age_years": "age", "height_cm": "height_cm", "hr_max_bpm": "hr_max", "hr_rest_bpm": "hr_rest"}

WITHOUT = {
    "the trend's change": {"trend_share": 0},
    "headroom": {"headroom_share": 0},
    "fading": {"fade_per_year": 0, "fade_per_idle_year": 0, "fade_per_doubling": 0},
    "the allowance for training": {"marathon_slowing": 0},
}
CHOICES = {"trend_share": (0, 0.25, 0.5, 1), "headroom_share": (0, 0.33, 0.65, 1), "fade_per_year": (0, 0.01, 0.03)}


class Trial(NamedTuple):
    kind: str  # why it stands for a race
    person: str
    distance_m: float
    time_s: float
    eve: Analysis

    def forecast(self, **rules: Any) -> RaceTime:
        method = replace(self.eve.method, races=self.eve.method.races._replace(**rules))
        return race_times(self.eve._replace(inputs=self.eve.inputs._replace(method=method)), self.distance_m)[0]

    def with_entries(self, change: Callable[[list[LogEntry]], list[LogEntry]]) -> "Trial":
        logbook = self.eve.inputs.logbook
        inputs = self.eve.inputs._replace(logbook=logbook._replace(entries=change(logbook.entries)))
        return self._replace(eve=self.eve._replace(inputs=inputs).revised())

    def thinned(self, first: int) -> "Trial":
        return self.with_entries(lambda entries: entries[first::3])

    def with_low_pulse(self) -> "Trial":
        """As from a wrist sensor that fails in the fastest quarter of the runs."""
        efforts = Efforts.of(self.eve, "running")
        hard = {efforts.sessions[at].file for at in efforts.session[efforts.score > efforts.usual_score]}
        return self.with_entries(lambda entries: [read_low(each) if each.file in hard else each for each in entries])

    def daniels_s(self) -> float:
        latest = self.eve.latest("running")
        return daniels.race_time_s(self.distance_m, latest.value) if latest and latest.value else np.nan

    def riegel_s(self) -> float:
        """From the last effort that was the best of the months before it."""
        efforts = long_efforts(self.eve)
        last = max(at for at, day in enumerate(efforts.day) if is_best(efforts, at, day - SIDE_DAYS, day))
        return float(efforts.time_s[last] * (self.distance_m / efforts.distance_m[last]) ** RIEGEL_EXPONENT)


def read_low(entry: LogEntry) -> LogEntry:
    assert entry.summary
    efforts, segments = np.frombuffer(entry.summary.packed_efforts, EFFORT).copy(), entry.summary.segments.copy()
    for table in (efforts, segments):
        table["hr_bpm"] *= LOW_PULSE
    summary = entry.summary._replace(packed_efforts=efforts.tobytes(), packed_segments=segments.tobytes())
    return entry._replace(summary=summary)


def long_efforts(analysis: Analysis) -> Efforts:
    efforts = Efforts.of(analysis, "running")
    return efforts.where(efforts.distance_m > SHORTEST_M - 1)


def is_best(efforts: Efforts, at: int, first_day: int, last_day: int) -> bool:
    return bool(at == (efforts.score * (efforts.day >= first_day) * (efforts.day <= last_day)).argmax())


def trials(data: Path, home: str) -> Iterator[Trial]:
    with (data / "athletes/profiles.csv").open(newline="") as table:
        profiles = {
            row["athlete"]: {"sex": row["sex"]} | {name: float(row[column]) for name, column in PROFILE_COLUMNS.items()}
            for row in csv.DictReader(table)
        }
    for folder in sorted([*data.glob("athletes/*/"), *data.glob("long/*/")]):
        profile: dict[str, Any] = profiles.get(folder.name, UNKNOWN_PROFILE)
        whole = analyse(folder, home=home, **profile)
        efforts = long_efforts(whole)
        is_whole = efforts.time_s == [efforts.time_s[efforts.session == each].max() for each in efforts.session]
        raced = is_whole & (efforts.rung == WHOLE_RUN) & (efforts.score > efforts.usual_score)
        raced &= efforts.racing_pulse >= LEAST_OF_RACING_PULSE
        for at, day in enumerate(efforts.day.tolist()):
            is_peak = is_best(efforts, at, day - SIDE_DAYS, day + SIDE_DAYS)
            if (is_peak or raced[at]) and len(set(efforts.session[efforts.day < day])) >= FEWEST_EARLIER_RUNS:
                eve = date.fromordinal(day - 1)
                age_years = profile["age_years"] - (whole.last_day - eve) / timedelta(DAYS_PER_YEAR)
                rivals = len(set(efforts.session[abs(efforts.day - day) <= SIDE_DAYS])) - 1
                kinds = {"best" if rivals >= FEWEST_RIVALS else "lone best": is_peak, "racing pulse": raced[at]}
                then = whole.revised(until=eve, age_years=age_years)
                for kind in filter(kinds.get, kinds):
                    yield Trial(kind, folder.name, efforts.distance_m[at], efforts.time_s[at], then)


def errors(times_s: Sequence[float], tried: Sequence[Trial]) -> Series:
    return 100 * (np.array(times_s) / [trial.time_s for trial in tried] - 1)


def row(label: str, error_pct: Series, forecasts: Sequence[RaceTime] = (), tried: Sequence[Trial] = ()) -> list[str]:
    known = error_pct[~np.isnan(error_pct)]
    cells = [label, str(len(known)), f"{abs(known).mean():.1f}", f"{np.median(abs(known)):.1f}", f"{known.mean():+.1f}"]
    if not forecasts:
        return [*cells, "", ""]
    held = sum(each.fastest_s <= trial.time_s <= each.slowest_s for each, trial in zip(forecasts, tried, strict=True))
    width = np.mean([(each.slowest_s - each.fastest_s) / (2 * each.time_s) for each in forecasts])
    return [*cells, f"±{100 * width:.1f}", str(held)]


def our_row(label: str, tried: Sequence[Trial], **rules: Any) -> list[str]:
    forecasts = [trial.forecast(**rules) for trial in tried]
    return row(label, errors([each.time_s for each in forecasts], tried), forecasts, tried)


def left_out(tried: Sequence[Trial]) -> Series:
    """Each runner's errors under the CHOICES that suit the other runners best."""
    choices = (dict(zip(CHOICES, values, strict=True)) for values in product(*CHOICES.values()))
    table = np.array([errors([trial.forecast(**rules).time_s for trial in tried], tried) for rules in choices])
    people = np.array([trial.person for trial in tried])
    chosen = [abs(table[:, people != person]).mean(axis=1).argmin() for person in people]
    return table[chosen, np.arange(len(tried))]


def compared(tried: Sequence[Trial]) -> list[list[str]]:
    thirds = [trial.thinned(first) for trial in tried for first in range(3)]
    return [
        our_row("This forecast", tried),
        row("The same, with three constants chosen on the other runners", left_out(tried)),
        row("Riegel, from the last best effort", errors([trial.riegel_s() for trial in tried], tried)),
        row("Daniels, with the trend as VDOT", errors([trial.daniels_s() for trial in tried], tried)),
        *(our_row(f"Without {name}", tried, **rules) for name, rules in WITHOUT.items()),
        our_row("From each third of the workouts", [each for each in thirds if race_times(each.eve)]),
        our_row(
            f"With the pulse {1 - LOW_PULSE:.0%} low in the faster runs", [trial.with_low_pulse() for trial in tried]
        ),
    ]


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as home:
        every = list(trials(data, home))
    best, lone, raced = (
        [each for each in every if each.kind == kind] for kind in ("best", "lone best", "racing pulse")
    )
    columns = ["Method", "Races", "Mean error, %", "Median, %", "Bias, %", "Range, %", "In range"]
    with_lone = our_row(f"With the bests of fewer than {FEWEST_RIVALS} other runs as well", best + lone)
    print(Table("The best for months on either side", columns, [*compared(best), with_lone]).markdown())
    print(Table("Whole runs at a racing pulse", columns, compared(raced)).markdown())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
