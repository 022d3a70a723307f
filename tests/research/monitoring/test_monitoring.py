from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import numpy as np
import pytest

from wearable_vo2.errors import InputError
from wearable_vo2.research.monitoring.amendments import erase, review
from wearable_vo2.research.monitoring.intake import add_rows
from wearable_vo2.research.monitoring.ledger import read_ledger
from wearable_vo2.research.monitoring.overview import overview
from wearable_vo2.research.monitoring.retraining import retrain
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.simulation import simulated_cohort, simulated_follow_up

VISIT = {"person": "P1", "date": "2025-03-10", "sex": "male", "age": 40, "weight_kg": 75}  # 43.3 by Myers


def measured_values():
    return [pair.measured for pair in read_ledger().pairs()]


def test_a_measured_value_can_be_removed(run):
    add_rows([VISIT | {"vo2max": 41.3}, VISIT | {"person": "P2", "vo2max": 44}], "myers")
    assert "no measured test on 2025-03-11" in run("monitor", "remove", "P1", "2025-03-11").stderr
    run("monitor", "remove", "p1", "10 March 2025")
    assert measured_values() == [44]


def test_the_whole_queue_can_be_accepted(run):
    add_rows([VISIT | {"age": 96, "vo2max": 25}, VISIT | {"person": "P2", "age": 98, "vo2max": 22}])
    assert (run("monitor", "accept").exit_code, measured_values()) == (2, [])
    run("monitor", "accept", "--all")
    assert measured_values() == [25, 22]


@pytest.mark.parametrize(
    ("person", "day", "paired"),
    [("P1", 3, True), ("P1", 17, True), ("P1", 2, False), ("P1", 18, False), ("P2", 10, False)],
)
def test_an_estimate_pairs_with_the_same_persons_test_within_seven_days(person, day, paired):
    add_rows([VISIT], "myers")
    add_rows([{"person": person, "date": f"2025-03-{day:02}", "vo2max": 41.3}])
    assert [round(pair.error, 1) for pair in read_ledger().pairs()] == [2.0] * paired


def test_one_measured_test_pairs_only_with_the_nearest_estimate():
    add_rows([VISIT, VISIT | {"date": "2025-03-14"}, {"person": "P1", "date": "2025-03-13", "vo2max": 40}])
    assert [pair.saved.number for pair in read_ledger().pairs()] == [2]


@pytest.mark.parametrize(("first", "then"), [("cycling", ""), ("", "cycling")])
def test_a_measured_value_is_corrected_whether_or_not_the_sport_is_given(first, then):
    add_rows([VISIT | {"sport": first, "vo2max": 40}])
    correction = {"person": "P1", "date": VISIT["date"], "sport": then, "vo2max": 44}
    assert [add_rows([correction]).measurements for _ in range(2)] == [1, 0]
    assert measured_values() == [44]


def test_two_sports_on_one_day_are_two_tests():
    add_rows([VISIT | {"sport": "cycling", "vo2max": 40}, VISIT | {"sport": "running", "vo2max": 44}])
    assert measured_values() == [40, 44]


def test_a_later_table_may_spell_the_person_and_centre_otherwise():
    add_rows([VISIT | {"person": "007", "centre": "North"}])
    add_rows([{"person": 7, "date": "2025-03-12", "vo2max": 44}, VISIT | {"centre": "NORTH"}])
    assert (measured_values(), {member.centre for member in read_ledger().people.values()}) == ([44], {"North"})


def test_an_unverified_equation_keeps_its_label():
    add_rows([VISIT | {"vo2max": 50}], "wilson-tanaka")
    assert overview().groups[-1].group == "model wilson-tanaka (unverified intercept)"


def test_a_form_is_dated_today_and_needs_a_person():
    assert add_rows([VISIT | {"date": ""}]).estimates[0].record.text("date") == date.today().isoformat()
    assert [problem.column for problem in add_rows([VISIT | {"person": ""}]).problems] == ["person"]


def test_an_unusual_record_counts_only_once_accepted(run, csv_of):
    add_rows([VISIT | {"age": 97, "vo2max": 20}])
    assert ([row["record"] for row in csv_of("monitor", "queue")], measured_values()) == (["1"], [])
    run("monitor", "accept", 1)
    assert (csv_of("monitor", "queue"), measured_values()) == ([], [20])
    run("monitor", "reject", 1)
    assert ([row["status"] for row in csv_of("monitor", "queue", "--all")], measured_values()) == (["rejected"], [])
    with pytest.raises(InputError, match="no record 7"):
        review([7], accept=True)


def test_records_added_at_once_are_all_kept():
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda person: add_rows([VISIT | {"person": person}]), range(16)))
    assert [entry.number for entry in read_ledger().estimates] == list(range(1, 17))


def test_a_stable_fifth_of_each_centre_is_kept_out_of_all_training(train_quickly):
    rows = simulated_follow_up(150)
    add_rows(rows[:40], "myers")
    early = read_ledger().reserved_people()
    add_rows(rows[::-1], "myers")
    reserved = read_ledger().reserved_people()
    assert early == reserved & {row["id"] for row in rows[:40]}
    assert Counter(row["centre"] for row in rows if row["id"] in reserved) == {"North": 10, "South": 10, "West": 10}
    train_quickly(rows)
    assert not reserved & {record.person for record in Registry().tests(1).training}


def test_people_already_trained_on_are_never_the_monitoring_set(train_quickly):
    train_quickly()
    add_rows(simulated_cohort(150))
    assert read_ledger().reserved_people() == set()


def test_the_drifting_centre_is_flagged_and_the_stable_ones_are_not(train_quickly):
    train_quickly()
    add_rows(simulated_follow_up())
    assert {each.centre: each.state for each in overview().drift} == {
        "North": "stable",
        "South": "stable",
        "West": "drifting",
    }


