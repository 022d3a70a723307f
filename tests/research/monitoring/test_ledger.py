import errno
import json
import shutil
from datetime import date, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wearable_vo2.errors import InputError
from wearable_vo2.research.monitoring.amendments import erase, remove_measured, restore, review, take_back
from wearable_vo2.research.monitoring.intake import add_rows
from wearable_vo2.research.monitoring.ledger import read_ledger
from wearable_vo2.research.predict import predict_rows
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.simulation import simulated_cohort

SAMPLES = Path(__file__).parents[1]
WHO = {"person": "P1", "date": "2025-03-01"}
BODY = WHO | {"sport": "running", "sex": "female", "age": 30}
TESTED = BODY | {"weight_kg": 58, "height_cm": 168, "hr_max": 190, "speed_kmh": 13, "hr": 150}


def estimate_of(row):
    return predict_rows([row]).rows[0].vo2max


def standing(home=None):
    ledger = read_ledger(home)
    return [(round(saved.estimate.vo2max, 2), ledger.measured.get(saved.number)) for saved in ledger.estimates]


@pytest.mark.parametrize("lab_first", [False, True])
@pytest.mark.parametrize("day", ["2025-03-01", "2025-03-04", "2025-02-26"])
@pytest.mark.parametrize("repeated", [{}, {"weight_kg": 58.6}, {"sport": "cycling"}, {"sport": ""}])
def test_a_labs_result_pairs_with_the_best_informed_estimate(repeated, day, lab_first):
    result = BODY | repeated | {"date": day, "vo2max": 57}
    for row in (result, TESTED) if lab_first else (TESTED, result):
        assert add_rows([row]).problems == []
    assert [each for each in standing() if each[1]] == [(estimate_of(TESTED), 57)]
    assert lab_first or len(standing()) == 1


def test_a_second_lab_result_that_week_makes_no_guess_either():
    for row in (TESTED, BODY | {"vo2max": 57}, BODY | {"date": "2025-03-04", "vo2max": 56}):
        add_rows([row])
    assert standing() == [(estimate_of(TESTED), 57)]


def test_the_order_of_a_tables_rows_leaves_nothing_for_a_second_time():
    add_rows([TESTED | {"age": 32}])
    later = {"date": "2025-06-01", "age": 30}
    rows = [BODY | later | {"date": "2025-06-02", "vo2max": 57}, TESTED | later, TESTED]
    assert add_rows(rows).problems == []
    assert standing() == [(estimate_of(TESTED), None), (estimate_of(TESTED), 57)]
    assert add_rows(rows).addition is None


def test_a_labs_own_weighing_is_the_same_persons():
    add_rows([BODY | {"weight_kg": 58.6, "height_cm": 168.5, "vo2max": 57}])
    assert add_rows([TESTED]).problems == []
    assert standing() == [(estimate_of(TESTED), 57)]


@pytest.mark.parametrize(
    "slip",
    [{"age": 31}, {"hr": 140}, {"vo2max": 50}, {"hr": 140, "vo2max": 50}, {"weight_kg": 62, "vo2max": 56.1}],
)
def test_a_slip_is_corrected_unasked(slip):
    add_rows([TESTED | {"vo2max": 60}])
    receipt = add_rows([TESTED | {"vo2max": 60} | slip])
    assert (receipt.conflicts, bool(receipt.corrections)) == (0, True)


def test_a_series_of_like_tests_pair_each_with_its_own():
    add_rows([BODY | {"date": f"2025-03-0{day}", "vo2max": 40 + day} for day in (1, 3, 5)])
    assert [measured for _, measured in standing()] == [41, 43, 45]


def test_a_correction_is_a_new_record_that_says_what_it_supersedes(run, csv_of):
    add_rows([TESTED | {"vo2max": 57}])
    (first,) = read_ledger().estimates
    receipt = add_rows([WHO | {"weight_kg": 60}, WHO | {"vo2max": 55}])
    assert read_ledger().all_estimates[0] == first
    assert standing() == [(estimate_of(TESTED | {"weight_kg": 60}), 55)]
    assert ["supersedes" in line for line in receipt.corrections] == [True, True]
    listed = csv_of("monitor", "queue", "--all")
    assert [(row["status"] == "superseded", row["supersedes"]) for row in listed] == [(True, ""), (False, "1")]
    assert "superseded by record 2" in run("monitor", "reject", 1).stderr


