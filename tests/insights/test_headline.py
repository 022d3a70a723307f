"""What leads the terminal's trend and the report."""

import io
import re

import pytest

from tests.plain_athlete import analysis_of, day, run, steady_runs
from wearable_vo2.facts import Facts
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
    assert "Your 2 newest runs, to 12 Sep 2024, say about" in text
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


@both_views
@pytest.mark.parametrize(("last", "is_named"), [(120, True), (240, False)], ids=["compared across", "long before"])
def test_a_new_watch_is_named_with_its_offset_while_a_comparison_spans_it(shown, last, is_named):
    old = [run(number, watch="Garmin Fenix 5") for number in range(0, 60, 2)]
    new = [run(number, hr_bpm=(138, 142), watch="Coros Pace 3") for number in range(60, last, 2)]
    first_screen = shown(analysis_of([*old, *new])).split("<section id=")[0]
    said = r"Since 1 Mar 2024: a new watch \(Coros Pace 3\). It makes you look 1?\d.\d% fitter"
    assert bool(re.search(said, first_screen)) == is_named


@both_views
@pytest.mark.parametrize(("until", "is_old"), [(100, False), (200, True)])
def test_an_old_value_says_so(shown, until, is_old):
    assert ("fitness may have changed since" in shown(analysis_of(steady_runs()).revised(until=day(until)))) == is_old


def walks(days, speed_mps=1.7, **fields):
    return [run(number, speed_mps=speed_mps, hr_bpm=(122, 124), sport="walking", **fields) for number in days]


@pytest.mark.parametrize(
    ("walked", "leads"),
    [(range(1, 85, 2), "running"), (range(201, 250, 2), "walking"), (range(241, 250, 2), "running")],
    ids=["in the same weeks", "firm and much newer", "newer but few"],
)
def test_someone_who_runs_and_walks_gets_one_headline(walked, leads):
    analysis = analysis_of([*steady_runs(speed_mps=2.0, hr_bpm=(168, 172)), *walks(walked, speed_mps=1.8)])
    assert [(each.day.sport == leads, each.defers_to) for each in headlines(analysis)] == [(True, ""), (False, leads)]
    assert in_terminal(analysis).count("ml/kg/min") == in_report(analysis).count('class="value"') == 1


@both_views
@pytest.mark.parametrize(
    ("runs", "said"),
    [([], r"uphill, or faster than 5\.\d km/h on the level,"), (steady_runs(30), "only on a steady climb")],
    ids=["walker", "runner"],
)
def test_strolls_are_answered_once_with_the_walk_that_would_count(shown, runs, said):
    first_screen = shown(analysis_of([*runs, *walks(range(1, 30, 2), speed_mps=1.0)])).split("<section id=")[0]
    assert len(re.findall(f"{said} with a pulse above about 106", first_screen)) == 1


def test_a_walkers_report_has_plain_words_and_no_races_or_all_out_efforts():
    her = Facts(sex="female", age_years=68, weight_kg=70, hr_rest_bpm=66)
    text = in_report(analysis_of(walks(range(0, 60, 2), speed_mps=1.5), her))
    assert "Of 100 women of your age" in text
    assert [word for word in ("Race times", "all-out", "doctor", "lab test, if") if word in text] == []


@both_views
@pytest.mark.parametrize(("fields", "lacks"), [({}, True), ({"normal_temperature_c": 15}, False)])
def test_temperatures_are_missed_only_in_the_values_compared(shown, fields, lacks):
    long_before = [run(number) for number in range(-500, -480, 2)]
    compared = [run(number, speed_mps=3.0 if number <= 42 else 3.6, **fields) for number in range(0, 85, 2)]
    assert ("lack the temperature" in shown(analysis_of([*long_before, *compared]))) == lacks
