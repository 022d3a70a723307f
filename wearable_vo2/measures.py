"""Quantities and words as people type them, in an option, the profile, a form or a table alike."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar

from wearable_vo2.errors import InputError
from wearable_vo2.facts import Sex, Units
from wearable_vo2.moments import parse_duration_s
from wearable_vo2.sports import SPORTS

Choice = TypeVar("Choice")

KG_PER_LB = 0.45359237
CM_PER_INCH = 2.54
M_PER_MILE = 1609.344
ML_PER_KG_MIN_PER_MET = 3.5
NAMED_DISTANCES_M = {"marathon": 42195.0, "half marathon": 21097.5, "half": 21097.5, "mile": M_PER_MILE}

_NARROWEST_RESERVE_BPM = 30
_TALLEST_M = 3
_LIGHTEST_ADULT_LB = 90

_NUMBER_AND_UNIT = r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?) ?(\D.*)?"
_THOUSANDS = r"[1-9]\d{0,2},\d{3}"
_FEET = r"(\d) ?(?:ft\.?|feet|foot|['’\u2032]) ?"
_FEET_AND_INCHES = _FEET + r"""(\d\d?(?:[.,]\d+)?)? ?(?:in\.?|inch|inches|["”]|['’\u2032]{2})?"""
_METRES_AND_CM = r"([12]) ?m ?(\d\d) ?(?:cm)?"
_STONES_AND_POUNDS = r"(\d\d?) ?(?:st|stones?) ?(\d\d?(?:[.,]\d+)?) ?(?:lbs?|pounds)?"


def tidy(text: str) -> str:
    """Text that looks the same is made the same."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("\0", "").replace("\N{MINUS SIGN}", "-").split())


@lru_cache(maxsize=4096)
def word_key(text: str) -> str:
    """A title, unit or keyword without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, tidy(text).casefold().replace("%", "pct")))


def spelt(spellings: str, size: float = 1) -> dict[str, float]:
    """The spellings of one unit, for a Measure's `other_units`."""
    return dict.fromkeys(spellings.split(), size)


class Measure(NamedTuple):
    """A quantity, the range that is humanly possible, and the other units it may be given in."""

    label: str
    unit: str
    lowest: float
    highest: float
    other_units: Mapping[str, float] = {}  # spelling: its size in `unit`
    imperial_unit: str = ""  # if that is another

    def is_possible(self, value: float) -> bool:
        return self.lowest <= value <= self.highest

    def checked(self, value: float, unit: str = "") -> float:
        """The value, if it is possible. The complaint is in the `unit` that it was typed in."""
        if not self.is_possible(value):
            size = self._size_of(unit) or 1
            shown, lowest, highest = (f"{round(each / size, 2):g}" for each in (value, self.lowest, self.highest))
            unit = self.unit if size == 1 else unit
            raise InputError(f"{self.label} of {shown} {unit} is outside {lowest} to {highest} {unit}", "out_of_range")
        return value

    def _size_of(self, unit: str) -> float | None:
        """In this measure's own unit; None for a unit that it is not given in."""
        if not unit or (key := word_key(unit.replace('"', "in"))) == word_key(self.unit):
            return 1.0
        return next((size for spelling, size in self.other_units.items() if word_key(spelling) == key), None)

    def unit_in(self, units: Units) -> str:
        """What a bare number means to someone who uses these units, and so what a field should name."""
        return self.imperial_unit if units == "imperial" and self.imperial_unit else self.unit

    def parse(self, text: str, unit: str = "") -> float:
        """Read `72`, `72,5 kg`, `165 pounds`, `1.80`, `5'11"` or a pace of `4:30` as a possible value in `self.unit`.

        A bare number is in `unit`, such as that of its column.
        """
        value, unit = self._read(tidy(text).casefold(), unit)
        if value is None or (size := self._size_of(unit)) is None:
            raise InputError(f"{self.label} must be a number in {self.unit}, not {text!r}", "not_a_number")
        return self.checked(round(value * size, 9), unit)

    def parse_in(self, text: str, units: Units) -> float:
        """As `parse`, for someone who uses these units."""
        return self.parse(self.with_unit(text, units))

    def with_unit(self, text: str, units: Units) -> str:
        """The text with the unit of a bare number spelt out, so that it means the same to everyone."""
        text, unit = tidy(text), self.unit_in(units)
        if not re.fullmatch(r"\d+[.,]?\d*|\d+:\d\d", text):
            return text
        number, _ = self._read(text, unit)
        if not number:
            return f"{text} {unit}"
        match self.label:
            case HEIGHT.label if number < _TALLEST_M:  # no two of its units overlap
                unit = "m"
            case HEIGHT.label if self.is_possible(number):
                unit = "cm"
            case DISTANCE.label if number >= 1000 * self.lowest:
                unit = "m"
            case WEIGHT.label if unit == "lb" and self.lowest <= number < _LIGHTEST_ADULT_LB:
                raise InputError(f'{text} could be either unit; write "{text} lb" or "{text} kg"', "ambiguous_unit")
        return f"{text} {unit}"

    def _read(self, typed: str, unit: str) -> tuple[float | None, str]:
        """The number, and the unit that it is in."""
        if self.unit.startswith("min") and (clock := re.fullmatch(r"(\d+:[\d:.,]+) ?(\D.*)?", typed)):
            return parse_duration_s(clock[1]) / 60, (clock[2] or unit) if "/" in self.unit else ""
        if "ft" in self.other_units and (parts := re.fullmatch(_FEET_AND_INCHES, typed)):
            return 12 * int(parts[1]) + _number(parts[2] or "0"), "in"
        if "ft" in self.other_units and (parts := re.fullmatch(_METRES_AND_CM, typed)):
            return int(parts[1] + parts[2]), "cm"
        if "st" in self.other_units and (parts := re.fullmatch(_STONES_AND_POUNDS, typed)):
            return 14 * int(parts[1]) + _number(parts[2]), "lb"
        if not (match := re.fullmatch(_NUMBER_AND_UNIT, typed)):
            return None, unit
        number, unit = _number(match[1]), match[2] or unit
        if self.label == HEIGHT.label and not unit and number < _TALLEST_M:
            unit = "m"
        if re.fullmatch(_THOUSANDS, match[1]) and not self.is_possible(number * (self._size_of(unit) or 1)):
            number *= 1000
        return number, unit


