"""Lab tests beside the trend as it stood before each of them."""

import math
import secrets
from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from wearable_vo2.errors import InputError
from wearable_vo2.method import Method
from wearable_vo2.model import level
from wearable_vo2.research.cohort import Cohort, LeftOut
from wearable_vo2.research.predictor import Estimate, Formula
from wearable_vo2.research.predictors import TREND, person_of
from wearable_vo2.settings import Settings
from wearable_vo2.sports import SPORTS
from wearable_vo2.tables.record import Record, Value
from wearable_vo2.workers import in_parallel

if TYPE_CHECKING:
    from wearable_vo2.analysis import Analysis
    from wearable_vo2.progress import Progress

# What the level is worked out from, with the decimals that a published row keeps.
_MEASURES = {
    "age": 0,
    "bmi": 1,
    "hr_rest": 0,
    "hr_reserve": 0,
    "hr_max_sd": 0,
    "activity": 1,
    "sessions": 0,
    "index": 2,
    "long_run_index": 2,
    "precision": 0,
    "vo2max": 2,
}
ROW_COLUMNS = ("id", "person", "sport", "sex", *_MEASURES)


class AtRest(Formula):
    """The first or the second of the nested models."""

    def __init__(self, method: Method, *, with_resting: bool) -> None:
        self.method, self.with_resting = method, with_resting
        self.name = "body+resting" if with_resting else "body"
        self.title = "sex, age and BMI" + (", plus resting heart rate where it is known" if with_resting else "")
        self.inputs = ("sex", "age", "bmi")

    def _estimate_one(self, record: Record) -> Estimate:
        body, fitted = _body_of(record)._replace(training_h_per_week=None), self.method.level
        body = body if self.with_resting else body._replace(hr_rest_bpm=None)
        return _estimate(float(level.log_vo2max_at_rest(body, fitted)), level.log_sd_at_rest(body, fitted), self.name)


class TrendModel(Formula):
    """The third: the uncalibrated trend, from the measures that `with_trend` adds or a published row holds."""

    name = TREND
    title = "the same, plus the workouts before the test"
    inputs = ("sport", "sex", *_MEASURES)

    def __init__(self, method: Method) -> None:
        self.method = method

    def _estimate_one(self, record: Record) -> Estimate:
        sport, body, fitted = record.text("sport"), _body_of(record), self.method.level
        index = record.number("index")
        if not (sport and index):
            raise InputError("the model needs a sport and an index")
        long_run = math.log(record.number("long_run_index") or index)
        hr_max_bpm = fitted.assumed.hr_max_bpm(record.number("age"))
        reserve_bpm = record.number("hr_reserve") or hr_max_bpm - fitted.assumed.hr_rest_bpm
        log_sd = math.hypot(
            level.log_sd_from_exercise(sport, long_run, body, reserve_bpm, record.number("hr_max_sd") or 0, fitted),
            self.method.sports.named(sport).field_sd,
            (record.number("precision") or math.inf) ** -0.5,
        )
        return _estimate(
            float(level.log_vo2max(sport, long_run, body, fitted)) + math.log(index) - long_run, log_sd, sport
        )


def nested_models(method: Method) -> list[Formula]:
    return [AtRest(method, with_resting=False), AtRest(method, with_resting=True), TrendModel(method)]


def with_trend(cohort: Cohort, method: Method, progress: "Progress") -> Cohort:
    """The tests that have a trend, each with the measures behind it. The others are left out, with their reason."""
    if not any(record.has("workouts") or record.has("index") for record in cohort.records):
        text = f"{cohort.name}: the trend needs a workouts column, with each person's folder or export"
        raise InputError(text, "no_workouts_column", "column")
    by_path: dict[str, list[Record]] = {}
    named = {record.person: record.text("workouts") for record in cohort.records if record.has("workouts")}
    for record in cohort.records:
        if path := record.text("workouts") or named.get(record.person):
            by_path.setdefault(path, []).append(record)
    athletes = [(cohort.folder / Path(path.replace("\\", "/")).expanduser(), own) for path, own in by_path.items()]
    found: dict[int, Record | str] = {}
    for done, results in enumerate(in_parallel(partial(_tests_of_one, method=method), athletes), 1):
        found |= results
        progress("Reading each person's workouts", done, len(athletes))

    records, left_out = [], []
    for record in cohort.records:
        result = found.get(record.row, record if record.has("index") else "no workouts are given")
        if isinstance(result, Record):
            records.append(result)
        else:
            left_out.append(LeftOut(record.person, record.text("date"), result))
    if not records:
        raise InputError(f"{cohort.name}: no test has a trend; " + "; ".join(map(str, left_out[:3])))
    return cohort._replace(records=records, left_out=tuple(left_out))


