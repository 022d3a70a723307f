import errno
import gzip
import os
import struct
import tempfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.exports import apple_export, device_file, fits, strava_export, summaries, workout, write, zipped
from wearable_vo2 import analyse
from wearable_vo2.intake import collect
from wearable_vo2.simulation import to_fit, to_gpx, to_tcx
from wearable_vo2.sources import archives

RUN = fits([0])["0.fit"]


def test_a_folder_a_strava_zip_and_a_nested_zip_give_the_same_trend(tmp_path):
    days = range(0, 30, 2)
    folder = write(tmp_path / "folder", fits(days))
    strava = write(tmp_path / "export_1.zip", zipped(strava_export(days)))
    nested = write(tmp_path / "all.zip", zipped({"a/b.zip": zipped({"c.zip": zipped(fits(days))})}))
    profile = {"sex": "female", "age_years": 34, "weight_kg": 61, "hr_max_bpm": 188}
    trends = [analyse(paths, **profile).trends for paths in (folder, strava, nested, [nested, strava, folder])]
    assert trends[0]["running"][-1].vo2max
    assert all(trend == trends[0] for trend in trends)


@pytest.mark.parametrize("writer", [to_gpx, to_tcx])
def test_one_run_has_the_same_value_in_each_format(tmp_path, writer):
    run = workout(step_s=1)
    paths = write(tmp_path / "a", to_fit(run)), write(tmp_path / "b", writer(run))
    as_fit, as_other = (analyse(path, sex="female", age_years=34).sessions[0].vo2max for path in paths)
    assert as_other == pytest.approx(as_fit, rel=0.02)


def test_a_mounted_watch_gives_its_activities_and_no_word_of_the_rest(take):
    watch = {
        "Activity": {"A.FIT": RUN, "._A.FIT": b"\0\5\26\7"},
        "Monitor": {"M.FIT": device_file(32), "STILL OPEN.FIT": device_file(32)[:-2]},
        "SLEEP": {"S.FIT": device_file(49)},
        "Courses": {"C.fit": device_file(6)},
        "GarminDevice.xml": "<Device/>",
        "photo.JPG": b"\xff\xd8",
        "notes": "tired",
    }
    intake = take({"GARMIN": watch, ".Trashes": fits([1])})
    assert [os.path.basename(entry.file) for entry in intake.entries] == ["A.FIT"]  # noqa: PTH119
    assert intake.notes == []


@pytest.mark.parametrize("content", [gzip.compress(RUN), zipped({"no suffix": RUN}), zipped({"a\\b.FIT": RUN})])
def test_a_file_is_known_by_its_content(take, content):
    assert len(summaries(take(content, "download.bin"))) == 1


