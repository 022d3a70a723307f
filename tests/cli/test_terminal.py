"""The commands as a person sees them, in a terminal of the usual width."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

SEASON = Path(__file__).parents[2] / "fixtures" / "season"
NOTE = "a cold, and then a week of travel with no rest at all"


@pytest.fixture
def on_screen():
    """What a command writes to a terminal of 80 columns, without its notes and colours."""
    pty = pytest.importorskip("pty")

    def lines(*arguments):
        screen, program = pty.openpty()
        command = [sys.executable, "-m", "wearable_vo2", *map(str, arguments)]
        with subprocess.Popen(command, stdout=program, env=os.environ | {"COLUMNS": "80", "TERM": "xterm"}):
            os.close(program)
            shown = b""
            with suppress(OSError):  # how Linux tells that the program has ended
                while chunk := os.read(screen, 4096):
                    shown += chunk
        os.close(screen)
        return re.sub(r"\x1b\[[\d;]*m", "", shown.decode()).splitlines()

    return lines


def test_sessions_give_up_columns_for_the_verdict_but_not_in_a_pipe(run, on_screen):
    run("exclude", "2025-03-05", "--note", NOTE)
    lines = on_screen("sessions", SEASON, "--all")
    verdicts = " ".join(line[lines[0].index("verdict") :] for line in lines)
    assert max(map(len, lines)) <= 80
    assert f"Excluded by you: {NOTE} Counts: " in verdicts
    assert lines[-1].endswith("file.")
    assert re.search(rf"2025-03-05-running.gpx.gz +Excluded by you: {NOTE}\n", run("sessions", SEASON).stdout)


def test_sessions_show_no_empty_column_and_gather_files_without_a_workout(run, tmp_path):
    shutil.copy(SEASON / "2025-03-05-running.gpx.gz", tmp_path)
    for name in "ab":
        (tmp_path / f"{name}.fit").write_text(f"Dear {name}")
    header, _, _, others, tally = run("sessions", tmp_path).stdout.splitlines()
    assert header.split() == ["start", "sport", "time", "km", "bpm", "name", "file", "verdict"]
    assert re.fullmatch(r"No workout: .* \(a.fit, b.fit\)", others)
    assert tally.startswith("1 of 1 workout counted.")


def test_a_terminal_gets_the_newest_page_and_a_pipe_everything(run, on_screen):
    def starts(lines):
        return [line[:16] for line in lines if line.startswith("2025")]

    everything, first = starts(run("sessions", SEASON).stdout.splitlines()), on_screen("sessions", SEASON)
    assert starts(first) == everything[-50:]
    assert "Page 1 of 2: --page 2 shows older ones, and --all shows every one." in first
    assert starts(on_screen("sessions", SEASON, "--page", 2)) == everything[:-50]


def test_the_trend_fits(on_screen):
    assert max(map(len, on_screen("trend", SEASON))) <= 80


def test_an_explanation_fits(on_screen):
    lines = on_screen("explain", "2025-03-14", SEASON)
    assert max(len(line) for line in lines if str(SEASON) not in line) <= 80
    assert "of the weight in that day's trend." in " ".join(" ".join(lines).split())


def test_estimates_fit_with_their_flags_and_errors(on_screen, tmp_path):
    (table := tmp_path / "tests.csv").write_text("id,sex,age,weight_kg,power_w,hr\nB,f,41,61,150,140\nC,f,35,58,,")
    lines = on_screen("predict", table, "--model", "swain")
    assert max(map(len, lines)) <= 80
    assert all(text in " ".join(" ".join(lines).split()) for text in ("is taken as 60", "needs an exercise stage"))


@pytest.mark.parametrize("group", [[], ["models"], ["monitor"]])
def test_help_cuts_no_line_short(on_screen, group):
    lines = on_screen(*group, "--help")
    assert [line for line in lines[lines.index("Commands:") :] if line.endswith("...")] == []
