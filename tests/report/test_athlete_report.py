"""The report as a reader meets it, in a browser."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser import PHONE
from tests.plain_athlete import PROFILE, analysis_of, day, ride, run, steady_runs
from wearable_vo2.facts import Facts
from wearable_vo2.insights.explanation import explain_day
from wearable_vo2.report.athlete_report import report_context, report_html
from wearable_vo2.report.explanation_page import explanation_context, explanation_html
from wearable_vo2.report.html import environment
from wearable_vo2.settings import ExcludedDays, LabTest

pytest_plugins = ["tests.browser"]

MARKUP = '<img src="x"><b>Hill</b> & %{y}</script>'
TREND = "#trend .running .plot"


@pytest.fixture(scope="module")
def analysis():
    """Two blocks of running with a long break between them, and a few rides."""
    later = [run(number, minutes=60, speed_mps=3.0 + (number - 150) / 300) for number in range(150, 240, 3)]
    workouts = [*steady_runs(40, minutes=40), *later, run(240, speed_mps=3.3, name=MARKUP), *map(ride, range(230, 235))]
    watch = [Facts(day(number), vendor_running_vo2max=49) for number in (10, 20)]
    return analysis_of(workouts, in_files=watch, lab_tests=(LabTest(day(30), "running", 50),))


@pytest.fixture
def opened(new_tab, tmp_path):
    def open_page(page, **options):
        (file := tmp_path / "page.html").write_text(page, encoding="utf-8")
        tab = new_tab(**options)
        tab.visit(file.as_uri())
        assert (tab.errors, tab.requests, tab.scrolls_sideways) == ([], [file.as_uri()], False)
        return tab

    return open_page


def slowing_runs(**fields):
    return [run(number, speed_mps=3.0 if number <= 42 else 2.7, **fields) for number in range(0, 85, 2)]


def days_shown(page):
    first, last = page.locator(TREND).evaluate("plot => plot.layout.xaxis.range.map(end => +new Date(end))")
    return (last - first) / 86400e3


def test_the_first_screen_answers_and_the_charts_zoom_and_filter(opened, analysis):
    tab = opened(report_html(analysis, today=day(241)))
    page = tab.page
    expect(page.locator(".latest.running .value strong")).to_have_text(f"{analysis.latest('running').value:.1f}")
    expect(page.locator(".latest.running .changes dd").first).to_contain_text("more than noise")
    expect(page.locator(".latest.cycling")).to_contain_text("Provisional")
    expect(page.locator(".latest.cycling .changes")).to_be_in_viewport(ratio=1)
    expect(page.locator("#trend .running .legend")).to_contain_text("Your watchLab test")
    line = page.locator(TREND).evaluate("plot => plot.data.find(trace => trace.name == 'trend')")
    assert line["y"][line["x"].index(day(120).isoformat())] is None

    page.locator("#trend .running").get_by_role("button", name="3 months").click()
    assert days_shown(page) == pytest.approx(91, abs=1)
    page.locator(TREND).scroll_into_view_if_needed()
    box = page.locator(TREND).bounding_box()
    page.mouse.move(box["x"] + 300, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 600, box["y"] + 100, steps=3)
    page.mouse.up()
    expect(page.locator("#trend .running [aria-pressed=true]")).to_have_count(0)
    assert 20 < days_shown(page) < 40
    page.mouse.dblclick(box["x"] + 400, box["y"] + 30)
    expect(page.locator("#trend .running [aria-pressed=true]")).to_have_text("All")
    assert days_shown(page) > 240

    endurance = page.locator("#endurance .running")
    endurance.get_by_label("Duration").select_option("Under 45 min")
    expect(endurance.locator("output")).to_have_text("21")
    expect(endurance.locator(".plot").first.locator(".point")).to_have_count(21)

    last_session = "{curveNumber: plot.data.findIndex(trace => trace.name == 'sessions'), pointNumber: 51}"
    page.locator(TREND).evaluate(f"plot => Plotly.Fx.hover(plot, [{last_session}])")
    expect(page.locator(f"{TREND} .hovertext")).to_contain_text(MARKUP)
    expect(page.locator("#sessions td.name").first).to_contain_text(MARKUP)
    assert (tab.errors, len(tab.requests)) == ([], 1)


def test_it_fits_a_phone_with_every_workout_listed(opened, analysis):
    tab = opened(report_html(analysis), color_scheme="dark", **PHONE)
    tab.page.get_by_text("Every workout").click()
    expect(tab.page.locator("#sessions tbody tr")).to_have_count(len(analysis.sessions))
    assert not tab.scrolls_sideways


def test_fingers_zoom_a_chart_and_still_scroll_the_page(opened, analysis):
    tab = opened(report_html(analysis), timezone_id="Asia/Tokyo", **PHONE)
    page, screen = tab.page, tab.page.context.new_cdp_session(tab.page)
    page.locator(TREND).scroll_into_view_if_needed()
    y, whole_days = page.locator(TREND).bounding_box()["y"] + 120, days_shown(page)

    def swipe(*fingers):
        """Each finger is its first and last (x, y)."""
        for step, places in enumerate(np.linspace(*zip(*fingers, strict=True), 6).tolist()):
            points = [{"id": finger, "x": x, "y": y} for finger, (x, y) in enumerate(places)]
            screen.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points}
            )
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def first_shown():
        return page.locator(TREND).evaluate("plot => +new Date(plot.layout.xaxis.range[0])") / 86400e3

    expect(page.get_by_text("Pinch to zoom").first).to_be_visible()
    swipe([(170, y), (80, y)], [(230, y), (320, y)])
    assert days_shown(page) == pytest.approx(whole_days / 4, rel=0.05)
    before = first_shown()
    swipe([(300, y), (150, y)])
    assert 20 < first_shown() - before < 40
    swipe([(60, y), (190, y)], [(340, y), (210, y)])
    expect(page.locator("#trend .running [aria-pressed=true]")).to_have_text("All")
    scrolled = page.evaluate("scrollY")
    swipe([(200, y + 60), (200, y - 60)])
    assert (page.evaluate("scrollY") > scrolled, tab.errors) == (True, [])


@pytest.mark.parametrize("has_samples", [True, False])
def test_a_pause_of_days_takes_no_room_in_an_explanation(opened, has_samples):
    paused = run(0, minutes=40)
    paused.time_s[1200:] += 3 * 86400
    explanation = explain_day(analysis_of([paused]), day(0))
    explanation.sessions[0] = explanation.sessions[0]._replace(samples=paused if has_samples else None)
    page = opened(explanation_html(explanation)).page
    minutes, (first, last) = page.locator(".plot").evaluate("plot => [plot.data[0].x, plot.layout.xaxis.range]")
    assert 0 == first < minutes[0] < 1
    assert 39 < minutes[-1] < last <= 42
    expect(page.get_by_role("row", name="Kept")).to_contain_text(re.compile(r"3–\d\d, 2\d–[34]\d"))


def test_an_explanation_shades_what_it_lists(opened):
    faulty = run(7, name=MARKUP)
    faulty.hr_bpm[1200:1500] = np.nan
    explanation = explain_day(analysis_of([*steady_runs(6), faulty]), day(7))
    page = opened(explanation_html(explanation), **PHONE).page
    expect(page.locator("article h2")).to_have_text(MARKUP)
    expect(page.get_by_role("row", name="Heart rate missing")).to_contain_text("20–2")
    expect(page.locator(".shapelayer path")).to_have_count(sum(bool(s.drop) for s in explanation.sessions[0].stretches))


@pytest.mark.parametrize(
    ("workouts", "options", "said", "unsaid"),
    [
        ([run(0), run(1)], {}, "It takes 4 runs that count within six weeks. So far you have 2.", "Percentile"),
        ([run(0, indoor=True)], {}, "Your one run does not count", "<h2>Trend"),
        ([run(0, sport="swimming")], {}, "no run, ride or walk", "<h2>Trend"),
        (steady_runs(8), {"profile": PROFILE._replace(sex=None)}, "It needs your sex.", "Percentile"),
        ([ride(0)], {"profile": Facts()}, "It needs your sex, age and weight.", "Race times"),
        (list(map(ride, range(5))), {}, "Power at 150 bpm", "Race times"),
        (slowing_runs(), {}, "fall since 12 Feb 2024 may be heat", "cooler"),
        (slowing_runs(air_temperature_c=15), {}, "more than noise", "may be heat"),
        (steady_runs(), {}, "within noise", "lack the temperature"),
        (
            steady_runs(8),
            {"lab_tests": (LabTest(day(4), "running", 50),)},
            "lab test of 5 Jan 2024 (50.0).",
            "Add a running",
        ),
        (steady_runs(8), {"excluded_days": (ExcludedDays(day(0), day(0), "kept 3/4"),)}, "you: kept 3/4", "kept 4"),
        (steady_runs(8), {}, "From 6 months ago", "/mi<"),
        (steady_runs(8), {"units": "imperial"}, "154.3 lb", "/km<"),
    ],
)
def test_each_state_says_what_applies_and_leaves_out_the_rest(workouts, options, said, unsaid):
    content = report_html(analysis_of(workouts, **options), today=day(190)).split("<main")[1].split("</main>")[0]
    assert said in content
    assert unsaid not in content


def test_the_web_app_can_add_links_and_buttons(analysis):
    def url(session):
        return f"/sessions/{session.file}"

    pages = environment(assets_url="/assets")
    report = pages.get_template("report.html").render(report_context(analysis, session_url=url))
    assert report.count('<a href="/sessions/') == len(analysis.sessions)
    extended = '{% extends "explanation.html" %}{% block session_actions %}Exclude {{ session.file }}{% endblock %}'
    explanation = explain_day(analysis, day(2))
    assert "Exclude 1.fit" in pages.from_string(extended).render(explanation_context(explanation, url))
