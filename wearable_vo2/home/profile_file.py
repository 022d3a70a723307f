"""Reading `profile.toml`, of this or an earlier version, as the Settings that it stands for."""

import re
from collections.abc import Sequence
from datetime import date
from operator import attrgetter
from pathlib import Path
from typing import Any

from wearable_vo2.errors import InputError
from wearable_vo2.facts import Facts, Units
from wearable_vo2.home.profile_tables import (
    KEYS,
    LISTS,
    PARSERS,
    TomlTable,
    facts_of,
    read_fields,
    spelling_in,
    units_spelt_out,
    with_known_keys,
)
from wearable_vo2.measures import check_heart_rate_limits, word_key
from wearable_vo2.profile_values import FACTS, VALUES, FieldError
from wearable_vo2.settings import ExcludedDays, Settings, WorkoutChoice

VERSION = 2
_MAX_CHARACTERS = 1_000_000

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
        raise InputError(_syntax_error_in_words(error, text)) from None
    return _settings_of(document)


def _syntax_error_in_words(error: ValueError, text: str) -> str:
    complaint, _, place = str(error).partition(" (at ")
    cause = next((advice for start, advice in _SYNTAX_ADVICE.items() if complaint.startswith(start)), complaint)
    lines = text.rstrip().split("\n")
    number = min(int(found[0]), len(lines)) if (found := re.search(r"\d+", place)) else len(lines)
    return f"line {number}, `{lines[number - 1].strip()[:80]}`: {cause}"


def version_of(document: TomlTable) -> int | None:
    if (written := document.get(spelling_in(document, "version"))) is None:
        return None
    if not re.fullmatch(r"[1-9]\d{0,5}", version := str(written).strip().removesuffix(".0")):
        raise InputError(f"version: must be {VERSION}, not {version!r}")
    if int(version) > VERSION:
        raise InputError(f"version: {version} was written by a newer wearable-vo2; upgrade to read it")
    return int(version)


def made_plain(table: TomlTable, units: Units, version: int | None) -> dict[str, object]:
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
    keys = {spelling_in(("date", *VALUES), written) for written in table}
    if version == 1 and "date" in keys and keys & {"weight", "hr_rest"}:
        fields["reaches_back"] = True
    return fields


def _settings_of(document: TomlTable) -> Settings:
    version = version_of(document)
    document = with_known_keys(document, KEYS)
    units = read_fields({"units": document.get("units", "")}, PARSERS).get("units")

    def plain(table: TomlTable) -> TomlTable:
        if units == "imperial" or version == 1:
            return {**table, **made_plain(table, units or "metric", version)}
        return table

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

    stated = read_fields(plain({key: value for key, value in document.items() if key in VALUES}), PARSERS)
    facts = _joined([facts_of(stated), *entries("history")])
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


def _joined(entries: Sequence[Facts]) -> tuple[Facts, ...]:
    """In their order, with neighbours of one day made one. A dated value cannot be two."""
    timing = attrgetter("day", "is_latest", "reaches_back")
    joined: list[Facts] = []
    dated: dict[tuple[date | None, str], Any] = {}
    for entry in entries:
        fields = {field: value for field in FACTS if (value := getattr(entry, field)) is not None}
        for field, value in fields.items():
            if not entry.is_latest and dated.setdefault((entry.day, field), value) != value:
                raise InputError(f"history: {FACTS[field].key} has two values on {entry.day}")
        if joined and timing(joined[-1]) == timing(entry):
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
