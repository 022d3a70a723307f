"""The real athletes' archives, and the trends that our method and two open peers draw from any part of them."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wearable_vo2 import Analysis, Method, analyse
from wearable_vo2.intake import Logbook, LogEntry
from wearable_vo2.quality.summary import Summary, summarise
from wearable_vo2.readers import read
from wearable_vo2.settings import Settings
from wearable_vo2.sports import CYCLING, RUNNING, Sport
from wearable_vo2.workout import Workout

FEWEST_WORKOUTS = 30
FEWEST_IN_WINDOW = 4
OURS, RUNALYZE, RATIO = "wearable-vo2", "Runalyze", "plain ratio"
METHODS = [OURS, RUNALYZE, RATIO]

_SHORTEST_S = 600
_UNLISTED = {"sex": "male", "age_years": 35, "hr_max_bpm": 190, "hr_rest_bpm": 60}
_PROFILE_COLUMNS = {"age": "age_years", "hr_max": "hr_max_bpm", "hr_rest": "hr_rest_bpm"}


class Archive(NamedTuple):
    """One athlete's workouts of one sport that any method could use: outdoor runs, or rides with power."""

    athlete: str
    sport: Sport
    profile: dict[str, Any]
    workouts: list[Workout]
    summaries: list[Summary]
    on_a_treadmill: list[Summary]

    def changed(self, positions: Sequence[int], change: Callable[[Workout], Workout]) -> list[Summary]:
        summaries = list(self.summaries)
        for position in positions:
            summaries[position] = summarise(change(self.workouts[position]))
        return summaries

    def analysis(self, summaries: Sequence[Summary], method: Method | None = None) -> Analysis:
        logbook = Logbook([LogEntry("", summary) for summary in summaries], [], [])
        settings = Settings(time_zone="UTC", count_treadmill=True)
        return analyse(logbook, settings=settings, method=method, min_sessions=FEWEST_IN_WINDOW, **self.profile)

    def trends(self, summaries: Sequence[Summary], method: Method | None = None) -> pd.DataFrame:
        """By day: a column for each of METHODS, and our margin."""
        analysis = self.analysis(summaries, method)
        ours = analysis.trend_frame().set_index("date")[["vo2max", "margin"]]
        days = pd.DatetimeIndex([session.start.date() for session in analysis.sessions if session.start])
        return ours.rename(columns={"vo2max": OURS}).assign(**self._peers(pd.DataFrame(summaries, days), ours.index))

    def _peers(self, workouts: pd.DataFrame, days: pd.Index) -> dict[str, pd.Series]:
        def trailing(values: pd.Series, weights: pd.Series | int, window_days: int) -> pd.Series:
            daily = pd.DataFrame({"sum": values * weights, "weight": weights, "count": 1}).groupby(level=0).sum()
            totals = daily.reindex(days, fill_value=0).rolling(window_days, min_periods=1).sum()
            return (totals["sum"] / totals["weight"]).where(totals["count"] >= FEWEST_IN_WINDOW)

        if self.sport.by_power:
            no_rides = pd.Series(np.nan, days)
            return {RUNALYZE: no_rides, RATIO: trailing(workouts.mean_power_w / workouts.mean_hr_bpm, 1, 42)}
        speed_m_min = 60 * workouts.distance_m / workouts.duration_s
        effective = runalyze_vo2max(speed_m_min, workouts.mean_hr_bpm / self.profile["hr_max_bpm"]).clip(lower=1)
        return {
            RUNALYZE: trailing(effective, workouts.duration_s, 30),
            RATIO: trailing(speed_m_min / workouts.mean_hr_bpm, 1, 42),
        }


def runalyze_vo2max(speed_m_min: pd.Series, share_of_hr_max: pd.Series) -> pd.Series:
    """Runalyze's open 2019 edition: heart rate gives a share of top speed, and Daniels' equation that speed's cost."""
    top_m_min: pd.Series = speed_m_min * np.exp((1.00466 - share_of_hr_max) / 0.68725)
    return 0.000104 * top_m_min**2 + 0.182253 * top_m_min - 4.6


def read_archives(data: Path) -> Iterator[Archive]:
    profiles = pd.read_csv(data / "athletes/profiles.csv", index_col=0).rename(columns=_PROFILE_COLUMNS).T.to_dict()
    for folder in sorted([*data.glob("athletes/*/"), *data.glob("long/*/")]):
        athlete = folder.name if folder.parent.name == "athletes" else f"{folder.name}, long"
        profile = {str(name): value for name, value in profiles.get(folder.name, _UNLISTED).items()}
        found = sorted(
            (each for file in folder.iterdir() for each in read(file).workouts), key=attrgetter("start_unix_s")
        )
        summarised = [(workout, summary) for workout in found if _is_usable(summary := summarise(workout))]
        for sport in (RUNNING, CYCLING):
            own = [pair for pair in summarised if pair[1].sport == sport.name]
            usable = [pair for pair in own if (pair[1].mean_power_w if sport.by_power else not pair[1].indoor)]
            treadmill = [summary for _, summary in own if summary.indoor and sport.on_foot]
            if len(usable) >= FEWEST_WORKOUTS:
                yield Archive(athlete, sport, profile, [w for w, _ in usable], [s for _, s in usable], treadmill)


def _is_usable(summary: Summary) -> bool:
    has_work = summary.distance_m or summary.mean_power_w
    return bool(has_work and summary.mean_hr_bpm and summary.duration_s >= _SHORTEST_S)
