"""What the routes of one home share while the app runs, and the answers that they give."""

import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple
from urllib.parse import quote

import jinja2
from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from wearable_vo2.report import html, words
from wearable_vo2.report.cells import Row
from wearable_vo2.report.tabular import write_rows
from wearable_vo2.web import limits
from wearable_vo2.web.athlete import Athlete
from wearable_vo2.web.forms import NOTHING_SENT, Form, Notice
from wearable_vo2.web.jobs import Jobs
from wearable_vo2.web.memory import Latest, Recent
from wearable_vo2.web.wording import for_a_page

ASSETS_URL = "/static"

_HERE = Path(__file__).parent
_HELPERS = {"limits": limits, "words": words, "sentence": words.sentence, "for_a_page": for_a_page}
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}


class Site(NamedTuple):
    """Routes and forms name paths within the home. `root` comes before each of them in an address."""

    home: Path
    is_demo: bool
    athlete: Athlete
    jobs: Jobs
    notices: Recent[Notice]
    questions: Recent[Form]
    report_context: Latest[dict[str, object]]
    dashboard_context: Latest[dict[str, object]]
    team: str = ""  # its name, where the app serves one
    root: str = ""  # "/athletes/KEY" for one of its athletes
    # The rest are of one request.
    notice: Notice | None = None
    question: Form = NOTHING_SENT
    was_posted: bool = False

    def page(self, name: str, form: Form = NOTHING_SENT, /, **context: object) -> HTMLResponse:
        shared = _HELPERS | {"site": self, "root": self.root, "form": form}
        return HTMLResponse(template(name).render(shared | context), 422 if form.problems else 200)

    def go_to(self, path: str, notice: Notice) -> RedirectResponse:
        """The answer to a form that changed something, so that reloading the next page does not send it again."""
        section = f"#{notice.section}" if notice.section else ""
        query = f"{'&' if '?' in path else '?'}notice={self.notices.keep(notice)}"
        return RedirectResponse(f"{self.root}{path}{query}{section}", 303)

    def ask(self, question: Form) -> RedirectResponse:
        """The answer to a form that changes nothing, at an address that the Back button can return to."""
        return RedirectResponse(f"{self.root}{question.name}?question={self.questions.keep(question)}", 303)


def new_site(home: Path, athlete: Athlete, *, is_demo: bool = False) -> Site:
    return Site(home, is_demo, athlete, Jobs(), Recent(), Recent(), Latest(), Latest())


def site_of(request: Request) -> Site:
    """That of the athlete whom the address names, if it names one."""
    site: Site = getattr(request.state, "site", request.app.state.site)
    return site._replace(
        notice=site.notices.find(request.query_params.get("notice", "")),
        question=site.questions.find(request.query_params.get("question", "")) or NOTHING_SENT,
        was_posted=request.method == "POST",
    )


CurrentSite = Annotated[Site, Depends(site_of)]


def template(name: str, *, self_contained: bool = False) -> jinja2.Template:
    """The app's `base.html` takes the place of the report's, which it extends as `templates/base.html`."""
    folders = (_HERE / "templates", Path(html.__file__).parent)
    return html.environment(*folders, assets_url=None if self_contained else ASSETS_URL).get_template(name)


def download(name: str, text: str, media_type: str) -> Response:
    named = f'filename="{name}"' if quote(name) == name else f"filename*=utf-8''{quote(name)}"
    return Response(text, media_type=media_type, headers={"Content-Disposition": f"attachment; {named}"})


def csv_download(name: str, columns: Sequence[str], rows: Iterable[Row]) -> Response:
    """Excel reads a file as UTF-8 only if it begins with a byte-order mark."""
    write_rows(columns, rows, "csv", out := io.StringIO())
    text = out.getvalue()
    return download(name, text if text.isascii() else f"\N{BYTE ORDER MARK}{text}", "text/csv")


class Assets(StaticFiles):
    """Serves a fixed list of files by name, so that no request is read as a path."""

    def __init__(self) -> None:
        super().__init__()
        self._files = html.assets() | {file.name: file for file in (_HERE / "static").iterdir()}

    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        file = self._files.get(path)
        return (str(file), file.stat()) if file and file.suffix in _MEDIA_TYPES else ("", None)

    async def get_response(self, path: str, scope: Scope) -> Response:
        """Starlette would ask the system for the type, and Windows' registry often calls a script plain text."""
        response = await super().get_response(path, scope)
        response.headers["Content-Type"] = f"{_MEDIA_TYPES[Path(path).suffix]}; charset=utf-8"
        return response
