"""Whether a centre's errors have changed: its latest pairs against its earlier ones, from the same model."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from statistics import NormalDist, fmean
from typing import NamedTuple

import numpy as np

from wearable_vo2.arrays import median
from wearable_vo2.research.metrics import ALL, centre_group
from wearable_vo2.research.monitoring.ledger import Pair

NO_CENTRE = "no centre"
FEWEST_PEOPLE = 15  # on each side of the comparison

_SHORT_WINDOW_PEOPLE = 60  # so that a long, steady history cannot hide a recent change
# Strict, because the question is asked of every centre after every intake.
_Z_LIMIT = NormalDist().inv_cdf(1 - 0.001)
_SMALLEST_SHIFT = 1.5  # ml/kg/min; less is within what two lab tests of one person differ by
_SMALLEST_WIDENING = 1.3
_SMALLEST_BIAS = 3.0
_WORST_FIRST = ("drifting", "biased", "stable", "too few")


class Drift(NamedTuple):
    centre: str
    model: str
    people: int
    state: str  # one of _WORST_FIRST
    detail: str

    @property
    def group(self) -> str:
        return ALL if self.centre == NO_CENTRE else centre_group(self.centre)

    @property
    def is_flagged(self) -> bool:
        return self.state in ("drifting", "biased")


def drift_by_centre(pairs: Sequence[Pair]) -> list[Drift]:
    """`pairs` are oldest first."""
    return [_drift(centre, own) for centre, own in split_pairs(pairs, centre_of).items()]


def centre_of(pair: Pair) -> str:
    return pair.saved.record.text("centre") or NO_CENTRE


def split_pairs(pairs: Sequence[Pair], name_of: Callable[[Pair], str]) -> dict[str, list[Pair]]:
    parts: dict[str, list[Pair]] = {}
    for pair in pairs:
        parts.setdefault(name_of(pair), []).append(pair)
    return dict(sorted(parts.items()))


def _drift(centre: str, pairs: Sequence[Pair]) -> Drift:
    """Models err differently, so each is judged apart. An alarm holds until a later model's pairs are stable."""
    ends = {pair.saved.model: at for at, pair in enumerate(pairs)}

    def by(model: str, first: int = 0) -> Drift:
        return _drift_of_model(centre, model, [pair for pair in pairs[first:] if pair.saved.model == model])

    latest_first = sorted(ends, key=lambda model: -ends[model])
    holding = [
        by(model)
        for at, model in enumerate(latest_first)
        if not any(by(later, ends[model]).state == "stable" for later in latest_first[:at])
    ]
    return min(holding, key=lambda drift: _WORST_FIRST.index(drift.state))


def _drift_of_model(centre: str, model: str, pairs: Sequence[Pair]) -> Drift:
    """A person counts once, by their latest pair, since their errors are alike."""
    latest: dict[str, float] = {}
    for pair in reversed(pairs):
        latest.setdefault(pair.saved.record.person, pair.error)
    errors = list(latest.values())[::-1]
    if len(errors) < 2 * FEWEST_PEOPLE:
        return Drift(centre, model, len(errors), "too few", f"needs {2 * FEWEST_PEOPLE} people with a measured test")
    third = max(len(errors) // 3, FEWEST_PEOPLE)
    short = min(third, _SHORT_WINDOW_PEOPLE)
    found, bias = partial(Drift, centre, model, len(errors)), fmean(errors)
    if change := _change(errors[:-short], errors[-short:]) or _change(errors[:-third], errors[-third:]):
        return found("drifting", change)
    if abs(bias) >= max(_SMALLEST_BIAS, _Z_LIMIT * math.sqrt(np.var(errors, ddof=1) / len(errors))):
        return found("biased", f"estimates have been {abs(bias):.1f} too {'high' if bias > 0 else 'low'} throughout")
    before, now = fmean(errors[:-short]), fmean(errors[-short:])
    return found("stable", f"bias {now:+.1f} in the latest {short} people, {before:+.1f} before")


def _change(earlier: list[float], recent: list[float]) -> str:
    """In words, or empty if there is none."""
    before, now = fmean(earlier), fmean(recent)
    lately = f"in the latest {len(recent)} people"
    if abs(now - before) >= _SMALLEST_SHIFT and abs(_z(earlier, recent)) > _Z_LIMIT:
        return f"bias moved from {before:+.1f} to {now:+.1f} {lately}"
    was, scatter = _deviations(earlier), _deviations(recent)
    if fmean(scatter) >= _SMALLEST_WIDENING * fmean(was) and _z(was, scatter) > _Z_LIMIT:
        return f"scatter grew from {fmean(was):.1f} to {fmean(scatter):.1f} {lately}"
    return ""


def _deviations(errors: list[float]) -> list[float]:
    middle = median(errors)
    return [abs(error - middle) for error in errors]


def _z(earlier: list[float], recent: list[float]) -> float:
    """Student's t, shrunk to a normal deviate by Wallace's approximation."""
    freedom = len(earlier) + len(recent) - 2
    pooled = sum(len(side) * float(np.var(side)) for side in (earlier, recent)) / freedom
    t = (fmean(recent) - fmean(earlier)) / math.sqrt(max(pooled, 1e-12) * (1 / len(earlier) + 1 / len(recent)))
    return math.copysign(math.sqrt(freedom * math.log1p(t * t / freedom)), t)
