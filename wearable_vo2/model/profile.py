"""Which values to use: options win over the saved profile, which wins over plausible values in the files."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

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
    sex, sex_origin = _sex(said)
    age = _age(said, today)

    def in_files(name: str) -> Readings:
        """An export's undated value is that of the day it was made, which may lie after `until`."""
        dated = until and readings([fact for fact in said.files if fact.day], name, FACT_MEASURES[name], today)
        return dated or readings(said.files, name, FACT_MEASURES[name], today)

    def stated(name: str, fallback: History | None, *, long_run: bool = False) -> History | None:
        """The long run leaves out dated values, or they would change the days before them."""
        if value := getattr(said.options, name):
            return History((today,), (value,), Origin.OPTION)
        saved = [
            _Saved((fact.day or date.min).toordinal(), value, bool(fact.is_latest), bool(fact.reaches_back))
            for fact in said.saved
            if (value := getattr(fact, name))
        ]
        past = None if fallback else _first_answer(saved, result_days)
        saved = [each for each in saved if not until or each.day <= until.toordinal()]
        if long_run:
            timeless = [each for each in saved if each.is_latest or each.day <= ordinals[0]]
            saved = timeless or (saved[:1] if name == "weight_kg" and not fallback else [])  # a ride needs some weight
        return _history(saved, result_days, today, fallback or past)

    inferred_hr_max = infer_hr_max(in_files("hr_max_bpm"), peak_hrs_bpm, age, today, method)
    hr_max = stated("hr_max_bpm", inferred_hr_max) or inferred_hr_max
    weights = _smoothed(in_files("weight_kg"), rules.weight_smoothing_days)
    hr_rests = _smoothed(in_files("hr_rest_bpm"), rules.hr_rest_smoothing_days)
    assumed_hr_rest = History((today,), (method.level.assumed.hr_rest_bpm,), Origin.ASSUMED)
    hr_rest = stated("hr_rest_bpm", hr_rests)
    long_run_hr_rest = stated("hr_rest_bpm", hr_rests, long_run=True) or assumed_hr_rest
    reserve_hr_rest_bpm = float(np.sort(long_run_hr_rest.over(ordinals))[len(days) // 2])
    check_heart_rate_limits(reserve_hr_rest_bpm, min(hr_max.values))
    return Profile(
        sex=sex,
        sex_origin=sex_origin,
        age_years=age,
        weight_kg=stated("weight_kg", weights),
        height_cm=stated("height_cm", None) or _middle(in_files("height_cm")),
        hr_max_bpm=hr_max,
        hr_rest_bpm=hr_rest if hr_rest and hr_rest.known_from <= today else assumed_hr_rest,
        reserve_hr_rest_bpm=reserve_hr_rest_bpm,
        long_run_weight_kg=stated("weight_kg", weights, long_run=True),
    )


def readings(facts: Sequence[Facts], name: str, measure: Measure, today: int) -> Readings:
    """The possible values of one quantity, by day. An undated one is taken as today's."""
    field = Facts._fields.index(name)
    dated = ((fact.day.toordinal() if fact.day else today, getattr(fact, name)) for fact in facts if fact[field])
    return sorted({(day, value) for day, value in dated if measure.lowest <= value <= measure.highest})


def commonest_sex(facts: Sequence[Facts]) -> Sex | None:
    counts = Counter(fact.sex for fact in facts if fact.sex)
    return max(sorted(counts), key=counts.__getitem__, default=None)


def age_from(facts: Sequence[Facts], today: int) -> float | None:
    """Today's age by the middle one of the birth dates given, or else of the ages."""
    born = [fact.birth_date.toordinal() for fact in facts if fact.birth_date]
    ages = [(today - day) / DAYS_PER_YEAR for day in born]
    ages = [age for age in ages if AGE.is_possible(age)] or [
        age + (today - day) / DAYS_PER_YEAR for day, age in readings(facts, "age_years", AGE, today)
    ]
    return sorted(ages)[len(ages) // 2] if ages else None


def _by_rank(said: Statements) -> list[tuple[Origin, Sequence[Facts]]]:
    return [(Origin.OPTION, [said.options]), (Origin.SAVED, said.saved), (Origin.FILES, said.files)]


def _sex(said: Statements) -> tuple[Sex | None, Origin | None]:
    return next(((sex, origin) for origin, facts in _by_rank(said) if (sex := commonest_sex(facts))), (None, None))


def _age(said: Statements, today: int) -> History | None:
    for origin, facts in _by_rank(said):
        if age_years := age_from(facts, today):
            return History((today,), (age_years,), origin, change_per_year=1)
    return None


def _start(saved: Sequence[_Saved], position: int, result_days: Sequence[int]) -> int:
    """A value with no date holds from the last result before it was saved, unless a date given since covers that."""
    day, _, is_latest, _ = saved[position]
    if not (is_latest and (results := bisect_right(result_days, day))):
        return day
    last_result = result_days[results - 1]
    return day if any(not later.is_latest and later.day <= last_result for later in saved[position:]) else last_result


def _first_answer(saved: Sequence[_Saved], result_days: Sequence[int]) -> History | None:
    """A first value with no date holds for the whole past. Another that follows before any new result corrects it."""
    if not saved or not (saved[0].is_latest or saved[0].reaches_back):
        return None
    answer = saved[0]
    for later in saved[1:] if answer.is_latest else ():
        if not later.is_latest or bisect_right(result_days, later.day) != bisect_right(result_days, answer.day):
            break
        answer = later
    return History((_ALWAYS,), (answer.value,), Origin.SAVED)


def _history(saved: Sequence[_Saved], result_days: Sequence[int], today: int, before: History | None) -> History | None:
    """Each saved value from its start, a later word over an earlier one, and what held `before` them until then."""
    by_day: dict[int, float] = {}
    for position, each in enumerate(saved):
        by_day[_start(saved, position, result_days)] = by_day[each.day] = each.value
    if not by_day or (before and min(by_day) > today):
        return before
    first, detail, known_from = min(by_day), "", 0
    if first != _ALWAYS and before:
        earlier = [day for day in before.ordinals if day < first] or [first - 1]
        by_day |= zip(earlier, before.over(earlier).tolist(), strict=True)
        detail = "" if before.origin.is_stated else f"in force since {date.fromordinal(first)}"
    elif first != _ALWAYS:  # the one that was saved first stands in, so that no later one reaches back
        by_day[_ALWAYS], known_from = saved[0].value, first
    ordinals, values = zip(*sorted(by_day.items()), strict=True)
    return History(ordinals, values, Origin.SAVED, detail, known_from=known_from)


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


def _middle(dated: Readings) -> History | None:
    if not dated:
        return None
    return History((dated[-1][0],), (sorted(value for _, value in dated)[len(dated) // 2],), Origin.FILES)
