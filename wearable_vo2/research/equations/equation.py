"""A published equation as a predictor, and a test in the terms that the papers use."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from wearable_vo2.errors import InputError
from wearable_vo2.measures import KG_PER_LB, VO2MAX, check_heart_rate_limits
from wearable_vo2.method.level import Assumptions
from wearable_vo2.model.level import Z_90
from wearable_vo2.model.prediction import Stage
from wearable_vo2.research.predictor import Estimate, Formula
from wearable_vo2.sports import SPORTS
from wearable_vo2.tables.columns import label_of
from wearable_vo2.tables.record import Record

Kind = Literal["non-exercise", "submaximal", "maximal"]
Unit = Literal["ml/kg/min", "ml/min", "L/min"]

RESTING_VO2 = 3.5  # ml/kg/min

_ASSUMED = Assumptions()
_ML_PER_MIN = {"ml/min": 1, "L/min": 1000}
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
        return self.record.sex == "male"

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
        return self.record.is_by_power

    @property
    def hr_max(self) -> float:
        if self.record.has("hr_max") or not self.record.has("age"):
            return self["hr_max"]
        self.assumed.append("maximum heart rate is taken as 208 - 0.7 x age")
        return _ASSUMED.hr_max_bpm(self.age)

    def walks(self, speed_kmh: float) -> bool:
        sport = SPORTS.get(self.record.text("sport"))
        return (sport and sport.is_walk) or speed_kmh < _FASTEST_WALK_KMH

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


@dataclass(kw_only=True)
class Equation(Formula):
    name: str
    title: str  # the citation
    kind: Kind
    inputs: tuple[str, ...]
    population: str
    source: str  # where the coefficients were read, which is often a secondary source
    compute: Callable[[Subject], float]  # in `unit`
    unit: Unit = "ml/kg/min"
    see: tuple[float, ...] = ()  # in `unit`: for everyone, or for men and for women
    ages: tuple[float, float] = (18, 100)
    caveat: str = ""

    def _estimate_one(self, record: Record) -> Estimate:
        subject = Subject(record)
        value = self.compute(subject)
        scale = _ML_PER_MIN[self.unit] / subject.kg if self.unit in _ML_PER_MIN else 1
        vo2max = value * scale
        if vo2max <= 0:
            raise InputError("the equation gives a VO2max below zero for these values")
        cautions = self._cautions(record, vo2max)
        flags = (*dict.fromkeys(subject.assumed), *cautions)
        if not self.see:
            return Estimate(vo2max, None, None, self.kind, flags, bool(cautions))
        see = self.see[1] if len(self.see) > 1 and subject.female else self.see[0]
        margin = Z_90 * scale * see
        return Estimate(vo2max, max(vo2max - margin, 0.0), vo2max + margin, self.kind, flags, bool(cautions))

    def _cautions(self, record: Record, vo2max: float) -> list[str]:
        age, (youngest, oldest) = record.number("age"), self.ages
        cautions = [] if VO2MAX.is_possible(vo2max) else ["the result is outside what people have"]
        if age is not None and not youngest <= int(age) <= oldest:
            cautions.append(f"age {age:g} is outside the ages that the equation was made for")
        return cautions
