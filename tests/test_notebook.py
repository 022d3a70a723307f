"""The Python API as a notebook uses it."""

import io
from datetime import date

import pandas as pd
import pytest
from click.testing import CliRunner

from tests.plain_athlete import analysis_of, day, run, steady_runs
from wearable_vo2 import InputError, analyse
from wearable_vo2.cli import main
from wearable_vo2.facts import Facts
from wearable_vo2.readers import read
from wearable_vo2.settings import LabTest


def csv_of(*arguments):
    return pd.read_csv(io.StringIO(CliRunner().invoke(main, [*map(str, arguments), "--format", "csv"]).stdout))


def test_the_frames_are_the_commands_tables(season_folder):
    analysis = analyse(season_folder)
    trend, sessions = csv_of("trend", season_folder), csv_of("sessions", season_folder)
    pd.testing.assert_frame_equal(analysis.trend_frame().astype({"date": str}), trend, check_dtype=False)
    frame = analysis.sessions_frame()
    assert list(frame)[: sessions.shape[1]] == list(sessions)
    assert frame.vo2max.equals(sessions.vo2max)
    assert frame.start.dt.strftime("%Y-%m-%dT%H:%M").tolist() == sessions.start.str[:16].tolist()


def test_minutes_carry_their_reason_and_their_session():
    minutes = analysis_of([run(0, minutes=10), run(1, minutes=10, indoor=True)]).minutes_frame()
    assert minutes.reason.tolist() == ["warm-up"] * 3 + [""] * 7 + ["warm-up"] * 3 + ["treadmill run"] * 7
    assert minutes.groupby("session").kept.sum().tolist() == [7, 0]
    assert minutes.speed_kmh[5] == pytest.approx(10.8)


def test_workouts_give_what_their_files_give(season_folder):
    workouts = [workout for file in sorted(season_folder.iterdir()) for workout in read(file).workouts]
    stated = {"sex": "female", "age_years": 34, "weight_kg": 61, "height_cm": 168, "hr_max_bpm": 188, "hr_rest_bpm": 54}
    assert analyse(workouts, **stated).trends == analyse(season_folder, **stated).trends


@pytest.mark.parametrize("until", ["2025-04-10", "10 April 2025", pd.Timestamp("2025-04-10 08:00"), date(2025, 4, 10)])
def test_until_is_the_result_as_it_was(season_folder, until):
    earlier = [file for file in season_folder.iterdir() if file.name < "2025-04-11"]
    assert analyse(season_folder, until=until).trends == analyse(earlier).trends


def test_later_facts_and_tests_do_not_exist_until_then():
    later = {"in_files": [Facts(day(70), hr_rest_bpm=40)], "lab_tests": (LabTest(day(70), "running", 70),)}
    known, unknown = (
        analysis_of(steady_runs(), **facts).revised(until=day(60), hr_rest_bpm=None) for facts in (later, {})
    )
    assert known.trends == unknown.trends


def test_since_only_hides_rows():
    whole = analysis_of(steady_runs())
    recent = whole.revised(since=day(80))
    assert recent.trends["running"] == whole.trends["running"][80:]
    assert len(recent.sessions_frame()) == 3
    assert recent.changes("running") == whole.changes("running")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"until": day(-1)}, "no workout on or before 2023-12-31"),
        ({"since": day(9), "until": day(8)}, "comes after the last"),
        ({"until": "3/4/2024"}, "could be"),
    ],
)
def test_impossible_dates_are_named(changes, cause):
    with pytest.raises(InputError, match=cause):
        analysis_of(steady_runs(10)).revised(**changes)


def test_an_analysis_shows_itself_briefly_and_lists_the_sports():
    analysis = analysis_of(steady_runs())
    assert (
        repr(analysis)
        == f"<Analysis: running {analysis.latest('running').value:.1f} on {day(84)}; 43 of 43 sessions count>"
    )
    assert analysis.latest("cycling") is None
    with pytest.raises(InputError, match="running, cycling, walking"):
        analysis.latest("run")
    assert any(analysis.latest("running").vo2max in trace.y for trace in analysis.plot().data if trace.y is not None)
