"""The athlete's analysis, kept in memory for as long as what it was made from stands."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from wearable_vo2.analysis import Analysis
from wearable_vo2.errors import InputError
from wearable_vo2.home.exclusions import exclude_workout, include_workout
from wearable_vo2.home.profile_draft import Draft, edit_profile
from wearable_vo2.home.profile_edits import changes_in_words
from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.home.synced import INDEX
from wearable_vo2.insights.naming import NamedWorkout, as_synced
from wearable_vo2.method import Method
from wearable_vo2.pipeline import analyse
from wearable_vo2.settings import Settings
from wearable_vo2.sources.disk import sources_at
from wearable_vo2.team.members import Member
from wearable_vo2.web.memory import Latest, stamps_of

Edit = Callable[[Draft], list[str] | None]
"""Changes a draft, and may say in sentences what it did."""


class Athlete:
    """Commands may change the home beside the app, so every call looks whether they have."""

    def __init__(self, home: Path, method: Method | None = None, member: Member | None = None) -> None:
        self.member = member  # in a team
        self._home = home
        self._method = method
        self._as_read = Latest[Analysis | None]()
        self._revised = Latest[Analysis]()

    @property
    def name(self) -> str:
        return self.member.name if self.member else ""

    @property
    def paths(self) -> tuple[Path, ...]:
        """Where one of a team has workouts, besides those synced."""
        return tuple(filter(Path.exists, self.member.paths)) if self.member else ()

    def stamps(self) -> set[str]:
        """Changes whenever their workouts do."""
        stamps = stamps_of([self._home / INDEX])
        for path in self.paths:
            with suppress(OSError):
                stamps.update(source.key for source in sources_at(str(path)))
        return stamps

    def analysis(self, **changes: Any) -> Analysis | None:
        """None until there is a workout. `changes` are those of `Analysis.revised`."""
        return self._analysis_with(load_settings(self._home), **changes)

    def edit(self, change: Edit) -> list[str]:
        """Save a change to the profile, unless it clashes with the workouts. Returns what it did, in sentences."""
        before = {}
        with edit_profile(self._home) as draft:
            with suppress(InputError):  # this may be the very change that mends a clash
                before = self._latest_values(draft.saved)
            said = change(draft)
            after = self._latest_values(draft.settings())
        whose = f"{self.name}'s" if self.name else "Your"
        effects = [
            f"{whose} latest {sport} value {_moved(before.get(sport), value)}."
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

    def _analysis_with(self, saved: Settings, **changes: Any) -> Analysis | None:
        settings, stamps = self.member.over_the_roster(saved) if self.member else saved, self.stamps()
        as_read = self._as_read.get(stamps, lambda: self._read(settings))
        changes = {name: value for name, value in changes.items() if value is not None}
        if as_read is None or (as_read.inputs.settings == settings and not changes):
            return as_read
        return self._revised.get((stamps, settings, changes), lambda: as_read.revised(settings=settings, **changes))

    def _read(self, settings: Settings) -> Analysis | None:
        try:
            return analyse(self.paths, home=self._home, settings=settings, method=self._method, needs_workout=False)
        except InputError as error:
            if error.code == "no_workout":
                return None
            raise

    def _latest_values(self, settings: Settings) -> dict[str, str]:
        analysis = self._analysis_with(settings)
        days = [analysis.latest(sport) for sport in analysis.trends] if analysis else []
        return {day.sport: f"{day.value:.1f}" for day in days if day}


def _moved(before: str | None, after: str) -> str:
    return f"went from {before} to {after}" if before else f"is {after}"
