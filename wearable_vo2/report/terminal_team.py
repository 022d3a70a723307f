"""A team in the terminal: a line for each athlete and sport, and then what would help whom."""

from collections.abc import Iterator
from typing import TextIO

from wearable_vo2.model.change import PERIOD_DAYS, Change
from wearable_vo2.report import words
from wearable_vo2.report.cells import Row, printable
from wearable_vo2.report.team_page import weekly_in_words
from wearable_vo2.report.terminal import line_width, print_table, wrapped
from wearable_vo2.team.overview import Overview, Team


def print_team(team: Team, out: TextIO) -> None:
    rows = [row for athlete in team.athletes for row in _rows(team, athlete)]
    print_table(("athlete", "sport", "VO2max", *PERIOD_DAYS, "a week", "days off"), rows, out)
    helped: dict[str, list[str]] = {}
    for athlete in team.athletes:
        if athlete.advice:
            helped.setdefault(athlete.advice.title, []).append(printable(athlete.member.name))
    out.write(f"\nOn {words.day(team.day)}, in ml/kg/min. ~ is provisional, and * a change that is more than noise.\n")
    if helped:
        out.write("\nWhat would help most\n")
    for advice, names in helped.items():
        line = f"{advice}: {', '.join(names)}"
        out.write(f"  {wrapped(line, 2, line_width(out))}\n")


def _rows(team: Team, athlete: Overview) -> Iterator[Row]:
    name, last = athlete.member.name, athlete.last_workout
    ago = last and (team.day - last).days
    if not athlete.sports:
        yield (name, "", "none", *[""] * len(PERIOD_DAYS), "", ago)
    for sport in athlete.main_sports:
        day = sport.latest
        value = f"{'~' * (day.vo2max is None)}{day.value:.1f} ±{day.margin:.1f}" if day else "none"
        changes = (_change(sport.changes.get(period)) for period in PERIOD_DAYS)
        is_older = day and last and (last - day.date).days > min(PERIOD_DAYS.values())
        dated = f"{value} in {day.date:%b %Y}" if day and is_older else value
        newer = f" (newer: {sport.newer.vo2max:.0f})" if sport.newer and sport.newer.disagree else ""
        yield (name, sport.sport, dated + newer, *changes, weekly_in_words(sport, team.units), ago)


def _change(change: Change | None) -> str:
    return f"{change.difference:+.1f}{'*' * change.is_real}" if change else ""
