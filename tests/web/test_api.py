import threading

import httpx2
import pytest
import schemathesis
from hypothesis import given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.web.serving import TOKEN, as_a_command, in_a_thread
from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.research.monitoring import retraining
from wearable_vo2.research.simulation import simulated_cohort
from wearable_vo2.simulation import WALKER

ROWS = [
    {"id": "a", "sex": "female", "age": 34, "weight_kg": "61,5", "speed_kmh": 10, "hr": 145, "power_w": None},
    {"id": "a", "sex": "female", "age": 34, "weight_kg": "61,5", "speed_kmh": 12, "hr": 163, "power_w": None},
    {"id": "b", "sex": "male", "age": 51, "weight_kg": 80, "speed_kmh": None, "hr": 140, "power_w": 150},
    {"id": 3, "sex": "male", "age": 400, "weight_kg": 80, "speed_kmh": None, "hr": None, "power_w": None},
]


@pytest.mark.usefixtures("filled")
@pytest.mark.parametrize("model", ["shipped", "promoted", "myers"])
def test_predict_gives_the_commands_rows(client, json_of, table_file, model):
    rows = client.post("/api/predict", json=ROWS, params={"model": model}).json()
    *estimated, refused = json_of("predict", table_file(ROWS), "--model", model)
    assert rows == [*estimated, refused | {"error": refused["error"].replace("row 5", "row 4")}]  # a file has a header
    assert [(row["id"], bool(row["error"])) for row in rows] == [("a", False), ("b", False), ("3", True)]


@pytest.mark.usefixtures("filled")
def test_lists_are_the_commands_and_are_described(client, json_of):
    described = client.get("/openapi.json").json()["components"]["schemas"]
    schemas = {"trend": "TrendDay", "sessions": "Session", "models": "Version", "races": "RaceTime", "bests": "Best"}
    for name, schema in schemas.items():
        rows = client.get(f"/api/{name}").json()
        assert rows == json_of(name)
        assert list(rows[0]) == list(described[schema]["properties"])
    assert list(client.post("/api/predict", json=ROWS).json()[0]) == list(described["Prediction"]["properties"])
    assert client.get("/api/trend?min_sessions=3").json() == json_of("trend", "--min-sessions", 3)
    assert client.get("/api/races?distance=8km").json() == json_of("races", "--distance", "8km")
    assert list(client.get("/api/zones").json()[0]) == list(described["Zone"]["properties"])


@pytest.mark.usefixtures("filled")
@pytest.mark.parametrize("name", ["trend", "sessions", "races"])
def test_until_and_since_are_the_commands(client, json_of, name):
    rows = client.get(f"/api/{name}?until=2025-03-27&since=10 March 2025").json()
    assert rows == json_of(name, "--until", "2025-03-27", "--since", "2025-03-10") != json_of(name)
    assert client.get(f"/api/{name}?until=soon").json()["problems"][0]["field"] == "until"


@pytest.mark.usefixtures("filled")
def test_the_whole_app_can_be_served_as_it_was(json_of):
    with as_a_command("--no-browser", "--until", "2025-03-27") as (_, link), httpx2.Client(trust_env=False) as visitor:
        assert "As it was on 27 Mar 2025" in visitor.get(link, follow_redirects=True).text
        assert visitor.get(f"{link.partition('?')[0]}api/trend").json() == json_of("trend", "--until", "2025-03-27")


def test_walks_are_a_described_sport(client):
    walks = WALKER._replace(weeks=3, step_s=10).files()
    client.post("/api/upload", files=[("files", walk) for walk in walks])
    last = client.get("/api/trend?min_sessions=4").json()[-1]
    assert (last["sport"], last["low"] < WALKER.first_vo2max < last["high"]) == ("walking", True)
    described = client.get("/openapi.json").json()["components"]["schemas"]["TrendDay"]
    assert "walking" in described["properties"]["sport"]["enum"]
    assert client.get("/api/races").json() == []


def test_a_json_number_is_metric_and_text_follows_the_profile(client, home):
    client.patch("/api/profile", json={"units": "imperial", "count_treadmill": True})
    client.patch("/api/profile", json={"weight": 100, "date": "2025-01-01"})
    client.patch("/api/profile", json={"weight": "220.5", "date": "2025-02-01"})
    saved = load_settings(home)
    assert [round(facts.weight_kg) for facts in saved.facts if facts.weight_kg] == [100, 100]
    assert saved.count_treadmill


@pytest.mark.parametrize(
    ("body", "row", "field", "message"),
    [
        ('[{"id": "a", "age": 400}]', 1, "age", "outside 6 to 100"),
        ('[{"id": "a"}, {"id": "b", "age": [1]}]', 2, "age", "must be a number or text"),
        ('[{"id": "a", "age": Infinity}]', 1, "age", "must be a number"),
        ('{"id": "a"}', None, "", "the body: must be a JSON list"),
        ("[1]", 1, "", "row 1: must be a JSON object"),
        ("", None, "", "the body: a value is needed"),
        ('[{"id": ', None, "", "JSON"),
    ],
)
def test_bad_rows_are_named(client, body, row, field, message):
    answer = client.post("/api/predict", content=body, headers={"Content-Type": "application/json"})
    (problem,) = answer.json()["problems"]
    assert (answer.status_code, problem["row"], problem["field"]) == (422, row, field)
    assert message in answer.json()["detail"]


