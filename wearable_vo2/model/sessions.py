"""Each workout that was read, with its place in local time and the verdict that needs none of its minutes."""

import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wearable_vo2.arrays import median
from wearable_vo2.intake import LogEntry
from wearable_vo2.intake.duplicates import CLOCK_SET_UNIX_S
from wearable_vo2.method import CORRECTIONS, Method
from wearable_vo2.model.hr_max import Readings
from wearable_vo2.quality.reasons import Rejection
from wearable_vo2.quality.summary import Summary
from wearable_vo2.settings import Decision, Settings, leaves_out, overrules
from wearable_vo2.sports import SPORTS, Sport
from wearable_vo2.workout import UNKNOWN_SPORT

Verdict = tuple[Rejection | None, str]  # and its particulars

_NO_MINUTES = np.zeros(0, np.uint8)
_EPOCH = datetime.fromtimestamp(0, UTC)
_YEAR_S = 365 * 86400


class Session(NamedTuple):
    """One workout or multisport leg, counted or not; or a file that holds none."""

    file: str
    summary: Summary | None  # None for a file with no workout
    start: datetime | None  # in the workout's own time zone
    rejection: Rejection | None
    reason: str  # the rejection in plain words, with particulars; empty if the session qualifies
    damage: str  # what was wrong with a file that could still be read in part
    drops: NDArray[np.uint8]  # the final Drop of each of the summary's segments
    duplicate_of: str = ""  # the file of the copy that was kept
    overruled: bool = False  # the athlete asked for it to count, against any automatic rejection
    kept_minutes: int = 0
    vo2max: float | None = None  # what this session alone says, on the trend's scale
    precision: float = 0.0  # 1 / the variance of its log index; Analysis.shares gives its part in one day's value
    correction_factors: Sequence[float] = ()  # in the order of CORRECTIONS

    @property
    def qualifies(self) -> bool:
        return self.rejection is None

    @property
    def corrections(self) -> dict[str, float]:
        """By name, the factor by which each multiplied this session's value; empty if it does not count."""
        return dict(zip(CORRECTIONS, self.correction_factors, strict=False)) if self.qualifies else {}

    def __repr__(self) -> str:
        return f"<Session {self.file}, {self.start or 'no start'}: {self.reason or f'counts, {self.vo2max}'}>"


def screened_sessions(entries: Sequence[LogEntry], settings: Settings, method: Method) -> list[Session]:
    """By start, with files that hold no workout last. Those not yet rejected are still to be scored."""
    zone, decide = _zone(settings.time_zone), settings.decider()
    workouts, others = [], []
    for entry in entries:
        if summary := entry.summary:
            start = local_start(summary, zone)
            copy = entry.duplicate_of and (Rejection.DUPLICATE, f"kept {entry.duplicate_of}")
            decision = decide(start, summary.elapsed_s)
            verdict = copy or _screen(summary, decision, settings, method)
            workouts.append((summary.start_unix_s, _session(entry, start, *verdict, overrules(decision))))
        else:
            others.append(_session(entry, None, Rejection.NO_WORKOUT, entry.problem))
    return [session for _, session in sorted(workouts, key=lambda pair: pair[0])] + others


def entries_until(entries: Sequence[LogEntry], last: date, settings: Settings) -> list[LogEntry]:
    zone = _zone(settings.time_zone)
    return [entry for entry in entries if not entry.summary or local_start(entry.summary, zone).date() <= last]


def local_start(summary: Summary, zone: tzinfo | None) -> datetime:
    """In the file's own offset, else in the given zone, else in the system's."""
    start = _EPOCH + timedelta(seconds=round(summary.start_unix_s))
    if summary.utc_offset_s is not None:
        zone = timezone(timedelta(seconds=summary.utc_offset_s))
    return start.astimezone(zone if _clock_was_set(summary) else UTC)


def reason_in_words(rejection: Rejection | None, particulars: str) -> str:
    return f"{rejection}: {particulars}" if particulars else str(rejection or "")


def workout_days(sessions: Sequence[Session]) -> list[date]:
    """The local day of each workout whose clock was set, in order; today if there is none."""
    days = (each.start.date() for each in sessions if each.start and each.summary and _clock_was_set(each.summary))
    return sorted(days) or [date.today()]


