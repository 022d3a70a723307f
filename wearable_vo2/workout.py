"""One workout as recorded, whichever format it came in."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Series = NDArray[np.float64]
HrSensor = Literal["wrist", "strap", ""]

UNKNOWN_SPORT = "unknown"


@dataclass(frozen=True, eq=False, kw_only=True)
class Workout:
    """Samples on one time base, with no positions.

    A channel is None if it was never recorded, and NaN at the samples where it is missing.
    Samples may be seconds or minutes apart, so anything averaged over them is weighted by time.
    """

    sport: str  # a name in sports.SPORTS, UNKNOWN_SPORT, or another lower-case name such as "swimming"
    start_unix_s: float
    time_s: Series  # since the start; strictly increasing, and never empty
    utc_offset_s: int | None = None  # None where the file does not know its time zone

    hr_bpm: Series | None = None
    speed_mps: Series | None = None
    distance_m: Series | None = None  # cumulative, from 0; from positions where the file has no speed or distance
    altitude_m: Series | None = None
    cadence_rpm: Series | None = None  # crank turns or strides (two steps) a minute
    power_w: Series | None = None
    temperature_c: Series | None = None  # the device's thermometer, which on a wrist partly reads the skin
    pauses_s: tuple[tuple[float, float], ...] = ()  # from, to: the timer was stopped

    name: str = ""
    total_distance_m: float | None = None  # the device's own total
    air_temperature_c: float | None = None  # from a weather service
    normal_temperature_c: float | None = None  # the climate's, for the place, date and hour; None indoors
    indoor: bool = False  # treadmill, trainer or virtual
    assisted: bool = False  # e-bike
    estimated_power: bool = False  # modelled from speed, not metered
    race: bool = False  # the file or export marks it as one
    hike: bool = False  # a walk that may have been on rough ground, or with a pack

    # What recorded it. Each is "" where the file does not say.
    watch: str = ""  # the model of watch, bike computer or phone app, such as "Garmin Forerunner 245"
    watch_id: str = ""  # a short hash of its serial number
    hr_sensor: HrSensor = ""
    power_meter: str = ""  # the meter or trainer, with a short hash of its serial number
