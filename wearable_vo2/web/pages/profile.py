"""The saved profile: values, lab tests, races, sensor changes and what is left out."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial

from fastapi import APIRouter, Response

from wearable_vo2.analysis import Analysis
from wearable_vo2.editing import Edit, confirmed_step
from wearable_vo2.errors import InputError
from wearable_vo2.home import exclusions, profile_edits
from wearable_vo2.home.profile_draft import Draft, Step, revision, settings_after
from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.home.profile_listing import decision_in_words, decisions, differences, saved_lines
from wearable_vo2.home.profile_tables import LAB_TEST, RACE, SENSOR_CHANGE, units_spelt_out
from wearable_vo2.measures import DISTANCE
from wearable_vo2.moments import parse_day
from wearable_vo2.profile_values import VALUES, Parsers, parse_fields, time_zones
from wearable_vo2.report.results import origin_in_words, profile_lines, value_in_words
from wearable_vo2.settings import Settings, leaves_out
from wearable_vo2.sports import SPORTS
from wearable_vo2.web.forms import NOTHING_SENT, Form, Notice, Posted, problems_shown
from wearable_vo2.web.site import CurrentSite, Site

router = APIRouter(prefix="/profile")

_UNDATED = {key: value for key, value in VALUES.items() if value.kind in ("fixed", "preference")}
_DATED = {key: value for key, value in VALUES.items() if value.takes_date}
_UNIT_NAMES = {
    key: {"metric": value.measure.unit, "imperial": value.measure.unit_in("imperial")}
    for key, value in VALUES.items()
    if value.measure
}
_time_zones = cache(time_zones)


@router.get("")
def show_profile(site: CurrentSite) -> Response:
    return _page(site)


@router.post("/about")
def save_values(site: CurrentSite, form: Posted) -> Response:
    """Only what differs from the form as it was shown, so that it undoes nothing saved elsewhere meanwhile."""
    changed = {key: form.text(key) for key in _UNDATED if form.text(key) != form.text(f"was_{key}")}

    def change(draft: Draft) -> None:
        for key in (key for key, text in changed.items() if not text):
            profile_edits.remove(draft, key)
        profile_edits.set_values(draft, _as_labelled(form, changed | form.texts(*_DATED, "date")))

    return _save(site, form, change)


@router.post("/lab-test")
def save_lab_test(site: CurrentSite, form: Posted) -> Response:
    return _add(site, form, profile_edits.add_lab_test, LAB_TEST)


@router.post("/race")
def save_race(site: CurrentSite, form: Posted) -> Response:
    return _add(site, form, profile_edits.add_race, RACE)


@router.post("/sensor-change")
def save_sensor_change(site: CurrentSite, form: Posted) -> Response:
    return _add(site, form, profile_edits.add_sensor_change, SENSOR_CHANGE)


@router.post("/exclude")
def exclude_days(site: CurrentSite, form: Posted) -> Response:
    def change(draft: Draft) -> list[str]:
        days = parse_fields(form.texts("first", "last"), {"first": parse_day, "last": parse_day}, required=["first"])
        return exclusions.exclude_days(draft, days["first"], days.get("last", days["first"]), form.text("note"))

    return _save(site, form, change)


@router.post("/include")
def lift_entry(site: CurrentSite, form: Posted) -> Response:
    return site.go_to("/profile", Notice(site.athlete.edit(partial(exclusions.lift, words=form.text("entry")))))


@router.post("/remove")
def remove_entry(site: CurrentSite, form: Posted) -> Response:
    said = site.athlete.edit(partial(profile_edits.remove_line, identity=form.text("entry")))
    return site.go_to("/profile", Notice(said))


@router.post("/undo")
@router.post("/redo")
def step_back_or_forth(site: CurrentSite, form: Posted) -> Response:
    step: Step = "undo" if form.name.endswith("undo") else "redo"
    try:
        notice = Notice(confirmed_step(site.home, step, site.athlete.analysis_with, form.text("revision") or "unseen"))
    except InputError as error:
        notice = Notice([f"{str(error).capitalize()}."], tone="caution")
    return site.go_to("/profile", notice)


def _add(site: Site, form: Form, add: Callable[[Draft, Mapping[str, str]], None], fields: Parsers) -> Response:
    return _save(site, form, lambda draft: add(draft, _as_labelled(form, form.texts(*fields))))


def _as_labelled(form: Form, typed: Mapping[str, str]) -> Mapping[str, str]:
    """A bare number is in the unit that its field named, even if the units were changed elsewhere meanwhile."""
    if not (units := typed.get("units") or form.text("shown_units")):
        return typed
    return {**typed, **units_spelt_out(typed, "imperial" if units == "imperial" else "metric")}


def _save(site: Site, form: Form, change: Edit) -> Response:
    """It leads to the report, unless the page says that another of its forms holds something not yet saved."""
    with problems_shown(form, partial(_page, site)):
        said = site.athlete.edit(change)
    if any(sentence.startswith("Removed") for sentence in said):
        said.append("Undo, at the foot of the profile, takes this back.")
    if site.athlete.analysis() and not form.text("stay"):
        return site.go_to("/", Notice(said, link=("/profile", "Back to the profile")))
    return site.go_to("/profile", Notice(said))


def _page(site: Site, form: Form = NOTHING_SENT) -> Response:
    settings, analysis = load_settings(site.home), _analysis(site)
    units = analysis.settings.units if analysis else settings.units
    lines = saved_lines(settings, units)
    return site.page(
        "profile.html",
        form,
        undated=_UNDATED,
        dated=_DATED,
        units=units,
        unit_names=_UNIT_NAMES,
        distance_unit=DISTANCE.unit_in(units),
        sports={name: name.capitalize() for name in SPORTS},
        time_zones=_time_zones(),
        saved={line.key: line.text for line in lines if line.key in _UNDATED},
        lines=[line for line in lines if line.key not in _UNDATED],
        in_use=_values_in_use(analysis) if analysis else {},
        decisions=[(decision_in_words(entry), leaves_out(entry)) for entry in reversed(decisions(settings))],
        steps={step: _what_it_would_do(site, settings, step) for step in ("undo", "redo")},
        revision=revision(site.home),
    )


def _values_in_use(analysis: Analysis) -> dict[str, str]:
    known = (line for line in profile_lines(analysis) if line.origin)
    return {line.name: f"{value_in_words(line, analysis)} ({origin_in_words(line)})" for line in known}


def _analysis(site: Site) -> Analysis | None:
    """None where a saved value clashes with the workouts, since this is the page to mend that on."""
    with suppress(InputError):
        return site.athlete.analysis()
    return None


def _what_it_would_do(site: Site, settings: Settings, step: Step) -> list[str]:
    with suppress(InputError):
        if after := settings_after(site.home, step):
            return differences(settings, after, verbs=("Remove", "Restore"))
    return []
