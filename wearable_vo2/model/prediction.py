"""One person's VO2max from whatever is known: body measures, resting heart rate, steady exercise stages."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wearable_vo2.errors import Flag, InputError
from wearable_vo2.facts import Sex
from wearable_vo2.measures import HR_MAX, HR_REST, VO2MAX, Measure, check_heart_rate_limits
from wearable_vo2.method import Method
from wearable_vo2.method.level import Coefficients
from wearable_vo2.model import level
from wearable_vo2.model.index import log_index, oxygen_cost, reserve_used
from wearable_vo2.profile_values import stated_facts
from wearable_vo2.quality.work import grade_factor
from wearable_vo2.sports import SPORTS, Sport

_STAGE_HR = Measure("a stage's heart rate", "bpm", HR_REST.lowest, HR_MAX.highest)
_STAGE_GRADE = Measure("a stage's grade", "%", -45, 45)
_TRAINING = Measure("training", "hours a week", 0, 40)
_CREDIBLE_INDEX = (VO2MAX.lowest / 2, 1.3 * VO2MAX.highest)
_LEFT_OUT = "stage_left_out"


class Person(NamedTuple):
    sex: Sex | None = None
    age_years: float | None = None
    weight_kg: float | None = None
    height_cm: float | None = None
    hr_max_bpm: float | None = None
    hr_rest_bpm: float | None = None
    training_h_per_week: float | None = None  # of running, cycling or the like


class Stage(NamedTuple):
    """A few steady minutes of walking or running (give the speed) or cycling (give the power)."""

    hr_bpm: float
    speed_kmh: float | None = None
    power_w: float | None = None
    grade_pct: float = 0.0


class Prediction(NamedTuple):
    vo2max: float
    low: float  # a lab test would fall between low and high 9 times in 10
    high: float
    basis: str  # "body measures", "resting heart rate", or the sport: the richest model that applied
    flags: tuple[Flag, ...]  # inputs outside what the model was fitted on, and stages left out


def predict(
    person: Person, stages: Sequence[Stage] = (), *, sport: str | None = None, method: Method | None = None
) -> Prediction:
    """`sport` matters only for a brisk walk, which its speed alone cannot tell from a slow run.

    Raises InputError where the values are impossible or contradict each other, or power comes without a weight.
    """
    method = method or Method()
    for stage in stages:
        _STAGE_HR.checked(stage.hr_bpm)
        _STAGE_GRADE.checked(stage.grade_pct)
    return predict_checked(_checked(person), stages, sport and method.sports.named(sport).name, method)


def predict_checked(person: Person, stages: Sequence[Stage], sport: str | None, method: Method) -> Prediction:
    """For values that are each known to be possible, as a table's are."""
    fitted, body = method.level, _body_of(person)
    hr_max_bpm, hr_max_sd_bpm = _hr_max_and_sd(person, stages, fitted)
    hr_rest_bpm = person.hr_rest_bpm or fitted.assumed.hr_rest_bpm
    reserve_bpm = hr_max_bpm - hr_rest_bpm
    if reserve_bpm < fitted.stages.narrowest_reserve_bpm:
        check_heart_rate_limits(hr_rest_bpm, hr_max_bpm)
    efforts, flags = _usable_efforts(_efforts(person, stages, sport, hr_max_bpm, hr_rest_bpm, method), method)
    if person.hr_max_bpm and hr_max_bpm > person.hr_max_bpm:
        text = f"a stage reached {hr_max_bpm:g} bpm, which is taken as the maximum in place of {person.hr_max_bpm:g}"
        flags.append(Flag(text, "maximum_raised", "hr_max_bpm"))
    if not efforts:
        basis = "body measures" if person.hr_rest_bpm is None else "resting heart rate"
        values = level.with_range(float(level.log_vo2max_at_rest(body, fitted)), level.log_sd_at_rest(body, fitted))
        return Prediction(*values, basis, (*flags, *level.untested(body, fitted)))

    if reserve_bpm < fitted.tested.hr_reserve_bpm:
        text = f"a heart-rate reserve of {reserve_bpm:.0f} bpm is narrower than any that the model was fitted on"
        flags.append(Flag(text, level.UNTESTED, "hr_max_bpm"))
        hr_max_sd_bpm = max(hr_max_sd_bpm, fitted.assumed.hr_max_sd_bpm)
    sport = efforts[0].sport.name
    exercise = fitted.exercise[sport]
    indices = [log_index(each.cost, each.reserve, exercise.scale, exercise.per_effort) for each in efforts]
    index, reserve = sum(indices) / len(efforts), sum(each.reserve for each in efforts) / len(efforts)
    if not _CREDIBLE_INDEX[0] < math.exp(index) < _CREDIBLE_INDEX[1]:
        raise InputError(f"the stages imply a VO2max of {math.exp(index):.0f}, which nobody has; check their units")
    too_easy_by = max(method.faults.lowest_reserve - reserve, 0)
    log_sd = math.hypot(
        level.log_sd_from_exercise(sport, index, body, reserve_bpm, hr_max_sd_bpm, fitted),
        fitted.widening.sd_per_reserve * too_easy_by,
    )
    vo2max, low, high = level.with_range(float(level.log_vo2max(sport, index, body, fitted)), log_sd)
    return Prediction(vo2max, low, high, sport, (*flags, *level.untested(body, fitted, vo2max)))