@pytest.mark.parametrize(
    ("people", "bias", "late_scatter", "state"),
    [(20, 0, 1, "too few"), (150, 0, 1, "stable"), (150, 5, 1, "biased"), (150, 0, 3, "drifting")],
)
def test_other_verdicts(people, bias, late_scatter, state):
    errors = np.random.default_rng(0).normal(0, 3, people) * np.where(np.arange(people) < 100, 1, late_scatter) + bias
    add_rows([VISIT | {"person": at, "vo2max": 43.3 - error} for at, error in enumerate(errors)], "myers")
    assert [each.state for each in overview().drift] == [state]


def test_retraining_promotes_a_better_version_and_respects_both_test_sets(train_quickly):
    train_quickly(simulated_cohort(100), candidates=("grnn",))
    add_rows(simulated_cohort(100)[:30])
    add_rows([row | {"id": f"N{at}"} for at, row in enumerate(simulated_cohort(400, seed=4))])
    steps = []
    result = retrain(progress=lambda *step: steps.append(step))
    old, new = Registry().tests(1), Registry().tests(2)
    trained_on = [record.person for record in new.training]
    assert (result.promoted, Registry().promoted(), result.card.parent) == (True, 2, 1)
    assert new.test == old.test
    assert not set(trained_on) & (read_ledger().reserved_people() | {record.person for record in old.test})
    assert len(set(trained_on)) == len(trained_on) > 300
    assert steps[-1][1] == steps[-1][2]
    with pytest.raises(InputError, match="no new measured tests"):
        retrain()


def test_a_newcomer_can_follow_the_printed_steps(run, tmp_path):
    printed = run("models", "simulate", tmp_path / "trial").stdout
    steps = [line.split()[1:] for line in printed.splitlines() if line.startswith("  wearable-vo2")]
    results = [run(*step, *["--candidates", "ridge"] * (step[0] == "train")) for step in steps]
    assert [result.exit_code for result in results] == [0] * 8
    assert "DRIFTING" in results[4].stdout
    assert Registry().numbers() == []
    assert run("models", "simulate", tmp_path / "trial").exit_code == 1


def test_a_row_may_spell_its_date_as_a_table_does():
    intake = add_rows([{"person": "P1", "age": 40, "Test date": "2025-03-10"}, {"person": "P2", "age": 40}])
    assert [entry.record.text("date") for entry in intake.estimates] == ["2025-03-10", date.today().isoformat()]


def test_a_record_from_the_future_is_left_out():
    intake = add_rows([VISIT | {"date": f"{date.today().year + 2}-03-10", "vo2max": 40}])
    assert intake.is_empty
    assert [(problem.column, "future" in problem.message) for problem in intake.problems] == [("date", True)]


def test_retraining_does_not_promote_a_worse_version(train_quickly):
    train_quickly()
    add_rows([row | {"vo2max": row["vo2max"] + 12} for row in newcomers(150, "N")])
    result = retrain()
    assert [each.gain < 0 for each in result.comparisons] == [True, False]
    assert (result.promoted, Registry().promoted(), Registry().numbers()) == (False, 1, [1, 2])
    assert Registry().card(2).comparisons[:2] == tuple(result.comparisons)


def newcomers(people, prefix, **changes):
    return [row | {"id": prefix + row["id"]} | changes for row in simulated_cohort(people, seed=9)]


def states():
    return {each.centre: each.state for each in overview().drift}


def test_another_models_records_leave_an_alarm_on_until_they_show_stability(train_quickly):
    train_quickly()
    add_rows(simulated_follow_up())
    add_rows(newcomers(3, "S", date="2026-01-05"), "shipped")
    assert states()["West"] == "drifting"
    train_quickly(seed=1)
    Registry().promote(2)
    add_rows([row | {"vo2max": 0.8 * row["vo2max"]} for row in newcomers(150, "L", date="2026-01-06")])
    assert states()["West"] == "drifting"
    train_quickly(seed=2)
    add_rows(newcomers(150, "M", date="2026-01-07"), "v3")
    assert states()["West"] == "stable"


def test_a_retrain_learns_from_a_drifting_centre_only_if_told_to(train_quickly, run):
    train_quickly()
    add_rows(simulated_follow_up())
    add_rows(newcomers(3, "S", date="2026-01-05"), "shipped")

    def centres_learnt_from(version):
        return {each.text("centre") for each in Registry().tests(version).training if each.person.startswith("B")}

    assert "West is drifting, so its tests were left out" in run("monitor", "retrain").stderr
    run("monitor", "retrain", "--trust", "west")
    assert (centres_learnt_from(2), centres_learnt_from(3)) == ({"North", "South"}, {"North", "South", "West"})


@pytest.mark.parametrize("prefix", ["", "renamed-"])
def test_training_tests_are_no_accuracy_in_use(train_quickly, prefix):
    train_quickly()
    add_rows([row | {"id": prefix + row["id"]} for row in simulated_cohort(150)])
    review([saved.number for saved in read_ledger().estimates], accept=True)
    state = overview()
    assert {pair.record.person for pair in state.pairs} == {prefix + each.person for each in Registry().tests(1).test}
    assert state.trained_on == 120


def test_someone_erased_during_a_retrain_is_not_stored_again(train_quickly):
    train_quickly()
    add_rows(newcomers(150, "N"))
    person = next(
        pair.record.person
        for pair in read_ledger().pairs()
        if pair.record.person not in read_ledger().reserved_people()
    )
    with pytest.raises(InputError, match="erased while"):
        retrain(progress=lambda task, done, total: done == total and erase(person))
    assert Registry().numbers() == [1]
