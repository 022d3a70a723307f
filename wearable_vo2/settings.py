"""What the athlete has decided and saved: their own values, what to leave out, and results to anchor on."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from wearable_vo2.facts import Facts, Units

# Two exports of one workout can disagree a little on when it began.
SAME_START = timedelta(minutes=3)


class ExcludedDays(NamedTuple):
    first: date
    last: date
    note: str = ""

    @property
    def in_words(self) -> str:
        return f"{self.first}" if self.first == self.last else f"{self.first} to {self.last}"

    def has(self, day: date) -> bool:
        return self.first <= day <= self.last

    def contains(self, other: "Decision") -> bool:
        if isinstance(other, WorkoutChoice):
            return self.has(other.start.date())
        return self.has(other.first) and self.has(other.last)

    def are_the_days_of(self, other: "ExcludedDays") -> bool:
        return (self.first, self.last) == (other.first, other.last)


class WorkoutChoice(NamedTuple):
    """One workout left out or let in. It is known by its time, so its file may move."""

    start: datetime
    counts: bool
    note: str = ""
    duration_s: float | None = None  # tells a false start from the workout that followed it
    overrules: bool = False  # it counts against an automatic rejection too, not only on an excluded day

    @property
    def nearby_ordinals(self) -> range:
        """The days on which its start can fall in any time zone."""
        return range(self.start.toordinal() - 1, self.start.toordinal() + 2)

    def covers(self, start: datetime, elapsed_s: float | None = None) -> bool:
        """Whether a workout can be this one: it began at about the same time, and mostly took place during it."""
        lag_s = (start - self.start).total_seconds()
        if abs(lag_s) > SAME_START.total_seconds():
            return False
        if self.duration_s is None or elapsed_s is None:
            return -(elapsed_s or abs(lag_s)) <= lag_s <= (self.duration_s or abs(lag_s))
        shared_s = min(self.duration_s, lag_s + elapsed_s) - max(lag_s, 0)
        return 2 * shared_s >= min(self.duration_s, elapsed_s)


Decision = ExcludedDays | WorkoutChoice


class LabTest(NamedTuple):
    day: date
    sport: str
    vo2max: float


class Race(NamedTuple):
    day: date
    distance_m: float
    time_s: float


class DatedSensorChange(NamedTuple):
    """A new watch, strap or power meter that the files do not show."""

    day: date  # the first with the new one
    note: str = ""


class Settings(NamedTuple):
    facts: tuple[Facts, ...] = ()  # the undated first, and then in the order in which they were saved
    time_zone: str | None = None  # an IANA name, for files that have no zone; None is the system's
    units: Units = "metric"
    count_treadmill: bool = False
    heart_rate_medication: bool = False
    excluded_days: tuple[ExcludedDays, ...] = ()
    workout_choices: tuple[WorkoutChoice, ...] = ()
    lab_tests: tuple[LabTest, ...] = ()
    races: tuple[Race, ...] = ()
    sensor_changes: tuple[DatedSensorChange, ...] = ()
    units_are_chosen: bool = False  # and not merely the default, or an export's

    def decider(self) -> Callable[[datetime, float | None], Decision | None]:
        """A function from a workout's local start and elapsed seconds to the entry that decides on it, if any."""
        nearby = defaultdict(list)
        for choice in self.workout_choices:
            for day in choice.nearby_ordinals:
                nearby[day].append(choice)

        def decide(start: datetime, elapsed_s: float | None) -> Decision | None:
            if nearby and (choices := [each for each in nearby[start.toordinal()] if each.covers(start, elapsed_s)]):
                return min(choices, key=lambda choice: (choice.duration_s is None, abs(choice.start - start)))
            if self.excluded_days:
                day = start.date()
                return next((days for days in self.excluded_days if days.first <= day <= days.last), None)
            return None

        return decide

    def exclusion(self, start: datetime, elapsed_s: float | None = None) -> Decision | None:
        """The entry that leaves out one workout, if any. For many, ask `decider`."""
        decision = self.decider()(start, elapsed_s)
        return decision if leaves_out(decision) else None

    def until(self, day: date) -> "Settings":
        """Without later results and changes. The facts stay, since `resolve_profile` knows which say something."""
        return self._replace(
            lab_tests=tuple(test for test in self.lab_tests if test.day <= day),
            races=tuple(race for race in self.races if race.day <= day),
            sensor_changes=tuple(change for change in self.sensor_changes if change.day <= day),
        )

    def with_units_of(self, files: Sequence[Facts]) -> "Settings":
        """In the units that an export prefers, unless the profile sets them."""
        preferred = next((facts.units for facts in reversed(files) if facts.units), None)
        return self._replace(units=preferred) if preferred and not self.units_are_chosen else self


def leaves_out(decision: Decision | None) -> bool:
    return decision is not None and not (isinstance(decision, WorkoutChoice) and decision.counts)


def overrules(decision: Decision | None) -> bool:
    return isinstance(decision, WorkoutChoice) and decision.overrules
