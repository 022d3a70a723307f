from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest

from tests.plain_athlete import analysis_of, day, ride, run, steady_runs
from wearable_vo2.quality.reasons import Drop, Rejection
from wearable_vo2.settings import ExcludedDays, WorkoutChoice

MINUTE = run(0).time_s / 60
DRIFTING_BPM = 146 + 7 * np.log(MINUTE.clip(2) / 12) + np.sin(4 * np.pi * MINUTE)
*RUNS, RUN = (replace(each, hr_bpm=DRIFTING_BPM) for each in [*steady_runs(), run(85)])
WANDER = 2.5 * np.sin(MINUTE * 2)


def judged(workout, **settings):
    return analysis_of([*RUNS, workout], **settings).sessions[-1]


@pytest.mark.parametrize(
    ("workout", "reason"),
    [
        (replace(RUN, indoor=True), "treadmill run"),
        (replace(RUN, sport="swimming"), "not a run, ride or walk: swimming"),
        (replace(RUN, hr_bpm=None), "no heart rate"),
        (replace(RUN, speed_mps=None, distance_m=None), "no speed or distance"),
        (run(85, minutes=6), "too short"),
        (run(85, speed_mps=14), "too fast for a run"),
        (
            replace(run(85, speed_mps=5.4), hr_bpm=DRIFTING_BPM),
            "far off your other sessions: 80% more speed for the heart rate",
        ),
        (run(85, speed_mps=1.3), "too few usable minutes: 0 of the 5 needed; mostly walking"),
        (run(85, hr_bpm=(90, 95)), "too few usable minutes: 0 of the 5 needed; mostly too easy"),
        (replace(RUN, start_unix_s=4e9), "the device's clock was not set"),
        (ride(85, power_w=None), "no power meter"),
        (ride(85, assisted=True), "e-bike ride"),
        (ride(85, estimated_power=True), "power is estimated, not metered"),
    ],
)
def test_a_workout_that_does_not_count_says_why(workout, reason):
    session = judged(workout)
    assert (session.reason, session.qualifies, session.vo2max, session.precision) == (reason, False, None, 0)


def test_an_unset_clock_does_not_stretch_the_trend():
    assert len(analysis_of([replace(RUN, start_unix_s=631_065_600), *RUNS]).trends["running"]) == 85


def test_running_power_is_not_cycling():
    analysis = analysis_of([replace(each, power_w=0 * each.time_s + 300) for each in RUNS])
    assert analysis.trends == analysis_of(RUNS).trends


@pytest.mark.parametrize(
    ("hr_bpm", "faulty", "reason"),
    [
        (RUN.hr_bpm + 35 * (MINUTE < 15), range(3, 15), Drop.HEART_RATE_JUMP),
        (RUN.hr_bpm + 35 * (MINUTE < 33), range(3, 33), Drop.HEART_RATE_JUMP),
        (RUN.hr_bpm - 35 * (MINUTE > 15), range(15, 45), Drop.HEART_RATE_JUMP),
        (np.where(MINUTE > 15, 166 + WANDER, RUN.hr_bpm), range(16, 45), Drop.CADENCE_LOCK),
    ],
    ids=["dry strap", "dry for most of the run", "reads low", "loose cadence lock"],
)
def test_the_sound_part_of_a_faulty_session_is_the_one_kept(hr_bpm, faulty, reason):
    session = judged(replace(RUN, hr_bpm=hr_bpm, cadence_rpm=0 * MINUTE + 83))
    assert set(session.drops[faulty]) == {reason}
    assert session.vo2max == pytest.approx(judged(RUN).vo2max, rel=0.01)


def test_a_pulse_that_is_merely_near_the_step_rate_is_kept():
    session = judged(replace(RUN, hr_bpm=RUN.hr_bpm + WANDER, cadence_rpm=0 * MINUTE + 75))
    assert session.kept_minutes == 42


