"""Setting and removing the athlete's values, results and sensor changes, on a draft from `edit_profile`.

Values are given as typed. A FieldError gives the cause for each field that cannot be used. An edit touches only what
it names, and `changes_in_words` says what came and went.
"""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from wearable_vo2.facts import Facts
from wearable_vo2.home.profile_draft import Draft
from wearable_vo2.home.profile_listing import RESULT_LISTS, differences, line_of, value_line
from wearable_vo2.home.profile_tables import (
    PARSERS,
    known_key,
    read_lab_test,
    read_race,
    read_sensor_change,
    units_spelt_out,
)
from wearable_vo2.measures import parse_distance_m, parse_sport
from wearable_vo2.moments import age_on, duration_in_words, parse_past_day
from wearable_vo2.profile_values import FACTS, VALUES, FieldError, ProfileValue, parse_fields

ALWAYS = "always"  # in place of a date

# No body changes by more than these shares in a week, so the value before such a step was mistyped.
_SLIP_DAYS = 7
_LARGEST_STEP = {"weight": 0.1, "hr_rest": 0.3}


def set_values(draft: Draft, typed: Mapping[str, str]) -> None:
    """Set values by their keys in the file. Blank ones are left as they are.

    The key `date` gives the day from which a weight or a heart rate holds, or is `always` for the time before any
    dated one. Without it, a weight or a resting heart rate holds from the latest result, and a maximum heart rate
    corrects the one in force.
    """
    if units := parse_fields({"units": typed.get("units", "")}, PARSERS).get("units"):
        if units != draft.saved.units:
            draft.make_plain()
        draft.units = units
    typed = {**typed, **units_spelt_out(typed, draft.units)}
    stated = parse_fields(typed, {**PARSERS, "date": _parse_since})
    if "birth_date" in stated:
        _remove_value(draft, VALUES["age"])
    for key, value in VALUES.items():
        if key not in stated:
            continue
        written = typed[key] if value.has_two_units else _plain(stated[key])
        if value.kind == "grows":
            _set_age(draft, _plain(stated[key]))
        elif value.takes_date:
            _set_in_time(draft, value, stated, written)
        else:
            draft.set(key, written)
    if "hr_rest" in stated and "hr_max" not in stated:
        _blame_resting_heart_rate(draft)


def add_lab_test(draft: Draft, typed: Mapping[str, str]) -> None:
    """Save a `vo2max` with its `date` and `sport`. It corrects any result for the same day and sport."""
    test = read_lab_test(typed)
    entry = {"date": test.day, "sport": test.sport, "vo2max": _plain(test.vo2max)}
    _put(draft, "lab_tests", entry, lambda other: (other.day, other.sport) == (test.day, test.sport))


def add_race(draft: Draft, typed: Mapping[str, str]) -> None:
    """Save a `time` with its `date` and `distance`. It corrects any result for the same day and distance."""
    typed = {**typed, **units_spelt_out(typed, draft.units)}
    race = read_race(typed)
    entry = {"date": race.day, "distance": typed["distance"], "time": duration_in_words(race.time_s)}
    _put(draft, "races", entry, lambda other: other.day == race.day and _is_as_far(other.distance_m, race.distance_m))


def add_sensor_change(draft: Draft, typed: Mapping[str, str]) -> None:
    """Save the first `date` with a new sensor, and a `note` on what it is. It corrects the note of that day."""
    change = read_sensor_change({**typed, "note": one_line(typed.get("note", ""))})
    _put(draft, "sensor_changes", {"date": change.day, "note": change.note}, lambda other: other.day == change.day)


def remove(draft: Draft, key: str, day: str = "", sport: str = "", distance: str = "") -> None:
    """Remove a value, `lab_test`, `race` or `sensor_change`: every one, or that of a day (`always` is the undated).

    Where a day has several lab tests or races, the `sport` or the `distance` must say which.
    """
    key = known_key(key, (*VALUES, *RESULT_LISTS))
    parsers = {"date": _parse_since, "sport": parse_sport, "distance": lambda text: parse_distance_m(text, draft.units)}
    only = parse_fields({"date": day, "sport": sport, "distance": distance}, parsers)

    def is_named(entry: Any) -> bool:
        return (
            only.get("date", entry.day) == entry.day
            and (key != "lab_test" or only.get("sport", entry.sport) == entry.sport)
            and (key != "race" or _is_as_far(only.get("distance", entry.distance_m), entry.distance_m))
        )

    if key in VALUES:
        _remove_value(draft, VALUES[key], is_named if VALUES[key].in_history else None)
        return
    named = {at: entry for at, entry in enumerate(draft.entries(RESULT_LISTS[key])) if is_named(entry)}
    texts = sorted({line_of(entry, draft.units).text for entry in named.values()})
    which = {"race": "distance", "lab_test": "sport"}.get(key)
    if which and day and len(texts) > 1 and not (sport or distance):
        raise FieldError({which: f"say which of that day's: {' or '.join(texts)}"}, "ambiguous")
    draft.remove_entries(RESULT_LISTS[key], named)


