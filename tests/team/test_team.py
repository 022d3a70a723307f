import csv
import io
import json
import re
import shutil
import zipfile
from datetime import UTC, date, datetime, time, timedelta

import pytest
from lxml import html

import wearable_vo2
from tests.browser import PHONE
from wearable_vo2.simulation import ATHLETE, Season, simulate, to_fit, to_gpx
from wearable_vo2.team import overview
from wearable_vo2.team.overview import analyse_team

pytest_plugins = ["tests.browser"]

SEASON = Season(weeks=14, first_vo2max=44, last_vo2max=52, sports=("running",), has_faults=False, step_s=10)
SHORT = SEASON._replace(weeks=4, last_vo2max=44, seed=1)
AS_IN_TREND = ("sport", "date", "vo2max", "provisional", "margin", "low", "high", "sessions")
ODD_NAMES = ["=1+1", "<img src=x onerror=alert(1)>", "CON", "Zoë #1 100%", "李" * 80]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """Ann's files say who she is. Bo's are GPX, which says nothing."""
    folder = tmp_path_factory.mktemp("written")
    SEASON._replace(athlete=ATHLETE._replace(sex="female")).write(folder / "Ann")
    (folder / "Bo Lind").mkdir()
    for number, recording in enumerate(SHORT.recordings()):
        (folder / "Bo Lind" / f"{number}.gpx").write_bytes(to_gpx(recording))
    return folder


@pytest.fixture
def club(written, tmp_path):
    return shutil.copytree(written, tmp_path / "club")


@pytest.fixture
def rows(run, club):
    return lambda *options: {
        row["athlete"]: row for row in json.loads(run("team", club, *options, "--format", "json").stdout)
    }


@pytest.fixture
def latest(run):
    def of(*arguments):
        last = json.loads(run("trend", *arguments, "--format", "json").stdout)[-1]
        assert last["vo2max"] or last["provisional"]
        return {column: last[column] for column in AS_IN_TREND}.items()

    return of


def zipped(folder):
    with zipfile.ZipFile(folder.with_suffix(".zip"), "w") as archive:
        for file in folder.iterdir():
            archive.write(file, file.name)
    shutil.rmtree(folder)


def test_a_row_has_the_athletes_own_trend_changes_and_volume(club, rows, latest):
    until = SEASON.last_day + timedelta(3)
    ann = rows("--until", until)["Ann"]
    assert ann.items() >= latest(club / "Ann")
    assert (ann["verdict_6_weeks"], ann["change_6_weeks"] > 2, ann["change_1_year"]) == ("up", True, None)
    assert (ann["last_workout"], ann["days_since_workout"]) == (str(SEASON.last_day), 3)
    recent = [run for run in SEASON.recordings() if (until - run.start.date()).days < 42]
    assert ann["weekly_km"] == pytest.approx(sum(run.distance_m[-1] for run in recent) / 6000, rel=0.02)
    assert ann["advice"]


def test_until_and_the_method_hold_for_everyone(club, rows, latest, tmp_path):
    wearable_vo2.Method(window_days=21, min_sessions=6).save(method := tmp_path / "method.toml")
    for options in (["--until", "2025-04-20"], ["--method", method]):
        assert rows(*options)["Ann"].items() >= latest(club / "Ann", *options) != latest(club / "Ann")


def test_nobody_gets_the_coachs_profile(run, rows):
    before = rows()
    run("profile", "--sex", "male", "--age", 60, "--hr-max", 170)
    run("exclude", "2025-03-01..2025-12-01")
    assert rows() == before
    assert "sex and age" in before["Bo Lind"]["problem"]


@pytest.mark.parametrize("file_name", ["roster.csv", "squad 2025.csv"])
@pytest.mark.parametrize("name", ["Bo Lind", "bo_lind", "BÖ LIND "])
def test_the_roster_gives_what_the_files_lack(club, rows, latest, file_name, name):
    (club / file_name).write_text(f"Name;Sex;Age;Weight (lb);Max HR\n{name};M;31;165,3;195\n", encoding="utf-8")
    (club / "tests.csv").write_text("person,sex,age,vo2max\nBo Lind,f,70,30\n")
    zipped(club / "Bo Lind")
    stated = ["--sex", "male", "--age", 31, "--weight", "165.3lb", "--hr-max", 195]
    assert rows()["Bo Lind"].items() >= latest(club / "Bo Lind.zip", *stated)


def test_a_profile_wins_over_the_roster_and_that_over_the_options(club, rows, latest):
    (club / "roster.csv").write_text("athlete,age,hr_max\nBo Lind,31,170\n")
    ann = rows()["Ann"]
    (club / "Bo Lind" / "profile.toml").write_text("hr_max = 200\n")
    found = rows("--sex", "male", "--age", 70)
    assert found["Bo Lind"].items() >= latest(club / "Bo Lind", "--sex", "male", "--age", 31, "--hr-max", 200)
    assert found["Ann"] == ann


