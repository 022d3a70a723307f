"""The ledger: finding records, adding a measured value, reviewing, taking back and erasing."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Literal

from fastapi import APIRouter, Response

from wearable_vo2.errors import InputError
from wearable_vo2.insights.selection import Page, page_of
from wearable_vo2.moments import parse_day
from wearable_vo2.report.research import records as worded
from wearable_vo2.research.monitoring import amendments
from wearable_vo2.research.monitoring.clerk import Receipt
from wearable_vo2.research.monitoring.intake import add_form
from wearable_vo2.research.monitoring.ledger import PAIRING_DAYS, Ledger, Status, read_ledger
from wearable_vo2.web.forms import NOTHING_SENT, Form, Notice, Posted, problems_shown, refuse_problems
from wearable_vo2.web.site import CurrentSite, Site
from wearable_vo2.web.work import TO_THE_QUEUE

router = APIRouter(prefix="/records")

Ruling = Literal["accept", "reject"]

_PAGE_SIZE = 25
_SEARCH_FIELDS = ("find", "centre", "since", "until", "status")
_LISTS = ("estimates", "tests", "history")  # each has a page number of its own


@router.get("")
def show_records(site: CurrentSite) -> Response:
    return _page(site, site.question)


@router.post("")
def find_records(site: CurrentSite, form: Posted) -> Response:
    """Posted, so that no pseudonym enters the browser's history."""
    with problems_shown(form, partial(_page, site)):
        _search(form)
    return site.ask(form)


@router.post("/measured")
def add_measured(site: CurrentSite, form: Posted) -> Response:
    before, receipt = read_ledger(site.home).measured, Receipt()
    with problems_shown(form, lambda refused: _page(site, refused, has_conflict=bool(receipt.conflicts))):
        form.require("person", "vo2max")
        receipt = add_form(form.texts("person", "vo2max", "date"), None, site.home, correct="correct" in form.typed)
        refuse_problems(receipt.problems)
    if not receipt.measurements:
        return site.go_to("/records", Notice(["That measured value was already saved."]))
    said, ledger = [f"Saved the measured value for {form.text('person')}."], read_ledger(site.home)
    measured = dict(ledger.measured.items() - before.items())
    saved = next((each for each in ledger.estimates if each.number in measured), None)
    if saved is None:
        said.append(f"It will count once that pseudonym has an estimate within {PAIRING_DAYS} days.")
        return site.go_to("/records", Notice(said, receipt.corrections, "caution"))
    said.append(f"It is {measured[saved.number]:.1f}, against an estimate of {saved.estimate.vo2max:.1f}.")
    if saved.status != Status.HELD:
        return site.go_to("/records", Notice(said, receipt.corrections))
    said.append("The two count once it is accepted.")
    return site.go_to("/records", Notice(said, receipt.corrections, link=TO_THE_QUEUE))


@router.post("/measured/remove")
def remove_a_measured_value(site: CurrentSite, form: Posted) -> Response:
    person = form.text("person")
    _, vo2max = amendments.remove_measured(person, parse_day(form.text("date")), site.home, form.text("sport"))
    said = f"Removed the measured {vo2max:.1f} for {person}. The history can undo this."
    return site.go_to("/records", Notice([said]))


@router.post("/review/{verdict}")
def settle_in_the_list(site: CurrentSite, verdict: Ruling, form: Posted) -> Response:
    """It returns to the search and the page that it came from."""
    notice = settle(site, verdict, form)
    question = site.questions.keep(Form("/records", form.texts(*_SEARCH_FIELDS, *_LISTS)))
    return site.go_to(f"/records?question={question}", notice)


@router.post("/history/{addition:int}/undo")
def take_back(site: CurrentSite, addition: int) -> Response:
    contents = worded.contents_in_words(amendments.take_back(addition, site.home))
    return site.go_to("/records", Notice([f"Took back {contents}. The history can restore it."]))


@router.post("/history/{addition:int}/restore")
def restore(site: CurrentSite, addition: int) -> Response:
    contents = worded.contents_in_words(amendments.restore(addition, site.home))
    return site.go_to("/records", Notice([f"Restored {contents}."]))


@router.post("/erase")
def erase(site: CurrentSite, form: Posted) -> Response:
    """The first time, it only says what would go."""
    with problems_shown(form, partial(_page, site), "person"):
        form.require("person")
        traces = amendments.traces_of(form.text("person"), site.home)
    if "confirmed" not in form.typed:
        return site.page("erase.html", traces=traces, in_words=worded.traces_in_words(traces))
    erased = worded.traces_in_words(amendments.erase(traces.person, site.home))
    return site.go_to("/records", Notice([f"Erased {erased}."]))


def settle(site: Site, verdict: Ruling, form: Form) -> Notice:
    """The form names its records, so that settling all never touches one that came after the page was shown."""
    named = form.text("records") or " ".join(field for field in form.typed if field.startswith("record-"))
    if not (numbers := [int(number) for number in re.findall("[0-9]{1,9}", named)]):
        return Notice(["No record was ticked, so nothing changed."], tone="caution")
    amendments.review(numbers, accept=verdict == "accept", home=site.home)
    which = f"{len(numbers):,} records" if len(numbers) > 1 else f"record {numbers[0]}"
    return Notice([f"{verdict.capitalize()}ed {which}."])


def _search(form: Form) -> amendments.Search:
    days = {}
    for field in ("since", "until"):
        try:
            days[field] = parse_day(form.text(field)) if form.text(field) else None
        except InputError as error:
            raise InputError(str(error), error.code, field) from None
    return amendments.Search(form.text("find"), form.text("centre"), days["since"], days["until"], in_part=True)


def _page(site: Site, form: Form, *, has_conflict: bool = False) -> Response:
    ledger = read_ledger(site.home)
    asked = form if form.name == "/records" and not form.problems else NOTHING_SENT
    search, status = _search(asked), asked.text("status")
    listed = ledger.live(ledger.all_estimates) if status == "superseded" else ledger.estimates
    estimates = search.among(saved for saved in listed if status in ("", ledger.status_of(saved)))
    centres = sorted({"", *(saved.record.text("centre") for saved in ledger.estimates)})
    lists: dict[str, Sequence[object]] = {
        "estimates": estimates,
        "tests": search.among(ledger.tests),
        "history": amendments.history(ledger)[::-1],
    }
    return site.page(
        "records.html",
        form,
        ledger=ledger,
        pages={name: _paged(rows, asked.text(name)) for name, rows in lists.items()},
        found=estimates,
        search=asked.texts(*_SEARCH_FIELDS),
        centres={centre: centre or "Any" for centre in centres},
        waiting=_waiting_for_a_test(ledger),
        has_conflict=has_conflict,
        worded=worded,
        pairing_days=PAIRING_DAYS,
    )


def _waiting_for_a_test(ledger: Ledger) -> list[str]:
    people = (saved.record.person for saved in reversed(ledger.estimates) if saved.number not in ledger.measured)
    return list(dict.fromkeys(people))[:_PAGE_SIZE]


def _paged(rows: Sequence[object], wanted: str) -> Page[object]:
    return page_of(rows, int(wanted) if re.fullmatch("[1-9][0-9]{0,8}", wanted) else 1, _PAGE_SIZE)
