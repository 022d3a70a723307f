import errno
import os
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

from wearable_vo2.errors import InputError
from wearable_vo2.facts import Facts
from wearable_vo2.home.profile_draft import edit_profile, take_step
from wearable_vo2.home.profile_edits import add_lab_test, add_race, changes_in_words, remove, set_values
from wearable_vo2.home.profile_file import load_settings, profile_path
from wearable_vo2.profile_values import FieldError
from wearable_vo2.settings import LabTest, Race, Settings

MARCH = date(2025, 3, 14)


@pytest.fixture
def edit(home):
    def apply(function, *args):
        with edit_profile(home) as draft:
            function(draft, *args)
        return changes_in_words(draft)

    return apply


@pytest.fixture
def file(home):
    home.mkdir()
    return profile_path(home)


def weights(home):
    return [(fact.day, fact.weight_kg) for fact in load_settings(home).facts if fact.weight_kg]


def test_a_second_undated_value_on_one_day_corrects_the_first(edit, home):
    edit(set_values, {"weight": "70", "date": "always"})
    edit(set_values, {"weight": "86", "hr_rest": "50"})
    assert edit(set_values, {"weight": "68"}) == [
        f"Removed weight: 86 kg as of {date.today()}.",
        f"Saved weight: 68 kg as of {date.today()}.",
    ]
    assert edit(set_values, {"weight": "68", "sex": ""}) == []
    latest = Facts(date.today(), weight_kg=68, hr_rest_bpm=50, is_latest=True)
    assert load_settings(home).facts == (Facts(weight_kg=70), latest)


@pytest.mark.parametrize(("days_ago", "first_kg", "is_kept"), [(1, 57, False), (1, 76, True), (60, 57, True)])
def test_a_step_that_no_body_makes_corrects_a_slip(edit, file, home, days_ago, first_kg, is_kept):
    day = date.today() - timedelta(days_ago)
    file.write_text(f"history = [{{ saved = {day}, weight = {first_kg} }}]")
    edit(set_values, {"weight": "75"})
    assert weights(home) == ([(day, first_kg), (date.today(), 75)] if is_kept else [(day, 75)])


def test_always_corrects_a_lone_answer_and_deletes_no_dated_value(edit, home):
    edit(set_values, {"weight": "57"})
    edit(set_values, {"weight": "75", "date": "always"})
    edit(set_values, {"weight": "72", "date": "2025-03-14"})
    edit(set_values, {"weight": "76", "date": "always"})
    assert weights(home) == [(None, 76), (MARCH, 72)]


def test_an_undated_maximum_corrects_the_one_in_force(edit, home):
    edit(set_values, {"hr_max": "190"})
    edit(set_values, {"hr_max": "192"})
    edit(set_values, {"hr_max": "170", "date": "2025-03-14"})
    edit(set_values, {"hr_max": "165"})
    assert load_settings(home).facts == (Facts(hr_max_bpm=192), Facts(MARCH, hr_max_bpm=165))


def test_with_imperial_units_bare_numbers_are_imperial_and_saved_ones_keep_their_meaning(edit, file, home):
    file.write_text("weight = 95")
    edit(set_values, {"units": "imperial", "weight": "200", "date": "2025-03-14"})
    edit(add_race, {"date": "2025-03-14", "distance": "13.1", "time": "1:50"})
    edit(set_values, {"units": "metric"})
    assert weights(home) == [(None, 95), (MARCH, pytest.approx(90.7, abs=0.1))]
    assert load_settings(home).races == (Race(MARCH, pytest.approx(21082, abs=1), 6600),)


def test_one_of_a_days_races_is_removed_only_by_name(edit, home):
    for distance, time in [("5k", "20:00"), ("mile", "5:40")]:
        edit(add_race, {"date": "2025-03-14", "distance": distance, "time": time})
    with pytest.raises(FieldError, match="say which of that day's: 5 km in 20:00 or mile in 5:40"):
        edit(remove, "race", "2025-03-14")
    assert edit(remove, "race", "2025-03-14", "", "5 km") == ["Removed race: 5 km in 20:00 on 2025-03-14."]


def test_every_change_can_be_taken_back_and_made_again(edit, home):
    states = [Settings()]
    for function, *args in [(set_values, {"weight": "70"}), (set_values, {"sex": "f"}), (remove, "weight")]:
        edit(function, *args)
        edit(function, *args)
        states.append(load_settings(home))
    assert [take_step(home, "undo")[1] for _ in range(3)] == states[2::-1]
    with pytest.raises(InputError, match="no change of the profile to undo"):
        take_step(home, "undo")
    assert [take_step(home, "redo")[1] for _ in range(3)] == states[1:]


def test_a_full_disk_is_named_and_loses_nothing(edit, home, monkeypatch):
    def fill_up(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    edit(set_values, {"sex": "f"})
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_up)
        with pytest.raises(InputError, match=r"profile\.toml: the disk is full"):
            edit(set_values, {"sex": "m"})
    assert take_step(home, "undo") == (Settings((Facts(sex="female"),)), Settings())


