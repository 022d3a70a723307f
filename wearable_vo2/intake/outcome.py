"""What reading gives: for one source, and for all the paths of a run."""

from typing import NamedTuple

from wearable_vo2.facts import Facts
from wearable_vo2.quality.summary import Summary


class Finding(NamedTuple):
    """One workout, or why there is none."""

    summary: Summary | None
    problem: str = ""
    damage: str = ""
    labelled: bool = False  # the athlete set its sport, in an export's table
    inner_name: str = ""  # what follows a container's name, for something inside it


class Outcome(NamedTuple):
    findings: list[Finding]
    facts: list[Facts]
    routine: bool = False  # a file that is not meant to hold a workout, such as a watch's settings
    passing: bool = False  # something failed that may work next time, so this must not be cached
    recording: str = ""  # equal for the same workouts however their file is named, packed or labelled


class LogEntry(NamedTuple):
    """One workout or multisport leg; or, with no summary, a file that should have held one."""

    file: str
    summary: Summary | None
    problem: str = ""
    damage: str = ""  # what was wrong with a file that could still be read in part
    duplicate_of: str = ""  # the file of the copy that was kept


class Logbook(NamedTuple):
    entries: list[LogEntry]
    facts: list[Facts]
    notes: list[str]
