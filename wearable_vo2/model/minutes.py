"""The minutes of all of one sport's sessions in one table, so that a lifetime is judged in a few array operations."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wearable_vo2.arrays import Flags, Integers
from wearable_vo2.athlete import Profile
from wearable_vo2.method import Method
from wearable_vo2.model.index import reserve_used
from wearable_vo2.quality.reasons import Drop
from wearable_vo2.quality.summary import SEGMENT, Segments, Summary
from wearable_vo2.settings import Settings
from wearable_vo2.sports import Sport
from wearable_vo2.workout import Series


class Candidates(NamedTuple):
    """One sport's sessions that passed screening, by day, and what they are judged with."""

    sport: Sport
    summaries: Sequence[Summary]
    days: Integers
    overruled: Flags  # the athlete wants it counted, whatever we think of it
    weight_kg: float  # at which power is indexed
    known_vo2max: float  # from the sports judged before this one; 0 if there is none
    profile: Profile
    settings: Settings
    method: Method

    def reserve_used(self, hr_bpm: Series, sessions: Integers | slice = slice(None)) -> Series:
        """Of heart rates from these sessions."""
        return reserve_used(hr_bpm, self.profile.hr_max_bpm.over(self.days)[sessions], self.profile.reserve_hr_rest_bpm)


class Minutes(NamedTuple):
    segments: Segments
    session: Integers  # which session each minute belongs to; never falling
    session_count: int
    drops: NDArray[np.uint8]
    kept: Flags

    @classmethod
    def of(cls, summaries: Sequence[Summary]) -> "Minutes":
        packed = [summary.packed_segments for summary in summaries]
        segments = np.frombuffer(b"".join(packed), SEGMENT)
        counts = np.fromiter(map(len, packed), np.intp) // SEGMENT.itemsize
        drops = segments["drop"].copy()
        return cls(segments, np.arange(len(packed)).repeat(counts), len(packed), drops, drops == 0)

    def dropping(self, where: Flags, reason: Drop) -> "Minutes":
        """A minute keeps the first reason that it was dropped for."""
        return self._replace(drops=self.drops + (where & self.kept) * np.uint8(reason), kept=self.kept & ~where)

    def column(self, name: str) -> Series:
        return self.segments[name].astype(float)

    def exercised_min(self) -> Series:
        """Up to the middle of each. Pauses are left out, since a heart does not drift through them."""
        firsts = self.session.searchsorted(np.arange(self.session_count))
        return np.arange(0.5, len(self.session)) - firsts[self.session]

    def kept_so_far(self) -> Series:
        """How many of its session's minutes have been kept, up to and with each."""
        kept_by_session = self.sums(self.kept)
        return self.kept.cumsum() - (kept_by_session.cumsum() - kept_by_session)[self.session]

    def sums(self, values: Series | Flags) -> Series:
        """By session."""
        return np.bincount(self.session, values, self.session_count).astype(float)

    def means(self, values: Series, weights: Series | Flags) -> Series:
        """By session; 0 for one with no weight."""
        return self.sums(values * weights) / np.maximum(self.sums(weights), 1e-9)

    def drops_by_session(self) -> list[NDArray[np.uint8]]:
        edges = self.session.searchsorted(np.arange(self.session_count + 1)).tolist()
        return [self.drops[first:last] for first, last in pairwise(edges)]


def commonest_drop(drops: NDArray[np.uint8]) -> Drop:
    return Drop(1 + int(np.bincount(drops, minlength=2)[1:].argmax()))
