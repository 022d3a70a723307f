from datetime import UTC, date, datetime, timedelta, timezone
from itertools import pairwise

import pytest

from tests.exports import (
    apple_export,
    apple_heart_rates,
    apple_record,
    apple_workout,
    apple_xml,
    fits,
    moment_in,
    stated,
    summaries,
    workout,
    write,
    zipped,
)
from wearable_vo2 import analyse
from wearable_vo2.intake import collect
from wearable_vo2.sources.apple import stream

RUN = workout()
XML = "apple_health_export/eksport.xml"


def test_a_run_has_the_value_of_its_fit_file_however_the_export_is_given(tmp_path):
    folder = write(tmp_path / "unpacked", apple_export([0]))
    paths = folder, folder / XML, write(tmp_path / "a.zip", zipped(apple_export([0]))), write(tmp_path / "f", fits([0]))
    *from_apple, from_fit = ([one.vo2max for one in analyse(p, sex="female", age_years=34).sessions] for p in paths)
    assert from_apple == [pytest.approx(from_fit, rel=0.02)] * 3


def test_facts_are_dated_by_their_local_day_in_any_unit(take):
    late = datetime(2025, 3, 1, 23, 30, tzinfo=timezone(timedelta(hours=-8)))
    records = [("BodyMass", 160, "lb"), ("Height", 5.5, "ft"), ("RestingHeartRate", 51, "count/min")]
    records += [("VO2Max", 47.2, "mL/min·kg"), ("BodyMass", 90, "stones"), ("BodyMassIndex", 25, "count")]
    intake = take(apple_export([0], *(apple_record(*record, late) for record in records)))
    expected = {"weight_kg": 72.57, "height_cm": 167.64, "hr_rest_bpm": 51, "vendor_running_vo2max": 47.2}
    assert {name: stated(intake, name) for name in expected} == {n: {(late.date(), v)} for n, v in expected.items()}
    assert [value for name in ("sex", "birth_date") for _, value in stated(intake, name)] == [
        "female",
        date(1990, 11, 12),
    ]


def test_zone_weather_and_pauses_survive_the_faults_of_ios_16(take):
    inside = (
        '<MetadataEntry key="HKTimeZone" value="Asia/Tokyo"/><MetadataEntry key="Note" value="\x0b"/>'
        '<MetadataEntry key="HKWeatherTemperature" value="59 degF"/>'
        f'<WorkoutEvent type="HKWorkoutEventTypePause" date="{moment_in(RUN, 600):%F %T %z}"/>'
        f'<WorkoutEvent type="HKWorkoutEventTypeResume" date="{moment_in(RUN, 700):%F %T %z}"/>'
        '<WorkoutStatistics type="HKQuantityTypeIdentifierDistanceWalkingRunning" startDate="" startDate=""'
        ' sum="2.5" unit="mi"/>'
    )
    (run,) = summaries(take(apple_export([0], inside=inside)))
    assert (run.utc_offset_s, run.temperature_c, run.duration_s, round(run.distance_m)) == (9 * 3600, 15, 1400, 4023)


def test_without_a_route_distance_comes_from_one_device(take):
    def steps(source, every_s):
        spans = pairwise(moment_in(RUN, s) for s in range(0, 1501, every_s))
        return "".join(apple_record("DistanceWalkingRunning", 0.003 * every_s, "km", *span, source) for span in spans)

    xml = apple_xml(apple_heart_rates(RUN), steps("Watch", 5) * 2, steps("Phone", 300), apple_workout(RUN))
    (run,) = summaries(take(xml, "export.xml"))
    assert run.distance_m == pytest.approx(4500, abs=1)
    assert run.segments["speed_mps"][:25] == pytest.approx(3, abs=0.01)


def condensed(kind, value, unit):
    spans = pairwise(moment_in(RUN, s) for s in range(0, 1501, 500))
    return "".join(apple_record(kind, value, unit, *span) for span in spans)


