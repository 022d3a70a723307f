import csv
import io
import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wearable_vo2 import InputError, Method, Person, Stage, predict
from wearable_vo2.research.calculator import calculate
from wearable_vo2.research.predict import predict_rows
from wearable_vo2.research.predictors import find_predictor, predictor_choices
from wearable_vo2.tables.columns import COLUMNS

TABLE = """id,sport,sex,age,weight_kg,height_cm,hr_max,hr_rest,speed_kmh,power_w,hr
run,running,male,30,72,180,190,50,12,,145
bad,running,male,300,72,180,190,50,12,,145
run,running,male,30,72,180,190,50,14,,162
weightless,cycling,female,40,,,,,,150,140
=blank,,,,,,,,,,
"""


@pytest.fixture
def table(tmp_path):
    (tmp_path / "stages.csv").write_text(TABLE)
    return tmp_path / "stages.csv"


def test_the_command_gives_the_models_estimate_and_a_bad_row_stops_no_other(run, table):
    result = run("predict", table, "--format", "csv")
    ran, bad, weightless, blank = csv.DictReader(io.StringIO(result.stdout))
    expected = predict(Person("male", 30, 72, 180, 190, 50), [Stage(145, 12), Stage(162, 14)])
    assert result.exit_code == 0
    assert [float(ran[column]) for column in ("vo2max", "low", "high")] == pytest.approx(expected[:3], abs=0.005)
    assert (bad["vo2max"], weightless["error"]) == ("", "row 5: power needs a weight")
    assert "stages.csv: row 3: age of 300" in result.stderr
    assert blank["id"] == "'=blank"
    assert float(blank["high"]) / float(blank["low"]) > float(ran["high"]) / float(ran["low"])


def test_rows_from_a_program_give_what_the_file_gives(run, table):
    from_file = csv.DictReader(io.StringIO(run("predict", table, "--format", "csv").stdout))
    from_rows = predict_rows(csv.DictReader(io.StringIO(TABLE))).rows
    assert [str(row.vo2max or "") for row in from_rows] == [row["vo2max"] for row in from_file]


def test_a_dataframe_gives_what_the_file_gives(run, table):
    written = pd.read_csv(io.StringIO(run("predict", table, "--format", "csv").stdout))
    frame = predict(pd.read_csv(table))
    assert list(frame) == list(written)
    pd.testing.assert_frame_equal(frame[["vo2max", "low", "high"]], written[["vo2max", "low", "high"]])


def test_a_dataframes_result_joins_onto_it():
    tests = pd.DataFrame({"sex": ["male", "female"], "age": [30, 70]}, index=[7, 3])
    assert tests.assign(estimate=predict(tests).vo2max).estimate.is_monotonic_decreasing
    stages = tests.loc[[7, 7, 3]].assign(id=[11, 11, 12], speed_kmh=[10, 12, 7], hr=[140, 155, 130])
    assert stages.merge(predict(stages), on="id").id.tolist() == [11, 11, 12]
    with pytest.raises(InputError, match="not a Series"):
        predict(tests.iloc[0])


def test_a_method_file_is_used(csv_of, table, tmp_path):
    Method().changed({"level.exercise.running.offset": 0.1}).save(tmp_path / "lab.toml")
    usual, own = (csv_of("predict", table, *options)[0] for options in ([], ["--method", tmp_path / "lab.toml"]))
    assert float(own["vo2max"]) / float(usual["vo2max"]) == pytest.approx(1.105, abs=0.001)


def test_walking_stages_and_activity_are_read():
    walk = {"sex": "f", "age": 60, "hr_max": 160, "speed_kmh": 6.4, "grade_pct": 4, "hr": 125, "sport": "walk"}
    activities = [{}, {"activity": 5}, {"activity_code": 7}]
    unknown, hours, code = predict_rows([{"id": at, **walk, **each} for at, each in enumerate(activities)]).rows
    assert unknown.basis == "walking"
    assert unknown.vo2max < hours.vo2max == code.vo2max


@pytest.mark.parametrize("gap", [{"hr": 150}, {"speed_kmh": 12}, {"hr_rest": 0}])
def test_what_is_merely_missing_is_flagged_and_done_without(gap):
    whole, partial = predict_rows([{"id": 1, "age": 30}, {"id": 2, "age": 30, **gap}]).rows
    assert partial.vo2max == whole.vo2max
    assert "not used, row 2" in partial.flags


def test_a_person_unlike_the_models_is_flagged():
    usual, old = predict_rows([{"id": 1, "age": 40}, {"id": 2, "age": 90}]).rows
    assert (usual.unusual, old.unusual) == (False, True)
    assert "age 90" in old.flags


def test_no_usable_row_or_an_unknown_model_is_a_failure(run, table):
    assert run("predict", table, "--model", "cooper").exit_code == 1
    assert "could be jackson-bmi or jackson-fat" in run("predict", table, "--model", "jackson").stderr
    assert "there is no version 'v3'" in run("predict", table, "--model", "v3").stderr


def test_the_default_path_imports_no_slow_library(table):
    script = (
        "import sys; from wearable_vo2.cli import main; main(sys.argv[1:], standalone_mode=False); print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, "predict", table, "--format", "csv"]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"pandas", "scipy", "sklearn", "openpyxl", "rich"} & set(modules)


def test_the_calculator_takes_a_form_as_typed():
    result = calculate(
        {"sex": "Male", "age": "40", "weight_kg": "75,0", "waist_cm": "8", "hr": ""}, find_predictor("myers")
    )
    assert result.estimate.vo2max == pytest.approx(43.3, abs=0.01)
    here, low, high = (each.percentile for each in result.standings)
    assert low < 50 < here < 90 < high
    assert [problem.column for problem in result.problems] == ["waist_cm"]


_POSSIBLE = {
    name: st.floats(column.measure.lowest, column.measure.highest) for name, column in COLUMNS.items() if column.measure
} | {"sex": st.sampled_from(["m", "f"]), "sport": st.sampled_from(["run", "walk", "bike"])}
_ANYTHING = st.one_of(st.none(), st.floats(), st.text(max_size=6))


@given(
    st.fixed_dictionaries({}, optional=_POSSIBLE),
    st.dictionaries(st.sampled_from(list(COLUMNS)), _ANYTHING, max_size=2),
)
def test_any_row_gets_an_estimate_or_a_reason_from_every_predictor(possible, noise):
    for model in predictor_choices():
        (row,) = predict_rows([{"id": "A"} | possible | noise], model).rows
        assert bool(row.error) == (row.vo2max is None)
        assert row.low is None or 0 <= row.low <= row.vo2max <= row.high