def peak_heart_rates(sessions: Sequence[Session], method: Method) -> Readings:
    """Of sessions whose heart rate is in keeping with their work. One far too high for it is a faulty sensor."""
    by_kind = defaultdict(list)
    for session in sessions:
        summary = session.summary
        if session.start and summary and summary.mean_hr_bpm and session.rejection in (None, Rejection.TREADMILL):
            speed_mps = (summary.distance_m or 0) / max(summary.duration_s, 1)
            work = (summary.mean_power_w or 0) if SPORTS[summary.sport].by_power else speed_mps
            per_beat = work / max(summary.mean_hr_bpm - method.level.assumed.hr_rest_bpm, 1)
            by_kind[summary.sport, summary.indoor].append((per_beat, session.start.toordinal(), summary.peak_hr_bpm))
    peaks = []
    for workouts in by_kind.values():
        least = method.faults.least_work_per_beat * median([per_beat for per_beat, _, _ in workouts])
        peaks += [(day, peak_bpm) for per_beat, day, peak_bpm in workouts if peak_bpm and per_beat >= least]
    return peaks


def training_h_per_week(sessions: Sequence[Session], method: Method) -> float:
    """Of all but walks, counted or not. Most of a long break is left out, as it is of the index."""
    trained = {sport.name for sport in method.sports if not sport.is_walk}
    done = [
        each.summary for each in sessions if each.summary and each.summary.sport in trained and not each.duplicate_of
    ]
    gaps_days = np.diff([summary.start_unix_s for summary in done]) / 86400
    weeks = max(np.minimum(gaps_days, method.window_days).sum() / 7, 1)
    return float(sum(summary.duration_s for summary in done) / 3600 / weeks)


def too_fast_for(sport: Sport) -> Rejection:
    return Rejection.NOT_A_WALK if sport.is_walk else Rejection.NOT_A_RUN


def _screen(summary: Summary, decision: Decision | None, settings: Settings, method: Method) -> Verdict:
    if decision and leaves_out(decision):
        return Rejection.EXCLUDED, decision.note
    if summary.sport not in SPORTS:
        other = "the file does not say which sport" if summary.sport == UNKNOWN_SPORT else summary.sport
        return Rejection.OTHER_SPORT, other.replace("_", " ")
    sport, shortest_s = method.sports.named(summary.sport), method.faults.shortest_s
    judged = not overrules(decision)  # what is missing cannot be overruled
    if sport.by_power:
        rules = {
            Rejection.E_BIKE: judged and summary.assisted,
            Rejection.NO_HEART_RATE: not summary.mean_hr_bpm,
            Rejection.ESTIMATED_POWER: judged and summary.estimated_power,
            Rejection.NO_POWER: not summary.mean_power_w,
        }
    else:
        treadmill = Rejection.TREADMILL_WALK if sport.is_walk else Rejection.TREADMILL
        furthest_m = sport.fastest_mps * max(summary.duration_s, shortest_s)
        rules = {
            treadmill: judged and summary.indoor and not settings.count_treadmill,
            Rejection.NO_HEART_RATE: not summary.mean_hr_bpm,
            Rejection.NO_SPEED: not summary.distance_m,
            too_fast_for(sport): judged and (summary.distance_m or 0) > furthest_m,
        }
    rules[Rejection.CLOCK_NOT_SET] = not _clock_was_set(summary)
    rules[Rejection.TOO_SHORT] = judged and summary.duration_s < shortest_s
    return next(filter(rules.get, rules), None), ""


def _clock_was_set(summary: Summary) -> bool:
    return CLOCK_SET_UNIX_S < summary.start_unix_s < time.time() + _YEAR_S


def _session(
    entry: LogEntry, start: datetime | None, rejection: Rejection | None, particulars: str, overruled: bool = False
) -> Session:
    drops = entry.summary.segments["drop"] if entry.summary and rejection else _NO_MINUTES
    reason = reason_in_words(rejection, particulars)
    return Session(
        entry.file, entry.summary, start, rejection, reason, entry.damage, drops, entry.duplicate_of, overruled
    )


def _zone(name: str | None) -> tzinfo | None:
    if name is None:
        return None
    from zoneinfo import ZoneInfo  # slow to import, and seldom needed

    return ZoneInfo(name)
