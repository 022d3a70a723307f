"""What is saved about the athlete, the values in use and what is left out, as `profile` and `exclude` list them."""

from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from wearable_vo2.facts import Origin
from wearable_vo2.home.profile_listing import decision_in_words, decisions, saved_lines
from wearable_vo2.profile_values import FACTS
from wearable_vo2.report.cells import Row, printable
from wearable_vo2.report.tabular import Format, write_rows
from wearable_vo2.settings import Decision, ExcludedDays, Settings, leaves_out

if TYPE_CHECKING:
    from wearable_vo2.analysis import Analysis

_PROFILE_COLUMNS = ("status", "name", "date", "value", "unit", "text", "origin")
_EXCLUSION_COLUMNS = ("status", "first", "last", "start", "note")


def write_profile(
    settings: Settings, file: Path, analysis: "Analysis | None", output_format: Format, out: TextIO
) -> None:
    lines = saved_lines(settings, analysis.settings.units if analysis else None)
    in_use = _values_in_use(analysis) if analysis else {}
    if output_format != "table":
        saved = [("saved", line.key, line.day, line.value, line.unit, line.text, str(Origin.SAVED)) for line in lines]
        write_rows(_PROFILE_COLUMNS, [*saved, *in_use.values()], output_format, out)
        return
    if lines:
        write_rows(("saved", "", ""), [(line.label, line.text, line.when) for line in lines], "table", out)
        out.write(f"You can also edit {printable(str(file))}\n")
    elif analysis and not analysis.missing:
        out.write("Nothing is saved about you yet. To correct a value below, save it, as in `profile --hr-max 188`.\n")
    else:
        out.write("Nothing is saved about you yet. Start with:\n  wearable-vo2 profile --sex SEX --birth-date DATE\n")
    if decisions(settings):
        out.write("`wearable-vo2 exclude` lists the days and workouts that you have left out.\n")
    if analysis:
        out.write("\n")
        rows = [(label, text, origin) for label, (*_, text, origin) in in_use.items()]
        write_rows((f"in use on {analysis.last_day}", "", "origin"), rows, "table", out)


def write_exclusions(settings: Settings, output_format: Format, out: TextIO) -> None:
    entries = decisions(settings)
    if output_format != "table":
        write_rows(_EXCLUSION_COLUMNS, map(_exclusion_row, entries), output_format, out)
    elif entries:
        rows = [(_status(entry), decision_in_words(entry._replace(note="")), entry.note) for entry in entries]
        write_rows(("status", "what", "note"), rows, output_format, out)
    else:
        out.write("Nothing is excluded.\n")


def _values_in_use(analysis: "Analysis") -> dict[str, Row]:
    """By label."""
    # This brings numpy, which a profile with no workouts never needs.
    from wearable_vo2.report.results import origin_in_words, profile_lines, value_in_words

    rows: dict[str, Row] = {}
    for line in profile_lines(analysis):
        text, origin = value_in_words(line, analysis), origin_in_words(line)
        rows[line.label] = ("in use", FACTS[line.name].key, analysis.last_day, line.value, line.unit, text, origin)
    return rows


def _status(entry: Decision) -> str:
    return "excluded" if leaves_out(entry) else "included"


def _exclusion_row(entry: Decision) -> Row:
    if isinstance(entry, ExcludedDays):
        return (_status(entry), entry.first, entry.last, None, entry.note)
    return (_status(entry), entry.start.date(), entry.start.date(), entry.start, entry.note)
