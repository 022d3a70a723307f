"""From what the athlete named, a file or a date, to its explanation among their other workouts."""

import os
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any, NamedTuple

from wearable_vo2.analysis import Analysis, Session
from wearable_vo2.errors import InputError
from wearable_vo2.facts import Facts
from wearable_vo2.home.folder import home_folder
from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.insights.explanation import Explanation, LoadSamples, explain_day, explain_sessions
from wearable_vo2.insights.naming import refuse_file_name, sessions_named
from wearable_vo2.intake import Logbook, collect, load_workout
from wearable_vo2.measures import checked_facts
from wearable_vo2.model.ownership import applicable_settings
from wearable_vo2.moments import has_clock_time, parse_day, parse_start
from wearable_vo2.pipeline import PathLike, interpret, path_list, require_workouts
from wearable_vo2.progress import Progress, silently
from wearable_vo2.quality.summary import Summary
from wearable_vo2.settings import MIN_SESSIONS, SAME_START, Settings
from wearable_vo2.sources.disk import sources_at
from wearable_vo2.sources.layout import is_hidden
from wearable_vo2.workout import Workout

_ONE_OUTING_S = 24 * 3600


def explain(
    workout: PathLike | date,
    paths: PathLike | Iterable[PathLike] = (),
    *,
    min_sessions: int = MIN_SESSIONS,
    home: str | Path | None = None,
    progress: Progress = silently,
    **stated: Any,
) -> Explanation:
    """Explain a file, a date, a start time, or a file's name as `sessions` lists it. The options are `analyse`'s.

    The workout is judged among those at `paths`, or else those synced, or else those in its own folder.
    """
    facts, folder = checked_facts(Facts(**stated)), home_folder(home)
    settings = load_settings(folder)
    given = path_list(paths)
    own = None
    if not isinstance(workout, date) and os.path.lexists(workout):
        own = _one_outing(workout, folder, progress)
        company = company_of(Path(workout), own, given, folder, settings, progress)
    else:
        company = Company(collect(given, folder, progress), given, synced=not given)
        if not isinstance(workout, date) and not company.logbook.entries:
            _moment(os.fspath(workout))  # a mistyped name is the likelier fault
    require_workouts(company.logbook)
    analysis = interpret(company.logbook, settings, facts, min_sessions, company.synced)
    load = sample_loader(company.paths, folder)
    if own:
        copies = [each for each in analysis.sessions if each.summary and is_among(each.summary, own)]
        return explain_sessions(analysis, copies, load)
    return _explain_named(analysis, workout, load)


def sample_loader(paths: Sequence[PathLike], home: Path) -> LoadSamples:
    """Reads a session's samples again, from the paths that its analysis was made of (none, for those synced)."""

    def load(session: Session) -> Workout | None:
        try:
            return session.summary and load_workout(paths, home, session.file, session.summary.start_unix_s)
        except (InputError, OSError):
            return None

    return load


def _one_outing(file: PathLike, home: Path, progress: Progress) -> Logbook:
    own = collect([file], home, progress)
    require_workouts(own)
    starts_s = [entry.summary.start_unix_s for entry in own.entries if entry.summary]
    if max(starts_s) - min(starts_s) > _ONE_OUTING_S:
        raise InputError(f"{file} holds {len(starts_s)} workouts: name one first, as in `explain 2025-03-14 {file}`")
    return own


def _explain_named(analysis: Analysis, workout: PathLike | date, load: LoadSamples) -> Explanation:
    if isinstance(workout, datetime):
        workout = workout.isoformat()  # so that one with no zone is read as the watch's own time
    if not isinstance(workout, date):
        name = os.fspath(workout)
        if named := sessions_named(name, analysis.sessions):
            return explain_sessions(analysis, named, load)
        workout = _moment(name)
    if not isinstance(workout, datetime):
        return explain_day(analysis, workout, load)
    at_time = [each for each in analysis.sessions if each.start and abs(workout - each.start) <= SAME_START]
    if not at_time:
        raise InputError(f"no workout starts at {workout:%Y-%m-%d %H:%M}; the date alone shows all of that day's")
    return explain_sessions(analysis, at_time, load)


def _moment(text: str) -> date:
    refuse_file_name(text)
    return parse_start(text) if has_clock_time(text) else parse_day(text)


class Company(NamedTuple):
    logbook: Logbook
    paths: Sequence[PathLike]  # from which the file's samples can be read again
    synced: bool


def company_of(
    file: Path, own: Logbook, given: Sequence[PathLike], home: Path, settings: Settings, progress: Progress
) -> Company:
    """Those at the given paths; or else those synced, unless they are someone else's; or else those beside it."""
    if given:
        return Company(collect([*given, file], home, progress), [*given, file], synced=False)
    synced = collect([], home, progress)
    if any(entry.summary and is_among(entry.summary, own) for entry in synced.entries):
        return Company(synced, [], synced=True)
    _, contradictions = applicable_settings(Settings(settings.facts or tuple(synced.facts)), own.facts, synced=False)
    if synced.entries and not contradictions:
        joined = Logbook(synced.entries + own.entries, synced.facts + own.facts, own.notes)
        return Company(joined, [file], synced=True)
    beside = [file, *(other for other in sorted(file.parent.iterdir()) if _looks_like_a_workout(other))]
    return Company(collect(beside, home, progress)._replace(notes=own.notes), [file], synced=False)


def is_among(workout: Summary, logbook: Logbook) -> bool:
    """By time and not by name, since the copy that counts may be another file."""
    return any(entry.summary and _are_one_workout(workout, entry.summary) for entry in logbook.entries)


def _are_one_workout(*copies: Summary) -> bool:
    """They start together and overlap, which a false start and the workout after it do not."""
    earlier, later = sorted(copies, key=lambda copy: copy.start_unix_s)
    return later.start_unix_s - earlier.start_unix_s <= min(SAME_START.total_seconds(), earlier.elapsed_s)


def _looks_like_a_workout(file: Path) -> bool:
    return not is_hidden(file.name) and file.is_file() and sources_at(str(file))[0].kind == "workout"
