"""What to do when the files do not say all that an estimate needs: ask at a terminal, and else name the options."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from wearable_vo2.cli.feedback import note
from wearable_vo2.cli.options import Parsed
from wearable_vo2.facts import Facts
from wearable_vo2.measures import AGE, WEIGHT, parse_sex
from wearable_vo2.profile_values import VALUES

if TYPE_CHECKING:
    from wearable_vo2.analysis import Analysis

_QUESTIONS: dict[str, tuple[str, str, Callable[[str], object]]] = {
    "sex": ("sex", "Sex (male or female)", parse_sex),
    "age": ("age_years", "Age at the last workout", AGE.parse),
    "weight": ("weight_kg", "Weight (such as 72 or 165lb)", WEIGHT.parse),
}


def at_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def ask_for_missing(analysis: "Analysis", stated: Facts) -> Facts | None:
    """The stated values with the answers added; None if nothing is missing or nobody can be asked."""
    if not (analysis.missing and at_a_terminal()):
        return None
    note("The files lack these values. To save them for good, use `wearable-vo2 profile`.")
    answers: dict[str, Any] = {}
    for option in analysis.missing:
        field, question, parse = _QUESTIONS[option]
        answers[field] = click.prompt(question, type=Parsed(option, parse), err=True)
    return stated._replace(**answers)


def name_missing_options(analysis: "Analysis", needs_profile: bool) -> None:
    """As wrong usage if the command needs an estimate and has none, and otherwise as a note."""
    if not analysis.missing:
        return
    needed = analysis.missing_in_words
    options = " ".join(f"--{option}" for option in analysis.missing)
    message = (
        f"{'A cycling' if needed == 'weight' else 'An'} estimate needs the athlete's {needed}, "
        f"which the files do not give: pass {options}, or use `wearable-vo2 profile` to save that."
    )
    if needs_profile and analysis.is_blocked:
        raise click.UsageError(message)
    note(message)


def with_missing_asked(analysis: "Analysis") -> "Analysis":
    """At a terminal, ask for what stands between the workouts and any estimate at all, and use the answers."""
    if not (analysis.is_blocked and at_a_terminal()):
        return analysis
    note("The files lack these values. To save them for good, use `wearable-vo2 profile`.")
    while analysis.is_blocked:  # weight comes last, so a runner who also rides is never asked for it
        value, units = VALUES[analysis.missing[0]], analysis.settings.units
        answers = value.measure.unit_in(units) if value.measure else " or ".join(value.choices)
        question = f"{value.label.capitalize()}{' at the last workout' * (value.kind == 'grows')} ({answers})"
        answer = click.prompt(question, type=Parsed(value.key, partial(value.parse, units=units)), err=True)
        analysis = analysis.revised(**{value.field: answer})
    return analysis