def remove_line(draft: Draft, identity: str) -> None:
    """Remove exactly what one of `saved_lines` shows, known by its `identity`."""
    key = identity.partition(" ")[0]
    if key in VALUES:
        value = VALUES[key]
        _remove_value(draft, value, lambda facts: value_line(value, facts, draft.units).identity == identity)
    elif key in RESULT_LISTS:
        lines = [line_of(entry, draft.units) for entry in draft.entries(RESULT_LISTS[key])]
        draft.remove_entries(RESULT_LISTS[key], [at for at, line in enumerate(lines) if line.identity == identity])


def changes_in_words(draft: Draft) -> list[str]:
    """A sentence for each value that came or went, so that nothing is replaced unseen."""
    return differences(draft.saved, draft.settings(), draft.units)


def one_line(note: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in note).split())


def _parse_since(text: str) -> date | None:
    return None if text.lower() == ALWAYS else parse_past_day(text)


def _plain(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _is_as_far(one_m: float, other_m: float) -> bool:
    """13.1 miles is a half marathon."""
    return abs(one_m / other_m - 1) < 0.003


def _history(draft: Draft, value: ProfileValue) -> dict[int, Facts]:
    """The entries that give this value, by their position."""
    return {at: facts for at, facts in enumerate(draft.entries("history")) if getattr(facts, value.field, None)}


def _set_in_time(draft: Draft, value: ProfileValue, stated: Mapping[str, Any], written: object) -> None:
    history = _history(draft, value)
    if stated.get("date"):
        _set_dated(draft, value, stated["date"], written)
    elif "date" in stated:
        if [facts.is_latest for facts in history.values()] == [True]:  # a lone first answer, which this corrects
            _remove_value(draft, value)
        draft.set(value.key, written)
    elif value.kind == "drifts":
        _set_latest(draft, value, stated[value.key], written)
    elif begun := [(facts.day, at) for at, facts in history.items() if facts.day and facts.day <= draft.last_day]:
        _, in_force = max(begun)
        draft.change_entry("history", in_force, {value.key: written})
    else:
        draft.set(value.key, written)


def _set_dated(draft: Draft, value: ProfileValue, day: date, written: object) -> None:
    """A second value for a day corrects the first. So does one for the past day on which the first was saved."""
    is_past, history = day < date.today(), _history(draft, value)
    same = [at for at, facts in history.items() if facts.day == day and (is_past or not facts.is_latest)]
    for position in same:
        draft.change_entry("history", position, {value.key: written})
    if not same:
        draft.add_entry("history", {"date": day, value.key: written})


def _set_latest(draft: Draft, value: ProfileValue, number: float, written: object) -> None:
    """It corrects one that was saved with no date today, or a slip of the last days.

    If one has since been dated today or at the latest result, it is added behind that one instead, to win over it.
    """
    today = date.today()
    history = _history(draft, value)
    rivals = [(at, facts) for at, facts in history.items() if facts.is_latest or facts.day in (draft.last_day, today)]
    position, last = max(rivals, default=(0, Facts()))
    if last.day and last.is_latest:
        step, age_days = abs(number / getattr(last, value.field) - 1), (today - last.day).days
        if not age_days or (age_days <= _SLIP_DAYS and step > _LARGEST_STEP.get(value.key, step)):
            draft.change_entry("history", position, {value.key: written})
            return
    draft.add_entry("history", {"saved": today, value.key: written})


def _set_age(draft: Draft, age_years: float) -> None:
    """Save today's age with today's date, so that it keeps growing."""
    if birth_date := next((facts.birth_date for facts in draft.settings().facts if facts.birth_date), None):
        if (age := age_on(date.today(), birth_date)) != int(age_years):
            cause = f"the birth date {birth_date} gives an age of {age}; change or remove that"
            raise FieldError({"age": cause}, "contradiction")
        return
    _remove_value(draft, VALUES["age"], lambda facts: facts.day != date.today())
    _set_dated(draft, VALUES["age"], date.today(), age_years)


def _blame_resting_heart_rate(draft: Draft) -> None:
    """If the two heart rates now clash, the message belongs beside the one that was typed."""
    try:
        draft.settings()
    except FieldError as error:
        raise FieldError({key.replace("hr_max", "hr_rest"): cause for key, cause in error.problems.items()}) from None


def _put(draft: Draft, key: str, entry: Mapping[str, object], is_same: Callable[[Any], bool]) -> None:
    """Correct the entries that are about the same thing, where they stand; or else add this one."""
    same = [position for position, other in enumerate(draft.entries(key)) if is_same(other)]
    for position in same:
        draft.change_entry(key, position, {name: value for name, value in entry.items() if value != ""})
    if not same:
        draft.add_entry(key, entry)


def _remove_value(draft: Draft, value: ProfileValue, is_named: Callable[[Facts], bool] | None = None) -> None:
    undated = next((facts for facts in draft.saved.facts if not facts.day and getattr(facts, value.field, None)), None)
    if draft.has(value.key) and (is_named is None or (undated and is_named(undated))):
        draft.set(value.key, "")
    emptied = []
    for position, facts in _history(draft, value).items() if value.in_history else ():
        if is_named and not is_named(facts):
            continue
        if any(getattr(facts, field) is not None for field in FACTS if field != value.field):
            draft.change_entry("history", position, {value.key: None})
        else:
            emptied.append(position)
    draft.remove_entries("history", emptied)
