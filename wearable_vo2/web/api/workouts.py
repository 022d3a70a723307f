"""The athlete's side: trend, sessions, races and profile."""

from datetime import date
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Response

from wearable_vo2.editing import choose_all, confirmed_step
from wearable_vo2.errors import InputError
from wearable_vo2.home.profile_draft import Step
from wearable_vo2.home.profile_edits import set_values
from wearable_vo2.insights.races import race_times, training_zones
from wearable_vo2.insights.records import all_bests
from wearable_vo2.insights.selection import SessionFilter
from wearable_vo2.moments import parse_day, parse_start
from wearable_vo2.naming import as_synced
from wearable_vo2.profile_values import parse_fields
from wearable_vo2.report import races
from wearable_vo2.report.results import SESSION_COLUMNS, session_row, trend_records
from wearable_vo2.report.tabular import records
from wearable_vo2.web.api import schemas
from wearable_vo2.web.api.schemas import as_the_command_writes
from wearable_vo2.web.site import CurrentSite

router = APIRouter(tags=["athlete"])


def _days(
    until: Annotated[str, Query(description="The result as it would have been at the end of this day.")] = "",
    since: Annotated[str, Query(description="Hides the rows before this day.")] = "",
) -> dict[str, date]:
    return parse_fields({"until": until, "since": since}, {"until": parse_day, "since": parse_day})


def _chosen(
    date: Annotated[str, Query(description="A day, or FIRST..LAST.")] = "",
    sport: str = "",
    verdict: Annotated[str, Query(description="`counted`, `not counted`, `skipped`, or words of the reason.")] = "",
    device: Annotated[str, Query(description="Part of the name of a watch or sensor.")] = "",
    name: Annotated[str, Query(description="Part of the name of a workout or its file.")] = "",
) -> SessionFilter:
    return SessionFilter.parse({"date": date, "sport": sport, "verdict": verdict, "device": device, "name": name})


Days = Annotated[dict[str, date], Depends(_days)]
Chosen = Annotated[SessionFilter, Depends(_chosen)]


@router.get("/trend", response_model=list[schemas.TrendDay])
def trend(site: CurrentSite, days: Days, min_sessions: Annotated[int | None, Query(ge=1, le=1000)] = None) -> Response:
    """A row for each day and sport. The answer is 409 while a missing sex, age or weight blocks every estimate."""
    analysis = site.athlete.analysis(min_sessions=min_sessions, **days)
    if analysis and analysis.is_blocked:
        missing = analysis.missing_in_words
        raise HTTPException(409, f"an estimate needs the athlete's {missing}, which PATCH /api/profile saves")
    return as_the_command_writes(trend_records(analysis) if analysis else [])


@router.get("/sessions", response_model=list[schemas.Session])
def sessions(site: CurrentSite, days: Days, chosen: Chosen) -> Response:
    """Every workout, and why it counted or not."""
    analysis = site.athlete.analysis(**days)
    return as_the_command_writes(
        records(SESSION_COLUMNS, map(session_row, chosen.select(analysis.sessions if analysis else [])))
    )


@router.patch("/sessions")
def exclude_or_include(site: CurrentSite, choice: schemas.WorkoutChoice) -> schemas.Changes:
    """Leave one workout out, or let it count."""
    start = parse_fields({"start": choice.start}, {"start": parse_start}, ["start"])["start"]
    workout = as_synced(start, site.athlete.sessions())
    if workout.elapsed_s is None:
        raise HTTPException(404, f"no workout starts at {start:%Y-%m-%d %H:%M}")
    said = site.athlete.choose(workout, counts=not choice.excluded, note=choice.note, overrules=choice.overrule)
    return schemas.Changes(changes=said)


@router.patch("/sessions/matching")
def exclude_or_include_all(site: CurrentSite, chosen: Chosen, choice: schemas.Choice) -> schemas.Changes:
    """Do so for all that `sessions` lists for the same filter. Rejections are overruled only if it has a `verdict`."""
    if not any(chosen):
        raise InputError("give a filter: a date, sport, verdict, device or name", "missing")
    sessions, counts = site.athlete.sessions(), not choice.excluded
    change = partial(choose_all, sessions=sessions, chosen=chosen, counts=counts, note=choice.note)
    return schemas.Changes(changes=site.athlete.edit(change))


@router.get("/races", response_model=list[schemas.RaceTime])
def race_forecasts(
    site: CurrentSite, days: Days, distance: Annotated[list[str] | None, Query(description="Such as `8km`.")] = None
) -> Response:
    """The time that each distance would take; by default from 5 km to the marathon."""
    analysis = site.athlete.analysis(**days)
    times = race_times(analysis.whole, distance or ()) if analysis else []
    return as_the_command_writes(records(races.RACE_COLUMNS, races.race_rows(times)))


@router.get("/zones", response_model=list[schemas.Zone])
def zones(site: CurrentSite, days: Days) -> Response:
    """Training paces and heart rates."""
    analysis = site.athlete.analysis(**days)
    found = training_zones(analysis.whole) if analysis else []
    return as_the_command_writes(records(races.ZONE_COLUMNS, races.zone_rows(found)))


@router.get("/bests", response_model=list[schemas.Best])
def bests(site: CurrentSite, days: Days) -> Response:
    """Records of all time and of each season, and critical speed and power."""
    analysis = site.athlete.analysis(**days)
    return as_the_command_writes(records(races.BEST_COLUMNS, races.best_rows(all_bests(analysis) if analysis else {})))


@router.patch("/profile")
def set_profile(site: CurrentSite, values: schemas.ProfileValues) -> schemas.Changes:  # type: ignore[valid-type]
    """Save values about the athlete. If one cannot be used, none is saved."""
    return schemas.Changes(changes=site.athlete.edit(partial(set_values, typed=schemas.as_typed(values))))


@router.post("/profile/{step}")
def undo_or_redo(site: CurrentSite, step: Step) -> schemas.Changes:
    """Take back the last change to the profile or the exclusions, or make it again."""
    return schemas.Changes(changes=confirmed_step(site.home, step, site.athlete.analysis_with))
