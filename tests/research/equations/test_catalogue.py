import csv
import io

import pytest

from wearable_vo2.research.equations import CATALOGUE
from wearable_vo2.research.predict import predict_rows

MAN = {"id": "man", "sex": "male", "age": 40, "hr_rest": 60, "waist_cm": 85, "weight_kg": 75, "height_cm": 180}
WOMAN = MAN | {"id": "woman", "sex": "female", "weight_kg": 60, "height_cm": 165}
PEAK = {"peak_power_w": 300}

# Name: further inputs, then the worked example's ml/kg/min for the man and for the woman.
EXAMPLES = {
    "myers": ({}, 43.30, 33.80),
    "de-souza": ({"sport": "treadmill"}, 43.23, 33.27),
    "nevill-allometric": ({}, 43.59, 32.92),
    "wasserman": ({"sport": "cycling"}, 2804.5 / 75, 1681.5 / 60),
    "van-der-steeg": ({}, 43.96, 34.08),
    "wilson-tanaka": ({}, 58.80, None),
    "fitzgerald": ({}, None, 47.61),
    "petek-treadmill": ({}, 4110 / 75, 2785 / 60),
    "jackson-bmi": ({"activity_code": 5}, 44.26, 34.11),
    "jackson-fat": ({"activity_code": 5, "body_fat_pct": 20}, 41.72, 35.86),
    "jurca": ({"activity_level": 3}, 45.03, 35.99),
    "nes": ({"activity_index": 15}, 51.155, 38.975),
    "uth": ({"hr_max": 180}, 45.90, 43.50),
    "baynard-bmi": ({}, 43.86, 34.53),
    "baynard-waist": ({}, 43.55, 28.76),
    "swain": ({"speed_kmh": 12, "hr": 150, "hr_max": 180}, 56.83, 56.83),
    "astrand": ({"power_w": 150, "hr": 140}, 3150 / 75, 3377 / 60),
    "ekblom-bak": ({"stage1_power": 30, "stage1_hr": 85, "stage2_power": 130, "stage2_hr": 135}, 3266 / 75, 2819 / 60),
    "ebbeling": ({"speed_mph": 3.5, "grade_pct": 5, "hr": 120}, 45.51, 39.53),
    "rockport": ({"mile_walk_min": 14, "finish_hr": 130}, 44.89, 41.12),
    "george": ({"mile_jog_min": 9, "finish_hr": 160}, 52.78, 46.89),
    "kokkinos": (PEAK, 46.10, 56.74),
    "kokkinos-by-sex": (PEAK, 46.58, 53.99),
    "storer": (PEAK, 3728.95 / 75, 3180.5 / 60),
    "hawley-noakes": (PEAK, 3858 / 75, 3858 / 60),
    "acsm-cycle": ({"peak_power_w": 150}, 28.60, 34.0),
    "acsm-run": ({"peak_speed_kmh": 12, "peak_grade_pct": 2}, 47.10, 47.10),
    "acsm-walk": ({"peak_speed_kmh": 5.4, "peak_grade_pct": 5}, 20.60, 20.60),
    "cooper": ({"cooper_m": 2800}, 51.31, 51.31),
    "leger": ({"shuttle_kmh": 13}, 50.60, 50.60),
}


def estimate(name, row):
    return predict_rows([row], name).rows[0]


@pytest.mark.parametrize("name", [equation.name for equation in CATALOGUE])
def test_worked_example(name):
    inputs, *expected = EXAMPLES[name]
    assert [estimate(name, person | inputs).vo2max for person in (MAN, WOMAN)] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("equation", CATALOGUE, ids=lambda equation: equation.name)
def test_the_listed_inputs_are_enough(equation):
    person, inputs = WOMAN if equation.name == "fitzgerald" else MAN, EXAMPLES[equation.name][0]
    listed = {*equation.inputs, *(("weight_kg", "height_cm") if "bmi" in equation.inputs else ())}
    assert estimate(equation.name, {key: person[key] for key in listed & person.keys()} | inputs).vo2max


def test_wasserman_on_a_treadmill_and_above_ideal_weight():
    assert estimate("wasserman", MAN | {"weight_kg": 100}).vo2max == pytest.approx(33.65, abs=0.01)


def test_the_range_is_the_published_error_per_kilogram():
    row = estimate("storer", WOMAN | PEAK)
    assert row.high - row.vo2max == pytest.approx(1.645 * 147 / 60, abs=0.02)


def test_a_missing_input_and_an_assumption_are_named():
    assert estimate("jackson-bmi", MAN).error == "row 1: the model needs activity code"
    assert "208 - 0.7 x age" in estimate("uth", MAN).flags


def test_unverified_coefficients_are_labelled_in_the_list_and_in_results(run):
    listed = {row["name"]: row for row in csv.DictReader(io.StringIO(run("equations", "--format", "csv").stdout))}
    assert listed.keys() == EXAMPLES.keys()
    assert all(row["source"] or row["status"].startswith("unverified") for row in listed.values())
    assert "unverified" in listed["nevill-allometric"]["status"]
    assert "unverified" in estimate("nevill-allometric", MAN).flags
    assert "unverified" in run("equations").stdout


def test_peteks_coding_of_sex_reproduces_wiechas_means():
    men = {"id": 1, "sex": "m", "age": 35.04, "weight_kg": 77.23, "height_cm": 179.42}
    women = {"id": 2, "sex": "f", "age": 32.25, "weight_kg": 60.6, "height_cm": 167.19}
    rows = predict_rows([men, women], "petek-treadmill").rows
    assert [(round(row.vo2max, 1), row.flags) for row in rows] == [(54.1, ""), (49.3, "")]
