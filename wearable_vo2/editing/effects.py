"""What a change of the profile moved, or why nothing did, in sentences."""

from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING

from wearable_vo2.home.profile_listing import (
    SavedLine,
    at_most,
    distance_in_words,
    saved_lines,
    workout_in_words,
)
from wearable_vo2.moments import duration_in_words
from wearable_vo2.profile_values import VALUES
from wearable_vo2.settings import Settings, WorkoutChoice, leaves_out

if TYPE_CHECKING:
    from wearable_vo2.analysis import Analysis

_USUAL_RACE_M = 10_000.0


def effects_of(old: Settings, new: Settings, before: "Analysis | None", after: "Analysis | None") -> list[str]:
    """`before` and `after` are the workouts under the `old` and the `new` settings, where there are any."""
    reasons = list(_reach_of_values(old, new, after))
    if after is None:
        return [*reasons, "No workouts are synced, so this shows when you next give some."]
    reasons += _idle_days(old, new, after)
    reasons += at_most(list(_idle_choices(old, new, before, after)))
    reasons += [
        f"There is no {test.sport} value for the lab test of {test.day} to anchor."
        for test in new.lab_tests
        if test not in old.lab_tests and not _latest_value(after, test.sport)
    ]
    reasons += _sensor_steps(old, new, after)
    if old.races != new.races:
        reasons.append(_moved_race_time(before, after))
    reasons += [caution for caution in after.cautions if not before or caution not in before.cautions]
    if after.is_blocked:
        return [*reasons, f"There is no estimate yet, as it needs the {after.missing_in_words}."]
    return [*movements(before, after), *reasons] or [_why_nothing_moved(old, new, after)]


def movements(before: "Analysis | None", after: "Analysis") -> list[str]:
    """A sentence for each sport whose trend moved."""
    sentences = []
    old_trends = before.trends if before else {}
    for sport in {**old_trends, **after.trends}:
        old, new = _latest_value(before, sport), _latest_value(after, sport)
        was = {day.date: day.value for day in old_trends.get(sport, [])}
        moved = [day.date for day in after.trends.get(sport, []) if day.value != was.get(day.date)]
        if old and new and old != new:
            sentences.append(f"The latest {sport} value went from {old} to {new}.")
        elif old != new:
            sentences.append(f"The latest {sport} value is {new}." if new else f"There is now no {sport} value.")
        elif new and moved and moved[-1] == after.trends[sport][-1].date:
            sentences.append(f"The latest {sport} value moved too little to show, and stays at {new}.")
        elif new and moved:
            days = f"on {moved[0]}" if len(moved) == 1 else f"between {moved[0]} and {moved[-1]}"
            sentences.append(f"The {sport} trend moved {days}. The latest value stays at {new}.")
    return sentences


def last_result_day(analysis: "Analysis") -> date:
    return max((day.date for day in map(analysis.latest, analysis.trends) if day), default=analysis.last_day)


def _latest_value(analysis: "Analysis | None", sport: str) -> str:
    day = analysis.latest(sport) if analysis else None
    return f"{day.value:.1f}" if day else ""


def _race_times(analysis: "Analysis | None") -> dict[float, str]:
    """By distance, as they are shown."""
    from wearable_vo2.insights.races import race_times  # this brings numpy, which a home with no workouts never needs

    times = race_times(analysis) if analysis else []
    return {each.distance_m: duration_in_words(round(each.time_s)) for each in times}


def _moved_race_time(before: "Analysis | None", after: "Analysis") -> str:
    old, new = _race_times(before), _race_times(after)
    if moved := [distance_m for distance_m in new if new[distance_m] != old.get(distance_m)]:
        at_m = _USUAL_RACE_M if _USUAL_RACE_M in moved else moved[0]
        change = f"went from {old[at_m]} to {new[at_m]}" if old else f"is {new[at_m]}"
        return f"The predicted race time for {distance_in_words(at_m, after.settings.units)} {change}."
    if old and not new:
        return "There are now no predicted race times."
    return "No predicted race time moved: newer races or efforts outweigh that race, or it is too old or too long."


def _sensor_steps(old: Settings, new: Settings, after: "Analysis") -> Iterator[str]:
    for day in sorted({each.day for each in new.sensor_changes} - {each.day for each in old.sensor_changes}):
        first_steps = {step.sport: step for step in reversed(after.sensor_changes) if step.day >= day}
        for sport, step in first_steps.items():
            if (step.day - day).days < after.method.window_days:
                offset = f"{step.reads:+z.1%} (±{step.margin:.1%})"
                yield f"From {step.day}, {sport} reads {offset} for the sensor. That is taken out."


