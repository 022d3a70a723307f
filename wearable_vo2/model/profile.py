"""Which values to use: options win over the saved profile, which wins over plausible values in the files."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from wearable_vo2.athlete import DAYS_PER_YEAR, History, Profile
from wearable_vo2.facts import Facts, Origin, Sex
from wearable_vo2.measures import AGE, Measure, check_heart_rate_limits
from wearable_vo2.method import Method
from wearable_vo2.model.hr_max import Readings, infer_hr_max
from wearable_vo2.profile_values import FACT_MEASURES

_ALWAYS = date.min.toordinal()


class Statements(NamedTuple):
    """All that is said about the athlete, by whom."""

    options: Facts
    saved: Sequence[Facts]  # in the order in which they were saved
    files: Sequence[Facts]


class _Saved(NamedTuple):
    """One value of one quantity, with the marks of the Facts that hold it."""

    day: int
    value: float
    is_latest: bool
    reaches_back: bool


class _Calendar(NamedTuple):
    """Day ordinals."""

    first: int  # of the first workout
    today: int  # of the last
    results: Sequence[int]  # of the workouts up to the latest result
    until: int  # what was saved later does not exist

    def results_by(self, day: int) -> int:
        return bisect_right(self.results, day)


def resolve_profile(
    said: Statements,
    peak_hrs_bpm: Readings,
    days: Sequence[date],
    method: Method,
    until: date | None = None,
    latest: date | None = None,
) -> Profile:
    """`days` are those of the workouts, in order; there is at least one.

    What was saved after `until` does not exist, except an age, which tells the year of birth. `latest` is the day of
    the latest result, if that is not the last of the days.
    """
    ordinals = [day.toordinal() for day in days]
    today, rules = ordinals[-1], method.body
    result_days = ordinals[: bisect_right(days, latest)] if latest else ordinals
    calendar = _Calendar(ordinals[0], today, result_days, (until or date.max).toordinal())
    sex, sex_origin = _sex(said)
    age = _age(said, today)

    def in_files(name: str) -> Readings:
        """An export's undated value is that of the day it was made, which may lie after `until`."""
        dated = until and readings([fact for fact in said.files if fact.day], name, FACT_MEASURES[name], today)
        return dated or readings(said.files, name, FACT_MEASURES[name], today)

    inferred_hr_max = infer_hr_max(in_files("hr_max_bpm"), peak_hrs_bpm, age, today, method)
    hr_max = _stated(said, "hr_max_bpm", calendar, inferred_hr_max) or inferred_hr_max
    weights = _smoothed(in_files("weight_kg"), rules.weight_smoothing_days)
    hr_rests = _smoothed(in_files("hr_rest_bpm"), rules.hr_rest_smoothing_days)
    assumed_hr_rest = History((today,), (method.level.assumed.hr_rest_bpm,), Origin.ASSUMED)
    hr_rest = _stated(said, "hr_rest_bpm", calendar, hr_rests)
    long_run_hr_rest = _stated(said, "hr_rest_bpm", calendar, hr_rests, long_run=True) or assumed_hr_rest
    reserve_hr_rest_bpm = _middle_one(long_run_hr_rest.over(ordinals).tolist())
    check_heart_rate_limits(reserve_hr_rest_bpm, min(hr_max.values))
    return Profile(
        sex=sex,
        sex_origin=sex_origin,
        age_years=age,
        weight_kg=_stated(said, "weight_kg", calendar, weights),
        height_cm=_stated(said, "height_cm", calendar, None) or _constant(in_files("height_cm")),
        hr_max_bpm=hr_max,
        hr_rest_bpm=hr_rest if hr_rest and hr_rest.known_from <= today else assumed_hr_rest,
        reserve_hr_rest_bpm=reserve_hr_rest_bpm,
        long_run_weight_kg=_stated(said, "weight_kg", calendar, weights, long_run=True),
    )


def readings(facts: Sequence[Facts], name: str, measure: Measure, today: int) -> Readings:
    """The possible values of one quantity, by day. An undated one is taken as today's."""
    dated = ((fact.day, value) for fact in facts if (value := getattr(fact, name)))
    return sorted({(day.toordinal() if day else today, value) for day, value in dated if measure.is_possible(value)})


def _by_rank(said: Statements) -> list[tuple[Origin, Sequence[Facts]]]:
    return [(Origin.OPTION, [said.options]), (Origin.SAVED, said.saved), (Origin.FILES, said.files)]


