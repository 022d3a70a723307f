"""An explanation in sentences, for its page and the terminal alike."""

from typing import NamedTuple

from wearable_vo2.analysis import Analysis, Session
from wearable_vo2.insights.data_quality import minutes_by_verdict
from wearable_vo2.insights.explanation import ExplainedSession, TrendStep
from wearable_vo2.insights.remedies import remedy
from wearable_vo2.quality.reasons import Drop, Rejection
from wearable_vo2.report import words
from wearable_vo2.report.results import value_in_words
from wearable_vo2.sports import SPORTS

_MOST_PLACES = 4
_CORRECTIONS = {
    "drift": "Heart rate drifting up with time",
    "grade": "Hills",
    "altitude": "Altitude, against your usual",
    "treadmill": "The treadmill's speed",
    "starting_pulse": "Pulse at the start, against your usual",
    "heat": "Heat, against your usual",
    "effort": "An effort easier or harder than your usual",
    "hike": "A hike's pack and rough ground",
    "sensor": "This sensor, against your others",
}
_PULSE_SOURCES = {"wrist": "wrist sensor", "strap": "chest strap"}
_SOUND_MINUTES = {None: Drop.KEPT.words, Rejection.EXCLUDED: "would be kept"}


class VerdictLine(NamedTuple):
    drop: Drop
    label: str
    minutes: int
    places: str  # where in the workout


def facts(session: Session, display: words.Display) -> str:
    if not (session.summary and session.start):
        return ""
    summary = session.summary
    parts = [f"{words.day(session.start)}, {session.start:%H:%M}", words.duration(summary.duration_s)]
    if summary.distance_m:
        parts.append(display.distance(summary.distance_m))
    speed_mps = summary.duration_s and (summary.distance_m or 0) / summary.duration_s
    work = summary.mean_power_w if words.by_power(summary.sport) else speed_mps
    if work and summary.sport in SPORTS:
        parts.append(display.work(summary.sport, work))
    if summary.mean_hr_bpm:
        parts.append(f"{summary.mean_hr_bpm:.0f} bpm")
    if summary.temperature_c is not None:
        parts.append(display.temperature(summary.temperature_c))
    elif summary.normal_temperature_c is not None and not summary.indoor:
        parts.append(f"normally {display.temperature(summary.normal_temperature_c)}")
    parts += [summary.watch, _PULSE_SOURCES.get(summary.hr_sensor, "")]
    return " · ".join(filter(None, parts))


def outcome(explained: ExplainedSession, analysis: Analysis) -> str:
    session = explained.session
    if would := explained.if_included:
        says = f"it would say {would.vo2max:.1f} ml/kg/min" if would.vo2max else "it would count"
        otherwise = says if would.qualifies else f"it would still not count ({words.bare_reason(would)})"
        return f"{words.reason(session)}. If included, {otherwise}."
    if not session.qualifies:
        advice = remedy(session, analysis)
        return f"{words.reason(session)}. {advice.why if advice else ''}".rstrip()
    if session.vo2max is None:
        return f"Its value needs your {analysis.missing_in_words}."
    return (
        f"On its own it says {session.vo2max:.1f} ml/kg/min, from {words.count(session.kept_minutes, 'kept minute')}. "
        f"It carries {words.share(explained.share or 0)} of the weight in that day's trend."
    )


def corrections(session: Session) -> list[tuple[str, str]]:
    """Each that moved the session's value, the largest first, with its size."""
    if not (value := session.vo2max):
        return []
    by_size = sorted(session.corrections.items(), key=lambda entry: -abs(entry[1] - 1))
    return [
        (_CORRECTIONS.get(name, words.sentence(name)), f"{factor - 1:+.1%} ({value - value / factor:+z.1f})")
        for name, factor in by_size
        if round(factor - 1, 3)
    ]


def verdict_lines(explained: ExplainedSession) -> list[VerdictLine]:
    """Empty for a session whose minutes are not judged."""
    lines = []
    for drop, minutes in minutes_by_verdict([explained.session] if explained.stretches else []):
        spans = [f"{each.start_min}–{each.end_min}" for each in explained.stretches if each.drop == drop]
        more = f" and {len(spans) - _MOST_PLACES} more" if len(spans) > _MOST_PLACES else ""
        label = _SOUND_MINUTES.get(explained.session.rejection, "no fault found") if drop == Drop.KEPT else drop.words
        lines.append(VerdictLine(drop, words.sentence(label), minutes, ", ".join(spans[:_MOST_PLACES]) + more))
    return lines


def trend_state(moved: TrendStep, analysis: Analysis) -> str:
    day = moved.after
    sessions = words.count(len(moved.shares) if day.value else day.sessions, words.noun(day.sport))
    basis = f"{sessions} in {words.window(analysis.method.window_days)}"
    if day.value is None:
        return f"No value on {words.day(day.date)}, with {basis}."
    value = f"{day.value:.1f} ± {day.margin:.1f}{'' if day.vo2max else ' (provisional)'}"
    step = "the first value after none"
    if moved.difference is not None:
        step = f"{words.difference(moved.difference, 2)} since the day before"
    return f"{value} on {words.day(day.date)}, from {basis}: {step}."


def causes(moved: TrendStep, analysis: Analysis) -> list[str]:
    window = words.window(analysis.method.window_days)
    found = [f"Entered: {_in_brief(session)}." for session in moved.entered]
    found += [f"Left, now {window} old or more: {_in_brief(session)}." for session in moved.left]
    found += map(words.sensor_change, moved.sensor_changes)
    for before, after in moved.profile_changes:
        was, now = value_in_words(before, analysis), value_in_words(after, analysis)
        if was != now:
            found.append(f"Your {after.label} went from {was} to {now}.")
    for test in moved.lab_tests:
        found.append(f"A lab test gave {test.vo2max:.1f}. It sets the level of the whole trend, so it draws no step.")
    return found or ["No session counted that day, and a value changes only with new evidence."]


def _in_brief(session: Session) -> str:
    when = f" of {words.day(session.start)}, {session.start:%H:%M}" if session.start else ""
    return words.title(session) + when + (f", which says {session.vo2max:.1f}" if session.vo2max else "")
