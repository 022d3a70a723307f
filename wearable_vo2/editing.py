"""Changing the profile as the command and the app do: with a confirmation of what moved, or of why nothing did."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from wearable_vo2.errors import InputError
from wearable_vo2.home.exclusions import choose_workouts
from wearable_vo2.home.profile_draft import Draft, Step, edit_profile, take_step
from wearable_vo2.home.profile_edits import changes_in_words
from wearable_vo2.home.profile_listing import (
    SavedLine,
    at_most,
    decision_in_words,
    differences,
    distance_in_words,
    saved_lines,
    workout_in_words,
)
from wearable_vo2.moments import duration_in_words
from wearable_vo2.naming import NamedWorkout, workouts_of
from wearable_vo2.profile_values import VALUES
from wearable_vo2.settings import Settings, WorkoutChoice, leaves_out

if TYPE_CHECKING:
    from wearable_vo2.analysis import Analysis, Session
    from wearable_vo2.insights.selection import SessionFilter

_USUAL_RACE_M = 10_000.0

Edit = Callable[[Draft], list[str] | None]
"""Changes a draft, and may say in sentences what it did."""

AnalysisWith = Callable[[Settings], "Analysis | None"]
"""The athlete's workouts under these settings; None if there are none."""


def confirmed_edit(home: Path, change: Edit, analysis_with: AnalysisWith) -> tuple[list[str], list[str]]:
    """Save a change, unless it clashes with the workouts. Returns what was done and what followed, in sentences."""
    with edit_profile(home) as draft:
        before = _if_possible(analysis_with, draft.saved)
        if before:
            draft.units, draft.last_day = before.settings.units, _last_result_day(before)
        said = change(draft) or changes_in_words(draft) or ["Nothing to change."]
        settings = draft.settings()
        effects = _effects(draft.saved, settings, before, analysis_with(settings)) if settings != draft.saved else []
    return said, effects


def confirmed_step(home: Path, step: Step, analysis_with: AnalysisWith, only_from: str = "") -> list[str]:
    """Take back the last change, or make it again."""
    old, new = take_step(home, step, only_from)
    done = "Took back the last change." if step == "undo" else "Made the change again."
    if old is None:
        return [done, "The file that could not be read is kept, and a redo brings it back."]
    before, after = (_if_possible(analysis_with, settings) for settings in (old, new))
    return [done, *differences(old, new), *(_movements(before, after) if after else [])]


def choose(draft: Draft, workouts: Sequence[NamedWorkout], *, counts: bool, note: str = "") -> list[str]:
    """Exclude or include workouts. Including one that the athlete had not excluded overrules its rejection."""
    decide, choices, refusals = draft.settings().decider(), [], []
    for start, elapsed_s, _, session, is_judged in workouts:
        decision, rejection = decide(start, elapsed_s), session and session.rejection
        if session and session.duplicate_of:
            copy, kept = PurePath(session.file).name, PurePath(session.duplicate_of).name
            copy, kept = (session.file, session.duplicate_of) if copy == kept else (copy, kept)
            refusals.append(f"{copy} is only a copy of {kept}, and never counts. For the workout itself, name {kept}.")
        elif session and counts and rejection and not (decision or rejection.can_be_overruled):
            refusals.append(f"Nothing can make {workout_in_words(start)} count: {session.reason}.")
        else:
            may_be_rejected = bool(rejection) or not (is_judged or decision)
            overrules = counts and may_be_rejected and not leaves_out(decision)
            choices.append(WorkoutChoice(start, counts, note, elapsed_s, overrules))
    return [*choose_workouts(draft, choices), *at_most(refusals)]


def choose_all(
    draft: Draft, sessions: Sequence["Session"], chosen: "SessionFilter", *, counts: bool, note: str = ""
) -> list[str]:
    """Exclude or include all that a filter selects. Rejections are overruled only if it names their verdict."""
    workouts = workouts_of([each for each in chosen.select(sessions) if not each.duplicate_of])
    if not workouts:
        return [f"No workout matches {chosen.in_words}, so nothing was changed."]
    said = [f"{len(workouts):,} {'workouts match' if len(workouts) > 1 else 'workout matches'} {chosen.in_words}."]
    if counts:
        decide = draft.settings().decider()
        workouts = [
            each
            for each in workouts
            if decide(each.start, each.elapsed_s)
            or (chosen.verdict and each.session and each.session.rejection and each.session.rejection.can_be_overruled)
        ]
        rest = (
            ", or has a rejection that can be overruled"
            if chosen.verdict
            else ". To overrule rejections, filter by verdict too"
        )
        said += [] if workouts else [f"None is excluded{rest}."]
    return said + choose(draft, workouts, counts=counts, note=note)


def _if_possible(analysis_with: AnalysisWith, settings: Settings) -> "Analysis | None":
    with suppress(InputError):  # the change may be the very one that mends a clash
        return analysis_with(settings)
    return None


