"""The tables of the accuracy page that come from workouts: real athletes' archives, and simulated seasons."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from fitting.archives import OURS, RATIO, RUNALYZE, Archive
from fitting.scenarios import GAIN, SCENARIOS, Trial, trials
from fitting.steadiness import fault_shifts, responses, split_halves
from wearable_vo2 import Analysis, Method, analyse
from wearable_vo2.method import CORRECTIONS
from wearable_vo2.settings import Settings
from wearable_vo2.simulation import WALKER
from wearable_vo2.sports import RUNNING

_FEWEST_WATCH_VALUES = 30
_AROUND = 61


def noise_table(archives: Sequence[Archive], splits: int) -> pd.DataFrame:
    rows = []
    for archive in archives:
        (noise, agreement), response = split_halves(archive, splits), responses(archive)
        for_real_change = noise / response.mean(axis=1)
        rows.append(
            {
                "Athlete": archive.athlete,
                "Sport": archive.sport.name,
                "Noise %": for_real_change[OURS],
                RUNALYZE: for_real_change[RUNALYZE],
                "Plain ratio": for_real_change[RATIO],
                "Response to work": response.work[OURS],
                "Response to pulse": response.pulse[OURS],
                "Within margin %": 100 * agreement,
            }
        )
    return pd.DataFrame(rows).sort_values("Sport", ascending=False, kind="stable")


def fault_table(archives: Sequence[Archive]) -> pd.DataFrame:
    shifts = pd.concat(fault_shifts(archive) for archive in archives if archive.sport == RUNNING).groupby(
        level=0, sort=False
    )
    table = shifts.median().assign(**{f"{OURS}, worst athlete": shifts[OURS].agg(lambda own: max(own, key=abs))})
    return table.rename_axis("Fault").reset_index()


def scenario_table(seeds: int) -> pd.DataFrame:
    rows, plain = [], Method(without=("heat", "sensor"))
    for name, season in SCENARIOS.items():
        constant, fitter = list(trials(season, seeds)), list(trials(season, seeds, GAIN))
        furthest, gains = [trial.furthest_pct() for trial in constant], [trial.gain_pct() for trial in fitter]
        rows.append(
            {
                "Scenario": name,
                "Furthest day %": np.median(furthest),
                "Worst athlete": max(furthest),
                "Uncorrected": np.median([trial.furthest_pct(plain) for trial in constant]),
                "Gain found %": np.median(gains),
                "Least found": min(gains),
            }
        )
    return pd.DataFrame(rows)


def correction_table(archives: Sequence[Archive], splits: int) -> pd.DataFrame:
    """Noise and bias with all the corrections, and without each in turn."""
    walker = Trial.of(WALKER._replace(weeks=52, step_s=10))

    def noise_pct(method: Method) -> float:
        each = (
            split_halves(one, splits, method)[0][OURS] / responses(one, method).loc[OURS].mean() for one in archives
        )
        return float(np.exp(np.log(list(each)).mean()))

    def residuals(method: Method) -> pd.DataFrame:
        analyses = [one.analysis([*one.summaries, *one.on_a_treadmill], method) for one in archives]
        return pd.concat(map(_residuals, [*analyses, walker.analysis(method)]), ignore_index=True)

    with_all, rows = residuals(Method()), []
    usual_noise = noise_pct(Method())
    for name in CORRECTIONS:
        method, sizes = Method(without=(name,)), np.log(with_all[f"{name}_correction"])
        raised = sizes[sizes.abs() >= sizes[sizes != 0].abs().quantile(0.75)].apply(np.sign)
        rows.append(
            {
                "Correction": name.replace("_", " "),
                "Noise without, %": noise_pct(method),
                "Noise with": usual_noise,
                "Bias without, %": -100 * (raised * residuals(method).residual).mean(),
                "Bias with": -100 * (raised * with_all.residual).mean(),
            }
        )
    return pd.DataFrame(rows)


def _residuals(analysis: Analysis) -> pd.DataFrame:
    """Each session's corrections, and its log gap from the median of those around it."""
    sessions = analysis.sessions_frame()
    values = sessions.vo2max.dropna().apply(np.log)
    return sessions.assign(residual=values - values.rolling(_AROUND, center=True, min_periods=1).median())


def watch_table(data: Path, archives: Sequence[Archive]) -> pd.DataFrame:
    """With no options, as a new user would run it."""
    rows = []
    for athlete in (archive.athlete for archive in archives if archive.sport == RUNNING):
        if not (folder := data / "athletes" / athlete).exists():
            continue
        if (analysis := analyse(folder, settings=Settings())).missing:
            continue
        ours = pd.Series({day.date: day.value for day in analysis.trends[RUNNING.name]}, dtype=float)
        watch = pd.Series(
            {each.date: each.vo2max for each in analysis.vendor_estimates if each.sport == RUNNING.name}, dtype=float
        )
        if (gaps := (ours - watch).dropna()).size >= _FEWEST_WATCH_VALUES:
            rows.append(
                {
                    "Athlete": athlete,
                    "Days": gaps.size,
                    "Garmin": watch[gaps.index].mean(),
                    "Mean gap": gaps.mean(),
                    "r over time": ours.corr(watch),
                }
            )
    return pd.DataFrame(rows)
