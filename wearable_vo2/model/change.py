"""Whether fitness has really changed, judged against the trend's own noise."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from wearable_vo2.model.trend import TrendDay

PERIOD_DAYS = {"6 weeks": 42, "3 months": 91, "1 year": 365}
_LEEWAY = 1 / 6  # of a period: how far from its first day a value may lie, where that day is in a gap


class Change(NamedTuple):
    since: TrendDay
    difference: float  # between the values as they are shown, to one decimal
    noise: float  # with no true change, the difference stays within this 9 times in 10

    @property
    def is_real(self) -> bool:
        """Judged to the one decimal that is shown, so that the verdict never contradicts the figures."""
        return round(abs(self.difference), 1) > round(self.noise, 1)

    @property
    def verdict(self) -> str:
        return ("up" if self.difference > 0 else "down") if self.is_real else "within noise"


def change_over(trend: Sequence[TrendDay], days: int, window_days: int) -> Change | None:
    """The two values are at least a window apart, so they share no session and their noises add in quadrature."""
    known = [(day, day.value, day.margin) for day in trend if day.value is not None and day.margin is not None]
    if not known:
        return None
    latest, latest_value, latest_margin = known[-1]
    by_days_ago = {(latest.date - entry[0].date).days: entry for entry in known}
    near = [ago for ago in by_days_ago if ago >= window_days and abs(ago - days) <= _LEEWAY * days]
    if not near:
        return None
    since, value, margin = by_days_ago[min(near, key=lambda ago: abs(ago - days))]
    return Change(since, round(latest_value, 1) - round(value, 1), math.hypot(latest_margin, margin))