def test_run_walk_counts_with_less_weight():
    walking = MINUTE % 5 > 4
    speed_mps = np.where(walking, 1.6, 3.0)
    session = judged(replace(RUN, speed_mps=speed_mps, distance_m=speed_mps.cumsum(), hr_bpm=RUN.hr_bpm - 10))
    assert 0 < session.precision < judged(RUN).precision


def test_a_minute_far_off_the_rest_of_its_session_is_dropped():
    speed_mps = np.where((MINUTE > 20) & (MINUTE < 25), 5.0, 3.0)  # as on a tram, with no change of pulse
    session = judged(replace(RUN, speed_mps=speed_mps, distance_m=speed_mps.cumsum()))
    assert set(session.drops[21:25]) == {Drop.OFF_LINE}
    assert session.vo2max == pytest.approx(judged(RUN).vo2max, rel=0.012)


@pytest.mark.parametrize(("hr_bpm", "counts"), [((128, 172), False), ((145, 170), True)])
def test_a_pulse_that_climbs_40_beats_at_a_steady_pace_is_a_fault(hr_bpm, counts):
    session = judged(run(85, hr_bpm=hr_bpm))
    assert (session.qualifies, session.reason.startswith("heart rate cannot be true: it climbs")) == (
        counts,
        not counts,
    )


def test_a_pulse_that_climbs_with_the_pace_is_none():
    speed_mps = np.linspace(2.4, 3.7, len(MINUTE))
    assert judged(replace(run(85, hr_bpm=(124, 178)), speed_mps=speed_mps, distance_m=speed_mps.cumsum())).qualifies


@pytest.mark.parametrize("pulses", [(180, 158, 178, 150, 176), (157, 158, 154, 156, 151)], ids=["some", "all"])
def test_a_race_with_an_easy_pulse_is_a_fault(pulses):
    races = [run(15 + 14 * at, 22, 3.8, (bpm - 2, bpm + 2)) for at, bpm in enumerate(pulses)]
    raced = [session for session in analysis_of(RUNS + races).sessions if session.summary.duration_s < 1500]
    assert [session.qualifies for session in raced] == [bpm > 170 for bpm in pulses]
    assert raced[1].reason == "heart rate cannot be true: only 158 bpm near your best speed"


def test_someone_who_only_races_is_judged_by_the_races_with_a_true_pulse():
    pulses = [178, 152, 180, 148, 176, 146, 179, 150, 177, 160, 180]
    races = [run(7 * at, 22, 3.8, (bpm - 2, bpm + 2)) for at, bpm in enumerate(pulses)]
    assert [session.qualifies for session in analysis_of(races).sessions] == [bpm > 170 for bpm in pulses]


def test_a_jogger_who_grows_fitter_has_no_faulty_pulse():
    assert all(
        each.qualifies for each in analysis_of([run(2 * at, speed_mps=2.6 + at / 80) for at in range(50)]).sessions
    )


def test_the_athlete_may_overrule_a_judgement_but_not_a_lack():
    choices = (WorkoutChoice(datetime(2024, 3, 26, 7, tzinfo=UTC), counts=True, overrules=True),)
    assert judged(run(85, speed_mps=4.2), workout_choices=choices).vo2max > 60
    assert judged(run(85, minutes=6), workout_choices=choices).qualifies
    assert judged(replace(RUN, hr_bpm=None), workout_choices=choices).rejection == Rejection.NO_HEART_RATE


def test_treadmill_runs_opted_in_are_put_on_the_outdoor_scale():
    flattering = [replace(run(number, speed_mps=3.3, indoor=True), hr_bpm=DRIFTING_BPM) for number in range(41, 140, 2)]
    analysis = analysis_of(RUNS + flattering, count_treadmill=True)
    assert all(session.qualifies for session in analysis.sessions)
    assert analysis.latest("running").vo2max == pytest.approx(analysis.trends["running"][40].vo2max, rel=0.003)
    assert "corrected by -9." in analysis.notes[0]


