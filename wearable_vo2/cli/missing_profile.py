"""What to do when the files do not say all that an estimate needs: ask at a terminal, and else name the options."""

import sys
from functools import partial
from typing import TYPE_CHECKING

import click

from wearable_vo2.cli.feedback import note
from wearable_vo2.cli.options import Parsed
from wearable_vo2.profile_values import VALUES

if TYPE_CHECKING:
    from wearable_vo2.analysis import Analysis


def at_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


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
        when = " at the last workout" if value.kind == "grows" else ""
        question = f"{value.label.capitalize()}{when} ({answers})"
        answer = click.prompt(question, type=Parsed(value.key, partial(value.parse, units=units)), err=True)
        analysis = analysis.revised(**{value.field: answer})
    return analysis
