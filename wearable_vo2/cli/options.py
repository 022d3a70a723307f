"""Options and value types that several commands share."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wearable_vo2.cli.feedback import note
from wearable_vo2.errors import InputError
from wearable_vo2.facts import Units
from wearable_vo2.measures import WEIGHT
from wearable_vo2.moments import parse_day
from wearable_vo2.profile_values import FACTS, ProfileValue, stated_facts

if TYPE_CHECKING:
    from wearable_vo2.analysis import Analysis

Command = Callable[..., None]

_TYPED_WEIGHT = "wearable_vo2.weight"  # its key in click's context


class Parsed(click.ParamType[Any]):
    """A value read by one of the product's own parsers, whose complaint becomes a usage error."""

    def __init__(self, name: str, parse: Callable[[str], object]) -> None:
        self.name = name
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except InputError as error:
            self.fail(str(error), param, ctx)


DAY = Parsed("date", parse_day)


format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
    help="A table for people (the default), or CSV or JSON for programs.",
)

home_option = click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="WEARABLE_VO2_HOME",
    help="The folder that holds the profile, synced workouts and models, if not the usual one.",
)


def value_option(value: ProfileValue, name: str, more_help: str = "") -> Callable[[Command], Command]:
    """The option of one profile value. The command gets it as typed, or as True or False."""
    text = " ".join(filter(None, [f"{value.label.capitalize()}.", value.help, more_help]))
    if value.is_switch:
        return click.option(f"{value.option}/--no-{value.option[2:]}", name, default=None, help=text)
    measure = value.measure
    units = [measure.unit, measure.imperial_unit] if measure else value.choices or [value.key.rpartition("_")[2]]
    return click.option(value.option, name, metavar="|".join(filter(None, units)).upper(), help=text)


def profile_options(command: Command) -> Command:
    """Add an option for each fact about the athlete. The command gets `values`, ready for `analyse(**values)`."""

    @wraps(command)
    def with_values(*arguments: Any, **options: Any) -> None:
        typed = {field: text for field in FACTS if (text := options.pop(field)) is not None}
        units, values = _units_of(typed), {}
        try:
            for field, text in typed.items():
                values[field] = FACTS[field].parse(text, units)
        except InputError as error:
            raise click.BadParameter(str(error), param_hint=f"'{FACTS[field].option}'") from None
        try:
            stated_facts(values)
        except InputError as error:
            raise click.UsageError(str(error)) from None
        click.get_current_context().meta[_TYPED_WEIGHT] = typed.get("weight_kg", "")
        command(*arguments, values=values, **options)

    for field, value in reversed(FACTS.items()):
        value_option(value, field, "At the last workout." if value.kind == "grows" else "")(with_values)
    return with_values


def in_the_exports_units(analysis: "Analysis") -> "Analysis":
    """An export's units are known only once it is read. A bare weight too light for pounds stays in kg."""
    typed, settings = click.get_current_context().meta.get(_TYPED_WEIGHT), analysis.settings
    if not typed or settings.units_are_chosen:
        return analysis
    with suppress(InputError):
        if (weight_kg := WEIGHT.parse_in(typed, settings.units)) < WEIGHT.parse(typed):
            note(f"--weight {typed} is read as pounds, the unit of your export. For kilograms, write {typed}kg.")
            return analysis.revised(weight_kg=weight_kg)
    return analysis


def _units_of(typed: Mapping[str, str]) -> Units:
    """Those that the profile sets, which is read only if a number could be in either."""
    if not any(FACTS[field].has_two_units for field in typed):
        return "metric"
    from wearable_vo2.home.folder import home_folder
    from wearable_vo2.home.profile_file import load_settings

    return load_settings(home_folder(click.get_current_context().params.get("home"))).units
