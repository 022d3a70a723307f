"""Equations from the most that someone managed, on an ergometer or in the field."""

from wearable_vo2.errors import InputError
from wearable_vo2.research.equations.equation import (
    RESTING_VO2,
    Equation,
    Subject,
    acsm_cycling,
    acsm_running,
    acsm_walking,
)
from wearable_vo2.research.equations.submaximal import KGM_MIN_PER_WATT

_ACSM_SOURCE = "ACSM's Health & Fitness Journal 2020, Metabolic Calculations in Action, part 2"
_ACSM_POPULATION = "the oxygen cost of steady {}, applied to the last stage"
_POWER = ("weight_kg", "peak_power_w")
_TREADMILL = ("peak_speed_kmh", "peak_grade_pct")


def _peak(s: Subject, *, walking: bool) -> tuple[float, float]:
    if s.walks(s["peak_speed_kmh"]) != walking:
        raise InputError(f"the equation is for {'walking' if walking else 'running'}")
    if not s.record.has("peak_grade_pct"):
        s.assumed.append("a level treadmill is assumed")
    return s["peak_speed_kmh"], s.record.number("peak_grade_pct") or 0


def _kokkinos(s: Subject, slope: float) -> float:
    return slope * KGM_MIN_PER_WATT * s["peak_power_w"] / s.kg + RESTING_VO2


def _storer(s: Subject) -> float:
    if s.male:
        return 10.51 * s["peak_power_w"] + 6.35 * s.kg - 10.49 * s.age + 519.3
    return 9.39 * s["peak_power_w"] + 7.7 * s.kg - 5.88 * s.age + 136.7


def _leger(s: Subject) -> float:
    speed_kmh, age = s["shuttle_kmh"], min(s.age, 18)
    return 31.025 + 3.238 * speed_kmh - 3.248 * age + 0.1536 * age * speed_kmh


MAXIMAL = (
    Equation(
        name="kokkinos",
        title="Kokkinos et al. 2018 (FRIEND)",
        kind="maximal",
        inputs=_POWER,
        population="5,100 adults, cycle",
        source="doi:10.1177/2047487318772667",
        compute=lambda s: _kokkinos(s, 1.74),
    ),
    Equation(
        name="kokkinos-by-sex",
        title="Kokkinos et al. 2018 (FRIEND)",
        kind="maximal",
        inputs=("sex", *_POWER),
        population="5,100 adults, cycle",
        source="",
        caveat="unverified coefficients",
        compute=lambda s: _kokkinos(s, 1.76 if s.male else 1.65),
    ),
    Equation(
        name="storer",
        title="Storer et al. 1990",
        kind="maximal",
        inputs=("sex", "age", *_POWER),
        population="231 sedentary adults, cycle at 15 W/min",
        ages=(20, 70),
        unit="ml/min",
        see=(212, 147),
        source="scilit.com/publications/1914d61a2888ad572fbb4556440d8ef9",
        compute=_storer,
    ),
    Equation(
        name="hawley-noakes",
        title="Hawley and Noakes 1992",
        kind="maximal",
        inputs=_POWER,
        population="100 trained cyclists, stages of 150 s",
        unit="L/min",
        source="imobileintervals.com, aerobic peak power output test",
        compute=lambda s: 0.01141 * s["peak_power_w"] + 0.435,
    ),
    Equation(
        name="acsm-cycle",
        title="ACSM metabolic equations",
        kind="maximal",
        inputs=_POWER,
        population=_ACSM_POPULATION.format("cycling at 50 to 200 W"),
        source=_ACSM_SOURCE,
        compute=lambda s: acsm_cycling(s["peak_power_w"], s.kg),
    ),
    Equation(
        name="acsm-run",
        title="ACSM metabolic equations",
        kind="maximal",
        inputs=_TREADMILL,
        population=_ACSM_POPULATION.format("running"),
        source=_ACSM_SOURCE,
        compute=lambda s: acsm_running(*_peak(s, walking=False)),
    ),
    Equation(
        name="acsm-walk",
        title="ACSM metabolic equations",
        kind="maximal",
        inputs=_TREADMILL,
        population=_ACSM_POPULATION.format("walking at 3 to 6 km/h"),
        source=_ACSM_SOURCE,
        compute=lambda s: acsm_walking(*_peak(s, walking=True)),
    ),
    Equation(
        name="cooper",
        title="Cooper 1968",
        kind="maximal",
        inputs=("cooper_m",),
        population="men, 12-minute run",
        ages=(17, 52),
        source="github.com/dennisdrenner/vo2maxcalculator, lib/formulas.ts",
        compute=lambda s: (s["cooper_m"] - 504.9) / 44.73,
    ),
    Equation(
        name="leger",
        title="Léger et al. 1988",
        kind="maximal",
        inputs=("age", "shuttle_kmh"),
        population="188 children and 77 adults, 20 m shuttle run",
        ages=(8, 100),
        source="pubmed.ncbi.nlm.nih.gov/3184250",
        compute=_leger,
    ),
)
