"""A test in the terms that the papers use."""

from statistics import fmean

from wearable_vo2.errors import InputError
from wearable_vo2.measures import KG_PER_LB, check_heart_rate_limits
from wearable_vo2.method.level import Assumptions
from wearable_vo2.model.prediction import Stage
from wearable_vo2.sports import CYCLING
from wearable_vo2.tables.columns import label_of
from wearable_vo2.tables.record import Record

RESTING_VO2 = 3.5  # ml/kg/min

_ASSUMED = Assumptions()
_FASTEST_WALK_KMH = 7.0
_SUBMAXIMAL_SHARE_OF_HR_MAX = (0.5, 0.88)


def acsm_running(speed_kmh: float, grade_pct: float) -> float:
    return RESTING_VO2 + speed_kmh / 0.06 * (0.2 + 0.9 * grade_pct / 100)


def acsm_walking(speed_kmh: float, grade_pct: float) -> float:
    return RESTING_VO2 + speed_kmh / 0.06 * (0.1 + 1.8 * grade_pct / 100)


def acsm_cycling(power_w: float, weight_kg: float) -> float:
    return 2 * RESTING_VO2 + 10.8 * power_w / weight_kg


class Subject:
    """Asking for a value that the test lacks raises InputError. What is assumed in its place is noted in `assumed`."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.assumed: list[str] = []

    def __getitem__(self, column: str) -> float:
        if (value := self.record.number(column)) is None:
            raise InputError(f"the model needs {label_of(column)}")
        return value

    @property
    def male(self) -> bool:
        if not self.record.has("sex"):
            raise InputError("the model needs sex")
        return self.record.text("sex") == "male"

    @property
    def female(self) -> bool:
        return not self.male

    @property
    def age(self) -> float:
        return self["age"]

    @property
    def kg(self) -> float:
        return self["weight_kg"]

    @property
    def lb(self) -> float:
        return self.kg / KG_PER_LB

    @property
    def cm(self) -> float:
        return self["height_cm"]

    @property
    def cycles(self) -> bool:
        if not self.record.has("sport"):
            self.assumed.append("a treadmill test is assumed")
        return self.record.text("sport") == CYCLING.name

    @property
    def hr_max(self) -> float:
        if self.record.has("hr_max") or not self.record.has("age"):
            return self["hr_max"]
        self.assumed.append("maximum heart rate is taken as 208 - 0.7 x age")
        return _ASSUMED.hr_max_bpm(self.age)

    def walks(self, speed_kmh: float) -> bool:
        return self.record.text("sport") == "walking" or speed_kmh < _FASTEST_WALK_KMH

    def submaximal_stages(self) -> list[Stage]:
        """Those in which heart rate rises in line with work."""
        if not self.record.stages:
            raise InputError("the model needs an exercise stage")
        lowest, highest = (share * self.hr_max for share in _SUBMAXIMAL_SHARE_OF_HR_MAX)
        if stages := [stage for stage in self.record.stages if lowest <= stage.hr_bpm <= highest]:
            return stages
        raise InputError("the model needs a stage at 50 to 88 % of maximum heart rate")

    def vo2_of(self, stage: Stage) -> float:
        if stage.speed_kmh is None:
            return acsm_cycling(stage.power_w or 0, self.kg)
        return (acsm_walking if self.walks(stage.speed_kmh) else acsm_running)(stage.speed_kmh, stage.grade_pct)

    def extrapolated_vo2max(self) -> float:
        """Swain's rule: a stage uses the same share of the VO2 reserve as of the heart-rate reserve."""
        stages, rest = self.submaximal_stages(), self.record.number("hr_rest")
        if rest is None:
            self.assumed.append(f"resting heart rate is taken as {_ASSUMED.hr_rest_bpm:.0f}")
            rest = _ASSUMED.hr_rest_bpm
        check_heart_rate_limits(rest, self.hr_max)
        if (above_rest := fmean(stage.hr_bpm for stage in stages) - rest) < 0.1 * (self.hr_max - rest):
            raise InputError("the model needs a stage well above resting heart rate")
        return RESTING_VO2 + (fmean(map(self.vo2_of, stages)) - RESTING_VO2) * (self.hr_max - rest) / above_rest
