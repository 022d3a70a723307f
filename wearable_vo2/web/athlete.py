"""The athlete's analysis, kept in memory for as long as what it was made from stands."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from wearable_vo2.analysis import MIN_SESSIONS, Analysis
from wearable_vo2.errors import InputError
from wearable_vo2.home.exclusions import exclude_workout, include_workout
from wearable_vo2.home.profile_draft import Draft, edit_profile
from wearable_vo2.home.profile_edits import changes_in_words
from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.home.synced import INDEX
from wearable_vo2.insights.naming import NamedWorkout, as_synced
from wearable_vo2.intake import Intake, collect
from wearable_vo2.pipeline import interpret
from wearable_vo2.settings import Settings
from wearable_vo2.web.memory import Latest, stamps_of

Edit = Callable[[Draft], list[str] | None]
"""Changes a draft, and may say in sentences what it did."""


class Athlete:
    """Commands may change the home beside the app, so every call looks whether they have."""

    def __init__(self, home: Path) -> None:
        self.name = ""  # of one in a team
        self.paths: tuple[Path, ...] = ()  # the files of one in a team, besides those synced
        self._home = home
        self._intake = Latest[Intake]()
        self._analysis = Latest[Analysis]()

    def analysis(self, min_sessions: int = MIN_SESSIONS) -> Analysis | None:
        """None until a workout has been synced."""
        return self._analysis_with(load_settings(self._home), min_sessions)

    def edit(self, change: Edit) -> list[str]:
        """Save a change to the profile, unless it clashes with the workouts. Returns what it did, in sentences."""
        before = {}
        with edit_profile(self._home) as draft:
            with suppress(InputError):  # this may be the very change that mends a clash
                before = self._latest_values(draft.saved)
            said = change(draft)
            after = self._latest_values(draft.settings())
        effects = [
            f"Your latest {sport} value {_moved(before.get(sport), value)}."
            for sport, value in after.items()
            if value != before.get(sport)
        ]
        return [*(said or changes_in_words(draft) or ["Nothing to change."]), *effects]

    def workout_at(self, start: datetime) -> NamedWorkout:
        analysis = self.analysis()
        return as_synced(start, analysis.sessions if analysis else [])

    def exclude(self, workout: NamedWorkout, note: str) -> list[str]:
        return self.edit(lambda draft: exclude_workout(draft, workout.start, note, workout.elapsed_s))

    def include(self, workout: NamedWorkout) -> list[str]:
        return self.edit(lambda draft: include_workout(draft, workout.start, workout.elapsed_s))

    def _analysis_with(self, settings: Settings, min_sessions: int = MIN_SESSIONS) -> Analysis | None:
        store = stamps_of([self._home / INDEX])
        intake = self._intake.get(store, lambda: collect([], self._home))
        if not intake.entries:
            return None
        return self._analysis.get(
            (store, settings, min_sessions), lambda: interpret(intake, settings, min_sessions=min_sessions)
        )

    def _latest_values(self, settings: Settings) -> dict[str, str]:
        analysis = self._analysis_with(settings)
        days = [analysis.latest(sport) for sport in analysis.trends] if analysis else []
        return {day.sport: f"{day.value:.1f}" for day in days if day}


def _moved(before: str | None, after: str) -> str:
    return f"went from {before} to {after}" if before else f"is {after}"
