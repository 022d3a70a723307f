"""The app, put together."""

from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from types import ModuleType
from typing import Any

from fastapi import Depends, FastAPI, Security
from fastapi.security import HTTPBearer

from wearable_vo2.tables.grid import MAX_TABLE_BYTES
from wearable_vo2.team.overview import Terms
from wearable_vo2.web import team
from wearable_vo2.web.api import bench, syncs, workouts
from wearable_vo2.web.athlete import Athlete
from wearable_vo2.web.failures import Failure, handle_failures
from wearable_vo2.web.guard import Access, Guard
from wearable_vo2.web.limits import MAX_BODY_BYTES, MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES, size_in_words
from wearable_vo2.web.pages import calculator, models, profile, progress, records, report, sessions, tables, upload
from wearable_vo2.web.site import ASSETS_URL, Assets, Site, new_site
from wearable_vo2.web.uploads import discard_abandoned

_AS_SHIPPED = Terms()
_ATHLETES_PAGES = (report, sessions, upload, profile, progress)
_ATHLETES_API = (syncs, workouts)
_LARGER_BODIES = {
    **dict.fromkeys(("/upload", "/api/upload"), MAX_UPLOAD_BYTES),
    **dict.fromkeys(("/models/train", "/models/monitor"), MAX_TABLE_BYTES),
}
_SUMMARY = (
    "VO2max in ml/kg/min, from workouts or from a few measures. A wellness estimate, not a medical device. "
    f"A JSON body may hold {size_in_words(MAX_BODY_BYTES)}, "
    f"and an upload {size_in_words(MAX_UPLOAD_BYTES)} in {MAX_UPLOAD_FILES:,} files."
)

# The guard checks the token. This only describes it.
_TOKEN = Security(HTTPBearer(auto_error=False, description="From the link that `wearable-vo2 serve` prints."))

_CAUSES: dict[int | str, str] = {
    401: "The token is missing or wrong.",
    403: "The Host or Origin header is foreign.",
    413: "The body is past its limit.",
    422: "The input cannot be used.",
    "4XX": "Any other refusal.",
    507: "The home folder cannot be read or written.",
}
_FAILURES = {status: {"model": Failure, "description": cause} for status, cause in _CAUSES.items()}


def create_app(home: Path, access: Access, terms: Terms = _AS_SHIPPED, *, is_demo: bool = False) -> FastAPI:
    """For one athlete, and a clinic."""
    discard_abandoned(home)
    site = new_site(home, Athlete(home, terms), is_demo=is_demo)
    app = _app(site, access, site.jobs.stop)
    _add_routes(app, [*_ATHLETES_PAGES, calculator, records, models, tables], [*_ATHLETES_API, bench])
    return app


def create_team_app(folder: Path, access: Access, terms: Terms = _AS_SHIPPED, *, roster: Path | None = None) -> FastAPI:
    """Each athlete's pages and API lie under an address of their own. None reaches the coach's home."""
    sites = team.TeamSites(folder, roster, terms)
    app = _app(sites.site, access, sites.stop)
    app.state.team = sites
    app.include_router(team.pages, include_in_schema=False)
    app.include_router(team.api, prefix="/api", dependencies=[_TOKEN], responses=_FAILURES)
    _add_routes(app, _ATHLETES_PAGES, _ATHLETES_API, "/athletes/{key}", [Depends(team.enter_athlete)])
    return app


def _app(site: Site, access: Access, stop_jobs: Callable[[], None]) -> FastAPI:
    app = FastAPI(
        title="wearable-vo2",
        version=version("wearable-vo2"),
        description=_SUMMARY,
        generate_unique_id_function=lambda route: route.name,
        docs_url=None,  # both of FastAPI's viewers load their scripts from elsewhere
        redoc_url=None,
    )
    app.state.site, app.state.stop_jobs = site, stop_jobs
    app.mount(ASSETS_URL, Assets())
    handle_failures(app)
    app.add_middleware(Guard, access=access, larger_bodies=_LARGER_BODIES)
    return app


def _add_routes(
    app: FastAPI, pages: Sequence[ModuleType], areas: Sequence[ModuleType], root: str = "", first: Sequence[Any] = ()
) -> None:
    for page in pages:
        app.include_router(page.router, prefix=root, dependencies=first, include_in_schema=False)
    for area in areas:
        app.include_router(area.router, prefix=f"{root}/api", dependencies=[_TOKEN, *first], responses=_FAILURES)
