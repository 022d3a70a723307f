import io

import numpy as np
import pytest

from tests.plain_athlete import PROFILE, analysis_of, day, ride, run, steady_runs
from wearable_vo2.insights.data_quality import best_advice, minutes_by_verdict, tally
from wearable_vo2.insights.remedies import remedy
from wearable_vo2.quality.reasons import Drop, Rejection
from wearable_vo2.report.terminal_sessions import print_sessions
from wearable_vo2.settings import LabTest


def test_every_session_and_minute_is_accounted_for():
    analysis = analysis_of([run(0), run(1), run(2, indoor=True), run(3, indoor=True), run(4, hr_bpm=None)])
    quality, minutes = tally(analysis.sessions), minutes_by_verdict(analysis.sessions[:2])
    assert (quality.counted, quality.rejected) == (2, [(Rejection.TREADMILL, 2), (Rejection.NO_HEART_RATE, 1)])
    assert minutes[0] == (Drop.KEPT, sum(session.kept_minutes for session in analysis.sessions))
    assert sum(number for _, number in minutes) == pytest.approx(90, abs=2)


def with_dropouts(workout):
    workout.hr_bpm[600:1200] = np.nan
    return workout


@pytest.mark.parametrize(
    ("workouts", "unknown", "title"),
    [
        (steady_runs(30), {"sex": None, "age_years": None}, "Give your sex and age"),
        ([run(0, sport="swimming")], {}, "Add some workouts"),
        ([*steady_runs(30, indoor=True), run(31)], {}, "Let the treadmill count"),
        ([ride(number, power_w=None) for number in range(5)], {}, "Ride with a power meter"),
        (list(map(with_dropouts, steady_runs(30))), {}, "Check your heart-rate sensor"),
        (steady_runs(10), {}, "Record more steady runs"),
        (steady_runs(30), {"hr_max_bpm": None}, "Enter your true maximum heart rate"),
        (steady_runs(30), {"hr_rest_bpm": None}, "Enter your resting heart rate"),
        ([*steady_runs(30), ride(31, power_w=None)], {}, "Add a running lab test, if you ever take one"),
    ],
)
def test_the_advice_names_what_holds_this_athlete_back(workouts, unknown, title):
    assert best_advice(analysis_of(workouts, PROFILE._replace(**unknown))).title == title


def test_a_lab_test_settles_the_level():
    lab_tests = (LabTest(day(30), "running", 50),)
    analysis = analysis_of(steady_runs(30), PROFILE._replace(hr_max_bpm=None), lab_tests=lab_tests)
    assert best_advice(analysis).title == "Keep doing what you do"


@pytest.mark.parametrize("test", [LabTest(day(30), "cycling", 50), LabTest(day(-400), "running", 50)])
def test_a_lab_test_of_another_sport_or_time_settles_nothing(test):
    assert best_advice(analysis_of(steady_runs(30), lab_tests=(test,))).title.startswith("Add a running lab")


def test_on_medication_a_maximum_must_be_measured_on_it():
    analysis = analysis_of(steady_runs(30), PROFILE._replace(hr_max_bpm=None), heart_rate_medication=True)
    assert best_advice(analysis).title == "Enter your maximum heart rate on the medication"


def test_every_reason_that_can_be_mended_says_how():
    analysis = analysis_of([run(0)])
    reasons = {reason for reason in Rejection if not remedy(analysis.sessions[0]._replace(rejection=reason), analysis)}
    assert reasons == {Rejection.NO_WORKOUT, Rejection.DUPLICATE, Rejection.OTHER_SPORT}


@pytest.mark.parametrize(
    ("workout", "said"),
    [
        (run(0, minutes=5), "at least 8 minutes"),
        (run(0, indoor=True), "can count"),
        (run(0, hr_bpm=(90, 92)), "a pulse above about 106"),  # 40 % of the way from 50 to 190
    ],
)
def test_a_remedy_names_the_limit(workout, said):
    analysis = analysis_of([workout])
    assert said in remedy(analysis.sessions[0], analysis).why


def test_the_list_gives_each_reason_its_remedy_under_a_heading_of_its_own():
    treadmill = [run(0, indoor=True), run(1, speed_mps=1.7, sport="walking", indoor=True)]
    analysis = analysis_of([*treadmill, run(2, hr_bpm=(90, 92)), run(3, speed_mps=1.0, sport="walking")])
    print_sessions(analysis, analysis.sessions, None, out := io.StringIO())
    assert [line.partition(":")[0] for line in out.getvalue().split("\n\n")[1].splitlines()] == [
        "Treadmill run",
        "Treadmill walk",
        "Too few usable minutes (go a little harder)",
        "Too few usable minutes (walk uphill or more briskly)",
    ]
