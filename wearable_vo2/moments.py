"""Dates, times and durations as people type them. What could mean two things is refused, never guessed."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache
from typing import Any

from wearable_vo2.errors import InputError

_YEARS = range(1900, 2200)
_DAYS_AGO = {"today": 0, "yesterday": 1}
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
# In English, German, Dutch, French, Spanish, Italian, Portuguese and Russian. Any three first letters or more will do.
_MONTHS = (
    "january januar januari janvier enero gennaio janeiro января",
    "february februar februari février fevrier febrero febbraio fevereiro февраля",
    "march märz maerz maart mrt mars marzo março марта",
    "april avril abril aprile апреля",
    "may mai mei mayo maggio maio мая",
    "june juni juin junio giugno junho июня",
    "july juli juillet julio luglio julho июля",
    "august augustus août aout agosto августа",
    "september septembre septiembre settembre setembro сентября",
    "october oktober octobre octubre ottobre outubro октября",
    "november novembre noviembre novembro ноября",
    "december dezember décembre decembre diciembre dicembre dezembro декабря",
)

_TIME_OF_DAY = r"(?:t|,?\s+(?:at\s+|à\s+)?)\d\d?:\d\d.*"
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+"
_DASHES = r"[\u2010-\u2013\u2212]"  # as a word processor or a web page sets a hyphen
_DATE_FILLERS = r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:de|of|\u0433)\b|[年月日년월일]"
_DAY_AND_CLOCK = r"(.{1,30}?)(?:t|,?\s+)(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?)\s*([ap]m)?\s*(z|utc|[+-]\d\d(?::?\d\d)?)?"
_RANGE_SEPARATOR = r"\.{2,}|\s(?:to|-)\s|–"
_CLOCK_DURATION = r"(?:(\d{1,3}):)?(\d{1,3}):([0-5]\d(?:\.\d+)?)"
_WORDED_DURATION = (
    r"(?:(\d{1,3})h(?:ours?|rs?)?)?(?:(\d{1,4})(?:m|mins?|minutes?|['’]|$))?"
    r'(?:(\d{1,6}(?:\.\d+)?)(?:s|secs?|seconds?|["”])?)?'
)


class ClockTime(datetime):
    """A time with no offset: what the watch showed, wherever it was. It takes the zone of what it is set against."""

    def __sub__(self, other: Any) -> Any:
        return datetime.combine(self, self.time(), getattr(other, "tzinfo", None)) - other

    def __rsub__(self, other: Any) -> Any:
        return -(self - other)


def parse_day(text: str, day_first: bool | None = None) -> date:
    """Read `2025-03-14`, `14.3.25`, `3/14/2025`, `14 March 2025`, `Mar 14th, 2025`, `today` or `yesterday`.

    With dots the day comes first, as it does wherever dates are written so. Otherwise `3/4/2025` needs `day_first`.
    """
    days = _possible_days(re.sub(r"[t ]00:00(:00)?$", "", text.strip().lower()), day_first)
    if len(days) > 1:
        either = " or ".join(map(str, days))
        raise InputError(f"{text!r} could be {either}; write one of those", "ambiguous_date")
    if not days:
        raise InputError(f"{text!r} is not a date such as 2025-03-14", "not_a_date")
    return days[0]


def parse_past_day(text: str) -> date:
    """The day of a value or a result. It may be a workout's start, pasted whole."""
    day = parse_day(_without_time(text))
    if day > date.today() + timedelta(1):  # it is already tomorrow somewhere
        raise InputError(f"{day} is in the future", "future")
    return day


def possible_days(text: str) -> list[date]:
    """Each day that a date written by a program could mean, whatever time of day follows it."""
    return _possible_days(_without_time(text), None)


def day_parser(column: Iterable[str]) -> Callable[[str], date]:
    """`parse_day` for a table's cells, where one date can show the order of all, and a spreadsheet has its own ways."""
    starts = (re.match(r"\s*(\d\d?)\W+(\d\d?)\W+\d", text) for text in set(column))
    pairs = [(int(start[1]), int(start[2])) for start in starts if start]
    days_lead, months_lead = any(first > 12 for first, _ in pairs), any(second > 12 for _, second in pairs)
    day_first = None if days_lead == months_lead else days_lead

    @cache
    def parse(text: str) -> date:
        if serial := re.fullmatch(r"(\d{5})(?:[.,]\d+)?", text.strip()):
            return _SPREADSHEET_DAY_ZERO + timedelta(int(serial[1]))
        return parse_day(_without_time(text), day_first)

    return parse


def as_day(day: date | str) -> date:
    """A day as a program gives it: a date, a datetime or Timestamp, or text."""
    if isinstance(day, datetime):
        return day.date()
    return day if isinstance(day, date) else parse_day(_without_time(str(day)))


