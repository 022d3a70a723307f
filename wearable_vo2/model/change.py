"""Whether fitness has really changed, judged against the trend's own noise."""

import math
from typing import NamedTuple

from wearable_vo2.athlete import DAYS_PER_YEAR
from wearable_vo2.method import Method
from wearable_vo2.model.level import Z_90
from wearable_vo2.model.trend import Trend, TrendDay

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


def change_over(trend: Trend, latest: TrendDay, days: int, method: Method) -> Change | None:
    """From about so many days before the latest value's last session, and from a firm value if there is one."""
    first_day, leeway = trend.days[0].date.toordinal(), int(_LEEWAY * days)
    made_on = int(trend.means.made_on[latest.date.toordinal() - first_day])
    earliest, last = made_on - days - leeway, made_on - max(days - leeway, method.window_days)  # they share no session
    around = trend.days[max(earliest - first_day, 0) : max(last - first_day + 1, 0)]
    known = [day for day in around if day.value is not None]
    since = min(known, key=lambda day: (day.vo2max is None, abs(made_on - days - day.date.toordinal())), default=None)
    if not (since and since.value and latest.value):
        return None
    slow = method.errors.slow_sd_per_year**2 * days / DAYS_PER_YEAR
    noise = Z_90 * math.sqrt((trend.variance_between(since.date, latest.date) + slow) * since.value * latest.value)
    return Change(since, round(round(latest.value, 1) - round(since.value, 1), 1), noise)
