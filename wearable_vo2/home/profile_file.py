"""Reading `profile.toml`: what it may hold, and the Settings that it stands for.

The checks are written out because every `trend` runs them, and importing a validation library would take it longer.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from wearable_vo2.errors import InputError
from wearable_vo2.facts import Facts, Units
from wearable_vo2.measures import (
    DISTANCE,
    VO2MAX,
    check_heart_rate_limits,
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
from wearable_vo2.settings import DatedSensorChange, Decision, ExcludedDays, LabTest, Race, Settings, WorkoutChoice

Table = Mapping[str, Any]

VERSION = 2
PARSERS: Parsers = {key: value.parse for key, value in VALUES.items()}
LAB_TEST: Parsers = {"date": parse_past_day, "sport": parse_sport, "vo2max": VO2MAX.parse}
RACE: Parsers = {"date": parse_past_day, "distance": parse_distance_m, "time": parse_duration_s}
SENSOR_CHANGE: Parsers = {"date": parse_past_day, "note": str}

_MAX_CHARACTERS = 1_000_000
_SLOWEST_RACE_MPS = 0.7
_RECORD_800_M_S = 100
_RECORD_FADE = 1.07  # record times grow at least as fast as this power of the distance

_DATED = {key: value.parse for key, value in VALUES.items() if value.takes_date or value.kind == "grows"}
_HISTORY: Parsers = {"date": parse_past_day, "saved": parse_past_day, "reaches_back": parse_switch, **_DATED}
_WORKOUT: Parsers = {"workout": parse_start, "duration": parse_duration_s, "note": str}
_INCLUDED: Parsers = {**_WORKOUT, "overrule": parse_switch}
_EXCLUDED: Parsers = {"date": parse_day, "from": parse_day, "to": parse_day, **_WORKOUT}
_IN_EITHER_UNITS = {
    key: value.measure for key, value in VALUES.items() if value.measure and value.measure.imperial_unit
} | {"distance": DISTANCE}

# The start of tomllib's complaint: what to tell someone who has never heard of TOML.
_SYNTAX_ADVICE = {
    "Cannot overwrite": "this key is already set further up; change it there",
    "Cannot mutate": "this list already stands further up; add the entry there",
    "Duplicate": "a key is set twice",
    "Expected '='": 'write each line as key = "value", or start it with #',
    "Invalid statement": 'write each line as key = "value", or start it with #',
    "Invalid date": "there is no such date",
    "Invalid value": 'put the value in straight "quotes"',
    "Expected newline": 'put the whole value in straight "quotes"',
    "Illegal character": "a closing quote is missing",
    "Unclosed array": "a comma or a closing ] is missing before this",
    "Unclosed inline": 'a comma, a closing } or the "quotes" around a value are missing',
}


def profile_path(home: Path) -> Path:
    return home / "profile.toml"


def load_settings(home: Path) -> Settings:
    """What is saved in any folder. Raises InputError, naming the file, the key and the cause, if it cannot be used."""
    path = profile_path(home)
    text = read_profile(path)
    return Settings() if text is None else parse_profile(text, path)


def read_profile(path: Path) -> str | None:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(_MAX_CHARACTERS + 1).replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a page
    except (FileNotFoundError, NotADirectoryError):
        return None
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it again with that encoding", "unreadable") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}", "unreadable") from None


def parse_profile(text: str, path: Path) -> Settings:
    check_length(text, path)
    try:
        return settings_from(text)
    except InputError as error:
        raise InputError(f"{path}: {error}", "bad_profile") from None


def check_length(text: str, path: Path) -> None:
    if len(text) > _MAX_CHARACTERS:
        raise InputError(f"{path}: longer than the limit of {_MAX_CHARACTERS:,} characters", "too_large")


def settings_from(text: str) -> Settings:
    import tomllib  # only those who have a file pay for it

    try:
        document = tomllib.loads(text)
    except RecursionError:
        raise InputError("brackets are nested too deeply") from None
    except ValueError as error:
        complaint, _, place = str(error).partition(" (at ")
        cause = next((advice for start, advice in _SYNTAX_ADVICE.items() if complaint.startswith(start)), complaint)
        lines = text.rstrip().split("\n")
        number = min(int(found[0]), len(lines)) if (found := re.search(r"\d+", place)) else len(lines)
        raise InputError(f"line {number}, `{lines[number - 1].strip()[:80]}`: {cause}") from None
    return _settings_of(document)


def version_of(document: Table) -> int | None:
    if (written := document.get(spelling_in(document, "version"))) is None:
        return None
    if not re.fullmatch(r"[1-9]\d{0,5}", version := str(written).strip().removesuffix(".0")):
        raise InputError(f"version: must be {VERSION}, not {version!r}")
    if int(version) > VERSION:
        raise InputError(f"version: {version} was written by a newer wearable-vo2; upgrade to read it")
    return int(version)


def units_spelt_out(table: Table, units: Units) -> dict[str, str]:
    """The table's weights, heights and distances, each with the unit that it is meant in."""
    texts = {written: str(value) for written, value in table.items() if not isinstance(value, list | dict)}
    spelt = {}
    for written, text in texts.items():
        if measure := _IN_EITHER_UNITS.get(key := spelling_in(_IN_EITHER_UNITS, written)):
            try:
                spelt[written] = measure.with_unit(text, units)
            except InputError as error:
                raise FieldError({key: str(error)}, error.code) from None
    return spelt


