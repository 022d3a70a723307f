"""Names for the arrays that every stage passes on, and their median."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Flags = NDArray[np.bool_]
Integers = NDArray[np.intp]


def medians(rows: ArrayLike) -> NDArray[np.float64]:
    """Of each row. `np.median` and `statistics` each take longer to import than a warm `trend` has to spare."""
    ordered = np.sort(rows)
    count = ordered.shape[-1]
    return (ordered[..., count // 2] + ordered[..., (count - 1) // 2]) / 2


def median(values: ArrayLike) -> float:
    return float(medians(values))
