from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.exports import strava_export, summaries, workout
from wearable_vo2.intake import collect, logbook_of
from wearable_vo2.simulation import Gear, to_fit, to_gpx, to_tcx

RUN = workout()


def moved(recording, **by):
    return recording._replace(start=recording.start + timedelta(**by))


def marked(*recordings):
    return logbook_of(recording.workout() for recording in recordings)


def duplicates(*recordings):
    """By position, the copies of each workout that is kept."""
    entries = marked(*recordings).entries
    copies = ([at for at, entry in enumerate(entries) if entry.duplicate_of == kept.file] for kept in entries)
    return {kept: others for kept, others in enumerate(copies) if others}


def test_three_formats_count_once_and_name_the_kept_copy(take):
    intake = take({"a.gpx": to_gpx(RUN), "b.tcx": to_tcx(RUN), "c.fit": to_fit(RUN)})
    assert [Path(entry.duplicate_of).name for entry in intake.entries] == ["c.fit", "c.fit", ""]


def test_of_two_devices_the_one_with_heart_rate_is_kept():
    phone = moved(RUN._replace(hr_bpm=None, distance_m=RUN.distance_m * 1.04), seconds=-40)
    assert duplicates(phone, RUN) == {1: [0]}


@pytest.mark.parametrize("write", [to_fit, to_tcx])
def test_a_band_with_only_heart_rate_does_not_put_the_watchs_run_on_a_treadmill(take, write):
    band = RUN._replace(
        latitude_deg=None, longitude_deg=None, distance_m=0 * RUN.distance_m, speed_mps=0 * RUN.speed_mps
    )
    (run,) = summaries(take({"watch": to_fit(RUN), "band": write(band)}))
    assert (run.distance_m > 0, run.indoor) == (True, False)


def test_of_a_trainer_app_and_a_watch_the_one_with_power_is_kept():
    ride = workout(sport="cycling")
    assert duplicates(moved(ride._replace(power_w=None, distance_m=ride.distance_m / 2), seconds=20), ride) == {1: [0]}


def test_a_fragment_is_a_duplicate_of_the_whole():
    assert duplicates(workout(minutes=12), workout(minutes=60)) == {1: [0]}


@pytest.mark.parametrize("hours", [-14, -1, 2, 8])
def test_a_copy_shifted_by_whole_hours_is_found(take, hours):
    intake = take({"a.gpx": to_gpx(moved(RUN, hours=hours)), "b.fit": to_fit(RUN)})
    assert [summary.start_unix_s for summary in summaries(intake)] == [RUN.start.timestamp()]


@pytest.mark.parametrize(
    "other",
    [
        moved(RUN, days=1),
        moved(RUN, hours=9, minutes=10),
        moved(RUN, minutes=25),
        moved(workout(sport="cycling"), minutes=25),
        *(workout(hours=10, seed=seed) for seed in range(1, 9)),
    ],
)
def test_distinct_workouts_are_never_merged(other):
    assert duplicates(RUN, other) == {}


def test_workouts_on_a_clock_that_was_never_set_are_merged_only_if_identical():
    unset = [workout(seed=seed)._replace(start=datetime(1990, 1, 1, tzinfo=UTC)) for seed in (1, 2, 1)]
    assert duplicates(*unset) == {0: [2]}


@pytest.mark.parametrize(("gear", "seconds"), [(Gear(), 157), (Gear("Watch"), 157), (Gear("Watch"), 9)])
def test_two_runs_on_one_watch_whose_clock_was_wrong_both_count(take, gear, seconds):
    first, second = workout(gear=gear), moved(workout(seed=2, minutes=31, gear=gear), seconds=seconds)
    assert len(summaries(take({"a.fit": to_fit(first), "b.fit": to_fit(second), "b.gpx": to_gpx(second)}))) == 2


def test_a_treadmill_flag_outlives_its_copy():
    (kept,) = summaries(marked(RUN._replace(indoor=True, hr_bpm=None), RUN))
    assert (bool(kept.mean_hr_bpm), kept.indoor) == (True, True)


def test_the_sport_set_in_strava_wins_over_the_watchs_own_copy(take):
    intake = take({"a.fit": to_fit(RUN), "strava": strava_export([0], type="Ride")})
    assert [summary.sport for summary in summaries(intake)] == ["cycling"]


VERSIONS = RUN, RUN, RUN._replace(hr_bpm=None), moved(RUN, hours=3), workout(1), workout(1, step_s=2), workout(2)


@given(st.permutations(VERSIONS))
def test_the_order_of_files_does_not_change_what_counts(shuffled):
    counted = summaries(marked(*shuffled))
    assert (counted, len(counted)) == (summaries(marked(*VERSIONS)), 3)


def test_real_pairs_are_merged_and_real_multisport_legs_are_not(shared_data, home):
    for name in ("goldencheetah-10kUNLP2014-Garmin15", "sports-lib-2067489619", "sweatpy-4801048867"):
        intake = collect(sorted((shared_data / "formats").glob(f"{name}*")), home)
        assert (len(intake.entries), len(summaries(intake))) == (2, 1)
    legs = collect([shared_data / "formats/python-fitparse-activity-large-fenxi2-multisport.fit"], home)
    assert len(summaries(legs)) == len(legs.entries) > 2
