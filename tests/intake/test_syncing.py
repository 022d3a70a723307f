import errno
import gzip
import json
import os
import shutil
import subprocess
import sys
from datetime import date
from pathlib import Path

import numpy as np
import pytest

from tests.exports import (
    FIRST_START,
    apple_export,
    apple_record,
    fits,
    stated,
    strava_export,
    summaries,
    workout,
    write,
    zipped,
)
from wearable_vo2 import analyse
from wearable_vo2.errors import InputError
from wearable_vo2.intake import collect
from wearable_vo2.intake.syncing import sync
from wearable_vo2.simulation import to_fit, to_gpx

KILLED_AFTER_TWO_FILES = """
import itertools, os, sys
from wearable_vo2.intake.syncing import sync
count = itertools.count()
os.fsync = lambda _: next(count) < 2 or os._exit(9)
sync(sys.argv[1:])
"""


def contents(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file() and path.suffix != ".lock"}


def test_the_trend_is_that_of_the_source_once_it_is_deleted(tmp_path):
    weighed = apple_record("BodyMass", 70, "kg", FIRST_START)
    exports = {"s.zip": zipped(strava_export(range(8), air="28")), "a.zip": zipped(apple_export(range(6, 14), weighed))}
    source = write(tmp_path / "source", exports | {"junk.fit": b"junk"})
    before = analyse(source)
    assert sync([source])[:3] == (14, 2, 1)
    shutil.rmtree(source)
    shutil.rmtree(os.environ["XDG_CACHE_HOME"])
    after = analyse()
    assert before.trends["running"][-1].vo2max
    assert (after.trends, after.profile) == (before.trends, before.profile)


def test_a_second_run_changes_nothing_and_no_file_is_decoded_twice(tmp_path, home, decoded):
    archive = write(tmp_path / "export.zip", zipped(strava_export([0, 1])))
    sync([archive])
    stored = contents(home)
    assert (sync([archive])[:6], contents(home)) == ((0, 2, 0, 0, [], None), stored)
    assert (len(summaries(collect([], home))), len(decoded)) == (2, 2)


def test_the_original_file_is_kept_once_however_it_is_packed(tmp_path, home):
    run = fits([0])["0.fit"]
    assert sync([write(tmp_path / "a", {"a.FIT": run, "b.fit.gz": gzip.compress(run)})])[:2] == (1, 1)
    assert [gzip.decompress(path.read_bytes()) for path in (home / "workouts").iterdir()] == [run]


def test_a_file_corrected_only_in_its_flags_is_stored_too(tmp_path, home):
    sync([write(tmp_path / "first.fit", to_fit(workout()))])
    assert sync([write(tmp_path / "second.fit", to_fit(workout()._replace(indoor=True)))])[:2] == (0, 1)
    assert [summary.indoor for summary in summaries(collect([], home))] == [True]


def test_an_apple_workout_is_known_by_its_stored_record(tmp_path, home):
    sync([export := write(tmp_path, apple_export([0]))])
    shutil.rmtree(os.environ["XDG_CACHE_HOME"])
    stored = contents(home)
    assert (sync([export])[:2], contents(home)) == ((0, 1), stored)


def test_an_apple_workout_keeps_its_recorded_samples_and_route(tmp_path, home):
    export = apple_export([0])
    sync([write(tmp_path, export)])
    (stored,) = (home / "workouts").iterdir()
    with np.load(stored) as kept:
        assert kept["route/0"].tobytes() == export["apple_health_export/workout-routes/route_0.gpx"]
        assert kept["records/HeartRate"]["value"] == pytest.approx(workout().hr_bpm)
        assert b"HKWorkoutActivityTypeRunning" in kept["xml/0"].tobytes()


def test_files_keep_the_names_they_came_with_but_no_address_or_place(tmp_path, home, run):
    files = {"jo.doe+run@mail.example.co.uk_12.fit": fits([0])["0.fit"], "jo@example.com.fit": fits([1])["1.fit"]}
    sync([write(tmp_path / "garmin.zip", zipped(files))])
    for day in 2, 3:
        sync([write(tmp_path / str(day) / "run.fit", to_fit(workout(day)))])
    names = {entry.file for entry in collect([], home).entries}
    assert names == {"garmin.zip/athlete_12.fit", "garmin.zip/athlete.fit", "run.fit", "run (2).fit"}
    options = "--sex", "female", "--age", 34
    run("report", tmp_path / "garmin.zip", "-o", tmp_path / "report.html", *options)
    shown = run("sessions", tmp_path / "garmin.zip", "--format", "csv", *options).output
    assert "example.co" not in shown + (tmp_path / "report.html").read_text() + (home / "synced.json").read_text()
    assert str(tmp_path) not in (home / "synced.json").read_text()


def test_a_home_as_a_path_holds_what_counts_and_its_loose_files(tmp_path, home, run):
    sync([write(tmp_path / "kept", fits([0]))])
    sync([write(tmp_path / "wrong", fits([1]))])
    run("sync", "--undo")
    write(home / "workouts", fits([2]))
    assert [Path(entry.file).name for entry in collect([home], tmp_path).entries] == ["0.fit", "2.fit"]
    assert sync([write(tmp_path / "more", fits([2, 3]))], beside=[home])[:2] == (1, 1)


