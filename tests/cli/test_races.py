import csv
import io
import json
import re
from pathlib import Path

import pytest

import wearable_vo2
from wearable_vo2.simulation import simulate, to_gpx

CHECKOUT = Path(__file__).parents[2]
SEASON = CHECKOUT / "fixtures/season"


def rows(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_the_command_the_api_and_the_report_give_the_same_times(run):
    analysis = wearable_vo2.analyse(SEASON)
    expected = wearable_vo2.race_times(analysis, [8000, 21097.5])
    listed = rows(run("races", SEASON, "--distance", "8km", "--distance", "half", "--format", "csv"))
    assert list(listed[0])[:5] == ["distance_m", "time_s", "fastest_s", "slowest_s", "basis"]
    assert [(float(row["distance_m"]), int(row["time_s"])) for row in listed] == [
        (time.distance_m, round(time.time_s)) for time in expected
    ]
    shown = re.search(r"Half marathon +(\S+)", run("races", SEASON).stdout)[1]
    assert f"<strong>{shown}</strong>" in wearable_vo2.report_html(analysis)


def test_until_leaves_out_later_efforts(run):
    [now] = rows(run("races", SEASON, "--distance", "5k", "--format", "csv"))
    first_day = wearable_vo2.analyse(SEASON).sessions_of("running")[0].start.date().isoformat()
    [then] = rows(run("races", SEASON, "--distance", "5k", "--until", first_day, "--format", "csv"))
    assert then["basis_date"] <= first_day < now["basis_date"]


def test_one_run_with_no_profile_is_enough_and_nothing_is_asked(run, tmp_path):
    (tmp_path / "run.gpx").write_bytes(to_gpx(simulate(kind="tempo")))
    for command in ("races", "bests"):
        result = run(command, tmp_path / "run.gpx")
        assert (result.exit_code, result.stderr) == (0, "")
        assert "5 km" in result.stdout


def test_paces_are_in_the_athletes_units(run):
    run("profile", "--units", "imperial")
    assert re.search(r"Threshold +\d+:\d\d to \d+:\d\d /mi +\d+ to \d+ bpm", run("races", SEASON, "--zones").stdout)
    listed = rows(run("races", SEASON, "--distance", "10", "--distance", "5000", "--format", "csv"))
    assert [row["distance_m"] for row in listed] == ["16093.44", "5000.0"]


def test_a_strava_export_gives_its_races_and_its_units(run, tmp_path):
    (tmp_path / "activities").mkdir()
    (tmp_path / "activities/1.gpx").write_bytes(to_gpx(simulate(kind="tempo")))
    (tmp_path / "activities.csv").write_text(
        "Activity ID,Activity Name,Activity Type,Filename,Competition\n1,Parkrun,Run,activities/1.gpx,1.0\n"
    )
    (tmp_path / "general_preferences.csv").write_text("Date of Birth,Weight,Measurement Preference\n,150 lb,Feet\n")
    shown = run("races", tmp_path).stdout
    assert "your race of" in " ".join(shown.split())
    assert "/mi" in shown
    run("profile", "--units", "metric")
    assert "/mi" not in run("races", tmp_path).stdout


def test_records_name_their_workout(run):
    listed = json.loads(run("bests", SEASON, "--format", "json").stdout)
    record = next(row for row in listed if (row["season"], row["effort"]) == ("all", "5 km"))
    assert record["time_s"] == round(wearable_vo2.bests(wearable_vo2.analyse(SEASON)).records[5000].time_s)
    assert (SEASON / record["file"]).exists()


@pytest.mark.parametrize("distance", ["far", "100km", "0"])
def test_a_bad_distance_is_wrong_usage(run, distance):
    result = run("races", SEASON, "--distance", distance)
    assert result.exit_code == 2
    assert "--distance" in result.stderr


def test_a_cyclist_is_told_what_race_times_need(run, tmp_path):
    (tmp_path / "ride.gpx").write_bytes(to_gpx(simulate("cycling")))
    result = run("races", tmp_path / "ride.gpx")
    assert result.exit_code == 1
    assert "need an outdoor run" in result.stderr


def test_the_manuals_example_runs(monkeypatch, capsys):
    monkeypatch.chdir(CHECKOUT)
    exec(re.search(r"```python\n(.*?)```", (CHECKOUT / "docs/races.md").read_text("utf-8"), re.DOTALL)[1])
    assert "Threshold" in capsys.readouterr().out
