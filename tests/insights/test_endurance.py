from dataclasses import replace

import numpy as np
import pytest

from tests.plain_athlete import analysis_of, ride, run
from wearable_vo2.insights.endurance import endurance
from wearable_vo2.simulation import simulate


def test_easy_and_hard_runs_of_one_fitness_give_one_pace():
    analysis = analysis_of([run(0, 45, 2.62, (135, 135)), run(1, 45, 3.0, (150, 150)), run(2, 45, 3.4, (165, 165))])
    assert [session.vo2max for session in analysis.sessions] == pytest.approx(
        [analysis.sessions[1].vo2max] * 3, rel=0.005
    )
    found = endurance(analysis, "running")
    assert found.reference_hr_bpm == 150
    assert [session.work for session in found.sessions] == pytest.approx([3.0] * 3, rel=0.005)
    assert [session.reserve for session in found.sessions] == pytest.approx([85 / 140, 100 / 140, 115 / 140], abs=0.01)


def test_decoupling_is_the_output_per_beat_lost_between_the_halves():
    [session] = endurance(analysis_of([ride(0, minutes=65, hr_bpm=(139, 152))]), "cycling").sessions
    assert session.decoupling_pct == pytest.approx(100 * (1 - 143 / 149), abs=0.2)


def test_short_or_uneven_runs_have_no_decoupling():
    speeds_mps = np.linspace(2.6, 3.6, 2701)
    progression = replace(run(1, hr_bpm=(135, 170)), speed_mps=speeds_mps, distance_m=speeds_mps.cumsum())
    found = endurance(analysis_of([run(0, minutes=25), progression]), "running")
    assert [session.decoupling_pct for session in found.sessions] == [None, None]


def test_treadmill_speeds_are_left_out():
    assert endurance(analysis_of([run(0, indoor=True)], count_treadmill=True), "running") is None


def test_pace_is_for_level_ground_in_each_sport():
    for sport, vo2max in (("running", 50), ("walking", 24)):
        workouts = [simulate(sport, vo2max=vo2max, kind=kind, step_s=5).workout() for kind in ("tempo", "hills")]
        level, hilly = endurance(analysis_of(workouts), sport).sessions
        assert hilly.work == pytest.approx(level.work, rel=0.08)
