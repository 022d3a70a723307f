"""The fit and the lab half of the accuracy page, on simulated tables whose coefficients are known."""

import numpy as np
import pandas as pd
import pytest

from tests.conftest import CHECKOUT

COST = {
    "running": lambda cost, kg: {"speed_kmh": 0.3 * cost},
    "cycling": lambda cost, kg: {"power_w": (cost - 3.5) / 10.8 * kg},
}
PER_EFFORT, SCALE, FEMALE, TRAINED = 2.3, 1.5, -0.2, 0.4


def people(random, prefix, count, above=0.0):
    female, age, bmi = np.arange(count) % 2, random.uniform(25, 35, count), random.uniform(22, 30, count)
    log_vo2max = 3.8 + above + FEMALE * female - 0.0105 * (age - 30) - 0.7 * np.log(bmi / 22)
    return pd.DataFrame(
        {
            "id": [f"{prefix}{at}" for at in range(count)],
            "sex": np.where(female, "female", "male"),
            "age": age,
            "weight_kg": bmi * 1.75**2,
            "height_cm": 175.0,
            "vo2max": np.exp(log_vo2max + random.normal(0, 0.05, count)),
        }
    )


def cost_at(random, tests, reserve):
    effort = reserve**0.5 - 0.75**0.5
    return tests.vo2max / SCALE * np.exp(PER_EFFORT * effort + random.normal(0, 0.02, len(tests)))


def stages(random, tests, sport):
    tests = tests.assign(sport=sport, hr_max=190.0, speed_kmh=np.nan, power_w=np.nan)
    return pd.concat(
        tests.assign(hr=60 + 130 * reserve, **COST[sport](cost_at(random, tests, reserve), tests.weight_kg))
        for reserve in (0.5, 0.65, 0.8)
    )


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(CHECKOUT / "scripts")
    from fitting.lab import read_lab

    random = np.random.default_rng(0)
    (tmp_path / "ordinary").mkdir()
    athletes = pd.concat(stages(random, people(random, sport, 40, TRAINED), sport) for sport in COST)
    athletes.assign(person=athletes.id.str[:8]).to_csv(tmp_path / "dublin_stages.csv")
    stages(random, people(random, "ramp", 40), "cycling").to_csv(tmp_path / "ordinary/ramps.csv")
    people(random, "adult", 200).to_csv(tmp_path / "illinois.csv")
    walkers = people(random, "walker", 60).assign(hr_rest=random.uniform(60, 80, 60))
    for number, reserve in ((1, 0.5), (2, 0.7)):
        walkers[f"stage{number}_speed_kmh"] = 5
        walkers[f"stage{number}_grade_pct"] = ((cost_at(random, walkers, reserve) - 2.3) / (5 / 0.6) - 1) / 0.18
        walkers[f"stage{number}_hr"] = walkers.hr_rest + reserve * (208 - 0.7 * walkers.age - walkers.hr_rest)
    walkers.rename(columns={"vo2max": "vo2max_estimated"}).to_csv(tmp_path / "nhanes.csv")
    return read_lab(tmp_path)


def test_the_fit_finds_the_planted_coefficients(lab):
    from fitting.fit import fit

    fitted = fit(lab)
    assert (fitted["body"]["female"], fitted["body"]["intercept"]) == pytest.approx((FEMALE, 3.8), abs=0.02)
    for own in fitted["exercise"].values():
        assert (own["per_effort"], own["scale"]) == pytest.approx((PER_EFFORT, SCALE), rel=0.03)
        assert own["trained"]["male"] == pytest.approx(TRAINED, abs=0.03)


def test_the_page_reports_the_small_errors_of_such_tables(lab, tmp_path):
    from fitting.lab_results import lab_sections

    rows = [line.split("|")[1:-1] for line in lab_sections(lab, tmp_path, folds=2)["models"].splitlines()]
    rmse = [float(row[5]) for row in rows if len(row) == 9 and "+ exercise" in row[1]]
    assert len(rmse) == 5
    assert max(rmse) < 2.5
    assert (tmp_path / "agreement.png").stat().st_size


def test_the_shipped_coefficients_are_those_of_the_public_tables(shared_data, monkeypatch):
    monkeypatch.syspath_prepend(CHECKOUT / "scripts")
    from fitting.fit import fit
    from fitting.lab import read_lab

    from wearable_vo2.method.level import parse, shipped

    assert parse(fit(read_lab(shared_data))) == shipped()
