"""From what the athlete named, a file or a date, to its explanation among their other workouts."""

import os
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any

from wearable_vo2.analysis import Analysis, PathLike, Session
from wearable_vo2.errors import InputError
from wearable_vo2.insights.explanation import Explanation, explain_day, explain_sessions
from wearable_vo2.model.ownership import is_someone_else
from wearable_vo2.moments import as_day, has_clock_time, parse_start
from wearable_vo2.naming import refuse_file_name, sessions_named
from wearable_vo2.pipeline import analyse
from wearable_vo2.quality.summary import Summary
from wearable_vo2.settings import SAME_START
from wearable_vo2.sources.disk import sources_at
from wearable_vo2.sources.layout import is_hidden

_ONE_OUTING_S = 24 * 3600


def explain(
    workout: PathLike | date | Session, paths: PathLike | Iterable[PathLike] | Analysis = (), **options: Any
) -> Explanation:
    """Explain a session, a file, a date, a start time, or a file's name as `sessions` lists it.

    It is judged within an Analysis, or among the workouts at `paths`, or else those synced, or else those in its own
    folder. The options are `analyse`'s.
    """
    if isinstance(workout, Analysis):
        raise InputError("name the workout first and the analysis second", field="workout")
    options.pop("since", None)  # it hides rows, and one workout has none to hide
    if isinstance(workout, Session):
        workout = workout.start or workout.file
    file = Path(workout) if not isinstance(workout, date) and os.path.lexists(workout) else None
    if isinstance(paths, Analysis):
        analysis = paths.revised(**options) if options else paths
        own = file and _one_outing(file, {"home": analysis.inputs.home, "method": analysis.method})
    else:
        given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        own = file and _one_outing(file, options)
        if file and own:
            analysis = _analyse_with_others(file, own, given, options)
        else:
            analysis = _analyse_paths(workout, given, options)
    if not own:
        return _explain_named(analysis.whole, workout)
    if not (copies := _copies(own, analysis.whole.sessions)):
        raise InputError(f"{file} is not among the workouts of that analysis")
    return explain_sessions(analysis, copies)


def _one_outing(file: Path, options: dict[str, Any]) -> Analysis:
    own = analyse(file, **options)
    starts_s = [session.summary.start_unix_s for session in own.sessions if session.summary]
    if max(starts_s) - min(starts_s) > _ONE_OUTING_S:
        raise InputError(f"{file} holds {len(starts_s)} workouts", "several_workouts", "workout")
    return own


def _analyse_paths(workout: PathLike | date, given: Sequence[PathLike], options: dict[str, Any]) -> Analysis:
    try:
        return analyse(given, **options)
    except InputError as error:
        if error.code == "no_workout" and not isinstance(workout, date):
            refuse_file_name(os.fspath(workout))  # a mistyped name is the likelier fault
        raise


def _analyse_with_others(file: Path, own: Analysis, given: Sequence[PathLike], options: dict[str, Any]) -> Analysis:
    """The file among the workouts at the given paths, or else its owner's synced ones, or else those beside it."""
    if given:
        return analyse([*given, file], **options)
    if synced := _synced(options):
        if _copies(own, synced.sessions):
            return synced
        if not is_someone_else(own.inputs.logbook.facts, synced.settings.facts or synced.inputs.logbook.facts):
            return analyse(file, with_synced=True, **options)
    beside = [file, *(other for other in sorted(file.parent.iterdir()) if _looks_like_a_workout(other))]
    return analyse(beside, **options)._replace(file_notes=own.file_notes)


def _synced(options: dict[str, Any]) -> Analysis | None:
    try:
        return analyse(**options)
    except InputError as error:
        if error.code != "no_workout":
            raise
        return None


def _looks_like_a_workout(file: Path) -> bool:
    return not is_hidden(file.name) and file.is_file() and sources_at(str(file))[0].kind == "workout"


def _copies(own: Analysis, sessions: Sequence[Session]) -> list[Session]:
    """By time and not by name, since the copy that counts may be another file."""
    legs = [session.summary for session in own.sessions if session.summary]
    return [each for each in sessions if each.summary and any(_are_one_workout(each.summary, leg) for leg in legs)]


def _are_one_workout(*copies: Summary) -> bool:
    """They start together and overlap, which a false start and the workout after it do not."""
    earlier, later = sorted(copies, key=lambda copy: copy.start_unix_s)
    return later.start_unix_s - earlier.start_unix_s <= min(SAME_START.total_seconds(), earlier.elapsed_s)


def _explain_named(analysis: Analysis, workout: PathLike | date) -> Explanation:
    name = _as_text(workout)
    if named := sessions_named(name, analysis.sessions):
        return explain_sessions(analysis, named)
    refuse_file_name(name)
    if not has_clock_time(name):
        return explain_day(analysis, as_day(name))
    start = parse_start(name)
    near = [each for each in analysis.sessions if each.start and abs(start - each.start) <= SAME_START]
    if not near:
        raise InputError(f"no workout starts at {start:%Y-%m-%d %H:%M}; the date alone shows all of that day's")
    return explain_sessions(analysis, [each for each in near if each.start == start] or near)


def _as_text(workout: PathLike | date) -> str:
    """A time with no zone is then read as the watch's own, and a Timestamp's bare midnight as its day."""
    if isinstance(workout, datetime):
        return workout.isoformat().removesuffix("T00:00:00")
    return str(workout) if isinstance(workout, date) else os.fspath(workout)
