from datetime import date, datetime, timedelta

import pytest
from lxml import html
from playwright.sync_api import expect

from tests.browser import PHONE
from tests.web.serving import in_a_thread
from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.settings import Settings
from wearable_vo2.simulation import ATHLETE, simulate, to_fit

pytest_plugins = ["tests.browser"]

MARKUP = '"><script>alert(1)</script>'


def page_of(client):
    return html.fromstring(client.get("/profile").text)


def submit(client, action, page=None, **typed):
    """Send a form as a browser would, with every field that it shows."""
    (form,) = (page_of(client) if page is None else page).xpath("//form[@action=$action]", action=action)
    return client.post(action, data=dict(form.form_values()) | typed)


def press(client, words):
    """The button in the row that has these words."""
    page = page_of(client)
    (button,) = page.xpath("//li[contains(span, $words)]//button", words=words)
    return client.post(page.get_element_by_id(button.get("form")).action, data={"entry": button.get("value")})


def test_the_form_changes_only_what_was_changed_in_the_units_that_it_showed(client, run, home):
    run("profile", "--height", "170.04", "--sex", "male", "--hr-max", 190, "--date", "2024-01-01")
    page = page_of(client)
    run("profile", "--units", "imperial")
    submit(client, "/profile/about", page, birth_date="12 April 1988", sex="", weight="92,5", time_zone="London")
    saved = load_settings(home)
    assert (saved.units, saved.time_zone) == ("imperial", "Europe/London")
    assert {(name, str(value)) for fact in saved.facts for name, value in fact._asdict().items() if value} >= {
        ("height_cm", "170.04"),
        ("birth_date", "1988-04-12"),
        ("day", "2024-01-01"),
        ("weight_kg", "92.5"),
    }
    assert not any(fact.sex for fact in saved.facts)
    assert {"Weight (lb)", "Height (in)", "Distance (mi)"} <= set(page_of(client).xpath("//label/text()"))


def test_a_faulty_form_saves_nothing_and_keeps_what_was_typed(client, home):
    answer = submit(client, "/profile/about", weight="72,5", hr_max="400")
    page = html.fromstring(answer.text)
    assert (answer.status_code, page.xpath("//*[@aria-invalid='true']/@name")) == (422, ["hr_max"])
    assert page.xpath("//*[@name='weight']/@value") == ["72,5"]
    assert not (home / "profile.toml").exists()


def test_each_row_is_removed_alone_and_can_be_restored(client, home):
    submit(client, "/profile/lab-test", vo2max="35", sport="cycling", date="Today")
    submit(client, "/profile/race", distance="10k", time="48:30", date="2025-04-01")
    submit(client, "/profile/race", distance="5k", time="23:00", date="2025-04-01")
    submit(client, "/profile/sensor-change", date="2025-04-02", note=f"strap {MARKUP}")
    submit(client, "/profile/about", hr_max="195")
    submit(client, "/profile/exclude", first="2025-03-10", last="2025-03-16", note=f"flu {MARKUP}")
    submit(client, "/profile/exclude", first="2025-03-12", note="travel")
    assert "<script>alert" not in client.get("/profile").text
    for words in ["35 ml", "10 km", "5 km", "strap", "195 bpm", "flu", "travel"]:
        before = load_settings(home)
        press(client, words)
        assert sum(map(len, filter(lambda each: isinstance(each, tuple), before))) - 1 == sum(
            len(each) for each in load_settings(home) if isinstance(each, tuple)
        )
    assert load_settings(home) == Settings()
    assert "Restore the exclusion of 2025-03-12 (travel)" in client.get("/profile").text
    submit(client, "/profile/undo")
    assert load_settings(home) == before


def test_undo_takes_back_only_the_change_that_it_showed(client, run, home):
    run("profile", "--sex", "male")
    page = page_of(client)
    run("profile", "--hr-max", 190)
    assert "has changed since" in submit(client, "/profile/undo", page).text
    assert load_settings(home).facts[0].hr_max_bpm == 190


def test_a_value_that_clashes_with_the_workouts_is_refused_and_can_be_mended(client, home):
    recording = simulate(minutes=20, athlete=ATHLETE._replace(hr_rest_bpm=80))
    client.post("/api/upload", files={"files": ("run.fit", to_fit(recording))})
    assert "too close" in submit(client, "/profile/about", hr_max="100").text
    assert not (home / "profile.toml").exists()
    (home / "profile.toml").write_text("hr_max = 100")
    assert client.get("/").status_code == 422
    assert submit(client, "/profile/about", hr_max="190").url.path == "/"


@pytest.mark.parametrize("options", [{}, PHONE], ids=["desktop", "phone"])
def test_saving_one_card_loses_nothing_typed_in_another(new_tab, run, home, tmp_path, options):
    for days_ago in range(1, 6):
        start = datetime.now() - timedelta(days_ago)
        (tmp_path / f"{days_ago}.fit").write_bytes(to_fit(simulate(minutes=25, start=start, seed=days_ago)))
    run("sync", tmp_path)
    with in_a_thread(home) as link:
        tab = new_tab(**options)
        page = tab.visit(link)
        page.goto(link.partition("?")[0].rstrip("/") + "/profile")
        page.get_by_label("Units").select_option("imperial")
        page.get_by_label("Weight (lb)").fill("200")
        page.get_by_label("Date of the race").fill("yesterday")
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.get_by_role("complementary", name="Messages")).to_contain_text("The latest running value went")
        expect(page.get_by_label("Date of the race")).to_have_value("yesterday")
        expect(page.get_by_text("Not saved yet")).to_have_count(1)
        assert not tab.scrolls_sideways
    assert tab.errors == []
    assert [(fact.day, round(fact.weight_kg)) for fact in load_settings(home).facts] == [(date.today(), 91)]