def made_plain(table: Table, units: Units, version: int | None) -> dict[str, object]:
    """The fields to set so that a table of a file with these units and this version means the same in any other.

    In version 1 a bare number was metric, and a first dated weight or resting heart rate also held before its day.
    """
    fields: dict[str, object] = {}
    for written, value in table.items():
        try:
            is_metric = version == 1 and word_key(written) == "distance"
            fields |= units_spelt_out({written: value}, "metric" if is_metric else units)
        except FieldError:  # a bare weight that is too light for pounds
            if version == VERSION:
                raise
            fields |= units_spelt_out({written: value}, "metric")
    keys = {spelling_in(_HISTORY, written) for written in table}
    if version == 1 and "date" in keys and keys & {"weight", "hr_rest"}:
        fields["reaches_back"] = True
    return fields


def read_dated(entry: Table) -> Facts:
    stated = _fields(entry, _HISTORY)
    if ("date" in stated) == ("saved" in stated):
        raise FieldError({"date": "give either this or saved" if "date" in stated else "a value is needed"}, "missing")
    return _facts(stated)._replace(
        day=stated.get("date") or stated["saved"],
        is_latest=True if "saved" in stated else None,
        reaches_back=True if stated.get("reaches_back") else None,
    )


def read_lab_test(entry: Table) -> LabTest:
    stated = _fields(entry, LAB_TEST, required=list(LAB_TEST))
    return LabTest(stated["date"], stated["sport"], stated["vo2max"])


def read_race(entry: Table) -> Race:
    """With a time that a person could have run. `3:30` for a marathon can only be hours and minutes."""
    stated = _fields(entry, RACE, required=list(RACE))
    distance_m, typed_s = stated["distance"], stated["time"]
    record_s = _RECORD_800_M_S * (distance_m / 800) ** _RECORD_FADE
    for time_s in (typed_s, 60 * typed_s):
        if record_s <= time_s <= distance_m / _SLOWEST_RACE_MPS:
            return Race(stated["date"], distance_m, time_s)
    distance = entry[spelling_in(entry, "distance")]
    raise FieldError({"time": f"{duration_in_words(typed_s)} is not a possible time for {distance}"}, "out_of_range")


def read_sensor_change(entry: Table) -> DatedSensorChange:
    stated = _fields(entry, SENSOR_CHANGE, required=["date"])
    return DatedSensorChange(stated["date"], stated.get("note", ""))


def _read_excluded(entry: Table) -> Decision:
    stated = _fields(entry, _EXCLUDED)
    note = stated.pop("note", "")
    match sorted(stated):
        case ["workout"] | ["duration", "workout"]:
            return WorkoutChoice(stated["workout"], False, note, stated.get("duration"))
        case ["date"]:
            return ExcludedDays(stated["date"], stated["date"], note)
        case ["from", "to"]:
            return ExcludedDays(*ordered_days(stated["from"], stated["to"]), note)
    raise InputError("give either a workout, a date, or both from and to")


def _read_included(entry: Table) -> WorkoutChoice:
    stated = _fields(entry, _INCLUDED, required=["workout"])
    return WorkoutChoice(
        stated["workout"], True, stated.get("note", ""), stated.get("duration"), stated.get("overrule", False)
    )


LISTS: dict[str, Callable[[Table], Any]] = {
    "history": read_dated,
    "lab_tests": read_lab_test,
    "races": read_race,
    "sensor_changes": read_sensor_change,
    "excluded": _read_excluded,
    "included": _read_included,
}
_KEYS = ("version", *VALUES, *LISTS)


def spelling_in(keys: Collection[str], key: str) -> str:
    """The key as it is written among these, where `HR-Max` and `hrmax` both are `hr_max`; else the key itself."""
    return key if key in keys else next((written for written in keys if word_key(written) == word_key(key)), key)


