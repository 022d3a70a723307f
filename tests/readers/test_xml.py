import re
from datetime import UTC, datetime

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from wearable_vo2.errors import UnreadableError
from wearable_vo2.readers import read, xml_points
from wearable_vo2.readers.gpx import read_route
from wearable_vo2.simulation import simulate, to_fit, to_gpx, to_tcx

RUN = simulate(minutes=15, step_s=5, fault="dropouts")
both_formats = pytest.mark.parametrize("write", [to_gpx, to_tcx])


def gpx(*tracks):
    return f'<gpx xmlns:a="a" xmlns:b="b">{"".join(tracks)}</gpx>'.encode()


def track(*insides, hour=7, head=""):
    points = (
        f'<trkpt lat="50.000{at}" lon="8"><time>2025-05-01T{hour:02}:00:0{at}Z</time>{inside}</trkpt>'
        for at, inside in enumerate(insides)
    )
    return f"<trk>{head}<trkseg/><trkseg>{''.join(points)}</trkseg></trk>"


def only(content):
    (workout,) = read(content).workouts
    return workout


def assert_is_the_run(workout):
    assert (workout.sport, workout.start_unix_s, workout.indoor) == ("running", RUN.start.timestamp(), False)
    assert_array_equal(workout.time_s, RUN.time_s)
    assert_array_equal(workout.hr_bpm, RUN.hr_bpm)
    assert_array_equal(workout.cadence_rpm, RUN.cadence_rpm)
    assert_allclose(workout.altitude_m, RUN.altitude_m, atol=0.06)
    assert workout.distance_m[-1] == pytest.approx(RUN.distance_m[-1], rel=0.005)


@both_formats
@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda text: (" " * 10 + text).encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: re.sub(r' xmlns:(gpxtpx|ns3)="[^"]*"', "", text).encode(),
        lambda text: re.sub(r">([\d.TZ:-]+)<", r">\n \1 <", text).encode(),
        lambda text: re.sub(r">(\d+)<", r"><!-- <hr>1</hr> --><![CDATA[\1]]><", text).encode(),
        lambda text: re.sub(r'([>"]-?\d{1,4})\.(\d+<)', r"\1,\2", text).encode(),
        lambda text: text.replace("Z<", ".000Z<").encode(),
        lambda text: text.replace("Z<", "<").encode(),
        lambda text: text.replace("2025-05-01T07", "2025/5/1 7").replace("Z<", " UTC<").encode(),
        lambda text: text.replace("T07", "T09").replace("Z<", "+02:00<").encode(),
        lambda text: text.replace("Simulated", "Run & coffee").encode(),
    ],
)
def test_every_spelling_gives_the_same_run(write, respell):
    assert_is_the_run(only(respell(write(RUN).decode())))


@both_formats
@pytest.mark.parametrize("chunk_bytes", [701, 5000])
def test_a_file_read_in_chunks_gives_the_same_run(monkeypatch, write, chunk_bytes):
    monkeypatch.setattr(xml_points, "_CHUNK_BYTES", chunk_bytes)
    monkeypatch.setattr(xml_points, "MAX_XML_NODES", 100)
    assert_is_the_run(only(write(RUN)))


@both_formats
def test_a_cut_file_yields_only_whole_points(write):
    content = write(RUN)
    for length in range(len(content) // 2, len(content) // 2 + 400, 7):
        reading = read(content[:length])
        (workout,) = reading.workouts
        assert "cut short" in reading.damage
        assert len(workout.time_s) > 80
        assert_array_equal(workout.hr_bpm, RUN.hr_bpm[: len(workout.time_s)])
        assert_allclose(workout.distance_m, RUN.distance_m[: len(workout.time_s)], atol=15)


def test_one_run_has_the_same_speeds_in_every_format():
    run = simulate(kind="intervals")
    fit, *others = (np.diff(only(write(run)).distance_m[::300]) for write in (to_fit, to_gpx, to_tcx))
    assert_allclose(others, [fit, fit], rtol=0.01)


def test_values_stay_with_their_points_when_one_has_two_and_another_none():
    workout = only(gpx(track("<a:hr>100</a:hr><b:hr>100</b:hr>", "", "<heartrate>120</heartrate>")))
    assert_array_equal(workout.hr_bpm, [100, np.nan, 120])


def test_tracks_are_one_workout_across_a_pause_but_not_across_hours():
    workouts = read(gpx(track("", ""), track("", "", "").replace(":00:", ":05:"), track("", hour=18))).workouts
    assert [len(workout.time_s) for workout in workouts] == [5, 1]


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("<type>9</type>", ("running", False, False)),
        ("<type>17</type>", ("cycling", True, False)),
        ("<type>treadmill_running</type>", ("running", True, False)),
        ("<type>EBikeRide</type>", ("cycling", False, True)),
        ("<type>e_bike_mountain</type>", ("cycling", False, True)),
        ("<type>ROAD_BIKING</type>", ("cycling", False, False)),
        ("<type>Treadmill walking</type>", ("walking", True, False)),
        ("<name>Morning Run</name><type>hiking</type>", ("walking", False, False)),
        ("<name>Morning Run</name>", ("running", False, False)),
        ("<name>Run to the shop</name>", ("unknown", False, False)),
    ],
)
def test_sport_and_flags(head, expected):
    workout = only(gpx(track("", head=head)))
    assert (workout.sport, workout.indoor, workout.assisted) == expected