def age_on(day: date, birth_date: date) -> int:
    years = day.year - birth_date.year
    return years - 1 if (day.month, day.day) < (birth_date.month, birth_date.day) else years


def parse_days(text: str) -> tuple[date, date]:
    """Read one day, or a first and a last with `..` or `to` between them."""
    days = [parse_day(part) for part in re.split(_RANGE_SEPARATOR, text.lower(), maxsplit=1)]
    return ordered_days(days[0], days[-1])


def ordered_days(first: date, last: date) -> tuple[date, date]:
    if last < first:
        raise InputError(f"the last day, {last}, comes before the first, {first}")
    return first, last


def has_clock_time(text: str) -> bool:
    return re.fullmatch(_DAY_AND_CLOCK, text.strip().lower()) is not None


def parse_start(text: str) -> datetime:
    """Read `2025-03-14 07:30` as a ClockTime, and `2025-03-14T07:30:05+01:00` as that instant."""
    if match := re.fullmatch(_DAY_AND_CLOCK, text.strip().lower()):
        day, hours, minutes, half, offset = match.groups("")
        hour = int(hours) % 12 + {"am": 0, "pm": 12}[half] if half else int(hours)
        iso = f"{parse_day(day)}T{hour:02}{minutes}{'Z' if offset.isalpha() else offset}"
        with suppress(ValueError):
            return (datetime if offset else ClockTime).fromisoformat(iso)
    raise InputError(f"{text!r} is not a start time such as 2025-03-14 07:30")


def parse_duration_s(text: str) -> float:
    """Read `42:30` (minutes and seconds), `1:35:10`, `1h35` or `42 min 30 s`. A bare number is minutes."""
    typed = "".join(text.lower().replace(",", ".").split())
    match = re.fullmatch(_CLOCK_DURATION, typed) or re.fullmatch(_WORDED_DURATION, typed)
    if not match or not typed or (match[3] and not (match[1] or match[2] or "s" in typed)):
        raise InputError(f"{text!r} is not a time such as 42:30 or 1:35:10")
    hours, minutes, seconds = map(float, match.groups("0"))
    return 3600 * hours + 60 * minutes + seconds


def duration_in_words(duration_s: float) -> str:
    """As `42:30` or `1:35:10`, which `parse_duration_s` reads back."""
    whole_minutes, seconds = divmod(round(duration_s, 2), 60)
    hours, minutes = divmod(int(whole_minutes), 60)
    return (f"{hours}:{minutes:02}" if hours else f"{minutes}") + f":{seconds:05.2f}".removesuffix(".00")


def _without_time(text: str) -> str:
    return re.sub(_TIME_OF_DAY, "", text.strip(), flags=re.IGNORECASE)


def _possible_days(text: str, day_first: bool | None) -> list[date]:
    typed = text.lower()
    with suppress(ValueError):
        if len(typed) == len("2025-03-14") and (day := date.fromisoformat(typed)).year in _YEARS:
            return [day]
    if typed in _DAYS_AGO:
        return [date.today() - timedelta(_DAYS_AGO[typed])]
    typed = re.sub(_WEEKDAY, "", re.sub(_DASHES, "-", typed))
    if not re.fullmatch(r"\w[\w\s.,/-]{0,40}\w\.?", typed):
        return []
    match re.findall(r"\d+|[^\W\d]+", re.sub(_DATE_FILLERS, " ", typed)):
        case [digits] if len(digits) == len("yyyymmdd"):
            return _days(digits[:4], digits[4:6], digits[6:])
        case [year, month, day_of_month] if len(year) == 4 and year.isdecimal():
            return _days(year, month, day_of_month)
        case [one, other, year]:
            by_day, by_month = _days(year, other, one), _days(year, one, other)
            if day_first is False:
                return by_month or by_day
            if day_first or "." in typed:
                return by_day or by_month
            # 25-03-14 may as well be ISO with its century left off.
            by_year = _days(one, other, year) if re.fullmatch(r"\d\d-\d\d-\d\d", typed) else []
            return sorted({*by_day, *by_month, *by_year})
    return []


def _days(year: str, month: str, day: str) -> list[date]:
    """The one day that these name, or none. A year of two digits is the last such, up to next year."""
    with suppress(ValueError, OverflowError):
        next_year = date.today().year + 1
        number = next_year - (next_year - int(year)) % 100 if len(year) == 2 else int(year)
        if number in _YEARS:
            return [date(number, _month_number(month), int(day))]
    return []


def _month_number(month: str) -> int:
    if month.isdecimal() or len(month) < 3:
        return int(month)
    (number,) = (number for number, names in enumerate(_MONTHS, 1) if f" {month}" in f" {names}")
    return number
