import pytest

from tests.plain_athlete import analysis_of, day, ride, run, steady_runs
from wearable_vo2.insights.records import bests


def test_records_are_of_all_time_and_of_each_season():
    analysis = analysis_of([run(0, speed_mps=3.2), run(100, minutes=20, speed_mps=3.5, hr_bpm=None)])
    found = bests(analysis)
    assert (found.records[1000].day, found.records[5000].day) == (day(100), day(0))
    assert found.records[5000].time_s == pytest.approx(5000 / 3.2)
    assert [season.name for season in found.seasons] == ["2024 Q1", "2024 Q2"]
    assert [season.records[1000].work for season in found.seasons] == pytest.approx([3.2, 3.5])
    assert [season.name for season in bests(analysis.revised(since=day(95))).seasons] == ["2024 Q2"]


def test_a_long_historys_seasons_are_years():
    assert [season.name for season in bests(analysis_of([run(0), run(800)])).seasons] == ["2024", "2026"]


def test_a_race_that_the_watch_measured_just_short_is_a_record():
    just_short, short = (bests(analysis_of([run(0, 20, metres / 1200)])).records for metres in (4970, 4900))
    assert just_short[5000].time_s == pytest.approx(1200 * 5000 / 4970)
    assert 5000 not in short


@pytest.mark.parametrize("speed_mps", [5.4, 7])
def test_a_ride_saved_as_a_run_sets_no_record(speed_mps):
    found = bests(analysis_of([*steady_runs(), run(41, speed_mps=speed_mps, hr_bpm=(120, 125))]))
    assert found.records[5000].work == pytest.approx(3)


def test_a_stuck_power_meter_sets_no_record():
    rides = [ride(number) for number in range(5)] + [ride(6, power_w=900)]
    assert bests(analysis_of(rides), "cycling").records[1200].work == pytest.approx(200, abs=1)


def test_critical_power_is_found_in_all_out_efforts():
    rides = [ride(minutes, minutes, 250 + 18000 / (60 * minutes)) for minutes in (2, 3, 5, 10, 20)]
    [season] = bests(analysis_of(rides), "cycling").seasons
    assert season.critical == pytest.approx((250, 18000), rel=0.01)


def test_critical_speed_is_found_in_all_out_efforts():
    seconds = [(distance_m - 200) / 4 for distance_m in (1000, 1610, 3000, 5000)]
    runs = [run(number, round(time_s + 0.5) / 60, 4 + 200 / time_s) for number, time_s in enumerate(seconds)]
    [season] = bests(analysis_of(runs)).seasons
    assert season.critical == pytest.approx((4, 200), rel=0.03)


def test_easy_efforts_that_happen_to_lie_on_a_curve_support_no_critical_power():
    rides = [ride(100 + minutes, minutes, 150 + 18000 / (60 * minutes)) for minutes in (2, 3, 5, 10, 20)]
    assert bests(analysis_of(rides), "cycling").seasons[-1].critical
    for stronger in (ride(0, 20, 300), ride(130, 60, 163)):
        assert bests(analysis_of([*rides, stronger]), "cycling").seasons[-1].critical is None


def test_steady_running_supports_no_critical_speed():
    [season] = bests(analysis_of([run(0), run(1, 10, 3.1)])).seasons
    assert season.critical is None
