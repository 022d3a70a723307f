"""Uploads, and the history of syncs."""

import asyncio
from datetime import date, datetime

from fastapi import APIRouter, HTTPException, Request
from pydantic import BaseModel, Field

from wearable_vo2.errors import InputError
from wearable_vo2.home.synced import State, SyncedBy
from wearable_vo2.intake.history import preview, switch, sync_history
from wearable_vo2.report import sync_words
from wearable_vo2.web.site import CurrentSite, Site
from wearable_vo2.web.uploads import receive, start_sync

router = APIRouter(tags=["athlete"])

_FILES = {"type": "array", "minItems": 1, "items": {"type": "string", "format": "binary"}}
_MULTIPART = {"schema": {"type": "object", "required": ["files"], "properties": {"files": _FILES}}}
_STATUSES = {"no_such_sync": 404, "already_so": 409}


class SyncRecord(BaseModel):
    number: int
    state: State
    when: datetime | None
    by: SyncedBy
    paths: list[str]
    workouts: int = Field(description="Those that were new at the time.")
    first_day: date | None
    last_day: date | None
    new_facts: int
    doubt: str = Field(description="Why it was held back as someone else's.")


class Uploaded(BaseModel):
    new: int
    known: int
    skipped: int
    new_facts: int = Field(description="Profile values found beside the workouts, such as a day's weight.")
    notes: list[str]
    skipped_files: list[str] = Field(description="Each with its cause.")
    number: int | None = Field(description="In the history of syncs; null if it only repeats one.")
    held: list[SyncRecord] = Field(description="What seems to be someone else's, and counts only once it is restored.")


class Switched(BaseModel):
    number: int
    workouts: int = Field(description="Those that go, or come back.")
    facts: int
    message: str


@router.post(
    "/upload", openapi_extra={"requestBody": {"required": True, "content": {"multipart/form-data": _MULTIPART}}}
)
async def upload(site: CurrentSite, request: Request) -> Uploaded:
    """Store workout files or export zips, as `sync` does. A folder's files may carry their paths as names."""
    job = start_sync(site, await receive(request, site.home))
    job.is_told = True
    return Uploaded.model_validate(await asyncio.wrap_future(job.future), from_attributes=True)


@router.get("/syncs")
def syncs(site: CurrentSite) -> list[SyncRecord]:
    """Each sync and upload, the oldest first."""
    return [SyncRecord(**sync._asdict()) for sync in sync_history(site.home)]


@router.post("/syncs/{number}/undo")
def take_back(site: CurrentSite, number: int, dry_run: bool = False) -> Switched:
    """Take a sync back. What another sync also brought stays. `dry_run` only says what would go."""
    return _switched(site, number, restores=False, dry_run=dry_run)


@router.post("/syncs/{number}/restore")
def restore(site: CurrentSite, number: int, dry_run: bool = False) -> Switched:
    """Let a sync count that was taken back, or held back as someone else's."""
    return _switched(site, number, restores=True, dry_run=dry_run)


def _switched(site: Site, number: int, *, restores: bool, dry_run: bool) -> Switched:
    act, say = (preview, sync_words.plan) if dry_run else (switch, sync_words.outcome)
    try:
        done = act(number, site.home, restores=restores)
    except InputError as error:
        raise HTTPException(_STATUSES[error.code], str(error)) if error.code in _STATUSES else error from None
    return Switched(number=number, workouts=done.effect.workouts, facts=done.effect.facts, message=say(done))
