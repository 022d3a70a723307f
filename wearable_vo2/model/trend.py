"""One sport from end to end: score its sessions, put them on the lab's scale, and give each day its value."""

import math
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from wearable_vo2.arrays import Integers, median
from wearable_vo2.athlete import Profile
from wearable_vo2.errors import Flag
from wearable_vo2.facts import Origin
from wearable_vo2.method import CORRECTIONS, Method
from wearable_vo2.model import level
from wearable_vo2.model.calibration import calibrate
from wearable_vo2.model.hr_max import hr_max_sd_bpm
from wearable_vo2.model.scoring import Candidates, Scores, score_sessions
from wearable_vo2.model.sessions import Session, reason_in_words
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


class _Level(NamedTuple):
    log_scale: Series  # what turns a log index into log VO2max on each day
    log_sd: float
    notes: list[str]


def build_trend(
    sport: Sport, sessions: Sequence[Session], days: Integers, profile: Profile, settings: Settings, method: Method
) -> Trend:
    """`days` are the ordinals from the first workout of any sport to the last."""
    positions, candidates = _candidates(sport, sessions, profile, method)
    scores = score_sessions(candidates)
    counted = scores.counted
    means = trailing_means(candidates.days[counted], scores.log_index[counted], scores.precision[counted], days, method)
    missing = _missing_for(sport, profile) if counted.any() else []
    scale = _Level(np.full(len(days), np.nan), math.nan, [])
    if counted.any() and not missing:
        scale = _level(candidates, scores, means, days, settings)
    vo2max = np.exp(np.where(counted, scores.log_index + scale.log_scale[candidates.days - days[0]], np.nan))
    scored = _scored([sessions[position] for position in positions], scores, vo2max)
    return Trend(
        _rows(sport, days, means, scale, method),
        dict(zip(positions, scored, strict=True)),
        missing,
        _treadmill_notes(candidates, scores) + scale.notes,
    )


def body_on(profile: Profile, days: Integers | int, weight_kg: float | None = None) -> level.Body:
    """What is known of the body on these days, at a fixed weight if one is given."""
    bmi = None
    if profile.weight_kg and profile.height_cm:
        weights_kg = profile.weight_kg.over(days) if weight_kg is None else np.array(weight_kg)
        bmi = level.body_mass_index(weights_kg, profile.height_cm.values[-1])
    age_years = profile.age_years.over(days) if profile.age_years else None
    hr_rest_bpm = None if profile.hr_rest_bpm.origin == Origin.ASSUMED else profile.hr_rest_bpm.over(days)
    return level.Body(profile.sex, age_years, bmi, hr_rest_bpm)


def _candidates(
    sport: Sport, sessions: Sequence[Session], profile: Profile, method: Method
) -> tuple[list[int], Candidates]:
    """The sport's sessions that are still to be judged, and where each stands among all of them."""
    chosen = sorted(
        (session.start.toordinal(), position, session.summary)
        for position, session in enumerate(sessions)
        if session.qualifies and session.start and session.summary and session.summary.sport == sport.name
    )
    ordinals, positions, summaries = zip(*chosen, strict=True) if chosen else ((), (), ())
    days, weight_kg = np.array(ordinals, np.intp), _ANY_WEIGHT_KG
    if profile.weight_kg and chosen:  # the long-run median, which a new weight leaves alone
        weight_kg = median(profile.weight_kg.over(days[_long_run(days, method)]))
    return list(positions), Candidates(sport, summaries, days, weight_kg, profile, method)


def _missing_for(sport: Sport, profile: Profile) -> list[str]:
    needed = {"sex": profile.sex, "age": profile.age_years, "weight": profile.weight_kg if sport.by_power else True}
    return [name for name, value in needed.items() if value is None]


def _long_run(session_days: Integers, method: Method) -> slice:
    """The latest window is left out where enough remain, or today's change would shift the level against itself."""
    older = int(session_days.searchsorted(session_days[-1] - method.window_days, side="right"))
    return slice(max(older, method.settled_sessions))


