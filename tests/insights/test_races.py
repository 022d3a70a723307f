from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.plain_athlete import analysis_of, day, ride, run, steady_runs
from wearable_vo2.errors import InputError
from wearable_vo2.facts import Facts
from wearable_vo2.insights import daniels
from wearable_vo2.insights.races import Basis, race_times, training_zones
from wearable_vo2.settings import ExcludedDays, Race

TEN_KM_IN_40 = {"minutes": 40, "speed_mps": 10000 / 2400, "hr_bpm": (176, 182)}


def ten_km(workouts, **settings):
    [time] = race_times(analysis_of(workouts, **settings), 10000)
    return time


def with_strides(workout):
    return replace(workout, cadence_rpm=np.full(len(workout.time_s), 85.0))


def test_daniels_worked_example():
    assert daniels.vdot(10000, 2400) == pytest.approx(51.94, abs=0.01)


@given(st.floats(1500, 50000), st.floats(20, 85))
def test_a_race_time_gives_back_its_vdot(distance_m, vdot):
    assert daniels.vdot(distance_m, daniels.race_time_s(distance_m, vdot)) == pytest.approx(vdot, rel=1e-4)


@pytest.mark.parametrize("hr_bpm", [(176, 182), (138, 144), None])
def test_last_weeks_race_sets_the_times_whatever_the_sensor_read(hr_bpm):
    race = run(77, minutes=24.75, speed_mps=8000 / 1485, hr_bpm=hr_bpm)
    [time] = race_times(analysis_of([*steady_runs(speed_mps=4.2), race]), "5km")
    assert time.time_s == pytest.approx(15 * 60 + 5, abs=12)
    assert (time.basis, time.rests_on.day) == (Basis.EFFORT, day(77))


def test_it_needs_no_heart_rate_sex_or_age():
    analysis = analysis_of([*steady_runs(hr_bpm=None), run(83, **TEN_KM_IN_40 | {"hr_bpm": None})], Facts())
    assert race_times(analysis, "10k")[0].time_s == pytest.approx(2400, rel=0.005)
    assert training_zones(analysis)[0].lowest_bpm is None


def test_an_effort_short_of_all_out_leaves_something_in_hand():
    all_out, tempo = (ten_km([run(0, **TEN_KM_IN_40 | {"hr_bpm": pulse})]) for pulse in ((176, 182), (160, 164)))
    assert all_out.time_s == pytest.approx(2400, abs=2)
    assert 0.94 < tempo.time_s / 2400 < 0.97


def test_a_low_pulse_adds_nothing_to_an_effort_that_beats_the_trend():
    """Among brisk runs, so that pace does not show it to be a race."""
    brisk = steady_runs(speed_mps=3.8, hr_bpm=(171, 175))
    time = ten_km([*brisk, run(83, **TEN_KM_IN_40 | {"hr_bpm": (160, 164)})])
    assert time.time_s == pytest.approx(2400, abs=5)


def test_a_gain_in_the_trend_is_not_carried_past_a_race_that_showed_none():
    fitter = [run(number, hr_bpm=(138, 142)) for number in range(86, 170, 2)]
    before = [*steady_runs(), run(83, **TEN_KM_IN_40), *fitter]
    assert ten_km(before).time_s < 2350
    assert ten_km([*before, run(169, **TEN_KM_IN_40)]).time_s == pytest.approx(2400, abs=5)


def test_a_race_recorded_without_cadence_is_no_ride():
    assert ten_km([*map(with_strides, steady_runs()), run(83, **TEN_KM_IN_40)]).rests_on.day == day(83)


def test_an_entered_race_fades_over_a_break_and_says_less_of_other_distances():
    analysis = analysis_of([run(0, hr_bpm=None), run(300, hr_bpm=None)], races=(Race(day(0), 10000, 2400),))
    assert race_times(analysis, "10k")[0].time_s == pytest.approx(2400 * 1.047, rel=0.005)
    fresh = analysis_of(steady_runs(minutes=170), races=(Race(day(84), 10000, 2400),))
    widths = [time.slowest_s / time.time_s - 1 for time in race_times(fresh, ["10k", "marathon"])]
    assert widths == pytest.approx([0.043, 0.066], abs=0.002)


def test_with_no_hard_effort_the_trend_stands_in():
    analysis = analysis_of(steady_runs(hr_bpm=(128, 132)))
    [time] = race_times(analysis, 5000)
    assert time.basis is Basis.TREND
    assert daniels.vdot(5000, time.time_s) == pytest.approx(0.82 * analysis.latest("running").value, rel=0.001)


def test_an_effort_is_carried_by_half_of_the_trends_change():
    before = [*steady_runs(), run(83, **TEN_KM_IN_40)]
    same, slower = ([run(number, speed_mps=speed) for number in range(86, 140, 2)] for speed in (3.0, 2.7))
    ratio = [daniels.vdot(10000, ten_km(before + later).time_s) for later in (slower, same)]
    assert ratio[0] / ratio[1] == pytest.approx(0.9**0.5, abs=0.015)


def test_months_without_running_slow_the_time_and_widen_the_range():
    race = run(0, **TEN_KM_IN_40)
    kept_up, idle = (ten_km([race, *(run(n, hr_bpm=None) for n in range(first, 301, 10))]) for first in (10, 300))
    assert idle.time_s / kept_up.time_s == pytest.approx(1.04, abs=0.005)
    assert idle.slowest_s / idle.time_s > 1.09 > 1.07 > kept_up.slowest_s / kept_up.time_s


