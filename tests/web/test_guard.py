import re

import pytest

from tests.web.serving import TOKEN
from wearable_vo2.web.guard import Access
from wearable_vo2.web.limits import MAX_BODY_BYTES

PATHS = ["/", "/profile", "/models", "/api/trend", "/openapi.json", "/static/app.js", "/download/trend.csv", "/nowhere"]


@pytest.mark.parametrize("authorization", ["", "Bearer", "Bearer wrong", f"Basic {TOKEN}", "Bearer é".encode()])
def test_nothing_answers_without_the_token(new_client, authorization):
    stranger = new_client({"Authorization": authorization})
    assert {stranger.get(path).status_code for path in PATHS} == {401}
    assert stranger.post("/api/predict", json=[]).status_code == 401
    assert stranger.get(f"/api/trend?token={TOKEN}").status_code == 401


def test_the_link_sets_a_cookie_and_leaves_the_address(new_client):
    visitor = new_client()
    assert visitor.get("/?token=wrong").status_code == 401
    welcome = visitor.get(f"/?token={TOKEN}", follow_redirects=False)
    assert (welcome.status_code, welcome.headers["location"]) == (303, "/")
    assert re.fullmatch(r"wearable_vo2_8402=[\w-]+; HttpOnly; Path=/; SameSite=strict", welcome.headers["set-cookie"])
    assert TOKEN not in welcome.headers["set-cookie"]
    assert visitor.get("/api/trend").status_code == 200
    assert visitor.get("/api/trend", headers={"Host": "127.0.0.1:8403"}).status_code == 401


def test_the_link_given_to_the_browser_works_once():
    access = Access()
    ticket = access.link_for_one_visit("").partition("=")[2]
    assert not access.admits(f"Bearer {ticket}", ticket)
    assert [access.admits_link(ticket), access.admits_link(ticket), access.admits_link("")] == [True, False, False]


def test_a_blank_token_is_replaced_by_a_random_one():
    assert len({Access(" ").token, Access("").token, Access().token, ""}) == 4


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "example.test"}, 403),
        ({"Host": "127.0.0.1.example.test:8402"}, 403),
        ({"Origin": "https://example.test"}, 403),
        ({"Origin": "http://127.0.0.1:8403"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:8402"}, 200),
        ({"Host": "localhost:8402", "Origin": "http://localhost:8402"}, 200),
    ],
)
def test_foreign_hosts_and_origins_are_refused_even_with_the_token(client, headers, status):
    assert client.post("/api/predict", json=[], headers=headers).status_code == status


@pytest.mark.usefixtures("filled")
def test_answers_are_not_stored_or_framed_and_load_nothing_from_elsewhere(client):
    for path in PATHS:
        headers = client.get(path).headers
        assert headers["cache-control"] == ("private, no-cache" if path.startswith("/static") else "no-store")
        policy = headers["content-security-policy"].split("; ")
        assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy)
    for path in ("/docs", "/redoc", "/static/..%2Fapp.py", "/static/"):
        assert client.get(path).status_code == 404


@pytest.mark.parametrize("declares_its_size", [True, False])
@pytest.mark.parametrize(
    ("path", "media_type"), [("/api/predict", "json"), ("/calculator", "x-www-form-urlencoded")], ids=["json", "form"]
)
def test_a_body_past_the_limit_is_refused(client, path, media_type, declares_its_size):
    body = b" " * (MAX_BODY_BYTES + 1)
    content = body if declares_its_size else iter([body])
    answer = client.post(path, content=content, headers={"Content-Type": f"application/{media_type}"})
    assert answer.status_code == 413
    assert "limit of 5 MB" in answer.text


def test_scripts_have_their_type_whatever_the_system_says(client, monkeypatch):
    """Windows' registry often calls them plain text, which a browser then refuses to run."""
    monkeypatch.setattr("starlette.responses.guess_type", lambda *_: ("text/plain", None))
    for name, media_type in {
        "app.js": "text/javascript",
        "plotly.min.js": "text/javascript",
        "app.css": "text/css",
    }.items():
        assert client.get(f"/static/{name}").headers["content-type"] == f"{media_type}; charset=utf-8"
