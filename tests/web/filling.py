"""Filling in a page's forms, and reading its answers, with no browser."""

from lxml import html


def form_of(answer, action):
    return html.fromstring(answer.text).xpath("//form[@action=$action]", action=action)[0]


def submit(client, page, action, **typed):
    """Send a form as a browser would, with every field that it shows."""
    page = client.get(page) if isinstance(page, str) else page
    return client.post(action, data=dict(form_of(page, action).form_values()) | typed)


def problems(answer):
    """By the name of the field that each describes."""
    page = html.fromstring(answer.text)
    invalid = page.xpath("//*[@aria-invalid='true']")
    return {field.name: page.get_element_by_id(field.get("aria-describedby").split()[0]).text for field in invalid}


def headline(answer):
    return html.fromstring(answer.text).xpath("string(//p[@class='value']/strong)")
