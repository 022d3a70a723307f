"""What every command that reads workouts takes, and the one way in which they all get their analysis."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from wearable_vo2.cli.feedback import note, progress_bar
from wearable_vo2.cli.missing_profile import ask_for_missing, name_missing_options
from wearable_vo2.cli.options import Parsed, home_option
from wearable_vo2.errors import InputError
from wearable_vo2.facts import Facts
from wearable_vo2.measures import AGE, HEIGHT, HR_MAX, HR_REST, WEIGHT, check_heart_rate_limits, parse_sex
from wearable_vo2.settings import MIN_SESSIONS

if TYPE_CHECKING:
    from wearable_vo2.analysis import Analysis

_OPTIONS = [
    click.argument("paths", metavar="[PATH]...", nargs=-1),
    click.option("--sex", type=Parsed("male|female", parse_sex)),
    click.option("--age", "age_years", type=Parsed("years", AGE.parse), help="Age at the last workout."),
    click.option("--weight", "weight_kg", type=Parsed("kg", WEIGHT.parse), help="Such as 72 or 165lb."),
    click.option("--height", "height_cm", type=Parsed("cm", HEIGHT.parse), help="Such as 180 or 5ft11."),
    click.option("--hr-max", "hr_max_bpm", type=Parsed("bpm", HR_MAX.parse), help="Maximum heart rate."),
    click.option("--hr-rest", "hr_rest_bpm", type=Parsed("bpm", HR_REST.parse), help="Resting heart rate."),
    click.option(
        "--min-sessions",
        type=click.IntRange(min=1),
        metavar="N",
        default=MIN_SESSIONS,
        show_default=True,
        help="Qualifying sessions that 42 days must hold for a value that is not provisional.",
    ),
    home_option,
]
_FILTERS = {
    "date": ("DAYS", "Only this day, or FIRST..LAST."),
    "sport": ("SPORT", "Only this sport."),
    "verdict": ("TEXT", "Only those counted, 'not counted' or skipped, or with this in their reason."),
    "device": ("TEXT", "Only those whose watch or sensor has this in its name."),
    "name": ("TEXT", "Only those with this in their own name or their file's."),
}


class Request(NamedTuple):
    """Which workouts to read, and what the options say about the athlete."""

    paths: tuple[str, ...]
    stated: Facts
    min_sessions: int
    home: Path | None

    def analyse(self, *, needs_profile: bool = True) -> "Analysis":
        """Run the pipeline with a progress bar, ask for what is missing, and put the notes on stderr."""
        from wearable_vo2.home.folder import home_folder
        from wearable_vo2.home.profile_file import load_settings
        from wearable_vo2.intake import collect
        from wearable_vo2.pipeline import interpret, require_workouts

        home = home_folder(self.home)
        settings = load_settings(home)
        with progress_bar() as progress:
            logbook = collect(self.paths, home, progress)
        if needs_profile or not logbook.entries:
            require_workouts(logbook)
        analysis = interpret(logbook, settings, self.stated, self.min_sessions, synced=not self.paths)
        if needs_profile and (answered := ask_for_missing(analysis, self.stated)):
            analysis = interpret(logbook, settings, answered, self.min_sessions, synced=not self.paths)
        for text in analysis.notes:
            note(text)
        name_missing_options(analysis, needs_profile)
        return analysis


def workout_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add PATH and the profile options to a command, which gets them as its first argument, a Request."""

    @wraps(command)
    def with_request(paths: tuple[str, ...], min_sessions: int, home: Path | None, **options: Any) -> None:
        stated = Facts(**{name: options.pop(name) for name in Facts._fields if name in options})
        if stated.hr_rest_bpm and stated.hr_max_bpm:
            try:
                check_heart_rate_limits(stated.hr_rest_bpm, stated.hr_max_bpm)
            except InputError as error:
                raise click.UsageError(str(error)) from None
        command(Request(paths, stated, min_sessions, home), **options)

    for option in reversed(_OPTIONS):
        option(with_request)
    return with_request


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
