"""The list of workouts, each one's explanation, and leaving them out or letting them in."""

import zlib
from collections.abc import Sequence
from functools import partial
from typing import Literal

from fastapi import APIRouter, HTTPException, Response

from wearable_vo2.analysis import Analysis, Session
from wearable_vo2.editing import choose_all
from wearable_vo2.errors import InputError
from wearable_vo2.insights.explanation import explain_sessions
from wearable_vo2.insights.remedies import remedy
from wearable_vo2.insights.selection import SessionFilter, choices, page_of
from wearable_vo2.naming import as_synced, workouts_of
from wearable_vo2.report import words
from wearable_vo2.report.explanation_page import explanation_context
from wearable_vo2.settings import leaves_out
from wearable_vo2.web.forms import Form, Notice, Posted, problems_shown
from wearable_vo2.web.site import CurrentSite, Site

router = APIRouter(prefix="/sessions")

Action = Literal["exclude", "include"]


@router.get("")
def show_sessions(site: CurrentSite, page: int = 1, verdict: str = "") -> Response:
    return _page(site, site.question if site.question.typed else Form(router.prefix, {"verdict": verdict}), page)


@router.post("")
def filter_sessions(site: CurrentSite, form: Posted) -> Response:
    """Posted, so that no workout's name enters the browser's history."""
    with problems_shown(form, partial(_page, site)):
        SessionFilter.parse(form.typed)
    return site.ask(form)


@router.post("/matching/{action}")
def choose_matching(site: CurrentSite, action: Action, form: Posted) -> Response:
    """Only those that the page listed, and never one that came after it was shown."""
    chosen, sessions = SessionFilter.parse(form.typed), site.athlete.sessions()
    if not any(chosen):
        raise InputError("choose a filter first")
    if form.text("listed") == _fingerprint(chosen.select(sessions)):
        counts, note = action == "include", form.text("note")
        notice = Notice(
            site.athlete.edit(partial(choose_all, sessions=sessions, chosen=chosen, counts=counts, note=note))
        )
    else:
        notice = Notice(["Nothing was changed, since other workouts match now. Here they are."], tone="caution")
    question = site.questions.keep(Form(router.prefix, form.texts(*SessionFilter._fields)))
    return site.go_to(f"/sessions?question={question}", notice)


@router.get("/{start_unix_s:int}")
def show_session(site: CurrentSite, start_unix_s: int) -> Response:
    analysis = analysis_of(site)
    context = explanation_context(
        explain_sessions(analysis, _starting_at(start_unix_s, analysis)), partial(session_url, site.root)
    )
    return site.page("session.html", may_be_overruled=may_be_overruled, **context)


@router.post("/{start_unix_s:int}/{action}")
def choose_session(site: CurrentSite, start_unix_s: int, action: Action, form: Posted) -> Response:
    copies = _starting_at(start_unix_s, analysis_of(site))
    workout = as_synced(next(copy.start for copy in copies if copy.start), copies)
    said = site.athlete.choose(
        workout, counts=action == "include", note=form.text("note"), overrules=bool(form.text("overrule"))
    )
    return site.go_to("/", Notice(said, link=(f"/sessions/{start_unix_s}", "Back to that workout")))


def analysis_of(site: Site) -> Analysis:
    if analysis := site.athlete.analysis():
        return analysis
    raise HTTPException(404, "there are no workouts yet")


def session_url(root: str, session: Session) -> str | None:
    """By its start, which stays the same when other workouts are added. Copies of one workout share a page."""
    return f"{root}/sessions/{abs(round(session.summary.start_unix_s))}" if session.summary else None


def may_be_overruled(session: Session) -> bool:
    return session.rejection is not None and session.rejection.can_be_overruled


def _starting_at(start_unix_s: int, analysis: Analysis) -> list[Session]:
    if found := [each for each in analysis.sessions if session_url("", each) == f"/sessions/{start_unix_s}"]:
        return found
    raise HTTPException(404, "no workout starts at that time")


def _page(site: Site, form: Form, number: int = 1) -> Response:
    analysis = site.athlete.analysis()
    if analysis is None:
        return site.page("sessions.html", form, analysis=None)
    chosen = SessionFilter() if form.problems else SessionFilter.parse(form.typed)
    found = chosen.select(analysis.sessions)
    newest_first = [*(each for each in reversed(found) if each.start), *(each for each in found if not each.start)]
    workouts = workouts_of([each for each in found if not each.duplicate_of]) if any(chosen) else []
    decide = analysis.settings.decider()
    kept_in = [each for each in workouts if not leaves_out(decide(each.start, each.elapsed_s))]
    overruled = [each for each in kept_in if chosen.verdict and each.can_be_overruled]
    return site.page(
        "sessions.html",
        form,
        analysis=analysis,
        display=words.Display.of(analysis.settings.units),
        remedy=remedy,
        session_url=partial(session_url, site.root),
        choices=choices(analysis.sessions),
        is_filtered=any(chosen),
        page=page_of(newest_first, number),
        question=site.questions.keep(form) if any(chosen) else "",
        matching=form.texts(*SessionFilter._fields) | {"listed": _fingerprint(found) if any(chosen) else ""},
        to_exclude=len(kept_in),
        to_include=len(workouts) - len(kept_in) + len(overruled),
        to_overrule=len(overruled),
        skipped=sum(session.summary is None for session in analysis.sessions),
    )


def _fingerprint(sessions: Sequence[Session]) -> str:
    return str(zlib.crc32(repr([session.summary and session.summary.start_unix_s for session in sessions]).encode()))
