"""One sport from end to end: score its sessions, put them on the lab's scale, and give each day its value."""

import math
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from wearable_vo2.arrays import Integers, median
from wearable_vo2.athlete import Profile
from wearable_vo2.errors import Flag
from wearable_vo2.method import CORRECTIONS, Method
from wearable_vo2.model import level
from wearable_vo2.model.anchoring import Scale, scale_of
from wearable_vo2.model.minutes import Candidates
from wearable_vo2.model.scores import Scores
from wearable_vo2.model.scoring import score_sessions
from wearable_vo2.model.sensors import SensorChange
from wearable_vo2.model.sessions import Session, reason_in_words, training_h_per_week
from wearable_vo2.model.window import Means, trailing_means
from wearable_vo2.settings import Settings
from wearable_vo2.sports import Sport
from wearable_vo2.workout import Series

_ANY_WEIGHT_KG = 75.0  # lets rides be judged for quality before a weight is known


class TrendDay(NamedTuple):
    date: date
    sport: str
    vo2max: float | None  # None below the minimum number of sessions
    provisional: float | None  # the same calculation, from fewer sessions
    margin: float | None  # 90 % noise of the trend itself
    low: float | None  # a lab test would fall between low and high 9 times in 10
    high: float | None
    sessions: int  # qualifying sessions in the window that ends on this day

    @property
    def value(self) -> float | None:
        return self.provisional if self.vo2max is None else self.vo2max


class Trend(NamedTuple):
    days: list[TrendDay]
    sessions: dict[int, Session]  # the sport's own with their final verdicts, by position among all
    missing: list[str]  # the values without which its sessions give no estimate
    notes: list[str]
    sensor_changes: Sequence[SensorChange]
    means: Means
    scale: Scale
    covariance: Series  # of the learnt corrections, to go with the means' terms
    least_cost: float  # in ml/kg/min, of a minute that counts

    def variance_between(self, one: date, other: date) -> float:
        """Of the log change between two days that share no session.

        The error of a learnt correction cancels where both days had it, and counts across a sensor or season.
        """
        days = [(day - self.days[0].date).days for day in (one, other)]
        differing = np.subtract(*self.means.terms[days])
        return float(self.means.own_variance[days].sum() + differing @ self.covariance @ differing)


def build_trends(
    sessions: Sequence[Session], days: Integers, profile: Profile, settings: Settings, method: Method
) -> dict[str, Trend]:
    """For each sport that was done. `days` are the ordinals from the first workout of any sport to the last."""
    done = {session.summary.sport for session in sessions if session.summary}
    trends, known_vo2max, training_h = {}, 0.0, training_h_per_week(sessions, method)
    for sport in (sport for sport in method.sports if sport.name in done):
        positions, candidates = _candidates(sport, sessions, known_vo2max, profile, settings, method)
        trend = trends[sport.name] = _trend(candidates, {at: sessions[at] for at in positions}, days, training_h)
        if trend.scale.footing and trend.means.is_shown.any():
            known_vo2max = max(known_vo2max, math.exp(trend.scale.footing.log_index))
    return trends


def _trend(candidates: Candidates, sessions: dict[int, Session], days: Integers, training_h: float) -> Trend:
    sport, profile, method = candidates.sport, candidates.profile, candidates.method
    scores = score_sessions(candidates)
    unknown, has_sessions = np.full(len(days), np.nan), scores.counted.any()
    means = trailing_means(scores, candidates.days, days, method) if has_sessions else Means.of_nothing(days)
    missing = _missing_for(sport, profile) if has_sessions else []
    scale = Scale(unknown, unknown)
    if has_sessions and not missing:
        scale = scale_of(candidates, scores, training_h, means, days)
    vo2max = np.exp(np.where(scores.counted, scores.log_index + scale.log_offset[candidates.days - days[0]], np.nan))
    scored = _scored(list(sessions.values()), scores, vo2max)
    return Trend(
        _rows(sport, days, means, scale, method),
        dict(zip(sessions, scored, strict=True)),
        missing,
        [*_treadmill_notes(candidates, scores), *scale.notes],
        scores.sensor_changes,
        means,
        scale,
        scores.fit.covariance,
        scores.least_cost,
    )


