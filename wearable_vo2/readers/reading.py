"""What a reader returns, and the checks that all readers share."""

import json
from typing import Any, NamedTuple

from wearable_vo2.errors import UnreadableError
from wearable_vo2.facts import Facts
from wearable_vo2.limits import MAX_JSON_VALUES, MAX_TEXT_BYTES, MAX_WORKOUTS
from wearable_vo2.measures import VO2MAX
from wearable_vo2.profile_values import FACT_MEASURES
from wearable_vo2.workout import Workout

_MEASURES = {**FACT_MEASURES, "vendor_running_vo2max": VO2MAX, "vendor_cycling_vo2max": VO2MAX}
_VALUES_PER_CONTAINER = 5  # a JSON object or list takes the memory of about this many plain values


class Reading(NamedTuple):
    workouts: tuple[Workout, ...] = ()
    facts: tuple[Facts, ...] = ()
    damage: str = ""  # what was wrong with a file that could be read only in part
    why_empty: str = ""  # what a file with no workout is
    routine: bool = False  # it is not meant to hold one, as a watch's settings are not


def believable(*statements: Facts) -> tuple[Facts, ...]:
    """The statements without the values that no person can have, and without those that then say nothing."""
    kept = []
    for facts in statements:
        junk = [
            name
            for name, measure in _MEASURES.items()
            if (value := getattr(facts, name)) is not None and not measure.is_possible(value)
        ]
        kept.append(facts._replace(**dict.fromkeys(junk)) if junk else facts)
    return tuple(facts for facts in kept if facts != Facts(facts.day))


def check_workout_count(count: int) -> None:
    if count > MAX_WORKOUTS:
        raise UnreadableError(f"more than the limit of {MAX_WORKOUTS:,} workouts in one file")


def parse_json(content: bytes) -> Any:
    """Parsed whole, once it is known to fit in memory."""
    if len(content) > MAX_TEXT_BYTES:
        raise UnreadableError(f"larger than the limit of {MAX_TEXT_BYTES // 10**6} MB for a JSON file")
    if content.count(b",") + _VALUES_PER_CONTAINER * (content.count(b"{") + content.count(b"[")) > MAX_JSON_VALUES:
        raise UnreadableError(f"more than the limit of about {MAX_JSON_VALUES:,} values in a JSON file")
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        raise UnreadableError("the JSON is malformed or cut short") from None
