"""The trend for a person at a terminal: the latest value first, then the chart, then what it rests on."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import cycle
from typing import TextIO

from rich.text import Text

from wearable_vo2.analysis import Analysis
from wearable_vo2.insights.data_quality import best_advice, tally
from wearable_vo2.insights.headline import Headline, headlines
from wearable_vo2.report import headline_words as say
from wearable_vo2.report import words
from wearable_vo2.report.change_words import reasons_for_change
from wearable_vo2.report.results import origin_in_words, profile_lines, value_in_words
from wearable_vo2.report.terminal import console, indented, line_width
from wearable_vo2.report.terminal_chart import trend_chart
from wearable_vo2.sports import SPORTS

_COLOURS = dict(zip(SPORTS, cycle(("cyan", "magenta", "blue"))))
_NARROWEST_CHART, _WIDEST_CHART = 30, 100


def print_trend(analysis: Analysis, out: TextIO) -> None:
    screen, width = console(out), line_width(out)
    found = {headline.day.sport: headline for headline in headlines(analysis)}
    leading = [headline for headline in found.values() if not headline.defers_to]
    blocks: list[Iterable[Text]] = [_result(headline, analysis, width, screen.width) for headline in leading]
    for sport in analysis.trends:
        if sport not in found:
            title = Text.assemble(_title(sport), "no estimate yet")
            blocks.append([title, indented(say.why_no_value(analysis, sport), width)])
        elif found[sport].defers_to:
            blocks.append([Text(sport.capitalize(), "bold"), indented(say.second_opinion(found[sport]), width)])
    if not blocks:
        blocks.append([Text(f"No {words.any_sport()} among these workouts.")])
    for block in (*blocks, _advice(analysis, width), _profile(analysis)):
        screen.print(*block, "", sep="\n", soft_wrap=True)
    screen.print("Next: `sessions` for each workout, `report` for charts, --format csv for data.", style="dim")


def _title(sport: str) -> tuple[str, str]:
    return f"{sport.capitalize()} VO2max  ", "bold"


def _result(headline: Headline, analysis: Analysis, width: int, columns: int) -> Iterator[Text]:
    day, trend = headline.day, analysis.trends[headline.day.sport]
    colour = _COLOURS[day.sport]
    mark = ("" if day.vo2max else " (provisional)", "yellow")
    yield Text.assemble(
        _title(day.sport), (f"{day.value:.1f}", f"bold {colour}"), f" ml/kg/min on {headline.made_on}", mark
    )
    if headline.newer:
        yield indented(say.newer_sessions(headline), width, "yellow" if headline.newer.disagree else "")
    elif days := headline.stale_days(analysis, date.today()):
        yield indented(f"That was {words.time_span(days)} ago, and your fitness may have changed since.", width)
    yield indented(f"A lab test would give {day.low:.0f} to {day.high:.0f}, 9 times in 10.", width)
    if headline.lab_tests:
        yield indented(say.calibration(headline), width)
    for period, change in headline.changes.items():
        if change:
            verdict = f"Over {period}: {words.difference(change.difference)}, {say.verdict(change)}"
            style = "green" if change.difference > 0 else "yellow"
            yield indented(f"{verdict} (±{change.noise:.1f}).", width, style if change.is_real else "")
    yield from (indented(text, width) for text in reasons_for_change(headline, analysis))
    yield from (indented(text, width, "dim") for text in _evidence(headline, analysis))
    if sum(each.value is not None for each in trend) > 1 and columns >= _NARROWEST_CHART:
        yield from (Text(), trend_chart(trend, min(columns, _WIDEST_CHART), colour))


def _evidence(headline: Headline, analysis: Analysis) -> Iterator[str]:
    day = headline.day
    own = tally(analysis.whole.sessions_of(day.sport))
    if not any(headline.changes.values()):  # each of which gives its own
        yield f"The trend's own noise is ±{day.margin:.1f}."
    yield say.basis(headline, analysis)
    yield f"In all, {own.counted:,} of {words.count(own.workouts, words.noun(day.sport))} counted."
    if own.rejected:
        _, number = own.rejected[0]
        yield f"Commonest reason not to ({number:,}): {own.usual_reason}."


def _advice(analysis: Analysis, width: int) -> Iterator[Text]:
    advice = best_advice(analysis)
    yield Text("What would help most", "bold")
    yield from (indented(text, width) for text in (f"{advice.title}. {advice.why}", advice.command) if text)


def _profile(analysis: Analysis) -> Iterator[Text]:
    yield Text("Profile used", "bold")
    lines = profile_lines(analysis)
    width = max(len(line.label) for line in lines)
    for line in lines:
        value = f"  {line.label:{width}}  {value_in_words(line, analysis):10}  "
        yield Text.assemble(value, (origin_in_words(line), "dim"))
