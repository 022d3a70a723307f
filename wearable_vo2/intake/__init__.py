"""From paths to a logbook of their workouts: read in parallel, cached, and with duplicates marked.

A `Source` is read into a `Reading`, which is boiled down to a `Digest`, whose entries join the `Logbook`.
"""

from wearable_vo2.intake.collection import collect, joined, load_workout, logbook_of
from wearable_vo2.intake.logbook import Logbook, LogEntry, shown_name

__all__ = ["LogEntry", "Logbook", "collect", "joined", "load_workout", "logbook_of", "shown_name"]
