import re
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from wearable_vo2.research.simulation import simulated_cohort
from wearable_vo2.simulation import simulate, to_gpx

PAGES = ["/", "/sessions", "/upload", "/profile", "/calculator", "/records", "/models"]
PERSON = {"sex": "female", "age": "34", "weight_kg": "61,5", "height_cm": "168", "hr_rest": "52"}
UNFIT = PERSON | {"age": "45", "hr_rest": "72", "stage1_power_w": "75", "stage1_hr": "145"}
MARKUP = '"><script>alert(1)</script>'


def form_of(answer, action):
    return html.fromstring(answer.text).xpath("//form[@action=$action]", action=action)[0]


def submit(client, page, action, **typed):
    """Send a form as a browser would, with every field that it shows."""
    page = client.get(page) if isinstance(page, str) else page
    return client.post(action, data=dict(form_of(page, action).form_values()) | typed)


def problems(answer):
    """By the name of the field that each describes."""
    page = html.fromstring(answer.text)
    invalid = page.xpath("//*[@aria-invalid='true']")
    return {field.name: page.get_element_by_id(field.get("aria-describedby").split()[0]).text for field in invalid}


def headline(answer):
    return html.fromstring(answer.text).xpath("string(//p[@class='value']/strong)")


def statuses(client):
    return {row["person"]: row["status"] for row in client.get("/api/measurements").json()["estimates"]}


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


@pytest.mark.usefixtures("filled")
@pytest.mark.parametrize("model", ["shipped", "v1", "myers"])
def test_the_calculator_has_the_commands_numbers(client, json_of, table_file, model):
    (row,) = json_of("predict", table_file([PERSON | {"power_w": 120, "hr": 140}]), "--model", model)
    page = submit(client, "/calculator", "/calculator", **PERSON, stage1_power_w=120, stage1_hr=140, model=row["model"])
    assert float(headline(page)) == pytest.approx(row["vo2max"], abs=0.051)
    assert f"{row['low']:.0f} to {row['high']:.0f}" in page.text


def test_the_calculator_keeps_what_was_typed_and_names_each_fault(client):
    typed = PERSON | {"age": MARKUP, "hr_max": "18", "stage2_speed_kmh": "10,5"}
    page = submit(client, "/calculator", "/calculator", **typed)
    assert (page.status_code, headline(page)) == (422, "")
    assert problems(page).keys() == {"age", "hr_max"}
    assert "A stage needs a heart rate" in page.text
    assert dict(form_of(page, "/calculator").form_values()).items() >= typed.items()
    assert "<script>alert" not in page.text
    assert "Enter at least one value" in submit(client, "/calculator", "/calculator").text


def test_an_estimate_needs_a_pseudonym_to_be_saved(client):
    result = submit(client, "/calculator", "/calculator", **PERSON)
    assert problems(submit(client, result, "/calculator/save")).keys() == {"person"}
    refused = submit(client, result, "/calculator/save", person="P1", date="31.2.2025")
    assert problems(refused).keys() == {"date"}
    assert headline(refused) == headline(result)
    assert client.get("/api/measurements").json()["estimates"] == []


def test_a_measured_value_under_the_wrong_pseudonym_can_be_removed(client):
    submit(client, "/records", "/records/measured", person=MARKUP, vo2max="45")
    assert "Removed" in submit(client, "/records", "/records/measured/remove").text
    assert client.get("/api/measurements").json()["measurements"] == []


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


def test_a_measured_value_says_when_it_has_no_estimate(client):
    assert problems(submit(client, "/records", "/records/measured", person="P1", vo2max="450")).keys() == {"vo2max"}
    assert "It will count once" in submit(client, "/records", "/records/measured", person="P1", vo2max="45").text


def test_a_damaged_profile_is_named(client, home):
    home.mkdir()
    (home / "profile.toml").write_text("sex = ")
    for answer in (client.get("/"), client.post("/profile/about", data={"weight": "70"})):
        assert answer.status_code == 422
        assert "profile.toml" in answer.text


