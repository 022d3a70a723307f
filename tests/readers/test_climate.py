from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wearable_vo2.readers import read
from wearable_vo2.readers.climate import normal_temperature_c
from wearable_vo2.simulation import HOT_NORTH, simulate, to_fit, to_gpx, to_tcx

JULY = datetime(2025, 7, 15, tzinfo=UTC)


def hourly_c(latitude_deg, longitude_deg, month):
    noon = datetime(2025, month, 15, tzinfo=UTC).timestamp()
    return [normal_temperature_c(latitude_deg, longitude_deg, noon + 3600 * hour) for hour in range(24)]


@pytest.mark.parametrize(
    ("place", "january_c", "july_c"),
    [((52.5, 13.4), 0.5, 19.5), ((41.9, -87.9), -4, 23.5), ((-34.6, -58.5), 24.5, 11), ((1.35, 103.8), 26.5, 28)],
    ids=["Berlin", "Chicago", "Buenos Aires", "Singapore"],
)
def test_monthly_means_are_those_of_weather_stations(place, january_c, july_c):
    assert [sum(hourly_c(*place, month)) / 24 for month in (1, 7)] == pytest.approx([january_c, july_c], abs=2)


def test_the_afternoon_is_warmest_by_the_sun():
    in_utc = hourly_c(35, 135, 7)
    assert in_utc[15 - 9] == max(in_utc) == pytest.approx(in_utc[3 - 9] + 8, abs=0.5)


@given(st.floats(-90, 90), st.floats(-180, 360), st.floats(0, 7e9))
def test_every_place_and_time_has_one(latitude_deg, longitude_deg, unix_s):
    assert -70 < normal_temperature_c(latitude_deg, longitude_deg, unix_s) < 46


@pytest.mark.parametrize("write", [to_fit, to_gpx, to_tcx])
def test_a_workout_has_that_of_its_middle_even_if_its_first_fix_is_elsewhere(write):
    run = simulate(start=JULY, minutes=10, step_s=10, place=HOT_NORTH)
    run.latitude_deg[0] = 70
    assert read(write(run)).workouts[0].normal_temperature_c == normal_temperature_c(*HOT_NORTH, JULY.timestamp() + 300)


def test_a_virtual_ride_has_none():
    assert simulate("cycling", minutes=1)._replace(indoor=True).workout().normal_temperature_c is None
