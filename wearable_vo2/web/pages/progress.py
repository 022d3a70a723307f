"""Watching a job, and going on to what came of it."""

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse, RedirectResponse, Response

from wearable_vo2.web.failures import wants_json
from wearable_vo2.web.forms import WHOLE_FORM, Form
from wearable_vo2.web.site import CurrentSite, Site
from wearable_vo2.web.wording import for_a_page

router = APIRouter()


@router.get("/jobs/{job_id}")
def show_job(site: CurrentSite, request: Request, job_id: str) -> Response:
    job = site.jobs.find(job_id)
    status = job.status()
    if wants_json(request):
        return JSONResponse(status.model_dump() | {"messages": list(map(for_a_page, status.messages))})
    if status.state == "done":
        return site.go_to(job.kind.shown_at, job.notice)
    problems = {WHOLE_FORM: status.messages[0]} if status.state == "failed" else {}
    return site.page("job.html", Form(problems=problems), kind=job.kind, job=status)


def follow(site: Site, job_id: str) -> Response:
    """The answer to a form that started a job. The script that sent it gets the status there, and a browser a page."""
    return RedirectResponse(f"{site.root}/jobs/{job_id}", 303)
