"""What a FIT file says about the athlete."""

from datetime import date, timedelta

from wearable_vo2.facts import Facts, Sex
from wearable_vo2.readers.fit.messages import FitFile
from wearable_vo2.readers.fit.profile import (
    FIRST_REAL_TIMESTAMP,
    TIMESTAMP,
    ActivityMetrics,
    FileId,
    Monitoring,
    MonitoringHeartRate,
    MonitoringInfo,
    TimeInZone,
    UserMetrics,
    UserProfile,
    WeightScale,
    ZonesTarget,
)
from wearable_vo2.readers.reading import believable

_EPOCH = date(1989, 12, 31)
_LAST_TIMESTAMP = 2**32
_SEXES: dict[float | None, Sex] = {0: "female", 1: "male"}
_RUNNING, _CYCLING = 1, 2
_FACTORY_HR_REST_BPM = 60
_LEAST_PULSES_FOR_REST = 240  # a watch logs one every minute or two while it is worn


def profile_facts(file: FitFile, local_timestamp: float | None) -> tuple[Facts, ...]:
    """The settings that the device had at this time. Its default maximum heart rate (3/11) is never the one in use."""
    day = _day(local_timestamp)
    if day is None:
        return ()
    first = file.first
    hr_rest_bpm = first(TimeInZone.NUMBER, TimeInZone.HR_REST_BPM) or first(UserProfile.NUMBER, UserProfile.HR_REST_BPM)
    facts = Facts(
        day,
        sex=_SEXES.get(first(UserProfile.NUMBER, UserProfile.GENDER))
        or _SEXES.get(first(UserMetrics.NUMBER, UserMetrics.GENDER)),
        age_years=first(UserMetrics.NUMBER, UserMetrics.AGE_YEARS) or first(UserProfile.NUMBER, UserProfile.AGE_YEARS),
        weight_kg=first(UserProfile.NUMBER, UserProfile.WEIGHT_KG) or first(UserMetrics.NUMBER, UserMetrics.WEIGHT_KG),
        height_cm=first(UserProfile.NUMBER, UserProfile.HEIGHT_CM) or first(UserMetrics.NUMBER, UserMetrics.HEIGHT_CM),
        hr_max_bpm=first(UserMetrics.NUMBER, UserMetrics.HR_MAX_BPM)
        or first(TimeInZone.NUMBER, TimeInZone.HR_MAX_BPM)
        or first(ZonesTarget.NUMBER, ZonesTarget.HR_MAX_BPM),
        hr_rest_bpm=None if hr_rest_bpm == _FACTORY_HR_REST_BPM else hr_rest_bpm,
    )
    if not (facts.age_years or facts.weight_kg or facts.height_cm):
        facts = facts._replace(sex=None)  # a profile of zeros reads as female
    return believable(_with_vendor_vo2max(file, facts))


def facts_without_workout(file: FitFile) -> tuple[Facts, ...]:
    """From settings, a scale's readings, or a day's monitoring."""
    info = MonitoringInfo.NUMBER
    local, utc = file.first(info, MonitoringInfo.LOCAL_TIMESTAMP), file.first(info, TIMESTAMP)
    offset_s = local - utc if local and utc else 0
    resting = {
        _day(timestamp + offset_s): message.get(MonitoringHeartRate.DAY_HR_REST_BPM)
        or message.get(MonitoringHeartRate.WEEK_HR_REST_BPM)
        for message in file.messages(MonitoringHeartRate.NUMBER)
        if (timestamp := message.get(TIMESTAMP))
    }
    if resting and _was_barely_worn(file):
        resting = {}
    weights = {
        _day(message.get(TIMESTAMP)): message.get(WeightScale.WEIGHT_KG)
        for message in file.messages(WeightScale.NUMBER)
    }
    has_profile = file.count(UserProfile.NUMBER) and not weights
    return (profile_facts(file, file.first(FileId.NUMBER, FileId.TIME_CREATED)) if has_profile else ()) + believable(
        *(Facts(day, hr_rest_bpm=bpm) for day, bpm in resting.items() if day),
        *(Facts(day, weight_kg=kg) for day, kg in weights.items() if day),
    )


def _was_barely_worn(file: FitFile) -> bool:
    """Its resting heart rate is then only the lowest of a few waking hours."""
    if not file.count(Monitoring.NUMBER):
        return False
    pulses = file.table(Monitoring.NUMBER).column(Monitoring.HR_BPM)
    return pulses is None or bool((pulses > 0).sum() < _LEAST_PULSES_FOR_REST)


def _with_vendor_vo2max(file: FitFile, facts: Facts) -> Facts:
    for metrics in file.messages(ActivityMetrics.NUMBER):
        sport, vo2max = metrics.get(ActivityMetrics.SPORT), metrics.get(ActivityMetrics.VO2MAX)
        if vo2max and sport == _RUNNING:
            facts = facts._replace(vendor_running_vo2max=vo2max)
        # A ride that gave no fresh value may carry over the one for running.
        elif vo2max and sport == _CYCLING and metrics.get(ActivityMetrics.FRESH_VO2MAX) != 0:
            facts = facts._replace(vendor_cycling_vo2max=vo2max)
    return facts


def _day(timestamp: float | None) -> date | None:
    if timestamp is None or not FIRST_REAL_TIMESTAMP <= timestamp < _LAST_TIMESTAMP:
        return None
    return _EPOCH + timedelta(seconds=timestamp)
