"""Choosing among a long history's sessions: one filter for listing, excluding and including, and pages."""

import calendar
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import PurePath
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from wearable_vo2.errors import InputError
from wearable_vo2.moments import ordered_days, parse_day, parse_days
from wearable_vo2.sports import SPORTS

if TYPE_CHECKING:
    from wearable_vo2.analysis import Session

COUNTED, NOT_COUNTED, SKIPPED = "counted", "not counted", "skipped"
PAGE_SIZE = 50

Item = TypeVar("Item")

_OTHER_NAMES = {"cycling": "bikes biking bicycle cycle riding", "running": "jogging"}
_OTHER_VERDICTS = {
    "counts": COUNTED,
    "qualifies": COUNTED,
    "uncounted": NOT_COUNTED,
    "not-counted": NOT_COUNTED,
    "rejected": NOT_COUNTED,
}


class SessionFilter(NamedTuple):
    """A session must meet every field that is given. Text matches any part, in any case."""

    first: date | None = None
    last: date | None = None
    sport: str = ""
    verdict: str = ""  # COUNTED, NOT_COUNTED, SKIPPED (a file with no workout), or words of the reason
    device: str = ""
    name: str = ""  # the workout's or its file's

    @classmethod
    def parse(cls, typed: Mapping[str, str | None]) -> "SessionFilter":
        """From text under the fields' names, where `date` stands for `first` and `last`. Blank means any."""
        texts = {field: (typed.get(field) or "").strip() for field in ("date", *cls._fields)}
        first = last = None
        try:
            if text := texts[field := "date"]:
                first, last = _parse_period(text)
            if text := texts[field := "first"]:
                first = parse_day(text)
            if text := texts[field := "last"]:
                _, last = ordered_days(first or date.min, parse_day(text))
        except InputError as error:
            raise InputError(str(error), error.code, field) from None
        return cls(first, last, texts["sport"], texts["verdict"], texts["device"], texts["name"])

    def select(self, sessions: Sequence["Session"]) -> list["Session"]:
        return list(filter(self._matches, sessions) if any(self) else sessions)

    @property
    def in_words(self) -> str:
        days = [f"{word} {day}" for word, day in (("from", self.first), ("to", self.last)) if day]
        texts = [f"{field} “{text}”" for field, text in self._asdict().items() if text and isinstance(text, str)]
        return ", ".join(filter(None, [" ".join(days), *texts]))

    def hints(self, sessions: Sequence["Session"]) -> Iterator[str]:
        """For each field that alone matches nothing, what there is to choose from."""
        for field, values in choices(sessions).items():
            if values and not SessionFilter.parse({field: getattr(self, field)}).select(sessions):
                yield f"The {field} may be: {'; '.join(values)}."

    def _matches(self, session: "Session") -> bool:
        summary, day = session.summary, session.start and session.start.date()
        if (self.first or self.last) and not (day and (self.first or day) <= day <= (self.last or day)):
            return False
        return (
            (not self.sport or _holds(self.sport, *_sport_names(session)))
            and (not self.verdict or _has_verdict(session, self.verdict.casefold()))
            and (not self.device or _holds(self.device, *_devices(session)))
            and (not self.name or _holds(self.name, summary.name if summary else "", PurePath(session.file).name))
        )


class Page(NamedTuple, Generic[Item]):
    items: Sequence[Item]
    number: int  # from 1
    pages: int
    total: int


def page_of(items: Sequence[Item], number: int, size: int = PAGE_SIZE) -> Page[Item]:
    """A number past either end gives the page at that end."""
    pages = max(math.ceil(len(items) / size), 1)
    number = min(max(number, 1), pages)
    return Page(items[(number - 1) * size : number * size], number, pages, len(items))


def newest_page(sessions: Sequence["Session"], number: int | None) -> Page["Session"]:
    """Pages counted from the newest workout, each in the order of time. With no number, one page of everything."""
    if number is None:
        return Page(sessions, 1, 1, len(sessions))
    workouts = [session for session in reversed(sessions) if session.summary]
    page = page_of(workouts or sessions[::-1], number)
    return page._replace(items=page.items[::-1] if page.number == number else [])


def choices(sessions: Sequence["Session"]) -> dict[str, list[str]]:
    """By field, the values that would choose some of these sessions."""
    reasons = {str(session.rejection) for session in sessions if session.rejection and session.summary}
    skipped = [SKIPPED] if any(session.summary is None for session in sessions) else []
    return {
        "sport": sorted({name for session in sessions for name in _sport_names(session)[:1]}),
        "verdict": [COUNTED, NOT_COUNTED, *sorted(reasons), *skipped],
        "device": sorted({device for session in sessions for device in _devices(session)}),
    }


def _devices(session: "Session") -> list[str]:
    summary = session.summary
    return list(filter(None, (summary.watch, summary.hr_sensor, summary.power_meter))) if summary else []


def _parse_period(text: str) -> tuple[date, date]:
    """A year, a month such as `2025-03`, or days."""
    if not (match := re.fullmatch(r"([12]\d{3})(?:[-/](0?[1-9]|1[0-2]))?", text)):
        return parse_days(text)
    year, first_month, last_month = int(match[1]), int(match[2] or 1), int(match[2] or 12)
    return date(year, first_month, 1), date(year, last_month, calendar.monthrange(year, last_month)[1])


def _sport_names(session: "Session") -> list[str]:
    """Its own name first, and then what else people call it."""
    if session.summary is None:
        return []
    sport = session.summary.sport
    if sport not in SPORTS:
        return [sport.replace("_", " ")]
    return [sport, SPORTS[sport].nouns, _OTHER_NAMES.get(sport, ""), "hikes hiking" if session.summary.hike else ""]


def _has_verdict(session: "Session", verdict: str) -> bool:
    verdict = _OTHER_VERDICTS.get(verdict, verdict)
    groups = {
        COUNTED: session.qualifies,
        NOT_COUNTED: bool(session.summary) and not session.qualifies,
        SKIPPED: session.summary is None,
    }
    if verdict in groups:
        return groups[verdict]
    # A duplicate's particulars name another file, which may hold any word.
    return _holds(verdict, str(session.rejection) if session.duplicate_of else session.reason)


def _holds(part: str, *texts: str) -> bool:
    return any(part.casefold() in text.casefold() for text in texts)
