"""What reading gives: a digest of each file, and the logbook of a whole run."""

import re
import time
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from wearable_vo2.facts import Facts
from wearable_vo2.quality.summary import Summary
from wearable_vo2.sources.source import local_day

_EMAIL = r"[\w.%+-]{1,64}@[a-zA-Z0-9-]+(?:\.(?!(?i:fit|gpx|tcx|gz|zip|json)\b)[a-zA-Z0-9-]+)+"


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

    @property
    def summaries(self) -> list[Summary]:
        return [entry.summary for entry in self.entries if entry.summary]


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
    side = [fact for table in tables for fact in table]
    sexed, born = _newest(side, "sex"), _newest(side, "birth_date")
    if sexed.sex:  # the workouts' own files say what the watch was set to at the time
        day = sexed.day or date.max
        own = [fact._replace(sex=None) if fact.sex and (fact.day or day) <= day else fact for fact in own]
    facts = [Facts(sex=sexed.sex), Facts(birth_date=born.birth_date), *_still_holding(tables), *own]
    return [fact for fact in dict.fromkeys(facts) if any(fact[1:])]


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
        for summary in digest.summaries if digest.export else ():
            if last.get(digest.export, summary).start_unix_s <= summary.start_unix_s < soon_unix_s:
                last[digest.export] = summary
    return {export: local_day(summary.start_unix_s, summary.utc_offset_s) for export, summary in last.items()}


def _newest(facts: Sequence[Facts], name: str) -> Facts:
    """The statement of one value on the latest day; of several, the last."""
    stating = [fact for fact in reversed(facts) if getattr(fact, name)]
    return max(stating, key=lambda fact: fact.day or date.min, default=Facts())


def _still_holding(tables: Sequence[Sequence[Facts]]) -> Iterator[Facts]:
    """With no sex or birth date, each day's weight from its last table, and only the newest maximum heart rate."""
    placed = [(place, fact) for place, table in enumerate(tables) for fact in table]
    last_to_weigh = {fact.day: place for place, fact in placed if fact.weight_kg}
    newest_maximum = max(((fact.day or date.min, place) for place, fact in placed if fact.hr_max_bpm), default=None)
    for place, fact in placed:
        weight_kg = fact.weight_kg if last_to_weigh.get(fact.day) == place else None
        hr_max_bpm = fact.hr_max_bpm if (fact.day or date.min, place) == newest_maximum else None
        if fact.sex or fact.birth_date or fact.weight_kg != weight_kg or fact.hr_max_bpm != hr_max_bpm:
            yield fact._replace(sex=None, birth_date=None, weight_kg=weight_kg, hr_max_bpm=hr_max_bpm)
        else:
            yield fact
