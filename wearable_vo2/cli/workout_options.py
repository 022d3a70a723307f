"""What every command that reads workouts takes, and the one way in which they all get their analysis."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from wearable_vo2.cli.feedback import note, progress_bar, with_remedy
from wearable_vo2.cli.missing_profile import name_missing_options, with_missing_asked
from wearable_vo2.cli.options import DAY, home_option, in_the_exports_units, profile_options
from wearable_vo2.errors import InputError

if TYPE_CHECKING:
    from wearable_vo2.analysis import Analysis


method_option = click.option(
    "--method",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="A method file, as `method` or `refit` writes it, in place of the shipped method.",
)
_OPTIONS = [
    click.argument("paths", metavar="[PATH]...", nargs=-1),
    click.option(
        "--min-sessions",
        type=click.IntRange(min=1),
        metavar="N",
        help="Qualifying sessions in the window for a value that is not provisional: 12, or the method's.",
    ),
    click.option("--until", type=DAY, help="The result as it would have been at the end of this day."),
    click.option("--since", type=DAY, help="Hide the rows before this day. No value changes."),
    method_option,
    home_option,
]
_PASSED_ON = ("min_sessions", "home", "method", "until", "since")
_FILTERS = {
    "date": ("DAYS", "Only this day, month or year, or FIRST..LAST."),
    "sport": ("SPORT", "Only this sport."),
    "verdict": ("TEXT", "Only those counted, 'not counted' or skipped, or with this in their reason."),
    "device": ("TEXT", "Only those whose watch or sensor has this in its name."),
    "name": ("TEXT", "Only those with this in their own name or their file's."),
}


class Request(NamedTuple):
    """Which workouts to read, how, and what the options say about the athlete."""

    paths: tuple[str, ...]
    keywords: dict[str, Any]  # for `analyse`, and the functions that take its options

    def load(self, *, needs_workout: bool = True) -> "Analysis":
        """The analysis, with a progress bar and without its notes."""
        from wearable_vo2.pipeline import analyse

        with progress_bar() as progress:
            analysis = analyse(self.paths, progress=progress, needs_workout=needs_workout, **self.keywords)
        return in_the_exports_units(analysis)

    def analyse(self) -> "Analysis":
        """For a command that needs an estimate: also ask for what is missing, and put the notes on stderr."""
        analysis = with_missing_asked(self.load())
        tell_notes(analysis)
        name_missing_options(analysis, needs_profile=True)
        return analysis


def tell_notes(analysis: "Analysis") -> None:
    for text in analysis.notes:
        note(with_remedy(text))


def workout_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add PATH and the options of `trend` to a command, which gets them as its first argument, a Request."""

    @wraps(command)
    def with_request(paths: tuple[str, ...], values: dict[str, Any], **options: Any) -> None:
        since, until = options["since"], options["until"]
        if since and until and since > until:
            raise click.UsageError(f"--since {since} comes after --until {until}")
        request = Request(paths, values | {name: options.pop(name) for name in _PASSED_ON})
        command(request, **options)

    for option in reversed(_OPTIONS):
        option(with_request)
    return profile_options(with_request)


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that choose among sessions to a command, which gets them as `chosen`, a SessionFilter."""

    @wraps(command)
    def with_filter(*arguments: Any, **options: Any) -> None:
        from wearable_vo2.insights.selection import SessionFilter

        try:
            chosen = SessionFilter.parse({field: options.pop(f"only_{field}") for field in _FILTERS})
        except InputError as error:
            raise click.BadParameter(str(error), param_hint=f"--{error.field}") from None
        command(*arguments, chosen=chosen, **options)

    for field, (metavar, text) in reversed(_FILTERS.items()):
        click.option(f"--{field}", f"only_{field}", metavar=metavar, help=text)(with_filter)
    return with_filter
