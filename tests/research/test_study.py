import csv
import math
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from wearable_vo2 import InputError, Method, Person, Stage, analyse, predict, refit, validate
from wearable_vo2.simulation import Team

TEAM = Team(athletes=6, weeks=11, lab_bias=0.15, last_day=date(2024, 6, 30))


@pytest.fixture(scope="module")
def tests(tmp_path_factory):
    """The simulated team's lab tests, with absolute paths."""
    TEAM.write(folder := tmp_path_factory.mktemp("club"))
    table = pd.read_csv(folder / "lab-tests.csv")
    return table.assign(workouts=[str(folder / name) for name in table.workouts])


@pytest.fixture(scope="module")
def table(tests):
    return f"{tests.workouts[0]}/../lab-tests.csv"


def figures(frame, model="trend", group="all"):
    return frame.set_index(["model", "group"]).loc[model, group]


def rows(people, bias=0.0, noise=0.05, seed=0):
    """Published rows of runners whose lab reads `bias` above the shipped level."""
    random, made = np.random.default_rng(seed), []
    for number in range(people):
        sex, age, speed_kmh = ("male", "female")[number % 2], random.integers(20, 60), random.uniform(8, 16)
        shipped = predict(Person(sex, float(age), hr_max_bpm=180), [Stage(150, speed_kmh)]).vo2max
        index = Method().level.exercise["running"].scale * speed_kmh / 0.3
        vo2max = shipped * (1 + bias) * math.exp(random.normal(0, noise))
        made.append(
            {"person": f"p{number}", "sport": "running", "sex": sex, "age": age, "index": index, "vo2max": vo2max}
        )
    return pd.DataFrame(made)


def test_a_test_meets_the_trend_of_the_day_before(tests):
    test = tests.iloc[0]
    values = {
        "sex": test.sex,
        "age_years": float(test.age),
        "weight_kg": test.weight_kg,
        "height_cm": float(test.height_cm),
    }
    eve = date.fromisoformat(test.date) - timedelta(days=1)
    analysis = analyse(
        test.workouts, until=eve, hr_max_bpm=float(test.hr_max), hr_rest_bpm=float(test.hr_rest), **values
    )
    bias = figures(validate(tests.head(1), "trend")).bias
    assert bias == pytest.approx(analysis.latest(test.sport).value - test.vo2max, abs=0.011)


def test_the_users_own_profile_and_lab_tests_change_nothing(tests, run):
    before = validate(tests.head(2).drop(columns="hr_max"), "trend")
    assert (
        run("profile", "--hr-max", 215, "--lab-test", 80, "--sport", "running", "--date", "2024-06-01").exit_code == 0
    )
    pd.testing.assert_frame_equal(validate(tests.head(2).drop(columns="hr_max"), "trend"), before)


def test_the_command_gives_the_nested_models_and_their_changes(table, csv_of):
    found = {(row["model"], row["group"]): row for row in csv_of("validate", table, "--model", "trend")}
    assert [model for model, group in found if group == "all"] == ["body", "body+resting", "trend"]
    assert float(found["trend", "all"]["r"]) > 0.8
    assert -10 < float(found["trend", "all"]["bias"]) < -4
    assert found["trend", "change between tests"]["n"] == found["no-change", "change between tests"]["n"] == "6"


def test_change_is_judged_between_each_persons_own_tests():
    first = rows(12, noise=0)
    second = first.assign(long_run_index=first["index"], index=1.1 * first["index"], vo2max=1.1 * first.vo2max)
    frame = validate(pd.concat([first, second], ignore_index=True), "trend")
    ours, none = (figures(frame, model, "change between tests") for model in ("trend", "no-change"))
    assert (ours.n, ours.rmse, ours.slope) == (12, 0, 1)
    assert none.bias == pytest.approx(-0.1 * first.vo2max.mean(), abs=0.01)


