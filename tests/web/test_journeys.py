"""Users' journeys in a real browser."""

import csv
import re
from datetime import date, timedelta

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser import PHONE
from tests.web.serving import TOKEN, in_a_thread
from wearable_vo2.research.simulation import simulated_cohort, simulated_follow_up
from wearable_vo2.simulation import Season, to_tcx

pytest_plugins = ["tests.browser"]

expect.set_options(timeout=30_000)


@pytest.fixture
def link(home):
    with in_a_thread(home) as link:
        yield link


@pytest.fixture(params=[{}, PHONE | {"color_scheme": "dark"}], ids=["desktop", "phone"])
def tab(request, link, new_tab):
    tab = new_tab(**request.param)
    tab.visit(link)
    yield tab
    assert [url for url in tab.requests if TOKEN in url or not url.startswith(link.partition("?")[0])] == [link]
    assert [error for error in tab.errors if "422" not in error] == []


def press(tab, role, name):
    """By keyboard, and on a page that fits its screen."""
    assert not tab.scrolls_sideways
    tab.page.get_by_role(role, name=re.compile(f"^{name}")).first.press("Enter")


def fill(tab, typed):
    for label, text in typed.items():
        tab.page.get_by_role("textbox", name=label).or_(tab.page.get_by_role("combobox", name=label)).first.fill(text)


def expect_notice(tab, text):
    expect(tab.page.get_by_role("complementary", name="Messages")).to_contain_text(text)
    tab.page.wait_for_load_state()


def drop(page, paths):
    devtools = page.context.new_cdp_session(page)
    dragged = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 200, "y": 300, "data": dragged})


def test_the_athlete(tab, workouts, json_of, tmp_path):
    page = tab.page
    expect(page.get_by_role("heading", name="How to get your files")).to_be_visible()
    (tmp_path / "notes.fit").write_text("not a workout")
    drop(page, [tmp_path / "notes.fit"])
    expect(page.get_by_role("alert")).to_contain_text("notes.fit: ")

    (folder := tmp_path / "watch" / "activities").mkdir(parents=True)
    for number in range(150):  # more than a browser lists at one go
        (folder / f"{number}.jpg").touch()
    for path in workouts:
        (folder / path.name).write_bytes(path.read_bytes())
    drop(page, [folder.parent])
    expect_notice(tab, "Added 20 workouts.")
    tab.wait_for_charts()

    press(tab, "link", "Run, 6 Apr 2025")
    fill(tab, {"A reason": "stroller"})
    press(tab, "button", "Exclude this workout")
    expect_notice(tab, "(stroller)")
    expect(page.locator("header")).to_contain_text("19 of 20")
    press(tab, "link", "Back to that workout")
    press(tab, "button", "Include this workout")
    expect_notice(tab, "Included")

    press(tab, "link", "Profile")
    fill(tab, {"Measured VO₂max": "55,5", "Date of the test": "soon"})
    press(tab, "button", "Add the lab test")
    expect(page.get_by_label("Date of the test")).to_be_focused()
    fill(tab, {"Date of the test": "2025-04-01"})
    page.keyboard.press("Enter")
    expect_notice(tab, "The latest running value went from")
    expect(page.locator(".value strong")).to_have_text(f"{json_of('trend')[-1]['vo2max']:.1f}")

    with page.expect_download() as download:
        press(tab, "link", "Trend CSV")
    assert download.value.path().read_text().startswith("date,sport,vo2max")


def test_an_athlete_whose_last_workout_was_yesterday(tab, tmp_path):
    page, yesterday = tab.page, date.today() - timedelta(1)
    season = Season(yesterday - timedelta(34), weeks=5, sports=("running",), has_faults=False, step_s=10)
    drop(page, season.write(tmp_path / "watch"))
    expect_notice(tab, "Added 20 workouts.")
    expect(page.locator(".latest")).not_to_contain_text("ago")
    before = page.locator(".value strong").inner_text()

    press(tab, "link", "Profile")
    fill(tab, {"Weight": "82", "Resting heart rate": "70"})
    page.keyboard.press("Enter")
    expect_notice(tab, f"The latest running value went from {before} to")
    assert float(page.locator(".value strong").inner_text()) < float(before)

    press(tab, "link", "Workouts")
    fill(tab, {"From": "yesterday", "To": "today"})
    press(tab, "button", "Filter")
    press(tab, "button", "Exclude 1 workout")
    expect_notice(tab, f"Excluded the workout of {yesterday}")
    page.reload()
    press(tab, "button", "Include 1 workout")
    expect_notice(tab, "Included")