def test_records_that_sum_up_others_are_not_counted_again(take):
    spans = pairwise(moment_in(RUN, s) for s in range(0, 1501, 5))
    fine = apple_heart_rates(RUN) + "".join(apple_record("DistanceWalkingRunning", 15, "m", *span) for span in spans)
    sums = condensed("HeartRate", 100, "count/min") + condensed("DistanceWalkingRunning", 1500, "m")
    intake = take(apple_xml(sums, fine, apple_workout(RUN)), "both.xml")
    assert (summaries(intake), intake.notes) == (summaries(take(apple_xml(fine, apple_workout(RUN)), "fine.xml")), [])


def test_heart_rate_that_was_condensed_is_named_as_the_cause(take):
    (note,) = take(apple_xml(condensed("HeartRate", 150, "count/min"), apple_workout(RUN)), "export.xml").notes
    assert "only as averages" in note


def test_the_oldest_exports_hold_positions_after_the_workout(take):
    points = zip(RUN.time_s, RUN.latitude_deg, RUN.longitude_deg, strict=True)
    route = "".join(
        f'<Location date="{moment_in(RUN, s):%F %T %z}" latitude="{y}" longitude="{x}"/>' for s, y, x in points
    )
    xml = apple_xml(apple_workout(RUN), f'<WorkoutRoute startDate="{RUN.start:%F %T %z}">{route}</WorkoutRoute>')
    assert summaries(take(xml, "export.xml"))[0].distance_m == pytest.approx(RUN.distance_m[-1], rel=0.02)


def test_an_indoor_ride_takes_its_power_from_records(take):
    ride = workout(sport="cycling")
    watts = (apple_record("CyclingPower", 200, "W", moment_in(ride, s)) for s in ride.time_s)
    xml = apple_xml(*watts, apple_workout(ride, '<MetadataEntry key="HKIndoorWorkout" value="1"/>'))
    (summary,) = summaries(take(xml, "export.xml"))
    assert (summary.sport, summary.indoor, summary.mean_power_w) == ("cycling", True, pytest.approx(200))


WATCH = (
    "&lt;&lt;HKDevice: 0x28&gt;, name:Apple Watch, manufacturer:Apple, model:Watch, hardware:Watch6,2, software:9&gt;"
)


@pytest.mark.parametrize(
    ("device", "sensor"), [(WATCH, "wrist"), ("&lt;&lt;HKDevice: 0x1&gt;, name:Polar H10 A1&gt;", "strap"), ("", "")]
)
def test_the_watch_and_the_source_of_the_pulse_are_told(take, device, sensor):
    pulse = apple_heart_rates(RUN).replace(" unit=", f' device="{device}" unit=')
    xml = apple_xml(pulse, apple_workout(RUN).replace(" startDate=", f' device="{WATCH}" startDate='))
    (run,) = summaries(take(xml, "export.xml"))
    assert (run.watch, run.hr_sensor) == ("Apple Watch 6,2", sensor)


@pytest.mark.parametrize("kind", ["Walking", "Hiking"])
def test_walks_and_hikes_are_walking_with_the_climate_of_their_route(take, kind):
    export = apple_export([0])
    (walk,) = summaries(take(export | {XML: export[XML].replace("TypeRunning", f"Type{kind}")}))
    assert (walk.sport, walk.hike, walk.normal_temperature_c is None) == ("walking", kind == "Hiking", False)


@pytest.mark.parametrize("chunk_bytes", [7, 101, 4099])
def test_nothing_is_lost_between_chunks(take, monkeypatch, chunk_bytes):
    export = apple_export([0, 1], apple_record("BodyMass", 70, "kg", datetime(2025, 1, 1, tzinfo=UTC)))
    whole = take(export, "whole")
    monkeypatch.setattr(stream, "_CHUNK_BYTES", chunk_bytes)
    chunked = take(export, "chunked")
    assert (summaries(chunked), chunked.facts, chunked.notes) == (summaries(whole), whole.facts, [])


def test_a_cut_export_and_a_missing_route_yield_what_is_sound(tmp_path, home):
    export = apple_export([0, 1])
    intake = collect([write(tmp_path / "export.xml", export[XML][:-40])], home)
    assert summaries(intake)[0].mean_hr_bpm == pytest.approx(RUN.hr_bpm.mean(), abs=0.5)
    assert ["route is missing" in intake.notes[0], "cut short" in intake.notes[1]] == [True, True]
