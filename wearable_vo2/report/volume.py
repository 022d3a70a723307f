"""Training beside the trend: the weekly bars, and the sentence on what coincides with a change."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from wearable_vo2.analysis import Analysis
from wearable_vo2.insights.volume import Diary, Week, weekly_volume
from wearable_vo2.measures import measure_in_words
from wearable_vo2.model.change import Change
from wearable_vo2.report import words
from wearable_vo2.sports import SPORTS, Sport

_LARGE_VOLUME_RATIO = 4 / 3
_LEAST_VOLUME_CHANGE_S = 30 * 60  # a week
_SHORTEST_BREAK_DAYS = 14  # after which VO2max has measurably fallen (Coyle et al. 1984)
_LARGE_WEIGHT_CHANGE = 0.03
_DAY_MS = 86_400_000


def volume_trace(analysis: Analysis, sport: str, display: words.Display) -> dict[str, Any]:
    """A bar for each week, as high as its distance on foot, and otherwise as its hours."""
    weeks, on_foot = weekly_volume(analysis, sport), SPORTS[sport].on_foot
    weeks = [week for week in weeks if week.duration_s]
    return {
        "type": "bar",
        "x": [week.start for week in weeks],
        "y": [round(week.distance_m / display.length_m if on_foot else week.duration_s / 3600, 1) for week in weeks],
        "offset": 0,
        "width": 6 * _DAY_MS,
        "hovertext": [
            f"{display.distance(week.distance_m, 0)} in {words.duration(week.duration_s)}\n"
            f"Week of {words.day(week.start)}"
            for week in weeks
        ],
        "hovertemplate": "%{hovertext}<extra></extra>",
        "marker": {"color": "var(--accent)", "opacity": 0.35},
    }


def volume_unit(sport: str, display: words.Display) -> str:
    return display.length_unit if SPORTS[sport].on_foot else "h"


def why_changed(analysis: Analysis, sport: str, change: Change | None, display: words.Display) -> str:
    """One sentence on what else changed between the two values; empty if nothing did, or the change is noise."""
    latest = analysis.latest(sport)
    if not (latest and change and change.is_real):
        return ""
    first, last, diary = change.since.date, latest.date, Diary.of(analysis, sport)
    window_days = analysis.method.window_days
    clauses = [
        *_training(diary, SPORTS[sport], first, last, window_days, display),
        *_breaks(diary, SPORTS[sport], change, last, window_days),
        *_weight(analysis, first, last),
        *_sensors(analysis, sport, first, last),
    ]
    if not clauses:
        return ""
    return f"Since {words.day(first)}, {words.listed(clauses)}; that coincides, but does not prove the cause."


def _training(diary: Diary, sport: Sport, first: date, last: date, days: int, display: words.Display) -> Iterator[str]:
    """In the windows that the two values rest on."""
    before, after = (diary.mean_week(day, days) for day in (first, last))
    old, new = (_amount(week, sport, display) for week in (before, after))
    is_large = max(old, new) >= _LARGE_VOLUME_RATIO * min(old, new) and old != new
    if is_large and abs(after.duration_s - before.duration_s) >= _LEAST_VOLUME_CHANGE_S:
        unit = display.length_unit if sport.on_foot else "hours"
        yield f"your {sport.name} {_moved(old, new)} from {old:g} to {new:g} {unit} a week"


def _amount(week: Week, sport: Sport, display: words.Display) -> float:
    return round(week.distance_m / display.length_m) if sport.on_foot else round(week.duration_s / 3600, 1)


def _breaks(diary: Diary, sport: Sport, change: Change, last: date, days: int) -> Iterator[str]:
    """One that the lower of the two values may still show."""
    if change.difference > 0:
        verb, longest = "built up again after", diary.longest_break(change.since.date, days)
    else:
        verb, longest = "went", diary.longest_break(last, min(2 * days, (last - change.since.date).days))
    if longest and longest.days >= _SHORTEST_BREAK_DAYS:
        span = words.time_span(longest.days)
        yield f"you {verb} {span} without a {sport.noun} (to {words.day(longest.until - timedelta(1))})"


def _weight(analysis: Analysis, first: date, last: date) -> Iterator[str]:
    if weight_kg := analysis.profile.weight_kg:
        old, new = weight_kg.on(first), weight_kg.on(last)
        if abs(new / old - 1) >= _LARGE_WEIGHT_CHANGE:
            old_words, new_words = (measure_in_words(kg, "kg", analysis.settings.units) for kg in (old, new))
            yield f"your weight {_moved(old, new)} from {old_words} to {new_words}"


def _sensors(analysis: Analysis, sport: str, first: date, last: date) -> Iterator[str]:
    changes = [change for change in analysis.sensor_changes if change.sport == sport and first < change.day <= last]
    if changes:
        yield f"you recorded with {changes[-1].words} from {words.day(changes[-1].day)}"


def _moved(old: float, new: float) -> str:
    return "rose" if new > old else "fell"
