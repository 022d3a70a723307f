import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest


def write_run(path, start, duration_s=900, name=""):
    points = "".join(
        f'<trkpt lat="{53 + second * 3e-5}" lon="-6"><time>{(start + timedelta(seconds=second)).isoformat()}</time>'
        f"<extensions><hr>{150 + second % 3}</hr></extensions></trkpt>"
        for second in range(0, duration_s, 5)
    )
    track = f"<trk><name>{name}</name><type>running</type><trkseg>{points}</trkseg></trk>"
    path.write_text(f'<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">{track}</gpx>')


def start_on(day):
    return datetime(2025, 3, day, 7, 30, 20, tzinfo=UTC)


@pytest.fixture
def folder(tmp_path, run):
    run("profile", "--time-zone", "Asia/Tokyo")
    for day in (14, 15, 16):
        write_run(tmp_path / f"{day}.gpx", start_on(day))
    return tmp_path


@pytest.fixture
def excluded(run, folder):
    """The days of the month whose workout `sessions` gives as excluded."""

    def days():
        sessions = json.loads(run("sessions", folder, "--format", "json").stdout)
        return [datetime.fromisoformat(row["start"]).day for row in sessions if "excluded" in row["reason"]]

    return days


def test_a_file_stays_excluded_when_it_is_moved_and_exported_again(run, folder, excluded):
    assert run("exclude", folder / "15.gpx").stdout == "Excluded the workout of 2025-03-15 16:30.\n"
    (folder / "15.gpx").unlink()
    write_run(folder / "again.gpx", start_on(15) + timedelta(seconds=50))
    assert excluded() == [15]
    assert "Already excluded" in run("exclude", folder / "again.gpx").stdout
    run("include", folder / "again.gpx")
    assert excluded() == []


@pytest.mark.parametrize("words", [["2025-03-15 16:30"], ["2025-03-15", "16:30"], ["2025-03-15T16:30:20+09:00"]])
def test_a_start_is_taken_as_sessions_prints_it(run, excluded, words):
    run("exclude", *words)
    assert excluded() == [15]


def test_one_workout_is_let_back_into_an_excluded_range(run, folder, excluded):
    run("exclude", *["14", "March", "2025", "to", "16", "March", "2025"], "--note", "=flu")
    run("include", folder / "15.gpx")
    assert excluded() == [14, 16]
    assert run("exclude", "--format", "csv").stdout.splitlines()[1:] == [
        "excluded,2025-03-14,2025-03-16,,'=flu",
        "included,2025-03-15,2025-03-15,2025-03-15T16:30:20+09:00,",
    ]
    run("include", "2025-03-14..2025-03-16")
    assert run("exclude").stdout == "Nothing is excluded.\n"


@pytest.mark.parametrize(
    ("what", "message"),
    [
        ("gone.fit", "no such file"),
        ("01/02/2025", "could be"),
        (".", "is a folder"),
        ("bad.fit", "bad.fit: "),
    ],
)
def test_one_bad_target_changes_nothing(run, folder, excluded, monkeypatch, what, message):
    monkeypatch.chdir(folder)
    (folder / "bad.fit").write_text("not a workout")
    result = run("exclude", "2025-03-14", what)
    assert result.exit_code == 1
    assert message in result.stderr
    (folder / "bad.fit").unlink()
    assert excluded() == []


def test_a_whole_export_is_not_excluded_by_its_name(run, folder, excluded, tmp_path_factory):
    export = shutil.make_archive(tmp_path_factory.mktemp("downloads") / "export", "zip", folder)
    assert "stands for 3 workouts" in run("exclude", export).stderr
    assert excluded() == []


def test_a_synced_workout_is_known_by_its_name_and_a_mistyped_start_is_pointed_out(run, folder, excluded):
    run("sync", folder)
    synced_name = json.loads(run("sessions", "--format", "json").stdout)[0]["file"].rpartition("/")[2]
    run("exclude", synced_name)
    assert "The nearest is 2025-03-15 16:30" in run("exclude", "2025-03-15 17:30").stderr
    assert excluded() == [14]


def test_profile_shows_the_values_in_use_for_given_workouts(run, folder):
    rows = json.loads(run("profile", folder, "--hr-max", 188, "--format", "json").stdout)
    in_use = {row["name"]: (row["value"], row["origin"]) for row in rows if row["status"] == "in use"}
    assert (in_use["hr_max"], in_use["hr_rest"]) == ((188, "saved profile"), (60, "assumed"))


@pytest.mark.parametrize("false_start", ["false.gpx", "2025-03-15 16:28"])
def test_excluding_a_false_start_spares_the_run_that_followed(run, folder, excluded, monkeypatch, false_start):
    monkeypatch.chdir(folder)
    write_run(folder / "false.gpx", start_on(15) - timedelta(seconds=90), duration_s=45)
    run("sync", folder)
    run("exclude", false_start)
    assert excluded() == [15]
    run("include", false_start)
    run("exclude", "15.gpx")
    assert excluded() == [15]
    run("exclude", false_start)
    assert excluded() == [15, 15]
    run("include", "15.gpx")
    assert excluded() == [15]
    run("include", false_start)
    assert excluded() == []


@pytest.mark.parametrize("shift_h", [0, 1])
def test_excluding_a_duplicate_spares_the_copy_that_counts(run, folder, excluded, shift_h):
    write_run(folder / "copy.gpx", start_on(15) + timedelta(hours=shift_h))
    rows = json.loads(run("sessions", folder, "--format", "json").stdout)
    (duplicate,) = (row["file"] for row in rows if "duplicate" in row["reason"])
    assert "is only a copy of" in run("exclude", folder / duplicate).stdout
    assert excluded() == []


@pytest.mark.parametrize("shift_h", [0, 1])
@pytest.mark.parametrize("name", ["copy.gpx", "15.gpx"])
def test_a_duplicate_in_another_folder_spares_the_copy_that_counts(run, folder, excluded, shift_h, name):
    (folder / "more").mkdir()
    write_run(folder / "more" / name, start_on(15) + timedelta(hours=shift_h))
    rows = json.loads(run("sessions", folder, "--format", "json").stdout)
    (duplicate,) = (row["file"] for row in rows if "duplicate" in row["reason"])
    assert "is only a copy of" in run("exclude", duplicate, "--among", folder).stdout
    assert excluded() == []


def test_a_shifted_copy_that_is_not_synced_stands_for_the_synced_workout(run, folder, excluded, tmp_path_factory):
    run("sync", folder)
    write_run(copy := tmp_path_factory.mktemp("downloads") / "copy.gpx", start_on(15) + timedelta(hours=1))
    assert run("exclude", copy).stdout == "Excluded the workout of 2025-03-15 16:30.\n"
    assert excluded() == [15]


def test_a_filter_excludes_and_includes_in_bulk(run, folder, excluded):
    for day in (14, 16):
        write_run(folder / f"{day}.gpx", start_on(day), name="Out with Rex")
    assert run("exclude", "--name", "rex").exit_code == 2
    assert "2 workouts match" in run("exclude", folder, "--name", "rex", "--note", "dog").stdout
    assert excluded() == [14, 16]
    run("sync", folder)
    run("include", "--verdict", "dog", "--date", "2025-03-15..2025-03-31")
    assert excluded() == [14]
    assert "No workout matches" in run("exclude", "--name", "fido").stdout
    run("profile", "--undo")
    assert excluded() == [14, 16]
