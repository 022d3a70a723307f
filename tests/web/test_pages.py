import re
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from tests.web.filling import headline, problems, submit
from wearable_vo2.simulation import simulate, to_gpx

PAGES = ["/", "/sessions", "/upload", "/profile", "/calculator", "/records", "/models"]
PERSON = {"sex": "female", "age": "34", "weight_kg": "61,5", "height_cm": "168", "hr_rest": "52"}


def first_session(client):
    return re.search(r'href="(/sessions/\d+)"', client.get("/").text)[1]


@pytest.mark.parametrize("is_filled", [False, True])
def test_every_control_has_a_label_and_every_link_leads_somewhere(request, client, is_filled):
    if is_filled:
        request.getfixturevalue("filled")
    links = set()
    for path in [*PAGES, *([first_session(client)] if is_filled else [])]:
        page = html.fromstring(client.get(path).text)
        assert len(ids := page.xpath("//@id")) == len(set(ids))
        assert len(page.xpath("//h1")) == 1
        for control in page.xpath("//input[not(@type='hidden')] | //select"):
            assert control.label is not None or control.xpath("ancestor::label")
        links |= {link for link in page.xpath("//@href | //@src") if not link.startswith(("#", "data:", "/sessions/"))}
    assert all(link.startswith("/") for link in links)
    assert {client.get(link).status_code for link in links} == {200}


@pytest.mark.usefixtures("filled")
def test_the_report_and_the_downloads_have_the_commands_numbers(client, run, json_of, tmp_path):
    assert headline(client.get("/")) == f"{json_of('trend')[-1]['vo2max']:.1f}"
    assert client.get("/download/trend.csv").text == run("trend", "--format", "csv").stdout
    run("report", "-o", tmp_path / "report.html")
    assert client.get("/download/report.html").content == (tmp_path / "report.html").read_bytes()


@pytest.mark.parametrize("through", ["page", "api"])
def test_excluding_a_false_start_spares_the_run_that_followed(client, through):
    def excluded():
        return ["excluded" in row["reason"] for row in client.get("/api/sessions").json()]

    false_start, start = datetime(2025, 3, 4, 7, 0, tzinfo=UTC), datetime(2025, 3, 4, 7, 1, 30, tzinfo=UTC)
    recordings = simulate(start=false_start, minutes=0.75), simulate(start=start, minutes=15)
    client.post("/api/upload", files=[("files", ("a.gpx", to_gpx(each))) for each in recordings])
    if through == "page":
        client.post(f"/sessions/{false_start.timestamp():.0f}/exclude")
    else:
        client.patch("/api/sessions", json={"start": client.get("/api/sessions").json()[0]["start"], "excluded": True})
    assert excluded() == [True, False]
    client.post(f"/sessions/{start.timestamp():.0f}/exclude")
    submit(client, "/profile", "/profile/include")
    assert excluded()[1]


def test_a_damaged_profile_is_named(client, home):
    home.mkdir()
    (home / "profile.toml").write_text("sex = ")
    for answer in (client.get("/"), client.post("/profile/about", data={"weight": "70"})):
        assert answer.status_code == 422
        assert "profile.toml" in answer.text


def test_the_report_asks_for_what_the_files_lack(client, json_of):
    client.post("/api/upload", files={"files": ("run.gpx", to_gpx(simulate(minutes=30)))})
    refused = submit(client, "/", "/missing", age="40,5")
    assert (refused.status_code, problems(refused).keys()) == (422, {"sex"})
    assert "One more step" not in submit(client, refused, "/missing", sex="female").text
    assert json_of("sessions")[0]["vo2max"] > 0


@pytest.mark.usefixtures("filled")
def test_no_typing_breaks_a_form(client):
    pages = [*map(client.get, [*PAGES, first_session(client)]), client.post("/calculator", data=PERSON)]
    forms = {form.action: dict(form.form_values()) for page in pages for form in html.fromstring(page.text).forms}
    texts = st.text(max_size=12) | st.sampled_from(["", "0", "-1", "1e999", "nan", "119", "2025-03-10", "v9", "today"])

    @settings(max_examples=60)
    @given(st.sampled_from(sorted(action for action in forms if forms[action])), st.data())
    def answers(action, data):
        typed = data.draw(st.dictionaries(st.sampled_from(list(forms[action])), texts, max_size=4))
        assert client.post(action, data=forms[action] | typed, follow_redirects=False).status_code < 500

    answers()