@pytest.mark.parametrize("newer_days", [[0, 1], [0, 1, 9]])
def test_values_corrected_in_a_newer_export_win_until_it_is_taken_back(tmp_path, home, run, newer_days):
    old = strava_export([0, 1])
    new = strava_export(newer_days, "70 kg")
    new["profile.csv"] = new["profile.csv"].replace("Female", "Male")
    new["general_preferences.csv"] = new["general_preferences.csv"].replace("1990", "1980").replace("188", "200")
    write(tmp_path, {"old": old, "new": new})
    assert [sync([tmp_path / name]).held for name in ("old", "new")] == [(), ()]

    def values(*paths):
        profile = analyse(paths).profile
        return profile.sex, profile.age_years, profile.hr_max_bpm, profile.weight_kg.values[-1]

    assert values() == values(tmp_path / "old", tmp_path / "new") == values(tmp_path / "new")
    run("sync", "--undo")
    assert values() == values(tmp_path / "old")


def test_a_corrected_export_under_the_same_name_is_no_stranger(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    export = strava_export([0, 1])
    sync([write(Path("export.zip"), zipped(export))])
    export["profile.csv"] = export["profile.csv"].replace("Female", "Male")
    assert (sync([write(Path("export.zip"), zipped(export))]).held, analyse().profile.sex) == ((), "male")


def test_a_better_copy_is_known_and_takes_over(tmp_path, home):
    sync([write(tmp_path / "phone.gpx", to_gpx(workout()._replace(hr_bpm=None)))])
    assert sync([write(tmp_path / "watch", fits([0]))])[:2] == (0, 1)
    assert [bool(summary.mean_hr_bpm) for summary in summaries(collect([], home))] == [True]


@pytest.mark.parametrize("order", [("old", "new", "watch"), ("watch", "new", "old")])
def test_the_newer_archive_wins_in_any_order(tmp_path, home, order):
    write(
        tmp_path, {"old": strava_export([0]), "new": strava_export([0, 30], "68 kg", type="Hike"), "watch": fits([0])}
    )
    assert sum(sync([tmp_path / name]).new for name in order) == 2
    intake = collect([], home)
    assert [(entry.summary.sport, entry.summary.hike) for entry in intake.entries] == [("walking", True)] * 2
    assert stated(intake, "weight_kg") == {(date(2025, 3, 4), 72), (date(2025, 4, 3), 68)}


def test_a_lost_file_is_named_and_the_next_sync_restores_it(tmp_path, home):
    sync([source := write(tmp_path, fits([0, 1]))])
    next((home / "workouts").iterdir()).unlink()
    assert "sync its source again" in collect([], home).notes[0]
    assert (sync([source])[:2], collect([], home).notes) == ((1, 1), [])


@pytest.mark.parametrize("writes_that_fit", [0, 1, 2])
def test_a_full_disk_leaves_the_home_as_it_was(tmp_path, home, monkeypatch, writes_that_fit):
    def fsync(descriptor):
        if next(writes) >= writes_that_fit:
            raise OSError(errno.ENOSPC, "No space left on device")

    sync([write(tmp_path / "first", fits([0]))])
    before, writes, more = collect([], home), iter(range(9)), write(tmp_path / "more", fits([1, 2]))
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(InputError, match="the disk is full"):
            sync([more])
    assert collect([], home) == before
    assert sync([more]).new == 2


def test_a_killed_sync_leaves_nothing_behind_once_repeated(tmp_path, home):
    source = write(tmp_path, fits(range(5)))
    assert subprocess.run([sys.executable, "-c", KILLED_AFTER_TWO_FILES, source]).returncode == 9
    assert collect([], home).entries == []
    write(home / ".synced.json.x.part", "{")
    assert (sync([source]).new, len(list((home / "workouts").iterdir()))) == (5, 5)
    assert list(home.rglob("*.part")) == []


def test_runs_at_once_each_add_their_part(tmp_path, home):
    sources = [write(tmp_path / str(first), fits(range(first, first + 10))) for first in (0, 5, 10)]
    commands = [[sys.executable, "-m", "wearable_vo2", "sync", source, "--format", "json"] for source in sources]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for command in commands]
    assert sum(json.loads(process.communicate()[0])[0]["new"] for process in processes) == 20
    assert len(summaries(collect([], home))) == 20


@pytest.mark.parametrize(("index", "complaint"), [('{"version": 3}', "newer wearable-vo2"), ('{"vers', "damaged")])
def test_an_index_that_cannot_be_read_is_refused_and_kept(run, tmp_path, home, index, complaint):
    write(home / "synced.json", index)
    for result in run("sync", write(tmp_path, fits([0]))), run("trend"):
        assert (result.exit_code, complaint in result.stderr) == (1, True)
    assert (home / "synced.json").read_text() == index


def test_the_command_reports_its_counts(run, tmp_path):
    source, other_home = write(tmp_path / "source", fits([0]) | {"cut.gpx": "<gpx>"}), tmp_path / "other"
    assert "1 new, 0 known, 1 skipped" in run("sync", source, "--home", other_home).stdout
    again = run("sync", source, "--home", other_home, "--format", "csv")
    assert (again.exit_code, again.stdout) == (0, "new,known,skipped,new_facts\n0,1,1,0\n")
    missing = run("sync", tmp_path / "missing")
    assert (missing.exit_code, missing.stderr.count("\n")) == (1, 1)