def test_a_zip_and_a_folder_of_one_name_are_one_athlete(club, rows):
    (club / "Bo Lind").rename(club / "bo lind")
    zipped(club / "bo lind")
    (club / "Bo Lind").mkdir()
    (club / "Bo Lind" / "profile.toml").write_text('sex = "male"\nbirth_date = 1990-01-01\n')
    assert {name: row["vo2max"] > 0 for name, row in rows().items()} == {"Ann": True, "Bo Lind": True}


def test_a_home_is_an_athlete_without_what_was_taken_back(run, club, rows, latest):
    files = sorted((club / "Ann").iterdir())
    for some in (files[:30], files[30:]):
        run("sync", *some, "--home", club / "Cy")
    run("sync", "--undo", "--home", club / "Cy")
    assert rows()["Cy"].items() >= latest(*files[:30])


@pytest.mark.parametrize(
    ("roster", "said"),
    [
        ("name,sex,age\nBo Lund,m,31", "roster.csv, row 2: Bo Lund has no subfolder"),
        ("name,sex,age\nBo Lind,m,31\nBo Lind,f,25", "Bo Lind: roster.csv: rows 2 and 3 differ"),
        ("name,sex,age\nBo Lind,m,310", "Bo Lind: roster.csv, row 2: age"),
        ("sex,age\nm,31", "it names no athlete"),
        ("", "No roster was used. roster.csv: it is empty. Name one"),
    ],
)
def test_a_slip_in_the_roster_is_named_and_guesses_nothing(run, club, roster, said):
    (club / "roster.csv").write_text(roster)
    result = run("team", club, "--format", "json")
    ann, bo = json.loads(result.stdout)
    assert said in result.stderr
    assert (ann["vo2max"] > 0, bo["vo2max"], bo["provisional"]) == (True, None, None)


def test_two_rosters_ask_which(run, club, rows):
    for name in ("roster.csv", "roster old.csv"):
        (club / name).write_text("name,sex,age\nBo Lind,m,31")
    assert "roster old.csv or roster.csv. Name one with --roster" in run("team", club).stderr
    assert rows("--roster", club / "roster.csv")["Bo Lind"]["vo2max"]


def test_one_athletes_fault_stops_nobody_else(club, rows, monkeypatch):
    (club / "Broken.zip").write_bytes(b"PK\x03\x04 cut short")
    (club / "Empty").mkdir()
    for name in ("Mistyped", "Odd"):
        shutil.copytree(club / "Ann", club / name)
    (club / "Mistyped" / "profile.toml").write_text("sex = ")
    (club / "Unplugged").symlink_to(club / "nowhere")
    analysis_of = overview._analysis_of
    monkeypatch.setattr(
        overview, "_analysis_of", lambda one, *rest: 1 / 0 if one.name == "Odd" else analysis_of(one, *rest)
    )
    found = rows()
    assert found["Ann"]["vo2max"] > 0
    causes = {"Broken": "Broken.zip", "Empty": "no workout", "Mistyped": "profile.toml", "Odd": "ZeroDivisionError"}
    assert "no such" in found["Unplugged"]["problem"].lower()
    assert all(cause in found[name]["problem"] for name, cause in causes.items())
    assert str(club) not in str(found)


def test_a_large_team_gives_each_the_row_and_report_that_a_small_one_does(run, club, rows, tmp_path):
    def saved(name):
        run("team", club, "-o", tmp_path / name)
        links = html.parse(tmp_path / name / "index.html").xpath("//tbody//a/@href")
        return {link: html.parse(tmp_path / name / link).xpath("string(//main)") for link in links}

    few, reports = rows(), saved("few")
    for number in range(20):
        (club / f"New {number}").mkdir()
    assert rows().items() >= few.items()
    assert (saved("many"), len(reports)) == (reports, 2)


def test_one_athletes_folder_is_not_a_team(run, club):
    for folder, cause in {club / "Ann": "give each a subfolder", club / "nobody": "no such"}.items():
        result = run("team", folder)
        assert (result.exit_code, cause in result.stderr.lower()) == (1, True)


def test_the_terminal_has_a_line_for_each(run, club, rows):
    lines = run("team", club).stdout.splitlines()
    assert re.match(rf"Ann +running +{rows()['Ann']['vo2max']:.1f} ±\d\.\d +\+\d\.\d\*", lines[1])
    assert re.match(r"Bo Lind +running +none", lines[2])


