"""One result is one person's, whether the files are read in place or synced."""

import re
from datetime import date, timedelta

import pytest

from tests.exports import FIRST_START, strava_export, summaries, write
from wearable_vo2 import analyse, sync
from wearable_vo2.facts import Facts
from wearable_vo2.intake import collect
from wearable_vo2.intake.history import sync_history
from wearable_vo2.intake.people import people_in
from wearable_vo2.settings import ExcludedDays, LabTest, Settings
from wearable_vo2.simulation import Gear, simulate, to_fit, to_gpx

HER = {"sex": "female", "age_years": 35, "height_cm": 168, "weight_kg": 61}
HIM = {"sex": "male", "age_years": 35, "height_cm": 186, "weight_kg": 84}


def runs(days, body, serial=1, hours=0, writer=to_fit, **options):
    def run(day):
        start = FIRST_START + timedelta(days=day, hours=hours)
        made = simulate(
            "running", start, minutes=20, step_s=10, seed=day + 99 * serial, gear=Gear("W", serial + 1000), **options
        )
        return writer(made._replace(athlete=made.athlete._replace(**body)))

    return {f"{serial}-{day}.{writer.__name__[3:]}": run(day) for day in days}


def reported(analysis):
    return sum(bool(session.summary) for session in analysis.sessions)


@pytest.mark.parametrize(
    ("other", "hours"),
    [(HIM, 8), (HIM, 0), (HER | {"age_years": 61, "weight_kg": 65}, 8), (HER | {"height_cm": 181, "weight_kg": 79}, 8)],
    ids=["a couple", "running together", "her mother", "a taller sister"],
)
def test_one_of_two_people_is_reported_and_the_others_files_are_named(tmp_path, other, hours):
    folder = write(tmp_path, runs(range(6), HER) | runs(range(4), other, 2, hours))
    analysis = analyse(folder)
    assert (reported(analysis), analysis.profile.height_cm.values) == (6, (168,))
    assert not any(session.duplicate_of for session in analysis.sessions)
    assert (f"{folder / '2-0.fit'}" in analysis.file_notes[0], "4 of the workouts" in analysis.cautions[0]) == (
        True,
        True,
    )


def test_a_report_says_nothing_of_the_other_person_or_their_files(tmp_path, run):
    folder = write(tmp_path / "family", {"ann": runs(range(6), HER), "bob": runs(range(4), HIM, 2, 8)})
    assert "bob" in run("report", folder, "-o", tmp_path / "report.html").stderr
    page = (tmp_path / "report.html").read_text()
    assert [text in page for text in ("4 of the workouts are left out", "bob/", "186 cm")] == [True, False, False]


@pytest.mark.parametrize(
    ("other", "folder"),
    [(HIM, "own"), (HER | {"age_years": 50, "height_cm": 179}, "own"), (HER | {"age_years": 42}, "hers")],
    ids=["a man", "an older and taller woman", "an older one whose files are kept apart"],
)
def test_people_whose_periods_follow_one_another_are_told_apart(tmp_path, other, folder):
    write(tmp_path / "own", runs(range(6), HER))
    write(tmp_path / folder, runs(range(30, 34), other, 2))
    assert reported(analyse(tmp_path)) == 6
    assert [held.workouts for held in sync(tmp_path).held] == [4]


def test_a_new_watch_that_was_never_set_up_is_reported_but_a_sync_asks(tmp_path):
    unset = {"sex": "male", "age_years": 35, "height_cm": 175, "weight_kg": 75}
    write(tmp_path, {"before": runs(range(4), HER), "after": runs(range(5, 20, 4), unset, 2)})
    analysis = analyse(tmp_path)
    assert (reported(analysis), "may be someone else" in " ".join(analysis.notes)) == (8, True)
    assert [len(sync([tmp_path / name]).held) for name in ("before", "after")] == [0, 1]


def test_a_small_difference_tells_once_two_watches_are_used_in_the_same_weeks(tmp_path):
    older = HER | {"age_years": 38}
    write(
        tmp_path,
        {"own": runs(range(0, 42, 7), HER), "then": runs([50, 57], older, 2), "too": runs(range(1, 30, 7), older, 2)},
    )
    assert [reported(analyse([tmp_path / "own", tmp_path / other])) for other in ("then", "too")] == [8, 6]


def test_a_real_runner_with_four_watches_and_a_wrong_age_for_months_is_one_person(shared_data, home):
    logbook = collect([shared_data / "long/a07", shared_data / "athletes/a07"], home)
    assert len(people_in(logbook.digests, logbook.entries)) == 1


def test_the_given_values_and_then_the_saved_profile_choose_the_person(tmp_path, run):
    folder = write(tmp_path, runs(range(6), HER) | runs(range(4), HIM, 2, 8))
    assert reported(analyse(folder, sex="male")) == 4
    run("profile", "--sex", "male")
    assert (reported(analyse(folder)), reported(analyse(folder, sex="female"))) == (4, 6)


def test_files_that_say_nothing_are_parted_by_being_in_two_places_at_once(tmp_path):
    fast, slow = (
        runs(range(n), HER, n, writer=to_gpx, vo2max=v, kind=k) for n, v, k in [(5, 65, "tempo"), (3, 35, "easy")]
    )
    analysis = analyse(write(tmp_path, {"ann": fast, "bo": slow}), sex="female", age_years=35)
    assert (reported(analysis), "elsewhere during 3" in " ".join(analysis.notes)) == (5, True)


