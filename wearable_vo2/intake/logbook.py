"""What reading gives: a digest of each file, and the logbook of a whole run."""

import re
import time
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from wearable_vo2.facts import Facts
from wearable_vo2.quality.summary import Summary
from wearable_vo2.sources.source import local_day

_EMAIL = r"[\w.%+-]{1,64}@[a-zA-Z0-9-]+(?:\.(?!(?i:fit|gpx|tcx|gz|zip|json)\b)[a-zA-Z0-9-]+)+"
_HELD_UNTIL_CORRECTED = ("sex", "birth_date", "hr_max_bpm")


class LogEntry(NamedTuple):
    """One workout or multisport leg; or, with no summary, a file that should have held one."""

    file: str  # as `shown_name` gives it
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
    race_starts: Sequence[float] = ()  # Unix times of other files' workouts, which this table marks as races
    passing: bool = False  # something failed that may work next time, so this must not be cached


class Logbook(NamedTuple):
    entries: list[LogEntry]
    facts: list[Facts]
    notes: list[str]
    digests: Sequence[Digest] = ()  # what it was made of, so that two people's files can be parted again


def shown_name(name: str) -> str:
    """Garmin names its files after their owner's e-mail address, which must not reach a report."""
    return re.sub(_EMAIL, "athlete", name) if "@" in name else name


def race_minutes(digests: Sequence[Digest]) -> set[int]:
    """The minutes, since 1970, in which a workout that begins is one that a table marks as a race."""
    return {int(start // 60) + near for digest in digests for start in digest.race_starts for near in (-1, 0, 1)}


def facts_in(digests: Sequence[Digest]) -> list[Facts]:
    """Without repeats, and without what a newer export has corrected. Sex and birth date hold for all time."""
    own = [fact for digest in digests if digest.recording for fact in digest.facts]
    if not (tables := side_facts(digests)):
        return list(dict.fromkeys(own))
    timeless = []
    for name in _HELD_UNTIL_CORRECTED:
        newest = _keep_the_newest(tables, name)
        if newest and name != "hr_max_bpm":
            timeless.append(Facts()._replace(**{name: getattr(newest, name)}))
        if newest and name == "sex":  # the workouts' own files say what the watch was set to at the time
            day = newest.day or date.max
            own = [fact._replace(sex=None) if fact.sex and (fact.day or day) <= day else fact for fact in own]
    weighed = {fact.day: place for place, table in enumerate(tables) for fact in table if fact.weight_kg}
    side = (
        fact._replace(sex=None, birth_date=None, weight_kg=fact.weight_kg if weighed.get(fact.day) == place else None)
        if fact.sex or fact.birth_date or fact.weight_kg
        else fact
        for place, table in enumerate(tables)
        for fact in table
    )
    return [fact for fact in dict.fromkeys([*timeless, *side, *own]) if any(fact[1:])]


def side_facts(digests: Sequence[Digest]) -> list[list[Facts]]:
    """Those of each file with no workout. What an export leaves undated held at its last workout."""
    tables = [digest for digest in digests if digest.facts and not digest.recording]
    days = last_days(digests) if any(fact.day is None for table in tables for fact in table.facts) else {}
    return [[fact if fact.day else fact._replace(day=days.get(t.export)) for fact in t.facts] for t in tables]


def last_days(digests: Sequence[Digest]) -> dict[str, date]:
    """The day of each export's last workout."""
    last: dict[str, Summary] = {}
    soon_unix_s = time.time() + 366 * 86400
    for digest in digests:
        for summary in (entry.summary for entry in digest.entries if digest.export and entry.summary):
            if last.get(digest.export, summary).start_unix_s <= summary.start_unix_s < soon_unix_s:
                last[digest.export] = summary
    return {export: local_day(summary.start_unix_s, summary.utc_offset_s) for export, summary in last.items()}


def _keep_the_newest(tables: list[list[Facts]], name: str) -> Facts | None:
    """Blank all but the last statement of one value: that of the latest day, and on one day of the last table."""
    field = Facts._fields.index(name)
    stated = [
        (fact.day or date.min, place, row)
        for place, table in enumerate(tables)
        for row, fact in enumerate(table)
        if fact[field]
    ]
    if not stated:
        return None
    newest = max(stated)
    for day, place, row in stated:
        if (day, place) != newest[:2]:
            tables[place][row] = tables[place][row]._replace(**{name: None})
    return tables[newest[1]][newest[2]]
