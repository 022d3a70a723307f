"""The air temperature that is normal for a place, date and hour, for workouts that recorded none."""

import math
from functools import cache
from pathlib import Path

import numpy as np

# Monthly means from Recommendation ITU-R P.1510-1, which `scripts/make_tables.py` thins out.
TABLE = Path(__file__).with_name("climate.npy")
STEP_DEG = 1.5
UNIT_C = 0.5

_DAY_S = 86_400
_MONTH_S = 365.2425 * _DAY_S / 12
_DAILY_SWING_C = 4.0
_WARMEST_HOUR = 15


def normal_temperature_c(latitude_deg: float, longitude_deg: float, unix_s: float) -> float:
    """The monthly mean, interpolated in place and date, plus 4 °C x cos(2 pi (solar hour - 15) / 24).

    It is rounded to half a degree, which is finer than it is true, and too coarse to give the place away.
    """
    table = _table()
    row, north = divmod((min(latitude_deg, 89.9) + 90) / STEP_DEG, 1)
    column, east = divmod((longitude_deg + 180) % 360 / STEP_DEG, 1)
    month, later = divmod(unix_s / _MONTH_S - 0.5, 1)  # a mean stands for the middle of its month
    mean = sum(
        row_share * column_share * month_share * table.item(int(row) + up, int(column) + right, int(month + on) % 12)
        for up, row_share in enumerate((1 - north, north))
        for right, column_share in enumerate((1 - east, east))
        for on, month_share in enumerate((1 - later, later))
    )
    solar_hour = unix_s % _DAY_S / 3600 + longitude_deg / 15
    swing_c = _DAILY_SWING_C * math.cos(2 * math.pi * (solar_hour - _WARMEST_HOUR) / 24)
    return round(2 * (mean * UNIT_C + swing_c)) / 2


@cache
def _table() -> "np.typing.NDArray[np.int8]":
    return np.load(TABLE)
