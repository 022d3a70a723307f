"""What each column of a table holds, judged by its title."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from wearable_vo2.errors import InputError
from wearable_vo2.measures import Measure, tidy, word_key
from wearable_vo2.tables.columns import COLUMNS, STAGE_COLUMNS, Column

_NUMBERED_STAGE = re.compile(r"stage(\d{1,2})(\D.*)")


class ColumnTitle(NamedTuple):
    text: str
    column: Column | None = None  # None where the title is unknown
    unit: str = ""  # as its measure spells it; empty where none is stated
    stage: int = 0  # for a table that sets its stages side by side, as stage1_hr, stage2_hr

    @property
    def name(self) -> str:
        return self.column.name if self.column else re.sub(r"\W+", "_", self.text.casefold()).strip("_")

    @property
    def measure(self) -> Measure | None:
        return self.column.measure if self.column else None


@cache
def _known_titles() -> dict[str, tuple[Column, str]]:
    titles: dict[str, tuple[Column, str]] = {}
    for column in COLUMNS.values():
        for key, unit in _units_of(column.measure).items():
            for stem in (word_key(column.name), *column.spellings.split()):
                titles.setdefault(stem + key, (column, unit))
                titles.setdefault(f"{stem}in{key}", (column, unit))
                if key.startswith(("pct", "percent")):  # as in "% body fat"
                    titles.setdefault(key + stem, (column, unit))
    for column in reversed(COLUMNS.values()):
        titles.update(dict.fromkeys(column.spellings.split(), (column, "")))
    for column in COLUMNS.values():
        titles.setdefault(word_key(column.name), (column, ""))
    return titles


def recognise(title: str) -> ColumnTitle:
    text, key = tidy(title), word_key(title)
    if not (numbered := _NUMBERED_STAGE.fullmatch(key)):
        return ColumnTitle(text, *_known_titles().get(key, ()))
    column, unit = _known_titles().get(numbered[2], (None, ""))
    return ColumnTitle(text, column, unit, int(numbered[1])) if column in STAGE_COLUMNS else ColumnTitle(text)


class Titles:
    """Reads titles, with the user's own mapping of `column: title` first. The column may carry a unit: weight_lb.

    `aliases` gives further titles, as keys, that one kind of table may use for a column.
    """

    def __init__(
        self, mapping: Mapping[str, str], aliases: Mapping[str, str] = {}, *, rivals_allowed: bool = True
    ) -> None:
        self._aliases, self._rivals_allowed = aliases, rivals_allowed
        self._mapped = {word_key(title): recognise(name)._replace(text=title) for name, title in mapping.items()}
        if unknown := [name for name in mapping if recognise(name).column is None]:
            message = f"there is no column {unknown[0]!r} to map to; choose from {', '.join(COLUMNS)}"
            raise InputError(message, "no_such_column", "column")

    def likeness(self, cells: Sequence[str]) -> int:
        """How much a row looks like the header."""
        worded = (cell for cell in cells if (key := word_key(cell)) in self._mapped or not key.isdecimal())
        return len({heading.name for heading in map(self._heading, worded) if heading.column})

    def headings(self, titles: Sequence[str]) -> list[ColumnTitle]:
        headings = list(map(self._heading, titles))
        for wanted, heading in self._mapped.items():
            if wanted not in map(word_key, titles):
                raise InputError(f"no column is titled {heading.text!r}", "no_such_column", "column")
        return self._without_rivals(headings)

    def _heading(self, title: str) -> ColumnTitle:
        key = word_key(title)
        if key in self._mapped:
            return self._mapped[key]
        return recognise(self._aliases[key])._replace(text=tidy(title)) if key in self._aliases else recognise(title)

    def _without_rivals(self, headings: list[ColumnTitle]) -> list[ColumnTitle]:
        """Of two titles for one column, a mapped one wins, then the column's own name. Otherwise it is unclear."""
        settled = list(headings)
        for place in {(heading.name, heading.stage) for heading in headings if heading.column}:
            rivals = [at for at, heading in enumerate(headings) if (heading.name, heading.stage) == place]
            mapped = [at for at in rivals if word_key(headings[at].text) in self._mapped]
            winners = mapped or [at for at in rivals if word_key(headings[at].text) == word_key(place[0])] or rivals
            if len(winners if self._rivals_allowed else rivals) > 1:
                first, second = (headings[at].text for at in rivals[:2])
                raise InputError(f"columns {first!r} and {second!r} both give {place[0]}", "rival_columns", "column")
            for at in set(rivals) - set(winners):
                settled[at] = ColumnTitle("")
        return settled


def with_units(headings: Sequence[ColumnTitle], cells: Sequence[str]) -> list[ColumnTitle] | None:
    """The headings with the units that a row under them gives, or None if that row is not one of units."""
    stated = {
        at: unit
        for at, (heading, cell) in enumerate(zip(headings, cells, strict=False))
        if heading.measure and (unit := word_key(cell))
    }
    fitting = {at: heading for at, unit in stated.items() if (heading := _with_unit(headings[at], unit))}
    unfitting = [at for at in stated if at not in fitting]
    if not fitting or any(stated[at][0].isdigit() for at in unfitting):
        return None
    for at in unfitting:
        if not headings[at].unit:
            raise InputError(f"the unit {cells[at]!r} of column {headings[at].text!r} is not one that can be read")
    return [fitting.get(at, heading) for at, heading in enumerate(headings)]


def _with_unit(heading: ColumnTitle, key: str) -> ColumnTitle | None:
    """A unit may make it another column, as L/min does VO2max."""
    if (renamed := recognise(heading.text + key)).column:
        return renamed
    unit = _units_of(heading.measure).get(key)
    return None if unit is None else heading._replace(unit=unit)


def _units_of(measure: Measure | None) -> dict[str, str]:
    """Each spelling of a unit, by its key."""
    spellings = (measure.unit, *measure.other_units) if measure else ()
    return {word_key(spelling): spelling for spelling in reversed(spellings)}
