"""A simulated athlete, their gear, and what it recorded of one workout."""

from datetime import datetime
from typing import NamedTuple, get_args

from wearable_vo2.facts import Sex
from wearable_vo2.readers.samples import Channel, Samples, build_workout
from wearable_vo2.readers.sensors import NO_SENSORS, Sensors, short_hash
from wearable_vo2.readers.sports import Activity
from wearable_vo2.workout import Series, Workout


class SimulatedAthlete(NamedTuple):
    sex: Sex = "female"
    age_years: int = 34
    weight_kg: float = 61.0
    height_cm: int = 168
    hr_max_bpm: int = 188
    hr_rest_bpm: int = 54


class Gear(NamedTuple):
    """The devices that a file lists, and how far off they read. With no `watch`, it lists none."""

    watch: str = ""
    serial: int = 1001
    strap: bool = False  # the pulse is otherwise the wrist's
    power_serial: int = 2001
    trainer: bool = False  # rides are indoors, and their power is the trainer's
    hr_reads: float = 1.0  # times the true value
    power_reads: float = 1.0

    @property
    def sensors(self) -> Sensors:
        power_meter = f"{'trainer' if self.trainer else 'power meter'} {short_hash(self.power_serial)}"
        listed = Sensors(self.watch, short_hash(self.serial), "strap" if self.strap else "wrist", power_meter)
        return listed if self.watch else NO_SENSORS


class Place(NamedTuple):
    latitude_deg: float
    longitude_deg: float


ATHLETE = SimulatedAthlete()
NO_GEAR = Gear()
OPEN_SEA = Place(-55.0, -140.0)  # never hot, and nobody takes a route there for a person's
HOT_NORTH, HOT_SOUTH = Place(32.0, 114.0), Place(-31.0, -62.0)  # inland, with hot summers and cool winters


class Recording(NamedTuple):
    """Channels are as in a Workout. Use `_replace` to make a variant before writing it."""

    sport: str
    start: datetime  # local, with its offset
    name: str
    time_s: Series
    hr_bpm: Series | None
    speed_mps: Series
    distance_m: Series
    cadence_rpm: Series
    altitude_m: Series | None
    power_w: Series | None
    latitude_deg: Series | None
    longitude_deg: Series | None
    pauses_s: tuple[tuple[float, float], ...]
    indoor: bool
    athlete: SimulatedAthlete | None  # None leaves the profile out of a FIT file
    vendor_vo2max: float | None
    gear: Gear = NO_GEAR
    race: bool = False
    hike: bool = False

    @property
    def utc_offset_s(self) -> int:
        offset = self.start.utcoffset()
        return round(offset.total_seconds()) if offset else 0

    @property
    def timer_s(self) -> float:
        return float(self.time_s[-1]) - sum(end_s - start_s for start_s, end_s in self.pauses_s)

    def workout(self) -> Workout:
        """What reading its FIT file would give, but for rounding."""
        start_unix_s = self.start.timestamp()
        channels = {name: values for name in get_args(Channel) if (values := getattr(self, name, None)) is not None}
        workout = build_workout(
            Samples(start_unix_s + self.time_s, channels),
            Activity(self.sport, self.indoor, hike=self.hike, race=self.race),
            pauses_unix_s=[(start_unix_s + from_s, start_unix_s + to_s) for from_s, to_s in self.pauses_s],
            utc_offset_s=self.utc_offset_s,
            total_distance_m=float(self.distance_m[-1]),
            sensors=self.gear.sensors,
        )
        if workout is None:
            raise ValueError("a recording needs samples, and a start between 1970 and 2200")
        return workout
