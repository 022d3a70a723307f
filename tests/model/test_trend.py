from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.plain_athlete import PROFILE, analysis_of, day, ride, run, steady_runs
from wearable_vo2 import Person, Stage, predict
from wearable_vo2.facts import Facts
from wearable_vo2.settings import LabTest

RUNS = steady_runs()
RIDES = [ride(number) for number in range(0, 85, 2)]


def values(analysis, sport="running"):
    return np.array([row.value for row in analysis.trends[sport]], float)


def test_twelve_sessions_in_42_days_make_a_value_and_four_a_provisional_one():
    rows = analysis_of([run(number) for number in [*range(12), 60]]).trends["running"]
    assert [row.date for row in rows] == [day(number) for number in range(61)]
    assert [row.sessions for row in rows[:13]] == [*range(1, 13), 12]
    assert [number for number, row in enumerate(rows) if row.vo2max] == [*range(11, 42)]
    assert [number for number, row in enumerate(rows) if row.provisional] == [*range(3, 11), *range(42, 50)]
    assert rows[3].margin > 1.4 * rows[11].margin
    assert rows[11].low < rows[11].vo2max - rows[11].margin < rows[11].vo2max + rows[11].margin < rows[11].high
    assert rows[55][2:7] == (None,) * 5


def test_the_trend_and_predict_are_one_model():
    level_runs = steady_runs(minutes=24, hr_bpm=(150, 150))
    in_the_lab = predict(Person("male", 35, 70, 178, 190, 50, training_h_per_week=1.4), [Stage(150, speed_kmh=10.8)])
    assert values(analysis_of(level_runs))[-1] == pytest.approx(in_the_lab.vo2max, rel=0.01)


@pytest.mark.parametrize("fitter", [{"speed_mps": 3.15}, {"hr_bpm": (142.6, 146.4)}], ids=["faster", "calmer"])
def test_a_real_change_passes_through_whole(fitter):
    changed = RUNS[:22] + [run(number, **fitter) for number in range(44, 85, 2)]
    before, after = values(analysis_of(RUNS)), values(analysis_of(changed))
    assert after[-1] / before[-1] == pytest.approx(1.05, abs=0.003)
    assert after[42] == pytest.approx(before[42], rel=0.001)


def test_easy_weeks_are_not_a_change_in_fitness():
    easy = [run(number, speed_mps=2.5, hr_bpm=(128.5, 132)) for number in range(44, 85, 2)]
    trend = values(analysis_of(RUNS[:22] + easy))
    assert trend[-1] == pytest.approx(trend[42], rel=0.01)


def test_a_lower_weight_raises_cycling_in_proportion_from_its_date_on():
    unweighed = PROFILE._replace(weight_kg=None)
    same = values(analysis_of(RIDES, unweighed, saved=(Facts(day(0), weight_kg=70),)), "cycling")
    weights = (Facts(day(0), weight_kg=70), Facts(day(60), weight_kg=63))
    lighter = values(analysis_of(RIDES, unweighed, saved=weights), "cycling")
    assert lighter[6:60].tolist() == same[6:60].tolist()
    assert lighter[60:] == pytest.approx(same[60:] * 70 / 63, rel=0.001)


def test_weight_moves_running_only_through_bmi():
    def last(weight_kg, height_cm):
        return values(analysis_of(RUNS, PROFILE._replace(weight_kg=weight_kg, height_cm=height_cm)))[-1]

    assert last(81, 180) == last(64, 160)
    assert 1 < last(81, 180) / last(90, 180) < 1.02
    assert last(81, None) == last(90, None)


@given(st.lists(st.integers(0, 3), min_size=12, max_size=12))
def test_a_falling_resting_heart_rate_never_lowers_the_trend(weekly_falls):
    falling = [Facts(day(7 * week), hr_rest_bpm=75 - fall) for week, fall in enumerate(np.cumsum(weekly_falls))]
    trend = values(analysis_of(RUNS, PROFILE._replace(hr_rest_bpm=None), in_files=falling))[6:]
    assert np.diff(trend).min() >= -0.0101  # ageing takes a hundredth now and then


def test_a_sick_week_of_high_resting_heart_rate_is_no_gain():
    daily = [Facts(day(number), hr_rest_bpm=70 if 50 <= number < 57 else 50) for number in range(85)]
    trend = values(analysis_of(RUNS, PROFILE._replace(hr_rest_bpm=None), in_files=daily))
    assert trend[50:].max() <= trend[49]


def test_the_margin_holds_the_truth_nine_times_in_ten():
    truth = values(analysis_of([run(3 * at, 20) for at in range(150)]))[42:]
    inside = []
    for seed, day_sd in enumerate([0.02, 0.035, 0.05] * 3):
        random = np.random.default_rng(seed)
        luck = np.exp(random.normal(0, day_sd, 150) + random.normal(0, day_sd / 3, 50).repeat(3))  # and spells
        rows = analysis_of([run(3 * at, 20, 3 * own) for at, own in enumerate(luck)]).trends["running"][42:]
        inside += [abs(row.value - true) <= row.margin for row, true in zip(rows, truth, strict=True)]
    assert 0.83 <= np.mean(inside) <= 0.97


def test_between_workouts_the_value_holds_and_its_margin_widens():
    fading = [run(number, speed_mps=3.3 - number / 200) for number in range(0, 85, 2)]
    idle = analysis_of([*fading, ride(130)]).trends["running"][84:]
    shown = [row for row in idle if row.value]
    assert {row.value for row in shown} == {idle[0].value}
    assert [row.margin for row in shown] == sorted(row.margin for row in shown)
    assert shown[-1].margin > 1.5 * shown[0].margin
    assert (shown[-1].sessions, idle[len(shown)].sessions) == (4, 3)


