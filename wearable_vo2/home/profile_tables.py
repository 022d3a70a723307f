"""The keys that each table of `profile.toml` may hold, however they are spelt, and what its entries stand for.

The checks are written out because every `trend` runs them, and importing a validation library would take it longer.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from wearable_vo2.errors import InputError
from wearable_vo2.facts import Facts, Units
from wearable_vo2.measures import (
    DISTANCE,
    VO2MAX,
    parse_distance_m,
    parse_sport,
    parse_switch,
    word_key,
)
from wearable_vo2.moments import (
    duration_in_words,
    ordered_days,
    parse_day,
    parse_duration_s,
    parse_past_day,
    parse_start,
)
from wearable_vo2.profile_values import FACTS, VALUES, FieldError, Parsers, parse_fields
from wearable_vo2.settings import DatedSensorChange, Decision, ExcludedDays, LabTest, Race, WorkoutChoice

TomlTable = Mapping[str, Any]

PARSERS: Parsers = {key: value.parse for key, value in VALUES.items()}
LAB_TEST: Parsers = {"date": parse_past_day, "sport": parse_sport, "vo2max": VO2MAX.parse}
RACE: Parsers = {"date": parse_past_day, "distance": parse_distance_m, "time": parse_duration_s}
SENSOR_CHANGE: Parsers = {"date": parse_past_day, "note": str}

_SLOWEST_RACE_MPS = 0.7
_RECORD_800_M_S = 100
_RECORD_FADE = 1.07  # record times grow at least as fast as this power of the distance

_DATED = {key: value.parse for key, value in VALUES.items() if value.in_history}
_HISTORY: Parsers = {"date": parse_past_day, "saved": parse_past_day, "reaches_back": parse_switch, **_DATED}
_WORKOUT: Parsers = {"workout": parse_start, "duration": parse_duration_s, "note": str}
_INCLUDED: Parsers = {**_WORKOUT, "overrule": parse_switch}
_EXCLUDED: Parsers = {"date": parse_day, "from": parse_day, "to": parse_day, **_WORKOUT}
_IN_EITHER_UNITS = {
    key: value.measure for key, value in VALUES.items() if value.measure and value.measure.imperial_unit
} | {"distance": DISTANCE}


def units_spelt_out(table: TomlTable, units: Units) -> dict[str, str]:
    """The table's weights, heights and distances, each with the unit that it is meant in."""
    spelt = {}
    for written, value in table.items():
        key = spelling_in(_IN_EITHER_UNITS, written)
        if key in _IN_EITHER_UNITS and not isinstance(value, list | dict):
            try:
                spelt[written] = _IN_EITHER_UNITS[key].with_unit(str(value), units)
            except InputError as error:
                raise FieldError({key: str(error)}, error.code) from None
    return spelt


def _read_history(entry: TomlTable) -> Facts:
    stated = read_fields(entry, _HISTORY)
    if "date" in stated and "saved" in stated:
        raise FieldError({"date": "give either this or saved"}, "missing")
    if "date" not in stated and "saved" not in stated:
        raise FieldError({"date": "a value is needed"}, "missing")
    return facts_of(stated)._replace(
        day=stated.get("date") or stated["saved"],
        is_latest=True if "saved" in stated else None,
        reaches_back=True if stated.get("reaches_back") else None,
    )


def read_lab_test(entry: TomlTable) -> LabTest:
    stated = read_fields(entry, LAB_TEST, required=list(LAB_TEST))
    return LabTest(stated["date"], stated["sport"], stated["vo2max"])


def read_race(entry: TomlTable) -> Race:
    """With a time that a person could have run. `3:30` for a marathon can only be hours and minutes."""
    stated = read_fields(entry, RACE, required=list(RACE))
    distance_m, typed_s = stated["distance"], stated["time"]
    record_s = _RECORD_800_M_S * (distance_m / 800) ** _RECORD_FADE
    for time_s in (typed_s, 60 * typed_s):
        if record_s <= time_s <= distance_m / _SLOWEST_RACE_MPS:
            return Race(stated["date"], distance_m, time_s)
    distance = entry[spelling_in(entry, "distance")]
    raise FieldError({"time": f"{duration_in_words(typed_s)} is not a possible time for {distance}"}, "out_of_range")


def read_sensor_change(entry: TomlTable) -> DatedSensorChange:
    stated = read_fields(entry, SENSOR_CHANGE, required=["date"])
    return DatedSensorChange(stated["date"], stated.get("note", ""))


def _read_excluded(entry: TomlTable) -> Decision:
    stated = read_fields(entry, _EXCLUDED)
    note = stated.pop("note", "")
    match sorted(stated):
        case ["workout"] | ["duration", "workout"]:
            return WorkoutChoice(stated["workout"], False, note, stated.get("duration"))
        case ["date"]:
            return ExcludedDays(stated["date"], stated["date"], note)
        case ["from", "to"]:
            return ExcludedDays(*ordered_days(stated["from"], stated["to"]), note)
    raise InputError("give either a workout, a date, or both from and to")


def _read_included(entry: TomlTable) -> WorkoutChoice:
    stated = read_fields(entry, _INCLUDED, required=["workout"])
    return WorkoutChoice(
        stated["workout"], True, stated.get("note", ""), stated.get("duration"), stated.get("overrule", False)
    )


LISTS: dict[str, Callable[[TomlTable], Any]] = {
    "history": _read_history,
    "lab_tests": read_lab_test,
    "races": read_race,
    "sensor_changes": read_sensor_change,
    "excluded": _read_excluded,
    "included": _read_included,
}
KEYS = ("version", *VALUES, *LISTS)


def spelling_in(keys: Collection[str], key: str) -> str:
    """The key as it is written among these, where `HR-Max` and `hrmax` both are `hr_max`; else the key itself."""
    return key if key in keys else next((written for written in keys if word_key(written) == word_key(key)), key)


def known_key(written: str, keys: Collection[str]) -> str:
    if (key := spelling_in(keys, written)) in keys:
        return key
    from difflib import get_close_matches  # only a mistake pays for it

    if spelling_in(KEYS, written) in KEYS:
        advice = f"here the keys are {', '.join(keys)}"
    elif close := get_close_matches(written.lower(), keys, n=1):
        advice = f"did you mean {close[0]}?"
    else:
        advice = f"the keys are {', '.join(keys)}"
    raise FieldError({written: f"unknown key; {advice}"}, "unknown_key")


def with_known_keys(table: TomlTable, keys: Collection[str]) -> dict[str, Any]:
    known: dict[str, Any] = {}
    for written, value in table.items():
        key = known_key(written, keys)
        if known.get(key, "") != "" and value != "":
            raise FieldError({key: "this key is set twice"})
        if value != "" or key not in known:
            known[key] = value
    return known


def read_fields(table: TomlTable, parsers: Parsers, required: Sequence[str] = ()) -> dict[str, Any]:
    """Each value is read as text, so that a quoted one and a bare one take the same path."""
    known = with_known_keys(table, parsers)
    for key, value in known.items():
        if isinstance(value, list | dict):
            advice = "; dated ones go in history" if key in _DATED else ""
            raise FieldError({key: f"must be a single value{advice}"})
    return parse_fields({key: str(value) for key, value in known.items()}, parsers, required)


def facts_of(stated: TomlTable) -> Facts:
    return Facts(**{field: stated[value.key] for field, value in FACTS.items() if value.key in stated})