def _number(digits: str) -> float:
    return float(digits.replace(",", "."))


MASS_UNITS = (
    spelt("kgs kilo kilos kilograms") | spelt("lb lbs pound pounds", KG_PER_LB) | spelt("st stone", 14 * KG_PER_LB)
)
LENGTH_UNITS = (
    spelt("cms centimetres centimeters")
    | {"mm": 0.1}
    | spelt("m metres meters", 100)
    | spelt("in inch inches", CM_PER_INCH)
)
BEAT_UNITS = spelt("beats/min /min b/min 1/min min-1")
_PER_KG_UNITS = spelt("ml/min/kg ml.kg-1.min-1 ml.min-1.kg-1 ml/kg") | spelt("met mets", ML_PER_KG_MIN_PER_MET)
_DISTANCE_UNITS = (
    spelt("k kms kilometres kilometers") | spelt("m metres meters", 0.001) | spelt("mi mile miles", M_PER_MILE / 1000)
)

AGE = Measure("age", "years", 10, 100, spelt("y yr yrs year"))
WEIGHT = Measure("weight", "kg", 25, 300, MASS_UNITS, "lb")
HEIGHT = Measure("height", "cm", 120, 230, LENGTH_UNITS | spelt("ft feet", 12 * CM_PER_INCH), "in")
HR_MAX = Measure("maximum heart rate", "bpm", 100, 230, BEAT_UNITS)
HR_REST = Measure("resting heart rate", "bpm", 25, 120, BEAT_UNITS)
VO2MAX = Measure("VO2max", "ml/kg/min", 8, 100, _PER_KG_UNITS)
DISTANCE = Measure("distance", "km", 0.8, 250, _DISTANCE_UNITS, "mi")


def parse_number(text: str) -> float:
    """A number of unknown kind, so with no range to tell a thousands comma from a decimal one."""
    match = re.fullmatch(_NUMBER_AND_UNIT, typed := tidy(text).casefold())
    if match and not match[2] and not re.fullmatch(_THOUSANDS, typed) and abs(number := _number(typed)) < 1e150:
        return number
    raise InputError(f"{text!r} is not a plain number", "not_a_number")


def parse_distance_m(text: str, units: Units = "metric") -> float:
    """Read `10k`, `13.1 mi`, `5000 m` or `half marathon`."""
    named_m = NAMED_DISTANCES_M.get(re.sub(r"[\s_-]+", " ", text.strip().lower()))
    return named_m or round(1000 * DISTANCE.parse_in(text, units), 3)


def one_of(expected: str, spellings: Mapping[Choice, str]) -> Callable[[str], Choice]:
    """A parser of a word. `expected` begins its complaint."""
    choices = {word: choice for choice, words in spellings.items() for word in words.split()}

    def parse(text: str) -> Choice:
        if (word := word_key(text)) not in choices:
            raise InputError(f"{expected}, not {text!r}", "not_a_choice")
        return choices[word]

    return parse


_SEXES: dict[Sex, str] = {"male": "male m man", "female": "female f woman"}
_OTHER_SPORT_WORDS = {
    "running": "runner jog jogging treadmill treadmillrunning tm",
    "walking": "hike hiking",
    "cycling": "cycle cyclist bike biking bicycle ce cycleergometer cycleergometry bicycleergometer",
}
parse_switch = one_of("must be true or false", {True: "true yes y on 1", False: "false no n off 0"})
parse_sport = one_of(
    "sport must be {} or {}".format(", ".join([*SPORTS][:-1]), [*SPORTS][-1]),
    {name: f"{name} {sport.noun} {_OTHER_SPORT_WORDS.get(name, '')}" for name, sport in SPORTS.items()},
)
_parse_sex_word = one_of("sex must be male or female", _SEXES)


def parse_sex(text: str) -> Sex:
    if text.strip()[:1].isdigit():
        raise InputError(
            f"sex is coded as {text}, and studies differ on which is which; write male or female", "not_a_choice"
        )
    return _parse_sex_word(text)


def check_heart_rate_limits(hr_rest_bpm: float, hr_max_bpm: float) -> None:
    if hr_max_bpm - hr_rest_bpm < _NARROWEST_RESERVE_BPM:
        raise InputError(
            f"a maximum heart rate of {hr_max_bpm:.0f} bpm is too close to a resting one of {hr_rest_bpm:.0f} bpm",
            "narrow_reserve",
        )


def measure_in_words(value: float, unit: str, units: Units) -> str:
    match unit, units:
        case "kg", "imperial":
            return f"{round(value / KG_PER_LB, 1):g} lb"
        case "cm", "imperial":
            return "{} ft {} in".format(*divmod(round(value / CM_PER_INCH), 12))
    return f"{round(value, 1):g} {unit}"
