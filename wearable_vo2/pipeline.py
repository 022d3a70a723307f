"""The stages, chained: files, summaries, profile, verdicts, trend."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np

from wearable_vo2.analysis import Analysis, Inputs, PathLike, VendorEstimate
from wearable_vo2.errors import Flag, InputError
from wearable_vo2.facts import Facts
from wearable_vo2.home.folder import home_folder
from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.intake import Logbook, collect, joined, logbook_of
from wearable_vo2.measures import VO2MAX
from wearable_vo2.method import Method
from wearable_vo2.model.anchoring import body_on
from wearable_vo2.model.hr_max import contradicted_by_peaks
from wearable_vo2.model.level import untested
from wearable_vo2.model.ownership import one_person
from wearable_vo2.model.profile import Statements, readings, resolve_profile
from wearable_vo2.model.sessions import (
    Session,
    entries_until,
    peak_heart_rates,
    screened_sessions,
    workout_days,
)
from wearable_vo2.model.trend import Trend, build_trends
from wearable_vo2.moments import as_day
from wearable_vo2.profile_values import FACTS, stated_facts
from wearable_vo2.progress import Progress, silently
from wearable_vo2.settings import Settings
from wearable_vo2.sports import SPORTS
from wearable_vo2.workout import Workout

_TIMELESS = ("sex", "birth_date", "height_cm")


def analyse(
    paths: PathLike | Workout | Iterable[PathLike | Workout] | Logbook = (),
    *,
    method: Method | PathLike | None = None,
    min_sessions: int | None = None,
    until: date | str | None = None,
    since: date | str | None = None,
    home: str | Path | None = None,
    settings: Settings | None = None,
    progress: Progress = silently,
    with_synced: bool = False,
    needs_workout: bool = True,
    **values: Any,
) -> Analysis:
    """Judge every workout in these files, folders and archives (or, with none, those synced) and build the trend.

    The profile values given here (`sex`, `age_years`, `weight_kg`, `height_cm`, `hr_max_bpm`, `hr_rest_bpm`) win over
    the saved profile, which wins over the files. `settings` stand in for the saved profile. Raises InputError if a
    value is impossible, or if there is no workout at all.
    """
    folder = home_folder(home)
    blank = Inputs(
        Logbook([], [], []),
        (),
        folder,
        settings or load_settings(folder),
        settings is not None,
        False,
        Facts(),
        Method(),
    )
    inputs = _with(blank, method=method or blank.method, min_sessions=min_sessions, until=until, since=since, **values)
    if isinstance(paths, Logbook):
        inputs = inputs._replace(logbook=paths)
    else:
        given = [paths] if isinstance(paths, str | os.PathLike | Workout) else list(paths)
        files = [each for each in given if not isinstance(each, Workout)]
        workouts = [each for each in given if isinstance(each, Workout)]
        inputs = inputs._replace(paths=files, is_synced=with_synced or not given)
        inputs = inputs._replace(logbook=_collect(inputs, workouts, progress))
    if needs_workout or not inputs.logbook.entries:
        _require_workouts(inputs.logbook)
    return _interpret(inputs)


def revise(inputs: Inputs, **changes: Any) -> Analysis:
    changed = _with(inputs, **changes)
    if changed.method.filters != inputs.method.filters:
        raise InputError("that method cuts minutes differently, so give it to analyse", "needs_reading", "method")
    return _interpret(changed)


def _require_workouts(logbook: Logbook) -> None:
    if not any(entry.summary for entry in logbook.entries):
        problems = [f"{entry.file}: {entry.problem}" for entry in logbook.entries[:3]]
        raise InputError("; ".join(logbook.notes or problems) or "no workout found", "no_workout", "paths")


def _with(inputs: Inputs, min_sessions: int | None = None, **changes: Any) -> Inputs:
    """Checks each argument, so that a bad one is refused before any file is read."""
    method = changes.pop("method", inputs.method)
    method = method if isinstance(method, Method) else Method.load(method)
    until, since = (
        day and as_day(day) for day in (changes.pop(name, getattr(inputs, name)) for name in ("until", "since"))
    )
    if until and since and since > until:
        raise InputError(f"the first day to show, {since}, comes after the last, {until}", field="since")
    return inputs._replace(
        settings=changes.pop("settings", inputs.settings),
        stated=stated_facts({name: getattr(inputs.stated, name) for name in FACTS} | changes),
        method=method if min_sessions is None else replace(method, min_sessions=min_sessions),
        until=until,
        since=since,
    )


def _collect(inputs: Inputs, workouts: Sequence[Workout], progress: Progress) -> Logbook:
    filters = inputs.method.filters
    logbooks = [collect([], inputs.home, progress, filters)] if inputs.is_synced else []
    if inputs.paths:
        logbooks.append(collect(inputs.paths, inputs.home, progress, filters))
    if workouts:
        logbooks.append(logbook_of(workouts, filters))
    return joined(logbooks)


def _interpret(inputs: Inputs) -> Analysis:
    """All that depends on the profile. It reads no file, so a changed setting is cheap to apply."""
    logbook, settings, cautions = one_person(
        inputs.logbook, inputs.settings, inputs.stated, synced=inputs.is_synced, own_settings=inputs.is_own
    )
    settings = settings.with_units_of(logbook.facts)
    if inputs.until:
        logbook, settings = _as_of(inputs.until, logbook, settings), settings.until(inputs.until)
    sessions = screened_sessions(logbook.entries, settings, inputs.method)
    analysis = _judge(inputs, logbook, settings, sessions)
    if any(fact.is_latest for fact in settings.facts):  # saved with no date, it must reach the latest result
        latest = max((day.date for day in map(analysis.latest, analysis.trends) if day), default=analysis.last_day)
        analysis = _judge(inputs, logbook, settings, sessions, latest) if latest < analysis.last_day else analysis
    analysis = analysis._replace(
        cautions=tuple(dict.fromkeys([*cautions, *analysis.cautions, *_level_cautions(analysis)]))
    )
    return _hiding(analysis, inputs.since) if inputs.since else analysis


def _judge(
    inputs: Inputs, logbook: Logbook, settings: Settings, sessions: list[Session], latest: date | None = None
) -> Analysis:
    method, days = inputs.method, workout_days(sessions)
    peaks_bpm = peak_heart_rates(sessions, method)
    said = Statements(inputs.stated, settings.facts, logbook.facts)
    profile = resolve_profile(said, peaks_bpm, days, method, inputs.until, latest)
    trends = build_trends(sessions, np.arange(days[0].toordinal(), days[-1].toordinal() + 1), profile, settings, method)
    scored = {position: session for trend in trends.values() for position, session in trend.sessions.items()}
    notes = [note for trend in trends.values() for note in trend.notes]
    return Analysis(
        inputs=inputs,
        profile=profile,
        settings=settings,
        sessions=[scored.get(position, session) for position, session in enumerate(sessions)],
        trends={sport: trend.days for sport, trend in trends.items()},
        vendor_estimates=_vendor_estimates(logbook.facts, days[-1]),
        missing=_missing(trends.values()),
        file_notes=tuple(logbook.notes),
        cautions=(*contradicted_by_peaks(profile.hr_max_bpm, peaks_bpm, method), *notes),
        models=trends,
    )


def _missing(trends: Iterable[Trend]) -> tuple[str, ...]:
    """The least that would give an estimate: a runner who also rides is not made to give a weight."""
    needs = sorted((trend.missing for trend in trends if trend.missing), key=len)
    return tuple(needs[0] if needs else ())


def _as_of(last: date, logbook: Logbook, settings: Settings) -> Logbook:
    """Without later workouts and facts. An export's sex, birth date and height are dated by it, but always held."""
    entries = entries_until(logbook.entries, last, settings)
    if not any(entry.summary for entry in entries):
        raise InputError(f"there is no workout on or before {last}", "no_workout", "until")
    facts = [fact for fact in logbook.facts if not fact.day or fact.day <= last]
    for name in _TIMELESS:
        if not any(getattr(fact, name) for fact in facts):
            facts += dict.fromkeys(Facts(**{name: value}) for fact in logbook.facts if (value := getattr(fact, name)))
    return logbook._replace(entries=entries, facts=facts)


