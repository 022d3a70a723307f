"""From paths to the summaries of their workouts: read in parallel, cached, and with duplicates marked."""

from wearable_vo2.intake.collection import collect
from wearable_vo2.intake.outcome import Logbook, LogEntry
from wearable_vo2.intake.retrieval import load_workout

Entry, Intake = LogEntry, Logbook

__all__ = ["Entry", "Intake", "LogEntry", "Logbook", "collect", "load_workout"]
