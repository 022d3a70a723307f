"""One person's VO2max from whatever is known: body measures, resting heart rate, steady exercise stages."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from wearable_vo2.errors import Flag, InputError
from wearable_vo2.facts import Sex
from wearable_vo2.measures import HR_MAX, HR_REST, VO2MAX, Measure, check_heart_rate_limits
from wearable_vo2.method import Method
from wearable_vo2.method.level import Assumptions
from wearable_vo2.model import level
from wearable_vo2.model.index import log_index, reserve_used
from wearable_vo2.profile_values import stated_facts
from wearable_vo2.quality.work import grade_factor
from wearable_vo2.sports import Sport

_STAGE_HR = Measure("a stage's heart rate", "bpm", HR_REST.lowest, HR_MAX.highest)
_STAGE_GRADE = Measure("a stage's grade", "%", -45, 45)
_LEFT_OUT = "stage_left_out"


class Person(NamedTuple):
    sex: Sex | None = None
    age_years: float | None = None
    weight_kg: float | None = None
    height_cm: float | None = None
    hr_max_bpm: float | None = None
    hr_rest_bpm: float | None = None


class Stage(NamedTuple):
    """A few steady minutes of running (give the speed) or cycling (give the power)."""

    hr_bpm: float
    speed_kmh: float | None = None
    power_w: float | None = None
    grade_pct: float = 0.0


class Prediction(NamedTuple):
    vo2max: float
    low: float  # a lab test would fall between low and high 9 times in 10
    high: float
    basis: str  # "body measures", "resting heart rate", "running" or "cycling": the richest model that applied
    flags: tuple[Flag, ...]  # inputs outside what the model was fitted on, and stages left out


def predict(person: Person, stages: Sequence[Stage] = (), *, method: Method | None = None) -> Prediction:
    """Raises InputError where the values are impossible or contradict each other, or power comes without a weight."""
    method = method or Method()
    fitted = method.level
    body = _body_of(person)
    for stage in stages:
        _STAGE_HR.checked(stage.hr_bpm)
        _STAGE_GRADE.checked(stage.grade_pct)
    hr_max_bpm, hr_max_sd_bpm = _hr_max_and_sd(person, stages, fitted.assumed)
    hr_rest_bpm = person.hr_rest_bpm or fitted.assumed.hr_rest_bpm
    check_heart_rate_limits(hr_rest_bpm, hr_max_bpm)
    efforts, flags = _usable_efforts(person, stages, hr_max_bpm, hr_rest_bpm, method)
    if not efforts:
        basis = "body measures" if person.hr_rest_bpm is None else "resting heart rate"
        vo2max, log_sd = math.exp(level.log_vo2max_at_rest(body, fitted)), level.log_sd_at_rest(body, fitted)
        return _with_range(vo2max, log_sd, basis, flags + level.untested(body, fitted))

    sport = efforts[0].sport
    exercise = fitted.exercise[sport]
    index = fmean(log_index(effort.cost, effort.reserve, exercise.scale, exercise.per_effort) for effort in efforts)
    vo2max = math.exp(level.log_vo2max(sport, index, body, fitted))
    if vo2max > 1.2 * VO2MAX.highest or vo2max < VO2MAX.lowest:
        raise InputError(f"the stages imply a VO2max of {vo2max:.0f}, which nobody has; check their units")
    log_sd = level.log_sd(sport, body, hr_max_bpm - hr_rest_bpm, hr_max_sd_bpm, fitted)
    return _with_range(vo2max, log_sd, sport, flags + level.untested(body, fitted, vo2max))


class _Effort(NamedTuple):
    sport: str
    cost: float
    reserve: float


def _body_of(person: Person) -> level.Body:
    sex = stated_facts(person._asdict()).sex
    bmi = level.body_mass_index(person.weight_kg, person.height_cm) if person.weight_kg and person.height_cm else None
    return level.Body(sex, person.age_years, bmi, person.hr_rest_bpm)


def _hr_max_and_sd(person: Person, stages: Sequence[Stage], assumed: Assumptions) -> tuple[float, float]:
    if person.hr_max_bpm:
        return person.hr_max_bpm, 0.0
    age_sd_bpm = 0 if person.age_years else assumed.hr_max_per_year * assumed.age_sd_years
    highest_bpm = max([assumed.hr_max_bpm(person.age_years), *(stage.hr_bpm for stage in stages)])
    return highest_bpm, math.hypot(assumed.hr_max_sd_bpm, age_sd_bpm)


def _usable_efforts(
    person: Person, stages: Sequence[Stage], hr_max_bpm: float, hr_rest_bpm: float, method: Method
) -> tuple[list[_Effort], list[Flag]]:
    efforts, flags, rules = [], [], method.level.stages
    for stage in stages:
        reserve = reserve_used(stage.hr_bpm, hr_max_bpm, hr_rest_bpm)
        if reserve > method.faults.highest_reserve:
            raise InputError(f"a stage's heart rate of {stage.hr_bpm:g} is above the maximum of {hr_max_bpm:g}")
        sport, work = _work_of(stage, person, method)
        if sport.on_foot and (stage.speed_kmh or 0) < rules.slowest_run_kmh:
            flags.append(Flag(f"the stage at {stage.speed_kmh:g} km/h is left out: it is a walk", _LEFT_OUT, "stages"))
        elif reserve < rules.lowest_reserve:
            flags.append(Flag(f"the stage at {stage.hr_bpm:g} bpm is left out: it is too easy", _LEFT_OUT, "stages"))
        else:
            efforts.append(_Effort(sport.name, sport.cost_per_work * work + sport.unloaded_cost, reserve))
    if efforts and any(abs(stage.grade_pct) > method.level.tested.running_grade_pct for stage in stages):
        flags.append(Flag("a stage is steeper than those that the model was fitted on", level.UNTESTED, "stages"))
    if len({effort.sport for effort in efforts}) > 1:
        raise InputError("running and cycling stages are different tests; give each its own id")
    hard_enough = [effort for effort in efforts if effort.reserve >= method.faults.lowest_reserve]
    if efforts and not hard_enough:
        flags.append(Flag("every stage is easier than those that the model was fitted on", level.UNTESTED, "stages"))
    return hard_enough or efforts, flags


def _work_of(stage: Stage, person: Person, method: Method) -> tuple[Sport, float]:
    if stage.power_w and stage.speed_kmh:
        raise InputError("a stage has both a speed and a power; give the speed for running or the power for cycling")
    if stage.power_w and stage.power_w > 0:
        if not person.weight_kg:
            raise InputError("power needs a weight", "missing", "weight_kg")
        return method.sports.cycling, stage.power_w / person.weight_kg
    if stage.speed_kmh and stage.speed_kmh > 0:
        slope = float(grade_factor(np.array([stage.grade_pct / 100]))[0]) if stage.grade_pct else 1
        return method.sports.running, stage.speed_kmh / 3.6 * slope
    raise InputError("a stage needs a speed or a power above 0")


def _with_range(vo2max: float, log_sd: float, basis: str, flags: list[Flag]) -> Prediction:
    spread = math.exp(level.Z_90 * log_sd)
    return Prediction(vo2max, vo2max / spread, vo2max * spread, basis, tuple(flags))
