import re

import numpy as np
import pandas as pd
import pytest

from tests.plain_athlete import PROFILE, analysis_of, day, ride, run, steady_runs
from wearable_vo2 import Method, explain
from wearable_vo2.errors import InputError
from wearable_vo2.facts import Facts
from wearable_vo2.insights.explanation import explain_day
from wearable_vo2.quality.reasons import Drop
from wearable_vo2.report.explanation_words import causes, corrections, facts, outcome
from wearable_vo2.report.words import Display
from wearable_vo2.settings import ExcludedDays


def explained(analysis, number):
    return explain_day(analysis, day(number))


def test_stretches_cover_the_workout_and_name_the_fault():
    faulty = run(1)
    faulty.hr_bpm[1200:1500] = np.nan
    [session] = explained(analysis_of([run(0), faulty]), 1).sessions
    stretches = session.stretches
    assert [stretch.start_min for stretch in stretches] == [0, *(stretch.end_min for stretch in stretches[:-1])]
    assert [stretch.drop for stretch in stretches if stretch.start_min <= 22 < stretch.end_min] == [Drop.NO_HEART_RATE]
    assert stretches[0].drop is Drop.WARM_UP


def test_equal_sessions_carry_equal_weight():
    assert explained(analysis_of(steady_runs(6)), 6).sessions[0].share == pytest.approx(0.25)


def test_a_value_holds_on_a_rest_day_and_the_next_session_sees_an_old_one_out():
    analysis = analysis_of([run(1, speed_mps=3.2), *steady_runs(50)])
    [rest], [moved] = explained(analysis, 43).steps, explained(analysis, 44).steps
    assert (rest.entered, rest.left, rest.difference) == ([], [], pytest.approx(0, abs=0.011))
    assert [session.start.date() for session in moved.left] == [day(1), day(2)]
    assert moved.difference < 0


def test_a_new_watch_is_among_the_reasons_while_it_replaces_the_old_and_is_marked_on_the_chart():
    newer = [run(number, hr_bpm=(138, 142), watch="Coros Pace 3") for number in range(62, 130, 2)]
    analysis = analysis_of([*steady_runs(60, watch="Garmin Forerunner 235"), *newer])
    said = {number: " ".join(causes(explained(analysis, number).steps[0], analysis)) for number in (60, 70, 120)}
    assert re.search(r"Since 3 Mar 2024: a new watch \(Coros Pace 3\). It makes you look [\d.]+% fitter", said[70])
    assert "watch" not in said[60] + said[120]
    assert [shape.x0 for shape in analysis.plot().layout.shapes] == [day(62)]


def test_a_step_is_put_down_to_a_new_weight():
    weights = (Facts(day(0), weight_kg=70), Facts(day(9), weight_kg=77))
    rides = [ride(number) for number in range(0, 12, 2)]
    [moved] = explained(analysis_of(rides, PROFILE._replace(weight_kg=None), saved=weights), 9).steps
    assert [(before.value, after.value) for before, after in moved.profile_changes] == [(70, 77)]
    assert moved.after.value / moved.before.value == pytest.approx(70 / 77, abs=0.025)


def test_a_day_outside_the_record_is_refused_with_its_span():
    with pytest.raises(InputError, match="from 2024-01-01 to 2024-01-07"):
        explained(analysis_of(steady_runs(6)), 30)


def test_an_excluded_workout_keeps_its_minute_verdicts():
    workouts = [*steady_runs(6), run(7)]
    workouts[-1].hr_bpm[1200:1800] -= 60  # too easy, which only the profile can tell
    [counted] = explained(analysis_of(workouts), 7).sessions
    analysis = analysis_of(workouts, excluded_days=(ExcludedDays(day(7), day(7)),))
    [excluded] = explained(analysis, 7).sessions
    assert Drop.TOO_EASY in [stretch.drop for stretch in excluded.stretches]
    assert (excluded.stretches, excluded.session.qualifies) == (counted.stretches, False)
    assert f"If included, it would say {counted.session.vo2max:.1f}" in outcome(excluded, analysis)


def test_each_correction_is_listed_with_its_size():
    workouts = [*steady_runs(6, air_temperature_c=10), run(7, air_temperature_c=30)]
    with_it, without = (
        analysis_of(workouts).revised(method=Method(without=off)).sessions[-1] for off in ((), ("heat",))
    )
    gain = with_it.vo2max / without.vo2max - 1
    assert gain > 0.005
    assert float(dict(corrections(with_it))["Heat, against your usual"].split("%")[0]) == pytest.approx(
        100 * gain, abs=0.2
    )
    assert "Heat, against your usual" not in dict(corrections(without))


def test_an_analysis_is_explained_without_reading_it_again():
    analysis = analysis_of(steady_runs(6))
    session = analysis.sessions[1]
    for named in (session, session.file, session.start, day(2), "3 Jan 2024", pd.Timestamp("2024-01-03")):
        assert [each.session for each in explain(named, analysis).sessions] == [session]


def test_an_explanation_has_a_short_repr_and_says_when_until_hides_its_day():
    analysis = analysis_of(steady_runs())
    assert len(repr(explain_day(analysis, day(40)))) < 200
    with pytest.raises(InputError, match="as it was on 2024-01-31"):
        explain_day(analysis.revised(until=day(30)), day(40))


def test_the_facts_name_what_recorded_the_workout():
    [session] = analysis_of([run(0, watch="Coros Pace 3", hr_sensor="strap")]).sessions
    assert facts(session, Display.of("metric")).endswith("150 bpm · Coros Pace 3 · chest strap")
