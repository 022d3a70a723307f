"""Made-up people at made-up centres, to try the bench on. No figure from them says anything of real people."""

from datetime import date, timedelta

import numpy as np

from wearable_vo2.method.level import Assumptions

Rows = list[dict[str, str | float | None]]

CENTRES = ("North", "South", "West")
DRIFTING_CENTRE = "West"

_FIRST_DAY = date(2024, 1, 1)
_DAYS = 365
_DRIFT = 0.2  # by the end, that centre's gas analyser reads this much too low


def simulated_cohort(people: int = 400, seed: int = 0) -> Rows:
    """A year of tests, each with one submaximal cycling stage and a measured VO2max."""
    random = np.random.default_rng(seed)
    return [_test(random, f"A{number:04}", number, _DAYS * number // people) for number in range(people)]


def simulated_follow_up(people: int = 450, seed: int = 1) -> Rows:
    """The next year's newcomers. From midsummer, one centre's measurements drift."""
    random = np.random.default_rng(seed)
    rows = []
    for number in range(people):
        elapsed = number / people
        drifts = CENTRES[number % len(CENTRES)] == DRIFTING_CENTRE
        analyser = 1 - _DRIFT * float(np.clip(4 * (elapsed - 0.5), 0, 1)) if drifts else 1
        rows.append(_test(random, f"B{number:04}", number, _DAYS + 1 + int(_DAYS * elapsed), analyser))
    return rows


def _test(
    random: np.random.Generator, person: str, number: int, day: int, analyser: float = 1
) -> dict[str, str | float | None]:
    female, age, habit = random.random() < 0.5, random.uniform(19, 68), np.clip(random.normal(), -2.5, 2.5)
    height_cm = random.normal(178 - 13 * female, 6.5)
    bmi = 17.5 + random.lognormal(1.9 - 0.15 * habit, 0.4)
    weight_kg = bmi * (height_cm / 100) ** 2
    fat_pct = 1.2 * bmi + 0.15 * age - 15 + 10.5 * female - 1.5 * habit + random.normal(0, 2.5)
    vo2max = np.exp(4.3 - 0.007 * age - 0.013 * fat_pct - 0.06 * female + 0.08 * habit + random.normal(0, 0.07))
    hr_max, hr_rest = Assumptions().hr_max_bpm(age) + random.normal(0, 7), random.normal(68 - 4 * habit, 7)
    effort = random.uniform(0.5, 0.7)
    power_w = max(25, 5 * round((effort * (vo2max - 3.5) - 3.5) * weight_kg / 10.8 / 5))
    reserve_used = (10.8 * power_w / weight_kg + 3.5) / (vo2max - 3.5) * random.lognormal(0, 0.1)
    return {
        "id": person,
        "centre": CENTRES[number % len(CENTRES)],
        "date": (_FIRST_DAY + timedelta(day)).isoformat(),
        "sex": "female" if female else "male",
        "age": round(age),
        "weight_kg": round(weight_kg, 1),
        "height_cm": round(height_cm),
        "body_fat_pct": round(float(fat_pct), 1) if random.random() < 0.95 else None,
        "hr_rest": round(hr_rest),
        "activity_code": int(np.clip(round(3.5 + 1.7 * habit + random.normal()), 0, 7)),
        "power_w": power_w,
        "hr": round(hr_rest + min(reserve_used, 0.8) * (hr_max - hr_rest)),
        "vo2max": round(float(vo2max * analyser * random.lognormal(0, 0.03)), 1),
    }
