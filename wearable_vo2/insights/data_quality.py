"""What counted, what did not, and the one thing that would most improve the estimate."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from wearable_vo2.analysis import WINDOW_DAYS, Analysis, Session
from wearable_vo2.facts import Origin
from wearable_vo2.insights.headline import lab_tests_used
from wearable_vo2.quality.reasons import Drop, Rejection
from wearable_vo2.workout import CYCLING, RUNNING, SPORTS

_RECENT_DAYS = 2 * WINDOW_DAYS
_MANY_FAULTS = 0.10  # of recent minutes
_MANY_LOST = 0.25  # of recent sessions
_SENSOR_FAULTS = (Drop.NO_HEART_RATE, Drop.FROZEN, Drop.CADENCE_LOCK, Drop.HEART_RATE_JUMP)
_MISSING_EXAMPLES = {"sex": "--sex female", "age": "--age 40", "weight": "--weight 70"}

_POWER_METER = ("Ride with a power meter", "Speed on a bike depends too much on wind and road to stand in for power.")
_STEADIER = ("Add a steady half hour", "An even effort on flat ground, with no stops, gives the most usable minutes.")
_REMEDIES = {
    Rejection.NO_HEART_RATE: ("Record your heart rate", "The estimate compares your effort with your heart rate."),
    Rejection.NO_SPEED: ("Run with GPS on", "The estimate compares your pace with your heart rate."),
    Rejection.NO_POWER: _POWER_METER,
    Rejection.ESTIMATED_POWER: _POWER_METER,
    Rejection.TOO_SHORT: _STEADIER,
    Rejection.TOO_FEW_MINUTES: _STEADIER,
    Rejection.TREADMILL: (
        "Let your treadmill runs count",
        "Once you opt in, outdoor runs of the same weeks are used to correct the treadmill's speed.",
        "wearable-vo2 profile --treadmill",
    ),
}


class Advice(NamedTuple):
    title: str
    why: str
    command: str = ""


class DataQuality(NamedTuple):
    counted: int
    rejected: list[tuple[Rejection, int]]  # sessions, commonest reason first
    minutes: list[tuple[Drop, int]]  # of the sessions that count, likewise
    advice: Advice


def data_quality(analysis: Analysis) -> DataQuality:
    counted = [session for session in analysis.sessions if session.qualifies]
    rejected = Counter(session.rejection for session in analysis.sessions if session.rejection)
    return DataQuality(len(counted), rejected.most_common(), minutes_by_verdict(counted), best_advice(analysis))


def best_advice(analysis: Analysis) -> Advice:
    """What would most improve this estimate."""
    return next(_advice(analysis))


def remedy(session: Session, analysis: Analysis) -> Advice | None:
    """What to do about a session that does not count."""
    return Advice(*_REMEDIES[session.rejection]) if session.rejection in _REMEDIES else None


def minutes_by_verdict(sessions: Iterable[Session]) -> list[tuple[Drop, int]]:
    """Kept minutes first, then the commonest reasons for dropping one."""
    counts = np.bincount(np.concatenate([np.empty(0, np.uint8), *(session.drops for session in sessions)]))
    found = [(Drop(drop), int(count)) for drop, count in enumerate(counts) if count]
    return sorted(found, key=lambda entry: (entry[0] != Drop.KEPT, -entry[1]))


def _advice(analysis: Analysis) -> Iterator[Advice]:
    """All that would help, the most first: having an estimate, then having enough sessions, then its level."""
    if analysis.missing:
        yield Advice(
            f"Give your {analysis.missing_in_words}",
            "Your files do not say, and the estimate depends on it.",
            "wearable-vo2 profile " + " ".join(_MISSING_EXAMPLES[name] for name in analysis.missing),
        )
    yield from _for_more_sessions(analysis)
    yield from _for_a_truer_level(analysis)


def _for_more_sessions(analysis: Analysis) -> Iterator[Advice]:
    sport, recent = _recent_sessions(analysis)
    if not recent:
        yield Advice("Add some runs or rides", "It takes runs with heart rate, or rides with heart rate and power.")
        return
    noun = {RUNNING: "runs", CYCLING: "rides"}[sport]
    in_window = trend[-1].sessions if (trend := analysis.trends.get(sport)) else 0
    if in_window < analysis.min_sessions:
        lost = Counter(session.rejection for session in recent if session.rejection in _REMEDIES)
        for rejection, count in lost.most_common(1):
            if rejection and count >= max(_MANY_LOST * len(recent), 2):
                remedy = Advice(*_REMEDIES[rejection])
                cause = f"{count} of your last {len(recent)} {noun} did not count ({rejection})."
                yield remedy._replace(why=f"{cause} {remedy.why}")
    minutes = dict(minutes_by_verdict(recent))
    faulty = sum(minutes.get(drop, 0) for drop in _SENSOR_FAULTS) / max(sum(minutes.values()), 1)
    if faulty >= _MANY_FAULTS:
        yield Advice(
            "Check your heart-rate sensor",
            f"Heart rate was missing or false in {faulty:.0%} of your recent minutes. A chest strap usually helps.",
        )
    if in_window < analysis.min_sessions:
        yield Advice(
            f"Record more steady {noun}",
            f"A firm value takes {analysis.min_sessions} that count within six weeks, and the last six weeks on record "
            f"hold {in_window}. Half an hour at an even, comfortable effort is enough.",
        )


def _for_a_truer_level(analysis: Analysis) -> Iterator[Advice]:
    profile = analysis.profile
    unanchored = [sport for sport in analysis.trends if analysis.latest(sport) and not lab_tests_used(analysis, sport)]
    if not unanchored:
        yield Advice(
            "Keep doing what you do", "You have enough sessions, a sound sensor and a lab test to set the level."
        )
        return
    if analysis.settings.heart_rate_medication and not profile.hr_max_bpm.origin.is_stated:
        yield Advice(
            "Enter your maximum heart rate on the medication",
            "Only a test can show how far the medication lowers it. Ask your doctor before an all-out effort.",
            "wearable-vo2 profile --hr-max BPM",
        )
    if not profile.hr_max_bpm.origin.is_stated:
        yield Advice(
            "Enter your true maximum heart rate",
            "It is the largest source of error: 10 beats move the estimate by 5% or more. If you know it from a test "
            "or the end of an all-out race, enter that.",
            "wearable-vo2 profile --hr-max BPM",
        )
    if profile.hr_rest_bpm.origin is Origin.ASSUMED:
        yield Advice(
            "Enter your resting heart rate",
            "It had to be assumed. Take it on waking, on a few mornings, and enter the usual value.",
            "wearable-vo2 profile --hr-rest BPM --date always",
        )
    yield Advice(
        f"Add a {' or '.join(unanchored)} lab test, if you ever take one",
        "Your data are in good shape. Only a test can show how your body differs from the usual.",
    )


def _recent_sessions(analysis: Analysis) -> tuple[str, list[Session]]:
    """The sport that has lately given the most, with its recent sessions."""
    dated = [
        (session.start, session.summary.sport, session)
        for session in analysis.sessions
        if session.start and session.summary and session.summary.sport in SPORTS
        if session.rejection is not Rejection.DUPLICATE
    ]
    by_sport: dict[str, list[Session]] = {sport: [] for sport in SPORTS}
    for start, sport, session in dated:
        if (dated[-1][0] - start).days < _RECENT_DAYS:
            by_sport[sport].append(session)
    return max(by_sport.items(), key=lambda entry: (sum(session.qualifies for session in entry[1]), len(entry[1])))
