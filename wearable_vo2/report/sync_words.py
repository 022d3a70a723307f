"""Syncs in words, for the command and the upload page."""

from datetime import date

from wearable_vo2.home.synced import Sync
from wearable_vo2.intake.history import Switch
from wearable_vo2.report.words import count, day, listed


def origin(sync: Sync) -> str:
    return listed(sync.paths) or "synced by an earlier release"


def added(sync: Sync) -> str:
    return _contents(sync.workouts, sync.first_day, sync.last_day, sync.new_facts) or "no new workout"


def held_back(sync: Sync) -> str:
    return f"Held back as someone else's ({sync.doubt}): {added(sync)} in {origin(sync)}."


def plan(switch: Switch) -> str:
    """What would go or come back."""
    doing = "Restoring" if switch.restores else "Taking back"
    doubt = f" They seem to be someone else's ({switch.doubt}), which would distort the trend." if switch.doubt else ""
    return f"{doing} {_named(switch.sync)} {_change(switch, 'adds', 'removes')}{doubt}"


def outcome(switch: Switch) -> str:
    done = "Restored" if switch.restores else "Took back"
    return f"{done} {_named(switch.sync)}. That {_change(switch, 'added', 'removed')}"


def _named(sync: Sync) -> str:
    return f"sync {sync.number} ({origin(sync)})"


def _change(switch: Switch, adds: str, removes: str) -> str:
    verb = adds if switch.restores else removes
    contents = _contents(*switch.effect)
    return f"{verb} {contents}." if contents else f"{verb} no workout: other syncs brought the same."


def _contents(workouts: int, first: date | None, last: date | None, facts: int, copies: int = 0) -> str:
    span = ""
    if first and last:
        span = f" of {day(first)}" if first == last else f" from {day(first)} to {day(last)}"
    parts = [(workouts, "workout", span), (facts, "profile value", ""), (copies, "duplicate or relabelled file", "")]
    return listed([count(number, thing) + more for number, thing, more in parts if number])
