"""Which values to use: options win over the saved profile, which wins over plausible values in the files."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from datetime import date
from itertools import takewhile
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
        saved = _known_by(until, [fact for fact in said.saved if getattr(fact, name)], needs_one=not fallback)
        if long_run:
            kept = [fact for fact in saved if fact.is_latest or not fact.day or fact.day <= days[0]]
            saved = kept or ([] if fallback or name != "weight_kg" else saved[:1])
        return _saved_history(saved, name, result_days, today, fallback) or fallback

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


def _known_by(until: date | None, saved: list[Facts], needs_one: bool) -> list[Facts]:
    """A first answer with no date holds for the whole past where nothing else is known, whenever it was given."""
    known = [fact for fact in saved if not (until and fact.day and fact.day > until)]
    if needs_one and saved and saved[0].is_latest and saved[0] not in known:
        corrections = takewhile(lambda fact: fact.is_latest and fact.day == saved[0].day, saved)
        return [*corrections, *known]
    return known


def _saved_history(
    saved: Sequence[Facts], name: str, result_days: Sequence[int], today: int, fallback: History | None
) -> History | None:
    """A dated value holds from its day, and changes none before it. One with no date holds from the last result.

    Before them all the fallback holds, or else the one that was saved first, so that a later one leaves it alone.
    """
    by_day: dict[int, float] = {}
    first_start, first_value, is_first = 0, 0.0, True
    for position, fact in enumerate(saved):
        start = day = fact.day.toordinal() if fact.day else _ALWAYS
        if fact.is_latest and (results := bisect_right(result_days, day)):
            start = result_days[results - 1]
        # With no result between them, the second of two undated values corrects the first.
        is_first = not position or bool(is_first and fact.is_latest and saved[0].is_latest and start == first_start)
        if is_first:
            first_start, first_value = start, getattr(fact, name)
        if any(
            each.day and not each.is_latest and each.day.toordinal() <= start
            for each in saved[position + 1 :]
            if fact.is_latest
        ):
            start = day  # a value dated since is the athlete's later word on those days
        by_day[start] = by_day[day] = getattr(fact, name)
    if not by_day or (fallback and min(by_day) > today):
        return None
    first, detail, known_from = min(by_day), "", 0
    if first != _ALWAYS and fallback:
        earlier = [day for day in fallback.ordinals if day < first] or [first - 1]
        by_day |= zip(earlier, fallback.over(earlier).tolist(), strict=True)
        detail = f"since {date.fromordinal(first)}"
    elif first != _ALWAYS:
        by_day[_ALWAYS], known_from = first_value, 0 if saved[0].is_latest else first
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
