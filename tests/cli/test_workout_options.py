"""--until, --since and --method, which every command that reads workouts takes."""

import json
import tomllib
from pathlib import Path

import pytest

from wearable_vo2 import Method, analyse

SEASON = Path(__file__).parents[2] / "fixtures" / "season"
DAY = "2025-04-10"


@pytest.fixture
def rows(run):
    return lambda *args: json.loads(run(*args, "--format", "json").stdout)


def test_until_gives_what_the_earlier_files_alone_give(rows):
    earlier = [file for file in SEASON.iterdir() if file.name[:10] <= DAY]
    assert rows("trend", SEASON, "--until", "10 April 2025") == rows("trend", *earlier)
    assert max(row["start"] for row in rows("sessions", SEASON, "--until", DAY))[:10] <= DAY


@pytest.mark.parametrize(("command", "column"), [("trend", "date"), ("sessions", "start")])
def test_since_only_hides_rows(rows, command, column):
    assert rows(command, SEASON, "--since", DAY) == [row for row in rows(command, SEASON) if row[column] >= DAY]


def test_since_changes_no_verdict_in_the_terminal_or_the_report(run):
    def first_screen(*options):
        page = run("report", SEASON, *options, "-o", "-").stdout
        return page.split("</header>")[1].split('<section id="trend">')[0]

    assert first_screen("--since", "2025-04-25") == first_screen()
    whole, late = (run("trend", SEASON, *options).stdout.splitlines() for options in ((), ("--since", "2025-04-25")))
    assert late[:4] == whole[:4]


def test_a_report_of_an_earlier_day_says_so_and_is_not_called_old(run):
    page = run("report", SEASON, "--until", DAY, "-o", "-").stdout
    assert "as it stood on 10 Apr 2025" in page
    assert "may have changed since" not in page


def test_explain_knows_no_later_workout(run):
    result = run("explain", "2025-04-20", SEASON, "--until", DAY)
    assert (result.exit_code, "no workout or trend on 2025-04-20" in result.stderr) == (1, True)


def test_the_printed_method_is_the_shipped_one_and_can_be_changed(run, rows, tmp_path):
    (file := tmp_path / "mine.toml").write_text(shipped := run("method").stdout, "utf-8")
    assert rows("trend", SEASON, "--method", file) == rows("trend", SEASON)
    file.write_text(shipped.replace("window_days = 42", "window_days = 21"), "utf-8")
    assert tomllib.loads(run("method", "--method", file).stdout)["window_days"] == 21
    shorter = analyse(SEASON, method=Method(window_days=21)).latest("running")
    assert f"{shorter.sessions} runs counted in the three weeks to" in run("trend", SEASON, "--method", file).stdout


@pytest.mark.parametrize("content", [None, "window_days = 'long'", "not toml at all"])
def test_a_bad_method_file_is_named_in_one_line(run, tmp_path, content):
    if content:
        (tmp_path / "mine.toml").write_text(content)
    result = run("trend", SEASON, "--method", tmp_path / "mine.toml")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "mine.toml" in result.stderr
