import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from wearable_vo2.errors import UnreadableError
from wearable_vo2.quality.summary import summarise
from wearable_vo2.readers.samples import Samples, build_workout, joined
from wearable_vo2.readers.sports import Activity

T0, DAY_S, NAN = 1.7e9, 86_400, np.nan
M_PER_DEGREE = 111_319.5  # along the equator


def samples(seconds, **channels):
    return Samples(T0 + np.array(seconds, float), {name: np.array(own, float) for name, own in channels.items()})


def run(seconds, **channels):
    return build_workout(samples(seconds, **channels), Activity("running"))


def test_sensors_with_their_own_times_are_merged_in_order():
    parts = [samples([2, 0, NAN], hr_bpm=[142, 140, 99]), samples([1, 2], power_w=[201, 202])]
    workout = build_workout(joined(parts), Activity())
    assert workout.time_s.tolist() == [0, 1, 2]
    assert_array_equal(workout.hr_bpm, [140, NAN, 142])
    assert_array_equal(workout.power_w, [NAN, 201, 202])


def test_impossible_values_are_gaps_and_an_absent_sensor_is_no_channel():
    workout = run(range(3), hr_bpm=[0, 150, 255], power_w=[0, 0, 0], altitude_m=[-500] * 3)
    assert_array_equal(workout.hr_bpm, [NAN, 150, NAN])
    assert workout.power_w is workout.altitude_m is None


@pytest.mark.parametrize(("sport", "expected"), [("running", [0, 85, 86]), ("cycling", [0, 170, 172])])
def test_a_runners_steps_become_strides(sport, expected):
    assert build_workout(samples(range(3), cadence_rpm=[0, 170, 172]), Activity(sport)).cadence_rpm.tolist() == expected


@pytest.mark.parametrize(
    ("odometer", "expected"),
    [([50, 60, 70, 80], [0, 10, 20, 30]), ([0, 10, 0, 30], [0, 10, NAN, 30]), ([0, 10, 1, 11], [0, 10, 10, 20])],
)
def test_distance_starts_at_zero_and_never_falls(odometer, expected):
    assert_array_equal(run(range(4), distance_m=odometer).distance_m, expected)


def test_jitter_does_not_lengthen_a_track():
    east_m, north_m = np.random.default_rng(0).normal(0, 0.7, (2, 1001))
    east_m += 3 * np.arange(1001)
    workout = run(range(1001), latitude_deg=north_m / M_PER_DEGREE, longitude_deg=east_m / M_PER_DEGREE)
    assert np.hypot(np.diff(east_m), np.diff(north_m)).sum() > 3150
    assert workout.distance_m[-1] == pytest.approx(3000, rel=0.005)


@pytest.mark.parametrize(
    "wild",
    [[0, 1, 2], [300], [598, 599, 600], np.arange(601) % 30 < 4, slice(0, 200)],
    ids=["first", "one", "last", "again and again", "stuck for minutes"],
)
def test_wild_positions_change_no_pace(wild):
    seconds = np.arange(601)
    latitude_deg, longitude_deg = np.full(601, 0.01), 3 * seconds / M_PER_DEGREE
    latitude_deg[wild], longitude_deg[wild] = 2.6, 1
    distance_m = run(seconds, latitude_deg=latitude_deg, longitude_deg=longitude_deg).distance_m
    assert distance_m[590] - distance_m[220] == pytest.approx(3 * 370)
    assert np.nanmax(distance_m) <= 1800.01


def test_an_odometer_that_followed_wild_positions_gains_nothing_by_them():
    odometer = samples(range(4), distance_m=[0, 3, 290_000, 290_003])
    workout = build_workout(odometer, Activity("running"), total_distance_m=290_003)
    assert (workout.distance_m.tolist(), workout.total_distance_m) == ([0, 3, 3, 6], None)


def test_a_track_may_cross_the_date_line_and_lose_its_fix():
    workout = run([0, 30, 60], latitude_deg=[60, 0, 60], longitude_deg=[179.999, 0, -179.999])
    assert workout.distance_m[-1] == pytest.approx(111.6, abs=0.1)


@pytest.mark.parametrize(("speed", "expected_m"), [(3.06, 306), (10.8, 300)])
def test_recorded_speed_gives_the_distance_unless_its_unit_is_wrong(speed, expected_m):
    track = {"latitude_deg": np.zeros(101) + 1e-9, "longitude_deg": 3 * np.arange(101) / M_PER_DEGREE}
    assert run(range(101), speed_mps=[speed] * 101, **track).distance_m[-1] == pytest.approx(expected_m)


@pytest.mark.parametrize(("total_m", "expected_mps"), [(3600, [2.5, 3.5]), (4800, [4, 4])])
def test_a_track_gives_the_pace_where_the_odometer_is_a_straight_line_of_its_length(total_m, expected_mps):
    seconds = np.arange(1201)
    track = {
        "latitude_deg": 0 * seconds + 0.01,
        "longitude_deg": np.interp(seconds, [0, 600, 1200], [0, 1500, 3600]) / M_PER_DEGREE + 1,
    }
    minutes = summarise(run(seconds, distance_m=seconds * total_m / 1200, **track)).segments
    assert minutes["speed_mps"][[5, 15]] == pytest.approx(expected_mps, rel=0.01)


def test_a_stray_time_is_dropped_and_a_workout_of_months_refused():
    workout = run([-900 * DAY_S, *range(100), 3 * DAY_S])
    assert (workout.start_unix_s, len(workout.time_s)) == (T0, 100)
    with pytest.raises(UnreadableError, match="limit of 40 days"):
        run(np.arange(0, 41 * DAY_S, 3600))


def test_pauses_are_clipped_and_do_not_overlap():
    pauses = [(T0 + 8, T0 + 99), (T0 - 5, T0 + 2), (T0 + 1, T0 + 3), (T0 + 6, T0 + 5)]
    assert build_workout(samples([0, 10]), Activity(), pauses_unix_s=pauses).pauses_s == ((0, 2), (2, 3), (8, 10))


@given(st.lists(st.tuples(st.integers(-50, 50) | st.just(NAN), st.floats(), st.floats(-1, 999)), max_size=20))
def test_whatever_comes_in_a_workout_keeps_its_promises(rows):
    seconds, junk, odometer = np.array(rows, float).reshape(-1, 3).T
    workout = run(seconds, hr_bpm=junk, speed_mps=junk, distance_m=odometer)
    assert (workout is None) == np.isnan(seconds).all()
    if workout:
        assert workout.time_s[0] == 0
        assert (np.diff(workout.time_s) > 0).all()
    if workout and workout.distance_m is not None:
        known_m = workout.distance_m[~np.isnan(workout.distance_m)]
        assert known_m[0] == 0
        assert (np.diff(known_m) >= 0).all()
