from datetime import date

import pytest

from tests.exports import STRAVA_HEADER, as_csv, fits, stated, strava_export, strava_table, summaries, workout, zipped
from wearable_vo2.simulation import to_fit

FILE = "activities/0.fit.gz"
ROW = {"name": "Über, the\nhill", "type": "Walk", "file": FILE, "weight": "70.5", "air": "-3.5"}
TRANSLATED = [f"sarake {place}" for place in range(len(STRAVA_HEADER))]


@pytest.mark.parametrize(
    "table",
    [
        strava_table([{"name": "entered by hand", "type": "Run"}, ROW]),
        strava_table([ROW], without=(7, 10)),
        strava_table([{"type": "Lauf"}, ROW | {"type": "Wandeling", "weight": "70,5"}], TRANSLATED),
        strava_table([ROW | {"type": "Marche", "air": "(3.5)", "weight": "7.05E+01"}], TRANSLATED, without=(7, 10)),
        ("My activities\n\n" + strava_table([ROW]).replace(",", ";").replace("Über;", "Über,")).encode("cp1252"),
        strava_table([ROW]).encode("utf-16"),
    ],
    ids=["2024", "2020", "translated", "translated 2020", "saved by a spreadsheet", "UTF-16"],
)
def test_each_layout_gives_the_sport_name_weather_and_weight(take, table):
    intake = take(strava_export([0], weight=" kg") | {"activities.csv": table})
    (walk,) = summaries(intake)
    assert (walk.sport, walk.name, walk.temperature_c) == ("walking", "Über, the hill", -3.5)
    assert (stated(intake, "weight_kg"), intake.notes) == ({(date(2025, 3, 4), 70.5)}, [])


@pytest.mark.parametrize("name", ["½ 🏃‍♂️", "☀️|💨 µ °C", "Løb", "晨跑", "狸肠毒镰" * 3])
def test_names_in_any_script_and_descriptions_with_any_separator(take, name):
    table = as_csv([["Activity Name", "Filename", "Note"], [name, FILE, "wind | rain; cold | 12 km\n" + "|" * 50]])
    assert [one.name for one in summaries(take(strava_export([0]) | {"activities.csv": table}))] == [name]


def test_the_2018_layout_in_a_zipped_folder_whose_files_were_gunzipped(take):
    table = f"id,date,name,type,description,elapsed_time,distance,commute,gear,filename\n1,,Up,Hike,,1,1,,,{FILE}"
    files = {"export/activities.csv": table, "export/activities/0.fit": fits([0])["0.fit"]}
    assert [(one.sport, one.name) for one in summaries(take(zipped(files), "a.zip"))] == [("walking", "Up")]


@pytest.mark.parametrize(
    ("recorded", "cells", "expected"),
    [
        ({}, {"type": "Ride"}, {"sport": "cycling"}),
        ({}, {"type": "Juoksu"}, {"sport": "running"}),
        ({}, {"type": "Nordic Ski"}, {"sport": "nordic ski"}),
        ({}, {"type": "Football (Soccer)"}, {"sport": "football"}),
        ({}, {"type": "Hike"}, {"sport": "walking", "hike": True}),
        ({}, {"type": "Virtual Run"}, {"indoor": True}),
        ({"kind": "indoor"}, {"type": "Run"}, {"indoor": True}),
        ({"sport": "cycling"}, {"type": "Vélo électrique"}, {"assisted": True}),
        ({"sport": "cycling"}, {"type": "Jazda na rowerze elektrycznym"}, {"sport": "cycling", "assisted": True}),
        ({"sport": "cycling"}, {"type": "E-Mountainbikefahrt"}, {"assisted": True}),
        ({"sport": "cycling"}, {"type": "Pyöräily"}, {"assisted": False}),
        ({"sport": "cycling"}, {"type": "Ride", "watts": "150.0"}, {"estimated_power": True}),
        ({"sport": "cycling"}, {"type": "Ride", "watts": "150.0", "count": "1,500.0"}, {"estimated_power": False}),
    ],
)
def test_what_the_table_and_the_file_each_decide(take, recorded, cells, expected):
    (summary,) = summaries(take(strava_export([0], **cells) | {FILE: to_fit(workout(**recorded))}))
    assert {name: getattr(summary, name) for name in expected} == expected


