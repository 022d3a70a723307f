"""The columns that a table may have: their spellings, their units and the values that are possible."""

from typing import NamedTuple

from wearable_vo2 import measures
from wearable_vo2.measures import BEAT_UNITS, LENGTH_UNITS, M_PER_MILE, MASS_UNITS, Measure, spelt


class Column(NamedTuple):
    name: str
    spellings: str  # other titles, without case, spaces, punctuation or unit
    measure: Measure | None = None  # None for text and dates

    @property
    def label(self) -> str:
        return self.measure.label if self.measure else self.name


_POWER = spelt("watt watts") | {"kgm/min": 1 / 6.12}
_PERCENT = spelt("pct percent percentage perc")
_SPEED = spelt("kph km.h-1 km/hr") | {"mph": M_PER_MILE / 1000, "m/min": 0.06} | spelt("m/s mps m.s-1", 3.6)
_PACE = {"/km": 1.0} | spelt("min/mi min/mile /mi /mile", 1000 / M_PER_MILE)
_TIME = spelt("mins minutes mm:ss") | spelt("s sec seconds", 1 / 60)
_WEEKLY = spelt("h hours h/wk hours/week hoursperweek") | spelt("min minutes min/week minutes/week", 1 / 60)
_VO2MAX_TITLES = "vo2max vo2peak peakvo2 maxvo2 measuredvo2max vo2maxmeasured measuredvo2peak measured"
_PERSON_TITLES = " ".join(
    who + suffix
    for who in ("person", "subject", "participant", "patient", "athlete")
    for suffix in ("", "id", "no", "number", "code")
)

RUNNING_SPEED = Measure("speed on foot", "km/h", 1, 28, _SPEED, "mph")

# These change from stage to stage. Every other column holds one value for the whole test.
STAGE_COLUMNS = (
    Column("hr", "heartrate stagehr submaxhr exercisehr pulse", Measure("heart rate", "bpm", 50, 230, BEAT_UNITS)),
    Column("speed_kmh", "speed velocity treadmillspeed", Measure("speed", "km/h", 1, 90, _SPEED, "mph")),
    Column("pace_min_km", "pace", Measure("pace", "min/km", 2.1, 30, _PACE, "min/mi")),
    Column("grade_pct", "grade incline gradient slope", Measure("grade", "%", -15, 40, _PERCENT)),
    Column("power_w", "power watts workload workrate load", Measure("power", "W", 10, 700, _POWER)),
)

TEST_COLUMNS = (
    Column("id", "testid test recordid testno"),
    Column("person", f"{_PERSON_TITLES} pseudonym seqn"),
    Column("centre", "center site clinic lab hospital centreid centerid siteid"),
    Column("date", "testdate dateoftest visitdate"),
    Column("workouts", "workoutfolder workoutspath workoutfiles"),
    Column("sport", "mode modality exercisemode testmode ergometer"),
    Column("sex", "gender sexmf gendermf"),
    Column("birth_date", "dateofbirth dob born birthday"),
    Column("age", "", measures.AGE._replace(lowest=6)),
    Column("weight_kg", "weight mass bodymass bodyweight wt bw", measures.WEIGHT),
    Column("height_cm", "height stature bodyheight ht", measures.HEIGHT),
    Column("bmi", "bodymassindex", Measure("BMI", "kg/m2", 10, 100, {"kg.m-2": 1})),
    Column("waist_cm", "waist waistcircumference wc", Measure("waist", "cm", 45, 220, LENGTH_UNITS, "in")),
    Column("body_fat_pct", "bodyfat fat bf fatpercentage pbf", Measure("body fat", "%", 2, 75, _PERCENT)),
    Column(
        "lean_mass_kg",
        "leanmass leanbodymass lbm fatfreemass ffm",
        Measure("lean mass", "kg", 15, 150, MASS_UNITS, "lb"),
    ),
    Column(
        "hr_max",
        "maxhr maximumhr maxheartrate maximumheartrate maximalheartrate heartratemax hrpeak peakhr peakheartrate",
        measures.HR_MAX._replace(lowest=80),  # a patient on beta blockers
    ),
    Column(
        "hr_rest",
        "resthr restinghr hrresting rhr restingheartrate restheartrate heartraterest restingpulse",
        measures.HR_REST,
    ),
    Column("systolic_mmhg", "systolic sbp systolicbp", Measure("systolic pressure", "mmHg", 60, 260)),
    Column("diastolic_mmhg", "diastolic dbp diastolicbp", Measure("diastolic pressure", "mmHg", 20, 160)),
    Column("activity", "weeklytraining traininghours", Measure("training", "h/week", 0, 40, _WEEKLY)),
    Column("activity_code", "par parscore", Measure("activity code", "points", 0, 7)),
    Column("activity_level", "srpa", Measure("activity level", "points", 0, 4)),
    Column("activity_index", "paindex", Measure("activity index", "points", 0, 45)),
    Column("peak_power_w", "peakpower maxpower wmax wpeak ppeak pmax ppo", Measure("peak power", "W", 25, 700, _POWER)),
    Column("peak_speed_kmh", "peakspeed maxspeed vpeak", RUNNING_SPEED._replace(label="peak speed")),
    Column("peak_grade_pct", "peakgrade peakincline", Measure("peak grade", "%", 0, 40, _PERCENT)),
    Column("mile_walk_min", "milewalk milewalktime rockporttime", Measure("mile walk time", "min", 8, 35, _TIME)),
    Column("mile_jog_min", "milejog milejogtime", Measure("mile jog time", "min", 4, 20, _TIME)),
    Column("finish_hr", "finalhr endhr", Measure("heart rate at the finish", "bpm", 50, 230, BEAT_UNITS)),
    Column(
        "cooper_m",
        "cooper cooperdistance",
        Measure("12-minute distance", "m", 600, 5000, {"km": 1000} | spelt("mi miles", M_PER_MILE), "mi"),
    ),
    Column("shuttle_kmh", "shuttle shuttlespeed", Measure("last shuttle speed", "km/h", 8, 20, _SPEED)),
    Column("vo2max", f"{_VO2MAX_TITLES} relativevo2max vo2maxrel", measures.VO2MAX),
    Column(
        "vo2max_l_min",
        f"{_VO2MAX_TITLES} absolutevo2max vo2maxabs",
        Measure("absolute VO2max", "L/min", 0.4, 8, {"l.min-1": 1} | spelt("ml/min ml.min-1", 0.001)),
    ),
    Column("vo2max_estimated", "estimatedvo2max", measures.VO2MAX),
)

# What a study publishes of a test in place of the person's workouts.
STUDY_COLUMNS = (
    Column("index", "", Measure("fitness index", "ml/kg/min", 5, 200)),
    Column("long_run_index", "", Measure("long-run fitness index", "ml/kg/min", 5, 200)),
    Column("precision", "", Measure("precision", "", 1e-9, 1e9)),
    Column("sessions", "", Measure("number of sessions", "", 0, 10_000)),
    Column("hr_reserve", "", Measure("heart rate reserve", "bpm", 20, 200, BEAT_UNITS)),
    Column("hr_max_sd", "", Measure("SD of the maximum heart rate", "bpm", 0, 50, BEAT_UNITS)),
)

COLUMNS = {column.name: column for column in (*TEST_COLUMNS, *STAGE_COLUMNS, *STUDY_COLUMNS)}


def label_of(name: str) -> str:
    return COLUMNS[name].label if name in COLUMNS else name
