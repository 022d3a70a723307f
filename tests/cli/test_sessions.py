"""Finding one's way in a long list of workouts."""

import json
import shutil
from pathlib import Path

import pytest

SEASON = Path(__file__).parents[2] / "fixtures" / "season"


@pytest.fixture
def rows(run):
    return lambda *args: json.loads(run("sessions", *args, "--format", "json").stdout)


def test_filters_choose_rows_and_change_none(rows):
    chosen = rows(SEASON, "--sport", "rides", "--verdict", "counted", "--date", "2025-03-01..2025-03-31")
    wanted = [row for row in rows(SEASON) if row["sport"] == "cycling" and row["qualifies"] and "-03-" in row["start"]]
    assert chosen == wanted != []


def test_no_match_is_said_and_a_bad_date_is_wrong_usage(run):
    result = run("sessions", SEASON, "--name", "Rex")
    assert (result.exit_code, result.stdout, "No workout matches name “Rex”." in result.stderr) == (0, "", True)
    result = run("sessions", SEASON, "--date", "soon")
    assert (result.exit_code, "--date" in result.stderr) == (2, True)


def test_a_program_can_read_pages_until_one_is_empty(rows):
    assert rows(SEASON, "--page", 2) + rows(SEASON, "--page", 1) == rows(SEASON)
    assert rows(SEASON, "--page", 3) == []


def test_a_reason_is_followed_once_by_what_to_do(run):
    assert run("sessions", SEASON).stdout.count("`wearable-vo2 profile --treadmill`") == 1


def test_skipped_files_can_be_listed(run, tmp_path):
    for name in "abcde":
        (tmp_path / f"{name}.fit").write_text(f"Dear {name}")
    assert "c.fit and 2 more, which --verdict skipped lists" in run("sessions", SEASON, tmp_path).stdout
    _, *listed = run("sessions", SEASON, tmp_path, "--verdict", "skipped").stdout.splitlines()
    assert [Path(line.split()[0]).stem for line in listed] == list("abcde")


def test_duplicates_count_in_no_total_and_hide_no_reason(run, tmp_path):
    [treadmill] = json.loads(run("sessions", SEASON, "--verdict", "treadmill", "--format", "json").stdout)[:1]
    for copy in "abc":
        shutil.copy(treadmill["file"], tmp_path / f"{copy}-{Path(treadmill['file']).name}")
    profile = ("--sex", "f", "--age", 34)
    assert "0 of 1 workout counted, besides 2 duplicates" in run("sessions", tmp_path).stdout
    for shown in (run("trend", tmp_path, *profile), run("report", tmp_path, *profile, "-o", "-")):
        assert "Your one run does not count. The reason: treadmill run." in shown.stdout