def test_an_age_is_dated_and_gives_way_to_a_birth_date(edit, home):
    edit(set_values, {"age": "40"})
    assert load_settings(home).facts == (Facts(date.today(), age_years=40),)
    edit(set_values, {"birth_date": "1960-01-01"})
    assert load_settings(home).facts == (Facts(birth_date=date(1960, 1, 1)),)
    with pytest.raises(FieldError, match="age: the birth date 1960-01-01 gives"):
        edit(set_values, {"age": "40"})


def test_every_faulty_field_is_named_and_nothing_is_saved(edit, home):
    with pytest.raises(FieldError) as raised:
        edit(set_values, {"sex": "female", "weight": "7", "time_zone": "Mars"})
    assert set(raised.value.problems) == {"weight", "time_zone"}
    with pytest.raises(FieldError) as raised:
        edit(add_lab_test, {"date": "", "sport": "rowing", "vo2max": "54,2"})
    assert set(raised.value.problems) == {"date", "sport"}
    assert not profile_path(home).exists()


def test_an_edit_that_contradicts_what_is_saved_is_refused(edit, home):
    edit(set_values, {"hr_max": "120"})
    with pytest.raises(FieldError, match=r"hr_rest: .* too close"):
        edit(set_values, {"hr_rest": "100"})
    assert load_settings(home).facts == (Facts(hr_max_bpm=120),)


def test_results_are_corrected_and_removed_one_by_one(edit, home):
    for sport, vo2max in [("running", "45"), ("cycling", "50"), ("Run", "54,2")]:
        edit(add_lab_test, {"date": "2025-03-14", "sport": sport, "vo2max": vo2max})
    edit(add_race, {"date": "2025-03-14", "distance": "half marathon", "time": "1:35"})
    edit(remove, "lab-test", "2025-03-14", "cycling")
    edit(remove, "race", "2025-03-15")
    assert load_settings(home) == Settings(
        lab_tests=(LabTest(MARCH, "running", 54.2),), races=(Race(MARCH, 21097.5, 5700),)
    )


def test_everything_can_be_removed(edit, home):
    typed = {"sex": "m", "age": "40", "height": "5'11\"", "weight": "150", "hr_max": "190", "hr_rest": "50"}
    typed |= {"time_zone": "UTC", "units": "imperial", "count_treadmill": "yes", "heart_rate_medication": "on"}
    edit(set_values, typed)
    for key in typed:
        edit(remove, key)
    assert load_settings(home) == Settings()


def test_hand_edits_stay_as_they_are(edit, file):
    file.write_text(
        "# Mine.\nHR-Max = 180  # hill reps\nSex = 'F'\n\nhistory = [\n    # winter\n"
        '    { Date = "14 March 2025", Weight = "140 lb", hr_rest = 50 } # new scale\n]\n'
    )
    edit(set_values, {"hr_max": "188", "height": "168"})
    edit(set_values, {"weight": "138 lb", "date": "2025-04-01"})
    assert file.read_text() == (
        "version = 2\n# Mine.\nHR-Max = 188  # hill reps\nSex = 'F'\n\nhistory = [\n    # winter\n"
        '    { Date = "14 March 2025", Weight = "140 lb", hr_rest = 50 }, # new scale\n'
        '    { date = 2025-04-01, weight = "138 lb" },\n]\nheight = "168 cm"\n'
    )


@pytest.mark.parametrize("key", ["weight", "hr_rest", "hr_max"])
def test_one_value_leaves_an_entry_that_holds_several(edit, file, home, key):
    file.write_text("history = [{ weight = 70, hr_rest = 50, date = 2025-03-14, hr_max = 190 }]")
    assert len(edit(remove, key)) == 1
    assert sum(map(bool, load_settings(home).facts[0])) == 3


def test_lists_written_as_sections_are_edited_too(edit, file, home):
    file.write_text(
        "[[history]]\ndate = 2025-03-14\nweight = 70\n# Spring\n[[history]]\ndate = 2025-04-01\nweight = 69"
    )
    edit(set_values, {"sex": "male", "weight": "68", "date": "2025-05-01"})
    edit(add_race, {"date": "2025-03-14", "distance": "10", "time": "42:30"})
    edit(remove, "weight", "2025-03-14")
    assert [(fact.sex, fact.weight_kg) for fact in load_settings(home).facts] == [
        ("male", None),
        (None, 69),
        (None, 68),
    ]
    assert "# Spring" in file.read_text()


def test_a_faulty_file_is_never_overwritten(edit, file):
    file.write_text("wieght = 70\n")
    with pytest.raises(InputError, match="wieght"):
        edit(set_values, {"sex": "male"})
    assert file.read_text() == "wieght = 70\n"


def test_writers_at_the_same_time_lose_nothing(edit, home):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda day: edit(set_values, {"weight": "70", "date": f"2025-03-{day}"}), range(1, 13)))
    assert sorted(fact.day.day for fact in load_settings(home).facts) == list(range(1, 13))
