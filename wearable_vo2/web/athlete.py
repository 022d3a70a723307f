"""The athlete's analysis, kept in memory for as long as what it was made from stands."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from wearable_vo2.analysis import Analysis, Session
from wearable_vo2.editing import Edit, choose, confirmed_edit
from wearable_vo2.errors import InputError
from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.home.synced import INDEX
from wearable_vo2.naming import NamedWorkout
from wearable_vo2.pipeline import analyse
from wearable_vo2.settings import Settings
from wearable_vo2.sources.disk import sources_at
from wearable_vo2.team.members import Member
from wearable_vo2.team.overview import Terms
from wearable_vo2.web.memory import Latest, stamps_of


class Athlete:
    """Commands may change the home beside the app, so every call looks whether they have."""

    def __init__(self, home: Path, terms: Terms) -> None:
        self.member: Member | None = None  # in a team
        self._home = home
        self.terms = terms
        self._as_read = Latest[Analysis | None]()
        self._revised = Latest[Analysis]()

    @property
    def name(self) -> str:
        return self.member.name if self.member else ""

    @property
    def paths(self) -> tuple[Path, ...]:
        """Where one of a team has workouts, besides those synced."""
        return tuple(filter(Path.exists, self.member.paths)) if self.member else ()

    def over_the_roster(self, saved: Settings) -> Settings:
        return self.member.over_the_roster(saved) if self.member else saved

    def stamps(self) -> set[str]:
        """Changes whenever their workouts do."""
        stamps = stamps_of([self._home / INDEX])
        for path in self.paths:
            with suppress(OSError):
                stamps.update(source.key for source in sources_at(str(path)))
        return stamps

    def analysis(self, **changes: Any) -> Analysis | None:
        """None until there is a workout. `changes` are those of `Analysis.revised`."""
        return self.analysis_with(load_settings(self._home), **changes)

    def analysis_with(self, saved: Settings, **changes: Any) -> Analysis | None:
        settings, stamps = self.over_the_roster(saved), self.stamps()
        as_read = self._as_read.get(stamps, lambda: self._read(settings))
        changes = {name: value for name, value in changes.items() if value is not None}
        if as_read is None or (as_read.inputs.settings == settings and not changes):
            return as_read
        return self._revised.get((stamps, settings, changes), lambda: as_read.revised(settings=settings, **changes))

    def _read(self, settings: Settings) -> Analysis | None:
        try:
            return analyse(self.paths, home=self._home, settings=settings, needs_workout=False, **self.terms.keywords)
        except InputError as error:
            if error.code == "no_workout":
                return None
            raise

    def forget(self) -> None:
        self._as_read.forget()
        self._revised.forget()

    def edit(self, change: Edit) -> list[str]:
        """Save a change to the profile, unless it clashes with the workouts. Returns what it did, in sentences."""
        said, effects = confirmed_edit(self._home, change, self.analysis_with)
        return [*said, *effects]

    def choose(self, workout: NamedWorkout, *, counts: bool, note: str, overrules: bool) -> list[str]:
        """A rejection is overruled only on request, so that including twice does no more than once."""
        if counts and not (overrules or load_settings(self._home).exclusion(workout.start, workout.elapsed_s)):
            return ["It is not excluded, so nothing was changed."]
        return self.edit(partial(choose, workouts=[workout], counts=counts, note=note))

    def sessions(self) -> list[Session]:
        analysis = self.analysis()
        return analysis.sessions if analysis else []
