from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from wearable_vo2.errors import InputError
from wearable_vo2.facts import Facts
from wearable_vo2.home.profile_draft import edit_profile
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


def test_a_new_weight_or_resting_heart_rate_holds_from_today(edit, home):
    edit(set_values, {"weight": "70", "date": "always"})
    edit(set_values, {"weight": "86", "hr_rest": "50"})
    edit(set_values, {"weight": "68"})
    assert load_settings(home).facts == (Facts(weight_kg=70), Facts(date.today(), weight_kg=68, hr_rest_bpm=50))


def test_an_unchanged_weight_adds_no_history(edit):
    edit(set_values, {"weight": "165 lb", "date": "2025-03-14"})
    assert edit(set_values, {"weight": "165lb", "sex": ""}) == []


def test_an_undated_maximum_corrects_the_whole_history_and_says_what_it_replaced(edit, home):
    edit(set_values, {"hr_max": "170", "weight": "70", "date": "2025-03-14"})
    assert edit(set_values, {"hr_max": "188"}) == [
        "Removed maximum heart rate: 170 bpm from 2025-03-14.",
        "Saved maximum heart rate: 188 bpm.",
    ]
    assert load_settings(home).facts == (Facts(hr_max_bpm=188), Facts(MARCH, weight_kg=70))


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
    typed = {"sex": "m", "age": "40", "height": "5'11\"", "weight": "70", "hr_max": "190", "hr_rest": "50"}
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
        "version = 1\n# Mine.\nHR-Max = 188  # hill reps\nSex = 'F'\n\nhistory = [\n    # winter\n"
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
    assert [fact.day.day for fact in load_settings(home).facts] == list(range(1, 13))