@pytest.mark.parametrize(
    ("recording", "sport"),
    [
        (RUN, "running"),
        (simulate("cycling", minutes=15, step_s=5), "cycling"),
        (simulate("cycling", minutes=15, step_s=5)._replace(power_w=None), "unknown"),
        (simulate(vo2max=25, minutes=15, step_s=5), "unknown"),
        (simulate("walking", vo2max=22, minutes=15, step_s=5), "walking"),
    ],
)
def test_a_file_that_names_no_sport_gets_one_only_if_it_is_evident(recording, sport):
    assert only(re.sub(rb"<type>\w+</type>", b"", to_gpx(recording._replace(name="")))).sport == sport
    assert only(re.sub(rb'Sport="\w+"', b'Sport=""', to_tcx(recording))).sport == sport


def test_some_other_sport_is_never_a_run_and_a_walk_only_at_a_walkers_cadence():
    walk = simulate("walking", vo2max=22, minutes=15, step_s=5)
    paddle = walk._replace(cadence_rpm=walk.cadence_rpm / 2)
    others = [to_tcx(own).replace(b'"Running"', b'"Other"') for own in (RUN, walk, paddle)]
    assert [only(content).sport for content in others] == ["unknown", "walking", "unknown"]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("Walk", ("walking", False, False)),
        ("4", ("walking", True, False)),
        ("NORDIC_WALKING", ("walking", True, False)),
        ("Randonnée", ("walking", True, False)),
        ("WATER_RUNNING", ("other", False, False)),
        ("SNOWSHOE_TREKKING", ("other", False, False)),
        ("Running race", ("running", False, True)),
    ],
)
def test_hikes_and_races(kind, expected):
    workout = only(gpx(track("", head=f"<type>{kind}</type>")))
    assert (workout.sport, workout.hike, workout.race) == expected


@pytest.mark.parametrize(
    "inside",
    ["<bpm>99</bpm>", "<a:HeartRate>99</a:HeartRate>", "<heart_rate><bpm>99</bpm></heart_rate>", "<HR>99</HR>"],
)
def test_heart_rate_under_its_other_names(inside):
    assert only(gpx(track(inside, inside))).hr_bpm.tolist() == [99, 99]


def test_a_loose_apple_route_asks_for_the_export():
    reading = read(gpx(track("", "")).replace(b"<gpx", b'<gpx creator="Apple Health Export"'))
    assert not reading.workouts
    assert "whole export" in reading.why_empty


@pytest.mark.parametrize(
    ("text", "altitude_m"), [("16.200000762939453125", 16.2), ("1.2345678901234567E-2", 0.012345679)]
)
def test_long_numbers_keep_their_value(text, altitude_m):
    assert only(gpx(track(f"<ele>{text}</ele>"))).altitude_m[0] == pytest.approx(altitude_m)


def test_a_tcx_run_without_positions_is_indoors():
    assert only(to_tcx(simulate(kind="indoor", minutes=2))).indoor


def test_an_offset_in_the_times_is_the_time_zone():
    workout = only(gpx(track("").replace("Z", "-05:00")))
    assert (workout.utc_offset_s, workout.start_unix_s) == (-18_000, datetime(2025, 5, 1, 12, tzinfo=UTC).timestamp())
    assert only(gpx(track(""))).utc_offset_s is None


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (gpx('<trk><trkseg><trkpt lat="1" lon="2"/></trkseg></trk>'), "no times"),
        (gpx(track("").replace("2025-05-01T", "01/05/2025 ")), "no times in ISO 8601"),
        (gpx('<rte><rtept lat="1" lon="2"/></rte>'), "no track"),
        (b"<TrainingCenterDatabase><Courses><Course/></Courses></TrainingCenterDatabase>", "planned course"),
    ],
)
def test_a_file_with_no_workout_says_what_it_is(content, why):
    reading = read(content)
    assert not reading.workouts
    assert why in reading.why_empty


def test_a_route_keeps_its_positions():
    assert read_route(gpx(track("", ""))).channels["latitude_deg"].tolist() == [50, 50.0001]


def test_entities_are_refused_and_no_dtd_is_loaded(tmp_path):
    dtd = tmp_path / "names.dtd"
    dtd.write_text('<!ENTITY name "private">')
    body = gpx(track("", head="<name>&name;</name>"))
    assert only(f'<!DOCTYPE gpx SYSTEM "{dtd.as_uri()}">'.encode() + body).name == ""
    with pytest.raises(UnreadableError, match="entities"):
        read(f'<!DOCTYPE gpx [<!ENTITY name SYSTEM "{dtd.as_uri()}">]>'.encode() + body)


@pytest.mark.parametrize("place", ["{}", "<trk><trkseg>{}</trkseg></trk>"])
def test_endless_elements_that_are_not_points_are_refused(monkeypatch, place):
    monkeypatch.setattr(xml_points, "_CHUNK_BYTES", 1000)
    monkeypatch.setattr(xml_points, "MAX_XML_NODES", 300)
    with pytest.raises(UnreadableError, match="limit of 300 XML nodes"):
        read(gpx(place.format("<wpt/>" * 10_000)))