def test_each_bad_path_gets_one_line_and_the_rest_count(tmp_path, home):
    bad = {"empty": {}, "letter.txt": "Dear", "cut.zip": zipped(fits([1]))[:-30], "settings.fit": device_file(2)}
    bad["photos.zip"] = zipped({"a.jpg": b"\xff"})
    write(tmp_path, bad | {"run.fit": RUN})
    intake = collect([tmp_path / name for name in [*bad, "missing", "run.fit"]], home)
    assert len(summaries(intake)) == 1
    assert sorted(note.split(": ")[0] for note in intake.notes) == sorted(str(tmp_path / n) for n in [*bad, "missing"])


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("takeout.zip", zipped({f"Takeout/Fitbit/Global Export Data/steps-{n}.json": "[]" for n in "abc"}), "Fitbit"),
        (
            "samsung",
            {"com.samsung.shealth.exercise.1.csv": "a", "jsons/com.samsung.shealth.x/0/a.json": "[]"},
            "Samsung",
        ),
        ("my_whoop_data.zip", zipped({"physiological_cycles.csv": "a", "workouts.csv": "b"}), "Whoop"),
        ("suunto", {f"{n}.json": '{"DeviceLog": {"Header": {}}}' for n in range(30)}, "Suunto"),
        ("move.json", '{"DeviceLog": {"Header": {}}}', "Suunto"),
        ("ride.kmz", zipped({"doc.kml": "<kml/>"}), "KMZ"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_what_cannot_be_used_is_named_in_one_line(take, name, content, what):
    (note,) = take(content, name).notes
    assert (what in note, note.endswith("as FIT, TCX or GPX")) == (True, True)


def test_an_unusable_copy_beside_a_workout_is_passed_over(take):
    intake = take({"0.kml": "<kml/>", "Takeout/Fitbit/a.json": "[]", "Takeout/Fitbit/0.tcx": to_tcx(workout())})
    assert (len(summaries(intake)), intake.notes) == (1, [])


def test_a_full_temporary_folder_is_named_as_the_cause(take, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("shutil.copyfileobj", full)
    intake = take(zipped({"inner.zip": zipped(fits([1])), "run.fit": RUN}), "outer.zip")
    (note,) = intake.notes
    assert len(summaries(intake)) == 1
    assert note.endswith(f"inner.zip: cannot be copied to {tempfile.gettempdir()} for reading: no space left on device")


def test_a_cut_file_counts_and_says_so(take):
    intake = take({"cut.fit": RUN[: len(RUN) // 2], "empty.gpx": b""})
    cut, empty = intake.entries
    assert (bool(cut.summary), bool(cut.damage), empty.summary, len(intake.notes)) == (True, True, None, 2)


def test_very_many_problems_are_collapsed(take):
    intake = take({f"{number}.fit": b"junk" for number in range(20)})
    (note,) = intake.notes
    assert (len(intake.entries), "0.fit and 19 more files: not a FIT" in note) == (20, True)


def test_very_many_separate_problems_are_cut_short(tmp_path, home):
    paths = [write(tmp_path / "run.fit", RUN), *(tmp_path / f"gone-{number}.fit" for number in range(20))]
    assert collect(paths, home).notes[10:] == ["... and 10 more files with a problem"]


def test_overlapping_paths_and_link_loops_read_a_file_once(tmp_path, home):
    folder = write(tmp_path / "runs", {"a.fit": RUN})
    (folder / "loop").symlink_to(folder)
    intake = collect([folder, folder / "a.fit", f"{folder}/../runs/"], home)
    assert (len(intake.entries), intake.notes) == (1, [])


@pytest.mark.parametrize(("depth", "workouts"), [(4, 2), (5, 1)])
def test_zips_may_be_nested_four_deep(take, depth, workouts):
    inner = zipped({"run.fit": RUN})
    for _ in range(depth - 2):
        inner = zipped({"inner.zip": inner})
    intake = take(zipped({"inner.zip": inner, **fits([1])}), "outer.zip")
    assert len(summaries(intake)) == workouts
    assert ["nested more than 4 deep" in note for note in intake.notes] == [True] * (2 - workouts)


def claiming_size(archive, size_bytes):
    """Each member's entry in the directory claims this decompressed size."""
    body, *entries = archive.split(b"PK\x01\x02")
    return b"PK\x01\x02".join([body, *(entry[:20] + struct.pack("<I", size_bytes) + entry[24:] for entry in entries)])


@pytest.mark.parametrize(("files", "size_bytes", "limit"), [(1, 257 * 10**6, "256 MB"), (26, 4 * 10**9, "100 GB")])
def test_sizes_past_the_limits_are_refused(take, files, size_bytes, limit):
    archive = claiming_size(zipped({f"{number}.fit": b"" for number in range(files)}), size_bytes)
    (note,) = take(archive, "big.zip").notes
    assert limit in note


def test_files_are_counted_across_nested_zips(take, monkeypatch):
    monkeypatch.setattr(archives, "MAX_ARCHIVE_FILES", 5)
    intake = take(zipped({"a.zip": zipped(fits([0, 1])), "b.zip": zipped(fits([2, 3]))}), "many.zip")
    assert (summaries(intake), "more than 5 files" in intake.notes[0]) == ([], True)


def test_a_huge_directory_is_refused_from_its_end_record(take):
    zip64_end = struct.pack("<4sQ2H2I4Q", b"PK\x06\x06", 44, 45, 45, 0, 0, 10**6 + 1, 10**6 + 1, 0, 0)
    (note,) = take(zip64_end + struct.pack("<4sIQI", b"PK\x06\x07", 0, 0, 1) + zipped({}), "huge.zip").notes
    assert "1,000,000 files" in note


def test_a_members_name_is_never_used_as_a_path(take, tmp_path):
    intake = take(zipped({"../escaped.fit": RUN, f"{tmp_path}/absolute.zip": zipped(fits([1]))}), "in/a.zip")
    assert (len(summaries(intake)), [path.name for path in tmp_path.rglob("*")]) == (2, ["in", "a.zip"])


def test_a_zip_downloaded_again_is_not_taken_for_its_damaged_first_copy(take):
    whole = zipped(fits([77]), zipfile.ZIP_STORED)
    assert "damaged inside its zip" in take(whole[:500] + b"????" + whole[504:], "first.zip").notes[0]
    assert len(summaries(take(whole, "second.zip"))) == 1


EXPORTS = zipped({"s.zip": zipped(strava_export([0]), zipfile.ZIP_STORED), **apple_export([1])})
NEAR_THE_DIRECTORIES = st.integers(-600, -1) | st.integers(0, len(EXPORTS) - 1)


@given(changes=st.dictionaries(NEAR_THE_DIRECTORIES, st.integers(0, 255), min_size=1, max_size=6))
def test_a_mutated_archive_never_raises(tmp_path_factory, changes):
    content = bytearray(EXPORTS)
    for position, byte in changes.items():
        content[position] = byte
    folder = tmp_path_factory.mktemp("mutant")
    intake = collect([write(folder / "a.zip", bytes(content))], folder)
    assert summaries(intake) or intake.notes
    assert not any("could not be read (" in note for note in intake.notes)


def test_the_real_polar_and_apple_exports(shared_data, home):
    polar = summaries(collect([shared_data / "exports/polar.zip"], home))
    assert (len(polar), sum(bool(summary.mean_hr_bpm) for summary in polar)) == (7, 3)
    (run,) = summaries(collect([shared_data / "exports/apple.zip"], home))
    assert (run.sport, run.utc_offset_s, round(run.distance_m)) == ("running", -8 * 3600, 800)