def test_a_cyclist_whose_files_have_no_weight(tab, tmp_path):
    page, season = tab.page, Season(weeks=5, sports=("cycling",), step_s=10)
    for number, ride in enumerate(season.recordings()):
        (tmp_path / f"{number}.tcx").write_bytes(to_tcx(ride))
    drop(page, tmp_path.glob("*.tcx"))
    expect_notice(tab, "Added 15 workouts.")
    page.get_by_label("Sex").select_option(season.athlete.sex)
    fill(tab, {"Age today": "40"})
    press(tab, "button", "Show the estimate")
    expect(page.get_by_text("which a cycling estimate needs")).to_be_visible()
    fill(tab, {"Weight (kg)": "172"})
    press(tab, "button", "Show the estimate")
    expect_notice(tab, "The latest cycling value is")

    press(tab, "link", "Profile")
    fill(tab, {"Weight": str(season.athlete.weight_kg)})
    page.keyboard.press("Enter")
    expect_notice(tab, "The latest cycling value went from")
    with page.expect_download() as download:
        press(tab, "link", "Trend CSV")
    values = [
        float(row["vo2max"] or row["provisional"] or "nan") for row in csv.DictReader(download.value.path().open())
    ]
    assert max(values[14:]) < 1.15 * min(values[14:])  # the mistyped weight holds for no day


def test_the_clinician(tab):
    page = tab.page
    press(tab, "link", "Calculator")
    expect(page.locator("header")).to_contain_text("not a medical device")
    page.get_by_label("Sex").select_option("female")
    fill(tab, {"Age": "12", "Weight": "61,5", "Height": "168", "Heart rate (bpm)": "150", "Speed": "10"})
    press(tab, "button", "Estimate")
    expect(page.get_by_role("status")).to_contain_text("unlike those the model was fitted on")

    fill(tab, {"Age": "34"})
    press(tab, "button", "Estimate")
    expect(page.locator(".answer")).to_contain_text("FRIEND")
    expect(page.locator(".answer")).not_to_contain_text("unlike")
    estimate = page.locator(".value strong").inner_text()
    fill(tab, {"Pseudonym": "<i>P-17</i>"})
    press(tab, "button", "Save the estimate")
    expect_notice(tab, f"Saved {estimate} for <i>P-17</i>.")

    fill(tab, {"Pseudonym": "<i>P-17</i>", "Measured VO₂max": "44,2"})
    press(tab, "button", "Add the measured value")
    expect_notice(tab, f"It is 44.2, against an estimate of {estimate}.")


def test_the_keeper_of_models(tab, table_file, json_of):
    page = tab.page
    press(tab, "link", "Models")
    page.get_by_label("Table of measured tests").set_input_files(table_file(simulated_cohort(150)))
    page.get_by_text("Training options").press("Enter")
    fill(tab, {"Try only": "magic"})
    press(tab, "button", "Train a model")
    expect(page.get_by_role("alert")).to_contain_text("magic")
    fill(tab, {"Try only": "ols"})
    press(tab, "button", "Train a model")
    expect_notice(tab, "v1 beats the shipped model, and is promoted.")

    page.get_by_text("Add records from a table").press("Enter")
    page.get_by_label("Table of new records").set_input_files(table_file(simulated_follow_up(90), "new.csv"))
    press(tab, "button", "Add the records")
    expect_notice(tab, "Took in 90 estimates")
    tab.wait_for_charts()
    waiting = len(json_of("monitor", "queue"))
    for verdict in ("Accept", "Reject"):
        press(tab, "button", f"{verdict} record")
        expect(page.locator("#queue").get_by_text(f"{verdict}ed record")).to_be_in_viewport()
    press(tab, "button", f"Accept all {waiting - 2}")
    expect(page.locator("#queue")).to_contain_text("No record is waiting")
    assert json_of("monitor", "queue") == []

    press(tab, "button", "Retrain")
    expect_notice(tab, "RMSE on the monitoring set")
    in_use, other = sorted(json_of("models"), key=lambda row: not row["promoted"])
    press(tab, "button", f"Promote {other['version']}")
    expect_notice(tab, f"{other['version']} is promoted.")
    press(tab, "button", "Roll back")
    expect_notice(tab, f"{in_use['version']} is promoted again.")


