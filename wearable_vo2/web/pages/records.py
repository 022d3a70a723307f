"""The saved estimates: finding one, adding its measured value, and accepting or rejecting it."""

import re
from functools import partial
from typing import Literal

from fastapi import APIRouter, Response

from wearable_vo2.errors import InputError
from wearable_vo2.moments import parse_day
from wearable_vo2.research.monitoring.intake import add_rows, remove_measured, review
from wearable_vo2.research.monitoring.ledger import PAIRING_DAYS, Status, read_ledger
from wearable_vo2.web.forms import Form, Notice, Posted, problems_shown, refuse_problems
from wearable_vo2.web.saved_estimates import records_in
from wearable_vo2.web.site import CurrentSite, Site
from wearable_vo2.web.work import TO_THE_QUEUE

router = APIRouter(prefix="/records")

Verdict = Literal["accept", "reject"]

_MOST_SHOWN = 25


@router.get("")
def show_records(site: CurrentSite) -> Response:
    return _page(site, site.question)


@router.post("")
def find_records(site: CurrentSite, form: Posted) -> Response:
    """Posted, so that no pseudonym enters the browser's history."""
    return site.ask(form)


@router.post("/measured")
def add_measured(site: CurrentSite, form: Posted) -> Response:
    before = read_ledger(site.home).measured()
    with problems_shown(form, partial(_page, site)):
        form.require("person", "vo2max")
        intake = add_rows([form.texts("person", "vo2max", "date")], home=site.home)
        refuse_problems(intake.problems)
    if not intake.measurements:
        return site.go_to("/records", Notice(["That measured value was already saved."]))
    saved, ledger = f"Saved the measured value for {form.text('person')}.", read_ledger(site.home)
    measured = dict(ledger.measured().items() - before.items())
    entry = next((each for each in ledger.entries if each.number in measured), None)
    if entry is None:
        unpaired = f"It will count once that pseudonym has an estimate within {PAIRING_DAYS} days."
        return site.go_to("/records", Notice([saved, unpaired], tone="caution"))
    said = [saved, f"It is {measured[entry.number]:.1f}, against an estimate of {entry.estimate.vo2max:.1f}."]
    if entry.status == Status.HELD:
        return site.go_to("/records", Notice([*said, "The two count once it is accepted."], link=TO_THE_QUEUE))
    return site.go_to("/records", Notice(said))


@router.post("/measured/remove")
def remove_a_measured_value(site: CurrentSite, form: Posted) -> Response:
    remove_measured(form.text("person"), parse_day(form.text("date")), site.home)
    return site.go_to("/records", Notice([f"Removed the measured value for {form.text('person')}."]))


@router.post("/review/{verdict}")
def settle_in_the_list(site: CurrentSite, verdict: Verdict, form: Posted) -> Response:
    return site.go_to("/records", settle(site, verdict, form))


def settle(site: Site, verdict: Verdict, form: Form) -> Notice:
    """The form names its records, so that accepting all never takes in one that came after the page was shown."""
    numbers = [int(number) for number in re.findall("[0-9]{1,9}", form.text("records"))]
    if not numbers:
        raise InputError("no record was named")
    review(set(numbers), accept=verdict == "accept", home=site.home)
    which = f"{len(numbers):,} records" if numbers[1:] else f"record {numbers[0]}"
    return Notice([f"{verdict.capitalize()}ed {which}."])


def _page(site: Site, form: Form) -> Response:
    records = records_in(read_ledger(site.home), form.text("find"))
    return site.page("records.html", form, records=records, most=_MOST_SHOWN, pairing_days=PAIRING_DAYS)
