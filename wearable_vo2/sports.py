"""All that differs from one sport to another. A number's annotation gives its unit and source, as in `method/`."""

from typing import Annotated, NamedTuple

from wearable_vo2.errors import InputError


class Sport(NamedTuple):
    name: str
    noun: str  # for one session
    by_power: bool  # its work is metered power per kg, and otherwise speed over the ground
    on_foot: bool  # it has strides, and feels the grade

    cost_per_work: Annotated[float, "ml/kg/min for each m/s or W/kg", "ACSM's metabolic equations"]
    unloaded_cost: Annotated[float, "ml/kg/min above rest at no work", "ACSM's metabolic equations"]
    lag_s: Annotated[float, "s", "chosen: how slowly heart rate answers a change of work"]
    half_weight_minute: Annotated[float, "min", "chosen: later minutes carry heat and thirst more than fitness"]
    half_weight_disturbed: Annotated[float, "share of a minute", "chosen: stopped, walked or coasted"]
    half_weight_change: Annotated[float, "share of a minute's work", "chosen: how far work moves within it"]
    fastest_mps: Annotated[float, "m/s over a whole session", "chosen: beyond any record"]

    @property
    def nouns(self) -> str:
        return f"{self.noun}s"

    @property
    def work_noun(self) -> str:
        return "power" if self.by_power else "speed"


class Sports(NamedTuple):
    running: Sport = Sport(
        name="running",
        noun="run",
        by_power=False,
        on_foot=True,
        cost_per_work=12.0,
        unloaded_cost=0.0,
        lag_s=35.0,
        half_weight_minute=25.0,
        half_weight_disturbed=0.3,
        half_weight_change=0.4,
        fastest_mps=6.8,
    )
    cycling: Sport = Sport(
        name="cycling",
        noun="ride",
        by_power=True,
        on_foot=False,
        cost_per_work=10.8,
        unloaded_cost=3.5,
        lag_s=70.0,
        half_weight_minute=60.0,
        half_weight_disturbed=0.15,
        half_weight_change=0.3,
        fastest_mps=40.0,
    )

    def named(self, name: str) -> Sport:
        if name not in SPORTS:
            raise InputError(f"{name!r} is not a sport; the sports are {', '.join(SPORTS)}", "unknown_sport", "sport")
        return getattr(self, name)


SPORTS: dict[str, Sport] = Sports()._asdict()
RUNNING, CYCLING = SPORTS["running"], SPORTS["cycling"]
