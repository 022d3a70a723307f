import csv
from datetime import date, timedelta

import pytest


def test_the_demo_says_that_it_is_simulated_and_what_to_try(run, home):
    result = run("demo")
    assert result.exit_code == 0
    assert "Running VO2max" in result.stdout
    assert "simulated" in result.stderr
    assert "wearable-vo2 trend PATH" in result.stderr
    assert "wearable-vo2 demo -o" in result.stderr
    assert not home.exists()


def test_the_demos_report_is_up_to_date(run):
    content = run("demo", "-o", "-").stdout.split("<main")[1].split("</main>")[0]
    yesterday = date.today() - timedelta(1)
    assert f"weeks to {yesterday.day} {yesterday:%b %Y}" in content
    assert " ago<" not in content


def test_kept_files_give_the_demos_trend_whatever_profile_is_saved(run, tmp_path):
    assert run("profile", "--hr-max", 215, "--home", tmp_path / "other").exit_code == 0
    demo = run(
        "demo", "--keep", tmp_path / "kept", "--format", "csv", env={"WEARABLE_VO2_HOME": str(tmp_path / "other")}
    )
    assert {path.suffix for path in (tmp_path / "kept").iterdir()} == {".fit", ".gpx"}
    assert {row["sport"] for row in csv.DictReader(demo.stdout.splitlines()) if row["vo2max"]} == {"running", "cycling"}
    assert demo.stdout == run("trend", tmp_path / "kept", "--format", "csv").stdout


def test_simulated_files_are_never_put_among_others(run, tmp_path):
    (tmp_path / "mine.fit").touch()
    result = run("demo", "--keep", tmp_path)
    assert (result.exit_code, len(list(tmp_path.iterdir()))) == (2, 1)
    assert "not empty" in result.stderr


def test_a_team_is_written_with_a_lab_that_reads_as_high_as_asked(run, tmp_path):
    def measured(name, *options):
        assert run("demo", "--team", tmp_path / name, "--athletes", 2, *options).exit_code == 0
        tests = list(csv.DictReader((tmp_path / name / "lab-tests.csv").read_text("utf-8").splitlines()))
        assert all(len(list((tmp_path / name / test["workouts"]).iterdir())) == 80 for test in tests)
        return [float(test["vo2max"]) for test in tests]

    true, high = measured("true"), measured("high", "--lab-bias", 10)
    assert len(true) == 4
    assert high == pytest.approx([1.1 * vo2max for vo2max in true], abs=0.11)
    assert (tmp_path / "true/roster.csv").read_text("utf-8").count("athlete-0") == 2


@pytest.mark.parametrize("options", [("--athletes", 3), ("--lab-bias", 0), ("--team", "unused", "--walker")])
def test_options_that_would_do_nothing_are_refused(run, options):
    result = run("demo", *options)
    assert (result.exit_code, "--team" in result.stderr) == (2, True)


def test_the_walkers_range_holds_her_true_fitness_and_her_trend_its_rise(run):
    days = list(csv.DictReader(run("demo", "--walker", "--format", "csv").stdout.splitlines()))
    assert {day["sport"] for day in days} == {"walking"}
    assert float(days[-1]["low"]) < 24 < float(days[-1]["high"])
    assert float(days[-1]["vo2max"]) / float(days[-140]["vo2max"]) == pytest.approx(24 / 22, abs=0.04)
