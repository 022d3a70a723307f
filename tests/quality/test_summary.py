from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests.plain_athlete import ride, run
from wearable_vo2.quality.reasons import Drop
from wearable_vo2.quality.summary import summarise
from wearable_vo2.quality.work import grade_factor
from wearable_vo2.workout import Workout

RUN = run(0, minutes=30)
MINUTE = RUN.time_s / 60


def during(first, last, value, otherwise):
    return np.where((first <= MINUTE) & (last > MINUTE), value, otherwise)


def at_speed(speed_mps, **fields):
    return replace(RUN, speed_mps=speed_mps, distance_m=speed_mps.cumsum() - speed_mps[0], **fields)


def minutes_dropped(workout, reason):
    segments = summarise(workout).segments
    return (segments["start_s"][segments["drop"] == reason] // 60).astype(int).tolist()


def test_a_steady_run_keeps_all_but_its_warm_up():
    summary = summarise(RUN)
    assert summary.segments["drop"].tolist() == [Drop.WARM_UP] * 3 + [Drop.KEPT] * 27
    assert (summary.duration_s, summary.distance_m) == (1800, 5400)
    assert summary.mean_hr_bpm == pytest.approx(150, abs=0.01)
    assert summary.segments["work"][10] == pytest.approx(3)


def test_means_are_by_time_not_by_sample():
    time_s = np.r_[0:600:1.0, 600:1201:10.0]
    summary = summarise(
        Workout(sport="running", start_unix_s=0, time_s=time_s, hr_bpm=np.where(time_s <= 600, 120.0, 160))
    )
    assert summary.mean_hr_bpm == pytest.approx(140)


def test_sparse_recording_gives_the_same_minutes():
    every_seventh = {name: getattr(RUN, name)[::7] for name in ("time_s", "hr_bpm", "speed_mps", "distance_m")}
    sparse, dense = summarise(replace(RUN, **every_seventh)).segments, summarise(RUN).segments
    assert sparse["drop"][:29].tolist() == dense["drop"][:29].tolist()
    assert sparse["hr_bpm"][:29] == pytest.approx(dense["hr_bpm"][:29], abs=0.2)


def test_a_pause_is_neither_time_nor_minutes_and_its_aftermath_is_dropped():
    paused = replace(RUN, time_s=RUN.time_s + 3600 * (MINUTE > 10), pauses_s=((600, 4200),))
    summary = summarise(paused)
    assert (summary.duration_s, summary.elapsed_s) == (1800, 5400)
    assert len(summary.segments) == 30
    assert minutes_dropped(paused, Drop.STOP) == [70, 71]


def test_the_minute_in_which_a_long_pause_ends_starts_just_before_that():
    paused = replace(RUN, time_s=RUN.time_s + 86400 * (RUN.time_s > 630))
    starts_s = summarise(paused).segments["start_s"]
    assert 86400 + 630 - starts_s[starts_s > 630][0] == pytest.approx(30, abs=1)


@pytest.mark.parametrize(
    ("workout", "reason", "minutes"),
    [
        (at_speed(during(10, 12, 0, 3.0)), Drop.STOP, [10, 11, 12]),
        (at_speed(during(10.2, 10.3, 40, 3.0)), Drop.GPS_JUMP, [10]),
        (at_speed(during(10, 15, 1.6, 3.0)), Drop.WALKING, [11, 12, 13, 14]),
        (replace(RUN, cadence_rpm=during(10, 15, 55, 85.0)), Drop.WALKING, [11, 12, 13, 14, 15]),
        (replace(RUN, cadence_rpm=during(10, 15, 0, 85.0)), Drop.WALKING, []),
        (replace(RUN, altitude_m=during(10, 15, 0.6, 0).cumsum()), Drop.STEEP, [11, 12, 13, 14]),
        (replace(RUN, hr_bpm=during(10.1, 12, np.nan, RUN.hr_bpm)), Drop.NO_HEART_RATE, [10, 11]),
        (replace(RUN, hr_bpm=np.where(RUN.time_s % 60 > 40, np.nan, RUN.hr_bpm)), Drop.NO_HEART_RATE, []),
        (replace(RUN, hr_bpm=during(10, 14, 150, RUN.hr_bpm)), Drop.FROZEN, [10, 11, 12, 13]),
        (replace(RUN, hr_bpm=during(10, 12, 150, RUN.hr_bpm)), Drop.FROZEN, []),
        (
            replace(RUN, hr_bpm=during(24, 31, RUN.hr_bpm + 18.5, RUN.hr_bpm), cadence_rpm=0 * MINUTE + 85),
            Drop.CADENCE_LOCK,
            [*range(24, 30)],
        ),
        (replace(RUN, distance_m=during(10, 12, np.nan, RUN.distance_m), speed_mps=None), Drop.NO_WORK, [10, 11]),
        (replace(ride(0, 30), power_w=during(10.5, 10.52, 30000, 200.0)), Drop.POWER_SPIKE, [10]),
        (replace(ride(0, 30), power_w=during(10, 14, 0, 200.0)), Drop.COASTING, [10, 11, 12, 13, 14]),
    ],
)
def test_each_fault_drops_its_minutes_under_its_name(workout, reason, minutes):
    assert [minute for minute in minutes_dropped(workout, reason) if minute < 30] == minutes


def test_distance_drawn_straight_between_laps_gives_way_to_recorded_speed():
    converted = replace(RUN, speed_mps=during(0, 15, 2.5, 3.5))
    assert summarise(converted).segments["speed_mps"][[5, 25]] == pytest.approx([2.5, 3.5])


@pytest.mark.parametrize("seconds", [1, 20, 45])
def test_noisy_altitude_on_a_flat_jog_is_not_hills(seconds):
    knots_s = np.arange(0, 1900, seconds)
    altitude_m = np.interp(RUN.time_s, knots_s, np.random.default_rng(0).normal(100, 20, len(knots_s)))
    noisy = summarise(replace(RUN, altitude_m=altitude_m)).segments
    assert noisy["drop"][3:].tolist() == [Drop.KEPT] * 27
    assert abs(noisy["grade"]).mean() < 0.03


def test_short_real_hills_are_told_by_the_pace():
    grade = 0.08 * np.sin(2 * np.pi * RUN.time_s / 140)
    speed_mps = 3 - 6 * grade
    hilly = summarise(at_speed(speed_mps, altitude_m=(grade * speed_mps).cumsum())).segments
    assert hilly["grade"].max() > 0.045


@pytest.mark.parametrize(("sport", "lag_s"), [("running", 35), ("cycling", 70)])
def test_work_is_lagged_as_the_heart_lags(sport, lag_s):
    step = during(10, 31, 1.0, 0.0)
    work = summarise(at_speed(3 + step, sport=sport, power_w=200 + 100 * step)).segments["work"]
    reached = (work[10:12] - work[9]) / (work[25] - work[9])
    by_hand = [1 - lag_s / 60 * (np.exp(-first_s / lag_s) - np.exp(-(first_s + 60) / lag_s)) for first_s in (0, 60)]
    assert reached == pytest.approx(by_hand, abs=0.05)  # in steps of 5 s


def test_minettis_worked_examples():
    assert 3.6 * grade_factor(np.array([0.1, -0.1])) == pytest.approx([5.968, 2.152], abs=0.001)


@pytest.mark.parametrize(
    ("hr_bpm", "peak_bpm"),
    [
        (np.linspace(150, 190, len(MINUTE)), 189.6),
        (during(29.99, 31, 165, RUN.hr_bpm), 151.7),
        (during(20, 20.1, 220, RUN.hr_bpm), None),
        (during(0, 10, RUN.hr_bpm + 45, RUN.hr_bpm), 151.7),
    ],
    ids=["a hard finish", "a high last sample", "a spike", "a dry strap"],
)
def test_only_a_clean_sustained_heart_rate_is_a_peak(hr_bpm, peak_bpm):
    assert summarise(replace(RUN, hr_bpm=hr_bpm)).peak_hr_bpm == (peak_bpm and pytest.approx(peak_bpm, abs=0.6))


def test_a_wrist_thermometer_is_discounted_and_the_weather_wins():
    warm = 0 * MINUTE + 27
    assert summarise(replace(RUN, temperature_c=warm)).temperature_c == pytest.approx(19.7, abs=0.1)
    assert summarise(replace(ride(0, 30), temperature_c=warm)).temperature_c == pytest.approx(27)
    assert summarise(replace(RUN, temperature_c=warm, air_temperature_c=12)).temperature_c == 12


@pytest.mark.filterwarnings("error")
@given(st.data(), st.sampled_from(["running", "cycling"]), st.integers(1, 80))
def test_any_samples_give_a_summary_whose_kept_minutes_are_whole(data, sport, count):
    gaps_s = data.draw(arrays(float, count, elements=st.floats(0.1, 30) | st.just(90_000)))
    channel = st.none() | arrays(float, count, elements=st.floats(0, 5000) | st.just(np.nan))
    names = ["hr_bpm", "speed_mps", "distance_m", "altitude_m", "cadence_rpm", "power_w", "temperature_c"]
    channels = {name: data.draw(channel) for name in names}
    summary = summarise(Workout(sport=sport, start_unix_s=0, time_s=gaps_s.cumsum() - gaps_s[0], **channels))
    kept = summary.segments[summary.segments["drop"] == Drop.KEPT]
    assert summary.duration_s <= summary.elapsed_s + 1e-6
    assert np.isfinite([kept[name] for name in ("hr_bpm", "work", "climb", "unsteadiness")]).all()
    assert (kept["work"] > 0).all()