def test_people_with_the_same_settings_are_parted_by_being_in_two_places_at_once(tmp_path):
    def without_device(count, **options):
        starts = (FIRST_START + timedelta(days=day) for day in range(count))
        return {f"{start:%F}.fit": to_fit(simulate("running", start, minutes=20, **options)) for start in starts}

    write(
        tmp_path, {"ann": without_device(5, vo2max=65, kind="tempo"), "bo": without_device(3, vo2max=35, kind="easy")}
    )
    analysis = analyse(tmp_path)
    assert (reported(analysis), "elsewhere during 3" in " ".join(analysis.notes)) == (5, True)


def test_alike_runs_at_once_in_different_climates_are_not_copies(tmp_path):
    here, there = (runs(range(count), HER, count, writer=to_gpx) for count in (4, 3))
    there = {name: re.sub(rb'lat="-?\d+', b'lat="5', content) for name, content in there.items()}
    analysis = analyse(write(tmp_path, {"ann": here, "bo": there}), sex="female", age_years=35)
    assert (reported(analysis), "elsewhere during 3" in " ".join(analysis.notes)) == (4, True)


@pytest.mark.parametrize(
    ("change", "serial"),
    [
        ({}, 2),
        ({"weight_kg": 41}, 2),
        ({"height_cm": 180}, 2),
        ({"age_years": 45, "weight_kg": 70}, 1),
    ],
    ids=["a new watch", "and 20 kg less", "and a wrong height", "a corrected age"],
)
def test_one_change_is_still_one_person(tmp_path, change, serial):
    write(tmp_path, {"before": runs(range(4), HER), "after": runs(range(5, 8), HER | change, serial)})
    assert reported(analyse(tmp_path)) == 7
    assert [sync([tmp_path / name]).new for name in ("before", "after")] == [4, 3]


@pytest.mark.parametrize("slip", [{"sex": "male"}, {"age_years": 45}])
def test_one_slip_on_a_new_watch_splits_no_folder_but_is_named(tmp_path, slip):
    write(tmp_path, runs(range(4), HER) | runs(range(8, 11), HER | slip, 2))
    analysis = analyse(tmp_path)
    assert (reported(analysis), "may be someone else" in " ".join(analysis.notes), sync(tmp_path).new) == (7, True, 7)


SAVED = Settings(
    (Facts(sex="female", birth_date=date(1990, 1, 1), height_cm=168, hr_max_bpm=199),),
    excluded_days=(ExcludedDays(FIRST_START.date(), FIRST_START.date()),),
    lab_tests=(LabTest(date(2025, 3, 6), "running", 40),),
)


@pytest.mark.parametrize(
    ("body", "stated", "applies"),
    [
        (HER, {"sex": "female", "age_years": 36}, True),
        (HER | {"height_cm": 183}, {}, True),
        (HER, {"sex": "male"}, False),
        (HER, {"age_years": 60}, False),
        (HIM, {}, False),
    ],
)
def test_the_saved_profile_applies_unless_it_is_contradicted(tmp_path, monkeypatch, body, stated, applies):
    monkeypatch.setattr("wearable_vo2.pipeline.load_settings", lambda home: SAVED)
    analysis = analyse(write(tmp_path, runs(range(3), body)), **stated)
    used = analysis.settings
    assert [bool(part) for part in (used.facts, used.lab_tests, used.excluded_days)] == [applies] * 3
    assert any("not applied" in note for note in analysis.notes) != applies


def test_sync_holds_a_strangers_files_back_until_they_are_confirmed(tmp_path, home, run):
    write(tmp_path, {"own": runs(range(2), HER), "both": runs([3], HER) | runs(range(4), HIM, 2, 8)})
    sync([tmp_path / "own"])
    for _ in "first", "repeated":
        result = run("sync", tmp_path / "both")
        assert ("4 held back" in result.stdout, "male, not female" in result.stderr) == (True, True)
        assert [(each.state, each.workouts) for each in sync_history()] == [
            ("counted", 2),
            ("counted", 1),
            ("held back", 4),
        ]
    assert len(summaries(collect([], home))) == 3
    run("sync", "--restore", 3)
    assert (reported(analyse()), sync([write(tmp_path / "more", runs([9], HIM, 2))]).new) == (7, 1)


def test_restoring_reverses_the_last_undo_and_says_if_the_home_is_now_anothers(tmp_path, run):
    write(tmp_path, {"ann": runs(range(3), HER), "bob": runs(range(2), HIM, 2, 8)})
    assert "bob/2-0.fit" in run("sync", tmp_path).stderr
    run("sync", "--undo")
    assert ("someone else" in run("sync", "--restore").stdout, reported(analyse())) == (False, 3)
    run("sync", "--undo")
    run("sync", tmp_path / "bob")
    assert "someone else's (female, not male" in run("sync", "--restore", 1).stdout


def test_settings_stand_in_for_the_saved_profile_in_a_sync(tmp_path):
    assert len(sync(write(tmp_path, runs([0], HIM)), settings=SAVED).held) == 1


def test_a_first_sync_is_held_against_the_saved_profile(tmp_path, run):
    run("profile", "--sex", "male", "--birth-date", "1960-01-01")
    result = sync([write(tmp_path, strava_export([0, 1]))])
    assert (result.new, result.known, result.new_facts, [each.workouts for each in result.held]) == (0, 0, 0, [2])
