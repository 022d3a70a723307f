"""What counted, what did not, and the one thing that would most improve the estimate."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from wearable_vo2.analysis import Analysis, Session
from wearable_vo2.facts import Origin
from wearable_vo2.insights.headline import Headline, headlines
from wearable_vo2.insights.remedies import SENSOR_FAULTS, Advice, enough_effort, remedy
from wearable_vo2.quality.reasons import Drop, Rejection
from wearable_vo2.sports import SPORTS

_RECENT_WINDOWS = 2
_MANY_FAULTS = 0.10  # of recent minutes
_MANY_LOST = 0.25  # of recent sessions
_MISSING_EXAMPLES = {"sex": "--sex female", "age": "--age 40", "weight": "--weight 70"}


class Tally(NamedTuple):
    """Neither a copy nor a file that holds no workout is a workout that failed to count."""

    counted: int
    rejected: list[tuple[Rejection, int]]  # commonest reason first
    usual_reason: str
    duplicates: int
    skipped: int  # files with no workout

    @property
    def workouts(self) -> int:
        return self.counted + sum(number for _, number in self.rejected)


def tally(sessions: Sequence[Session]) -> Tally:
    verdicts = Counter(session.rejection for session in sessions)
    counted = verdicts.pop(None, 0)
    duplicates = verdicts.pop(Rejection.DUPLICATE, 0)
    skipped = verdicts.pop(Rejection.NO_WORKOUT, 0)
    rejected = [(rejection, number) for rejection, number in verdicts.most_common() if rejection]
    usual = str(rejected[0][0]) if rejected else ""
    if usual == Rejection.TOO_FEW_MINUTES:
        minutes = minutes_by_verdict(session for session in sessions if session.rejection == usual)
        if faults := [drop for drop, _ in minutes if drop not in (Drop.KEPT, Drop.WARM_UP)]:
            usual += f", mostly {faults[0].words}"
    return Tally(counted, rejected, usual, duplicates, skipped)


def minutes_by_verdict(sessions: Iterable[Session]) -> list[tuple[Drop, int]]:
    """Kept minutes first, then the commonest reasons for dropping one."""
    counts = np.bincount(np.concatenate([np.empty(0, np.uint8), *(session.drops for session in sessions)]))
    found = [(Drop(drop), int(count)) for drop, count in enumerate(counts) if count]
    return sorted(found, key=lambda entry: (entry[0] != Drop.KEPT, -entry[1]))


def best_advice(analysis: Analysis) -> Advice:
    """What would most improve this estimate: first having one, then having enough sessions, then its level."""
    analysis = analysis.whole
    if analysis.missing:
        return Advice(
            f"Give your {analysis.missing_in_words}",
            "Your files do not say, and the estimate depends on it.",
            "wearable-vo2 profile " + " ".join(_MISSING_EXAMPLES[name] for name in analysis.missing),
        )
    found = headlines(analysis)
    return _for_more_sessions(analysis, found) or _for_a_truer_level(analysis, found)


def _for_more_sessions(analysis: Analysis, found: Sequence[Headline]) -> Advice | None:
    sport, recent = _recent_sessions(analysis, found)
    if not recent:
        return Advice("Add some workouts", "It takes heart rate, with your pace on foot or your power on a bike.")
    nouns, method = SPORTS[sport].nouns, analysis.method
    included = [session for session in recent if session.rejection != Rejection.EXCLUDED]
    in_window = sum(session.qualifies for session in analysis.window(sport, analysis.last_day))
    is_short = in_window < method.min_sessions
    if is_short:
        lost = Counter(advice for session in included if (advice := remedy(session, analysis)))
        for advice, count in lost.most_common(1):
            if count >= max(_MANY_LOST * len(recent), 2):
                return advice._replace(why=f"{count} of your last {len(recent)} {nouns} did not count. {advice.why}")
    minutes = dict(minutes_by_verdict(included))
    faulty = sum(minutes.get(drop, 0) for drop in SENSOR_FAULTS) / max(sum(minutes.values()), 1)
    if faulty >= _MANY_FAULTS:
        return Advice(
            "Check your heart-rate sensor",
            f"Heart rate was missing or false in {faulty:.0%} of your recent minutes. A chest strap usually helps.",
        )
    if is_short:
        return Advice(
            f"Record more steady {nouns}",
            f"A firm value takes {method.min_sessions} that count within {method.window_days} days, and your last "
            f"{method.window_days} on record hold {in_window}. {enough_effort(sport, analysis)}",
        )
    return None


def _for_a_truer_level(analysis: Analysis, found: Sequence[Headline]) -> Advice:
    profile = analysis.profile
    unanchored = sorted(each.day.sport for each in found if not (each.lab_tests or each.defers_to))
    if not unanchored:
        return Advice(
            "Keep doing what you do", "You have enough sessions, a sound sensor and a lab test to set the level."
        )
    only_walks = all(SPORTS[sport].is_walk for sport in unanchored)
    knows_hr_max = profile.hr_max_bpm.origin.is_stated
    if not knows_hr_max and analysis.settings.heart_rate_medication:
        return Advice(
            "Enter your maximum heart rate on the medication",
            "Only a test can show how far the medication lowers it. If one has measured it, enter that.",
            "wearable-vo2 profile --hr-max BPM",
        )
    # Someone who only walks is not sent after an all-out effort.
    if not knows_hr_max and not only_walks:
        return Advice(
            "Enter your true maximum heart rate",
            "It is the largest source of error: 10 beats move the estimate by 5% or more. If you know it from a test "
            "or the end of an all-out race, enter that.",
            "wearable-vo2 profile --hr-max BPM",
        )
    if profile.hr_rest_bpm.origin is Origin.ASSUMED:
        return Advice(
            "Enter your resting heart rate",
            "It had to be assumed. Take it on waking, on a few mornings, and enter the usual value.",
            "wearable-vo2 profile --hr-rest BPM",
        )
    if only_walks:
        return Advice("Keep doing what you do", "Your walks are regular and brisk enough to follow your fitness.")
    return Advice(
        f"Add a {' or '.join(unanchored)} lab test, if you ever take one",
        "Your data are in good shape. Only a test can show how your body differs from the usual.",
    )


def _recent_sessions(analysis: Analysis, found: Sequence[Headline]) -> tuple[str, list[Session]]:
    """The sport that has lately given the most, with its recent sessions. On foot, it must be one that leads."""
    leading = [each.day.sport for each in found if SPORTS[each.day.sport].on_foot and not each.defers_to]
    by_sport: dict[str, list[Session]] = {
        name: [] for name, sport in SPORTS.items() if name in leading or not (sport.on_foot and leading)
    }
    newest = None
    for session in reversed(analysis.sessions):
        if session.start and session.summary and session.summary.sport in by_sport and not session.duplicate_of:
            newest = newest or session.start
            if (newest - session.start).days < _RECENT_WINDOWS * analysis.method.window_days:
                by_sport[session.summary.sport].insert(0, session)
    best = max(by_sport, key=lambda name: (sum(each.qualifies for each in by_sport[name]), len(by_sport[name])))
    return best, by_sport[best]
