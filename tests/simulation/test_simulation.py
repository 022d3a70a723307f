import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from wearable_vo2.pipeline import analyse
from wearable_vo2.readers import read
from wearable_vo2.simulation import FAULTS, HOT_NORTH, HOT_SOUTH, WALKER, Gear, Season, simulate, to_fit

CHECKOUT = Path(__file__).parents[2]


def test_the_seed_decides_the_workout():
    assert to_fit(simulate(seed=1)) == to_fit(simulate(seed=1)) != to_fit(simulate(seed=2))


@pytest.mark.parametrize(("sport", "channel", "gain"), [("running", "speed_mps", 1.1), ("cycling", "power_w", 1.117)])
def test_a_fitter_athlete_does_more_at_the_same_heart_rate(sport, channel, gain):
    before, after = simulate(sport, vo2max=45), simulate(sport, vo2max=49.5)
    assert_allclose(after.hr_bpm, before.hr_bpm, atol=1)
    assert getattr(after, channel).mean() / getattr(before, channel).mean() == pytest.approx(gain, abs=0.005)


def test_heart_rate_lags_behind_an_interval():
    run = simulate(kind="intervals")
    before, just_after, settled = run.hr_bpm[[478, 490, 700]]
    assert run.speed_mps[490] > 1.25 * run.speed_mps[478]
    assert just_after - before < (settled - before) / 2


@pytest.mark.parametrize("fault", FAULTS)
def test_every_fault_shows_in_the_file(fault):
    clean, faulty = (read(to_fit(simulate(fault=own))).workouts[0] for own in (None, fault))
    channel = "distance_m" if fault == "gps jump" else "hr_bpm"
    assert np.mean(getattr(clean, channel) != getattr(faulty, channel)) > 0.25


@pytest.mark.parametrize(("first", "last"), [(44, 49), (55, 50)])
def test_the_trend_recovers_the_simulated_change(tmp_path, first, last):
    season = Season(first_vo2max=first, last_vo2max=last, step_s=10)
    trends = analyse(season.write(tmp_path)).trends
    for sport in season.sports:
        estimates = {day.date: day.vo2max for day in trends[sport]}
        early = season.first_day + timedelta(days=42)
        assert estimates[season.last_day] / estimates[early] == pytest.approx(last / first, abs=0.025)
        assert estimates[early] == pytest.approx(season.true_vo2max(early, sport), rel=0.1)


def test_the_fixtures_are_what_the_script_writes(tmp_path):
    subprocess.run([sys.executable, CHECKOUT / "scripts/make_fixtures.py", tmp_path], check=True)
    fresh, kept = (sorted(folder.glob("*/*")) for folder in (tmp_path, CHECKOUT / "fixtures"))
    assert [path.name for path in fresh] == [path.name for path in kept]
    for paths in zip(fresh, kept, strict=True):
        one, other = (read(path.read_bytes()).workouts[0] for path in paths)
        assert_allclose(one.cadence_rpm, other.cadence_rpm, atol=1)
        assert_allclose(one.distance_m, other.distance_m, atol=0.1)


@pytest.mark.parametrize(("place", "hot_month", "cool_month"), [(HOT_NORTH, 7, 1), (HOT_SOUTH, 1, 7)])
def test_summer_slows_an_athlete_of_constant_fitness(place, hot_month, cool_month):
    def mean_mps(month, where):
        season = Season(date(2025, month, 1), 2, 50, 50, ("running",), has_faults=False, step_s=60, place=where)
        return np.mean([run.speed_mps.mean() for run in season.recordings()])

    assert 0.93 < mean_mps(hot_month, place) / mean_mps(hot_month, None) < 0.97
    assert mean_mps(cool_month, place) / mean_mps(cool_month, None) > 0.99


def test_gear_changes_in_its_week_and_takes_turns_within_one():
    old, new, strap = Gear("Old"), Gear("New", hr_reads=0.9), Gear("New", strap=True)
    season = Season(weeks=2, sports=("running",), has_faults=False, step_s=60)
    plain, geared = (list(own.recordings()) for own in (season, season._replace(gear=((0, old), (1, new), (1, strap)))))
    assert [run.gear for run in geared] == [old] * 4 + [new, strap] * 2
    assert_allclose(geared[4].hr_bpm, 0.9 * plain[4].hr_bpm, atol=1)


def test_a_walker_walks():
    for walk in WALKER._replace(weeks=3, step_s=60).recordings():
        assert 0.6 < walk.speed_mps.mean() < 1.85
        assert 85 < walk.hr_bpm.mean() < 130
