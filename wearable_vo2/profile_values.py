"""The profile's values, each declared once for the file, the options, the forms and the API."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any, Literal, NamedTuple

from wearable_vo2.errors import Flag, InputError
from wearable_vo2.facts import Facts, Units
from wearable_vo2.measures import (
    AGE,
    HEIGHT,
    HR_MAX,
    HR_REST,
    WEIGHT,
    Measure,
    check_heart_rate_limits,
    one_of,
    parse_sex,
    parse_switch,
    word_key,
)
from wearable_vo2.moments import age_on, parse_past_day

Parsers = Mapping[str, Callable[[str], Any]]

# fixed: one value for life. grows: an age, which is kept with its day. drifts: a new value says nothing of the past.
# settles: a new value is a correction, unless it is dated. preference: a field of Settings, and not of Facts.
ValueKind = Literal["fixed", "grows", "drifts", "settles", "preference"]


class FieldError(InputError):
    """Values that cannot be used. `problems` gives the cause for each, by its key, as a Flag with a code."""

    def __init__(self, problems: Mapping[str, str], code: str = "invalid") -> None:
        self.problems = {key: Flag(cause, getattr(cause, "code", code), key) for key, cause in problems.items()}
        first = next(iter(self.problems.values()))
        super().__init__("; ".join(f"{key}: {cause}" for key, cause in problems.items()), first.code, first.field)


class ProfileValue(NamedTuple):
    key: str  # in the file, a form and a roster
    field: str  # of Facts or Settings, and so the keyword in Python
    label: str
    kind: ValueKind
    reader: Measure | Callable[[str], Any]
    help: str = ""
    choices: Mapping[str, str] = {}  # what to type: how a form words it
    option_name: str = ""  # where that is not the key

    @property
    def measure(self) -> Measure | None:
        return self.reader if isinstance(self.reader, Measure) else None

    @property
    def option(self) -> str:
        return f"--{self.option_name or self.key.replace('_', '-')}"

    @property
    def is_switch(self) -> bool:
        return self.reader is parse_switch

    @property
    def takes_date(self) -> bool:
        return self.kind in ("drifts", "settles")

    @property
    def in_history(self) -> bool:
        """Whether it can be saved with a day."""
        return self.takes_date or self.kind == "grows"

    @property
    def has_two_units(self) -> bool:
        return bool(self.measure and self.measure.imperial_unit)

    def parse(self, text: str, units: Units = "metric") -> Any:
        return self.reader.parse_in(text, units) if isinstance(self.reader, Measure) else self.reader(text)


def _parse_birth_date(text: str) -> date:
    day = parse_past_day(text)
    if not AGE.is_possible(age := age_on(date.today(), day)):
        raise InputError(f"{day} gives an age of {age}, outside {AGE.lowest} to {AGE.highest} years", "out_of_range")
    return day


def time_zones() -> list[str]:
    """Those named after a place, for a list to choose from."""
    from zoneinfo import available_timezones

    regions = ("Africa", "America", "Antarctica", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")
    return [*sorted(name for name in available_timezones() if name.partition("/")[0] in regions), "UTC"]


def _parse_time_zone(text: str) -> str:
    """Read `Europe/London`, in any case, or only `London`."""
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones  # slow to import, and seldom needed

    try:
        return ZoneInfo(text).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        from difflib import get_close_matches

    cities = {word_key(name.rpartition("/")[2]): name for name in time_zones()}
    names = cities | {word_key(name): name for name in available_timezones() if name[-1].isalpha()}
    if word_key(text) in names:
        return names[word_key(text)]
    close = get_close_matches(word_key(text), names, n=1, cutoff=0.8)
    advice = "name a large city whose clocks are the same as yours, such as London, Shanghai or Los Angeles"
    if close and not any(map(str.isdigit, text)):  # an offset says nothing of summer time
        advice = f"did you mean {names[close[0]]}?"
    raise InputError(f"{text!r} is not a time zone; {advice}", "not_a_choice")


def _switch(key: str, label: str, option_name: str, help: str) -> ProfileValue:
    return ProfileValue(key, key, label, "preference", parse_switch, help, {"no": "No", "yes": "Yes"}, option_name)


_DECLARED = (
    ProfileValue("sex", "sex", "sex", "fixed", parse_sex, choices={"female": "Female", "male": "Male"}),
    ProfileValue("birth_date", "birth_date", "birth date", "fixed", _parse_birth_date, "Such as 1988-04-14."),
    ProfileValue("age", "age_years", "age", "grows", AGE, "In place of a birth date."),
    ProfileValue("height", "height_cm", "height", "fixed", HEIGHT, 'Such as "180 cm" or "5 ft 11".'),
    ProfileValue("weight", "weight_kg", "weight", "drifts", WEIGHT, 'Such as "72 kg" or "165 lb".'),
    ProfileValue(
        "hr_max", "hr_max_bpm", HR_MAX.label, "settles", HR_MAX, "From an all-out effort, not from a formula."
    ),
    ProfileValue("hr_rest", "hr_rest_bpm", HR_REST.label, "drifts", HR_REST, "On waking, while still lying down."),
    ProfileValue(
        key="time_zone",
        field="time_zone",
        label="time zone",
        kind="preference",
        reader=_parse_time_zone,
        help="For files that have none, such as London or Europe/Dublin. Otherwise this computer's.",
    ),
    ProfileValue(
        key="units",
        field="units",
        label="units",
        kind="preference",
        reader=one_of("must be metric or imperial", {"metric": "metric", "imperial": "imperial"}),
        help="For what is shown, and for numbers typed with no unit.",
        choices={"metric": "Metric", "imperial": "Imperial"},
    ),
    _switch(
        key="count_treadmill",
        label="count treadmill runs",
        option_name="treadmill",
        help="A treadmill's speed is often wrong, so these are left out unless you say so.",
    ),
    _switch(
        key="heart_rate_medication",
        label="heart-rate-lowering medication",
        option_name="medication",
        help="Whether you take something that lowers heart rate, such as a beta blocker.",
    ),
)
VALUES = {value.key: value for value in _DECLARED}
FACTS = {value.field: value for value in VALUES.values() if value.kind != "preference"}
FACT_MEASURES = {field: value.measure for field, value in FACTS.items() if value.measure}


def parse_fields(typed: Mapping[str, str], parsers: Parsers, required: Sequence[str] = ()) -> dict[str, Any]:
    """Read every field that is not blank, and report all the faulty ones together."""
    given = {key: text.strip() for key, text in typed.items() if text.strip()}
    problems = {key: Flag("a value is needed", "missing") for key in required if key not in given}
    values = {}
    for key, text in given.items():
        try:
            values[key] = parsers[key](text)
        except InputError as error:
            problems[key] = Flag(str(error), error.code)
    if problems:
        raise FieldError(problems)
    return values


def stated_facts(values: Mapping[str, Any]) -> Facts:
    """What a program gives by the names in FACTS: metric numbers, dates, or text such as `165 lb`. NaN is unknown."""
    if unknown := values.keys() - FACTS.keys():
        raise TypeError(f"{min(unknown)!r} is not a profile value; they are {', '.join(FACTS)}")
    stated: dict[str, Any] = {}
    for field, given in values.items():
        if given is None or str(given).strip() in ("", "nan", "NaT", "<NA>"):
            continue
        measure = FACTS[field].measure
        try:
            is_number = isinstance(given, int | float)
            stated[field] = measure.checked(given) if measure and is_number else FACTS[field].parse(str(given))
        except InputError as error:
            raise InputError(str(error), error.code, field) from None
    facts = Facts(**stated)
    if facts.hr_rest_bpm and facts.hr_max_bpm:
        check_heart_rate_limits(facts.hr_rest_bpm, facts.hr_max_bpm)
    return facts
