import csv
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

import wearable_vo2

FIXTURES = Path(__file__).parents[2] / "fixtures"
SEASON = FIXTURES / "season"
PROFILE = ["--sex", "female", "--age", "34"]


def rows(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.fixture(scope="module")
def gpx_runs():
    return sorted(SEASON.glob("*.gpx.gz"))


def test_the_command_in_every_format_and_the_api_give_the_same_numbers(run):
    latest = wearable_vo2.analyse(SEASON).latest("running")
    as_csv = [row for row in rows(run("trend", SEASON, "--format", "csv")) if row["sport"] == "running"]
    as_json = [row for row in json.loads(run("trend", SEASON, "--format", "json").stdout) if row["sport"] == "running"]
    assert list(as_csv[0]) == ["date", "sport", "vo2max", "provisional", "margin", "low", "high", "sessions"]
    assert len(as_csv) == len(as_json) == 56
    assert float(as_csv[-1]["vo2max"]) == as_json[-1]["vo2max"] == latest.vo2max
    assert as_json[-1] == {**latest._asdict(), "date": latest.date.isoformat()}
    assert run("trend", SEASON).stdout.startswith(f"Running VO2max  {latest.vo2max:.1f} ml/kg/min on 2025-04-2")


def test_the_profile_is_always_shown_with_its_origin(run):
    result = run("trend", SEASON, "--weight", "165lb", "--format", "csv")
    assert "sex female (files)" in result.stderr
    assert "weight 74.8 kg (given)" in result.stderr


def test_too_few_sessions_give_a_provisional_value_and_say_what_is_missing(run):
    week = sorted(SEASON.glob("2025-03-0*-running.*"))
    text = " ".join(run("trend", *week).stdout.split())
    assert "(provisional)" in text
    assert "4 runs counted" in text
    assert "needs 8 more" in text


def test_a_missing_profile_names_the_options(run, gpx_runs):
    result = run("trend", *gpx_runs)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "--sex --age" in result.stderr


def test_a_missing_profile_is_asked_for_at_a_terminal(run, gpx_runs, monkeypatch):
    monkeypatch.setattr("wearable_vo2.cli.missing_profile.at_a_terminal", lambda: True)
    asked = run("trend", *gpx_runs, "--format", "csv", input="f\n7\n34\n")
    assert "outside 10 to 100" in asked.stderr
    assert "age at the last workout 34 years (given)" in asked.stderr
    assert asked.stdout.endswith(run("trend", *gpx_runs, *PROFILE, "--format", "csv").stdout)


@pytest.mark.parametrize(
    "options",
    [
        ["--age", "0"],
        ["--weight", "heavy"],
        ["--height", "18"],
        ["--until", "3/4/2025"],
        ["--since", "2025-04-02", "--until", "2025-04-01"],
        ["--sex", "x"],
        ["--min-sessions", "0"],
        ["--hr-max", "110", "--hr-rest", "100"],
    ],
)
def test_an_impossible_option_is_one_line_of_wrong_usage(run, options):
    result = run("trend", SEASON, *options)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)


@pytest.mark.parametrize("name", ["absent", "empty", "foreign.fit", "cut.fit"])
def test_unusable_input_is_one_line_and_never_stops_the_rest(run, tmp_path, name):
    (tmp_path / "empty").mkdir()
    (tmp_path / "foreign.fit").write_text("Dear diary")
    (tmp_path / "cut.fit").write_bytes((FIXTURES / "formats/run.fit").read_bytes()[:30])
    alone = run("trend", tmp_path / name)
    assert (alone.exit_code, alone.stdout, alone.stderr.count("\n")) == (1, "", 1)
    assert name in alone.stderr
    with_others = run("trend", tmp_path / name, SEASON, "--format", "csv")
    assert (with_others.exit_code, with_others.stdout) == (0, run("trend", SEASON, "--format", "csv").stdout)
    assert name in with_others.stderr


def test_sessions_need_no_profile_and_list_a_file_with_no_workout(run, tmp_path):
    shutil.copy(FIXTURES / "formats/run.gpx", tmp_path)
    (tmp_path / "foreign.fit").write_text("Dear diary")
    workout, other = rows(run("sessions", tmp_path, "--format", "csv"))
    assert (workout["sport"], workout["qualifies"], workout["reason"], workout["vo2max"]) == ("running", "true", "", "")
    assert workout["start"][-6] in "+-"
    assert (other["start"], other["qualifies"]) == ("", "false")
    assert "Counts: " in run("sessions", tmp_path).stdout


def test_one_run_gives_the_same_value_in_three_formats():
    profile = {
        "sex": "female",
        "age_years": 34,
        "weight_kg": 61,
        "height_cm": 168,
        "hr_max_bpm": 188,
        "hr_rest_bpm": 54,
    }
    values = [wearable_vo2.analyse(file, **profile).sessions[0].vo2max for file in (FIXTURES / "formats").iterdir()]
    assert max(values) / min(values) < 1.01


@pytest.mark.parametrize(
    "arguments", [["--help"], ["trend", str(SEASON), "--format", "csv"]], ids=["help", "warm trend"]
)
def test_slow_libraries_stay_unloaded(run, arguments):
    run(*arguments)
    command = [sys.executable, "-X", "importtime", "-m", "wearable_vo2", *arguments]
    imported = {
        line.rpartition("|")[2].strip()
        for line in subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    }
    slow = {"pandas", "scipy", "sklearn", "jinja2", "lxml", "rich", "fastapi", "fitparse"}
    assert not imported & (slow | {"numpy"} if arguments == ["--help"] else slow)


@pytest.mark.parametrize(
    ("athlete", "sport"),
    [("a04", "running"), ("a06", "running"), ("a07", "running"), ("a16", "running"), ("a12", "cycling")],
)
def test_real_archives_give_believable_trends(shared_data, athlete, sport):
    days = wearable_vo2.analyse(shared_data / "athletes" / athlete, sex="male", age_years=35).trends[sport]
    values = [day.value for day in days if day.value]
    assert len(values) > 14
    assert 35 < min(values) <= max(values) < 65


def test_real_treadmill_runs_are_listed_as_such(shared_data):
    sessions = wearable_vo2.analyse(shared_data / "athletes/a14").sessions
    assert sum(session.reason == "treadmill run" for session in sessions) == 66


@pytest.mark.skipif(not hasattr(click.exceptions, "NoSuchCommand"), reason="this click suggests no commands")
def test_a_mistyped_command_gets_a_suggestion(run):
    result = run("session")
    assert (result.exit_code, result.stderr.count("\n"), "'sessions'" in result.stderr) == (2, 1, True)
