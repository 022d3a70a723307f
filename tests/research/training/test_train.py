import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wearable_vo2.errors import InputError
from wearable_vo2.progress import silently
from wearable_vo2.research.cohort import cohort_of, measured
from wearable_vo2.research.predict import predict_rows
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.simulation import simulated_cohort
from wearable_vo2.research.training.card import Recipe
from wearable_vo2.research.training.estimators import GeneralRegressionNetwork, relief_f
from wearable_vo2.research.training.features import feature_matrix
from wearable_vo2.research.training.search import out_of_fold
from wearable_vo2.research.training.split import deal, training_and_test
from wearable_vo2.tables.reader import table_from_rows
from wearable_vo2.tables.record import Record


@given(st.lists(st.integers(0, 60), min_size=1, max_size=200), st.integers(0, 9))
def test_no_person_crosses_a_split_and_each_centre_gives_its_fifth(people, seed):
    records = [Record(str(at), {"person": f"p{each}", "centre": f"c{each % 3}"}) for at, each in enumerate(people)]
    training, test = training_and_test(records, seed)
    assert not {record.person for record in training} & {record.person for record in test}
    assert len({(record.person, fold) for record, fold in zip(records, deal(records, 10, seed), strict=True)}) == len(
        set(people)
    )
    everyone, tested = (
        Counter({each.person: each.text("centre") for each in part}.values()) for part in (records, test)
    )
    assert all(abs(tested[centre] - count / 5) < 1 for centre, count in everyone.items())


def test_copies_of_a_test_under_other_ids_stay_on_one_side(train_quickly):
    rows = simulated_cohort(50)
    card = train_quickly([row | {"id": f"{row['id']}-{copy}"} for copy in range(3) for row in rows])
    training, test = ({record.id[:-2] for record in part} for part in Registry().tests(1)[:2])
    assert (len(training), len(test), card.training_people) == (40, 10, 40)


def test_people_named_under_an_unknown_title_are_not_split_as_strangers(train_quickly):
    rows = [
        row | {"id": f"{row['id']}-{year}", "Chart": row["id"], "age": row["age"] + year, "visit": year}
        for year in range(2)
        for row in simulated_cohort(50)
    ]
    with pytest.raises(InputError, match="'Chart' seems to name people"):
        train_quickly(rows)
    assert train_quickly([row | {"person": row["Chart"]} for row in rows]).training_people == 40


def test_a_column_that_merely_follows_from_size_names_nobody():
    rows = [
        row | {"bsa": round((row["weight_kg"] * row["height_cm"] / 3600) ** 0.5, 2), "age": 20, "height_cm": None}
        for row in simulated_cohort(200)
    ]
    assert table_from_rows(rows).likely_person == ""


def test_fits_side_by_side_give_what_each_gives_alone():
    random = np.random.default_rng(0)
    rows, targets, folds = random.normal(size=(2000, 8)), random.normal(size=2000), np.arange(2000) % 4
    recipe = Recipe("linear-svr", {"C": 0.3})
    first, *repeats = out_of_fold([recipe] * 4, rows, targets, folds, 0, silently)
    assert all(np.array_equal(first, repeat) for repeat in repeats)


def test_one_vo2max_for_everyone_is_refused(train_quickly):
    with pytest.raises(InputError, match="nothing to learn"):
        train_quickly([row | {"vo2max": 40} for row in simulated_cohort(40)])


def test_nothing_about_the_test_people_reaches_the_model(train_quickly):
    rows, settings = simulated_cohort(150), {"candidates": ("ridge", "grnn"), "keep": (3, 6)}
    first = train_quickly(rows, **settings)
    tested = {record.id for record in Registry().tests(1).test}
    changed = {"vo2max": 20, "age": 99, "body_fat_pct": 70, "hr_rest": None}
    second = train_quickly([row | changed if row["id"] in tested else row for row in rows], **settings)
    assert (second.leaderboard, second.ranking, second.recipe) == (first.leaderboard, first.ranking, first.recipe)
    probes = [row | {"body_fat_pct": None} for row in simulated_cohort(20, seed=5)]
    before, after = ([row[:4] for row in predict_rows(probes, version).rows] for version in ("v1", "v2"))
    assert before == after
    assert second.overall.rmse > first.overall.rmse