def _effects(old: Settings, new: Settings, before: "Analysis | None", after: "Analysis | None") -> list[str]:
    reach = list(_reach_of_values(old, new, after))
    if after is None:
        return [*reach, "No workouts are synced, so this shows when you next give some."]
    reasons = [*reach, *_idle_choices(old, new, before, after)]
    reasons += [
        f"There is no {test.sport} value for the lab test of {test.day} to anchor."
        for test in new.lab_tests
        if test not in old.lab_tests and not _latest_value(after, test.sport)
    ]
    for day in sorted({each.day for each in new.sensor_changes} - {each.day for each in old.sensor_changes}):
        first_steps = {step.sport: step for step in reversed(after.sensor_changes) if step.day >= day}
        reasons += [
            f"From {step.day}, {sport} reads {step.reads:+z.1%} (±{step.margin:.1%}) for the sensor. That is taken out."
            for sport, step in first_steps.items()
            if (step.day - day).days < after.method.window_days
        ]
    if old.races != new.races:
        reasons.append(_race_times(before, after))
    reasons += [caution for caution in after.cautions if not before or caution not in before.cautions]
    if after.is_blocked:
        return [*reasons, f"There is no estimate yet, as it needs the {after.missing_in_words}."]
    if moved := _movements(before, after):
        return [*moved, *reasons]
    return reasons or [_why_nothing_moved(old, new, after)]


def _movements(before: "Analysis | None", after: "Analysis") -> list[str]:
    sentences = []
    for sport in {**(before.trends if before else {}), **after.trends}:
        old, new = (_latest_value(analysis, sport) for analysis in (before, after))
        was = {day.date: day.value for day in before.trends.get(sport, [])} if before else {}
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


def _latest_value(analysis: "Analysis | None", sport: str) -> str:
    day = analysis.latest(sport) if analysis else None
    return f"{day.value:.1f}" if day else ""


def _last_result_day(analysis: "Analysis") -> date:
    return max((day.date for day in map(analysis.latest, analysis.trends) if day), default=analysis.last_day)


def _race_times(before: "Analysis | None", after: "Analysis") -> str:
    from wearable_vo2.insights.races import race_times  # this brings numpy, which a home with no workouts never needs

    old, new = (
        {each.distance_m: duration_in_words(round(each.time_s)) for each in race_times(analysis)} if analysis else {}
        for analysis in (before, after)
    )
    if moved := [distance_m for distance_m in new if new[distance_m] != old.get(distance_m)]:
        at_m = _USUAL_RACE_M if _USUAL_RACE_M in moved else moved[0]
        change = f"went from {old[at_m]} to {new[at_m]}" if old else f"is {new[at_m]}"
        return f"The predicted race time for {distance_in_words(at_m, after.settings.units)} {change}."
    if old and not new:
        return "There are now no predicted race times."
    return "No predicted race time moved: newer races or efforts outweigh that race, or it is too old or too long."


def _reach_of_values(old: Settings, new: Settings, after: "Analysis | None") -> Iterator[str]:
    """Where a weight or heart rate that was just saved does not hold."""
    had, lines = saved_lines(old), saved_lines(new, after.settings.units if after else None)
    known = {line.identity for line in had}
    for line in lines:
        if line.identity in known or line.key not in VALUES or not VALUES[line.key].takes_date:
            continue
        later = [each for each in lines if each.key == line.key and (each.day or date.min) > (line.day or date.min)]
        if after and line.day and not line.is_latest and line.day <= _last_result_day(after):
            yield from _side_effects(line, after)
        if line.is_latest:
            if after is None or getattr(after.profile, VALUES[line.key].field).values[1:]:
                yield f"This {line.label} holds from the latest result on. To change earlier days, give it a date."
        elif after and line.day and line.day > _last_result_day(after):
            yield (
                f"This {line.label} is dated after the latest result, of {_last_result_day(after)}, so it counts "
                "from the next one. With no date it would apply at once."
            )
        elif later:
            yield f"A later {line.label} is still saved, and takes over: {later[0].text} {later[0].when}."


def _side_effects(dated: SavedLine, after: "Analysis") -> Iterator[str]:
    """Of a value that is dated within the trend."""
    tested = [test.day for sport in after.trends for test in after.lab_tests(sport)]
    if later := [day for day in tested if dated.day and day >= dated.day]:
        yield f"The lab test of {later[0]} is now compared with this {dated.label}, which rescales earlier days too."
    if dated.key == "hr_rest" and (usual_bpm := after.profile.reserve_hr_rest_bpm) != dated.value:
        yield f"Heart-rate reserve still uses a long-run {usual_bpm:.0f} bpm. To set that, give “always” as the date."


def _idle_choices(old: Settings, new: Settings, before: "Analysis | None", after: "Analysis") -> Iterator[str]:
    """Exclusions that found nothing to leave out, and inclusions that did not make a workout count."""
    workout_days = {each.start.date() for each in after.sessions if each.start}
    for days in new.excluded_days:
        is_part = any(other.first <= days.first and days.last <= other.last for other in old.excluded_days)
        if not is_part and not any(days.first <= day <= days.last for day in workout_days):
            yield f"There is no workout on {decision_in_words(days._replace(note=''))}, so nothing moved."
    was, now, idle = old.decider(), new.decider(), []
    verdicts = {(each.file, each.start): each for each in before.sessions} if before else {}
    for start, elapsed_s, _, session, _ in workouts_of(after.sessions):
        decision = now(start, elapsed_s)
        if not session or session.duplicate_of or session.qualifies or decision == was(start, elapsed_s):
            continue
        earlier = verdicts.get((session.file, start))
        if not leaves_out(decision):
            idle.append(f"Even so, {workout_in_words(start)} does not count: {session.reason}.")
        elif isinstance(decision, WorkoutChoice) and earlier and earlier.rejection not in (None, session.rejection):
            idle.append(f"In any case, {workout_in_words(start)} did not count: {earlier.reason}.")
    yield from at_most(idle)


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