def test_a_table_is_named_as_it_was_chosen(client):
    refused = client.post("/models/train", data={"where": "bmi>=30"}, files={"table": ("my tests.csv", b"a,b\n1,2\n")})
    assert "my tests.csv: no row has known column titles" in problems(refused)["table"]
    assert "--column" not in refused.text
    assert form_of(refused, "/models/train").fields["where"] == "bmi>=30"


def test_a_condition_takes_a_decimal_comma_and_its_fault_is_beside_it(client, finished, table_file):
    files, as_json = {"table": table_file(simulated_cohort(90)).read_bytes()}, {"Accept": "application/json"}
    assert problems(client.post("/models/train", data={"where": "bmi"}, files=files)).keys() == {"where"}
    typed = {"where": "bmi>=18,5, age>20", "candidates": "ols"}
    job = finished(client.post("/models/train", data=typed, files=files, headers=as_json))
    assert "where bmi>=18,5 and age>20" in job["messages"][0]


def test_the_report_asks_for_what_the_files_lack(client, json_of):
    client.post("/api/upload", files={"files": ("run.gpx", to_gpx(simulate(minutes=30)))})
    refused = submit(client, "/", "/missing", age="40,5")
    assert (refused.status_code, problems(refused).keys()) == (422, {"sex"})
    assert "One more step" not in submit(client, refused, "/missing", sex="female").text
    assert json_of("sessions")[0]["vo2max"] > 0


def test_an_unusual_estimate_waits_for_review_unless_its_values_were_checked(client):
    result = submit(client, "/calculator", "/calculator", **UNFIT)
    assert "waits for review" in submit(client, result, "/calculator/save", person="P1").text
    assert "waits for review" not in submit(client, result, "/calculator/save", person="P2", checked="on").text
    assert statuses(client) == {"P1": "held", "P2": "accepted"}
    compared = submit(client, "/records", "/records/measured", person="P1", vo2max="27,5")
    assert f"It is 27.5, against an estimate of {headline(result)}." in compared.text
    assert "measured 27.5" in client.get("/models").text


def test_an_estimate_is_rounded_alike_on_every_page(client):
    for weight_kg in range(600, 900, 5):
        result = submit(client, "/calculator", "/calculator", **UNFIT | {"weight_kg": weight_kg / 10})
        assert f"VO2max {headline(result)} is outside" in result.text
        saved = submit(client, result, "/calculator/save", person="P1")
        assert html.fromstring(saved.text).xpath("//td[@class='number']")[0].text == headline(result)


def test_accepting_all_takes_only_those_on_the_page_and_can_be_undone(client):
    client.post("/api/measurements", json=[UNFIT | {"person": person} for person in ("P1", "P2")])
    dashboard = client.get("/models")
    client.post("/api/measurements", json=[UNFIT | {"person": "P3"}])
    assert "Accepted 2 records." in submit(client, dashboard, "/models/queue/accept").text
    submit(client, "/records", "/records/review/reject")
    assert statuses(client) == {"P1": "accepted", "P2": "rejected", "P3": "held"}


@pytest.mark.usefixtures("filled")
def test_rolling_back_from_a_stale_page_undoes_nothing_more(client, run, json_of):
    run("monitor", "retrain")
    run("models", "promote", "v2")
    dashboard = client.get("/models")
    assert [submit(client, dashboard, "/models/v2/rollback").status_code for _ in range(2)] == [200, 422]
    assert [row["version"] for row in json_of("models") if row["promoted"]] == ["v1"]


def test_the_calculator_says_when_its_model_ignores_the_stage(client):
    for model, is_ignored in {"myers": True, "shipped": False}.items():
        page = submit(client, f"/calculator?model={model}", "/calculator", **UNFIT)
        assert ("does not use the exercise stage" in page.text) == is_ignored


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


def test_a_model_of_estimated_values_is_announced_with_a_caution(client, finished):
    rows = [row | {"vo2max": None, "vo2max_estimated": row["vo2max"]} for row in simulated_cohort(60)]
    job = finished(client.post("/api/models?candidate=ols", json=rows))
    (notice,) = html.fromstring(client.get(f"/jobs/{job['id']}").text).xpath("//aside/*[@role='status']")
    assert "caution" in notice.classes
    assert "estimate" in notice.find("p").text
