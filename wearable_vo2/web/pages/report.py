"""The athlete's report, each session's explanation, and the downloads."""

from datetime import date
from functools import partial

from fastapi import APIRouter, HTTPException, Response

from wearable_vo2.analysis import Analysis, Session
from wearable_vo2.home.profile_edits import set_values
from wearable_vo2.insights.explanation import explain_sessions
from wearable_vo2.insights.naming import NamedWorkout, as_synced
from wearable_vo2.report.athlete_report import report_context, report_html
from wearable_vo2.report.explanation_page import explanation_context
from wearable_vo2.report.results import SESSION_COLUMNS, TREND_COLUMNS, session_row, trend_rows
from wearable_vo2.report.team_page import file_stem
from wearable_vo2.web.forms import NOTHING_SENT, Form, Notice, Posted, problems_shown
from wearable_vo2.web.pages.upload import upload_page
from wearable_vo2.web.site import CurrentSite, Site, csv_download, download

router = APIRouter()


@router.get("/")
def show_report(site: CurrentSite) -> Response:
    return _page(site)


@router.post("/missing")
def save_missing_values(site: CurrentSite, form: Posted) -> Response:
    """Those without which there is no estimate, asked for on the report itself."""
    typed = form.texts("sex", "age", "weight")
    with problems_shown(form, partial(_page, site)):
        form.require(*filter(form.typed.__contains__, typed))
        said = site.athlete.edit(partial(set_values, typed=typed))
    return site.go_to("/", Notice(said))


@router.get("/sessions")
def show_sessions(site: CurrentSite) -> Response:
    return site.page("sessions.html", **_report(site, _analysis(site)))


@router.get("/sessions/{start_unix_s:int}")
def show_session(site: CurrentSite, start_unix_s: int) -> Response:
    analysis = _analysis(site)
    explanation = explain_sessions(analysis, _starting_at(start_unix_s, analysis))
    return site.page("session.html", **explanation_context(explanation, partial(_session_url, site.root)))


@router.post("/sessions/{start_unix_s:int}/exclude")
def exclude_session(site: CurrentSite, start_unix_s: int, form: Posted) -> Response:
    said = site.athlete.exclude(_workout(site, start_unix_s), form.text("note"))
    return site.go_to("/", Notice(said, link=(f"/sessions/{start_unix_s}", "Back to that workout")))


@router.post("/sessions/{start_unix_s:int}/include")
def include_session(site: CurrentSite, start_unix_s: int) -> Response:
    said = site.athlete.include(_workout(site, start_unix_s))
    return site.go_to("/", Notice(said, link=(f"/sessions/{start_unix_s}", "Back to that workout")))


@router.get("/download/trend.csv")
def download_trend(site: CurrentSite) -> Response:
    return csv_download(_file_name(site, "trend.csv"), TREND_COLUMNS, trend_rows(_analysis(site)))


@router.get("/download/sessions.csv")
def download_sessions(site: CurrentSite) -> Response:
    return csv_download(
        _file_name(site, "sessions.csv"),
        SESSION_COLUMNS,
        map(partial(session_row, shared=True), _analysis(site).sessions),
    )


@router.get("/download/report.html")
def download_report(site: CurrentSite) -> Response:
    analysis = _analysis(site)
    if site.is_demo:
        analysis = analysis._replace(cautions=("These data are simulated.", *analysis.cautions))
    return download(_file_name(site, "report.html"), report_html(analysis, name=site.athlete.name), "text/html")


def _file_name(site: Site, ending: str) -> str:
    return f"{file_stem(site.athlete.member) if site.athlete.member else 'vo2max'}-{ending}"


def _page(site: Site, form: Form = NOTHING_SENT) -> Response:
    analysis = site.athlete.analysis()
    if analysis is None:
        return upload_page(site, is_first=True)
    return site.page("home.html", form, **_report(site, analysis))


def _analysis(site: Site) -> Analysis:
    if analysis := site.athlete.analysis():
        return analysis
    raise HTTPException(404, "there are no workouts yet")


def _report(site: Site, analysis: Analysis) -> dict[str, object]:
    """The kept values hold their analysis, so no later one can have its id."""
    today, url = date.today(), partial(_session_url, site.root)
    return site.report_context.get(
        (id(analysis), today), lambda: report_context(analysis, today, url, site.athlete.name)
    )


def _session_url(root: str, session: Session) -> str | None:
    """By its start, which stays the same when other workouts are added. Copies of one workout share a page."""
    return f"{root}/sessions/{abs(round(session.summary.start_unix_s))}" if session.summary else None


def _starting_at(start_unix_s: int, analysis: Analysis) -> list[Session]:
    if found := [each for each in analysis.sessions if _session_url("", each) == f"/sessions/{start_unix_s}"]:
        return found
    raise HTTPException(404, "no workout starts at that time")


def _workout(site: Site, start_unix_s: int) -> NamedWorkout:
    copies = _starting_at(start_unix_s, _analysis(site))
    return as_synced(next(copy.start for copy in copies if copy.start), copies)