class _Effort(NamedTuple):
    stage: Stage
    sport: Sport
    cost: float
    reserve: float


def _checked(person: Person) -> Person:
    values = person._asdict()
    training_h = values.pop("training_h_per_week")
    facts = stated_facts(values)
    training_h = None if training_h is None or math.isnan(training_h) else _TRAINING.checked(training_h)
    return Person(**{name: getattr(facts, name) for name in values}, training_h_per_week=training_h)


def _body_of(person: Person) -> level.Body:
    bmi = level.body_mass_index(person.weight_kg, person.height_cm) if person.weight_kg and person.height_cm else None
    return level.Body(person.sex, person.age_years, bmi, person.hr_rest_bpm, person.training_h_per_week)


def _hr_max_and_sd(person: Person, stages: Sequence[Stage], fitted: Coefficients) -> tuple[float, float]:
    """A maximum is at least what a stage reached. One that was passed is known no better than from age."""
    assumed, reached_bpm = fitted.assumed, max((stage.hr_bpm for stage in stages), default=0)
    if stated_bpm := person.hr_max_bpm:
        if reached_bpm > stated_bpm + fitted.stages.most_over_maximum_bpm:
            raise InputError(f"a stage's heart rate of {reached_bpm:g} is above the maximum of {stated_bpm:g}")
        return (reached_bpm, assumed.hr_max_sd_bpm) if reached_bpm > stated_bpm else (stated_bpm, 0.0)
    age_sd_bpm = 0 if person.age_years else assumed.hr_max_per_year * assumed.age_sd_years
    return max(assumed.hr_max_bpm(person.age_years), reached_bpm), math.hypot(assumed.hr_max_sd_bpm, age_sd_bpm)


def _efforts(
    person: Person, stages: Sequence[Stage], stated: str | None, hr_max_bpm: float, hr_rest_bpm: float, method: Method
) -> list[_Effort]:
    rules, speeds_kmh = method.level.stages, [stage.speed_kmh for stage in stages if stage.speed_kmh]
    is_walked = (stated and SPORTS[stated].is_walk) or (
        speeds_kmh and min(speeds_kmh) < rules.slowest_run_kmh and max(speeds_kmh) < rules.fastest_walk_kmh
    )
    runs_from_kmh = rules.fastest_walk_kmh if is_walked else rules.slowest_run_kmh
    efforts = []
    for stage in stages:
        reserve = reserve_used(stage.hr_bpm, hr_max_bpm, hr_rest_bpm)
        sport, work = _work_of(stage, person, runs_from_kmh, method)
        efforts.append(_Effort(stage, sport, oxygen_cost(sport, work), reserve))
    if len({effort.sport.by_power for effort in efforts}) > 1:
        raise InputError("stages on foot and on a cycle are different tests; give each its own id")
    return efforts


def _work_of(stage: Stage, person: Person, runs_from_kmh: float, method: Method) -> tuple[Sport, float]:
    """In W/kg, or as the level speed in m/s that costs the same."""
    if stage.power_w and stage.speed_kmh:
        raise InputError("a stage has both a speed and a power; give the speed on foot or the power for cycling")
    if stage.power_w and stage.power_w > 0:
        if not person.weight_kg:
            raise InputError("power needs a weight", "missing", "weight_kg")
        return method.sports.cycling, stage.power_w / person.weight_kg
    if not (stage.speed_kmh and stage.speed_kmh > 0):
        raise InputError("a stage needs a speed or a power above 0")
    speed_mps, grade, rules = stage.speed_kmh / 3.6, stage.grade_pct / 100, method.level.stages
    if stage.speed_kmh < runs_from_kmh:
        return method.sports.walking, speed_mps * max(1 + rules.walking_per_grade * grade, rules.cheapest_walk)
    running = method.sports.running
    return running, speed_mps * (float(grade_factor(np.array([grade]), running)[0]) if grade else 1)


def _usable_efforts(efforts: list[_Effort], method: Method) -> tuple[list[_Effort], list[Flag]]:
    """The best of them: runs before walks, and hard enough stages before easy ones."""
    rules, running = method.level.stages, method.sports.running
    runs = [effort for effort in efforts if effort.sport is running and effort.reserve >= rules.lowest_reserve]
    usable, flags = [], []
    for effort in efforts:
        if effort.reserve < rules.lowest_reserve:
            flags.append(Flag(f"the stage at {effort.stage.hr_bpm:g} bpm is left out: it is too easy", _LEFT_OUT))
        elif runs and effort.sport is not running:
            flags.append(Flag(f"the stage at {effort.stage.speed_kmh:g} km/h is left out: it is a walk", _LEFT_OUT))
        else:
            usable.append(effort)
    if any(abs(run.stage.grade_pct) > method.level.tested.running_grade_pct for run in runs):
        flags.append(Flag("a stage is steeper than those that the model was fitted on", level.UNTESTED))
    hard_enough = [effort for effort in usable if effort.reserve >= method.faults.lowest_reserve]
    if usable and not hard_enough:
        flags.append(Flag("every stage is easier than those that the model was fitted on", level.UNTESTED))
    return hard_enough or usable, flags