def _reach_of_values(old: Settings, new: Settings, after: "Analysis | None") -> Iterator[str]:
    """Where a weight or heart rate that was just saved does not hold."""
    known = {line.identity for line in saved_lines(old)}
    lines = saved_lines(new, after.settings.units if after else None)
    for line in lines:
        if line.identity in known or line.key not in VALUES or not VALUES[line.key].takes_date:
            continue
        if line.is_latest:
            if after is None or len(getattr(after.profile, VALUES[line.key].field).values) > 1:
                yield f"This {line.label} holds from the latest result on. To change earlier days, give it a date."
        elif after and line.day and line.day > last_result_day(after):
            yield (
                f"This {line.label} is dated after the latest result, of {last_result_day(after)}, so it counts "
                "from the next one. With no date it would apply at once."
            )
        else:
            if after and line.day:
                yield from _side_effects(line, line.day, after)
            since = line.day or date.min
            if later := next((each for each in lines if each.key == line.key and each.day and each.day > since), None):
                when = _takeover(line, later, after)
                yield f"A later {line.label} is still saved, and takes over{when}: {later.text} {later.when}."


def _takeover(line: SavedLine, later: SavedLine, after: "Analysis | None") -> str:
    """When one that was saved with no date begins, since the day that it shows may be long after that."""
    if not (after and later.is_latest and later.day and later.day > last_result_day(after)):
        return ""
    return " with the next result" if line.day == last_result_day(after) else " at the latest result"


def _side_effects(line: SavedLine, day: date, after: "Analysis") -> Iterator[str]:
    """Of a value that is dated within the trend."""
    if later := [test.day for sport in after.trends for test in after.lab_tests(sport) if test.day >= day]:
        yield f"The lab test of {later[0]} is now compared with this {line.label}, which rescales earlier days too."
    if line.key == "hr_rest" and (usual_bpm := after.profile.reserve_hr_rest_bpm) != line.value:
        yield f"Heart-rate reserve still uses a long-run {usual_bpm:.0f} bpm. To set that, give “always” as the date."


def _idle_days(old: Settings, new: Settings, after: "Analysis") -> Iterator[str]:
    """Newly excluded days that had nothing to leave out."""
    workout_days = {each.start.date() for each in after.sessions if each.start}
    for days in new.excluded_days:
        if not any(other.contains(days) for other in old.excluded_days) and not any(map(days.has, workout_days)):
            yield f"There is no workout on {days.in_words}, so nothing moved."


def _idle_choices(old: Settings, new: Settings, before: "Analysis | None", after: "Analysis") -> Iterator[str]:
    """Included workouts that still do not count, and excluded ones that never did."""
    decided, decide = old.decider(), new.decider()
    earlier_sessions = {(each.file, each.start): each for each in before.sessions} if before else {}
    for session in after.sessions:
        if not (session.start and session.summary) or session.duplicate_of or session.qualifies:
            continue
        decision = decide(session.start, session.summary.elapsed_s)
        if decision == decided(session.start, session.summary.elapsed_s):
            continue
        earlier = earlier_sessions.get((session.file, session.start))
        if not leaves_out(decision):
            yield f"Even so, {workout_in_words(session.start)} does not count: {session.reason}."
        elif isinstance(decision, WorkoutChoice) and earlier and earlier.rejection not in (None, session.rejection):
            yield f"In any case, {workout_in_words(session.start)} did not count: {earlier.reason}."


def _why_nothing_moved(old: Settings, new: Settings, after: "Analysis") -> str:
    if old._replace(units=new.units, units_are_chosen=new.units_are_chosen) == new:
        return "Only the units change, and the trend stays as it is."
    if not any(map(after.latest, after.trends)):
        return "Too few workouts count for there to be a value yet, so nothing moved."
    if old._replace(excluded_days=new.excluded_days, workout_choices=new.workout_choices) == new:
        return "No value rests on a workout that this touches, so nothing moved."
    if old._replace(sensor_changes=new.sensor_changes) == new:
        return "The workouts on either side of that day show no step, or are too few to, so nothing moved."
    return "No value depends on this, or it was already the one in use, so nothing moved."
