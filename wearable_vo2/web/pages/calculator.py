"""The clinician's calculator, and saving its estimate under a pseudonym."""

from functools import partial
from importlib.metadata import version

from fastapi import APIRouter, Response

from wearable_vo2.errors import InputError
from wearable_vo2.facts import Units
from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.research.calculator import Calculation, calculate
from wearable_vo2.research.monitoring.amendments import review
from wearable_vo2.research.monitoring.clerk import Receipt
from wearable_vo2.research.monitoring.intake import add_form, monitored_model
from wearable_vo2.research.monitoring.ledger import SavedEstimate, Status
from wearable_vo2.research.predictor import Predictor
from wearable_vo2.research.predictors import find_predictor, predictor_choices
from wearable_vo2.tables.columns import COLUMNS, STAGE_COLUMNS, TEST_COLUMNS, label_of
from wearable_vo2.tables.header import recognise
from wearable_vo2.tables.record import STAGES
from wearable_vo2.web.forms import Form, Notice, Posted, problems_shown, refuse_problems
from wearable_vo2.web.site import CurrentSite, Site

router = APIRouter(prefix="/calculator")

_COMMON = ("age", "weight_kg", "height_cm", "hr_rest", "hr_max")
_FURTHER = [
    column.name
    for column in TEST_COLUMNS
    if column.measure and column.name not in _COMMON and not column.name.startswith("vo2max")
]
_STAGE_PREFIXES = ("stage1_", "stage2_")
_OF_STAGES = [prefix + column.name for prefix in _STAGE_PREFIXES for column in STAGE_COLUMNS]
_OF_THE_VISIT = ("person", "centre", "date")
_NOT_COUNTING = {
    Status.HELD: "It is unusual, so it waits for review before it counts.",
    Status.REJECTED: "Its values were rejected, so it does not count until it is accepted.",
}


@router.get("")
def show_calculator(site: CurrentSite, model: str = "", units: str = "") -> Response:
    if not site.question.typed:
        return _page(site, Form(typed={"model": model, "units": units}))
    return _page(site, site.question, _calculation(site, site.question))


@router.post("")
def estimate(site: CurrentSite, form: Posted) -> Response:
    with problems_shown(form, partial(_page, site)):
        _calculation(site, form)
    return site.ask(form)


@router.post("/save")
def save_estimate(site: CurrentSite, posted: Posted) -> Response:
    """The page is one form, so what is saved is what the fields hold, even if they were edited since."""
    form, receipt = posted._replace(name=router.prefix), Receipt()
    with problems_shown(form, partial(_page, site)):
        calculation, predictor = _calculation(site, form), _predictor(site, form)
    with problems_shown(form, lambda refused: _page(site, refused, calculation, has_conflict=bool(receipt.conflicts))):
        form.require("person")
        fields = _cells(site, form, predictor) | form.texts(*_OF_THE_VISIT)
        receipt = add_form(fields, predictor.name, site.home, correct="correct" in form.typed)
        refuse_problems(receipt.problems)
    (saved,) = (each for each in (*receipt.estimates, *receipt.known) if isinstance(each, SavedEstimate))
    what = f"{saved.estimate.vo2max:.1f} for {saved.record.person}"
    said = [f"Saved {what}." if receipt.estimates else f"{what} was already saved, from these values on that day."]
    if saved.status in _NOT_COUNTING and "checked" in form.typed:
        review([saved.number], accept=True, home=site.home)
        said.append("You have checked its values, so it counts.")
    elif saved.status in _NOT_COUNTING:
        said.append(_NOT_COUNTING[saved.status])
    link = (f"/calculator?model={predictor.name}&units={_units(site, form)}", "Estimate another person")
    return site.go_to("/records", Notice(said, receipt.corrections, link=link))


def _calculation(site: Site, form: Form) -> Calculation:
    predictor = _predictor(site, form)
    if not (cells := _cells(site, form, predictor)):
        raise InputError("enter at least one value")
    calculation = calculate(cells, predictor)
    refuse_problems(calculation.problems)
    return calculation


def _units(site: Site, form: Form) -> Units:
    """Those that the form's labels named, or else the profile's."""
    chosen = form.text("units") or load_settings(site.home).units
    return "imperial" if chosen == "imperial" else "metric"


def _cells(site: Site, form: Form, predictor: Predictor) -> dict[str, str]:
    """The inputs as a table's cells, in which a bare number has the unit that its label named."""
    cells, units = _inputs(form, predictor), _units(site, form)
    for field, text in cells.items():
        measure = recognise(field).measure
        if units == "imperial" and measure and measure.imperial_unit:
            try:
                cells[field] = measure.with_unit(text, units)
            except InputError as error:
                raise InputError(str(error), error.code, field) from None
    return cells


def _predictor(site: Site, form: Form) -> Predictor:
    return find_predictor(form.text("model") or monitored_model(site.home), site.home)


def _inputs(form: Form, predictor: Predictor) -> dict[str, str]:
    fields = ("sex", "sport", *_COMMON, *_FURTHER, *_OF_STAGES, *_own_columns(predictor))
    return {field: text for field, text in form.texts(*fields).items() if text}


def _own_columns(predictor: Predictor) -> list[str]:
    """Those that a trained model reads and no other table has."""
    return [column for column in predictor.inputs if column not in (*COLUMNS, STAGES)]


def _page(site: Site, form: Form, calculation: Calculation | None = None, *, has_conflict: bool = False) -> Response:
    predictor = _predictor(site, form)
    further, inputs = [*_own_columns(predictor), *_FURTHER], _inputs(form, predictor)
    wanted = [column for column in further if column in predictor.inputs and column != "bmi"]  # from weight and height
    return site.page(
        "calculator.html",
        form,
        calculation=calculation,
        has_conflict=has_conflict,
        inputs=inputs,
        units=_units(site, form),
        choices=predictor_choices(site.home),
        predictor=predictor,
        reads=[label_of(column) for column in predictor.inputs],
        ignores_stages=STAGES not in predictor.inputs and any(name in inputs for name in _OF_STAGES),
        columns=COLUMNS,
        common=_COMMON,
        second_stage=[name for name in _OF_STAGES if name.startswith(_STAGE_PREFIXES[1])],
        release=version("wearable-vo2"),
        wanted=wanted,
        further=[column for column in further if column not in wanted],
    )
