"""Equations from heart rate at a known, submaximal work rate."""

from math import exp
from statistics import fmean

import numpy as np

from wearable_vo2.errors import InputError
from wearable_vo2.measures import M_PER_MILE
from wearable_vo2.research.equations.equation import Equation, Subject
from wearable_vo2.tables.record import STAGES

KGM_MIN_PER_WATT = 6.12

_ASTRAND_AGE_FACTORS = {15: 1.10, 25: 1.00, 35: 0.87, 40: 0.83, 45: 0.78, 50: 0.75, 55: 0.71, 60: 0.68, 65: 0.65}


def _rides(s: Subject) -> list[tuple[float, float]]:
    return sorted((stage.power_w, stage.hr_bpm) for stage in s.record.stages if stage.power_w)


def _astrand(s: Subject) -> float:
    rides = [(KGM_MIN_PER_WATT * power_w, hr) for power_w, hr in _rides(s) if 120 <= hr <= 170]
    if not rides:
        raise InputError("the model needs a cycling stage at 120 to 170 bpm")
    per_kgm, base, hr_offset = (0.00212, 0.299, 48.5) if s.male else (0.00193, 0.326, 56.1)
    litres = fmean(100 * (per_kgm * kgm_min + base) / (0.769 * hr - hr_offset) for kgm_min, hr in rides)
    return litres * float(np.interp(s.age, list(_ASTRAND_AGE_FACTORS), list(_ASTRAND_AGE_FACTORS.values())))


def _ekblom_bak(s: Subject) -> float:
    rides = _rides(s)
    if len(rides) < 2 or not 28 <= rides[0][0] <= 33 or rides[-1][0] <= 33:
        raise InputError("the model needs a cycling stage at 30 W and a harder one")
    (first_w, first_hr), (last_w, last_hr) = rides[0], rides[-1]
    step_w = last_w - first_w
    slope = round((last_hr - first_hr) / step_w, 2)
    if slope <= 0:
        raise InputError("the model needs a heart rate that rises with power")
    if s.male:
        return exp(2.04900 - 0.00858 * s.age - 0.90742 * slope + 0.00178 * step_w - 0.00290 * first_hr)
    return exp(1.84390 - 0.00673 * s.age - 0.62578 * slope + 0.00175 * step_w - 0.00471 * first_hr)


def _ebbeling(s: Subject) -> float:
    for stage in s.record.stages:
        mph, hr = 1000 * (stage.speed_kmh or 0) / M_PER_MILE, stage.hr_bpm
        if stage.grade_pct == 5 and 2 <= round(mph, 1) <= 4.5:
            return 15.1 + 21.8 * mph - 0.327 * hr - 0.263 * mph * s.age + 0.00504 * hr * s.age + 5.98 * s.male
    raise InputError("the model needs a walking stage at 3.2 to 7.2 km/h and a grade of 5 %")


def _rockport(s: Subject) -> float:
    minutes, hr = s["mile_walk_min"], s["finish_hr"]
    return 132.853 - 0.0769 * s.lb - 0.3877 * s.age + 6.315 * s.male - 3.2649 * minutes - 0.1565 * hr


def _george(s: Subject) -> float:
    minutes, hr = s["mile_jog_min"], s["finish_hr"]
    if minutes < 8 + s.female or hr > 180:
        raise InputError("the model needs a mile of at least 8 minutes (9 for women), finished at 180 bpm or less")
    return 100.5 + 8.344 * s.male - 0.1636 * s.kg - 1.438 * minutes - 0.1928 * hr


SUBMAXIMAL = (
    Equation(
        name="swain",
        title="Swain 1997, on ACSM's stage costs",
        kind="submaximal",
        inputs=(STAGES, "hr_max", "hr_rest"),
        population="63 adults, cycle",
        source="read.qxmd.com/read/9139182",
        compute=Subject.extrapolated_vo2max,
    ),
    Equation(
        name="astrand",
        title="Åstrand and Ryhming 1954, as fitted by Buono 1989",
        kind="submaximal",
        inputs=(STAGES, "sex", "age", "weight_kg"),
        population="trained adults, cycle",
        ages=(15, 65),
        unit="L/min",
        see=(0.48,),  # in Björkman et al. 2016
        source="github.com/motionsplan/motionsplan-dk-jekyll, aastrand-etpunktstest.js",
        compute=_astrand,
    ),
    Equation(
        name="ekblom-bak",
        title="Björkman et al. 2016",
        kind="submaximal",
        inputs=(STAGES, "sex", "age", "weight_kg"),
        population="217 adults, cycle",
        ages=(20, 86),
        unit="L/min",
        see=(0.28,),
        source="github.com/alanggreen/ha-bosch-ebike, VO2_TEST_SPEC.md",
        compute=_ekblom_bak,
    ),
    Equation(
        name="ebbeling",
        title="Ebbeling et al. 1991",
        kind="submaximal",
        inputs=(STAGES, "sex", "age"),
        population="139 adults, treadmill walk",
        ages=(20, 59),
        see=(4.85,),
        source="ncbi.nlm.nih.gov/pubmed/1956273",
        compute=_ebbeling,
    ),
    Equation(
        name="rockport",
        title="Kline et al. 1987",
        kind="submaximal",
        inputs=("sex", "age", "weight_kg", "mile_walk_min", "finish_hr"),
        population="343 adults, mile walk",
        ages=(30, 69),
        see=(5.0,),
        source="github.com/dennisdrenner/vo2maxcalculator, lib/formulas.ts",
        compute=_rockport,
    ),
    Equation(
        name="george",
        title="George et al. 1993",
        kind="submaximal",
        inputs=("sex", "weight_kg", "mile_jog_min", "finish_hr"),
        population="149 young adults, mile jog",
        ages=(18, 29),
        see=(3.0,),
        source="github.com/dpfens/PyExPhys, cardio/respiration.py",
        compute=_george,
    ),
)
