import json
import re

import numpy as np
import pytest

from tests.readers.polar_sessions import NEW, OLD
from wearable_vo2.readers import read
from wearable_vo2.readers.fit.profile import Field
from wearable_vo2.simulation import Gear, simulate, to_fit, to_gpx, to_tcx
from wearable_vo2.simulation.fit_writer import fit_file, messages

RUN = simulate(minutes=1, step_s=10)
ANT, BLUETOOTH, BUILT_IN = 1, 3, 5
SERIAL = 3_912_345_678


def message(number, *fields):
    return messages(number, {Field(field): (kind, stored) for field, kind, stored in fields})


def device(source, kind, maker=None, serial=None, index=1):
    fields = (0, "u1", index), (25, "enum", source), (1, "u1", kind), (2, "u2", maker), (3, "u4", serial)
    return message(23, *fields)


def recorded(*devices, maker=1, product=3077, serial=SERIAL, name=None, bpm=140, watts=200):
    file_id = message(0, (1, "u2", maker), (2, "u2", product), (3, "u4", serial), (8, "text", name))
    records = message(20, (253, "u4", 1_115_000_000 + np.arange(2)), (3, "u1", bpm), (7, "u2", watts))
    return read(fit_file(file_id, *devices, records)).workouts[0]


def as_gpx(creator):
    return read(re.sub(rb'creator="[^"]*"', f'creator="{creator}"'.encode(), to_gpx(RUN))).workouts[0]


def as_tcx(name, serial=SERIAL, product=0):
    creator = f"<Creator><Name>{name}</Name><UnitId>{serial}</UnitId><ProductID>{product}</ProductID></Creator>"
    return read(to_tcx(RUN).replace(b"</Activity>", f"{creator}</Activity>".encode())).workouts[0]


@pytest.mark.parametrize(
    ("product", "creator", "watch"),
    [
        (3077, "Forerunner 245 Music", "Garmin Forerunner 245 Music"),
        (3321, "Garmin Forerunner 245 Music with barometer", "Garmin Forerunner 245 Music"),
        (3291, "fēnix 6X", "Garmin Fenix 6X"),
        (2158, "Garmin Forerunner 735XT", "Garmin Forerunner 735XT"),
    ],
)
def test_one_watch_has_one_name_in_every_format(product, creator, watch):
    fit, tcx = recorded(product=product), as_tcx(creator, product=product)
    assert fit.watch == tcx.watch == as_gpx(creator).watch == watch
    assert fit.watch_id == tcx.watch_id
    assert len(fit.watch_id) == 5


@pytest.mark.parametrize(
    "app",
    ["StravaGPX", "StravaGPX iPhone", "Garmin Connect", "Apple Health Export", "Polar Flow", "COROS Wearables", ""],
)
def test_an_app_that_passed_the_file_on_is_no_watch(app):
    assert [(own.watch, own.watch_id) for own in (as_gpx(app), as_tcx(app))] == [("", "")] * 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({}, {"serial": SERIAL + 1}),
        ({"serial": None}, {"serial": None, "product": 3078}),
        (
            {"serial": None, "maker": 294, "name": "COROS PACE"},
            {"serial": None, "maker": 294, "name": "COROS PACE", "product": 9},
        ),
    ],
)
def test_another_unit_or_model_is_another_watch(one, other):
    one, other = recorded(**one), recorded(**other)
    assert (one.watch, one.watch_id) != (other.watch, other.watch_id)


@pytest.mark.parametrize(
    ("devices", "sensor"),
    [
        ([], ""),
        ([device(BUILT_IN, 10)], "wrist"),
        ([device(BUILT_IN, None, index=0)], "wrist"),
        ([device(BUILT_IN, 10), device(ANT, 120)], "strap"),
        ([device(BUILT_IN, 10), device(BLUETOOTH, 1)], "strap"),
        ([device(BUILT_IN, 10), device(BUILT_IN, 1), device(ANT, 124)], "wrist"),
        ([device(None, 120)], "strap"),
    ],
)
def test_the_source_of_the_pulse(devices, sensor):
    assert recorded(*devices).hr_sensor == sensor
    assert recorded(*devices, bpm=None).hr_sensor == ""


@pytest.mark.parametrize(
    ("devices", "source"),
    [
        ([device(ANT, 11), device(ANT, 11, 69, 77)], "Stages power meter "),
        ([device(ANT, 17, 32, 88), device(BLUETOOTH, 2, 69, 77)], "Stages power meter "),
        ([device(ANT, 17, 32, 88), device(ANT, 11, 32, 88)], "Wahoo trainer "),
        ([device(BLUETOOTH, 7, 32, 88)], "Wahoo trainer "),
    ],
)
def test_the_source_of_the_power(devices, source):
    assert re.fullmatch(source + "[0-9a-f]{5}", recorded(*devices).power_meter)
    assert recorded(*devices, watts=None).power_meter == ""


@pytest.mark.parametrize(
    ("session", "expected"),
    [
        (NEW | {"product": {"modelName": "Polar Vantage V2"}, "deviceId": "A1B2C3D4"}, ("Polar Vantage V2", 5, "")),
        (NEW | {"product": {"modelName": "Polar BEAT"}}, ("Polar BEAT", 0, "strap")),
        (OLD | {"deviceId": "A1B2C3D4"}, ("Polar", 5, "")),
        (OLD, ("", 0, "")),
    ],
)
def test_polars_devices(session, expected):
    (workout,) = read(json.dumps(session).encode()).workouts
    assert (workout.watch, len(workout.watch_id), workout.hr_sensor) == expected


@pytest.mark.parametrize("gear", [Gear("Watch A"), Gear("Watch B", 7, strap=True, trainer=True)])
def test_simulated_gear_is_read_back(gear):
    ride = simulate("cycling", minutes=1, gear=gear)
    for own in (read(to_fit(ride)).workouts[0], ride.workout()):
        assert (own.watch, own.watch_id, own.hr_sensor, own.power_meter) == gear.sensors
