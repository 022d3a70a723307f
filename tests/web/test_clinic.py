"""The calculator, Records and Models pages, and the ledger's API."""

import pytest
from lxml import html

from tests.web.filling import form_of, headline, problems, submit
from wearable_vo2.research.simulation import simulated_cohort

PERSON = {"sex": "female", "age": "34", "weight_kg": "61,5", "height_cm": "168", "hr_rest": "52"}
UNFIT = PERSON | {"age": "45", "hr_rest": "72", "stage1_power_w": "75", "stage1_hr": "145"}
UNUSUAL = UNFIT | {"age": "96"}
MARKUP = '"><script>alert(1)</script>'


def press_save(client, page, **typed):
    return client.post("/calculator/save", data=dict(form_of(page, "/calculator").form_values()) | typed)


def text_of(answer, xpath):
    return [" ".join(each.text_content().split()) for each in html.fromstring(answer.text).xpath(xpath)]


def listed(answer):
    return text_of(answer, "//td/label")


def estimates(client, **search):
    return client.get("/api/measurements", params=search).json()["estimates"]


def statuses(client):
    return {row["person"]: row["status"] for row in client.get("/api/measurements").json()["estimates"]}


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
    assert problems(press_save(client, result)).keys() == {"person"}
    refused = press_save(client, result, person="P1", date="31.2.2025")
    assert problems(refused).keys() == {"date"}
    assert headline(refused) == headline(result)
    assert client.get("/api/measurements").json()["estimates"] == []


def test_a_measured_value_under_the_wrong_pseudonym_can_be_removed(client):
    submit(client, "/records", "/records/measured", person=MARKUP, vo2max="45")
    assert "Removed" in submit(client, "/records", "/records/measured/remove").text
    assert client.get("/api/measurements").json()["measurements"] == []


def test_a_measured_value_says_when_it_has_no_estimate(client):
    assert problems(submit(client, "/records", "/records/measured", person="P1", vo2max="450")).keys() == {"vo2max"}
    assert "It will count once" in submit(client, "/records", "/records/measured", person="P1", vo2max="45").text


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
    assert "where bmi>=18,5 and age>20" in job["messages"][1]


def test_an_unusual_estimate_waits_for_review_unless_its_values_were_checked(client):
    result = submit(client, "/calculator", "/calculator", **UNUSUAL)
    assert "waits for review" in press_save(client, result, person="P1").text
    assert "waits for review" not in press_save(client, result, person="P2", checked="on").text
    assert statuses(client) == {"P1": "held", "P2": "accepted"}
    compared = submit(client, "/records", "/records/measured", person="P1", vo2max="27,5")
    assert f"It is 27.5, against an estimate of {headline(result)}." in compared.text
    assert "measured 27.5" in client.get("/models").text


def test_accepting_all_takes_only_those_on_the_page_and_can_be_undone(client):
    client.post("/api/measurements", json=[UNUSUAL | {"person": person} for person in ("P1", "P2")])
    dashboard = client.get("/models")
    client.post("/api/measurements", json=[UNUSUAL | {"person": "P3"}])
    assert "Accepted 2 records." in submit(client, dashboard, "/models/queue/accept").text
    submit(client, "/records", "/records/review/reject", records=2)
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


def test_a_model_of_estimated_values_is_announced_with_a_caution(client, finished):
    rows = [row | {"vo2max": None, "vo2max_estimated": row["vo2max"]} for row in simulated_cohort(60)]
    job = finished(client.post("/api/models?candidate=ols", json=rows))
    (notice,) = html.fromstring(client.get(f"/jobs/{job['id']}").text).xpath("//aside/*[@role='status']")
    assert "caution" in notice.classes
    assert "estimate" in notice.find("p").text


def save(client, values, **typed):
    return press_save(client, submit(client, "/calculator", "/calculator", **values), **typed)


def test_a_pseudonym_used_that_day_is_corrected_only_when_that_is_confirmed(client):
    save(client, PERSON, person="P1")
    (first,) = estimates(client)
    for other in ({"sex": "male"}, {"hr_rest": "70"}, {"hr_rest": ""}):
        refused = save(client, PERSON | other, person="p1")
        assert (problems(refused).keys(), estimates(client)) == ({"person"}, [first])
    assert "supersedes record 1" in press_save(client, refused, correct="on").text
    corrected, kept = estimates(client, history=True)
    assert kept == first | {"status": "superseded"}
    assert (corrected["supersedes"], corrected["vo2max"]) == (1, pytest.approx(float(headline(refused)), abs=0.051))


def test_a_measured_value_is_corrected_only_when_that_is_confirmed(client):
    submit(client, "/records", "/records/measured", person="P1", vo2max="45")
    refused = submit(client, "/records", "/records/measured", person="P1", vo2max="54")
    assert "already has a measured 45.0" in problems(refused)["person"]
    assert "54.0 supersedes 45.0" in submit(client, refused, "/records/measured", correct="on").text