@pytest.mark.parametrize(("count", "is_estimated"), [("1500", False), ("", True)])
def test_a_translated_table_of_2020_has_its_later_columns_two_places_earlier(take, count, is_estimated):
    cells = {3: "Fietsrit", 10: FILE, 31: "180", 43: count, 52: "21", 54: "9"}
    table = as_csv([[f"kolom {place}" for place in range(72)], [cells.get(place, "") for place in range(72)]])
    (ride,) = summaries(take({"activities.csv": table, FILE: to_fit(workout(sport="cycling"))}))
    assert (ride.estimated_power, ride.temperature_c) == (is_estimated, 21)


def test_the_competition_tag_marks_a_race(take):
    rows = [["Activity Type", "Filename", "Competition"], ["Run", FILE, "1.0"], ["Run", "activities/1.fit.gz", "0.0"]]
    assert [run.race for run in summaries(take(strava_export([0, 1]) | {"activities.csv": as_csv(rows)}))] == [
        True,
        False,
    ]


@pytest.mark.parametrize(("weight", "units"), [("72.0 kg", "metric"), (" lb", "imperial")])
def test_the_athletes_units_are_a_fact(take, weight, units):
    assert stated(take(strava_export([0], weight)), "units") == {(date(2025, 3, 4), units)}


def test_files_that_the_table_names_and_the_export_lacks_are_counted(take):
    (note,) = take(strava_export([0]) | {"activities.csv": strava_export(range(3))["activities.csv"]}).notes
    assert "activities.csv: names 3 workout files, of which 2 are missing" in note


def test_running_power_is_not_taken_for_a_power_meters_when_a_run_becomes_a_ride(take):
    recorded = to_fit(workout()._replace(power_w=workout(sport="cycling").power_w))
    (ride,) = summaries(take(strava_export([0], type="Ride", watts="150.0", count="301") | {FILE: recorded}))
    assert (ride.sport, ride.estimated_power) == ("cycling", True)


def test_a_table_past_the_limit_is_named_and_the_files_still_count(take, monkeypatch):
    monkeypatch.setattr("wearable_vo2.sources.strava.MAX_TEXT_BYTES", 500)
    intake = take(strava_export([0]))
    (note,) = intake.notes
    assert (len(summaries(intake)), "activities.csv: larger than the limit" in note) == (1, True)


def test_the_profile_is_dated_at_the_last_workout(take):
    intake = take(strava_export([0, 6], weight="158.7 lb"))
    last = date(2025, 3, 10)
    assert [stated(intake, name) for name in ("sex", "birth_date", "weight_kg", "hr_max_bpm")] == [
        {(None, "female")},
        {(None, date(1990, 11, 12))},
        {(last, 72.0)},
        {(last, 188)},
    ]


@pytest.mark.parametrize(
    ("written", "born"),
    [
        *((text, date(1990, 3, 4)) for text in ("4 mrt. 1990", "04.03.1990", "1990-03-04", "4-Mar-90", "1990年3月4日")),
        ("4 févr. 1990", date(1990, 2, 4)),
        ("25/03/1990", date(1990, 3, 25)),
        ("04/03/1990", date(1990, 7, 1)),
        ("", None),
        ("31.02.1990", None),
        ("room 12, shelf 3, box 90", None),
    ],
)
def test_birth_dates_in_any_language(take, written, born):
    table = as_csv([["Geboortedatum", "Gewicht", "FTP", "Max"], [written, "72,0 kg", "", ""]])
    intake = take(strava_export([0]) | {"general_preferences.csv": table})
    assert [value for _, value in stated(intake, "birth_date")] == [born] * bool(born)


def test_an_unusable_table_is_named_and_the_files_still_count(take):
    intake = take(strava_export([0]) | {"activities.csv": "a,b\n1,2\n"})
    (note,) = intake.notes
    assert (len(summaries(intake)), "activities.csv: no column names the workout files" in note) == (1, True)


def test_another_vendors_table_of_that_name_is_ignored(take):
    intake = take(fits([0]) | {"Activities.csv": "Activity Type,Date\nRunning,2025-03-04\n"})
    assert (len(summaries(intake)), intake.notes) == (1, [])
