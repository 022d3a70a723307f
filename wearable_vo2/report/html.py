"""Pages from templates: one self-contained file, or a page of the web app that links the same assets.

A template extends `base.html` and draws a chart with the `chart` macro of `parts.html`, from a plotly figure given as
a plain dict. In a figure, None is a gap, a colour may be a variable of the stylesheet such as "var(--running)", and
every string but a `hovertemplate` is shown as plain text.
"""

import base64
import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from wearable_vo2.report.cells import printable

Figure = dict[str, Any]

_HERE = Path(__file__).parent
_SHARED_POLICY = "default-src 'none'; base-uri 'none'; img-src data:"
# plotly writes styles into the page, so those cannot be listed in advance.
LINKED_POLICY = (
    f"{_SHARED_POLICY}; style-src 'self' 'unsafe-inline'; script-src 'self'; connect-src 'self'; form-action 'self'"
)


@cache
def assets() -> dict[str, Path]:
    """The files that pages need, by name. plotly's script is found without importing plotly, which is slow."""
    plotly = find_spec("plotly")
    if plotly is None or plotly.origin is None:
        raise ModuleNotFoundError("No module named 'plotly'")
    files = [Path(plotly.origin).parent / "package_data" / "plotly.min.js", *(_HERE / "static").iterdir()]
    return {file.name: file for file in files}


@cache
def environment(*template_folders: Path, assets_url: str | None = None) -> jinja2.Environment:
    """Templates that escape every value. Those in `template_folders` come before the report's own.

    Pages link `assets()` under `assets_url` if one is given, and hold them otherwise.
    """
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*template_folders, _HERE / "templates", _HERE / "research" / "templates"]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.policies["json.dumps_kwargs"] = {"allow_nan": False, "separators": (",", ":"), "default": _plain}
    pages.globals.update(assets_url=assets_url, asset_text=_asset_text, linked_policy=LINKED_POLICY, policy=_policy)
    pages.globals["chart_script"] = None
    return pages


def render(template: str, /, **context: object) -> str:
    """One page that the browser will not let use the network.

    It needs no other file, unless the context's `chart_script` is the relative URL of a copy of plotly's script.
    """
    return environment().get_template(template).render(context)


@cache
def _asset_text(name: str) -> Markup:
    return Markup(assets()[name].read_text(encoding="utf-8"))


@cache
def _policy(links_a_script: bool) -> str:
    """Only the product's own scripts may run, known by their hashes or by lying beside the page."""
    digests = (hashlib.sha256(_asset_text(name).encode()).digest() for name in sorted(assets()) if name.endswith(".js"))
    scripts = " ".join(f"'sha256-{base64.b64encode(digest).decode()}'" for digest in digests)
    if links_a_script:
        scripts += " 'self' file:"
    return f"{_SHARED_POLICY}; style-src 'unsafe-inline'; script-src {scripts}; form-action 'none'"


def _shown(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return " ".join(map(printable, value.split("\n")))
    return "" if value is None else value


def _plain(value: Any) -> object:
    """Dates and numpy's arrays and numbers, as JSON has them."""
    return value.isoformat() if hasattr(value, "isoformat") else value.tolist()