def test_nothing_about_a_fold_reaches_the_fit_that_predicts_it():
    records = cohort_of(table_from_rows(simulated_cohort(90))).records
    rows, targets = feature_matrix(records, ["age", "bmi", "body_fat_pct", "hr_rest"]), measured(records)
    folds, recipes = deal(records, 3, 0), [Recipe("ridge", {"alpha": 10}, keep=3)]
    probe, *fold_mates = np.flatnonzero(folds == 0)
    rows[probe, 2] = np.nan
    before = out_of_fold(recipes, rows, targets, folds, 0, silently)[0]
    rows[fold_mates] *= 3
    targets[folds == 0] = 99
    after = out_of_fold(recipes, rows, targets, folds, 0, silently)[0]
    assert after[probe] == before[probe]
    assert not np.allclose(after[folds == 1], before[folds == 1])


def test_relief_f_finds_features_that_matter_only_together():
    features = np.random.default_rng(0).uniform(-1, 1, (400, 5))
    assert set(np.argsort(relief_f(features, features[:, 1] * features[:, 3]))[-2:]) == {1, 3}


def test_the_grnn_weighs_targets_by_a_gaussian_of_distance():
    network = GeneralRegressionNetwork(spread=1).fit(np.array([[0.0], [2.0]]), np.array([0.0, 1.0]))
    assert network.predict(np.array([[0.0], [1.0], [500.0]])) == pytest.approx([1 / (1 + np.e**2), 0.5, 1])


@pytest.mark.parametrize("blanks", [{}, {"power_w": None, "hr": None, "body_fat_pct": None}])
def test_the_range_holds_nine_in_ten_new_people_even_with_inputs_missing(train_quickly, blanks):
    train_quickly(simulated_cohort(600))
    new = simulated_cohort(1000, seed=7)
    results = predict_rows([row | blanks for row in new], "promoted").rows
    assert (
        0.86
        < np.mean([result.low <= row["vo2max"] <= result.high for row, result in zip(new, results, strict=True)])
        < 0.94
    )
    assert np.mean([result.unusual for result in results]) < 0.05


def test_unusual_values_and_combinations_are_flagged(train_quickly):
    train_quickly(
        [row for row in simulated_cohort(400) if row["sex"] == "male"], features=("sex", "age", "bmi", "body_fat_pct")
    )
    usual = {"sex": "male", "age": 40, "bmi": 24, "body_fat_pct": 20}
    changes = [{}, {"age": 90}, {"sex": "female"}, {"bmi": 36, "body_fat_pct": 12}]
    rows = predict_rows([usual | change for change in changes], "v1").rows
    assert [row.unusual for row in rows] == [False, True, True, True]
    assert "age 90 is outside" in rows[1].flags


def test_a_column_of_ones_own_is_a_feature_only_when_asked_for(train_quickly):
    rows = [row | {"Grip strength": row["vo2max"]} for row in simulated_cohort(60)]
    assert "grip_strength" not in train_quickly(rows).features
    card = train_quickly(rows, added=("grip strength",), without=("stage*",))
    assert card.cv_rmse < 0.01
    assert "VO2max in another guise" in predict_rows(rows[:1], card.name).rows[0].flags
    assert "stage_hr" not in card.features


@pytest.mark.parametrize(
    ("people", "settings", "cause"),
    [
        (20, {}, "at least 30 people"),
        (40, {"features": ("shoe",)}, "offers age"),
        (40, {"candidates": ("x",)}, "ridge"),
    ],
)
def test_what_cannot_be_trained_is_refused_and_stores_nothing(train_quickly, people, settings, cause):
    with pytest.raises(InputError, match=cause):
        train_quickly(simulated_cohort(people), **settings)
    assert Registry().numbers() == []


def test_illinois_with_body_composition_beats_the_best_equation(run, shared_data):
    result = run("train", shared_data / "lab" / "illinois.csv", "--candidates", "ridge", "--format", "json")
    card = json.loads(result.stdout)
    assert card["cv_rmse"] <= 5.2
    assert card["test"][0]["accuracy"]["figures"]["rmse"] < card["rival"]["test"]["figures"]["rmse"]


@pytest.mark.parametrize(
    ("column", "title", "is_promoted"),
    [("weight_kg", "Gewicht", False), ("height_cm", "height (hands)", False), ("body_fat_pct", "skinfolds", True)],
)
def test_a_first_model_whose_weight_or_height_hides_in_an_unknown_column_is_not_promoted(
    train_quickly, column, title, is_promoted
):
    rows = [{title if name == column else name: cell for name, cell in row.items()} for row in simulated_cohort(150)]
    card = train_quickly(rows)
    assert (Registry().promoted() == 1, "unknown column" in str(card.shortcomings)) == (is_promoted, not is_promoted)