@pytest.mark.parametrize("has_script", [True, False], ids=["script", "plain form"])
def test_an_upload_by_keyboard_alone(link, new_tab, workouts, has_script):
    page = new_tab(java_script_enabled=has_script).page
    page.goto(link)
    with page.expect_file_chooser() as chooser:
        for key in ("Tab", "Enter", "Tab", "Space"):  # by way of the link that skips the navigation
            page.keyboard.press(key)
    chooser.value.set_files(workouts[:3])
    if not has_script:
        page.get_by_role("button", name="Upload").press("Enter")
    expect(page.get_by_text("Added 3 workouts.")).to_be_visible()


def test_the_back_button_returns_to_a_page_after_every_kind_of_answer(link, new_tab):
    tab = new_tab()
    page = tab.visit(link)
    press(tab, "link", "Calculator")
    fill(tab, {"Age": "400"})
    press(tab, "button", "Estimate")
    expect(page.get_by_label("Age (years)")).to_have_attribute("aria-invalid", "true")
    page.wait_for_load_state()
    fill(tab, {"Age": "40,5"})
    press(tab, "button", "Estimate")
    estimate = page.locator(".value strong").inner_text()
    fill(tab, {"Pseudonym": "P-17"})
    press(tab, "button", "Save the estimate")
    expect_notice(tab, "Saved")
    fill(tab, {"Find a pseudonym": "Q-"})
    press(tab, "button", "Search")
    expect(page.get_by_text("No estimate is saved under such")).to_be_visible()
    page.reload()
    expect(page.get_by_label("Find a pseudonym")).to_have_value("Q-")
    assert "Q-" not in page.url

    page.go_back()
    page.go_back()
    expect(page.locator(".value strong")).to_have_text(estimate)
    expect(page.get_by_label("Age (years)")).to_have_value("40,5")
    page.go_back()
    expect(page.get_by_role("heading", name="VO₂max calculator")).to_be_visible()


def test_a_double_click_sends_a_form_once(link, new_tab):
    tab = new_tab()
    page = tab.visit(link)
    press(tab, "link", "Calculator")
    page.evaluate("window.sent = 0; addEventListener('submit', (event) => { sent += 1; event.preventDefault(); })")
    page.get_by_role("button", name="Estimate").dblclick()
    assert page.evaluate("sent") == 1


def test_a_workbook_asks_for_its_sheet_and_stays_chosen(link, new_tab, tmp_path):
    workbook = openpyxl.Workbook()
    for title, people in {"Spring": 12, "Autumn": 15}.items():
        rows, sheet = simulated_follow_up(people), workbook.create_sheet(title)
        for cells in (rows[0], *(row.values() for row in rows)):
            sheet.append(list(cells))
    workbook.save(tmp_path / "tests.xlsx")
    tab = new_tab()
    page = tab.visit(link)
    press(tab, "link", "Models")
    page.get_by_text("Add records from a table").click()
    page.get_by_label("Table of new records").set_input_files(tmp_path / "tests.xlsx")
    press(tab, "button", "Add the records")
    expect(page.locator(".field:has(:focus)").get_by_role("alert")).to_contain_text("Choose one under “Sheet”")
    page.keyboard.type("Autumn\n")
    expect_notice(tab, "Took in 15 estimates")
