import struct
from datetime import UTC, date, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from wearable_vo2.errors import UnreadableError
from wearable_vo2.facts import Facts
from wearable_vo2.readers import read
from wearable_vo2.readers.fit import framing
from wearable_vo2.readers.fit.profile import Field
from wearable_vo2.simulation import simulate, to_fit
from wearable_vo2.simulation.fit_writer import fit_file, messages

T0 = 1_115_000_000
T0_UNIX_S = datetime(2025, 5, 1, 2, 13, 20, tzinfo=UTC).timestamp()
DAY = date(2025, 5, 1)
RUN = simulate(kind="stops", minutes=15)


def message(number, *fields):
    """Each field is its number, its base type, and what is stored in it."""
    return messages(number, {Field(field): (kind, stored) for field, kind, stored in fields})


def records(*fields, seconds=(0, 1, 2)):
    return message(20, (253, "u4", T0 + np.array(seconds)), *(fields or [(3, "u1", 140)]))


def session(sport, sub_sport=0, start=0):
    return message(18, (2, "u4", T0 + start), (5, "enum", sport), (6, "enum", sub_sport))


def only(content):
    (workout,) = read(content).workouts
    return workout


@pytest.mark.parametrize("untrimmed", [False, True])
def test_a_written_run_is_read_back(untrimmed):
    reading = read(to_fit(RUN, untrimmed))
    (workout,) = reading.workouts
    assert (workout.sport, workout.start_unix_s, workout.indoor) == ("running", RUN.start.timestamp(), False)
    assert workout.pauses_s == ((660, 710),)
    for channel, tolerance in {
        "time_s": 0,
        "hr_bpm": 0,
        "speed_mps": 1e-3,
        "distance_m": 0.01,
        "altitude_m": 0.2,
    }.items():
        assert_allclose(getattr(workout, channel), getattr(RUN, channel), atol=tolerance)
    assert reading.facts == (Facts(DAY, "female", None, 34, 61, 168, 188, 54, pytest.approx(48, abs=0.01)),)
    assert reading.damage == reading.why_empty == ""


@given(st.integers(400, len(to_fit(RUN)) - 1))
def test_a_cut_file_yields_the_samples_before_the_cut(length):
    reading = read(to_fit(RUN)[:length])
    (workout,) = reading.workouts
    assert reading.damage == "the file is cut short"
    assert workout.sport == "running"
    assert len(workout.time_s) >= (length - 400) // 24
    assert_array_equal(workout.hr_bpm, RUN.hr_bpm[: len(workout.time_s)])


@given(st.integers(500, 5000))
def test_interleaved_messages_end_where_their_file_does_however_it_goes_on(length):
    whole = to_fit(RUN, untrimmed=True)
    too_short_a_body = whole[:4] + (length - 14).to_bytes(4, "little") + whole[8:]
    assert_array_equal(only(too_short_a_body).time_s, only(whole[:length]).time_s)
    assert len(only(whole[:length]).time_s) >= (length - 500) // 50


@pytest.mark.parametrize(
    ("spoil", "damage"),
    [
        (lambda fit: fit[:-2] + b"\0\0", "checksum"),
        (lambda fit: fit[:4] + bytes(4) + fit[8:], "never closed"),
        (lambda fit: fit + b"junk", "stray bytes"),
        (lambda fit: fit_file(fit[14:-2], b"\x0f" * 9), "corrupt after the first 99 %"),
    ],
)
def test_damage_is_named(spoil, damage):
    reading = read(spoil(to_fit(RUN)))
    assert damage in reading.damage
    assert len(reading.workouts[0].time_s) == len(RUN.time_s)


