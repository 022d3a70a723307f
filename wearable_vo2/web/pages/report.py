"""The athlete's report, and the downloads."""

from datetime import date
from functools import partial

from fastapi import APIRouter, Response

from wearable_vo2.analysis import Analysis
from wearable_vo2.home.profile_edits import set_values
from wearable_vo2.profile_values import VALUES
from wearable_vo2.report.athlete_report import report_context, report_html
from wearable_vo2.report.results import SESSION_COLUMNS, TREND_COLUMNS, session_row, trend_rows
from wearable_vo2.report.team_page import file_stem
from wearable_vo2.web.forms import NOTHING_SENT, Form, Notice, Posted, problems_shown
from wearable_vo2.web.pages.sessions import analysis_of, session_url
from wearable_vo2.web.pages.upload import upload_page
from wearable_vo2.web.site import CurrentSite, Site, csv_download, download

router = APIRouter()


@router.get("/")
def show_report(site: CurrentSite) -> Response:
    return _page(site)


@router.post("/missing")
def save_missing_values(site: CurrentSite, form: Posted) -> Response:
    """Those without which there is no estimate, asked for on the report itself."""
    typed = {key: form.text(key) for key in VALUES if key in form.typed}
    with problems_shown(form, partial(_page, site)):
        form.require(*([key for key in typed if key != "weight"] or typed))  # only rides need a weight
        said = site.athlete.edit(partial(set_values, typed=typed))
    return site.go_to("/", Notice(said))


@router.get("/download/trend.csv")
def download_trend(site: CurrentSite) -> Response:
    return csv_download(_file_name(site, "trend.csv"), TREND_COLUMNS, trend_rows(analysis_of(site)))


@router.get("/download/sessions.csv")
def download_sessions(site: CurrentSite) -> Response:
    return csv_download(
        _file_name(site, "sessions.csv"),
        SESSION_COLUMNS,
        map(partial(session_row, shared=True), analysis_of(site).sessions),
    )


@router.get("/download/report.html")
def download_report(site: CurrentSite) -> Response:
    analysis = analysis_of(site)
    if site.is_demo:
        analysis = analysis._replace(cautions=("These data are simulated.", *analysis.cautions))
    return download(_file_name(site, "report.html"), report_html(analysis, name=site.athlete.name), "text/html")


def _file_name(site: Site, ending: str) -> str:
    return f"{file_stem(site.athlete.member) if site.athlete.member else 'vo2max'}-{ending}"


def _page(site: Site, form: Form = NOTHING_SENT) -> Response:
    analysis = site.athlete.analysis()
    if analysis is None:
        return upload_page(site, is_first=True)
    return site.page("home.html", form, values=VALUES, **_report(site, analysis))


def _report(site: Site, analysis: Analysis) -> dict[str, object]:
    """The kept values hold their analysis, so no later one can have its id."""
    today, url = date.today(), partial(session_url, site.root)
    return site.report_context.get(
        (id(analysis), today), lambda: report_context(analysis, today, url, site.athlete.name)
    )