def test_saving_again_heeds_a_new_model_and_the_tick(client):
    save(client, UNUSUAL, person="P1")
    assert "was already saved" in save(client, UNUSUAL, person="P1", checked="on").text
    assert statuses(client) == {"P1": "accepted"}
    save(client, UNUSUAL | {"model": "myers"}, person="P1")
    assert [(each["model"], each["status"], each["supersedes"]) for each in estimates(client)] == [
        ("myers", "accepted", 1)
    ]


def test_save_stores_what_the_fields_hold_now(client):
    save(client, PERSON, person="P1", weight_kg="90", date="Today")
    edited = submit(client, "/calculator", "/calculator", **PERSON | {"weight_kg": "90"})
    assert estimates(client)[0]["vo2max"] == pytest.approx(float(headline(edited)), abs=0.051)


@pytest.mark.parametrize("model", ["shipped", "myers"])
def test_the_percentile_moves_with_the_sport_only_if_the_estimate_does(client, model):
    plain, cycling = (
        submit(client, "/calculator", "/calculator", **PERSON, model=model, sport=sport) for sport in ("", "cycling")
    )
    assert (text_of(plain, "//dd")[0] == text_of(cycling, "//dd")[0]) == (headline(plain) == headline(cycling))
    assert "median cycle test" in submit(client, "/calculator", "/calculator", **UNFIT).text


def test_in_imperial_units_every_field_names_its_unit_and_bare_numbers_follow(client, run):
    stage = {"sport": "walking", "stage1_hr": "135", "stage1_grade_pct": "8"}
    metric = submit(client, "/calculator", "/calculator", **PERSON, **stage, stage1_speed_kmh="5.633")
    assert text_of(metric, "//dd")[2].startswith("Walking")
    run("profile", "--units", "imperial")
    labels = text_of(client.get("/calculator"), "//label")
    assert {"Weight (lb)", "Height (in)", "Speed (mph)", "Waist (in)"} <= set(labels)
    assert [label for label in labels if "(" not in label] == ["Model", "Sex", "Exercise"]
    typed = PERSON | stage | {"weight_kg": "135.6", "height_cm": "5'6.14", "stage1_speed_kmh": "3.5"}
    assert headline(submit(client, "/calculator", "/calculator", **typed)) == headline(metric)
    assert problems(submit(client, "/calculator", "/calculator", **PERSON)).keys() == {"weight_kg"}


@pytest.fixture
def clinic(client):
    rows = [
        PERSON | {"person": number, "centre": ("North", "South")[number % 2], "date": f"2025-0{1 + number % 3}-10"}
        for number in range(1, 151)
    ]
    client.post("/api/measurements", json=rows)


@pytest.mark.usefixtures("clinic")
def test_records_are_paged_and_an_exact_match_comes_first(client):
    assert listed(submit(client, "/records", "/records#estimates", find="1"))[:2] == ["1", "150"]
    pages = [listed(client.post("/records", data={"estimates": number})) for number in range(1, 7)]
    assert [person for page in pages for person in page] == [str(number) for number in range(150, 0, -1)]
    assert problems(submit(client, "/records", "/records#estimates", since="soon")).keys() == {"since"}
    assert "Female, 34 years, 61.5 kg, 168 cm, resting heart rate 52 bpm" in client.get("/records").text


@pytest.mark.usefixtures("clinic")
def test_records_are_rejected_in_bulk_by_tick_or_by_search(client):
    def rejected():
        return {int(person) for person, status in statuses(client).items() if status == "rejected"}

    submit(client, "/records", "/records/review/reject", **{"record-3": "on", "record-9": "on"})
    assert rejected() == {3, 9}
    found = submit(client, "/records", "/records#estimates", centre="North", since="1 March 2025")
    (reject_all,) = html.fromstring(found.text).xpath("//form[button='Reject all 25 found']")
    after = client.post(reject_all.action, data=dict(reject_all.form_values()))
    assert (rejected(), listed(after)) == ({3, 9, *range(2, 151, 6)}, listed(found))


@pytest.mark.usefixtures("clinic")
def test_the_api_takes_back_restores_and_erases(client, json_of):
    conflict = client.post("/api/measurements", json=[{"person": 1, "date": "2025-02-10", "sex": "male", "vo2max": 40}])
    assert (conflict.status_code, "another sex" in conflict.json()["detail"]) == (422, True)
    assert [client.post("/api/additions/1/undo").status_code for _ in range(2)] == [204, 422]
    assert (estimates(client), client.get("/api/additions").json()) == ([], json_of("monitor", "history"))
    client.post("/api/additions/1/restore")
    assert client.post("/api/measurements/erase", json={"person": "01"}).json()["estimates"] == 1
    assert len(estimates(client)) == 149


@pytest.mark.usefixtures("filled")
def test_the_dashboard_keeps_each_comparison_and_says_where_a_rollback_leads(client, run):
    assert "Roll back to the shipped model" in client.get("/models").text
    run("monitor", "accept", "--all")
    run("monitor", "retrain")
    run("models", "promote", "v2")
    dashboard = client.get("/models")
    assert "Roll back to v1" in dashboard.text
    rows = " ".join(text_of(dashboard, "//tr"))
    assert all(part in rows for part in ("v1monitoring set", "v1original test set", "shippedfinal test", "ols chosen"))
