"""What is saved, and what a change did to it, in words."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

from wearable_vo2.facts import Facts, Units
from wearable_vo2.measures import M_PER_MILE, NAMED_DISTANCES_M, VO2MAX, measure_in_words
from wearable_vo2.moments import duration_in_words
from wearable_vo2.profile_values import FACTS, VALUES, ProfileValue
from wearable_vo2.settings import (
    DatedSensorChange,
    Decision,
    LabTest,
    Race,
    Settings,
    WorkoutChoice,
    leaves_out,
    overrules,
)

RESULT_LISTS = {"lab_test": "lab_tests", "race": "races", "sensor_change": "sensor_changes"}  # one entry: its list

_MOST_SENTENCES = 12
_AS_OF = "as of"  # the day on which a value was saved with no date


class SavedLine(NamedTuple):
    key: str  # as `remove` takes it
    day: date | None
    value: float | str | bool | date  # metric, whatever the display units
    unit: str
    text: str  # in the display units
    when: str = ""

    @property
    def label(self) -> str:
        return VALUES[self.key].label if self.key in VALUES else self.key.replace("_", " ")

    @property
    def is_latest(self) -> bool:
        return self.when.startswith(_AS_OF)

    @property
    def identity(self) -> str:
        """The same in any units."""
        which = self.text.rpartition(", ")[2] if self.key == "lab_test" else ""
        return f"{self.key} {self.when} {self.value} {which}".rstrip()

    def __str__(self) -> str:
        return " ".join(filter(None, [f"{self.label}:" if self.text else self.label, self.text, self.when]))


def saved_lines(settings: Settings, units: Units | None = None) -> list[SavedLine]:
    """Everything but the exclusions, and the preferences that are at their default."""
    units = units or settings.units
    by_day = sorted(settings.facts, key=lambda facts: facts.day or date.min)
    lines = [
        value_line(value, facts, units) for field, value in FACTS.items() for facts in by_day if getattr(facts, field)
    ]
    for key, value in VALUES.items():
        chosen = getattr(settings, key) if value.kind == "preference" else None
        if chosen and (key != "units" or settings.units_are_chosen):
            lines.append(SavedLine(key, None, chosen, "", "yes" if value.is_switch else chosen))
    return lines + [line_of(entry, units) for key in RESULT_LISTS.values() for entry in getattr(settings, key)]


def value_line(value: ProfileValue, facts: Facts, units: Units) -> SavedLine:
    stated = getattr(facts, value.field)
    preposition = "from" if value.takes_date else "on"
    when = f"{_AS_OF if facts.is_latest else preposition} {facts.day}" if facts.day else ""
    if not value.measure:
        return SavedLine(value.key, facts.day, stated, "", str(stated), when)
    unit = value.measure.unit
    return SavedLine(value.key, facts.day, round(stated, 2), unit, measure_in_words(stated, unit, units), when)


def line_of(entry: LabTest | Race | DatedSensorChange, units: Units) -> SavedLine:
    when = f"on {entry.day}"
    if isinstance(entry, DatedSensorChange):
        return SavedLine("sensor_change", entry.day, entry.note, "", entry.note, when)
    if isinstance(entry, LabTest):
        text = f"{entry.vo2max:g} {VO2MAX.unit}, {entry.sport}"
        return SavedLine("lab_test", entry.day, entry.vo2max, VO2MAX.unit, text, when)
    text = f"{distance_in_words(entry.distance_m, units)} in {duration_in_words(entry.time_s)}"
    return SavedLine("race", entry.day, entry.time_s, "s", text, when)


def distance_in_words(distance_m: float, units: Units) -> str:
    """A 10 km race goes by that name everywhere."""
    name = next((name for name, metres in NAMED_DISTANCES_M.items() if metres == distance_m), None)
    unit, unit_m = ("mi", M_PER_MILE) if units == "imperial" and distance_m % 100 else ("km", 1000)
    return name or f"{round(distance_m / unit_m, 2):g} {unit}"


def decisions(settings: Settings) -> list[Decision]:
    """Every exclusion, and every workout let in, by day."""
    entries: Sequence[Decision] = (*settings.excluded_days, *settings.workout_choices)
    return sorted(entries, key=lambda each: (each.start if isinstance(each, WorkoutChoice) else each.first).isoformat())


def decision_in_words(entry: Decision) -> str:
    what = workout_in_words(entry.start) if isinstance(entry, WorkoutChoice) else entry.in_words
    return f"{what} ({entry.note})" if entry.note else what


def workout_in_words(start: datetime) -> str:
    return f"the workout of {start:%Y-%m-%d %H:%M}"


def differences(
    before: Settings, after: Settings, units: Units | None = None, verbs: tuple[str, str] = ("Removed", "Saved")
) -> list[str]:
    """A sentence for each thing that went, and then for each that came."""

    def lines(settings: Settings) -> dict[str, None]:
        values = map(str, saved_lines(settings, units or after.units))
        return dict.fromkeys([*values, *map(_decision_line, decisions(settings))])

    old, new = lines(before), lines(after)
    removed, saved = verbs
    went = [f"{removed} {line}." for line in old if line not in new]
    came = [f"{saved} {line}." for line in new if line not in old]
    return at_most(went) + at_most(came)


def _decision_line(entry: Decision) -> str:
    if leaves_out(entry):
        return f"the exclusion of {decision_in_words(entry)}"
    return f"the {'overruling' if overrules(entry) else 'inclusion'} of {decision_in_words(entry)}"


def at_most(sentences: list[str]) -> list[str]:
    """A long list of like sentences, cut short."""
    if len(sentences) <= _MOST_SENTENCES:
        return sentences
    return [*sentences[: _MOST_SENTENCES - 1], f"And so for {len(sentences) - _MOST_SENTENCES + 1:,} more."]
