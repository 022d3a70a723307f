import csv
import io
from datetime import UTC, datetime, timedelta

import pytest
from lxml import html

from tests.web.filling import problems, submit
from wearable_vo2.simulation import simulate, to_fit, to_gpx

FIRST = datetime(2025, 3, 1, 7, 5, tzinfo=UTC)


def upload(client, days, name=lambda day: "With Rex" if day % 10 == 0 else "Alone"):
    run = simulate(minutes=20, step_s=10)
    runs = {day: run._replace(start=FIRST + timedelta(day), name=name(day)) for day in days}
    client.post("/api/upload", files=[("files", (f"watch/{day}.gpx", to_gpx(run))) for day, run in runs.items()])


@pytest.fixture
def history(client):
    client.patch("/api/profile", json={"sex": "male", "age": 40, "time_zone": "UTC"})
    upload(client, range(60))


def names(answer):
    return html.fromstring(answer.text).xpath("//td[@class='name']/a/text()")


def excluded(client):
    return [row["name"] for row in client.get("/api/sessions?verdict=excluded").json()]


@pytest.mark.usefixtures("history")
def test_the_list_pages_and_keeps_its_filter(client):
    assert "29 Apr 2025<small>07:05" in (first := client.get("/sessions")).text
    assert [len(names(page)) for page in (first, client.get("/sessions?page=2"))] == [50, 10]
    found = submit(client, "/sessions", "/sessions", name="alone", first="2 March 2025")
    (older,) = html.fromstring(found.text).xpath("//a[@rel='next']/@href")
    assert names(client.get(older)) == ["Alone"] * 4
    assert "alone" not in f"{found.url}{older}"
    assert problems(submit(client, "/sessions", "/sessions", last="soon")).keys() == {"last"}


@pytest.mark.usefixtures("history")
def test_all_that_a_filter_lists_are_excluded_and_included(client):
    found = submit(client, "/sessions", "/sessions", name="rex")
    assert "Exclude 6 workouts" in found.text
    done = submit(client, found, "/sessions/matching/exclude", note="the dog")
    assert (excluded(client), names(done)) == (["With Rex"] * 6,) * 2
    assert "Include 6 workouts" in done.text
    submit(client, done, "/sessions/matching/include")
    assert excluded(client) == []


@pytest.mark.usefixtures("history")
def test_a_workout_that_came_after_the_list_is_not_excluded_unseen(client):
    found = submit(client, "/sessions", "/sessions", name="rex")
    upload(client, [70])
    assert "Exclude 7 workouts" in submit(client, found, "/sessions/matching/exclude").text
    assert excluded(client) == []


@pytest.mark.usefixtures("history")
def test_the_api_filters_and_chooses_as_the_command_does(client, json_of):
    assert client.patch("/api/sessions/matching", json={"excluded": True}).status_code == 422
    client.patch("/api/sessions/matching?name=rex&date=2025-03-05..2025-03-25", json={"excluded": True})
    assert client.get("/api/sessions?verdict=excluded").json() == json_of("sessions", "--verdict", "excluded")
    assert len(excluded(client)) == 2
    client.post("/api/profile/undo")
    assert excluded(client) == []


def test_the_csv_has_the_uploaded_names_and_no_path(client, home):
    upload(client, range(2))
    text = client.get("/download/sessions.csv").text
    assert [row["file"] for row in csv.DictReader(io.StringIO(text))] == ["0.gpx", "1.gpx"]
    assert home.parent.name not in text + client.get("/api/sessions").text


def test_a_csv_with_accents_opens_rightly_in_excel(client):
    upload(client, [0], name=lambda day: "Löptur")
    assert client.get("/download/sessions.csv").content.startswith(b"\xef\xbb\xbffile,")


def test_a_rejection_is_overruled_only_on_purpose(client):
    client.post("/api/upload", files={"files": ("run.fit", to_fit(simulate(start=FIRST, kind="indoor")))})
    page, counts = f"/sessions/{FIRST.timestamp():.0f}", []
    for act in (lambda: client.post(f"{page}/include"), lambda: submit(client, page, f"{page}/include")):
        act()
        counts.append("treadmill" not in client.get("/api/sessions").json()[0]["reason"])
    assert counts == [False, True]


def test_the_list_says_when_including_would_overrule(client):
    client.post("/api/upload", files={"files": ("run.fit", to_fit(simulate(start=FIRST, kind="indoor")))})
    assert "Include 1 workout, overruling 1 rejection" in client.get("/sessions?verdict=treadmill").text


def test_the_api_overrules_only_on_request(client):
    client.post("/api/upload", files={"files": ("run.fit", to_fit(simulate(start=FIRST, kind="indoor")))})
    for asked in ({"excluded": True}, {}, {}, {"overrule": True}):
        client.patch("/api/sessions", json={"start": FIRST.isoformat(), "excluded": False} | asked).raise_for_status()
        assert ("treadmill" in client.get("/api/sessions").json()[0]["reason"]) == (not asked)


def test_an_empty_list_leads_to_the_upload(client):
    assert "There are none yet" in client.get("/sessions").text
