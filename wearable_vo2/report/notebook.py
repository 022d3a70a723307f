"""An analysis as flat DataFrames with the columns of the commands' CSV, and as a figure."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wearable_vo2.analysis import Analysis
from wearable_vo2.method import CORRECTIONS
from wearable_vo2.model.minutes import Minutes
from wearable_vo2.quality.reasons import Drop
from wearable_vo2.report.results import SESSION_COLUMNS, TREND_COLUMNS, session_row, trend_rows

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_NUMBERS = ("vo2max", "provisional", "margin", "low", "high", "duration_s", "distance_m", "mean_hr", "mean_power_w")


def trend_frame(analysis: Analysis) -> pd.DataFrame:
    frame = _with_numbers(pd.DataFrame(trend_rows(analysis), columns=TREND_COLUMNS))
    return frame.assign(date=pd.to_datetime(frame.date))


def sessions_frame(analysis: Analysis) -> pd.DataFrame:
    """`start` is the time on the watch, with no zone, since one column cannot hold several."""
    sessions = analysis.sessions
    frame = _with_numbers(pd.DataFrame(map(session_row, sessions), columns=SESSION_COLUMNS))
    factors = pd.DataFrame([session.corrections for session in sessions], columns=CORRECTIONS, dtype=float)
    return frame.assign(
        start=pd.to_datetime(pd.Series([each.start and each.start.replace(tzinfo=None) for each in sessions])),
        precision=[session.precision for session in sessions],
    ).join(factors.add_suffix("_correction"))


def minutes_frame(analysis: Analysis) -> pd.DataFrame:
    """`session` is the row of `sessions_frame`. A minute with no fault of its own has its session's reason."""
    workouts = {at: session.summary for at, session in enumerate(analysis.sessions) if session.summary}
    minutes = Minutes.of(list(workouts.values()))
    rows = np.array(list(workouts), np.intp)[minutes.session]
    of_session = sessions_frame(analysis)[["file", "start", "sport", "reason"]].take(rows).reset_index(drop=True)
    drops = pd.Series(np.concatenate([np.zeros(0, int), *(analysis.sessions[at].drops for at in workouts)]))
    reason = of_session.pop("reason").mask(drops > 0, drops.map({drop.value: drop.words for drop in Drop}))
    return of_session.assign(
        elapsed_s=minutes.column("start_s").round(),
        hr=minutes.column("hr_bpm"),
        speed_kmh=3.6 * minutes.column("speed_mps"),
        power_w=minutes.column("power_w"),
        grade_pct=100 * minutes.column("grade"),
        kept=reason == "",
        reason=reason,
        session=rows,
    )


def plot(analysis: Analysis, sport: str | None) -> "Figure":
    from wearable_vo2.report.figures import plotly_trend

    return plotly_trend(analysis, sport)


def _with_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """A column of nothing but None would otherwise hold objects."""
    return frame.astype({name: float for name in _NUMBERS if name in frame})
