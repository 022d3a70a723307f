"""Sensors, seasons and effort move a session's index, and must not move the trend."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.conftest import CHECKOUT
from tests.plain_athlete import analysis_of, day, ride, run
from wearable_vo2 import Method
from wearable_vo2.settings import DatedSensorChange

OLD, NEW = {"watch": "Old", "watch_id": "1", "hr_sensor": "wrist"}, {"watch": "New", "watch_id": "2"}
LUCK = np.exp(np.random.default_rng(0).normal(0, 0.02, 400))


def runs(first, last, reads=1.0, every=2, **fields):
    return [run(number, 20, 3 * reads * LUCK[number], **fields) for number in range(first, last, every)]


def moved(analysis, sport="running"):
    """From day 84 to the last."""
    return analysis.latest(sport).value / analysis.trends[sport][84].value - 1


@pytest.fixture
def scenarios(monkeypatch):
    monkeypatch.syspath_prepend(CHECKOUT / "scripts")
    from fitting import scenarios

    return scenarios


@pytest.mark.parametrize(("position", "most_pct"), [(0, 1.5), (1, 1.5), (2, 2.5), (3, 2.5)])
def test_constant_fitness_gives_a_flat_trend_and_a_real_gain_is_found(scenarios, position, most_pct):
    season = list(scenarios.SCENARIOS.values())[position]
    constant, fitter = scenarios.Trial.of(season, seed=1), scenarios.Trial.of(season, scenarios.GAIN, seed=1)
    assert constant.furthest_pct() < most_pct < constant.furthest_pct(Method(without=("heat", "sensor")))
    assert fitter.gain_pct() == pytest.approx(5, abs=2)


@settings(max_examples=12, deadline=None)
@given(st.floats(0.85, 1.25))
def test_a_new_watch_is_no_change_of_fitness_and_does_not_rewrite_the_level(reads):
    before = runs(0, 86, **OLD)
    analysis = analysis_of(before + runs(86, 128, reads, **NEW))
    assert abs(moved(analysis)) < 0.025
    assert analysis.changes("running")["6 weeks"].verdict == "within noise"
    assert analysis.trends["running"][84].value == pytest.approx(analysis_of(before).latest("running").value, rel=0.01)
    (change,) = analysis.sensor_changes
    assert (change.day, change.words) == (day(86), "a new watch (New)")
    assert abs(change.reads - (reads - 1)) < change.margin


def test_the_doubt_about_a_watch_enters_only_changes_that_span_it():
    def noise(period, **later):
        return analysis_of(runs(0, 200, **OLD) + runs(200, 390, **later)).changes("running")[period].noise

    assert noise("1 year", **NEW) > 1.4 * noise("1 year", **OLD)
    assert noise("6 weeks", **NEW) == pytest.approx(noise("6 weeks", **OLD), rel=0.04)


def test_sensors_used_in_the_same_weeks_are_compared_directly_and_the_strap_sets_the_level():
    strap = OLD | {"hr_sensor": "strap"}
    analysis = analysis_of(runs(0, 128, every=4, **strap) + runs(2, 128, 1.08, every=4, **OLD))
    (change,) = analysis.sensor_changes
    assert (change.words, change.reads) == ("the wrist sensor", pytest.approx(0.08, abs=0.012))
    assert analysis.latest("running").value / analysis_of(runs(0, 128, **strap)).latest("running").value < 1.025


@pytest.mark.parametrize("named", [{}, {"watch": "Old"}], ids=["no name", "no serial number"])
def test_the_same_watch_in_another_format_has_no_offset_and_hides_no_gain(named):
    def gaining(**fields):
        later = [
            run(number, 20, 3 * LUCK[number] * (1 + (number - 86) / 840), **fields) for number in range(86, 170, 2)
        ]
        return analysis_of(runs(0, 86, **OLD) + later)

    assert gaining(**named).sensor_changes == []
    assert moved(gaining(**named)) == pytest.approx(moved(gaining(**OLD)), abs=0.007)


@pytest.mark.parametrize(
    ("before", "after"),
    [({}, NEW), (NEW, NEW | {"hr_sensor": "strap"})],
    ids=["files that named no watch", "a watch that named no sensor"],
)
def test_a_large_step_is_taken_out_though_the_earlier_files_say_little(before, after):
    analysis = analysis_of(runs(0, 86, **before) + runs(86, 128, 1.12, **after))
    assert abs(moved(analysis)) < 0.04
    assert [change.day for change in analysis.sensor_changes] == [day(86)]


def test_an_app_that_makes_up_a_serial_number_for_each_file_is_one_sensor():
    made_up = [replace(each, watch_id=str(at)) for at, each in enumerate(runs(0, 128, **OLD))]
    assert analysis_of(made_up).trends == analysis_of(runs(0, 128, **OLD)).trends


def test_the_profile_can_date_a_change_that_the_files_do_not_show():
    workouts = runs(0, 86) + runs(86, 128, 1.12)
    assert moved(analysis_of(workouts)) > 0.1
    assert abs(moved(analysis_of(workouts, sensor_changes=(DatedSensorChange(day(85)),)))) < 0.02


def test_a_trainer_that_does_not_name_itself_is_known_by_being_indoors():
    rides = [ride(at, 20, 200 * LUCK[at] * (0.91 if at > 84 else 1), indoor=at > 84) for at in range(0, 128, 2)]
    assert abs(moved(analysis_of(rides), "cycling")) < 0.025


def test_a_cyclist_whose_easy_rides_read_high_gets_a_slope_of_their_own():
    rides = [
        ride(at, 20, (170, 240)[at % 4 // 2], hr_bpm=((126, 128), (166, 168))[at % 4 // 2]) for at in range(0, 128, 2)
    ]
    plain, learnt = (analysis_of(rides, method=Method(without=off)).sessions for off in ("effort", ()))
    assert plain[30].vo2max / plain[31].vo2max > 1.1
    assert learnt[30].vo2max == pytest.approx(learnt[31].vo2max, rel=0.04)