def _hiding(analysis: Analysis, first: date) -> Analysis:
    if first > analysis.last_day:
        raise InputError(f"there is no workout on or after {first}: the last is of {analysis.last_day}", field="since")
    return analysis._replace(
        sessions=[session for session in analysis.sessions if not session.start or session.start.date() >= first],
        trends={sport: [day for day in days if day.date >= first] for sport, days in analysis.trends.items()},
        vendor_estimates=[estimate for estimate in analysis.vendor_estimates if estimate.date >= first],
        unhidden=analysis,
    )


def _level_cautions(analysis: Analysis) -> list[str]:
    return [
        Flag(f"Take the {latest.sport} level with extra care: {flag}.", flag.code, flag.field)
        for latest in map(analysis.latest, analysis.trends)
        if latest
        for flag in untested(body_on(analysis.profile, latest.date.toordinal()), analysis.method.level, latest.value)
    ]


def _vendor_estimates(facts: Sequence[Facts], last_day: date) -> list[VendorEstimate]:
    return [
        VendorEstimate(date.fromordinal(day), sport, round(vo2max, 2))
        for sport in SPORTS
        if (name := f"vendor_{sport}_vo2max") in Facts._fields
        for day, vo2max in dict(readings(facts, name, VO2MAX, last_day.toordinal())).items()
    ]
