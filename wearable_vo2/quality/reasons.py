"""Why a minute was dropped, and why a session does not count."""

from enum import IntEnum, StrEnum


class Drop(IntEnum):
    """The verdict on one minute. Where several reasons apply, the lowest is given."""

    KEPT = 0
    STOP = 1
    NO_HEART_RATE = 2
    NO_WORK = 3
    FROZEN = 4
    WARM_UP = 5
    GPS_JUMP = 6
    POWER_SPIKE = 7
    WALKING = 8
    COASTING = 9
    STEEP = 10
    CADENCE_LOCK = 11
    HEART_RATE_JUMP = 12
    UNSTEADY = 13
    TOO_EASY = 14
    TOO_HIGH = 15
    OFF_LINE = 16
    RUNNING = 17
    DOWNHILL = 18
    STROLL = 19

    @property
    def words(self) -> str:
        return _DROP_WORDS[self]


_DROP_WORDS = {
    Drop.KEPT: "kept",
    Drop.STOP: "a stop, or just after one",
    Drop.NO_HEART_RATE: "heart rate missing",
    Drop.NO_WORK: "speed or power missing",
    Drop.FROZEN: "heart rate frozen",
    Drop.WARM_UP: "warm-up",
    Drop.GPS_JUMP: "impossible speed",
    Drop.POWER_SPIKE: "power spike",
    Drop.WALKING: "walking",
    Drop.RUNNING: "running",
    Drop.DOWNHILL: "downhill",
    Drop.STROLL: "too slow to tell",
    Drop.COASTING: "coasting",
    Drop.STEEP: "too steep",
    Drop.CADENCE_LOCK: "heart rate locked to cadence",
    Drop.HEART_RATE_JUMP: "heart-rate sensor fault",
    Drop.UNSTEADY: "unsteady effort",
    Drop.TOO_EASY: "too easy",
    Drop.TOO_HIGH: "heart rate above maximum",
    Drop.OFF_LINE: "far off your usual heart rate for the effort",
}


class Rejection(StrEnum):
    """Why a whole session does not count."""

    NO_WORKOUT = "no workout"
    DUPLICATE = "duplicate"
    EXCLUDED = "excluded by you"
    OTHER_SPORT = "not a run, ride or walk"
    CLOCK_NOT_SET = "the device's clock was not set"
    TREADMILL = "treadmill run"
    TREADMILL_WALK = "treadmill walk"
    E_BIKE = "e-bike ride"
    NO_HEART_RATE = "no heart rate"
    NO_SPEED = "no speed or distance"
    NO_POWER = "no power meter"
    ESTIMATED_POWER = "power is estimated, not metered"
    NOT_A_RUN = "too fast for a run"
    NOT_A_WALK = "too fast for a walk"
    TOO_SHORT = "too short"
    TOO_FEW_MINUTES = "too few usable minutes"
    FALSE_PULSE = "heart rate cannot be true"
    IMPLAUSIBLE = "far off your other sessions"

    @property
    def can_be_overruled(self) -> bool:
        """Whether it is our judgement. Even so, a session needs one usable minute to count."""
        return not self.name.startswith("NO_") and self.name not in _FACTS


_FACTS = ("DUPLICATE", "EXCLUDED", "OTHER_SPORT", "CLOCK_NOT_SET")
