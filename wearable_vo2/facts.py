"""Statements about the athlete, as options, the saved profile and the files make them."""

from datetime import date
from enum import StrEnum
from typing import Literal, NamedTuple

Sex = Literal["male", "female"]
Units = Literal["metric", "imperial"]


class Origin(StrEnum):
    OPTION = "given"  # for this result alone: as an option, at a prompt or in a call
    SAVED = "saved profile"
    FILES = "files"
    INFERRED = "inferred"
    ASSUMED = "assumed"

    @property
    def is_stated(self) -> bool:
        """Whether the athlete said so themselves."""
        return self in (Origin.OPTION, Origin.SAVED)


class Facts(NamedTuple):
    """What one source says about the athlete on one day. None means that it does not say."""

    day: date | None = None  # None for a statement that holds for all time
    sex: Sex | None = None
    birth_date: date | None = None
    age_years: float | None = None  # on `day`; if undated, at the last workout
    weight_kg: float | None = None
    height_cm: float | None = None
    hr_max_bpm: float | None = None
    hr_rest_bpm: float | None = None
    vendor_running_vo2max: float | None = None  # for comparison only
    vendor_cycling_vo2max: float | None = None
    units: Units | None = None  # as an export's owner prefers them
    is_latest: Literal[True] | None = None  # saved on `day` with no date, so it holds from the last result before that
    reaches_back: Literal[True] | None = None  # as the first, it also holds before `day` if no file says otherwise
