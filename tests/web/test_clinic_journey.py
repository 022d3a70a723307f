"""A clinic that mixes calculator saves, tables and a retrain, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import PHONE
from tests.web.serving import in_a_thread
from wearable_vo2.research.simulation import simulated_cohort, simulated_follow_up

pytest_plugins = ["tests.browser"]

expect.set_options(timeout=30_000)


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_a_clinics_year(home, new_tab, table_file, run, json_of, screen):
    def press(name, role="button"):
        assert not tab.scrolls_sideways
        page.get_by_role(role, name=re.compile(f"^{name}")).first.click()

    def fill(typed):
        for label, text in typed.items():
            page.get_by_role("textbox", name=label).first.fill(text)

    def expect_notice(text):
        expect(page.get_by_role("complementary", name="Messages")).to_contain_text(text)
        page.wait_for_load_state()

    def add_table(rows, name):
        press("Models", "link")
        page.get_by_text("Add records from a table").click()
        page.get_by_label("Table of new records").set_input_files(table_file(rows, name))
        press("Add the records")

    def calculate(sex):
        press("Calculator", "link")
        page.get_by_label("Model").select_option("shipped")
        page.get_by_label("Sex").select_option(sex)
        fill({"Age": "30", "Weight": "58", "Heart rate (bpm)": "150", "Speed": "13"})
        page.keyboard.press("Enter")
        fill({"Pseudonym": "P1", "Centre": "West", "Date": "2026-01-02"})

    run("train", table_file(simulated_cohort(150)), "--candidates", "ols", "--folds", 3)
    with in_a_thread(home) as link:
        page = (tab := new_tab(**screen)).visit(link)
        add_table(simulated_follow_up(), "year.csv")
        expect_notice("Took in 450 estimates")

        calculate("female")
        shown = page.locator(".value strong").inner_text()
        fill({"Speed": "12"})
        expect(page.get_by_text("A value has changed since")).to_be_visible()
        page.get_by_role("textbox", name="Pseudonym").press("Enter")
        expect_notice("for P1.")
        (saved,) = json_of("monitor", "queue", "--all", "--person", "P1")
        assert ("12 km/h" in saved["values"], saved["vo2max"] < float(shown)) == (True, True)

        calculate("male")
        press("Save the estimate")
        expect(page.get_by_text("of another sex has this pseudonym")).to_be_visible()

        add_table([{"person": "P1", "date": "2026-01-04", "sex": "female", "age": 30, "vo2max": 57}], "lab.csv")
        expect_notice("Took in 0 estimates and 1 measured test.")
        assert json_of("monitor", "queue", "--all", "--person", "P1") == [saved | {"measured": 57}]
        expect(page.get_by_text("West is drifting:")).to_be_visible()

        press("Retrain")
        expect_notice("West is drifting, so its tests were left out")
        expect(page.get_by_text("West is drifting:")).to_be_visible()

        press("Records", "link")
        press("Take back year.csv")
        expect_notice("Took back year.csv (450 estimates and 450 measured tests)")
        expect(page.locator("#estimates td.name")).to_have_count(1)
        press("Restore year.csv")
        expect_notice("Restored")
        page.get_by_text("Erase a person for good").click()
        fill({"Whom to erase": "p1"})
        press("Show what would go")
        press("Erase for good")
        expect_notice("Erased 1 estimate and 1 measured test")
        assert len(json_of("monitor", "queue", "--all")) == 450
        assert [error for error in tab.errors if "422" not in error] == []
