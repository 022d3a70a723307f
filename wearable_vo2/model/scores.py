"""What is known of one sport's sessions at each step of scoring them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wearable_vo2.arrays import Flags
from wearable_vo2.model.effects import Fit
from wearable_vo2.model.minutes import Candidates, Minutes
from wearable_vo2.model.sensors import SensorChange
from wearable_vo2.model.sessions import Verdict
from wearable_vo2.workout import Series

_NOTHING_LEARNT = Fit(np.zeros((0, 0)), np.zeros(0), np.zeros((0, 0)), np.zeros(0, bool))


class Scores(NamedTuple):
    """One entry a session."""

    minutes: Minutes
    log_index: Series  # with the corrections
    log_work: Series
    corrections: Mapping[str, Series]
    variance: Series
    counted: Flags
    least_cost: float  # in ml/kg/min, of a minute that counts
    rejections: Mapping[int, Verdict] = {}  # by position
    fit: Fit = _NOTHING_LEARNT
    sensor_changes: Sequence[SensorChange] = ()
    noise_factor: float = 1.0  # how much noisier than usual this athlete is, in variance

    @property
    def precision(self) -> Series:
        return self.counted / self.variance

    def corrected(self, name: str, offsets: Series) -> "Scores":
        applied = {**self.corrections, name: self.corrections.get(name, 0) + offsets}
        return self._replace(log_index=self.log_index + offsets, corrections=applied)


def long_run_weights(scores: Scores, candidates: Candidates) -> Series:
    """The latest window is left out where enough remain, or today's change would shift the level against itself."""
    counted, method = np.flatnonzero(scores.counted), candidates.method
    days = candidates.days[counted]
    older = int(days.searchsorted(days[-1] - method.window_days, side="right"))
    weights = scores.precision
    weights[counted[max(older, method.settled_sessions) :]] = 0
    return weights