def test_a_test_with_no_trend_is_named_and_stops_no_other(tests):
    faulty = pd.concat([tests.head(1)] * 5, ignore_index=True).assign(person=["a", "b", "c", "d", "e"])
    faulty.loc[1, "date"], faulty.loc[2, "workouts"], faulty.loc[3, "date"] = "2024-04-18", "nowhere", None
    faulty.loc[4, "date"] = "2025-01-01"
    frame = validate(faulty, "trend")
    reasons = {each.person: each.reason for each in frame.attrs["left_out"]}
    assert figures(frame).n == 1
    assert reasons["b"].startswith("too few sessions")
    assert ("nowhere" in reasons["c"], reasons["d"]) == (True, "the test has no date")
    assert reasons["e"] == "too few sessions: 0 runs counted in the 42 days up to the test"


def test_a_value_of_one_test_does_not_reach_another(tests):
    blank = tests.head(2).assign(hr_max=[None, 205])
    assert figures(validate(blank[::-1], "trend")).bias == figures(validate(blank, "trend")).bias


def test_one_row_of_a_person_is_enough_to_name_their_workouts(tests):
    both = tests.head(2)
    assert figures(validate(both.assign(workouts=[both.workouts[0], None]), "trend")).n == 2


def test_published_rows_name_nobody_and_give_the_same_figures(table, run, tmp_path):
    options = ("--model", "trend", "--rows", tmp_path / "rows.csv", "-o", tmp_path / "study.html")
    assert "Change from each test" in run("validate", table, *options).stdout
    text = (tmp_path / "rows.csv").read_text()
    assert "athlete" not in text
    assert "2024-" not in text
    assert len(list(csv.DictReader(text.splitlines()))) == 12
    for group in ("all", "change between tests"):
        original, again = (figures(validate(each, "trend"), group=group) for each in (table, tmp_path / "rows.csv"))
        assert again.rmse == pytest.approx(original.rmse, abs=0.05)
    assert "exists" in run("validate", table, *options).stderr
    assert (tmp_path / "rows.csv").read_text() == text


def test_a_refit_recovers_the_bias_planted_in_the_lab(table, tests, run, tmp_path):
    result = run("refit", table, "-o", tmp_path / "lab.toml")
    method = Method.load(tmp_path / "lab.toml")
    assert method.card == result.stdout.strip()
    assert "12 lab tests of 6 people" in method.card
    assert "It beat the shipped method" in method.card
    ratios = [
        analyse(path, method=method).latest("running").value / season.true_vo2max(TEAM.last_day, "running")
        for path, season in zip(tests.workouts.unique(), TEAM.seasons().values(), strict=True)
        if season.sports == ("running",)
    ]
    assert np.mean(ratios) == pytest.approx(1.15, abs=0.05)


def test_few_people_move_the_level_only_part_of_the_way():
    few, many = (refit(rows(people, 0.2, noise=0)).level.exercise for people in (3, 200))
    assert 0.08 < few["running"].offset < 0.15 < many["running"].offset
    assert many["running"].offset == pytest.approx(math.log(1.2), abs=0.005)
    assert many["running"].trained.log_sd < 0.5 * few["running"].trained.log_sd
    assert many["cycling"] == Method().level.exercise["cycling"]


def test_the_card_says_how_far_the_lab_is_and_how_far_the_level_follows():
    assert "the lab reads +20.0% from the trend, which moves by +19." in refit(rows(100, 0.2, noise=0)).card


def test_a_refit_on_noise_alone_claims_nothing():
    assert not any(refit(rows(20, seed=seed)).card.endswith("It beat the shipped method.") for seed in range(5))


def test_one_mistyped_result_does_not_carry_the_fit():
    table = rows(30, noise=0)
    table.loc[0, "vo2max"] = 8
    assert abs(refit(table).level.exercise["running"].offset) < 0.03


def test_rows_pooled_twice_count_once():
    twice = refit([rows(10), rows(10)])
    assert twice.level == refit(rows(10)).level
    assert "which count once: 10" in twice.card


@pytest.mark.parametrize(
    ("table", "cause"), [(rows(2), "at least 3 people"), (rows(5).drop(columns="index"), "needs a workouts column")]
)
def test_a_refit_says_what_it_lacks(table, cause):
    with pytest.raises(InputError, match=cause):
        refit(table)


def test_the_model_without_workouts_cannot_be_mistaken_for_the_trend(table, run):
    result = run("validate", table, "--model", "shipped", "--format", "csv")
    assert result.stdout.splitlines()[1].startswith("no-workouts,all,12,")
    assert "--model trend" in result.stderr
