import gc
import json
import shutil
import zipfile
from datetime import datetime

import pytest
from fastapi.testclient import TestClient
from lxml import html
from playwright.sync_api import expect

from tests.browser import PHONE
from tests.web.serving import TOKEN, as_a_command
from wearable_vo2.analysis import Analysis
from wearable_vo2.simulation import simulate, to_gpx
from wearable_vo2.web.app import create_team_app
from wearable_vo2.web.guard import Access

pytest_plugins = ["tests.browser"]

BO = "Bo & 'Co'"


@pytest.fixture
def club(tmp_path, workouts):
    """Ann has a folder, and Bo only a zip of fewer of the same runs."""
    (folder := tmp_path / "club" / "Ann").mkdir(parents=True)
    with zipfile.ZipFile(folder.parent / f"{BO}.zip", "w") as archive:
        for number, path in enumerate(workouts):
            shutil.copy(path, folder)
            if number < 14:
                archive.write(path, path.name)
    return folder.parent


@pytest.fixture
def client(club):
    app = create_team_app(club, Access(TOKEN))
    yield TestClient(app, base_url="http://127.0.0.1:8402", headers={"Authorization": f"Bearer {TOKEN}"})
    app.state.stop_jobs()


@pytest.fixture
def roots(client):
    return {row["athlete"]: f"/athletes/{row['key']}" for row in client.get("/api/athletes").json()}


def test_the_team_is_the_commands_and_follows_its_folder(client, club, run, json_of):
    def changed():
        seen.append(client.get("/api/team").json())
        return seen[-1] == json_of("team", club) != seen[-2]

    seen = [None]
    assert changed()
    (club / "roster.csv").write_text("name,hr_max\nAnn,205")
    assert changed()
    run("profile", "--hr-max", 195, "--home", club / "Ann")
    assert changed()
    max((club / "Ann").glob("*.fit")).unlink()
    assert changed()
    (club / "Cy").mkdir()
    assert changed()
    assert client.get("/api/team?until=2025-03-20").json() == json_of("team", club, "--until", "2025-03-20")
    assert client.get("/download/team.csv").text == run("team", club, "--format", "csv").stdout
    assert client.get("/?until=soon").status_code == 422


def test_a_saved_value_is_used_and_the_roster_holds_before_it(client, club, roots):
    (club / "roster.csv").write_text("name,resting HR\nAnn,45")
    before = client.get(f"{roots['Ann']}/api/trend").json()
    for values in ({"hr_rest": 60, "date": "2025-03-25"}, {"hr_rest": 70}):
        client.patch(f"{roots['Ann']}/api/profile", json=values)
        after = client.get(f"{roots['Ann']}/api/trend").json()
        assert (after[:22], after[-1]["vo2max"] < before[-1]["vo2max"]) == (before[:22], True)
        before = after


def test_every_page_names_its_athlete_and_leads_only_to_their_own(client, roots):
    client.post(f"{roots[BO]}/api/upload", files={"files": ("run.gpx", to_gpx(simulate(start=datetime(2025, 5, 1))))})
    for name, root in roots.items():
        waiting, seen = {f"{root}/", f"{root}/sessions/1"}, set()
        while waiting:
            seen.add(path := waiting.pop())
            answer = client.get(path)
            assert answer.status_code == (404 if path.endswith("/sessions/1") else 200)
            if "attachment" in (saved_as := answer.headers.get("content-disposition", "")):
                assert f'filename="{name[:2]}' in saved_as
                continue
            page = html.fromstring(answer.text)
            assert name in page.findtext(".//title")
            assert page.xpath("string(//*[@class='whose screen-only']//b)") == name
            leads = set(page.xpath("//a/@href[not(starts-with(., '#'))] | //@action | //@formaction"))
            assert {lead for lead in leads if not lead.startswith(f"{root}/")} == {"/"}
            waiting |= leads.intersection(page.xpath("//a/@href")) - {"/"} - seen


def test_what_is_saved_is_one_athletes_and_never_the_coachs(client, club, roots, home, workouts):
    ann = client.get(f"{roots['Ann']}/api/trend").json()
    uploaded = client.post(f"{roots[BO]}/api/upload", files=[("files", (p.name, p.read_bytes())) for p in workouts])
    assert (uploaded.json()["new"], uploaded.json()["known"]) == (6, 14)
    assert client.get(f"{roots[BO]}/api/trend").json() == ann
    client.patch(f"{roots[BO]}/api/profile", json={"hr_max": 205})
    assert client.get(f"{roots['Ann']}/api/trend").json() == ann != client.get(f"{roots[BO]}/api/trend").json()
    assert [path.parent.name for path in club.rglob("profile.toml")] == [BO]
    assert not home.exists()
    for path in ("/profile", "/api/trend", "/records", "/athletes/nobody/", "/athletes/nobody/api/trend"):
        assert client.get(path).status_code == 404
    assert json.dumps(client.get("/openapi.json").json()).count("/athletes/{key}/api/trend") == 1


def test_only_the_last_athletes_visited_stay_in_memory(client, club):
    def analyses_kept_after(athletes):
        for athlete in athletes:
            assert "ml/kg/min" in client.get(f"/athletes/{athlete['key']}/").text
        gc.collect()
        return sum(isinstance(each, Analysis) for each in gc.get_objects())

    for number in range(6):
        shutil.copytree(club / "Ann", club / f"Copy {number}")
    athletes = client.get("/api/athletes").json()
    assert analyses_kept_after(athletes[:5]) >= analyses_kept_after([*athletes[5:], athletes[0]])


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_a_coach_uploads_for_one_athlete(club, workouts, new_tab, screen):
    with as_a_command("--no-browser", "--team", str(club)) as (_, link):
        tab = new_tab(**screen)
        page = tab.visit(link)
        assert not tab.scrolls_sideways
        page.get_by_role("link", name=BO).click()
        page.get_by_role("link", name="Add workouts").click()
        expect(page.get_by_role("note", name="Athlete")).to_contain_text(BO)
        page.get_by_label("Choose files").set_input_files(workouts[14:])
        expect(page.get_by_role("status").first).to_contain_text(f"{BO}: Added 6 workouts.", timeout=30_000)
        page.mouse.wheel(0, 2000)
        expect(page.get_by_role("note", name="Athlete")).to_be_in_viewport()
        assert not tab.scrolls_sideways
        page.get_by_role("link", name="Team: club").click()
        expect(page.locator("td.now strong")).to_have_count(2)
        assert (len(set(page.locator("td.now strong").all_inner_texts())), tab.errors) == (1, [])
