"""Maximum heart rate where the athlete has not given it: one constant for the whole history, apart from ageing."""

from wearable_vo2.athlete import DAYS_PER_YEAR, History
from wearable_vo2.errors import Flag
from wearable_vo2.facts import Origin
from wearable_vo2.measures import HR_MAX
from wearable_vo2.method import Method
from wearable_vo2.method.body import BodyRules

Readings = list[tuple[int, float]]  # day ordinal, value


def infer_hr_max(
    settings_bpm: Readings, peaks_bpm: Readings, age: History | None, today: int, method: Method
) -> History:
    """The device's setting, else the age formula, raised to the peak that several workouts sustained."""
    rules, assumed = method.body, method.level.assumed
    age_years = age.values[0] if age else None

    def is_default(day: int, bpm: float) -> bool:
        """Watches start out with 220 minus age, which says nothing about this athlete."""
        if age_years is None:
            return False
        return abs(220 - age_years + (today - day) / DAYS_PER_YEAR - bpm) < rules.default_setting_bpm

    def aged(dated: Readings) -> list[float]:
        """What each value comes to today, highest first."""
        today_bpm = (bpm + assumed.hr_max_per_year * (today - day) / DAYS_PER_YEAR for day, bpm in dated)
        return sorted(today_bpm, reverse=True)

    for_age_bpm = assumed.hr_max_bpm(age_years)
    highest_bpm = for_age_bpm + rules.furthest_setting_sds * assumed.hr_max_sd_bpm
    own_settings = [(day, bpm) for day, bpm in settings_bpm if not is_default(day, bpm)]
    if chosen := [bpm for bpm in aged(own_settings) if bpm < highest_bpm]:
        bpm, origin, detail = chosen[len(chosen) // 2], Origin.FILES, ""
    else:
        bpm, origin = for_age_bpm, Origin.ASSUMED
        detail = "208 - 0.7 x age" if age else "usual for an adult"
    if (peak_bpm := _repeated_peak(aged(peaks_bpm), rules)) > bpm:
        bpm, origin, detail = peak_bpm, Origin.INFERRED, f"sustained in {rules.workouts_for_a_peak} or more workouts"
    return History((today,), (bpm,), origin, detail, assumed.hr_max_per_year)


def contradicted_by_peaks(hr_max: History, peaks_bpm: Readings, method: Method) -> list[str]:
    """A note if several workouts sustained more than the athlete gave as their maximum."""
    if not (hr_max.origin.is_stated and peaks_bpm):
        return []
    rules = method.body
    limits_bpm = hr_max.over([day for day, _ in peaks_bpm]) + rules.peak_agreement_bpm / 2
    above = [bpm for (_, bpm), limit in zip(peaks_bpm, limits_bpm, strict=True) if bpm > limit]
    if not (peak_bpm := _repeated_peak(sorted(above, reverse=True), rules)):
        return []
    text = f"Several workouts sustained {peak_bpm:.0f} bpm, so the maximum given, and the estimate, look too low."
    return [Flag(text, "contradiction", "hr_max_bpm")]


def hr_max_sd_bpm(origin: Origin, method: Method) -> float:
    """How far off a value of this origin is likely to be."""
    rules, assumed = method.body, method.level.assumed
    sds_bpm = {
        Origin.FILES: rules.setting_sd_bpm,
        Origin.INFERRED: rules.peak_sd_bpm,
        Origin.ASSUMED: assumed.hr_max_sd_bpm,
    }
    return sds_bpm.get(origin, 0.0)


def _repeated_peak(highest_first: list[float], rules: BodyRules) -> float:
    for highest, repeated in zip(highest_first, highest_first[rules.workouts_for_a_peak - 1 :], strict=False):
        if highest - repeated <= rules.peak_agreement_bpm and HR_MAX.is_possible(highest):
            return repeated
    return 0.0