def test_a_file_cut_before_its_first_sample_is_refused():
    with pytest.raises(UnreadableError, match="cut short, and no workout"):
        read(to_fit(RUN)[:40])


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 12)), max_size=30))
def test_runs_of_any_length_of_two_byte_orders_and_of_other_messages_are_told_apart(runs):
    little = b"\x40\0\0\x14\0\x02" + bytes([253, 4, 0x86, 7, 2, 0x84])
    big_with_developer_field = b"\x61\0\x01\0\x14\x02" + bytes([7, 2, 0x84, 253, 4, 0x86]) + b"\x01\0\x03\0"
    other = b"\x42\0\0\x4e\0\x01" + bytes([0, 6, 0x84])
    kinds = [0] + [kind for kind, length in runs for _ in range(length)]
    body = [
        (struct.pack("<BIH", 0, T0 + at, 300 + at), struct.pack(">BHI3x", 1, 300 + at, T0 + at), b"\x02" * 7)[kind]
        for at, kind in enumerate(kinds)
    ]
    workout = only(fit_file(little, big_with_developer_field, other, *body))
    assert workout.time_s.tolist() == [at for at, kind in enumerate(kinds) if kind != 2]
    assert_array_equal(workout.power_w, 300 + workout.time_s)


def test_compressed_timestamps_count_on_from_any_message_and_roll_over():
    event = message(21, (253, "u4", T0 + 28))
    layout = b"\x41\0\0\x14\0\x01" + bytes([3, 1, 2])
    workout = only(fit_file(event, layout, *(bytes([0xA0 | second % 32, 100 + second]) for second in (30, 35, 60, 70))))
    assert workout.start_unix_s == T0_UNIX_S + 30
    assert workout.time_s.tolist() == [0, 5, 30, 40]
    assert workout.hr_bpm.tolist() == [130, 135, 160, 170]


def test_a_field_narrower_than_its_type_is_read_by_its_size():
    layout = b"\x40\0\0\x14\0\x02" + bytes([3, 1, 0x86, 253, 4, 0x86])
    assert only(fit_file(layout, struct.pack("<BBI", 0, 150, T0))).hr_bpm.tolist() == [150]


def test_packed_distance_rolls_over():
    layout = b"\x40\0\0\x14\0\x02" + bytes([253, 4, 0x86, 8, 3, 0x0D])
    rows = [
        struct.pack("<BI", 0, T0 + 25 * at) + (400 | 1600 * at % 4096 << 12).to_bytes(3, "little") for at in range(5)
    ]
    workout = only(fit_file(layout, *rows))
    assert workout.distance_m.tolist() == [0, 100, 200, 300, 400]
    assert workout.speed_mps.tolist() == [4] * 5


def test_enhanced_fields_win_and_plain_ones_fill_their_gaps():
    workout = only(fit_file(records((73, "u4", np.array([3000, np.nan, 3200])), (6, "u2", 1000), (78, "u4", 3000))))
    assert workout.speed_mps.tolist() == [3, 1, 3.2]
    assert workout.altitude_m.tolist() == [100] * 3


def test_heart_rate_stored_in_a_chained_file_is_merged():
    anchor = message(132, (253, "u4", T0), (9, "u4", 7000), (6, "u1", 120))
    ticks = (7000 + 1024) % 4096 | (7000 + 2048) % 4096 << 12
    beats = b"\x40\0\0\x84\0\x02" + bytes([6, 2, 2, 10, 3, 0x0D]) + bytes([0, 125, 130]) + ticks.to_bytes(3, "little")
    workout = only(fit_file(records((3, "u1", 0), seconds=(0, 1, 2, 60))) + fit_file(anchor, beats))
    assert_array_equal(workout.hr_bpm, [120, 125, 130, np.nan])


@pytest.mark.parametrize("summaries_first", [True, False])
def test_a_multisport_file_is_split_into_legs(summaries_first):
    parts = [session(2), session(3, start=4), session(1, start=6)]
    parts.insert(3 if summaries_first else 0, records((5, "u4", 1000 * np.arange(9)), seconds=range(9)))
    legs = [(leg.sport, leg.start_unix_s - T0_UNIX_S, leg.distance_m[-1]) for leg in read(fit_file(*parts)).workouts]
    assert legs == [("cycling", 0, 30), ("transition", 4, 10), ("running", 6, 20)]


