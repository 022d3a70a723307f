import csv
import io
import json
import subprocess
import sys
from datetime import datetime

import pytest

from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.settings import Settings
from wearable_vo2.simulation import simulate, to_gpx


def test_an_empty_profile_says_how_to_start_and_creates_nothing(run, home):
    assert "Nothing is saved" in run("profile").stdout
    assert json.loads(run("profile", "--format", "json").stdout) == []
    assert not home.exists()


def test_removing_what_is_not_there_says_so(run):
    assert "no race is saved for 2025-03-14" in run("profile", "--remove", "race", "--date", "2025-03-14").stderr


def test_values_are_shown_in_the_chosen_units_and_stay_metric_for_programs(run):
    saved = run("profile", "--weight", "165lb", "--date", "2025-03-14", "--height", "5ft11", "--units", "imperial")
    assert "Saved weight: 165 lb from 2025-03-14." in saved.stderr
    assert "5 ft 11 in" in saved.stdout
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(run("profile", "--format", "csv").stdout))}
    assert [rows["weight"][column] for column in ("date", "value", "unit", "text")] == [
        *("2025-03-14", "74.84", "kg", "165 lb")
    ]


def test_switches_and_results_are_set_and_taken_back(run, home):
    run("profile", "--treadmill", "--medication", "--race", "10k", "42:30", "--date", "2025-03-14")
    shown = run("profile", "--lab-test", 54.2, "--sport", "cycling", "--date", "2025-03-15").stdout
    assert all(text in shown for text in ("treadmill", "medication", "10 km in 42:30", "54.2 ml/kg/min, cycling"))
    run("profile", "--no-treadmill", "--no-medication", "--remove", "race", "--remove", "lab-test")
    assert load_settings(home) == Settings()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--sex", "male", "--hr-max", "300"], "--hr-max: maximum heart rate of 300 bpm is outside"),
        (["--weight", "165", "lb"], "Put a value with a space in quotes"),
        (["--weight", "72", "--units", "imperial"], "--weight: 72 could be either unit"),
        (["--weight", "70", "--date", "01/02/2025"], "--date: '01/02/2025' could be"),
        (["--weight", ""], "--weight needs a value"),
        (["--sex", "male", "--date", "2025-03-14"], "--date goes with"),
        (["--sex", "male", "--lab-test", "54"], "--date: a value is needed; --sport: a value is needed"),
        (["--remove", "wieght"], "did you mean weight?"),
    ],
)
def test_wrong_usage_names_the_option_and_saves_nothing(run, home, options, message):
    result = run("profile", *options)
    assert (result.exit_code, load_settings(home)) == (2, Settings())
    assert message in result.stderr


def test_a_faulty_file_is_named(run, home):
    home.mkdir()
    (home / "profile.toml").write_text("hr_max = 18")
    result = run("profile", "--sex", "male")
    assert result.exit_code == 1
    assert "profile.toml: hr_max: maximum heart rate of 18 bpm" in result.stderr


@pytest.mark.parametrize("command", [["profile", "--sex", "female"], ["exclude", "2025-03-14"]])
def test_a_change_that_reads_no_workout_does_not_wait_for_numpy(command):
    ran = subprocess.run([sys.executable, "-X", "importtime", "-m", "wearable_vo2", *command], capture_output=True)
    assert (ran.returncode, b"numpy" in ran.stderr) == (0, False)


def test_a_runner_who_also_rides_is_not_asked_for_a_weight(run, tmp_path, monkeypatch):
    monkeypatch.setattr("wearable_vo2.cli.missing_profile.at_a_terminal", lambda: True)
    for day, sport in enumerate(["running", "cycling"], 1):
        recording = simulate(sport=sport, minutes=30, start=datetime(2025, 3, day, 8))
        (tmp_path / f"{sport}.gpx").write_bytes(to_gpx(recording))
    result = run("trend", tmp_path, input="f\n34\n")
    assert result.exit_code == 0
    assert "Age at the last workout (years)" in result.stderr
    assert "Weight (" not in result.stderr
    assert "pass --weight" in result.stderr
