"""How the cells of a column are read. What one cell leaves open is judged on the whole column."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

from wearable_vo2.arrays import median
from wearable_vo2.errors import InputError
from wearable_vo2.measures import Measure, parse_number, parse_sex, parse_sport, tidy
from wearable_vo2.moments import day_parser
from wearable_vo2.tables.header import ColumnTitle
from wearable_vo2.tables.record import Value

Parser = Callable[[str], Value]

_BLANKS = {"", "-", "--", "\N{EN DASH}", "\N{EM DASH}", ".", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown"}
_WHOLE_WITH_POINT = re.compile(r"(\d+)\.0")
_IMPERIAL_UNIT = re.compile(
    r"(?<![a-z])(lbs?|pounds?|st|stone|in|inch|inches|ft|feet|mph|mi|miles?)(?![a-z])|\d'", re.I
)
_MINUTES_AS_HOURS = re.compile(r"(0?[2-9]|[12]\d):\d\d:00")  # a spreadsheet takes 4:30 for half past four
_WORD_PARSERS: dict[str, Parser] = {"sex": parse_sex, "sport": parse_sport, "workouts": str}

# Column: the medians that suggest another unit, that unit, and the title that states it.
_OTHER_UNITS = {
    "weight_kg": (110, math.inf, "pounds", "weight_lb"),
    "lean_mass_kg": (80, math.inf, "pounds", "lean_mass_lb"),
    "height_cm": (48, 90, "inches", "height_in"),
    "waist_cm": (18, 55, "inches", "waist_in"),
    "vo2max": (0.4, 8, "L/min", "vo2max_l_min"),
}
_FEWEST_TO_SUGGEST_A_UNIT = 3
# The columns whose usual values are possible in either system, and the titles that settle it.
_IN_EITHER_SYSTEM = {
    "weight_kg": "weight_kg or weight_lb",
    "lean_mass_kg": "lean_mass_kg or lean_mass_lb",
    "speed_kmh": "speed_kmh or speed_mph",
    "peak_speed_kmh": "peak_speed_kmh or peak_speed_mph",
    "pace_min_km": "pace_min_km or pace_min_mile",
}
_LIGHTEST_USUAL_LB = 80
_FASTEST_USUAL_MPH = 11  # a table's typical stage is slower than this even among good runners
_FASTEST_MPH = 15  # a four-minute mile


def is_blank(text: str) -> bool:
    return text.casefold() in _BLANKS


def parse_label(text: str) -> str:
    """An id or a name. Programs that hold whole numbers as floats write 12 as 12.0."""
    whole = _WHOLE_WITH_POINT.fullmatch(label := tidy(text))
    return whole[1] if whole else label


def label_key(label: str) -> str:
    """The same for names that differ only in case, and for numbers that a spreadsheet has stripped of zeros."""
    return (label.lstrip("0") or "0") if label.isdecimal() else label.casefold()


class Spellings:
    """Gives each person or centre the spelling that was seen first."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._first = {label_key(label): label for label in reversed(list(known))}

    def usual(self, label: str) -> str:
        return self._first.setdefault(label_key(label), label)


def is_imperial(title: ColumnTitle, texts: Iterable[str]) -> bool:
    """Whether the title, or else every cell, names a unit such as pounds, inches or miles."""
    if not (title.measure and title.measure.imperial_unit):
        return False
    named = (_IMPERIAL_UNIT.search(text) for text in map(tidy, texts) if not is_blank(text))
    return bool(_IMPERIAL_UNIT.search(title.unit) or (next(named, None) and all(named)))


def parser_for(title: ColumnTitle, column: Sequence[str], *, beside_imperial: bool = False) -> Parser:
    """`beside_imperial` says that another column of the table is in pounds, inches or miles."""
    if title.column is None:
        return parse_number
    if title.measure:
        parse = partial(_measured, title.measure, title.unit)
        doubt = "" if title.unit else _doubt_of_unit(title, column, beside_imperial)
        return partial(_only_with_a_unit, parse, doubt) if doubt else parse
    if title.name.endswith("date"):
        parse_day = day_parser(column)
        return lambda text: parse_day(text).isoformat()
    if title.name in ("person", "centre"):
        spellings = Spellings()
        return lambda text: spellings.usual(parse_label(text))
    return _WORD_PARSERS.get(title.name, parse_label)


def _measured(measure: Measure, unit: str, text: str) -> float:
    is_minutes = measure.unit.startswith("min") and _MINUTES_AS_HOURS.fullmatch(text)
    return measure.parse(text.removesuffix(":00") if is_minutes else text, unit)


def _doubt_of_unit(title: ColumnTitle, column: Sequence[str], beside_imperial: bool) -> str:
    """Most weights in pounds are possible in kilograms too, so no single cell would give them away."""
    is_open_to_doubt = title.name in _OTHER_UNITS or title.name in _IN_EITHER_SYSTEM
    if not (is_open_to_doubt and (numbers := list(filter(None, map(_bare, column))))):
        return ""
    if title.name in _OTHER_UNITS and len(numbers) >= _FEWEST_TO_SUGGEST_A_UNIT:
        lowest, highest, unit, stated = _OTHER_UNITS[title.name]
        if lowest < median(numbers) < highest:
            return f"{title.text!r} has no unit and looks like {unit}; put the unit in its title, such as {stated}"
    is_in_doubt = beside_imperial and max(numbers) >= _LIGHTEST_USUAL_LB
    if title.name.endswith(("_kmh", "_km")):
        speeds = [60 / pace for pace in numbers] if title.name == "pace_min_km" else numbers
        is_in_doubt = max(speeds) <= _FASTEST_MPH and (beside_imperial or median(speeds) < _FASTEST_USUAL_MPH)
    if is_in_doubt and (stated := _IN_EITHER_SYSTEM.get(title.name, "")):
        return f"{title.text!r} has no unit, and could be metric or imperial; title it {stated}"
    return ""


def _bare(text: str) -> float | None:
    """The number in a cell that names no unit. Of a pace such as 6:30, its minutes."""
    with suppress(InputError):
        minutes, _, seconds = text.partition(":")
        return parse_number(minutes) + parse_number(seconds or "0") / 60
    return None


def _only_with_a_unit(parse: Parser, doubt: str, text: str) -> Value:
    if _bare(text):
        raise InputError(doubt, "ambiguous_unit", "column")
    return parse(text)
