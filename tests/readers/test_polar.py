import json
from datetime import UTC, date, datetime

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.readers.polar_sessions import NEW, OLD, timed
from wearable_vo2.errors import UnreadableError
from wearable_vo2.facts import Facts
from wearable_vo2.readers import read, recognises


@pytest.mark.parametrize("session", [OLD, NEW])
def test_both_layouts_give_the_same_run(session):
    content = json.dumps(session).encode()
    reading = read(content)
    (workout,) = reading.workouts
    assert recognises(content)
    assert workout.start_unix_s == datetime(2025, 4, 30, 22, 30, tzinfo=UTC).timestamp()
    assert (workout.sport, workout.utc_offset_s, workout.total_distance_m) == ("running", 7200, 6)
    assert_allclose(workout.hr_bpm, [140, np.nan, 142])
    assert_allclose(workout.speed_mps, [3, 3, 3])
    assert_allclose(workout.distance_m, [0, 3, 6])
    assert reading.facts == (Facts(date(2025, 5, 1), "male", date(1990, 11, 12), None, 72, 180, 190, 50, 51),)


@pytest.mark.parametrize(
    ("sport_id", "title", "expected"),
    [
        (17, "", ("running", True)),
        (92, "", ("running", False)),
        (38, "Morning run", ("cycling", False)),
        (118, "", ("cycling", True)),
        (11, "", ("walking", False)),
        (16, "Trail run", ("other", False)),
        (16, "Gravel riding", ("other", False)),
        (195, "Gravel riding", ("cycling", False)),
    ],
)
def test_sports(sport_id, title, expected):
    workout = only(NEW | {"name": title, "exercises": [NEW["exercises"][0] | {"sport": {"id": str(sport_id)}}]})
    assert (workout.sport, workout.indoor) == expected


def new_session(values, **changes):
    samples = {"samples": [{"type": key, "intervalMillis": 1000, "values": own} for key, own in values.items()]}
    return {**NEW, "exercises": [{**NEW["exercises"][0], "samples": samples, **changes}]}


def old_session(**samples):
    (exercise,) = OLD["exercises"]
    return {**OLD, "exercises": [{**exercise, "samples": exercise["samples"] | samples}]}


def only(session):
    (workout,) = read(json.dumps(session).encode()).workouts
    return workout


@pytest.mark.parametrize(
    ("session", "watts"),
    [
        (new_session({"LEFT_CRANK_CURRENT_POWER": [100] * 3}), 200),
        (new_session({"LEFT_CRANK_CURRENT_POWER": [100] * 3, "RIGHT_CRANK_CURRENT_POWER": [110] * 3}), 210),
        (new_session({"LEFT_CRANK_CURRENT_POWER": [0] * 3, "RIGHT_CRANK_CURRENT_POWER": [110] * 3}), 220),
        (old_session(leftPedalCrankBasedPower=timed(*[{"currentPower": 100}] * 3)), 200),
    ],
)
def test_power_is_that_of_both_cranks(session, watts):
    assert_allclose(only(session).power_w, [watts] * 3)


@pytest.mark.parametrize("in_the_pause", [[], [90] * 60], ids=["samples stop", "samples go on"])
def test_samples_after_a_pause_keep_their_time_of_day(in_the_pause):
    pauses = [
        {"startTime": "2025-05-01T00:30:10", "endTime": "2025-05-01T00:31:10.000"},
        {"startTime": "2025-05-01T00:31:20", "endTime": "2025-05-01T00:40"},
    ]
    values = {"HEART_RATE": [140] * 11 + in_the_pause + [150] * 10}
    workout = only(new_session(values, pauseTimes=pauses, durationMillis=20_000, stopTime="2025-05-01T00:40"))
    assert workout.pauses_s == ((10, 70),)
    assert workout.time_s[workout.hr_bpm == 150].tolist() == list(range(71, 81))


def test_the_route_gives_altitude_only_without_a_barometer():
    route = timed(*({"latitude": 1, "longitude": 0, "altitude": 50 + at} for at in range(3)))
    assert only(old_session(recordedRoute=route)).altitude_m.tolist() == [50, 51, 52]
    assert only(old_session(recordedRoute=route, altitude=timed({"value": 9}))).altitude_m[0] == 9


def test_a_run_with_a_pace_but_no_route_is_indoors():
    assert [only(session).indoor for session in (OLD, old_session(recordedRoute=[]))] == [False, True]


def test_the_running_index_is_the_vendors_estimate():
    (facts,) = read(json.dumps(new_session({}, runningIndex=47)).encode()).facts
    assert facts.vendor_running_vo2max == 47


@pytest.mark.parametrize(
    ("content", "cause"),
    [(json.dumps(NEW)[:300], "cut short"), (json.dumps({**NEW, "exercises": [1]}), "not laid out")],
)
def test_a_broken_session_is_refused(content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(content.encode())
