"""The real athletes' archives, and the trends that our method and two open peers draw from any part of them."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from wearable_vo2.facts import Facts
from wearable_vo2.intake import Logbook, LogEntry
from wearable_vo2.pipeline import analyse
from wearable_vo2.quality.summary import Summary, summarise
from wearable_vo2.readers import read
from wearable_vo2.settings import Settings
from wearable_vo2.workout import RUNNING, SPORTS, Workout

FEWEST_WORKOUTS = 30
FEWEST_IN_WINDOW = 4
OURS, RUNALYZE, RATIO = "wearable-vo2", "Runalyze", "plain ratio"
METHODS = [OURS, RUNALYZE, RATIO]

_SHORTEST_S = 600


class Archive(NamedTuple):
    """One athlete's workouts of one sport that any method could use: outdoor runs, or rides with power."""

    athlete: str
    sport: str
    profile: Facts
    workouts: list[Workout]
    summaries: list[Summary]

    def changed(self, positions: Sequence[int], change: Callable[[Workout], Workout]) -> list[Summary]:
        summaries = list(self.summaries)
        for position in positions:
            summaries[position] = summarise(change(self.workouts[position]))
        return summaries

    def trends(self, summaries: Sequence[Summary]) -> pd.DataFrame:
        """By day: a column for each of METHODS, and our margin."""
        logbook = Logbook([LogEntry("", summary) for summary in summaries], [], [])
        analysis = analyse(logbook, settings=Settings(time_zone="UTC"), min_sessions=FEWEST_IN_WINDOW, **self.profile)
        ours = pd.DataFrame(analysis.trends[self.sport]).set_index("date")[["vo2max", "margin"]].astype(float)
        workouts = pd.DataFrame(summaries, [session.start.date() for session in analysis.sessions if session.start])
        return ours.rename(columns={"vo2max": OURS}).assign(**self._peers(workouts, ours.index))

    def _peers(self, workouts: pd.DataFrame, days: pd.Index) -> dict[str, pd.Series]:
        def trailing(values: pd.Series, weights: pd.Series | int, window_days: int) -> pd.Series:
            daily = pd.DataFrame({"sum": values * weights, "weight": weights, "count": 1}).groupby(level=0).sum()
            totals = daily.reindex(days, fill_value=0).rolling(window_days, min_periods=1).sum()
            return (totals["sum"] / totals["weight"]).where(totals["count"] >= FEWEST_IN_WINDOW)

        if self.sport != RUNNING:
            no_rides = pd.Series(np.nan, days)
            return {RUNALYZE: no_rides, RATIO: trailing(workouts.mean_power_w / workouts.mean_hr_bpm, 1, 42)}
        speed_m_min = 60 * workouts.distance_m / workouts.duration_s
        effective = runalyze_vo2max(speed_m_min, workouts.mean_hr_bpm / cast(float, self.profile.hr_max_bpm)).clip(
            lower=1
        )
        return {
            RUNALYZE: trailing(effective, workouts.duration_s, 30),
            RATIO: trailing(speed_m_min / workouts.mean_hr_bpm, 1, 42),
        }


def runalyze_vo2max(speed_m_min: pd.Series, share_of_hr_max: pd.Series) -> pd.Series:
    """Runalyze's open 2019 edition: heart rate gives a share of top speed, and Daniels' equation that speed's cost."""
    top_m_min: pd.Series = speed_m_min * np.exp((1.00466 - share_of_hr_max) / 0.68725)
    return 0.000104 * top_m_min**2 + 0.182253 * top_m_min - 4.6


def read_archives(data: Path) -> Iterator[Archive]:
    for athlete, sex, age, *measures in pd.read_csv(data / "athletes/profiles.csv").itertuples(index=False):
        profile = Facts(None, sex, None, age, *measures)
        files = (data / "athletes" / athlete).iterdir()
        workouts = sorted(
            (workout for file in files for workout in read(file.read_bytes()).workouts),
            key=lambda workout: workout.start_unix_s,
        )
        summarised = [(workout, summarise(workout)) for workout in workouts]
        for sport in SPORTS:
            usable = [pair for pair in summarised if pair[1].sport == sport and _is_usable(pair[1])]
            if len(usable) >= FEWEST_WORKOUTS:
                yield Archive(athlete, sport, profile, [pair[0] for pair in usable], [pair[1] for pair in usable])


def _is_usable(summary: Summary) -> bool:
    has_work = summary.distance_m and not summary.indoor if summary.sport == RUNNING else summary.mean_power_w
    return bool(has_work and summary.mean_hr_bpm and summary.duration_s >= _SHORTEST_S)