def test_a_workout_can_be_let_back_in_from_excluded_days():
    choice = WorkoutChoice(datetime(2024, 1, 13, 7, 1, tzinfo=UTC), counts=True)
    analysis = analysis_of(RUNS, excluded_days=(ExcludedDays(day(10), day(14), "flu"),), workout_choices=(choice,))
    left_out = [session for session in analysis.sessions if session.rejection == Rejection.EXCLUDED]
    assert [(session.start.date(), session.reason) for session in left_out] == [
        (day(10), "excluded by you: flu"),
        (day(14), "excluded by you: flu"),
    ]


@pytest.mark.parametrize(
    ("offset_s", "start"), [(-8 * 3600, "2024-03-25T23:00:00-08:00"), (None, "2024-03-26T16:00:00+09:00")]
)
def test_a_workout_belongs_to_its_local_day(offset_s, start):
    assert judged(replace(RUN, utc_offset_s=offset_s), time_zone="Asia/Tokyo").start.isoformat() == start


def with_cadence(workout, rpm):
    return replace(workout, cadence_rpm=np.full(len(workout.time_s), float(rpm)))


@pytest.mark.parametrize("first_day", [86, 290], ids=["an illness", "a comeback"])
def test_a_real_loss_of_a_quarter_counts(first_day):
    weaker = [run(first_day + 2 * number, speed_mps=2.25) for number in range(4)]
    assert all(session.qualifies for session in analysis_of(RUNS + weaker).sessions)


@pytest.mark.parametrize(("runs", "rides"), [(2, 2), (43, 8), (20, 70)])
def test_rides_saved_as_runs_never_outvote_the_runs(runs, rides):
    on_wheels = [with_cadence(run(86 + number, speed_mps=5), 0) for number in range(rides)]
    sessions = analysis_of([with_cadence(each, 85) for each in RUNS[:runs]] + on_wheels).sessions
    assert [session.qualifies for session in sessions] == [True] * runs + [False] * rides


def test_walking_breaks_are_not_costed_as_running():
    walking = MINUTE % 1 >= 0.5
    speed_mps, cadence_rpm = np.where(walking, 1.5, 3.0), np.where(walking, 55.0, 85.0)
    easy = run(85, speed_mps=(3.0 + 0.6 * 1.5) / 2, hr_bpm=(118, 122))
    run_walk = replace(easy, speed_mps=speed_mps, distance_m=speed_mps.cumsum(), cadence_rpm=cadence_rpm)
    assert judged(run_walk).vo2max == pytest.approx(judged(easy).vo2max, rel=0.02)


def test_a_slow_runner_is_no_walker():
    assert analysis_of([with_cadence(run(0, speed_mps=1.4), 78)]).sessions[0].kept_minutes == 42


def test_a_heart_rate_once_a_minute_is_enough():
    sparse = replace(RUN, hr_bpm=np.where(RUN.time_s % 60 == 0, RUN.hr_bpm, np.nan))
    assert judged(sparse).vo2max == pytest.approx(judged(RUN).vo2max, rel=0.005)


@pytest.mark.parametrize("altitude_m", [0 * MINUTE + 2000, 20_000 + MINUTE / 100], ids=["stuck", "impossible"])
def test_a_broken_altimeter_corrects_nothing(altitude_m):
    near_the_sea = [replace(each, altitude_m=10 + np.sin(each.time_s) / 100) for each in RUNS]
    session = analysis_of([*near_the_sea, replace(RUN, altitude_m=altitude_m)]).sessions[-1]
    assert session.vo2max == pytest.approx(judged(RUN).vo2max, rel=0.002)


def test_a_workout_left_paused_for_days_is_not_corrected_for_days_of_drift():
    resumed = replace(RUN, time_s=RUN.time_s + 4 * 86400 * (MINUTE > 1))
    assert judged(resumed).vo2max == pytest.approx(judged(RUN).vo2max, rel=0.01)
