"""What coincides with a real change of the trend, in sentences."""

from collections.abc import Iterator
from datetime import date, timedelta

from wearable_vo2.analysis import Analysis, Change, SensorChange, TrendDay
from wearable_vo2.insights.headline import Headline
from wearable_vo2.insights.volume import Diary
from wearable_vo2.measures import measure_in_words
from wearable_vo2.report import words
from wearable_vo2.sports import SPORTS, Sport

_LARGE_VOLUME_RATIO = 4 / 3
_LEAST_VOLUME_CHANGE_S = 30 * 60  # a week
_SHORTEST_BREAK_DAYS = 14  # after which VO2max has measurably fallen (Coyle et al. 1984)
_LARGE_WEIGHT_CHANGE = 0.03


def reasons_for_change(headline: Headline, analysis: Analysis) -> Iterator[str]:
    """What coincides with the shortest real change that anything does, and what a sensor or the weather could do."""
    named_sensor = None
    for change in headline.changes.values():
        if change and (why := why_changed(analysis.whole, headline.day, change)):
            yield why
            named_sensor = _spanned_sensor(analysis.whole, change.since.date, headline.day)
            break
    if headline.sensor_change and headline.sensor_change != named_sensor:
        yield words.sensor_change(headline.sensor_change)
    if change := headline.may_be_weather:
        way, cause = ("fall", "heat") if change.difference < 0 else ("rise", "cooler weather")
        since = words.day(change.since.date)
        yield f"Part of the {way} since {since} may be {cause}: the workouts compared lack the temperature."


def why_changed(analysis: Analysis, latest: TrendDay, change: Change) -> str:
    """What else changed between the two values; empty if nothing did, or the change is noise."""
    if not change.is_real:
        return ""
    first, last = change.since.date, latest.date
    sport, diary = SPORTS[latest.sport], Diary.of(analysis, latest.sport)
    clauses = [
        *_training(analysis, diary, sport, first, last),
        *_breaks(diary, sport, change, last, analysis.method.window_days),
        *_weight(analysis, first, last),
    ]
    if sensor := _spanned_sensor(analysis, first, latest):
        clauses.append(f"you recorded with {sensor.words} from {words.day(sensor.day)}")
    if not clauses:
        return ""
    said = f"Since {words.day(first)}, {words.listed(clauses)}; that coincides, but does not prove the cause."
    return f"{said} The change of sensor {words.sensor_offset(sensor)}." if sensor else said


def _training(analysis: Analysis, diary: Diary, sport: Sport, first: date, last: date) -> Iterator[str]:
    """In the windows that the two values rest on."""
    display = words.Display.of(analysis.settings.units)
    before, after = (diary.mean_week(day, analysis.method.window_days) for day in (first, last))
    if sport.on_foot:
        old, new = (round(week.distance_m / display.length_m, 0) for week in (before, after))
    else:
        old, new = (round(week.duration_s / 3600, 1) for week in (before, after))
    is_large = max(old, new) >= _LARGE_VOLUME_RATIO * min(old, new) and old != new
    if is_large and abs(after.duration_s - before.duration_s) >= _LEAST_VOLUME_CHANGE_S:
        unit = display.length_unit if sport.on_foot else "hours"
        yield f"your {sport.name} {_moved(old, new)} from {old:g} to {new:g} {unit} a week"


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


def _spanned_sensor(analysis: Analysis, first: date, latest: TrendDay) -> SensorChange | None:
    """The last that came into use between the two values."""
    spanned = [
        each for each in analysis.sensor_changes if each.sport == latest.sport and first < each.day <= latest.date
    ]
    return spanned[-1] if spanned else None


def _moved(old: float, new: float) -> str:
    return "rose" if new > old else "fell"
