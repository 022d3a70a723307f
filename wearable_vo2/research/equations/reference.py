"""Reference equations: what is usual for a sex, age and size. Wiecha et al. 2023 validated most of these."""

from math import exp

from wearable_vo2.errors import InputError
from wearable_vo2.measures import CM_PER_INCH
from wearable_vo2.research.equations.equation import Equation, Subject

_SIZE = ("sex", "age", "weight_kg", "height_cm")


def _wilson_tanaka(s: Subject) -> float:
    if s.female:
        raise InputError("the equation is for men")
    return 77.2 - 0.46 * s.age


def _fitzgerald(s: Subject) -> float:
    if s.male:
        raise InputError("the equation is for women")
    return 72.41 - 0.62 * s.age


def _wasserman(s: Subject) -> float:
    if s.male:
        ideal_kg, per_kg, added_kg = 0.79 * s.cm - 60.7, 50.72 - 0.372 * s.age, 0
    else:
        ideal_kg, per_kg, added_kg = 0.65 * s.cm - 42.8, 22.78 - 0.17 * s.age, 43
    if s.kg < ideal_kg:
        on_a_cycle = ((ideal_kg + s.kg) / 2 + added_kg) * per_kg
    else:
        on_a_cycle = (ideal_kg + added_kg) * per_kg + 6 * (s.kg - ideal_kg)
    return on_a_cycle if s.cycles else 1.11 * on_a_cycle


def _van_der_steeg(s: Subject) -> float:
    if s.male:
        return 48.263 + 0.0884 * s.age - 0.0049 * s.age**2
    return 43.066 - 0.1407 * s.age - 0.0021 * s.age**2


def _de_souza(s: Subject) -> float:
    return 45.2 - 0.35 * s.age - 10.9 * (1 + s.female) - 0.15 * s.lb + 0.68 * s.cm / CM_PER_INCH - 0.46 * (1 + s.cycles)


REFERENCE = (
    Equation(
        name="myers",
        title="Myers et al. 2017 (FRIEND)",
        kind="non-exercise",
        inputs=("sex", "age", "weight_kg"),
        population="7,783 adults, treadmill",
        ages=(20, 79),
        see=(7.2,),
        source="pmc.ncbi.nlm.nih.gov/articles/PMC7428991/table/jah35165-tbl-0001",
        compute=lambda s: 79.9 - 0.39 * s.age - 13.7 * s.female - 0.127 * s.lb,
    ),
    Equation(
        name="de-souza",
        title="de Souza e Silva et al. 2018 (FRIEND)",
        kind="non-exercise",
        inputs=(*_SIZE, "sport"),
        population="10,881 adults, treadmill and cycle",
        ages=(20, 85),
        see=(6.6,),
        source="stanfordhealthcare.org/publications/467/467609.html",
        compute=_de_souza,
    ),
    Equation(
        name="nevill-allometric",
        title="Nevill et al. 2019 (FRIEND)",
        kind="non-exercise",
        inputs=_SIZE,
        population="adults, treadmill",
        source="",
        caveat="unverified coefficients",
        compute=lambda s: float(s.kg**-0.854 * s.cm**1.44 * exp(0.424 - 0.346 * s.female - 0.011 * s.age)),
    ),
    Equation(
        name="wasserman",
        title="Hansen et al. 1984; Wasserman",
        kind="non-exercise",
        inputs=(*_SIZE, "sport"),
        population="77 men, cycle; extended to women and treadmills",
        ages=(34, 74),
        unit="ml/min",
        source="github.com/mepepin/HCM_CPX.Diastology, R/derive.R",
        compute=_wasserman,
    ),
    Equation(
        name="van-der-steeg",
        title="van der Steeg and Takken 2021",
        kind="non-exercise",
        inputs=("sex", "age"),
        population="4,612 Dutch and Flemish people, cycle",
        ages=(6, 65),
        # Its published SEE of 1.44 and 0.58 is far too small to be one person's error, so it gives no range.
        source="cpxinternational.com, abstract of the paper",
        compute=_van_der_steeg,
    ),
    Equation(
        name="wilson-tanaka",
        title="Wilson and Tanaka 2000",
        kind="non-exercise",
        inputs=("sex", "age"),
        population="1,976 trained men, pooled studies",
        source="pubmed.ncbi.nlm.nih.gov/10710351 (slope)",
        caveat="unverified intercept",
        compute=_wilson_tanaka,
    ),
    Equation(
        name="fitzgerald",
        title="Fitzgerald et al. 1997",
        kind="non-exercise",
        inputs=("sex", "age"),
        population="911 trained women, pooled studies",
        source="scilit.com/publications/9e142bb4c5332a5d191f7a74014a3a82 (slope)",
        caveat="unverified intercept",
        compute=_fitzgerald,
    ),
    Equation(
        name="petek-treadmill",
        title="Petek et al. 2022",
        kind="non-exercise",
        inputs=_SIZE,
        population="272 endurance athletes in all; treadmill",
        unit="L/min",
        see=(0.42,),
        source="pmc.ncbi.nlm.nih.gov/articles/PMC11273059/table/S3.T5",
        # The source says only "sex". At Wiecha's mean men and women this coding gives 54.1 and 49.3, as that paper's
        # differences imply; the opposite gives 43 and 63.
        compute=lambda s: -0.83 * s.female + 0.033 * s.cm - 0.017 * s.age - 1.15,
    ),
)