@pytest.mark.parametrize(
    ("sport", "sub_sport", "latitude", "expected"),
    [
        (1, 3, 9, ("running", False, False)),
        (1, 0, None, ("running", True, False)),
        (1, 1, 9, ("running", True, False)),
        (4, 1, None, ("running", True, False)),
        (2, 58, 9, ("cycling", True, False)),
        (2, 47, 9, ("cycling", False, True)),
        (21, 0, 9, ("cycling", False, True)),
        (11, 0, 9, ("walking", False, False)),
        (17, 0, 9, ("walking", False, False)),
        (4, 27, None, ("walking", True, False)),
        (2, 12, 9, ("handcycling", False, False)),
        (2, 88, None, ("handcycling", False, False)),
        (0, 0, 9, ("unknown", False, False)),
    ],
)
def test_sport_and_flags(sport, sub_sport, latitude, expected):
    workout = only(fit_file(records((0, "i4", latitude), (6, "u2", 3000)), session(sport, sub_sport)))
    assert (workout.sport, workout.indoor, workout.assisted) == expected


@pytest.mark.parametrize(("hike", "race"), [(True, False), (False, True)])
def test_hikes_and_races_are_marked(hike, race):
    workout = only(to_fit(simulate("walking", minutes=1)._replace(hike=hike, race=race)))
    assert (workout.sport, workout.hike, workout.race) == ("walking", hike, race)


@pytest.mark.parametrize(("local", "offset_s", "day"), [(T0 - 18_000, -18_000, date(2025, 4, 30)), (0, None, DAY)])
def test_facts_are_dated_with_the_local_day(local, offset_s, day):
    reading = read(fit_file(message(3, (4, "u2", 700)), records(), message(34, (253, "u4", T0), (5, "u4", local))))
    assert reading.workouts[0].utc_offset_s == offset_s
    assert reading.facts == (Facts(day, weight_kg=70),)


def test_zeros_junk_and_factory_settings_are_no_facts():
    profile = message(3, (1, "enum", 0), (3, "u1", 0), (4, "u2", 0), (8, "u1", 60), (11, "u1", 185))
    metrics = message(140, (7, "i4", 9), (11, "enum", 1))
    assert read(fit_file(profile, message(7, (1, "u1", 3)), records(), metrics)).facts == ()


def test_a_clock_that_was_never_set_stays_in_1989():
    workout = only(fit_file(records(seconds=np.arange(3) + 100 - T0)))
    assert datetime.fromtimestamp(workout.start_unix_s, UTC).year == 1989


def test_a_course_is_no_workout():
    reading = read(fit_file(message(0, (0, "enum", 6)), records()))
    assert (reading.workouts, reading.why_empty) == ((), "a planned course, not a recorded workout")


@pytest.mark.parametrize(("worn_minutes", "facts"), [(600, (Facts(DAY, hr_rest_bpm=49),)), (90, ())])
def test_monitoring_gives_resting_heart_rate_if_the_watch_was_worn(worn_minutes, facts):
    pulses = message(55, (27, "u1", 60 * (np.arange(1440) < worn_minutes)))
    resting = message(211, (253, "u4", T0 + np.arange(2)), (0, "u1", 52), (1, "u1", np.array([55, 49])))
    reading = read(fit_file(message(0, (0, "enum", 32)), pulses, resting))
    assert (reading.workouts, reading.facts) == ((), facts)


@pytest.mark.parametrize("limit", ["MAX_FIT_MESSAGES", "MAX_FIT_DEFINITIONS"])
def test_too_much_is_refused(monkeypatch, limit):
    monkeypatch.setattr(framing, limit, 5)
    with pytest.raises(UnreadableError, match="limit of 5 "):
        read(to_fit(RUN))
