import json
import shutil
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.exports import FIRST_START, apple_export, apple_record, fits, stated, summaries, write, zipped
from wearable_vo2.errors import InputError
from wearable_vo2.intake import collect
from wearable_vo2.intake.history import preview, switch, sync_history
from wearable_vo2.intake.syncing import sync

SAMPLES = Path(__file__).parent / "samples"


def days_in(home):
    return {round((one.start_unix_s - FIRST_START.timestamp()) / 86400) for one in summaries(collect([], home))}


def test_any_sync_can_be_taken_back_and_restored_with_its_profile(tmp_path, home, run):
    weighed = apple_record("BodyMass", 61, "kg", FIRST_START)
    sync([write(tmp_path / "export.zip", zipped(apple_export([0, 1, 2], weighed)))])
    sync([write(tmp_path / "watch", fits([5]))])
    whole = collect([], home)
    said = run("sync", "--undo", 1).stdout
    assert "sync 1 (export.zip) removes 3 workouts from 4 Mar 2025 to 6 Mar 2025 and 2 profile values" in said
    assert (days_in(home), collect([], home).facts) == ({5}, [])
    listed = json.loads(run("sync", "--list", "--format", "json").stdout)
    assert [(row["paths"], row["workouts"], row["state"]) for row in listed] == [
        ("export.zip", 3, "taken back"),
        ("watch", 1, "counted"),
    ]
    assert (run("sync", "--undo").exit_code, days_in(home)) == (0, set())
    assert [run("sync", "--restore").exit_code for _ in range(3)] == [0, 0, 1]
    assert collect([], home) == whole


def test_what_another_sync_also_brought_stays(tmp_path, home):
    sync([write(tmp_path / "march", fits([0, 1]))])
    sync([write(tmp_path / "april", fits([1, 30]))])
    assert preview(1, restores=False).effect.workouts == 1
    assert days_in(home) == {0, 1, 30}
    switch(1, restores=False)
    assert days_in(home) == {1, 30}


def test_workouts_that_were_synced_again_outlast_their_first_sync(tmp_path, home):
    sync([write(tmp_path / "all", fits([0, 1, 2]))])
    assert sync([write(tmp_path / "watch", fits([2]))]).number == 2
    assert preview(None, restores=False).effect.is_nothing
    switch(1, restores=False)
    assert days_in(home) == {2}


def test_a_sync_that_fails_or_repeats_one_is_no_part_of_the_history(tmp_path):
    sync([source := write(tmp_path / "runs", fits([0]))])
    assert sync([source]).number is None
    with pytest.raises(InputError):
        sync([tmp_path / "missing"])
    assert [(each.number, each.state) for each in sync_history()] == [(1, "counted")]


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (["--undo", 7], 1, "no sync 7"),
        (["--restore", 1], 1, "already counted"),
        (["--undo", "runs"], 2, "give a PATH"),
        (["--undo", "--list"], 2, "give a PATH"),
        ([], 2, "give a PATH"),
    ],
)
def test_a_slip_changes_nothing(tmp_path, home, run, args, status, cause):
    sync([write(tmp_path, fits([0]))])
    result = run("sync", *args)
    assert (result.exit_code, cause in result.stderr, days_in(home)) == (status, True, {0})


@settings(max_examples=15)
@given(st.lists(st.frozensets(st.integers(0, 4), min_size=1) | st.integers(0, 5), max_size=7))
def test_what_counts_is_what_the_counted_syncs_brought(tmp_path_factory, steps):
    home, brought, counted = tmp_path_factory.mktemp("home"), [], set()
    for step in steps:
        before = set().union(*(brought[place] for place in counted))
        if isinstance(step, frozenset):
            assert sync([write(tmp_path_factory.mktemp("in"), fits(step, minutes=3))], home).new == len(step - before)
            if step not in [brought[place] for place in counted]:
                counted.add(len(brought))
                brought.append(step)
        elif brought:
            place = step % len(brought)
            done = switch(place + 1, home, restores=place not in counted)
            counted ^= {place}
            assert done.effect.workouts == len(before ^ days_in(home))
        assert days_in(home) == set().union(*(brought[place] for place in counted))


@pytest.mark.parametrize("sample", ["home-1", "home-2"])
def test_each_stored_format_still_opens_and_can_be_added_to(tmp_path, home, sample):
    shutil.copytree(SAMPLES / sample, home)
    for _ in "as stored", "once it has been written again":
        logbook = collect([], home)
        found = [(one.name, one.elapsed_s, one.temperature_c) for one in summaries(logbook)]
        assert (found, logbook.notes) == ([("Up the hill", 1500, 8), ("", 1500, 15)], [])
        assert stated(logbook, "weight_kg") == {(date(2025, 3, 4), 72)}
        assert stated(logbook, "birth_date") == {(None, date(1990, 11, 12))}
        switch(sync([write(tmp_path, fits([9]))]).number, restores=False)


def test_the_last_sync_of_the_first_format_can_still_be_taken_back(home):
    shutil.copytree(SAMPLES / "home-1", home)
    index = json.loads((home / "synced.json").read_text())
    before = index | {"workouts": dict([*index["workouts"].items()][:1]), "facts": index["facts"][:2]}
    write(home / "synced.before.json", json.dumps(before))
    assert [each.workouts for each in sync_history()] == [1, 1]
    switch(2, restores=False)
    assert days_in(home) == {0}
    switch(2, restores=True)
    assert days_in(home) == {0, 1}