@pytest.mark.parametrize(
    "other",
    [
        TESTED | {"sex": "male"},
        TESTED | {"age": 52},
        TESTED | {"weight_kg": 81},
        TESTED | {"age": 31, "weight_kg": 61},
        TESTED | {"weight_kg": 59},
        TESTED | {"speed_kmh": 11, "hr": 160},
        BODY | {"sport": "cycling", "age": 31, "weight_kg": 63, "power_w": 150, "hr": 140},
        TESTED | {"centre": "South"},
        TESTED | {"date": "2026-03-01", "height_cm": 185},
        WHO | {"centre": "South"},
        WHO | {"centre": "South", "date": "2025-03-03"},
        WHO | {"sex": "male", "date": "2024-01-01"},
    ],
)
def test_another_person_under_the_same_name_is_reported_and_changes_nothing(other):
    add_rows([TESTED | {"centre": "North", "vo2max": 60}])
    before, receipt = read_ledger(), add_rows([other | {"vo2max": 38}])
    assert (read_ledger(), receipt.conflicts, receipt.is_empty) == (before, 1, True)
    assert "someone" in receipt.problems[0].message
    assert add_rows([other | {"vo2max": 38}], correct=True).measurements == 1
    assert add_rows([other | {"vo2max": 38}]).problems == []


def test_a_person_may_age_slim_and_move():
    add_rows([TESTED | {"centre": "North", "weight_kg": 88}])
    assert add_rows([TESTED | {"centre": "South", "date": "2025-12-01", "age": 31}]).problems == []


def test_of_two_rows_that_disagree_the_first_stands_however_often_they_are_added():
    for _ in range(2):
        receipt = add_rows([BODY | {"vo2max": 57}, BODY | {"vo2max": 44}])
        assert [problem.row for problem in receipt.problems] == [2]
        assert standing() == [(estimate_of(BODY), 57)]


def test_one_more_column_or_a_new_model_rewrites_nothing(train_quickly):
    rows = [row | {"id": "N" + row["id"]} for row in simulated_cohort(6, seed=2)]
    add_rows([row | {"hr_rest": None} for row in rows])
    review([1], accept=False)
    review([2], accept=True)
    before = read_ledger()
    train_quickly()
    receipt = add_rows(rows)
    assert (read_ledger(), receipt.with_more_values) == (before, 6)
    add_rows(rows, correct=True)
    assert [(saved.model, saved.status) for saved in read_ledger().estimates[:2]] == [
        ("v1", "rejected"),
        ("v1", "accepted"),
    ]


def test_an_old_table_does_not_undo_a_correction_or_a_removal():
    add_rows([TESTED | {"vo2max": 57}])
    add_rows([TESTED | {"hr": 140}])
    remove_measured("p1", date(2025, 3, 1))
    assert add_rows([TESTED | {"vo2max": 57}]).addition is None
    assert standing() == [(estimate_of(TESTED | {"hr": 140}), None)]
    take_back(3)
    assert standing() == [(estimate_of(TESTED | {"hr": 140}), 57)]


@given(st.lists(st.integers(1, 4), max_size=8))
def test_what_stands_is_the_last_addition_that_is_not_taken_back(tmp_path_factory, toggled):
    home, live = tmp_path_factory.mktemp("ledger"), {1, 2, 3, 4}
    for number in sorted(live):
        add_rows([TESTED | {"hr": 140 + number, "vo2max": 50 + number}], home=home)
    for number in toggled:
        (take_back if number in live else restore)(number, home)
        live ^= {number}
    assert standing(home) == [(estimate_of(TESTED | {"hr": 140 + last}), 50 + last) for last in sorted(live)[-1:]]


def test_a_table_is_taken_back_and_restored_with_its_reviews(run, csv_of, save):
    assert "`monitor undo 1`" in run("monitor", "add", save([TESTED | {"vo2max": 57}], "march.csv")).stderr
    run("monitor", "reject", "--person", "p1", "--since", "2025-03-01")
    assert "Took back march.csv (1 estimate and 1 measured test)" in run("monitor", "undo", 1).stdout
    assert (standing(), csv_of("monitor", "history")[0]["taken_back"]) == ([], "true")
    assert run("monitor", "undo", 1).exit_code == run("monitor", "undo", 2).exit_code == 1
    run("monitor", "restore", 1)
    assert [row["status"] for row in csv_of("monitor", "queue", "--all")] == ["rejected"]


def test_a_table_is_not_restored_over_someone_else():
    add_rows([TESTED])
    take_back(1)
    assert add_rows([TESTED | {"sex": "male"}]).conflicts == 0
    with pytest.raises(InputError, match="P1 has since named someone of another sex"):
        restore(1)


