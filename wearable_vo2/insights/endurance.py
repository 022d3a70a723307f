"""Aerobic endurance: speed or power at one fixed heart rate, and how far the two drift apart within a session."""

from datetime import date
from typing import NamedTuple

import numpy as np

from wearable_vo2.analysis import Analysis, Session
from wearable_vo2.arrays import median
from wearable_vo2.model.index import effort, reserve_used
from wearable_vo2.quality.reasons import Drop
from wearable_vo2.quality.summary import Segments, Summary
from wearable_vo2.sports import Sport
from wearable_vo2.workout import Series

_FEWEST_DECOUPLING_MINUTES = 30
_EVEN_HALVES = 0.10  # halves whose work differs by more are two efforts, and say nothing of drift


class EnduranceSession(NamedTuple):
    session: Session
    day: date
    work: float  # level-ground speed in m/s, or watts, at the reference heart rate
    decoupling_pct: float | None  # work per heartbeat lost from the first half to the second
    duration_s: float
    climb_m_per_km: float | None
    temperature_c: float | None
    reserve: float  # the mean share of heart-rate reserve


class Endurance(NamedTuple):
    reference_hr_bpm: int  # the athlete's usual heart rate, so that little is extrapolated
    sessions: list[EnduranceSession]


def endurance(analysis: Analysis, sport: str) -> Endurance | None:
    """From the kept minutes of the sessions that count, but for treadmills and hikes, whose pace is another thing."""
    kind = analysis.method.sports.named(sport)
    counted = [
        (session, session.start.date(), summary, summary.segments[session.drops == Drop.KEPT])
        for session in analysis.sessions
        if session.qualifies and session.start and (summary := session.summary) and summary.sport == sport
        if not ((summary.indoor and kind.on_foot) or summary.hike)
    ]
    if not counted:
        return None
    means_bpm = np.array([kept["hr_bpm"].mean() for *_, kept in counted], float)
    reference_bpm = 5 * round(median(means_bpm) / 5)
    rest_bpm = analysis.profile.reserve_hr_rest_bpm
    maxima_bpm = analysis.profile.hr_max_bpm.over([day.toordinal() for _, day, *_ in counted])
    reserves = reserve_used(means_bpm, maxima_bpm, rest_bpm)
    reference_reserves = reserve_used(np.full(len(counted), reference_bpm), maxima_bpm, rest_bpm)
    # Along the estimate's own curve, so that easy and hard days of one fitness agree here as they do there.
    scales = np.exp(analysis.method.level.exercise[sport].per_effort * (effort(reference_reserves) - effort(reserves)))
    sessions = []
    for (session, day, summary, kept), scale, reserve in zip(counted, scales.tolist(), reserves.tolist(), strict=True):
        work = _level_work(kept, kind)
        sessions.append(
            EnduranceSession(
                session,
                day,
                work=float(work.mean()) * scale,
                decoupling_pct=None if kind.is_walk else _decoupling_pct(work, kept["hr_bpm"]),
                duration_s=summary.duration_s,
                climb_m_per_km=_climb_m_per_km(summary),
                temperature_c=summary.temperature_c,
                reserve=reserve,
            )
        )
    return Endurance(reference_bpm, sessions)


def _level_work(kept: Segments, sport: Sport) -> Series:
    share = np.where(kept["climb"] > 0, sport.uphill_share, sport.downhill_share)
    return kept["work"] * np.exp(share * kept["climb"])


def _decoupling_pct(work: Series, hr_bpm: Series) -> float | None:
    if len(work) < _FEWEST_DECOUPLING_MINUTES:
        return None
    half = len(work) // 2
    work_ratio, hr_ratio = (float(each[-half:].sum() / each[:half].sum()) for each in (work, hr_bpm))
    return 100 * (1 - work_ratio / hr_ratio) if abs(work_ratio - 1) <= _EVEN_HALVES else None


def _climb_m_per_km(summary: Summary) -> float | None:
    return 1000 * summary.ascent_m / summary.distance_m if summary.ascent_m is not None and summary.distance_m else None