def _level(candidates: Candidates, scores: Scores, means: Means, days: Integers, settings: Settings) -> _Level:
    """Only the athlete's long-run index is drawn toward the prior, so that their changes around it pass through."""
    sport, profile, method, counted = candidates.sport, candidates.profile, candidates.method, scores.counted
    settled = _long_run(candidates.days[counted], method)
    usual_index = float(np.average(scores.log_index[counted][settled], weights=scores.precision[counted][settled]))
    if sport.by_power and profile.weight_kg:
        body = body_on(profile, days, candidates.weight_kg)
        per_kg = np.log(candidates.weight_kg / profile.weight_kg.over(days))
    else:
        body, per_kg = body_on(profile, days), np.zeros(len(days))
    log_scale = level.log_vo2max(sport.name, usual_index, body, method.level) - usual_index + per_kg

    is_unmeasured = settings.heart_rate_medication and not profile.hr_max_bpm.origin.is_stated
    sd_bpm = method.errors.medicated_hr_max_sd_bpm if is_unmeasured else hr_max_sd_bpm(profile.hr_max_bpm.origin)
    reserve_bpm = float(profile.hr_max_bpm.over(days[-1])) - profile.reserve_hr_rest_bpm
    in_lab = level.log_sd_from_exercise(
        sport.name, usual_index, body_on(profile, int(days[-1])), reserve_bpm, sd_bpm, method.level
    )

    tests, shown = [test for test in settings.lab_tests if test.sport == sport.name], _is_shown(means, method)
    log_sd = math.hypot(in_lab, method.errors.field_sd)
    anchor = calibrate(
        tests, days[shown], (means.value + log_scale)[shown], means.variance[shown], log_sd, method.errors
    )
    too_far = f"no day within {method.errors.furthest_lab_days} days has an estimate"
    notes: list[str] = [
        Flag(f"The {sport.name} lab test of {test.day} is not used: {too_far}.", "unused_lab_test", "lab_tests")
        for test in anchor.unused
    ]
    if is_unmeasured and len(anchor.unused) == len(tests):
        text = (
            f"The {sport.name} level is unreliable on heart-rate-lowering medication; changes still mean something. "
            "Anchor it with a lab result, or a maximum heart rate measured on the medication."
        )
        notes.append(Flag(text, "medication", "hr_max_bpm"))
    return _Level(log_scale + anchor.log_offset, anchor.log_sd, notes)


def _is_shown(means: Means, method: Method) -> np.typing.NDArray[np.bool_]:
    return means.sessions >= min(method.min_sessions, method.provisional_sessions)


def _rows(sport: Sport, days: Integers, means: Means, scale: _Level, method: Method) -> list[TrendDay]:
    vo2max = np.where(_is_shown(means, method), np.exp(means.value + scale.log_scale), np.nan)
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
    for at, (session, drops, *figures) in enumerate(results):
        rejection, particulars = scores.rejections.get(at, (None, ""))
        reason = reason_in_words(rejection, particulars)
        scored.append(Session(*session[:3], rejection, reason, session.damage, drops, "", *figures))
    return scored


def _treadmill_notes(candidates: Candidates, scores: Scores) -> list[str]:
    indoors = [at for at, summary in enumerate(candidates.summaries) if summary.indoor and candidates.sport.on_foot]
    if not indoors or "treadmill" not in scores.corrections:
        return []
    nouns, offset = candidates.sport.nouns, scores.corrections["treadmill"][indoors[0]]
    text = f"Treadmill {nouns} count as recorded: no outdoor {nouns} of the same weeks show how far off they are."
    if offset:
        text = (
            f"Treadmill {nouns} are corrected by {np.expm1(offset):+z.1%}, to match outdoor {nouns} of the same weeks."
        )
    return [Flag(text, "treadmill", "count_treadmill")]


def _rounded(values: Series) -> list[float | None]:
    """To two decimals, with None for NaN."""
    cells: list[float | None] = np.where(np.isnan(values), np.array(None), values.round(2)).tolist()
    return cells
