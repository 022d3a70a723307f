"""What reading gives: a digest of each file, and the logbook of a whole run."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from wearable_vo2.facts import Facts
from wearable_vo2.quality.summary import Summary
from wearable_vo2.sources.source import local_day


class LogEntry(NamedTuple):
    """One workout or multisport leg; or, with no summary, a file that should have held one."""

    file: str
    summary: Summary | None
    problem: str = ""
    damage: str = ""  # what was wrong with a file that could still be read in part
    duplicate_of: str = ""  # the file of the copy that was kept
    labelled: bool = False  # the athlete set its sport, in an export's table


class Digest(NamedTuple):
    """All that is kept of one file once it has been read."""

    file: str
    export: str  # equal for the files of one vendor's export, and empty outside any
    entries: list[LogEntry]
    facts: list[Facts]
    routine: bool = False  # it is not meant to hold a workout, as a watch's settings are not
    recording: str = ""  # equal for the same workouts however their file is named, packed or labelled
    passing: bool = False  # something failed that may work next time, so this must not be cached


class Logbook(NamedTuple):
    entries: list[LogEntry]
    facts: list[Facts]
    notes: list[str]


def facts_in(digests: Sequence[Digest]) -> list[Facts]:
    """Without repeats. What an export's tables leave undated held at its last workout, so that a newer export wins."""
    days = last_days(digests)
    facts = (
        fact._replace(day=days.get(digest.export)) if digest.routine and fact.day is None else fact
        for digest in digests
        for fact in digest.facts
    )
    return list(dict.fromkeys(facts))


def last_days(digests: Sequence[Digest]) -> dict[str, date]:
    """The day of each export's last workout."""
    days: dict[str, date] = {}
    next_year = date.today().year + 1
    for digest in digests:
        for entry in digest.entries if digest.export else ():
            day = entry.summary and local_day(entry.summary.start_unix_s, entry.summary.utc_offset_s)
            if day and day.year <= next_year:
                days[digest.export] = max(day, days.get(digest.export, day))
    return days
