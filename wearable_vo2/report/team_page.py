"""A team as a page, with a small chart for each athlete and a link to their report."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from wearable_vo2.analysis import Analysis, TrendDay
from wearable_vo2.facts import Units
from wearable_vo2.model.change import PERIOD_DAYS
from wearable_vo2.report import words
from wearable_vo2.report.html import assets, render
from wearable_vo2.saving import write_atomically
from wearable_vo2.sports import SPORTS
from wearable_vo2.team.members import CHART_SCRIPT, Member
from wearable_vo2.team.overview import SportOverview, Team

_WIDTH, _HEIGHT = 160, 44
_LEAST_SPAN = 0.15  # of the value: never so narrow that noise looks like drama
_LONGEST_NAME = 48  # characters, so that any script fits in the 255 bytes of a file's name


class SmallChart(NamedTuple):
    """SVG paths. Hundreds of these cost nothing to draw, and need no script."""

    band: str
    firm: str
    provisional: str
    description: str
    view_box: str = f"0 0 {_WIDTH} {_HEIGHT}"


def team_html(team: Team) -> str:
    return render("team.html", **team_context(team))


def team_context(team: Team) -> dict[str, object]:
    sports = [sport for athlete in team.athletes for sport in athlete.sports]
    return {
        "team": team,
        "words": words,
        "periods": [period for period in PERIOD_DAYS if any(sport.changes.get(period) for sport in sports)],
        "small_chart": small_chart,
        "weekly": partial(weekly_in_words, units=team.units),
    }


def save_report(folder: Path, member: Member, analysis: Analysis) -> str:
    """Beside the team's one copy of the chart script. Returns its address from a page beside that folder."""
    from wearable_vo2.report.athlete_report import report_html

    script, copy = assets()[CHART_SCRIPT].read_bytes(), folder / CHART_SCRIPT
    if not (copy.is_file() and copy.read_bytes() == script):
        write_atomically(copy, script)
    page = report_html(analysis, name=member.name, chart_script=CHART_SCRIPT)
    write_atomically(folder / report_name(member), page.encode())
    return quote(f"{folder.name}/{report_name(member)}")


def report_name(member: Member) -> str:
    return f"{file_stem(member)}.html"


def file_stem(member: Member) -> str:
    """Safe on every system. The key keeps apart names that differ only in case or in what is left out."""
    letters = re.sub(r"[\W_]+", "-", member.name)[:_LONGEST_NAME].strip("-")
    return f"{letters or 'athlete'}-{member.key[:6]}"


def weekly_in_words(overview: SportOverview, units: Units) -> str:
    if not overview.week.duration_s:
        return "none"
    hours = f"{overview.week.duration_s / 3600:.1f} h"
    distance = words.Display.of(units).distance(overview.week.distance_m, decimals=0)
    return f"{distance}, {hours}" if SPORTS[overview.sport].on_foot else hours


def small_chart(course: Sequence[TrendDay]) -> SmallChart | None:
    known = [(day, day.value, day.margin or 0.0) for day in course if day.value is not None]
    if len(known) < 2:
        return None
    (first, first_value, _), (last, last_value, _) = known[0], known[-1]
    low, high = min(value - margin for _, value, margin in known), max(value + margin for _, value, margin in known)
    span = max(high - low, _LEAST_SPAN * last_value)

    def path(points: Sequence[tuple[TrendDay, float]]) -> str:
        return "M" + " ".join(
            f"{_WIDTH * ((day.date - first.date) / (last.date - first.date)):.1f},"
            f"{_HEIGHT * (0.5 - (value - (low + high) / 2) / span):.1f}"
            for day, value in points
        )

    def stretches(value_of: Callable[[TrendDay], float | None]) -> list[list[tuple[TrendDay, float]]]:
        unbroken = (list(days) for _, days in groupby(course, lambda day: value_of(day) is None))
        return list(filter(None, ([(day, value) for day in days if (value := value_of(day))] for days in unbroken)))

    whole = stretches(lambda day: day.value)
    outlines = (
        [(day, value + side * (day.margin or 0)) for side in (1, -1) for day, value in points[::side]]
        for points in whole
    )
    return SmallChart(
        band="".join(f"{path(outline)}Z" for outline in outlines),
        firm="".join(map(path, stretches(lambda day: day.vo2max))),
        provisional="".join(map(path, whole)),
        description=f"From {first_value:.1f} on {words.day(first.date)} to {last_value:.1f} on {words.day(last.date)}",
    )