def test_a_value_that_newer_runs_contradict_is_shown_with_theirs(run, club, tmp_path):
    for days in (100, 102):
        start = datetime.combine(SEASON.last_day + timedelta(days), time(7), UTC)
        slow = simulate(start=start, vo2max=44, step_s=10, athlete=ATHLETE._replace(sex="female"))
        (club / "Ann" / f"{days}.fit").write_bytes(to_fit(slow))
    assert re.search(r"Ann .*\(newer: 4\d\)", run("team", club).stdout)
    run("team", club, "-o", tmp_path / "team.html")
    assert "Newer workouts read" in (tmp_path / "team.html").read_text(encoding="utf-8")


def test_distances_are_in_the_units_that_the_athletes_have_set(run, club, rows):
    until = ("--until", SEASON.last_day)
    km = rows(*until)["Ann"]["weekly_km"]
    assert f" {km:.0f} km," in run("team", club, *until).stdout
    run("profile", "--units", "imperial", "--home", club / "Bo Lind")
    assert f" {km / 1.609344:.0f} mi," in run("team", club, *until).stdout
    assert rows(*until)["Ann"]["weekly_km"] == km


def test_python_gives_a_frame_and_each_analysis(club, rows):
    team = analyse_team(club, until="2025-05-01")
    frame = team.frame().set_index("athlete")
    assert frame.vo2max["Ann"] == rows("--until", "2025-05-01")["Ann"]["vo2max"]
    assert frame.date["Ann"].date() == team.analysis("Ann").last_day <= date(2025, 5, 1)
    with pytest.raises(wearable_vo2.InputError, match="no Anne, but Ann, Bo Lind"):
        team.analysis("Anne")
    with pytest.raises(wearable_vo2.InputError, match="age"):
        analyse_team(club, age_years=400)


def test_names_stay_text_and_the_script_is_stored_once(run, club):
    for name in ODD_NAMES:
        shutil.copytree(club / "Bo Lind", club / name)
    table = csv.DictReader(io.StringIO(run("team", club, "--format", "csv").stdout))
    assert "'=1+1" in [row["athlete"] for row in table]
    for _ in range(2):  # the first run's pages are no athlete
        run("team", club, "--sex", "male", "--age", 30, "-o", club / "team.html")
    page = html.parse(club / "team.html")
    links = {link.text_content(): link.get("href") for link in page.xpath("//tbody//a")}
    assert (links.keys(), page.xpath("//img")) == ({"Ann", "Bo Lind", *ODD_NAMES}, [])
    files = sorted((club / "team_files").iterdir(), key=lambda file: file.stat().st_size)
    assert [file.stat().st_size > 10**6 for file in files] == [False] * len(links) + [True]
    assert all(re.fullmatch(r"[\w-]+-[0-9a-f]{6}\.html", file.name) for file in files[:-1])
    assert {html.parse(file).findtext(".//h1") for file in files[:-1]} == {f"{name}: VO₂max" for name in links}
    shutil.rmtree(club / "CON")
    assert "from an earlier run, which are not linked: CON-" in run("team", club, "-o", club / "team.html").stderr


def test_saved_pages_neither_add_an_athlete_nor_hide_one(run, club, rows):
    for output in ("pages", "Ann"):
        run("team", club, "-o", club / output)
    assert list(rows()) == ["Ann", "Bo Lind"]


def test_the_page_is_never_saved_over_data(run, club):
    (roster := club / "roster.csv").write_text("name,sex\nAnn,f")
    assert run("team", club, "-o", roster).exit_code == 2
    assert roster.read_text() == "name,sex\nAnn,f"


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_the_page_sorts_and_opens_reports_offline(run, club, tmp_path, new_tab, screen):
    shutil.copytree(club / "Bo Lind", club / "Zoë #1 100%")
    (club / "roster.csv").write_text("name,sex,age\nZoë #1 100%,f,30", encoding="utf-8")
    run("team", club, "-o", tmp_path / "for the club")
    tab = new_tab(**screen)
    page = tab.visit((tmp_path / "for the club" / "index.html").as_uri())
    assert (page.locator("tbody svg").count(), tab.scrolls_sideways) == (2, False)
    orders = []
    for heading in ("VO₂max", "VO₂max", "Athlete"):
        page.get_by_role("button", name=heading).click()
        orders.append("".join(name[0] for name in page.locator("tbody th bdi").all_inner_texts()))
    assert orders == ["AZB", "ZAB", "ABZ"]
    page.get_by_role("link", name="Zoë").click()
    page.locator(".plot .main-svg").first.wait_for()
    assert (page.locator("h1").inner_text(), tab.errors) == ("Zoë #1 100%: VO₂max", [])
    assert all(url.startswith(("file:", "data:")) for url in tab.requests)