def known_key(written: str, keys: Collection[str]) -> str:
    if (key := spelling_in(keys, written)) in keys:
        return key
    from difflib import get_close_matches  # only a mistake pays for it

    if spelling_in(_KEYS, written) in _KEYS:
        advice = f"here the keys are {', '.join(keys)}"
    elif close := get_close_matches(written.lower(), keys, n=1):
        advice = f"did you mean {close[0]}?"
    else:
        advice = f"the keys are {', '.join(keys)}"
    raise FieldError({written: f"unknown key; {advice}"}, "unknown_key")


def _settings_of(document: Table) -> Settings:
    version = version_of(document)
    document = _with_known_keys(document, _KEYS)
    units = _fields({"units": document.get("units", "")}, PARSERS).get("units")

    def entries(key: str) -> list[Any]:
        tables = document.get(key) or []
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            raise InputError(f"{key}: must be a list such as [{{ key = value, key = value }}, ...]")
        found = []
        for number, table in enumerate(tables, 1):
            try:
                found.append(LISTS[key](plain(table)))
            except InputError as error:
                raise InputError(f"{key}, entry {number}: {error}", error.code) from None
        return found

    def plain(table: Table) -> Table:
        return (
            {**table, **made_plain(table, units or "metric", version)} if units == "imperial" or version == 1 else table
        )

    stated = _fields(plain({key: value for key, value in document.items() if key in VALUES}), PARSERS)
    facts = _joined([_facts(stated), *entries("history")])
    _check_heart_rates(facts)
    excluded = entries("excluded")
    return Settings(
        facts=facts,
        excluded_days=tuple(entry for entry in excluded if isinstance(entry, ExcludedDays)),
        workout_choices=(*(entry for entry in excluded if isinstance(entry, WorkoutChoice)), *entries("included")),
        # A line pasted twice is still one result.
        lab_tests=tuple(sorted(set(entries("lab_tests")))),
        races=tuple(sorted(set(entries("races")))),
        sensor_changes=tuple(sorted(set(entries("sensor_changes")))),
        units_are_chosen=bool(units),
        **{key: value for key, value in stated.items() if VALUES[key].kind == "preference"},
    )


def _with_known_keys(table: Table, keys: Collection[str]) -> dict[str, Any]:
    known: dict[str, Any] = {}
    for written, value in table.items():
        key = known_key(written, keys)
        if known.get(key, "") != "" and value != "":
            raise FieldError({key: "this key is set twice"})
        if value != "" or key not in known:
            known[key] = value
    return known


def _fields(table: Table, parsers: Parsers, required: Sequence[str] = ()) -> dict[str, Any]:
    """Each value is read as text, so that a quoted one and a bare one take the same path."""
    known = _with_known_keys(table, parsers)
    for key, value in known.items():
        if isinstance(value, list | dict):
            raise FieldError({key: "must be a single value" + "; dated ones go in history" * (key in _DATED)})
    return parse_fields({key: str(value) for key, value in known.items()}, parsers, required)


def _facts(stated: Table) -> Facts:
    return Facts(**{field: stated[value.key] for field, value in FACTS.items() if value.key in stated})


def _joined(entries: Sequence[Facts]) -> tuple[Facts, ...]:
    """In their order, with neighbours of one day made one. A dated value cannot be two."""
    joined: list[Facts] = []
    dated: dict[tuple[date | None, str], Any] = {}
    for entry in entries:
        fields = {field: value for field in FACTS if (value := getattr(entry, field)) is not None}
        for field, value in fields.items():
            if not entry.is_latest and dated.setdefault((entry.day, field), value) != value:
                raise InputError(f"history: {FACTS[field].key} has two values on {entry.day}")
        if joined and joined[-1]._replace(**dict.fromkeys(FACTS)) == entry._replace(**dict.fromkeys(FACTS)):
            joined[-1] = joined[-1]._replace(**fields)
        elif fields:
            joined.append(entry)
    return tuple(joined)


def _check_heart_rates(facts: Sequence[Facts]) -> None:
    """The resting and the maximum heart rate must leave a reserve on every day."""
    by_day = sorted(facts, key=lambda fact: fact.day or date.min)
    hr_rest_bpm = next((fact.hr_rest_bpm for fact in by_day if fact.hr_rest_bpm), None)
    hr_max_bpm = next((fact.hr_max_bpm for fact in by_day if fact.hr_max_bpm), None)
    if not (hr_rest_bpm and hr_max_bpm):
        return
    for fact in by_day:
        hr_rest_bpm, hr_max_bpm = fact.hr_rest_bpm or hr_rest_bpm, fact.hr_max_bpm or hr_max_bpm
        try:
            check_heart_rate_limits(hr_rest_bpm, hr_max_bpm)
        except InputError as error:
            raise FieldError({"hr_max" if fact.hr_max_bpm else "hr_rest": str(error)}, error.code) from None
