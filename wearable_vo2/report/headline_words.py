"""The latest result in sentences, for the report and the terminal alike."""

from collections.abc import Iterator

from wearable_vo2.analysis import Analysis, Change
from wearable_vo2.insights.data_quality import best_advice, tally
from wearable_vo2.insights.headline import Headline
from wearable_vo2.insights.remedies import enough_effort
from wearable_vo2.report import words
from wearable_vo2.report.volume import why_changed
from wearable_vo2.sports import SPORTS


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
    *earlier, last = headline.lab_tests
    tests = f"{len(headline.lab_tests)} lab tests, the last" if earlier else "lab test"
    return f"The level is set by your {tests} of {words.day(last.day)} ({last.vo2max:.1f})."


def verdict(change: Change) -> str:
    return "more than noise" if change.is_real else "within noise"


def comparison(change: Change) -> str:
    since = change.since
    value = f"{since.value:.1f}{'' if since.vo2max else ' (provisional)'}"
    return f"Was {value} on {words.day(since.date)}; noise ±{change.noise:.1f}"


def reasons_for_change(headline: Headline, analysis: Analysis) -> Iterator[str]:
    """What coincides with the shortest real change that anything does, and what a sensor or the weather could do."""
    sport, display = headline.day.sport, words.Display.of(analysis.settings.units)
    for change in headline.changes.values():
        if why := why_changed(analysis.whole, sport, change, display):
            yield why
            break
    if sensor := headline.sensor_change:
        yield words.sensor_change(sensor)
    if change := headline.may_be_weather:
        way, cause = ("fall", "heat") if change.difference < 0 else ("rise", "cooler weather")
        since = words.day(change.since.date)
        yield f"Part of the {way} since {since} may be {cause}: the workouts compared lack the temperature."


def second_opinion(headline: Headline) -> str:
    day, better = headline.day, "newer" if SPORTS[headline.defers_to].is_walk else "better"
    return (
        f"Your {words.noun(day.sport)}s say {day.value:.0f} ({day.low:.0f} to {day.high:.0f}) on "
        f"{words.day(headline.made_on)}. Your {words.noun(headline.defers_to)}s are the {better} evidence."
    )


def why_no_value(analysis: Analysis, sport: str) -> str:
    """Most walks are too easy, so it also says what kind would count, unless the advice does.

    That is all that a runner with a value needs to know of them.
    """
    why, effort = _shortfall(analysis.whole, sport), enough_effort(sport, analysis)
    if not SPORTS[sport].is_walk or effort in best_advice(analysis).why:
        return why
    has_better = any(SPORTS[other].on_foot and analysis.latest(other) for other in analysis.trends)
    return effort if has_better else f"{why} {effort}"


def _shortfall(analysis: Analysis, sport: str) -> str:
    noun, own = words.noun(sport), tally(analysis.sessions_of(sport))
    if not own.counted:
        reason = own.usual_reason
        if own.workouts == 1:
            return f"Your one {noun} does not count. The reason: {reason}."
        return f"None of your {words.count(own.workouts, noun)} counts. The usual reason: {reason}."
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
