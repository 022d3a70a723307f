"""Seeded mutations of sound files: each is read as well-formed workouts or refused, and never crashes a reader."""

import gzip
import json
import random
import re

import numpy as np
import pytest

from tests.readers.polar_sessions import NEW, OLD, PAUSED
from wearable_vo2.errors import UnreadableError
from wearable_vo2.readers import read, recognises
from wearable_vo2.simulation import Gear, simulate, to_fit, to_gpx, to_tcx

RIDE = simulate("cycling", minutes=2, step_s=5, gear=Gear("Watch", strap=True))
ORIGINALS = {
    "fit": to_fit(RIDE),
    "untrimmed fit": to_fit(RIDE, untrimmed=True),
    "gzip": gzip.compress(to_fit(RIDE), mtime=0),
    "gpx": re.sub(rb"<(type|name)>.*", b"", to_gpx(RIDE)),
    "tcx": to_tcx(RIDE),
    "old polar": json.dumps(OLD).encode(),
    "new polar": json.dumps(NEW).encode(),
    "paused polar": json.dumps(PAUSED).encode(),
}
ODD_VALUES = [b"", b"NaN", b"Infinity", b"-1", b"1e308", b"9" * 400, b"null", b"[]", b"{}", b'"x"', b"0001", b"9999"]
CHANNELS = ["hr_bpm", "speed_mps", "distance_m", "altitude_m", "cadence_rpm", "power_w", "temperature_c"]


def mutated(original, chance):
    content = bytearray(original)
    for _ in range(chance.choice([1, 1, 2, 8])):
        at = chance.randrange(min(len(content), chance.choice([400, len(content)])) + 1)
        kind = chance.randrange(6)
        if kind < 2:
            content[at : at + 1] = bytes([chance.choice([0, 0x88, 255, chance.randrange(256), chance.randrange(256)])])
        elif kind == 2:
            del content[at : at + chance.choice([1, 20, len(content)])]
        elif kind == 3:
            content[at:at] = original[chance.randrange(len(original)) :][: chance.randrange(200)]
        else:
            content[at:] = re.sub(rb"[\d.]+", chance.choice(ODD_VALUES), bytes(content[at:]), count=1)
    return bytes(content)


def workouts_in(content):
    recognises(content)
    try:
        reading = read(content)
    except UnreadableError:
        return ()
    assert reading.workouts or reading.why_empty
    for workout in reading.workouts:
        assert workout.time_s[0] == 0
        assert (np.diff(workout.time_s) > 0).all()
        assert workout.time_s[-1] <= 40 * 86_400
        for values in (getattr(workout, channel) for channel in CHANNELS):
            assert values is None or (values.shape == workout.time_s.shape and not np.isinf(values).any())
    return reading.workouts


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ORIGINALS)
def test_mutations(name):
    chance = random.Random(name)
    assert sum(bool(workouts_in(mutated(ORIGINALS[name], chance))) for _ in range(600)) > 20