def test_an_erased_person_is_nowhere_in_the_home(run, home, train_quickly):
    rows = simulated_cohort(150)
    train_quickly([row | {"weight_kg": row["weight_kg"] + 0.0123} for row in rows])
    person = Registry().tests(1).training[0].person
    add_rows([TESTED | {"person": name, "vo2max": 57} for name in ("P2", person)])
    add_rows([TESTED | {"person": person, "hr": 140}])
    take_back(2)
    (home / "research" / ".left.part").write_text(person)
    assert "2 estimates and 1 measured test" in run("monitor", "erase", person).stderr
    assert len(read_ledger().all_estimates) == 3

    run("monitor", "erase", person.lower(), "--yes")
    assert not any(person.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())
    assert Registry().load(1).pipeline[0][0].n_samples_seen_.max() == 119
    assert [saved.record.person for saved in read_ledger().estimates] == ["P2"]
    assert add_rows([TESTED]).estimates[0].number == 4
    with pytest.raises(InputError, match="nothing is stored"):
        erase(person)


def test_a_long_series_of_one_persons_tests_all_pair():
    days = (date(2015, 1, 1) + timedelta(day) for day in range(700))
    add_rows([WHO | {"date": day, "sex": "male", "age": 40, "weight_kg": 75, "vo2max": 43} for day in days], "myers")
    assert len(read_ledger().pairs()) == 700


@pytest.mark.parametrize("command", ["monitor add", "train"])
def test_a_full_disk_is_named_and_changes_nothing(run, save, home, monkeypatch, command):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    add_rows([TESTED])
    table, before = save(simulated_cohort(40)), sorted(home.rglob("*.*"))
    monkeypatch.setattr("os.fsync", full)
    result = run(*command.split(), table, *["--candidates", "ols"] * (command == "train"))
    assert (result.exit_code, "the disk is full" in result.stderr, str(home) in result.stderr) == (1, True, True)
    assert (sorted(home.rglob("*.*")), len(standing())) == (before, 1)


def test_records_of_the_first_format_migrate_whole(home):
    shutil.copytree(SAMPLES / "home_format_1", home)
    stored = json.loads((home / "research" / "monitoring.json").read_text())["content"]
    add_rows([TESTED])
    ledger = read_ledger()
    assert [
        (saved.number, saved.record.values, saved.estimate.vo2max, saved.status) for saved in ledger.estimates[:-1]
    ] == [
        (old["number"], old["record"]["values"], old["estimate"]["vo2max"], old["status"]) for old in stored["entries"]
    ]
    assert [test.record.values for test in ledger.tests] == [old["values"] for old in stored["measurements"]]
    assert {name: ledger.people[name]._asdict() for name in stored["people"]} == stored["people"]
    assert (len(ledger.pairs()), [addition.number for addition in ledger.additions]) == (5, [1, 2])
    assert erase(Registry().tests(1).training[0].person).versions == ["v1"]
    assert Registry().card(1).erased_tests == 1


def test_the_second_stored_format_still_opens():
    home = SAMPLES / "home_format_2"
    ledger = read_ledger(home)
    assert [addition.is_taken_back for addition in ledger.additions] == [False, False, True, False]
    assert [(saved.number, ledger.measured.get(saved.number)) for saved in ledger.estimates] == [(2, None), (3, 57)]
    assert (ledger.supersedes, ledger.estimates[0].status) == ({3: 1}, "rejected")
    assert Registry(home).card(1).comparisons[0].other == "shipped"
    assert 20 < predict_rows([{"sex": "female", "age": 40, "bmi": 24}], "promoted", home=home).rows[0].vo2max < 50


ANY_ROW = st.fixed_dictionaries(
    {"person": st.sampled_from(["P1", "p1", "P2"]), "date": st.sampled_from(["2025-03-01", "2025-03-03"])},
    optional={
        "centre": st.sampled_from(["North", "South"]),
        "sport": st.sampled_from(["running", "cycling"]),
        "sex": st.just("female"),
        "age": st.sampled_from([30, 31, 50]),
        "weight_kg": st.sampled_from([58, 60]),
        "hr_rest": st.sampled_from([50, 60]),
        "vo2max": st.sampled_from([50, 57]),
    },
).flatmap(lambda row: st.sampled_from([row, row | {"sport": "running", "speed_kmh": 13, "hr": 150}]))


@given(st.lists(st.lists(ANY_ROW, min_size=1, max_size=4), max_size=6))
def test_no_table_rewrites_a_record_or_changes_anything_when_added_twice(tmp_path_factory, tables):
    home = tmp_path_factory.mktemp("ledger")
    for rows in tables:
        before, was_standing = read_ledger(home), standing(home)
        addition, after = add_rows(rows, home=home).addition, read_ledger(home)
        assert after.all_estimates[: len(before.all_estimates)] == before.all_estimates
        assert add_rows(rows, home=home).addition is None
        if addition:
            take_back(addition, home)
            assert standing(home) == was_standing
            restore(addition, home)
            assert read_ledger(home) == after


def test_a_labs_table_added_again_makes_no_guess_in_place_of_a_rejected_estimate():
    add_rows([TESTED, result := BODY | {"date": "2025-03-04", "vo2max": 57}])
    review([1], accept=False)
    assert add_rows([result]).addition is None