def _sex(said: Statements) -> tuple[Sex | None, Origin | None]:
    """The commonest."""
    for origin, facts in _by_rank(said):
        if sexes := [fact.sex for fact in facts if fact.sex]:
            return max(sorted(set(sexes)), key=sexes.count), origin
    return None, None


def _age(said: Statements, today: int) -> History | None:
    """By the middle one of the birth dates given, or else of the ages."""
    for origin, facts in _by_rank(said):
        by_birth = [(today - fact.birth_date.toordinal()) / DAYS_PER_YEAR for fact in facts if fact.birth_date]
        ages = list(filter(AGE.is_possible, by_birth))
        ages = ages or [age + (today - day) / DAYS_PER_YEAR for day, age in readings(facts, "age_years", AGE, today)]
        if ages:
            return History((today,), (_middle_one(ages),), origin, change_per_year=1)
    return None


def _stated(
    said: Statements, name: str, calendar: _Calendar, fallback: History | None, *, long_run: bool = False
) -> History | None:
    """The athlete's own word, over the `fallback`. The long run leaves out dated values, lest they reach back."""
    if value := getattr(said.options, name):
        return History((calendar.today,), (value,), Origin.OPTION)
    saved = [
        _Saved((fact.day or date.min).toordinal(), value, bool(fact.is_latest), bool(fact.reaches_back))
        for fact in said.saved
        if (value := getattr(fact, name))
    ]
    before = fallback or _first_answer(saved, calendar)
    saved = [each for each in saved if each.day <= calendar.until]
    if long_run:
        timeless = [each for each in saved if each.is_latest or each.day <= calendar.first]
        saved = timeless or (saved[:1] if name == "weight_kg" and not fallback else [])  # a ride needs some weight
    return _history(saved, calendar, before)


def _start(saved: _Saved, calendar: _Calendar) -> int:
    """A value with no date holds from the last result before it was saved."""
    results = calendar.results_by(saved.day) if saved.is_latest else 0
    return calendar.results[results - 1] if results else saved.day


def _first_answer(saved: Sequence[_Saved], calendar: _Calendar) -> History | None:
    """A first value with no date holds for the whole past. Another that follows before any new result corrects it."""
    if not saved or not (saved[0].is_latest or saved[0].reaches_back):
        return None
    answer = saved[0]
    for later in saved[1:]:
        is_prompt = calendar.results_by(later.day) == calendar.results_by(answer.day)
        if not (answer.is_latest and later.is_latest and is_prompt):
            break
        answer = later
    return History((_ALWAYS,), (answer.value,), Origin.SAVED)


def _history(saved: Sequence[_Saved], calendar: _Calendar, before: History | None) -> History | None:
    """Each saved value from its start, a later word over an earlier one, and what held `before` them until then."""
    by_day: dict[int, float] = {}
    for each in saved:
        by_day[_start(each, calendar)] = by_day[each.day] = each.value
    if not by_day or (before and min(by_day) > calendar.today):
        return before
    first, known_from = min(by_day), 0
    taken_over = None
    if first != _ALWAYS and before:
        earlier = [day for day in before.ordinals if day < first] or [first - 1]
        by_day |= zip(earlier, before.over(earlier).tolist(), strict=True)
        taken_over = None if before.origin.is_stated else (first, before.origin)
    elif first != _ALWAYS:  # the one that was saved first stands in, so that no later one reaches back
        by_day[_ALWAYS], known_from = saved[0].value, first
    ordinals, values = zip(*sorted(by_day.items()), strict=True)
    return History(ordinals, values, Origin.SAVED, known_from=known_from, taken_over=taken_over)


def _smoothed(dated: Readings, window_days: int) -> History | None:
    """Each day's value is the middle one of the readings in the days up to it."""
    if not dated:
        return None
    values = [value for _, value in dated]
    by_day = {}
    for position, (day, _) in enumerate(dated):
        recent = sorted(values[bisect_left(dated, (day - window_days + 1, 0.0)) : position + 1])
        by_day[day] = (recent[len(recent) // 2] + recent[(len(recent) - 1) // 2]) / 2
    return History(tuple(by_day), tuple(by_day.values()), Origin.FILES)


def _constant(dated: Readings) -> History | None:
    if not dated:
        return None
    days, values = zip(*dated, strict=True)
    return History(days[-1:], (_middle_one(values),), Origin.FILES)


def _middle_one(values: Sequence[float]) -> float:
    """Unlike a median, always a value that was really given."""
    return sorted(values)[len(values) // 2]
