import pytest

from tests.plain_athlete import PROFILE, analysis_of, day, ride, run, steady_runs
from wearable_vo2.facts import Facts
from wearable_vo2.insights.headline import headlines
from wearable_vo2.insights.volume import Week, mean_week, weekly_volume
from wearable_vo2.report.change_words import reasons_for_change, why_changed
from wearable_vo2.report.figures import volume_trace
from wearable_vo2.report.words import Display

METRIC = Display.of("metric")


def why(analysis):
    return why_changed(analysis, analysis.latest("running"), analysis.changes("running")["3 months"])


def test_weeks_run_from_monday_and_hold_runs_that_do_not_count():
    analysis = analysis_of([run(2), run(6, hr_bpm=None), ride(8), run(14, indoor=True), ride(22)])
    assert weekly_volume(analysis, "running") == [
        Week(day(0), 16200, 5400),
        Week(day(7), 0, 0),
        Week(day(14), 8100, 2700),
        Week(day(21), 0, 0),
    ]
    assert volume_trace(analysis, "running", Display.of("imperial"))["y"] == [10.1, 5.0]
    assert volume_trace(analysis, "cycling", METRIC)["y"] == [1, 1]


def test_a_mean_week_counts_idle_days_but_none_before_the_record_began():
    analysis = analysis_of([run(number) for number in range(14)])
    assert mean_week(analysis, "running", day(13), 42).distance_m == pytest.approx(7 * 8100)
    assert mean_week(analysis, "running", day(27), 28).duration_s == pytest.approx(3.5 * 2700)
    assert mean_week(analysis, "cycling", day(13), 42).distance_m == 0


def test_a_real_change_names_the_training_that_changed_with_it():
    less = [run(number, minutes=30, speed_mps=2.7) for number in range(88, 176, 3)]
    assert "your running fell from 28 to 11 km a week; that coincides" in why(analysis_of(steady_runs() + less))


def test_nothing_is_said_of_noise_or_of_a_change_that_came_alone():
    less = [run(number) for number in range(88, 176, 3)]
    slower = [run(number, speed_mps=2.7) for number in range(86, 176, 2)]
    assert why(analysis_of(steady_runs() + less)) == why(analysis_of(steady_runs() + slower)) == ""


def test_a_break_and_a_weight_share_one_sentence():
    slower = [run(number, speed_mps=2.7) for number in range(127, 176, 2)]
    weights = [Facts(day(number), weight_kg=kg) for number, kg in ((0, 70), (120, 76))]
    sentence = why(analysis_of(steady_runs() + slower, PROFILE._replace(weight_kg=None), saved=tuple(weights)))
    assert "went 6 weeks without a run (to 6 May 2024) and your weight rose from 70 kg to 76 kg" in sentence


def test_a_new_watch_is_named_once_with_its_day_and_what_was_taken_out():
    slower = [
        run(number, speed_mps=3.0 if number < 135 else 2.5, watch="Pace 3", watch_id="b")
        for number in range(100, 176, 2)
    ]
    analysis = analysis_of(steady_runs(98, watch="Fenix 5", watch_id="a") + slower)
    said = " ".join(reasons_for_change(headlines(analysis)[0], analysis))
    assert "you recorded with a new watch (Pace 3) from 10 Apr 2024; that coincides" in said
    assert said.count("Pace 3") == said.count("which is taken out") == 1
    assert f"makes you look {abs(analysis.sensor_changes[0].reads):.1%}" in said


def test_a_new_watch_is_also_named_where_the_change_is_noise():
    same = [run(number, watch="Pace 3", watch_id="b") for number in range(100, 176, 2)]
    analysis = analysis_of(steady_runs(98, watch="Fenix 5", watch_id="a") + same)
    said = " ".join(reasons_for_change(headlines(analysis)[0], analysis))
    assert said.startswith("Since 10 Apr 2024: a new watch (Pace 3). It makes you look")
