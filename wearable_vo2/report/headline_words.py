"""The latest result in sentences, for the report and the terminal alike."""

from wearable_vo2.analysis import Analysis, Change
from wearable_vo2.insights.data_quality import Tally, best_advice, tally
from wearable_vo2.insights.headline import Headline
from wearable_vo2.insights.remedies import enough_effort
from wearable_vo2.report import words
from wearable_vo2.sports import SPORTS


def counted(found: Tally) -> str:
    copies = f", besides {words.count(found.duplicates, 'duplicate')}" if found.duplicates else ""
    return f"{found.counted:,} of {words.count(found.workouts, 'workout')} counted{copies}"


def newer_sessions(headline: Headline) -> str:
    if not (newer := headline.newer):
        return ""
    noun, last = words.noun(headline.day.sport), words.day(newer.last)
    said = f"Your {newer.number} newest {noun}s, to {last}, say" if newer.number > 1 else f"A {noun} on {last} says"
    said += f" about {newer.vo2max:.0f}"
    if not newer.disagree:
        return f"{said}, which agrees with it."
    side = "higher" if newer.vo2max > (headline.day.value or 0) else "lower"
    return f"{said}: you may now be {side} than this. It takes more of them to give a value."


def basis(headline: Headline, analysis: Analysis) -> str:
    """What the value itself rests on, however little the days since have held."""
    day, method = headline.day, analysis.method
    sessions = words.count(headline.sessions, words.noun(day.sport))
    said = f"{sessions} counted in the {words.window(method.window_days)} to {words.day(headline.made_on)}."
    if day.vo2max:
        return said
    if day.date < analysis.last_day:
        return f"{said} A firm value takes {method.min_sessions}."
    needed = f"firm value needs {method.min_sessions - day.sessions} more."
    if day.sessions < headline.sessions:
        return f"{said} With {headline.sessions - day.sessions} of them now too old, a {needed}"
    return f"{said} A {needed}"


def calibration(headline: Headline) -> str:
    if not headline.lab_tests:
        return ""
    number, last = len(headline.lab_tests), headline.lab_tests[-1]
    tests = f"{number} lab tests, the last" if number > 1 else "lab test"
    return f"The level is set by your {tests} of {words.day(last.day)} ({last.vo2max:.1f})."


def verdict(change: Change) -> str:
    return "more than noise" if change.is_real else "within noise"


def comparison(change: Change) -> str:
    since = change.since
    value = f"{since.value:.1f}{'' if since.vo2max else ' (provisional)'}"
    return f"Was {value} on {words.day(since.date)}; noise ±{change.noise:.1f}"


def second_opinion(headline: Headline) -> str:
    day = headline.day
    better = "newer" if SPORTS[headline.defers_to].is_walk else "better"
    return (
        f"Your {words.noun(day.sport)}s say {day.value:.0f} ({day.low:.0f} to {day.high:.0f}) on "
        f"{words.day(headline.made_on)}. Your {words.noun(headline.defers_to)}s are the {better} evidence."
    )


def why_no_value(analysis: Analysis, sport: str) -> str:
    """Most walks are too easy, so a walker also learns what kind would count, unless the advice says so.

    A runner who has a value is told only that.
    """
    why, effort = _shortfall(analysis.whole, sport), enough_effort(sport, analysis)
    if not SPORTS[sport].is_walk or effort in best_advice(analysis).why:
        return why
    has_better = any(SPORTS[other].on_foot and analysis.latest(other) for other in analysis.trends)
    return effort if has_better else f"{why} {effort}"


def _shortfall(analysis: Analysis, sport: str) -> str:
    noun, own = words.noun(sport), tally(analysis.sessions_of(sport))
    if not own.counted:
        if own.workouts == 1:
            return f"Your one {noun} does not count. The reason: {own.usual_reason}."
        return f"None of your {words.count(own.workouts, noun)} counts. The usual reason: {own.usual_reason}."
    valued = [session for session in analysis.sessions_of(sport) if session.qualifies and session.vo2max]
    if not valued:
        return f"It needs your {analysis.missing_in_words}."
    method = analysis.method
    needed = min(method.provisional_sessions, method.min_sessions)
    return (
        f"It takes {words.count(needed, noun)} that count within {words.window(method.window_days)}. "
        f"So far you have {own.counted}{', too far apart' if own.counted >= needed else ''}. "
        f"The last gave {valued[-1].vo2max:.0f}, but one says little."
    )
