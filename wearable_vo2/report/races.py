"""Race times, training zones and records: as rows for programs, and in words for the page and the terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TextIO

from wearable_vo2.analysis import Analysis
from wearable_vo2.insights.races import DISTANCES_M, TRAINING_WEEKS, Basis, RaceForm, RaceTime, Zone, race_form
from wearable_vo2.insights.records import BestEffort, Bests, all_bests
from wearable_vo2.measures import M_PER_MILE
from wearable_vo2.report import words
from wearable_vo2.report.cells import Row
from wearable_vo2.sports import SPORTS

RACE_COLUMNS = (
    *("distance_m", "time_s", "fastest_s", "slowest_s", "basis"),
    *("basis_date", "basis_distance_m", "basis_time_s"),
)
ZONE_COLUMNS = ("zone", "slowest_mps", "fastest_mps", "lowest_bpm", "highest_bpm")
BEST_COLUMNS = (
    *("sport", "season", "effort", "distance_m", "time_s", "speed_mps", "power_w"),
    *("reserve_m", "reserve_j", "date", "file"),
)
BESTS_NOTE = "Pauses count as time. Descents, treadmills and GPS jumps set no record."

_NAMES = {M_PER_MILE: "Mile", 21097.5: "Half marathon", 42195.0: "Marathon"}
_BETWEEN_CLASSICS = (3000, 8000, 15000, 30000, 120, 180, 1800)  # distances and durations that only programs get
_MOST_SEASONS = 6
_NOTABLE_SLOWING = 0.01


class TextTable(NamedTuple):
    columns: list[str]
    rows: list[list[str]]


class Forecast(NamedTuple):
    times: TextTable
    basis: str
    training: str  # empty if no distance asks for more
    wants_a_race: bool
    zones: TextTable


def race_rows(times: Iterable[RaceTime]) -> Iterator[Row]:
    for time in times:
        race = time.rests_on
        basis = (race.day, round(race.distance_m), round(race.time_s)) if race else (None, None, None)
        times_s = (round(time.time_s), round(time.fastest_s), round(time.slowest_s))
        yield (time.distance_m, *times_s, time.basis.value, *basis)


def zone_rows(zones: Iterable[Zone]) -> Iterator[Row]:
    for name, slowest_mps, fastest_mps, *pulses_bpm in zones:
        yield (name.lower(), round(slowest_mps, 3), round(fastest_mps, 3), *pulses_bpm)


def best_rows(by_sport: Mapping[str, Bests]) -> Iterator[Row]:
    """The season of the all-time records is "all"."""
    for sport, bests in by_sport.items():
        by_power = SPORTS[sport].by_power
        for season, records, critical in [("all", bests.records, None), *bests.seasons]:
            for record in records.values():
                effort = (_effort_name(record).lower(), record.distance_m, round(record.time_s))
                work = _work_cells(record.work, by_power)
                yield (sport, season, *effort, *work, None, None, record.day, words.file_name(record.session))
            if critical:
                reserve = (None, round(critical.reserve)) if by_power else (round(critical.reserve), None)
                work = _work_cells(critical.work, by_power)
                yield (sport, season, "critical", None, None, *work, *reserve, None, None)


def _work_cells(work: float, by_power: bool) -> Row:
    """Its speed_mps and power_w."""
    return (None, round(work, 1)) if by_power else (round(work, 3), None)


def races_context(analysis: Analysis) -> dict[str, object]:
    """The values for `races.html` and `bests.html`."""
    display, form = words.Display.of(analysis.settings.units), race_form(analysis)
    return {
        "forecast": form and forecast(form, [form.over(distance_m) for distance_m in DISTANCES_M], display),
        "bests": {sport: bests_table(found, sport, display) for sport, found in all_bests(analysis).items()},
        "bests_note": BESTS_NOTE,
    }


def forecast(form: RaceForm, times: Sequence[RaceTime], display: words.Display) -> Forecast:
    rows = [
        [
            _distance_name(time.distance_m, display),
            words.race_time(time.time_s),
            f"{words.race_time(time.fastest_s)} to {words.race_time(time.slowest_s)}",
            display.pace(time.distance_m / time.time_s),
        ]
        for time in times
    ]
    return Forecast(
        TextTable(["Race", "Time", "8 times in 10", "Pace"], rows),
        f"For a flat course in mild weather, as of {words.day(form.day)}. {_basis(times, display)}",
        _training(form, max(times, key=lambda time: time.slowing), display),
        all(time.basis is not Basis.RACE for time in times),
        _zones_table(form.zones(), display),
    )


def bests_table(bests: Bests, sport: str, display: words.Display) -> TextTable:
    """A row for each record, and a column for each of the latest seasons, newest first."""
    by_season = bests.seasons[::-1][:_MOST_SEASONS] if len(bests.seasons) > 1 else []
    rows = [
        [
            *(_effort_name(record), _result(record), words.day(record.day)),
            *(_result(season.records.get(length)) for season in by_season),
        ]
        for length, record in bests.records.items()
        if length not in _BETWEEN_CLASSICS
    ]
    if criticals := [(season.critical, season.name) for season in bests.seasons if season.critical]:
        best, season_name = max(criticals)
        cells = [display.work(sport, season.critical.work) if season.critical else "" for season in by_season]
        rows.append([f"Critical {SPORTS[sport].work_noun}", display.work(sport, best.work), season_name, *cells])
    return TextTable([sport.capitalize(), "Best", "When", *(season.name for season in by_season)], rows)


def print_parts(parts: Iterable[TextTable | str], out: TextIO) -> None:
    """Tables and paragraphs, with a blank line between them."""
    from wearable_vo2.report.terminal import line_width, print_table, wrapped  # rich is slow to import

    for place, part in enumerate(filter(None, parts)):
        if place:
            out.write("\n")
        if isinstance(part, TextTable):
            print_table(part.columns, part.rows, out)
        else:
            out.write(wrapped(part, 0, line_width(out)) + "\n")


def _basis(times: Sequence[RaceTime], display: words.Display) -> str:
    clauses = []
    for basis, race in dict.fromkeys((time.basis, time.rests_on) for time in times):
        if race:
            what = "race" if basis is Basis.RACE else "best effort"
            length = _distance_name(race.distance_m, display).lower()
            clauses.append(f"your {what} of {words.day(race.day)} ({length} in {words.clock(race.time_s)})")
        else:
            clauses.append("what is typical for your VO2max")
    text = f"It rests on {words.listed(clauses)}."
    if any(time.basis in (Basis.TREND, Basis.EASY_RUNS) for time in times):
        return f"{text} No run of the last year shows a hard effort, so it is a rough guide."
    return text


def _training(form: RaceForm, longest: RaceTime, display: words.Display) -> str:
    if longest.slowing < _NOTABLE_SLOWING:
        return ""
    if not form.training.longest_m:
        return "With no runs on record, the long races' times allow for little training."
    race = _distance_name(longest.distance_m, display).lower()
    weekly, at_once = (display.distance(distance_m, 0) for distance_m in form.training)
    return (
        f"In the {TRAINING_WEEKS} weeks to your last run you did {weekly} a week and at most {at_once} at once. "
        f"Long races ask for more, so the {race} time allows {longest.slowing:.0%} for fading."
    )


def _zones_table(zones: Sequence[Zone], display: words.Display) -> TextTable:
    rows = []
    for zone in zones:
        paces = f"{words.clock(display.length_m / zone.slowest_mps)} to {display.pace(zone.fastest_mps)}"
        pulses = [f"{zone.lowest_bpm} to {zone.highest_bpm} bpm"] if zone.lowest_bpm else []
        rows.append([zone.name, paces, *pulses])
    return TextTable(["Training", "Pace", "Heart rate"][: len(rows[0])], rows)


def _distance_name(distance_m: float, display: words.Display) -> str:
    """Races of whole kilometres are called that everywhere."""
    if name := _NAMES.get(distance_m):
        return name
    if abs(distance_m - round(distance_m, -3)) < 0.5:
        return f"{distance_m / 1000:.0f} km"
    return f"{round(distance_m / display.length_m, 2):g} {display.length_unit}"


def _effort_name(record: BestEffort) -> str:
    if record.distance_m:
        return _NAMES.get(record.distance_m, f"{record.distance_m / 1000:.0f} km")
    return f"{record.time_s / 60:.0f} min"


def _result(record: BestEffort | None) -> str:
    if record is None:
        return ""
    return words.clock(record.time_s) if record.distance_m else f"{record.work:.0f} W"
