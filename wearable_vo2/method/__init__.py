"""Every threshold and coefficient of the science, in one frozen object.

Each number is annotated with its unit and its source, and a method file shows both beside it.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from wearable_vo2.errors import InputError
from wearable_vo2.method.body import BodyRules
from wearable_vo2.method.filters import Filters, MinuteRules
from wearable_vo2.method.level import Coefficients, shipped
from wearable_vo2.method.races import EffortRules, RaceRules
from wearable_vo2.method.scoring import Corrections, Errors, FaultRules
from wearable_vo2.sports import Sports

CORRECTIONS = ("drift", "grade", "altitude", "treadmill", "starting_pulse", "effort", "heat", "hike", "sensor")


@dataclass(frozen=True, kw_only=True, repr=False)
class Method:
    window_days: Annotated[int, "days", "chosen: about how long fitness takes to change"] = 42
    min_sessions: Annotated[int, "sessions in the window", "chosen: for a firm value"] = 12
    provisional_sessions: Annotated[int, "sessions in the window", "chosen: for any value"] = 4
    settled_sessions: Annotated[int, "sessions", "chosen: the fewest that set the long-run level"] = 12
    without: tuple[str, ...] = ()  # the CORRECTIONS that are switched off
    card: str = ""  # what it was fitted on, in words

    sports: Sports = field(default_factory=Sports)
    minutes: MinuteRules = field(default_factory=MinuteRules)
    efforts: EffortRules = field(default_factory=EffortRules)
    faults: FaultRules = field(default_factory=FaultRules)
    corrections: Corrections = field(default_factory=Corrections)
    errors: Errors = field(default_factory=Errors)
    races: RaceRules = field(default_factory=RaceRules)
    body: BodyRules = field(default_factory=BodyRules)
    level: Coefficients = field(default_factory=shipped)

    def __post_init__(self) -> None:
        for name in ("window_days", "min_sessions", "provisional_sessions"):
            if not isinstance(count := getattr(self, name), int) or not 1 <= count <= 10_000:
                raise InputError(f"{name} must be a whole number from 1 to 10,000, not {count!r}", field=name)
        object.__setattr__(self, "without", (self.without,) if isinstance(self.without, str) else tuple(self.without))
        for name in self.without:
            if name not in CORRECTIONS:
                raise InputError(f"{name!r} is not a correction; they are {', '.join(CORRECTIONS)}", field="without")

    def __repr__(self) -> str:
        from wearable_vo2.method.file import differences

        return f"Method({', '.join(f'{name}={value!r}' for name, value in differences(self).items())})"

    @property
    def filters(self) -> Filters:
        return Filters(self.minutes, self.sports, self.efforts)

    def changed(self, values: Mapping[str, Any]) -> "Method":
        """A copy with other values, named as in a method file: `{"sports.cycling.lag_s": 50}`."""
        from wearable_vo2.method.file import with_values

        return with_values(self, values)

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Method":
        """What the file leaves out is as shipped."""
        from wearable_vo2.method.file import load

        return load(path)

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.as_toml(), "utf-8")

    def as_toml(self) -> str:
        from wearable_vo2.method.file import as_toml

        return as_toml(self)
