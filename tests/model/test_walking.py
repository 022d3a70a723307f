from dataclasses import replace

import numpy as np
import pytest

from tests.plain_athlete import PROFILE, analysis_of, steady_runs, walk
from wearable_vo2.quality.reasons import Drop

WALKS = [walk(number) for number in range(0, 85, 2)]
OLDER = PROFILE._replace(sex="female", age_years=72, weight_kg=75, height_cm=160, hr_max_bpm=158, hr_rest_bpm=70)


def on_a_slope(workout, grade):
    return replace(workout, altitude_m=grade * workout.distance_m)


def test_brisk_walks_give_a_value_near_swains_line_with_a_wider_range_than_runs():
    latest, of_runs = analysis_of(WALKS).latest("walking"), analysis_of(steady_runs()).latest("running")
    by_hand = 3.5 + 7.2 * 1.6 / (80 / 140)  # Minetti's level cost, extrapolated along heart-rate reserve
    assert by_hand < latest.vo2max < 1.35 * by_hand  # drawn toward a man of 35
    assert latest.high / latest.low > 1.2 * of_runs.high / of_runs.low


def test_a_climb_costs_what_minetti_measured():
    uphill = on_a_slope(walk(85, speed_mps=1.6 * 2.5 / 4.9), 0.1)
    *_, level, climbed = analysis_of([*WALKS, uphill]).sessions
    assert climbed.vo2max == pytest.approx(level.vo2max, rel=0.02)


def test_a_stroll_is_work_to_the_old_and_says_nothing_of_the_young():
    strolls = [walk(number, speed_mps=1.1, hr_bpm=(116, 120)) for number in range(0, 30, 2)]
    assert 15 < analysis_of(strolls, OLDER).latest("walking").value < 21
    young = analysis_of(strolls)
    assert young.latest("walking") is None
    assert young.sessions[0].reason.endswith("mostly too slow to tell")
    assert 3.6 * young.slowest_mps("walking") == pytest.approx(5.35, abs=0.05)


def test_a_runners_level_walks_say_too_little():
    analysis = analysis_of([*steady_runs(), *(walk(number) for number in range(1, 85, 2))])
    assert analysis.latest("walking") is None


@pytest.mark.parametrize(
    ("workout", "drop"), [(on_a_slope(walk(85), -0.08), Drop.DOWNHILL), (walk(85, speed_mps=2.6), Drop.RUNNING)]
)
def test_descents_and_jogs_are_not_walking_minutes(workout, drop):
    assert set(analysis_of([*WALKS, workout]).sessions[-1].drops[5:30]) == {drop}


@pytest.mark.parametrize("fields", [{"hike": True}, {"minutes": 120}], ids=["saved as a hike", "a long day uphill"])
def test_six_weeks_of_hikes_with_a_pack_are_not_lost_fitness(fields):
    hikes = [on_a_slope(walk(at, speed_mps=0.85, hr_bpm=(146, 150), **fields), 0.1) for at in range(86, 128, 3)]
    analysis = analysis_of(WALKS + hikes)
    assert np.mean([session.qualifies for session in analysis.sessions[-14:]]) > 0.9
    assert analysis.latest("walking").value == pytest.approx(analysis.trends["walking"][84].value, rel=0.03)
