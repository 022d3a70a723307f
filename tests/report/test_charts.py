"""The trend's chart under a mouse and a finger, and as a notebook's figure."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser import PHONE
from tests.plain_athlete import analysis_of, day, run
from wearable_vo2.errors import InputError
from wearable_vo2.quality.reasons import Drop
from wearable_vo2.report.athlete_report import report_context, report_html
from wearable_vo2.report.explanation_page import verdict_colours
from wearable_vo2.report.html import assets, render

pytest_plugins = ["tests.browser"]

PLOT = "#trend .plot"
LAST_DAY = 720
LONGER_THAN_A_DOUBLE_CLICK_MS = 800


@pytest.fixture(scope="module")
def analysis():
    """Each session lies off the line, so that the pointer cannot be nearer to that."""
    days = range(0, LAST_DAY + 1, 8)
    return analysis_of([run(number, 20, speed_mps=3 + number % 16 / 32, name="<b>Hill</b>") for number in days])


@pytest.fixture(scope="module")
def report(analysis, tmp_path_factory):
    """Each of its sessions leads to a page beside it."""
    folder = tmp_path_factory.mktemp("linked")
    (workout := folder / "workout.html").write_text("<h1>Workout</h1>")
    path = workout.as_uri().removeprefix("file://")
    context = report_context(analysis, session_url=lambda session: f"{path}#{session.start.date()}")
    (folder / "report.html").write_text(render("report.html", **context), encoding="utf-8")
    return (folder / "report.html").as_uri()


def zoomed(tab, report):
    page = tab.visit(report)
    page.get_by_role("button", name="3 months").click()
    page.locator(PLOT).scroll_into_view_if_needed()
    return page


def place_of_a_session(page):
    """The one on the 32nd day before the last."""
    box = page.locator(f"{PLOT} .xy .scatterlayer .point").nth(-5).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_three_months_count_back_from_the_last_day(new_tab, report):
    page = zoomed(new_tab(timezone_id="America/Denver"), report)
    first = page.locator(PLOT).evaluate("plot => new Date(plot.layout.xaxis.range[0]).toLocaleDateString('sv')")
    assert first in (str(day(LAST_DAY - 91)), str(day(LAST_DAY - 92)))  # the clocks change in between


@pytest.mark.parametrize("gap_ms", [0, 300])
def test_a_double_click_on_a_session_zooms_out_and_opens_nothing(new_tab, report, gap_ms):
    tab = new_tab()
    tab.page.clock.install(time="2026-01-01")  # so that a busy computer cannot stretch the gap
    page = zoomed(tab, report)
    page.mouse.move(*place_of_a_session(page))
    expect(page.locator(f"{PLOT} .hovertext")).to_contain_text("from this session")
    page.clock.pause_at("2026-01-02")
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.clock.run_for(gap_ms)
    page.clock.resume()
    page.wait_for_timeout(LONGER_THAN_A_DOUBLE_CLICK_MS)
    assert page.url == report
    expect(page.locator("#trend [aria-pressed=true]")).to_have_text("All")


def test_a_click_opens_a_session(new_tab, report):
    page = zoomed(new_tab(), report)
    page.mouse.move(*place_of_a_session(page))
    expect(page.locator(f"{PLOT} .hovertext")).to_contain_text("from this session")
    page.mouse.click(*place_of_a_session(page))
    page.wait_for_url(f"**/workout.html#{day(LAST_DAY - 32)}")


def test_a_tap_near_a_session_opens_it(new_tab, report):
    page = zoomed(new_tab(**PHONE), report)
    x, y = place_of_a_session(page)
    page.touchscreen.tap(x + 5, y + 9)
    page.wait_for_url(f"**/workout.html#{day(LAST_DAY - 32)}")


def test_no_two_verdicts_share_a_colour():
    assert len(set(verdict_colours(list(Drop)).values())) == len(Drop)


def test_reports_can_share_one_script_and_carry_a_name(new_tab, analysis, tmp_path):
    shutil.copy(assets()["plotly.min.js"], tmp_path)
    (file := tmp_path / "athletes" / "one.html").parent.mkdir()
    file.write_text(report_html(analysis, name="<i>Zoë</i>", chart_script="../plotly.min.js"), encoding="utf-8")
    tab = new_tab()
    expect(tab.visit(file.as_uri()).locator("h1")).to_have_text("<i>Zoë</i>: VO₂max")
    assert (tab.errors, len(tab.requests), file.stat().st_size < 500_000) == ([], 2, True)


def test_a_notebook_gets_the_same_figure_with_plain_colours_and_names_as_text(analysis):
    traces = {trace.name: trace for trace in analysis.plot().data}
    assert traces["provisional"].y[-1] == analysis.latest("running").value
    assert traces["provisional"].line.color.startswith("#")
    assert "&lt;b&gt;Hill" in traces["sessions"].text[0]
    assert traces["volume"].y[0] == pytest.approx(3.6)
    with pytest.raises(InputError, match="no cycling session"):
        analysis.plot("cycling")
