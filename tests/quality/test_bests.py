import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wearable_vo2.method.filters import MinuteRules
from wearable_vo2.method.races import EffortRules
from wearable_vo2.quality.bests import DISTANCES_M, DURATIONS_S, WHOLE_RUN, best_efforts, effort_table
from wearable_vo2.quality.timeline import recorded_seconds, resample
from wearable_vo2.workout import Workout


def by_second(*legs):
    """Each leg is its seconds and its value."""
    return np.concatenate([[legs[0][1]], *(np.full(seconds, value, float) for seconds, value in legs)])


def run(*legs, **fields):
    speed_mps = by_second(*legs)
    time_s = np.arange(float(len(speed_mps)))
    return Workout(**{"sport": "running", "start_unix_s": 0, "time_s": time_s, "speed_mps": speed_mps} | fields)


def ride(*legs, **fields):
    return run(*((seconds, 8) for seconds, _ in legs), sport="cycling", power_w=by_second(*legs), **fields)


def packed(workout):
    with np.errstate(all="ignore"):
        return best_efforts(workout, resample(workout, recorded_seconds(workout)), MinuteRules(), EffortRules())


def efforts(workout):
    rungs = DURATIONS_S if workout.sport == "cycling" else DISTANCES_M
    table, _ = effort_table([packed(workout)])
    return {"whole" if effort["rung"] == WHOLE_RUN else rungs[effort["rung"]]: effort for effort in table}


def test_a_race_is_found_between_its_warm_up_and_cool_down():
    pulse = by_second((600, 130), (1250, 180), (600, 140))
    race = efforts(run((600, 2.5), (1250, 4), (600, 2.5), hr_bpm=pulse))[5000]
    assert (race["start_s"], race["time_s"], race["work"], race["hr_bpm"]) == pytest.approx((600, 1250, 4, 180))


def test_a_race_of_any_length_is_found_between_two_stops():
    table, _ = effort_table([packed(run((600, 2.5), (300, 0), (1600, 4), (120, 0), (600, 2.5)))])
    race = max(table[table["rung"] == WHOLE_RUN], key=lambda effort: effort["work"])
    assert (race["start_s"], race["time_s"], race["work"]) == pytest.approx((900, 1600, 4))


def test_the_whole_run_leaves_out_the_wait_at_either_end():
    whole = efforts(run((120, 0), (1500, 4), (60, 0)))["whole"]
    assert (whole["start_s"], whole["time_s"], whole["work"]) == pytest.approx((120, 1500, 4))


@pytest.mark.parametrize("speed_in_pause_mps", [0, 5])
def test_a_pause_counts_against_an_effort_and_what_is_covered_in_it_does_not_count(speed_in_pause_mps):
    found = efforts(run((400, 4), (120, speed_in_pause_mps), (400, 4), pauses_s=((400, 520),)))
    assert found[1000]["time_s"] == pytest.approx(250)
    assert found[3000]["time_s"] == pytest.approx(750 + 120)


def test_an_effort_after_a_long_stop_knows_its_start():
    workout = run((600, 3), (252, 4))
    workout.time_s[601:] += 3600
    assert efforts(workout)[1000]["start_s"] == pytest.approx(4200, abs=10)


@pytest.mark.parametrize("jump_mps", [7, 40, 1e5])
def test_a_gps_jump_gains_nothing(jump_mps):
    found = efforts(run((900, 3), (10, jump_mps), (900, 3)))
    assert [found[distance_m]["work"] for distance_m in (1000, 5000)] == pytest.approx([3, 3])


def test_the_drive_home_is_no_part_of_the_run():
    found = efforts(run((1800, 3), (300, 14)))
    assert found[1000]["work"] == pytest.approx(3)
    assert 8000 not in found


def test_speed_without_strides_is_on_wheels():
    assert efforts(run((1800, 6), cadence_rpm=by_second((1800, 0)))) == {}
    assert efforts(run((1800, 6), cadence_rpm=by_second((1800, 95))))[5000]["work"] == pytest.approx(6)


def test_hard_intervals_are_no_jumps():
    assert efforts(run((900, 3), (175, 5.8), (900, 3)))[1000]["work"] == pytest.approx(5.8)


def test_a_descent_gives_way_to_the_best_stretch_on_the_level():
    altitude_m = 500 + by_second((400, -0.25), (900, 0)).cumsum()
    found = efforts(run((400, 5), (300, 3), (300, 4), (300, 3), altitude_m=altitude_m))
    assert found[1000]["work"] == pytest.approx(4)
    assert "whole" not in found


def test_power_is_the_best_mean_of_each_duration_without_spikes():
    found = efforts(ride((600, 150), (300, 300), (300, 150), (5, 2500), (600, 150)))
    assert [found[seconds]["work"] for seconds in (60, 300, 600)] == pytest.approx([300, 300, 225])
    assert 3600 not in found


@pytest.mark.parametrize(
    "workout",
    [
        run((1800, 4), indoor=True),
        run((1800, 2), sport="walking"),
        run((1800, 0)),
        run((1800, 9)),
        ride((1800, 200), estimated_power=True),
        ride((1800, 200), assisted=True),
        ride((1800, 0)),
    ],
)
def test_some_workouts_hold_no_effort(workout):
    assert packed(workout) == b""


def test_a_history_is_one_table():
    table, workouts = effort_table([packed(run((400, 3))), b"", packed(ride((130, 200)))])
    assert workouts.tolist() == [0, 0, 2, 2]
    assert table["work"].tolist() == pytest.approx([3, 3, 200, 200])


@settings(max_examples=40, derandomize=True)
@given(st.lists(st.tuples(st.integers(1, 400), st.floats(0, 6) | st.floats()), min_size=1, max_size=6))
def test_whatever_a_file_holds_no_effort_is_faster_than_a_runner(legs):
    for effort in efforts(run(*legs)).values():
        assert 0 < effort["work"] <= EffortRules().fastest_mps * 1.05