@pytest.mark.parametrize("body", ["[" * 100_000, r'[{"person": "\ud800", "\ud800": 1}]', f'[{{"age": {"9" * 5000}}}]'])
def test_odd_json_is_refused(client, body):
    for path in ("/api/predict?model=myers", "/api/measurements"):
        assert client.post(path, content=body, headers={"Content-Type": "application/json"}).status_code in (400, 422)


def test_a_field_that_is_not_recognised_is_named(client):
    assert "agee" in client.post("/api/predict", json=[{"agee": 34, "年齢": 34}]).headers["X-Notes"]
    assert "X-Notes" not in client.post("/api/predict", json=ROWS).headers


def test_commands_beside_the_app_show_at_once(client, run, workouts, json_of):
    assert client.get("/api/trend").json() == []
    seen = []
    for command in (["sync", *workouts[:15]], ["sync", *workouts], ["profile", "--hr-max", 200]):
        run(*command)
        seen.append(client.get("/api/trend").json())
        assert seen[-1] == json_of("trend")
    assert seen[0] != seen[1] != seen[2]


def test_a_missing_profile_is_named_and_can_be_given(client, workouts):
    client.post("/api/upload", files={"files": next(path for path in workouts if path.suffix == ".gpx").read_bytes()})
    assert "sex and age" in client.get("/api/trend").json()["detail"]
    assert client.patch("/api/profile", json={"sex": "female", "age": 4}).json()["problems"][0]["field"] == "age"
    assert client.patch("/api/profile", json={"sex": "female", "age": 40}).status_code == 200
    assert client.get("/api/trend?min_sessions=1").json()[0]["vo2max"] > 0


@pytest.mark.usefixtures("filled")
def test_a_workout_is_excluded_and_included(client):
    before = client.get("/api/sessions").json()
    choice = {"start": before[-1]["start"], "excluded": True, "note": "flu"}
    client.patch("/api/sessions", json=choice)
    assert "flu" in client.get("/api/sessions").json()[-1]["reason"]
    client.patch("/api/sessions", json=choice | {"excluded": False})
    assert client.get("/api/sessions").json() == before
    assert client.patch("/api/sessions", json=choice | {"start": "2001-01-01 07:00"}).status_code == 404


def test_a_measured_value_joins_its_estimate(client):
    person = {"person": "P1", "sex": "male", "age": 40, "date": "2025-03-01"}
    assert client.post("/api/measurements", json=[person]).json()["estimates"] == 1
    client.post("/api/measurements", json=[{"person": "P1", "vo2max": "41,5", "date": "2025-03-04"}])
    (saved,) = client.get("/api/measurements").json()["estimates"]
    assert (saved["vo2max"], saved["measured"]) == (
        client.post("/api/predict", json=[person]).json()[0]["vo2max"],
        41.5,
    )
    client.patch("/api/measurements/1", json={"accept": False})
    assert client.get("/api/measurements").json()["estimates"][0]["measured"] is None
    client.post("/api/measurements/remove", json={"person": "P1", "date": "2025-03-04"})
    assert client.get("/api/measurements").json()["measurements"] == []


def test_train_promote_and_roll_back(client, finished):
    def promoted(answer):
        return [row["version"] for row in answer.json() if row["promoted"]]

    assert "at least 30 people" in finished(client.post("/api/models", json=simulated_cohort(5)))["messages"][0]
    for _ in range(2):
        assert finished(client.post("/api/models?candidate=ols", json=simulated_cohort(60)))["state"] == "done"
    assert promoted(client.post("/api/models/v2/promote")) == ["v2"]
    assert promoted(client.post("/api/models/rollback")) == ["v1"]
    assert client.post("/api/models/v9/promote").status_code == 422


@pytest.mark.usefixtures("filled")
def test_pages_answer_during_a_retrain_and_a_second_one_is_refused(client, finished, monkeypatch):
    may_go_on, fit_and_test = threading.Event(), retraining.fit_and_test
    monkeypatch.setattr(retraining, "fit_and_test", lambda *args: may_go_on.wait(30) and fit_and_test(*args))
    started = client.post("/api/models/retrain")
    for path in ("/", "/models", "/calculator"):
        assert "Training is under way" in client.get(path).text
    assert client.post("/api/models/retrain").status_code == 409
    may_go_on.set()
    assert finished(started)["messages"][0].startswith("v2 is")


@pytest.fixture
def described_api(home, filled):
    with in_a_thread(home) as link:
        address = link.partition("/?")[0]
        yield schemathesis.openapi.from_url(f"{address}/openapi.json", headers={"Authorization": f"Bearer {TOKEN}"})


def test_generated_requests_get_no_server_error_and_only_described_answers(described_api):
    checks = [schemathesis.checks.not_a_server_error, status_code_conformance, response_schema_conformance]
    for operation in (found.ok() for found in described_api.get_all_operations()):

        @settings(max_examples=15)
        @given(st.one_of(operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode))
        def answers_as_described(case):
            case.call_and_validate(headers={"Authorization": f"Bearer {TOKEN}"}, checks=checks)

        answers_as_described()
