from tests.exports import fits, write
from tests.model.test_ownership import HER, HIM, runs
from wearable_vo2 import sync


def upload(client, files):
    return client.post("/api/upload", files=[("files", pair) for pair in files.items()]).json()


def files_in(client):
    return [session["file"] for session in client.get("/api/sessions").json()]


def test_an_upload_is_taken_back_by_its_number_whatever_came_since(client, tmp_path):
    number = upload(client, {"runs/jo@example.com_1.fit": fits([0])["0.fit"]})["number"]
    sync([write(tmp_path / "watch", fits([1]))])
    assert upload(client, fits([1]))["number"] is None
    assert client.post(f"/api/syncs/{number}/undo?dry_run=true").json()["workouts"] == 1
    assert "removes 1 workout of 4 Mar 2025" in client.get(f"/upload/{number}/undo").text
    assert files_in(client) == ["runs/athlete_1.fit", "watch/1.fit"]
    assert [client.post(f"/api/syncs/{n}/undo").status_code for n in (number, number, 9)] == [200, 409, 404]
    assert [(each["by"], each["state"]) for each in client.get("/api/syncs").json()] == [
        ("upload", "taken back"),
        ("command", "counted"),
    ]
    assert files_in(client) == ["watch/1.fit"]
    assert "Restored sync 1" in client.post(f"/upload/{number}/restore").text
    assert "Nothing changed" in client.post(f"/upload/{number}/restore").text
    assert len(files_in(client)) == 2


def test_a_strangers_upload_waits_for_a_yes_and_its_names_stay_text(client):
    upload(client, runs([0, 1], HER))
    (held,) = upload(client, {f"<b>x/{name}": content for name, content in runs([2], HIM, 2).items()})["held"]
    page = client.get("/upload").text
    assert (len(files_in(client)), "held back" in page, "<b>x" in page) == (2, True, False)
    assert "Are these workouts yours?" in client.get(f"/upload/{held['number']}/restore").text
    client.post(f"/api/syncs/{held['number']}/restore")
    assert len(files_in(client)) == 3
