import json
from datetime import date

import pytest

from tests.exports import FIRST_START, device_file, fits, stated, summaries, write, zipped
from wearable_vo2 import sync
from wearable_vo2.intake import collect

TABLES = {
    "Aggregator/UDSFile_2025-01-01_2025-04-10.json": [
        {"calendarDate": "2025-03-01", "restingHeartRate": 52},
        {"calendarDate": "2025-03-02"},
        {"calendarDate": {"date": "Feb 3, 2020 12:00:00 AM"}, "restingHeartRate": 55},
        {"calendarDate": {"odd": 1}, "restingHeartRate": "high"},
    ],
    "Metrics/MetricsMaxMetData_1.json": [{"calendarDate": "2025-03-01", "sport": "RUNNING", "maxMet": 14.5}],
    "Metrics/ActivityVo2Max_1.json": [{"timestampGmt": "2025-03-02T07:00:00.0", "sport": "CYCLING", "vo2MaxValue": 47}],
    "Wellness/1_userBioMetrics.json": [
        {"metaData": {"calendarDate": "2025-02-01T00:00:00.0"}, "weight": {"weight": 71500.0}},
        {"metaData": {"calendarDate": "2025-02-02T00:00:00.0"}},
    ],
    "Wellness/1_heartRateZones.json": [
        {"sport": "DEFAULT", "maxHeartRateUsed": 191},
        {"sport": "CYCLING", "maxHeartRateUsed": 180},
    ],
    "User/user_profile.json": {"birthDate": "1990-11-12", "gender": "MALE"},
    "Fitness/1_summarizedActivities.json": [{"summarizedActivitiesExport": []}],
}
UPLOADS = fits([0, 1]) | {"monitoring.fit": device_file(32) + b"never looked at"}
EXPORT = {f"DI_CONNECT/DI-Connect-{name}": json.dumps(table) for name, table in TABLES.items()} | {
    "DI_CONNECT/DI-Connect-Uploaded-Files/UploadedFiles_0-_Part1.zip": zipped(UPLOADS)
}


def test_an_account_export_gives_workouts_and_history_zipped_or_not(take):
    for intake in take(zipped(EXPORT), "garmin.zip"), take(EXPORT):
        last = date(2025, 3, 5)
        assert (len(summaries(intake)), intake.notes) == (2, [])
        assert stated(intake, "hr_rest_bpm") == {(date(2025, 3, 1), 52), (date(2020, 2, 3), 55)}
        assert stated(intake, "weight_kg") == {(date(2025, 2, 1), 71.5)}
        assert stated(intake, "vendor_running_vo2max") == {(date(2025, 3, 1), 50.75)}
        assert stated(intake, "vendor_cycling_vo2max") == {(date(2025, 3, 2), 47)}
        assert stated(intake, "hr_max_bpm") == {(last, 191)}
        assert (stated(intake, "sex"), stated(intake, "birth_date")) == ({(None, "male")}, {(None, date(1990, 11, 12))})


def test_a_damaged_table_is_named_and_the_rest_counts(take):
    intake = take(EXPORT | {"DI_CONNECT/DI-Connect-User/user_profile.json": '{"birth'})
    (note,) = intake.notes
    assert (len(summaries(intake)), "user_profile.json: the JSON is malformed" in note) == (2, True)


def table(name, rows):
    return {f"DI_CONNECT/DI-Connect-{name}.json": json.dumps(rows)}


def worn(minutes):
    return {"aggregatorList": [{"type": "TOTAL", "totalStressCount": 1440, "stressOffWristCount": 1440 - minutes}]}


@pytest.mark.parametrize(
    ("day", "is_used"),
    [
        ({"totalSteps": 9000, "allDayStress": worn(1300)}, True),
        ({"totalSteps": 9000}, True),
        ({"totalSteps": 0}, False),
        ({}, False),
        ({"totalSteps": 9000, "allDayStress": worn(70)}, False),
        ({"totalSteps": 9000, "currentDayRestingHeartRate": 79}, False),
    ],
)
def test_a_resting_heart_rate_needs_a_day_of_wear(take, day, is_used):
    usual = {"calendarDate": "2025-03-01", "totalSteps": 8000, "restingHeartRate": 50}
    rows = [usual, {"calendarDate": "2025-03-02", "restingHeartRate": 58} | day]
    assert len(stated(take(table("Aggregator/UDSFile_1", rows)), "hr_rest_bpm")) == 1 + is_used


def test_garmins_own_value_is_found_under_each_of_its_names(take):
    walked = table("Metrics/MetricsMaxMetData_1", [{"calendarDate": "2025-03-01", "sport": "WALKING", "maxMet": 13}])
    body = table("Wellness/1_userBioMetrics", [{"metaData": {"calendarDate": "2025-03-02"}, "vo2MaxRunning": 47}])
    assert stated(take(walked | body), "vendor_running_vo2max") == {(date(2025, 3, 1), 45.5), (date(2025, 3, 2), 47)}


def test_an_event_marked_as_a_race_stays_one_once_synced(tmp_path, home):
    starts_ms = (1000 * (FIRST_START.timestamp() + 86400 * day) for day in (0, 1))
    events = [{"startTimeGmt": start, "eventTypeId": kind} for start, kind in zip(starts_ms, (9, 1), strict=True)]
    marked = table("Fitness/1_summarizedActivities", [{"summarizedActivitiesExport": events}])
    sync([export := write(tmp_path / "garmin.zip", zipped(EXPORT | marked))])
    for paths in [export], [export], []:
        assert [run.race for run in summaries(collect(paths, home))] == [False, True]
