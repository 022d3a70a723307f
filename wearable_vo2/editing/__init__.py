"""Changing the profile as the command and the app do: with a confirmation of what moved, or of why nothing did."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from wearable_vo2.editing.effects import effects_of, last_result_day, movements
from wearable_vo2.errors import InputError
from wearable_vo2.home.exclusions import choose_workouts
from wearable_vo2.home.profile_draft import Draft, Step, edit_profile, take_step
from wearable_vo2.home.profile_edits import changes_in_words
from wearable_vo2.home.profile_listing import at_most, differences, workout_in_words
from wearable_vo2.naming import NamedWorkout, workouts_of
from wearable_vo2.settings import Settings, WorkoutChoice, leaves_out

if TYPE_CHECKING:
    from wearable_vo2.analysis import Analysis, Session
    from wearable_vo2.insights.selection import SessionFilter

Edit = Callable[[Draft], list[str] | None]
"""Changes a draft, and may say in sentences what it did."""

AnalysisWith = Callable[[Settings], "Analysis | None"]
"""The athlete's workouts under these settings; None if there are none."""


def confirmed_edit(home: Path, change: Edit, analysis_with: AnalysisWith) -> tuple[list[str], list[str]]:
    """Save a change, unless it clashes with the workouts. Returns what was done and what followed, in sentences."""
    with edit_profile(home) as draft:
        before = _if_possible(analysis_with, draft.saved)
        if before:
            draft.units, draft.last_day = before.settings.units, last_result_day(before)
        said = change(draft) or changes_in_words(draft) or ["Nothing to change."]
        settings = draft.settings()
        effects = effects_of(draft.saved, settings, before, analysis_with(settings)) if settings != draft.saved else []
    return said, effects


def confirmed_step(home: Path, step: Step, analysis_with: AnalysisWith, only_from: str = "") -> list[str]:
    """Take back the last change, or make it again."""
    old, new = take_step(home, step, only_from)
    done = "Took back the last change." if step == "undo" else "Made the change again."
    if old is None:
        return [done, "The file that could not be read is kept, and a redo brings it back."]
    before, after = (_if_possible(analysis_with, settings) for settings in (old, new))
    return [done, *differences(old, new), *(movements(before, after) if after else [])]


def choose(draft: Draft, workouts: Sequence[NamedWorkout], *, counts: bool, note: str = "") -> list[str]:
    """Exclude or include workouts. Including one that the athlete had not excluded overrules its rejection."""
    decide = draft.settings().decider()
    choices, refusals = [], []
    for workout in workouts:
        session, decision = workout.session, decide(workout.start, workout.elapsed_s)
        if session and session.duplicate_of:
            refusals.append(_only_a_copy(session.file, session.duplicate_of))
        elif session and counts and workout.rejection and not (decision or workout.can_be_overruled):
            refusals.append(f"Nothing can make {workout_in_words(workout.start)} count: {session.reason}.")
        else:
            may_be_rejected = bool(workout.rejection) or not (workout.is_judged or decision)
            overrules = counts and may_be_rejected and not leaves_out(decision)
            choices.append(WorkoutChoice(workout.start, counts, note, workout.elapsed_s, overrules))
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
            if decide(each.start, each.elapsed_s) or (chosen.verdict and each.can_be_overruled)
        ]
    if not workouts and chosen.verdict:
        said.append("None is excluded, or has a rejection that can be overruled.")
    elif not workouts:
        said.append("None is excluded. To overrule rejections, filter by verdict too.")
    return said + choose(draft, workouts, counts=counts, note=note)


def _only_a_copy(copy: str, kept: str) -> str:
    if PurePath(copy).name != PurePath(kept).name:
        copy, kept = PurePath(copy).name, PurePath(kept).name
    return f"{copy} is only a copy of {kept}, and never counts. For the workout itself, name {kept}."


def _if_possible(analysis_with: AnalysisWith, settings: Settings) -> "Analysis | None":
    with suppress(InputError):  # the change may be the very one that mends a clash
        return analysis_with(settings)
    return None
