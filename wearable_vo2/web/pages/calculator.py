"""The clinician's calculator, and saving its estimate under a pseudonym."""

from functools import partial
from importlib.metadata import version

from fastapi import APIRouter, Response

from wearable_vo2.errors import InputError
from wearable_vo2.research.calculator import Calculation, calculate
from wearable_vo2.research.monitoring.intake import add_rows, monitored_model, review
from wearable_vo2.research.predictor import Predictor
from wearable_vo2.research.predictors import find_predictor, predictor_choices
from wearable_vo2.tables.columns import COLUMNS, STAGE_COLUMNS, TEST_COLUMNS, label_of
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


@router.get("")
def show_calculator(site: CurrentSite, model: str = "") -> Response:
    if not site.question.typed:
        return _page(site, Form(typed={"model": model}))
    return _page(site, site.question, _calculation(site, site.question))


@router.post("")
def estimate(site: CurrentSite, form: Posted) -> Response:
    with problems_shown(form, partial(_page, site)):
        _calculation(site, form)
    return site.ask(form)


@router.post("/save")
def save_estimate(site: CurrentSite, form: Posted) -> Response:
    """Its form repeats the values behind the estimate on show, so what is saved is what was seen."""
    calculation, predictor = _calculation(site, form), _predictor(site, form)
    with problems_shown(form, partial(_page, site, calculation=calculation)):
        form.require("person")
        intake = add_rows([_inputs(form, predictor) | form.texts(*_OF_THE_VISIT)], predictor.name, site.home)
        refuse_problems(intake.problems)
    person, link = form.text("person"), (f"/calculator?model={predictor.name}", "Estimate another person")
    if not intake.entries:
        said = [f"{person} already has an estimate from these values on that day."]
        return site.go_to("/records", Notice(said, link=link))
    (entry,) = intake.entries
    said = [f"Saved {entry.estimate.vo2max:.1f} for {person}."]
    if intake.held and form.text("checked"):
        review([entry.number], accept=True, home=site.home)
    elif intake.held:
        said.append("It is unusual, so it waits for review before it counts.")
    return site.go_to("/records", Notice(said, link=link))


def _calculation(site: Site, form: Form) -> Calculation:
    predictor = _predictor(site, form)
    if not (inputs := _inputs(form, predictor)):
        raise InputError("enter at least one value")
    calculation = calculate(inputs, predictor)
    refuse_problems(calculation.problems)
    return calculation


def _predictor(site: Site, form: Form) -> Predictor:
    return find_predictor(form.text("model") or monitored_model(site.home), site.home)


def _inputs(form: Form, predictor: Predictor) -> dict[str, str]:
    fields = ("sex", "sport", *_COMMON, *_FURTHER, *_OF_STAGES, *_own_columns(predictor))
    return {field: text for field, text in form.texts(*fields).items() if text}


def _own_columns(predictor: Predictor) -> list[str]:
    """Those that a trained model reads and no other table has."""
    return [column for column in predictor.inputs if column not in (*COLUMNS, STAGES)]


def _page(site: Site, form: Form, calculation: Calculation | None = None) -> Response:
    predictor = _predictor(site, form)
    further, inputs = [*_own_columns(predictor), *_FURTHER], _inputs(form, predictor)
    wanted = [column for column in further if column in predictor.inputs and column != "bmi"]  # from weight and height
    return site.page(
        "calculator.html",
        form,
        calculation=calculation,
        inputs=inputs,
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
