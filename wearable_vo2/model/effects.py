"""Telling what a session's circumstances did to its index from what fitness did.

Fitness is taken to wander slowly, as a random walk, and circumstances to act at once:

    log index = fitness + terms · sizes + the session's own error

A Kalman filter takes the walk out of the index and of each term alike, which leaves a ridge regression for the sizes
(de Jong 1991). Sensors used in the same weeks are thus compared directly, and a lasting change by the step across it.
"""

from typing import NamedTuple

import numpy as np

from wearable_vo2.arrays import Flags, Integers
from wearable_vo2.model.sensors import SensorHistory
from wearable_vo2.workout import Series

_ROUNDS = 8
_TAIL_DEGREES = 2  # of Student's t: most new sensors read like the old, and a few read very differently


class Effect(NamedTuple):
    """Some terms, and what is believed of the size of each before this athlete's sessions are seen."""

    correction: str  # the one that takes it out
    terms: Series  # a row for each session
    usual: float
    sd: float
    sensors: SensorHistory | None = None  # whose offsets these are


class Fit(NamedTuple):
    """All the effects' terms side by side, and the size of each."""

    terms: Series
    sizes: Series
    covariance: Series
    is_a_sensor: Flags


def fit_effects(
    effects: list[Effect], log_index: Series, variance: Series, days: Integers, wander_sd: float, rows: Flags
) -> Fit:
    """From the sessions flagged in `rows`. `wander_sd` is how far fitness moves in a day."""
    terms = np.column_stack([np.zeros((len(days), 0)), *(effect.terms for effect in effects)])
    of_term = [effect for effect in effects for _ in effect.terms.T]
    usual, prior = np.array([effect.usual for effect in of_term]), np.array([effect.sd**2 for effect in of_term])
    heavy_tailed = np.array([effect.sensors is not None for effect in of_term], bool)
    surprises = _surprises(
        np.column_stack([terms, log_index])[rows], variance[rows], wander_sd**2 * np.diff(days[rows])
    )
    # einsum, since waking BLAS's threads costs more than these small products do.
    products = np.einsum("si,sj->ij", surprises, surprises)
    information, evidence = products[:-1, :-1], products[:-1, -1] - products[:-1, :-1] @ usual

    believed = prior
    for _ in range(_ROUNDS if heavy_tailed.any() else 1):
        covariance = np.linalg.inv(information + np.diag(1 / believed))
        shifts = covariance @ evidence
        widened = (_TAIL_DEGREES * prior + shifts**2 + covariance.diagonal()) / (_TAIL_DEGREES + 1)
        believed = np.where(heavy_tailed, widened, prior)
    # Heat and a fast start never help, so a size that is expected to have one sign may not take the other.
    return Fit(terms, np.where(usual * (usual + shifts) < 0, 0, usual + shifts), covariance, heavy_tailed)


def _surprises(columns: Series, variance: Series, wander: Series) -> Series:
    """How far each row but the first lies from what those before it foretold, in SDs."""
    if len(columns) < 2:
        return columns[:0]
    doubt, expected = variance.item(0), []
    for own, drifted in zip(variance[1:].tolist(), wander.tolist(), strict=True):
        expected.append(total := doubt + drifted + own)
        doubt = (total - own) * own / total
    spread = np.array(expected)[:, None]
    # level[i] = memory[i] * level[i - 1] + (1 - memory[i]) * columns[i], unrolled by doubling the reach of each row.
    memory = np.vstack([[0], variance[1:, None] / spread])
    level, reach = (1 - memory) * columns, 1
    while reach < len(columns):
        level[reach:] += memory[reach:] * level[:-reach]
        memory[reach:] = memory[reach:] * memory[:-reach]
        reach *= 2
    return (columns[1:] - level[:-1]) / np.sqrt(spread)
