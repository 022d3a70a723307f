"""The model dashboard, and its buttons: review, retrain, promote and roll back."""

from fastapi import APIRouter, Response

from wearable_vo2.report.research.clinic import dashboard_context, promotion_caution, rolled_back_to
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.storage import bench_folder
from wearable_vo2.tables.grid import MAX_TABLE_BYTES
from wearable_vo2.web.forms import NOTHING_SENT, Form, Notice, Posted
from wearable_vo2.web.memory import stamps_of
from wearable_vo2.web.pages.progress import follow
from wearable_vo2.web.pages.records import Ruling, settle
from wearable_vo2.web.site import CurrentSite, Site
from wearable_vo2.web.wording import FIELD_LABELS
from wearable_vo2.web.work import start_retraining

router = APIRouter(prefix="/models")


@router.get("")
def show_dashboard(site: CurrentSite) -> Response:
    return dashboard_page(site)


@router.post("/retrain")
def retrain(site: CurrentSite, form: Posted) -> Response:
    trusted = [centre for field, centre in form.typed.items() if field.startswith("trust-")]
    return follow(site, start_retraining(site, trusted).id)


@router.post("/v{number:int}/rollback")
def roll_back(site: CurrentSite, number: int) -> Response:
    """It names the version, so that a second click or a stale page undoes nothing more."""
    now = Registry(site.home).roll_back(only_from=number)
    return site.go_to("/models", Notice([rolled_back_to(now)]))


@router.post("/v{number:int}/promote")
def promote(site: CurrentSite, number: int) -> Response:
    registry = Registry(site.home)
    registry.promote(number)
    caution = promotion_caution(registry.card(number))
    return site.go_to("/models", Notice([f"v{number} is promoted.", caution], tone="caution" if caution else "good"))


@router.post("/queue/{verdict}")
def settle_in_the_queue(site: CurrentSite, verdict: Ruling, form: Posted) -> Response:
    return site.go_to("/models", settle(site, verdict, form)._replace(section="queue"))


def dashboard_page(site: Site, form: Form = NOTHING_SENT) -> Response:
    stored = stamps_of(bench_folder(site.home).rglob("*.json"))
    context = site.dashboard_context.get(stored, lambda: dashboard_context(site.home))
    return site.page("models.html", form, table_limit_bytes=MAX_TABLE_BYTES, labels=FIELD_LABELS, **context)