def test_thin_mountain_air_and_hot_days_are_not_lost_fitness():
    def abroad(workout, slower, **channels):
        filled = {name: value + np.sin(workout.time_s) / 100 for name, value in channels.items()}
        return replace(workout, speed_mps=workout.speed_mps * slower, distance_m=workout.distance_m * slower, **filled)

    high = [abroad(each, 1, altitude_m=100.0) for each in RUNS[:30]] + [
        abroad(each, 0.9, altitude_m=2000.0) for each in RUNS[30:]
    ]
    trend = values(analysis_of(high))
    assert trend[-1] == pytest.approx(trend[50], rel=0.005)
    hot = [
        replace(abroad(each, 0.92 if at % 3 == 0 else 1), air_temperature_c=30 if at % 3 == 0 else 14)
        for at, each in enumerate(RUNS)
    ]
    on_hot_days, on_cool_days, _ = (session.vo2max for session in analysis_of(hot).sessions[30:33])
    assert on_hot_days == pytest.approx(on_cool_days, rel=0.012)


def starting_at(workout, start_bpm):
    return replace(workout, hr_bpm=workout.hr_bpm + (start_bpm - 148) * np.exp(-workout.time_s / 30))


def test_a_pulse_that_was_already_fast_at_the_start_is_not_lost_fitness():
    rested = [starting_at(each, 70) for each in RUNS]
    warmed_up = starting_at(run(85, hr_bpm=(150.5, 154.5)), 95)
    *_, usual, warm = analysis_of([*rested, warmed_up]).sessions
    assert warm.vo2max == pytest.approx(usual.vo2max, rel=0.005)


def test_a_dry_strap_says_nothing_about_the_pulse_at_the_start():
    rested = [starting_at(each, 70) for each in [*RUNS, run(85)]]
    dry = replace(rested[-1], hr_bpm=rested[-1].hr_bpm + 35 * (rested[-1].time_s < 300))
    *_, usual, faulty = analysis_of([*rested[:-1], dry]).sessions
    assert faulty.vo2max == pytest.approx(usual.vo2max, rel=0.012)


def test_a_session_at_an_unusual_effort_weighs_less_until_that_effort_is_usual():
    easy = [run(number, speed_mps=2.5, hr_bpm=(128.5, 132)) for number in range(86, 120, 2)]
    alone, among_its_like = (analysis_of(RUNS + easy[:count]).sessions for count in (1, len(easy)))
    assert alone[-1].precision < 0.5 * alone[0].precision
    assert among_its_like[-1].precision > 0.85 * among_its_like[0].precision


def test_the_shares_of_a_day_add_up_to_its_value():
    analysis = analysis_of([run(number, 20 + number, 3 + number % 3 / 10) for number in range(50)])
    shares = analysis.shares("running", day(49))
    assert len(shares) == 42
    assert sum(share * session.vo2max for session, share in shares) == pytest.approx(values(analysis)[-1], rel=0.002)


class TestLabResult:
    plain = analysis_of(RUNS + RIDES)

    def test_it_moves_its_own_sport_most_of_the_way_and_narrows_the_range(self):
        anchored = analysis_of(RUNS + RIDES, lab_tests=(LabTest(day(50), "running", 60.0),))
        before, after = self.plain.trends["running"][50], anchored.trends["running"][50]
        assert 0.75 < (after.vo2max - before.vo2max) / (60 - before.vo2max) < 0.95
        assert 1.13 < after.high / after.low < 0.9 * before.high / before.low
        assert anchored.trends["cycling"] == self.plain.trends["cycling"]

    def test_one_far_from_any_estimate_is_said_to_be_unused(self):
        anchored = analysis_of(RUNS + RIDES, lab_tests=(LabTest(day(-400), "running", 60.0),))
        assert anchored.trends == self.plain.trends
        assert "is not used" in anchored.notes[0]


@pytest.mark.parametrize(
    ("hr_max_bpm", "lab_tests", "unreliable"),
    [(None, (), True), (190, (), False), (None, (LabTest(day(50), "running", 50.0),), False)],
)
def test_medication_makes_the_level_unreliable_unless_it_is_anchored(hr_max_bpm, lab_tests, unreliable):
    analysis = analysis_of(
        RUNS, PROFILE._replace(hr_max_bpm=hr_max_bpm), heart_rate_medication=True, lab_tests=lab_tests
    )
    assert any("unreliable" in note for note in analysis.notes) == unreliable


def test_a_missing_weight_blocks_cycling_alone():
    analysis = analysis_of(RUNS + RIDES, PROFILE._replace(weight_kg=None))
    assert analysis.missing == ("weight",)
    assert analysis.latest("running").vo2max
    assert analysis.latest("cycling") is None
    assert all(session.qualifies for session in analysis.sessions)


def test_a_wrong_first_weight_does_not_set_the_cycling_level():
    def last(first_kg):
        weights = (Facts(day(0), weight_kg=first_kg), Facts(day(6), weight_kg=70))
        return values(analysis_of(RIDES, PROFILE._replace(weight_kg=None), saved=weights), "cycling")[-1]

    assert last(120) == pytest.approx(last(70), rel=0.005)


def test_a_caution_quotes_the_value_that_leads_and_its_sport():
    flying = [run(number, speed_mps=5.7 + number / 200, hr_bpm=(148, 152)) for number in range(0, 41, 2)]
    analysis = analysis_of([*flying, run(200)])
    assert f"running level with extra care: VO2max {analysis.latest('running').value:.1f} " in analysis.cautions[0]


def test_after_a_break_the_latest_value_is_that_of_the_last_session_to_count():
    latest = analysis_of([*RUNS, run(200)]).latest("running")
    assert (latest.date, latest.sessions) == (day(84), 21)
