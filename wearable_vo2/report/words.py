"""Quantities and findings in the athlete's words and units, for pages and the terminal alike."""

import os
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from wearable_vo2.analysis import SensorChange, Session
from wearable_vo2.facts import Units
from wearable_vo2.measures import M_PER_MILE
from wearable_vo2.moments import duration_in_words
from wearable_vo2.sports import SPORTS

_SMALL_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine")


class Display(NamedTuple):
    """How lengths and temperatures are shown."""

    length_unit: str
    length_m: float
    is_imperial: bool

    @classmethod
    def of(cls, units: Units) -> "Display":
        return cls("mi", M_PER_MILE, True) if units == "imperial" else cls("km", 1000, False)

    def distance(self, distance_m: float, decimals: int = 1) -> str:
        return f"{distance_m / self.length_m:.{decimals}f} {self.length_unit}"

    def pace(self, speed_mps: float) -> str:
        return f"{clock(self.length_m / speed_mps)} /{self.length_unit}"

    def work(self, sport: str, speed_or_power: float) -> str:
        return f"{speed_or_power:.0f} W" if by_power(sport) else self.pace(speed_or_power)

    def temperature(self, celsius: float) -> str:
        return f"{1.8 * celsius + 32:.0f} °F" if self.is_imperial else f"{celsius:.0f} °C"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def clock(seconds: float) -> str:
    return duration_in_words(round(seconds))


def race_time(seconds: float) -> str:
    """No finer than a forecast deserves: to 5 seconds, and from an hour up to the minute."""
    step_s = 5 if seconds < 3600 else 60
    return clock(step_s * round(seconds / step_s))


def duration(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes:02} min" if hours else f"{minutes} min"


def time_span(days: int) -> str:
    if days < 70:
        return count(round(days / 7), "week")
    return count(round(days / 30.44), "month") if days < 700 else count(round(days / 365.25), "year")


def window(days: int) -> str:
    weeks, rest = divmod(days, 7)
    return count(days, "day") if rest or not 2 <= weeks <= 9 else f"{_SMALL_NUMBERS[weeks - 2]} weeks"


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def share(fraction: float) -> str:
    return f"{fraction:.0%}" if fraction >= 0.01 else "under 1%"


def noun(sport: str) -> str:
    return SPORTS[sport].noun if sport in SPORTS else "workout"


def any_sport() -> str:
    return listed([sport.noun for sport in SPORTS.values()], "or")


def by_power(sport: str) -> bool:
    return sport in SPORTS and SPORTS[sport].by_power


def style(session: Session) -> str:
    """The stylesheet's class for its sport. Other sports' names come from files, and could be any class's."""
    return session.summary.sport if session.summary and session.summary.sport in SPORTS else ""


def listed(things: Sequence[str], last_word: str = "and") -> str:
    return f" {last_word} ".join(filter(None, [", ".join(things[:-1]), *things[-1:]]))


def sentence(text: str) -> str:
    """With a capital, and the rest as it is."""
    return text[:1].upper() + text[1:]


def title(session: Session) -> str:
    if session.summary is None:
        return file_name(session)
    sport = session.summary.sport
    return session.summary.name or sentence(noun(sport) if sport in SPORTS else sport.replace("_", " "))


def file_name(session: Session) -> str:
    return _without_folders(session.file)


def _without_folders(file: str) -> str:
    """They may name the athlete, in a page that is passed on. pathlib is too slow for a long list."""
    return file.replace(os.sep, "/").rpartition("/")[2]


def reason(session: Session) -> str:
    return sentence(bare_reason(session))


def bare_reason(session: Session) -> str:
    """Why it does not count. A duplicate's twin is named without its folders too."""
    return session.reason.replace(session.duplicate_of, _without_folders(session.duplicate_of))


def difference(amount: float, decimals: int = 1) -> str:
    return f"{'up' if amount > 0 else 'down'} {abs(amount):.{decimals}f}" if round(amount, decimals) else "unchanged"


def sensor_offset(change: SensorChange) -> str:
    """In terms of fitness, since a sensor that reads the pulse lower reads fitness higher."""
    side = "fitter" if change.reads > 0 else "less fit"
    return f"makes you look {abs(change.reads):.1%} {side} (±{change.margin:.1%}), which is taken out"


def sensor_change(change: SensorChange) -> str:
    return f"Since {day(change.day)}: {change.words}. It {sensor_offset(change)}."
