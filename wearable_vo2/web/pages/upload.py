"""Adding workouts, and the history of what was added."""

from typing import Literal

from fastapi import APIRouter, Request, Response

from wearable_vo2.errors import InputError
from wearable_vo2.intake.history import preview, switch, sync_history
from wearable_vo2.report import sync_words
from wearable_vo2.web.forms import NOTHING_SENT, Form, Notice, problems_shown
from wearable_vo2.web.pages.progress import follow
from wearable_vo2.web.site import CurrentSite, Site
from wearable_vo2.web.uploads import receive, start_sync

SyncAction = Literal["undo", "restore"]

router = APIRouter()


@router.get("/upload")
def show_upload(site: CurrentSite) -> Response:
    return upload_page(site)


@router.post("/upload")
async def upload_workouts(site: CurrentSite, request: Request) -> Response:
    with problems_shown(Form("/upload"), lambda form: upload_page(site, form)):
        upload = await receive(request, site.home)
    return follow(site, start_sync(site, upload).id)


@router.get("/upload/{number}/{action}")
def ask_first(site: CurrentSite, number: int, action: SyncAction) -> Response:
    try:
        planned = preview(number, site.home, restores=action == "restore")
    except InputError as error:
        return _refused(site, error)
    return site.page("sync.html", planned=planned, action=f"/upload/{number}/{action}", say=sync_words)


@router.post("/upload/{number}/{action}")
def take_back_or_restore(site: CurrentSite, number: int, action: SyncAction) -> Response:
    try:
        done = switch(number, site.home, restores=action == "restore")
    except InputError as error:
        return _refused(site, error)
    link = ("/", "See the trend") if done.restores else (f"/upload/{number}/restore", "Restore it")
    return site.go_to("/upload", Notice([sync_words.outcome(done)], link=link))


def upload_page(site: Site, form: Form = NOTHING_SENT, *, is_first: bool = False) -> Response:
    return site.page("upload.html", form, is_first=is_first, syncs=sync_history(site.home)[::-1], say=sync_words)


def _refused(site: Site, error: InputError) -> Response:
    """As when a button is pressed twice, or on a page that a command has outdated."""
    if error.code not in ("already_so", "no_such_sync"):
        raise error
    return site.go_to("/upload", Notice([f"Nothing changed: {error}."], tone="caution"))
