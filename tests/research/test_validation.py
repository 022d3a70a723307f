import csv

import pytest

from wearable_vo2.research.cohort import cohort_of
from wearable_vo2.research.simulation import simulated_cohort
from wearable_vo2.tables.reader import table_from_rows


def overall(rows):
    return {row["model"]: row for row in rows if row["group"] == "all"}


def test_bias_is_predicted_minus_measured_in_each_group(csv_of, save):
    men = [
        {"id": age, "sex": "m", "age": age, "vo2max": 77.2 - 0.46 * age - 2} for age in (18, 30.9, 31, 45, 46, 60, 61)
    ]
    rows = csv_of("validate", save(men), "--model", "wilson-tanaka")
    assert {(row["bias"], row["rmse"], row["small"], row["note"]) for row in rows} == {
        ("2.0", "2.0", "true", "unverified intercept")
    }
    ages = {row["group"]: row["n"] for row in rows if row["group"].startswith("age")}
    assert ages == {"age 18-30": "2", "age 31-45": "2", "age 46-60": "2", "age over 60": "1"}


def test_every_predictor_with_its_inputs_runs_and_no_other(csv_of, save):
    results = overall(csv_of("validate", save(simulated_cohort(120))))
    assert {"no-workouts", "myers", "jackson-fat", "astrand"} <= results.keys()
    assert not {"nes", "kokkinos", "cooper"} & results.keys()
    assert (results["myers"]["small"], results["no-workouts"]["fitted_on_cohort"]) == ("false", "false")


def test_an_impossible_value_is_reported_and_left_out(run, save):
    rows = simulated_cohort(20)
    rows[3]["vo2max"], rows[4]["weight_kg"] = 450, 7
    result = run("validate", save(rows), "--model", "myers", "--format", "csv")
    assert "row 5: VO2max of 450" in result.stderr
    assert "row 6: weight of 7" in result.stderr
    assert "myers,all,18," in result.stdout


def test_conditions_choose_tests(csv_of, save, run):
    rows = simulated_cohort(60)
    chosen = overall(csv_of("validate", save(rows), "--where", "Age >= 40", "--where", "sex=Female"))
    assert int(chosen["myers"]["n"]) == sum(row["age"] >= 40 and row["sex"] == "female" for row in rows)
    assert "no values of waist_cm" in run("validate", save(rows), "--where", "waist>1").stderr


@pytest.mark.parametrize(
    ("condition", "is_met"),
    [
        ("gender=F", lambda row: row["sex"] == "female"),
        ("weight_lb>165", lambda row: row["weight_kg"] > 74.85),
        ("height<1.7 m", lambda row: row["height_cm"] < 170),
        ("date>=15/06/2024", lambda row: row["date"] >= "2024-06-15"),
        ("centre!=west", lambda row: row["centre"] != "West"),
        ("mode=bike", lambda row: True),
        ("age>0", lambda row: True),
        ("id!=A0003", lambda row: row["id"] != "A0003"),
    ],
)
def test_a_condition_is_read_as_the_table_is(condition, is_met):
    rows = simulated_cohort(60)
    chosen = cohort_of(table_from_rows(rows), [condition]).records
    assert [record.id for record in chosen] == [row["id"] for row in rows if is_met(row)]


def test_a_table_without_measured_values_is_refused(run, save):
    result = run("validate", save([{"id": 1, "age": 30}]))
    assert result.exit_code == 1
    assert "it needs a vo2max column" in result.stderr


def resaved(rows):
    in_pounds = [
        row | {"id": f"x{at}", "weight_kg": f"{float(row['weight_kg']) / 0.45359237:.2f} lb"}
        for at, row in enumerate(rows)
    ]
    return in_pounds[::-2]


def test_a_trained_model_is_recognised_on_its_own_data_however_resaved(csv_of, save, train_quickly):
    train_quickly()
    own = overall(csv_of("validate", save(resaved(simulated_cohort(150)), delimiter=";")))
    other = overall(csv_of("validate", save(simulated_cohort(150, seed=9))))
    assert (own["v1"]["fitted_on_cohort"], other["v1"]["fitted_on_cohort"]) == ("true", "false")


def test_myers_on_illinois(csv_of, shared_data):
    myers = overall(csv_of("validate", shared_data / "lab" / "illinois.csv"))["myers"]
    assert (myers["rmse"], myers["bias"]) == ("6.96", "2.67")


@pytest.mark.parametrize(
    ("name", "cohort"), [("illinois", "Illinois"), ("dublin_stages", "Dublin"), ("nhanes", "NHANES")]
)
def test_the_shipped_model_is_recognised_on_part_of_its_cohorts(run, save, shared_data, name, cohort):
    with (shared_data / "lab" / f"{name}.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["weight_kg"]][:80]
    result = run("validate", save(resaved(rows)), "--model", "shipped", "--format", "csv")
    assert f"the {cohort} table" in result.stderr
