"""Published VO2max equations. Each is written with its paper's coefficients, and its unit conversions in sight."""

from typing import NamedTuple

from wearable_vo2.research.equations.equation import Equation
from wearable_vo2.research.equations.maximal import MAXIMAL
from wearable_vo2.research.equations.non_exercise import NON_EXERCISE
from wearable_vo2.research.equations.reference import REFERENCE
from wearable_vo2.research.equations.submaximal import SUBMAXIMAL

CATALOGUE = (*REFERENCE, *NON_EXERCISE, *SUBMAXIMAL, *MAXIMAL)


class Listing(NamedTuple):
    name: str
    kind: str
    inputs: str
    see: str
    status: str
    citation: str
    population: str
    source: str


def listing_of(equation: Equation) -> Listing:
    see = " / ".join(f"{value:.3g}" for value in equation.see)
    youngest, oldest = equation.ages
    return Listing(
        equation.name,
        equation.kind,
        " ".join(equation.inputs),
        see and f"{see} {equation.unit}",
        equation.caveat or "confirmed",
        equation.title,
        equation.population + (f", ages {youngest} to {oldest}" if oldest < 100 else ""),
        equation.source,
    )
