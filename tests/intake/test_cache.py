import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.exports import apple_export, fits, strava_export, summaries, write, zipped
from wearable_vo2.intake import cache, collect
from wearable_vo2.method import Method


@pytest.fixture
def paths(tmp_path):
    files = {"runs": fits([0]), "strava.zip": zipped(strava_export([1])), "apple.zip": zipped(apple_export([2]))}
    return [write(tmp_path / name, content) for name, content in files.items()]


def test_a_second_run_gives_the_same_without_the_readers(paths, home):
    cold = collect(paths, home)
    assert collect(paths, home) == cold
    script = (
        "import sys, pathlib, wearable_vo2.intake as intake;"
        "print(len(intake.collect(sys.argv[1:], pathlib.Path()).entries),"
        " {'wearable_vo2.readers', 'wearable_vo2.sources.archives', 'lxml', 'multiprocessing'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, *paths], text=True).strip() == "3 set()"


def test_a_newer_archive_costs_only_its_new_workouts(tmp_path, home, decoded):
    collect([write(tmp_path / "old.zip", zipped(fits([0, 1])))], home)
    collect([write(tmp_path / "new.zip", zipped(fits([0, 1, 2])))], home)
    assert len(decoded) == 3


def test_a_changed_file_or_table_is_read_again(tmp_path, home):
    folder = write(tmp_path / "strava", strava_export([0]))
    assert summaries(collect([folder], home))[0].sport == "running"
    write(folder / "activities.csv", strava_export([0], type="Walk")["activities.csv"])
    assert summaries(collect([folder], home))[0].sport == "walking"
    before = summaries(collect([file := write(tmp_path / "a.fit", fits([0])["0.fit"])], home))
    status = file.stat()
    os.utime(write(file, fits([1])["1.fit"]), ns=(status.st_atime_ns, status.st_mtime_ns + 1))
    assert summaries(collect([file], home)) != before


def test_other_filters_read_again_and_both_results_stay_cached(paths, home, decoded):
    other = Method().changed({"minutes.warm_up_s": 900.0}).filters
    found = [summaries(collect(paths[:1], home, filters=filters)) for filters in (None, other, None, other)]
    assert (found[0] != found[1], found[:2] == found[2:], len(decoded)) == (True, True, 2)


def test_what_other_code_cached_is_not_used(paths, home, decoded, monkeypatch):
    collect(paths[:1], home)
    monkeypatch.setattr(cache, "_code_fingerprint", lambda: 1)
    collect(paths[:1], home)
    assert len(decoded) == 2


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"junk" * 999, lambda b: b[:5000], lambda b: b.replace(b"running", b"cycling"), lambda b: b[:4096] * 4],
)
def test_a_damaged_cache_is_rebuilt(paths, home, decoded, damage):
    cold = collect(paths, home)
    cache.cache_file().write_bytes(damage(cache.cache_file().read_bytes()))
    assert collect(paths, home) == cold
    decoded.clear()
    assert (collect(paths, home), decoded) == (cold, [])


def test_a_locked_or_unwritable_cache_is_bypassed(paths, home, monkeypatch):
    cold = collect(paths, home)
    monkeypatch.setattr(cache, "_LOCK_WAIT_S", 0.01)
    with closing(sqlite3.connect(cache.cache_file())) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert collect(paths, home) == cold
    monkeypatch.setenv("XDG_CACHE_HOME", str(paths[1]))
    assert collect(paths, home) == cold


def test_the_cache_stays_near_its_size_limit(tmp_path, home, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 40_000)
    content = fits([0])["0.fit"]
    for number in range(150):
        collect([write(tmp_path / f"{number}.fit", content)], home)
    assert cache.cache_file().stat().st_size < 60_000