def publishable_rows(records: Sequence[Record]) -> list[tuple[Value | None, ...]]:
    """With no name, date or place. People get random codes, which stay distinct when labs pool their rows."""
    codes = {record.person: f"p{secrets.token_hex(5)}" for record in records}
    rows: list[tuple[Value | None, ...]] = []
    for number, record in enumerate(sorted(records, key=lambda each: (codes[each.person], each.text("date"))), 1):
        values = ((record.number(column), decimals) for column, decimals in _MEASURES.items())
        measures = (None if value is None else round(value, decimals or None) for value, decimals in values)
        code = codes[record.person]
        rows.append((f"{code}-{number}", code, record.text("sport"), record.text("sex"), *measures))
    return rows


def _tests_of_one(athlete: tuple[Path, list[Record]], method: Method) -> dict[int, Record | str]:
    """By row. Their files are read once, and nobody's saved profile or lab result is used."""
    from wearable_vo2.pipeline import analyse

    path, records = athlete
    results: dict[int, Record | str] = {}
    analysis = None
    for record in records:
        try:
            if not record.has("date"):
                raise InputError("the test has no date")
            values = person_of(record)._asdict()
            del values["training_h_per_week"]
            # The test itself may be among that day's workouts.
            values["until"] = record.day - timedelta(days=1)
            analysis = (
                analysis.revised(**values) if analysis else analyse(path, method=method, settings=Settings(), **values)
            )
            results[record.row] = _with_measures(record, analysis)
        except (InputError, OSError) as error:
            results[record.row] = str(error)
    return results


def _with_measures(record: Record, analysis: "Analysis") -> Record:
    method = analysis.method
    sport, sessions = _sport_and_sessions(record, analysis)
    if sessions < min(method.provisional_sessions, method.min_sessions):
        counted = f"{sessions} {SPORTS[sport].noun if sessions == 1 else SPORTS[sport].nouns} counted"
        raise InputError(f"too few sessions: {counted} in the {method.window_days} days up to the test")
    latest, footing = analysis.latest(sport), analysis.footings.get(sport)
    if not (latest and latest.value and footing):
        raise InputError(f"the trend needs the person's {analysis.missing_in_words}")
    body = footing.body
    scale = math.exp(level.log_vo2max(sport, footing.log_index, body, method.level) - footing.log_index)
    measures = {
        "age": body.age_years,
        "bmi": body.bmi,
        "hr_rest": body.hr_rest_bpm,
        "hr_reserve": footing.hr_reserve_bpm,
        "hr_max_sd": footing.hr_max_sd_bpm,
        "activity": body.training_h_per_week,
        "sessions": sessions,
        "index": latest.value / scale,
        "long_run_index": math.exp(footing.log_index),
        "precision": latest.margin and (level.Z_90 * latest.value / latest.margin) ** 2,
    }
    kept = {name: value for name, value in record.values.items() if name not in measures}
    known = {name: float(value) for name, value in measures.items() if value is not None}
    return record._replace(values={**kept, **known, "sport": sport, "sex": body.sex or ""})


def _sport_and_sessions(record: Record, analysis: "Analysis") -> tuple[str, int]:
    """The test's own sport. A treadmill test may meet walks or runs, and one with no sport whichever has the most."""
    tested = SPORTS.get(record.text("sport"))
    alike = [sport.name for sport in SPORTS.values() if not tested or sport.on_foot == tested.on_foot]
    counts = {sport: sum(session.qualifies for session in analysis.window(sport, record.day)) for sport in alike}
    if tested and (counts[tested.name] >= analysis.method.provisional_sessions or not any(counts.values())):
        return tested.name, counts[tested.name]
    return max(counts.items(), key=lambda item: item[1])


def _body_of(record: Record) -> level.Body:
    return level.Body(record.sex, *map(record.number, ("age", "bmi", "hr_rest", "activity")))


def _estimate(log_vo2max: float, log_sd: float, basis: str) -> Estimate:
    return Estimate(*level.with_range(log_vo2max, log_sd), basis)
