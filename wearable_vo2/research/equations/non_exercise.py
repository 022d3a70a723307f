"""Equations from body composition, resting heart rate and self-reported activity."""

from wearable_vo2.measures import ML_PER_KG_MIN_PER_MET
from wearable_vo2.research.equations.equation import Equation, Subject

_REVIEW = "pmc.ncbi.nlm.nih.gov/articles/PMC7428991/table/jah35165-tbl-0001"
_JURCA_ACTIVITY_METS = (0, 0.32, 1.06, 1.76, 3.03)


def _jurca(s: Subject) -> float:
    activity = _JURCA_ACTIVITY_METS[round(s["activity_level"])]
    mets = 18.07 + 2.77 * s.male - 0.10 * s.age - 0.17 * s["bmi"] - 0.03 * s["hr_rest"] + activity
    return ML_PER_KG_MIN_PER_MET * mets


def _nes(s: Subject) -> float:
    if s.male:
        return 100.27 - 0.296 * s.age - 0.369 * s["waist_cm"] - 0.155 * s["hr_rest"] + 0.226 * s["activity_index"]
    return 74.74 - 0.247 * s.age - 0.259 * s["waist_cm"] - 0.114 * s["hr_rest"] + 0.198 * s["activity_index"]


NON_EXERCISE = (
    Equation(
        name="jackson-bmi",
        title="Jackson et al. 1990",
        kind="non-exercise",
        inputs=("sex", "age", "bmi", "activity_code"),
        population="2,009 adults, treadmill",
        ages=(18, 70),
        see=(5.70,),
        source=_REVIEW,
        compute=lambda s: 56.363 + 1.921 * s["activity_code"] - 0.381 * s.age - 0.754 * s["bmi"] + 10.987 * s.male,
    ),
    Equation(
        name="jackson-fat",
        title="Jackson et al. 1990",
        kind="non-exercise",
        inputs=("sex", "age", "body_fat_pct", "activity_code"),
        population="2,009 adults, treadmill",
        ages=(18, 70),
        see=(5.35,),
        source=_REVIEW,
        compute=lambda s: (
            50.513 + 1.589 * s["activity_code"] - 0.289 * s.age - 0.552 * s["body_fat_pct"] + 5.863 * s.male
        ),
    ),
    Equation(
        name="jurca",
        title="Jurca et al. 2005",
        kind="non-exercise",
        inputs=("sex", "age", "bmi", "hr_rest", "activity_level"),
        population="1,863 adults at NASA",
        ages=(20, 70),
        see=(1.45 * ML_PER_KG_MIN_PER_MET,),
        source="github.com/Anshuman115/healthee, derive/vo2max.py; other implementations give the same activity scores",
        compute=_jurca,
    ),
    Equation(
        name="nes",
        title="Nes et al. 2011 (HUNT)",
        kind="non-exercise",
        inputs=("sex", "age", "waist_cm", "hr_rest", "activity_index"),
        population="4,260 Norwegian adults, treadmill",
        see=(5.70, 5.14),
        source="Nevill and Cooke 2017, doi:10.1249/MSS.0000000000001178",
        caveat="unverified activity scale and SEE",
        compute=_nes,
    ),
    Equation(
        name="uth",
        title="Uth et al. 2004, 2005",
        kind="non-exercise",
        inputs=("sex", "hr_max", "hr_rest"),
        population="46 trained men and 27 trained women",
        ages=(21, 51),
        see=(4.7,),  # with maximum heart rate from age; 2.7 in the men whose maximum was measured
        source="doi:10.1055/s-2005-837443",
        compute=lambda s: (15.3 if s.male else 14.5) * s.hr_max / s["hr_rest"],
    ),
    Equation(
        name="baynard-bmi",
        title="Baynard et al. 2016 (FRIEND)",
        kind="non-exercise",
        inputs=("sex", "age", "bmi"),
        population="4,030 adults",
        see=(6.89,),
        source=_REVIEW,
        compute=lambda s: 77.96 - 10.35 * s.female - 0.92 * s["bmi"] - 0.32 * s.age,
    ),
    Equation(
        name="baynard-waist",
        title="Baynard et al. 2016 (FRIEND)",
        kind="non-exercise",
        inputs=("sex", "age", "waist_cm"),
        population="4,030 adults",
        see=(6.70,),
        source=_REVIEW,
        compute=lambda s: 88.35 - 14.79 * s.female - 0.40 * s["waist_cm"] - 0.27 * s.age,
    ),
)