def test_an_effort_over_a_year_old_gives_way():
    assert ten_km([run(0, **TEN_KM_IN_40), run(400, hr_bpm=None)]).rests_on.day == day(400)


def test_a_ride_saved_as_a_run_and_an_excluded_run_are_no_efforts():
    runs = [*map(with_strides, steady_runs()), run(41, speed_mps=4.2, hr_bpm=None)]
    runs.append(with_strides(run(43, **TEN_KM_IN_40)))
    assert ten_km(runs).rests_on.day == day(43)
    assert ten_km(runs, excluded_days=(ExcludedDays(day(43), day(43)),)).basis is Basis.TREND


@pytest.mark.parametrize("race", [Race(day(84), 10000, 2700), Race(day(84), 42195, 4 * 3600)])
def test_a_race_just_entered_is_forecast_as_it_was_run(race):
    [time] = race_times(analysis_of([*steady_runs(), run(81, **TEN_KM_IN_40)], races=(race,)), race.distance_m)
    assert (time.basis, time.rests_on) == (Basis.RACE, race)
    assert time.time_s == pytest.approx(race.time_s, rel=0.003)


def test_yesterdays_slow_race_outweighs_an_old_fast_one():
    time = ten_km(steady_runs(), races=(Race(day(-60), 10000, 2400), Race(day(83), 10000, 2880)))
    assert time.time_s == pytest.approx(2880, rel=0.025)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(-700, 100), st.floats(1800, 4500)), min_size=1, max_size=4))
def test_the_range_holds_the_race_that_it_rests_on(results):
    time = ten_km([run(0, speed_mps=2.0)], races=tuple(Race(day(number), 10000, time_s) for number, time_s in results))
    if time.basis is Basis.RACE:
        assert time.fastest_s - 1 <= time.rests_on.time_s <= time.slowest_s + 1
    assert time.fastest_s < time.time_s < time.slowest_s


def test_an_entered_ultra_says_nothing_of_road_races():
    assert ten_km([run(0, **TEN_KM_IN_40)], races=(Race(day(1), 160000, 30 * 3600),)).basis is Basis.EFFORT


def test_a_later_effort_can_beat_an_entered_race():
    time = ten_km([*steady_runs(), run(83, **TEN_KM_IN_40)], races=(Race(day(20), 10000, 2700),))
    assert time.time_s == pytest.approx(2400, rel=0.005)


def test_a_run_marked_as_a_race_is_one_unless_it_was_far_slower():
    best = run(60, **TEN_KM_IN_40)
    raced, paced = (run(83, 41, speed, hr_bpm=None, race=True) for speed in (10000 / 2460, 3.2))
    assert ten_km([*steady_runs(), best, raced])[1::3] == (pytest.approx(2460, abs=3), Basis.RACE)
    assert ten_km([*steady_runs(), best, paced]).rests_on.day == day(60)


def test_the_range_narrows_with_the_evidence():
    times = [
        ten_km(steady_runs(hr_bpm=(128, 132))),
        ten_km([*steady_runs(), run(81, **TEN_KM_IN_40)]),
        ten_km(steady_runs(), races=(Race(day(80), 10000, 2700),)),
    ]
    assert [time.slowest_s / time.time_s - 1 for time in times] == pytest.approx([0.12, 0.069, 0.043], abs=0.003)


def test_a_marathon_is_not_judged_by_its_pace_before_the_wall():
    speed_mps = np.where(np.arange(225 * 60 + 1) < 150 * 60, 3.5, 2.4)
    marathon = replace(run(0, 225, hr_bpm=(170, 174)), speed_mps=speed_mps, distance_m=speed_mps.cumsum())
    assert race_times(analysis_of([marathon]), "marathon")[0].time_s == pytest.approx(224 * 60, abs=60)


def test_only_long_races_are_slowed_by_light_training():
    five, ten, half, marathon = (time.slowing for time in race_times(analysis_of(steady_runs())))
    assert five == ten == 0 < half < marathon < 0.08
    assert race_times(analysis_of(steady_runs(minutes=170)), "marathon")[0].slowing == 0


def test_zones_agree_with_daniels_table():
    """At VDOT 50 his threshold pace is 4:15 a kilometre."""
    analysis = analysis_of([run(0)], races=(Race(day(0), 10000, 41 * 60 + 21),))
    threshold = next(zone for zone in training_zones(analysis) if zone.name == "Threshold")
    assert 1000 / threshold.fastest_mps == pytest.approx(255, abs=1)
    assert (threshold.lowest_bpm, threshold.highest_bpm) == (168, 173)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 900), st.integers(3, 90), st.floats(0.3, 8)), min_size=1, max_size=6))
def test_any_history_gives_slower_paces_for_longer_races_or_none(runs):
    times = race_times(analysis_of([run(*each) for each in runs]))
    paces = [time.time_s / time.distance_m for time in times]
    assert paces == sorted(paces)
    assert all(600 < time.fastest_s < time.time_s < time.slowest_s for time in times)


def test_a_cyclist_gets_no_race_times():
    analysis = analysis_of([ride(number) for number in range(6)])
    assert race_times(analysis) == training_zones(analysis) == []


@pytest.mark.parametrize("distance", [5, float("nan"), "100km", "far"])
def test_a_distance_that_is_no_race_is_refused(distance):
    with pytest.raises(InputError):
        race_times(analysis_of([run(0)]), distance)
