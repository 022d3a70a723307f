from datetime import date

import numpy as np
import pytest

from wearable_vo2.report.html import environment

pytest_plugins = ["tests.browser"]

MARKUP = '<b>bold</b> & <a href="x">link</a></script>'
PAGE = """{% extends "base.html" %}{% from "parts.html" import chart %}
{% block content %}<h1>{{ name }}</h1>{{ chart(figure, name) }}{% endblock %}"""
FIGURE = {
    "data": [{"x": [date(2024, 5, 1), date(2024, 5, 2)], "y": np.array([1.0, 2.0]), "line": {"color": "var(--rose)"}}],
    "layout": {"yaxis": {"title": {"text": MARKUP}}},
}


@pytest.fixture(scope="module")
def page_url(tmp_path_factory):
    file = tmp_path_factory.mktemp("page") / "page.html"
    file.write_text(environment().from_string(PAGE).render(name=MARKUP, figure=FIGURE), encoding="utf-8")
    return file.as_uri()


def test_markup_stays_text_in_the_page_and_its_charts(new_tab, page_url):
    tab = new_tab()
    page = tab.visit(page_url)
    assert page.locator("h1").text_content() == MARKUP
    assert page.locator(".ytitle").text_content() == MARKUP
    assert (tab.errors, tab.requests) == ([], [page_url])


def test_charts_follow_the_colour_scheme(new_tab, page_url):
    page = new_tab().visit(page_url)
    page.locator('.js-line[style*="rgb(189, 52, 85)"]').wait_for(state="attached")
    page.emulate_media(color_scheme="dark")
    page.locator('.js-line[style*="rgb(242, 131, 158)"]').wait_for(state="attached")
    assert page.locator(".js-line").count() == 1


def test_the_web_app_links_the_assets_and_may_replace_templates(tmp_path):
    (tmp_path / "own.html").write_text(PAGE)
    page = environment(tmp_path, assets_url="/assets").get_template("own.html").render(name="", figure=FIGURE)
    assert len(page) < 5000
    assert all(f'"/assets/{name}"' in page for name in ("plotly.min.js", "charts.js", "style.css"))