def _candidates(
    sport: Sport, sessions: Sequence[Session], known_vo2max: float, profile: Profile, settings: Settings, method: Method
) -> tuple[list[int], Candidates]:
    """The sport's sessions that are still to be judged, and where each stands among all of them."""
    chosen = sorted(
        (session.start.toordinal(), position, session.summary, session.overruled)
        for position, session in enumerate(sessions)
        if session.rejection is None and session.start and session.summary and session.summary.sport == sport.name
    )
    ordinals, positions, summaries, overruled = zip(*chosen, strict=True) if chosen else ((), (), (), ())
    days, weight_kg = np.array(ordinals, np.intp), _ANY_WEIGHT_KG
    if chosen and profile.long_run_weight_kg:  # that of the long run, which a new weight leaves alone
        older = int(days.searchsorted(days[-1] - method.window_days, side="right"))
        weight_kg = median(profile.long_run_weight_kg.over(days[: max(older, method.settled_sessions)]))
    candidates = Candidates(
        sport, summaries, days, np.array(overruled, bool), weight_kg, known_vo2max, profile, settings, method
    )
    return list(positions), candidates


def _missing_for(sport: Sport, profile: Profile) -> list[str]:
    needed = {"sex": profile.sex, "age": profile.age_years, "weight": profile.weight_kg if sport.by_power else True}
    return [name for name, value in needed.items() if value is None]


def _rows(sport: Sport, days: Integers, means: Means, scale: Scale, method: Method) -> list[TrendDay]:
    vo2max = np.where(means.is_shown, np.exp(means.value + scale.log_offset), np.nan)
    spread = np.exp(level.Z_90 * np.sqrt(scale.log_sd**2 + means.variance))
    firm = means.sessions >= method.min_sessions
    columns = [
        np.where(firm, vo2max, np.nan),
        np.where(firm, np.nan, vo2max),
        level.Z_90 * np.sqrt(means.variance) * vo2max,
        vo2max / spread,
        vo2max * spread,
    ]
    dates = map(date.fromordinal, days.tolist())
    rows = zip(dates, [sport.name] * len(days), *map(_rounded, columns), means.sessions.tolist(), strict=True)
    return list(map(TrendDay._make, rows))


def _scored(sessions: Sequence[Session], scores: Scores, vo2max: Series) -> list[Session]:
    none = np.zeros(len(sessions))
    results = zip(
        sessions,
        scores.minutes.drops_by_session(),
        scores.minutes.sums(scores.minutes.kept).astype(int).tolist(),
        _rounded(vo2max),
        scores.precision.tolist(),
        np.exp([scores.corrections.get(name, none) for name in CORRECTIONS]).T.tolist(),
        strict=True,
    )
    scored = []
    for at, (old, drops, kept_minutes, value, precision, factors) in enumerate(results):
        rejection, particulars = scores.rejections.get(at, (None, ""))
        new = Session(  # several times as fast as `_replace`
            old.file,
            old.summary,
            old.start,
            rejection,
            reason_in_words(rejection, particulars),
            old.damage,
            drops,
            overruled=old.overruled,
            kept_minutes=kept_minutes,
            vo2max=value,
            precision=precision,
            correction_factors=factors,
        )
        scored.append(new)
    return scored


def _treadmill_notes(candidates: Candidates, scores: Scores) -> list[str]:
    indoors = [at for at, summary in enumerate(candidates.summaries) if summary.indoor and candidates.sport.on_foot]
    if not indoors or "treadmill" not in scores.corrections:
        return []
    nouns, offset = candidates.sport.nouns, scores.corrections["treadmill"][indoors[0]]
    text = f"Treadmill {nouns} count as recorded: no outdoor {nouns} of the same weeks show how far off they are."
    if len(indoors) < len(candidates.summaries):
        text = (
            f"Treadmill {nouns} are corrected by {np.expm1(offset):+z.1%}, to match outdoor {nouns} of the same weeks."
        )
    return [Flag(text, "treadmill", "count_treadmill")]


def _rounded(values: Series) -> list[float | None]:
    """To two decimals, with None for NaN."""
    cells: list[float | None] = np.where(np.isnan(values), np.array(None), values.round(2)).tolist()
    return cells
