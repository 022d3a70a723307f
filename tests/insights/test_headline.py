"""What leads the terminal's trend and the report."""

import io

import pytest

from tests.plain_athlete import analysis_of, day, run, steady_runs
from wearable_vo2.insights.headline import headlines
from wearable_vo2.report.athlete_report import report_html
from wearable_vo2.report.terminal_trend import print_trend
from wearable_vo2.settings import LabTest


def in_terminal(analysis):
    print_trend(analysis, out := io.StringIO())
    return out.getvalue()


def in_report(analysis):
    return report_html(analysis).split("<main")[1].split("</main>")[0]


def rising_runs():
    return [run(number, speed_mps=3.0 if number <= 42 else 3.3) for number in range(0, 85, 2)]


both_views = pytest.mark.parametrize("shown", [in_terminal, in_report])


@both_views
def test_a_change_has_its_verdict_and_a_lab_test_is_named(shown):
    text = shown(analysis_of(rising_runs(), lab_tests=(LabTest(day(30), "running", 50),)))
    assert "more than noise" in text
    assert "The level is set by your lab test of 31 Jan 2024 (50.0)." in text


@both_views
def test_an_old_rise_does_not_lead_when_newer_runs_say_otherwise(shown):
    analysis = analysis_of([*rising_runs(), run(250, speed_mps=2.8), run(255, speed_mps=2.8)])
    text = shown(analysis)
    assert "2 newer runs, to 12 Sep 2024, say about" in text
    assert "you may now be lower than this" in text
    assert "more than noise" not in text


def test_newer_runs_that_agree_leave_the_changes_standing():
    [headline] = headlines(analysis_of([*rising_runs(), run(250, speed_mps=3.3)]))
    assert (headline.newer.disagree, headline.changes["6 weeks"].is_real) == (False, True)


@both_views
def test_a_firm_value_is_shown_with_the_runs_that_it_rests_on(shown):
    text = shown(analysis_of([*steady_runs(), run(200, sport="swimming")]))
    assert "21 runs counted in the six weeks to 25 Mar 2024." in text
    assert "0 runs counted" not in text


@both_views
def test_a_real_change_is_set_beside_the_training_of_the_time(shown):
    less = [run(number, minutes=30, speed_mps=2.7) for number in range(45, 85, 3)]
    assert "your running fell from 38 to 11 km a week" in shown(analysis_of([*steady_runs(42, minutes=60), *less]))
