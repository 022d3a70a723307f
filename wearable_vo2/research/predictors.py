"""Every predictor by name. Only the one asked for is imported, so the shipped model answers at once."""

import json
import re
from collections.abc import Collection
from pathlib import Path

from wearable_vo2.errors import InputError
from wearable_vo2.measures import AGE
from wearable_vo2.method import Method
from wearable_vo2.model.level import UNTESTED
from wearable_vo2.model.prediction import Person, predict_checked
from wearable_vo2.research.predictor import PROMOTED, Estimate, Formula, Predictor
from wearable_vo2.tables.record import STAGES, Record

SHIPPED = "shipped"
NO_WORKOUTS = "no-workouts"  # the same, where it could be mistaken for the trend
TREND = "trend"
FINGERPRINTS_FILE = Path(__file__).with_name("shipped_cohorts.json")

_PERSON_COLUMNS = ("age", "weight_kg", "height_cm", "hr_max", "hr_rest", "activity", "activity_code")
_HOURS_BY_ACTIVITY_CODE = (0, 0, 0, 0, 0.25, 0.75, 2, 5)  # of running or the like, on the scale of Jackson et al. 1990


class ShippedModel(Formula):
    """The level that the trend uses, applied to what a table says of one test."""

    name = SHIPPED
    title = "wearable-vo2's own model"
    inputs = ("sport", "sex", *_PERSON_COLUMNS, STAGES)

    def __init__(self, method: Method | None = None) -> None:
        self.method = method or Method()

    @property
    def label(self) -> str:
        return NO_WORKOUTS

    def fitted_on(self) -> dict[str, Collection[str]]:
        return {cohort: set(prints.split()) for cohort, prints in json.loads(FINGERPRINTS_FILE.read_bytes()).items()}

    def _estimate_one(self, record: Record) -> Estimate:
        result = predict_checked(person_of(record), record.stages, record.text("sport"), self.method)
        return Estimate(*result, unusual=any(flag.code == UNTESTED for flag in result.flags))


def person_of(record: Record) -> Person:
    age, weight_kg, height_cm, hr_max, hr_rest, training_h, activity_code = map(record.number, _PERSON_COLUMNS)
    if training_h is None and activity_code is not None:
        training_h = _HOURS_BY_ACTIVITY_CODE[round(activity_code)]
    return Person(record.sex, age and AGE.checked(age), weight_kg, height_cm, hr_max, hr_rest, training_h)


def find_predictor(name: str = SHIPPED, home: Path | None = None, method: Method | None = None) -> Predictor:
    """`shipped`, an equation's name, a trained version such as `v2`, or `promoted`."""
    wanted = name.strip().lower()
    if wanted in (SHIPPED, NO_WORKOUTS):
        return ShippedModel(method)
    if wanted == TREND:
        raise InputError("the trend is made from workouts, so only `validate` takes it as a model")
    if wanted == PROMOTED or re.fullmatch(r"v?\d{1,9}", wanted):
        from wearable_vo2.research.registry import Registry

        registry = Registry(home)
        return registry.load(registry.number_of(wanted))
    from wearable_vo2.research.equations import CATALOGUE

    matches = [equation for equation in CATALOGUE if equation.name.startswith(wanted)]
    matches = [equation for equation in matches if equation.name == wanted] or matches
    if len(matches) == 1:
        return matches[0]
    if matches and wanted:
        raise InputError(f"{name!r} could be {' or '.join(equation.name for equation in matches)}")
    raise InputError(f"there is no model {name!r}; `equations` and `models` list them")


def all_predictors(home: Path | None = None, method: Method | None = None) -> list[Predictor]:
    from wearable_vo2.research.equations import CATALOGUE
    from wearable_vo2.research.registry import Registry

    registry = Registry(home)
    return [ShippedModel(method), *map(registry.load, registry.numbers()), *CATALOGUE]


def predictor_choices(home: Path | None = None) -> dict[str, str]:
    """Each name that `find_predictor` takes, with words for a menu. No model is loaded for it."""
    from wearable_vo2.research.equations import CATALOGUE
    from wearable_vo2.research.registry import Registry

    registry = Registry(home)
    choices, promoted = {SHIPPED: ShippedModel.title}, registry.promoted()
    for card in registry.cards():
        choices[card.name] = f"{card.name}: {card.title}{' (promoted)' if card.number == promoted else ''}"
    for each in CATALOGUE:
        choices[each.name] = f"{each.name}: {each.title}{f' ({each.caveat})' if each.caveat else ''}"
    return choices
