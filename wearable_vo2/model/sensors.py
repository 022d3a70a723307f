"""Which sensors recorded each session, as far as the files and the profile tell."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from datetime import date
from typing import Any, NamedTuple

import numpy as np

from wearable_vo2.arrays import Integers
from wearable_vo2.model.level import Z_90
from wearable_vo2.model.minutes import Candidates
from wearable_vo2.workout import Series

_FEWEST_TO_MENTION = 5
_MOST_SENSORS = 24  # of a kind; any more are used too seldom to learn from


class PulseSensor(NamedTuple):
    """What reads heart rate, and on foot the distance too."""

    watch: str
    watch_id: str
    hr_sensor: str
    dated_changes: int  # how many of the profile's came before

    def in_words(self, before: "PulseSensor") -> str:
        if self.dated_changes != before.dated_changes and self[:3] == before[:3]:
            return "the change of sensor in your profile"
        if self[:2] != before[:2]:
            return f"a new watch ({self.watch})"
        return "a chest strap" if self.hr_sensor == "strap" else "the wrist sensor"


class PowerSensor(NamedTuple):
    """What reads power. A trainer seldom names itself, so riding indoors counts as another meter."""

    name: str
    indoor: bool

    def in_words(self, before: "PowerSensor") -> str:
        if self.name == before.name:
            return "riding indoors" if self.indoor else "riding outdoors"
        return "a trainer" if self.indoor else "another power meter"


class Naming(NamedTuple):
    """Files that name no watch are most likely the same one in another format, but may hide another."""

    names_its_watch: bool

    def in_words(self, before: "Naming") -> str:
        return "files from another source"


class SensorChange(NamedTuple):
    day: date  # of the first session that counts with it
    sport: str
    words: str  # such as "a new watch (Coros Pace 3)"
    reads: float  # how much higher it makes fitness look than the sensor before it: 0.05 is 5 %. This is taken out
    margin: float  # of `reads`, 9 times in 10


class SensorHistory(NamedTuple):
    """An athlete's sensors of one kind, in the order of their first use."""

    known: list[Any]  # PulseSensors, PowerSensors or Namings
    used: Integers  # for each session, the position of its sensor

    @property
    def is_guess(self) -> bool:
        return isinstance(self.known[0], Naming)

    def changes(
        self, offsets: Series, covariance: Series, counted: Integers, candidates: Candidates
    ) -> list[SensorChange]:
        """The first counted session with each sensor but the first. One merely borrowed is not mentioned."""
        used, changes = self.used[counted].tolist(), []
        for new, count in Counter(used).items():
            if (first := used.index(new)) and (count >= _FEWEST_TO_MENTION or new == used[-1]):
                old = Counter(used[:first][-_FEWEST_TO_MENTION:]).most_common(1)[0][0]
                sd = math.sqrt(covariance[new, new] + covariance[old, old] - 2 * covariance[new, old])
                day = date.fromordinal(candidates.days[counted[first]])
                words = self.known[new].in_words(self.known[old])
                reads = math.expm1(offsets[new] - offsets[old])
                if not self.is_guess or abs(reads) > Z_90 * sd:
                    changes.append(SensorChange(day, candidates.sport.name, words, reads, Z_90 * sd))
        return changes


def sensors_of(candidates: Candidates) -> list[SensorHistory]:
    """Each kind that ever changed. What a file does not say is no sign of that, and is taken from its neighbours."""
    sport, summaries, days, settings = candidates.sport, candidates.summaries, candidates.days, candidates.settings
    watches = _filled([summary.watch for summary in summaries])
    serials = Counter(summary.watch_id for summary in summaries)  # some apps make one up for each file
    ids = _filled([each.watch_id if serials[each.watch_id] > 1 else "" for each in summaries], watches)
    # A file that lists its devices would have listed a strap.
    hr_sensors = _filled([each.hr_sensor or ("wrist" if each.watch_id else "") for each in summaries], watches)
    dated = np.searchsorted(sorted(change.day.toordinal() for change in settings.sensor_changes), days, side="right")
    kinds = [_numbered(list(zip(watches, ids, hr_sensors, dated.tolist(), strict=True)), PulseSensor)]
    kinds.append(_numbered([(bool(summary.watch),) for summary in summaries], Naming))
    if sport.by_power:
        indoors = [summary.indoor for summary in summaries]
        names = _filled([summary.power_meter for summary in summaries], indoors)
        kinds.append(_numbered(list(zip(names, indoors, strict=True)), PowerSensor))
    return [sensors for sensors in kinds if len(sensors.known) > 1]


def _filled(values: list[str], groups: Sequence[Hashable] | None = None) -> list[str]:
    """Each blank takes the last value before it in its group, or else the first after."""
    if all(values) or not any(values):
        return values
    pairs = list(zip(groups or [None] * len(values), values, strict=True))
    latest = {group: value for group, value in reversed(pairs) if value}
    filled = []
    for group, value in pairs:
        latest[group] = value or latest.get(group, "")
        filled.append(latest[group])
    return filled


def _numbered(keys: Sequence[tuple[Any, ...]], kind: type[PulseSensor | PowerSensor | Naming]) -> SensorHistory:
    common = {key for key, _ in Counter(keys).most_common(_MOST_SENSORS)}
    positions = {key: at for at, key in enumerate(key for key in dict.fromkeys(keys) if key in common)}
    used = np.array([positions.get(key, -1) for key in keys], np.intp)
    used = used[np.maximum.accumulate(np.arange(len(keys)) * (used >= 0))].clip(0)  # a rare one joins the one before
    return SensorHistory([kind._make(key) for key in positions], used)
