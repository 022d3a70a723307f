import subprocess
import sys
from datetime import date, datetime
from pathlib import Path

import pytest

from wearable_vo2.errors import InputError
from wearable_vo2.facts import Facts
from wearable_vo2.home.profile_draft import edit_profile
from wearable_vo2.home.profile_edits import add_sensor_change
from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.settings import DatedSensorChange, ExcludedDays, LabTest, Race, Settings, WorkoutChoice

VERSION_1 = Path(__file__).parent / "samples" / "profile_v1"


def load(folder, content):
    (folder / "profile.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings(folder)


def test_a_version_1_profile_opens():
    assert load_settings(VERSION_1) == Settings(
        facts=(
            Facts(sex="female", birth_date=date(1988, 4, 14), height_cm=168, hr_max_bpm=188),
            Facts(date(2025, 3, 14), weight_kg=61.5, hr_rest_bpm=48, reaches_back=True),
        ),
        time_zone="Europe/Dublin",
        count_treadmill=True,
        excluded_days=(ExcludedDays(date(2025, 3, 17), date(2025, 3, 23), "flu"),),
        workout_choices=(
            WorkoutChoice(datetime.fromisoformat("2025-03-29T07:30:05+01:00"), False, "stroller"),
            WorkoutChoice(datetime.fromisoformat("2025-03-30T08:00:00+01:00"), False, duration_s=45),
            WorkoutChoice(datetime(2025, 3, 22, 9), True),
        ),
        lab_tests=(LabTest(date(2025, 3, 14), "running", 54.2),),
        races=(Race(date(2025, 4, 13), 10000, 2550),),
        units_are_chosen=True,
    )


def test_a_version_2_profile_opens():
    assert load_settings(VERSION_1.with_name("profile_v2")) == Settings(
        facts=(
            Facts(sex="male", height_cm=180.34),
            Facts(date(2025, 3, 14), hr_rest_bpm=48),
            Facts(date(2025, 6, 1), weight_kg=75, is_latest=True),
        ),
        units="imperial",
        units_are_chosen=True,
        workout_choices=(WorkoutChoice(datetime(2025, 3, 22, 9), True, duration_s=2700, overrules=True),),
        races=(Race(date(2025, 4, 13), 16093.44, 4200),),
        sensor_changes=(DatedSensorChange(date(2025, 5, 1), "chest strap"),),
    )


@pytest.mark.parametrize(
    "text",
    [
        (VERSION_1 / "profile.toml").read_text(),
        'version = 1\nunits = "imperial"\nweight = 72\nraces = [{ date = 2025-03-14, distance = 10, time = "52:00" }]',
        'version = 1\n[[races]]\ndate = 2025-03-14\ndistance = 10\ntime = "52:00"\n'
        "[[history]]\ndate = 2025-03-14\nHR-rest = 50\n",
    ],
    ids=["stored", "bare numbers were metric", "sections"],
)
def test_version_1_migrates_whole_at_its_first_change(tmp_path, text):
    before = load(tmp_path, text)
    assert before.races[0].distance_m == 10_000
    with edit_profile(tmp_path) as draft:
        add_sensor_change(draft, {"date": "2025-05-01"})
    assert "version = 2" in (tmp_path / "profile.toml").read_text()
    assert load_settings(tmp_path) == before._replace(sensor_changes=(DatedSensorChange(date(2025, 5, 1)),))


def test_the_manuals_example_opens(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/profile.md").read_text("utf-8")
    assert load(tmp_path, manual.split("```toml")[1].partition("```")[0]).facts[-1].is_latest


def test_no_file_costs_no_parser(home):
    code = (
        "import pathlib, sys; from wearable_vo2.home.profile_file import Settings, load_settings;"
        "print(load_settings(pathlib.Path(sys.argv[1])) == Settings(), {'tomllib', 'tomlkit'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, home], text=True).strip() == "True set()"


@pytest.mark.parametrize(
    ("clean", "edited"),
    [
        ('version = 1\nsex = "male"', '\ufeffSEX = " M "\r\n'),
        ("birth_date = 1988-04-14", '"Birth date" = "14 April 1988"'),
        (f"weight = {165 * 0.45359237}", 'Weight = "165 LB"'),
        ("hr_rest = 50", "hr_rest =\N{NO-BREAK SPACE}50"),
        ("weight = 72.5", 'weight = "72,5 kg"'),
        ("hr_max = 188", 'HR-Max = "188 bpm"\nhr_max = ""'),
        ('time_zone = "America/New_York"', 'timezone = "america/new york"'),
        ('time_zone = "Europe/London"', 'time_zone = "london"'),
        ("count_treadmill = true", 'count_treadmill = "Yes"'),
        ("excluded = [{ date = 2025-03-14 }]", '[[Excluded]]\nFrom = "14.3.2025"\nto = 2025-03-14T00:00:00'),
        (
            'races = [{ date = 2025-03-14, distance = 42.195, time = "3:30:00" }]',
            'races = [{ date = "2025-03-14", distance = "Marathon", time = "3:30" }]',
        ),
        (
            'races = [{ date = 2025-03-14, distance = "5 km", time = "20:30" }]',
            'races = [{ date = 2025-03-14, distance = "5000m", time = 00:20:30 }]',
        ),
    ],
)
def test_hand_edits_give_what_clean_ones_do(tmp_path, clean, edited):
    assert load(tmp_path, edited) == load(tmp_path, clean) != Settings()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("wieght = 70", "wieght: unknown key; did you mean weight?"),
        ("weight = 700", "weight: weight of 700 kg is outside"),
        ("weight = nan", "weight: weight must be a number"),
        ("weight = [70, 71]", "weight: must be a single value"),
        ("weight = 165 lb", "line 1, `weight = 165 lb`: put the whole value in"),
        ("# me\nsex = female", "line 2, `sex = female`: put the value in"),
        ("hr_max = 180\nhr_max = 190", "line 2, `hr_max = 190`: this key is already set further up"),
        ("hr_max = 180\nHR_MAX = 190", "hr_max: this key is set twice"),
        ('version = 2\nunits = "imperial"\nweight = 72', "weight: 72 could be either unit"),
        ('birth_date = "04/05/1988"', "birth_date: '04/05/1988' could be 1988-04-05 or 1988-05-04"),
        ("birth_date = 1901-01-01", "birth_date: 1901-01-01 gives an age of"),
        ('time_zone = "Europe"', "time_zone: 'Europe' is not a time zone"),
        ("hr_max = 110\nhr_rest = 100", "hr_max: a maximum heart rate of 110 bpm is too close"),
        ("history = [{ weight = 70 }]", "history, entry 1: date: a value is needed"),
        ("history = [{ date = 2150-01-01, weight = 70 }]", "date: 2150-01-01 is in the future"),
        ("history = [{date=2025-01-01, weight=70}, {date=2025-01-01, weight=75}]", "weight has two values"),
        ("excluded = [{ from = 2025-03-14 }]", "excluded, entry 1: give either"),
        ("excluded = [2025-03-14]", "excluded: must be a list such as"),
        ("[[excluded]]\ndate = 2025-03-14\nweight = 70", "weight: unknown key; here the keys are"),
        ('races = [{ date = 2025-03-14, distance = 10, time = "20:00" }]', "time: 20:00 is not a possible time"),
        ("version = 3\nnew_key = 1", "version: 3 was written by a newer"),
        ('sex = "male"'.encode("utf-16"), "not UTF-8"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="deep"),
        pytest.param("#" * 1_000_001, "longer than the limit", id="long"),
    ],
)
def test_a_fault_is_one_line_with_the_file_the_key_and_the_cause(tmp_path, content, message):
    with pytest.raises(InputError) as raised:
        load(tmp_path, content)
    assert str(raised.value).startswith(f"{tmp_path / 'profile.toml'}: ")
    assert message in str(raised.value)
    assert "\n" not in str(raised.value)
