"""All that differs from one sport to another. A number's annotation gives its unit and source, as in `method/`."""

from typing import Annotated, NamedTuple

from wearable_vo2.errors import InputError


class Sport(NamedTuple):
    name: str
    noun: str  # for one session
    by_power: bool  # its work is metered power per kg, and otherwise speed over the ground
    on_foot: bool  # it has strides, and feels the grade
    is_walk: bool  # its gait is a walk, and its hours do not tell of someone who trains
    grade_curve: tuple[float, ...]  # J/kg/m as a polynomial of the grade, highest power first (Minetti et al. 2002)

    cost_per_work: Annotated[float, "ml/kg/min for each m/s or W/kg", "ACSM's metabolic equations"]
    unloaded_cost: Annotated[float, "ml/kg/min at no work", "ACSM; for walking, what keeps to Swain's line"]
    lag_s: Annotated[float, "s", "chosen: how slowly heart rate answers a change of work"]
    half_weight_minute: Annotated[float, "min", "chosen: later minutes carry heat and thirst more than fitness"]
    half_weight_disturbed: Annotated[float, "share of a minute", "chosen: stopped, walked or coasted"]
    half_weight_change: Annotated[float, "share of a minute's work", "chosen: how far work moves within it"]
    uphill_share: Annotated[float, "of Minetti's extra cost", "chosen: altimeters blur the grade"]
    downhill_share: Annotated[float, "of Minetti's saving", "chosen: a road or trail is dearer than a treadmill"]
    steepest_grade: Annotated[float, "rise over run", "chosen"]
    half_weight_grade: Annotated[float, "rise over run", "chosen"]
    standing_mps: Annotated[float, "m/s", "chosen: slower than this is a stop"]
    field_work: Annotated[float, "of the lab's at that speed", "for walks, Minetti's level cost over ACSM's"]
    field_sd: Annotated[float, "log VO2max", "an allowance: the level was fitted indoors"]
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
        is_walk=False,
        grade_curve=(155.4, -30.4, -43.3, 46.3, 19.5, 3.6),
        cost_per_work=12.0,
        unloaded_cost=0.0,
        lag_s=35.0,
        half_weight_minute=25.0,
        half_weight_disturbed=0.3,
        half_weight_change=0.4,
        uphill_share=0.7,
        downhill_share=0.25,
        steepest_grade=0.12,
        half_weight_grade=0.1,
        standing_mps=0.5,
        field_work=1.0,
        field_sd=0.04,
        fastest_mps=6.8,
    )
    cycling: Sport = Sport(
        name="cycling",
        noun="ride",
        by_power=True,
        on_foot=False,
        is_walk=False,
        grade_curve=(0.0, 1.0),  # power already holds the cost of a climb
        cost_per_work=10.8,
        unloaded_cost=3.5,
        lag_s=70.0,
        half_weight_minute=60.0,
        half_weight_disturbed=0.15,
        half_weight_change=0.3,
        uphill_share=0.0,
        downhill_share=0.0,
        steepest_grade=1.0,
        half_weight_grade=1.0,
        standing_mps=0.5,
        field_work=1.0,
        field_sd=0.04,
        fastest_mps=40.0,
    )
    walking: Sport = Sport(
        name="walking",
        noun="walk",
        by_power=False,
        on_foot=True,
        is_walk=True,
        grade_curve=(280.5, -58.7, -76.8, 51.9, 19.6, 2.5),
        cost_per_work=6.0,
        unloaded_cost=2.3,
        lag_s=35.0,
        half_weight_minute=45.0,
        half_weight_disturbed=0.3,
        half_weight_change=0.4,
        uphill_share=1.0,
        downhill_share=0.35,
        steepest_grade=0.3,
        half_weight_grade=0.25,
        standing_mps=0.3,
        field_work=1.2,
        field_sd=0.12,
        fastest_mps=2.8,
    )

    def named(self, name: str) -> Sport:
        if name not in SPORTS:
            raise InputError(f"{name!r} is not a sport; the sports are {', '.join(SPORTS)}", "unknown_sport", "sport")
        return getattr(self, name)


SPORTS: dict[str, Sport] = Sports()._asdict()
RUNNING, CYCLING, WALKING = Sports()
