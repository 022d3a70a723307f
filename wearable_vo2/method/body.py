"""The numbers that turn what the files say of the athlete's body into a profile."""

from typing import Annotated, NamedTuple


class BodyRules(NamedTuple):
    hr_rest_smoothing_days: Annotated[int, "days", "chosen: a sick week is not a loss of fitness"] = 42
    weight_smoothing_days: Annotated[int, "days", "chosen: scales swing by a kilogram from day to day"] = 7
    workouts_for_a_peak: Annotated[int, "workouts", "chosen: so that no spike, nor two, can set the maximum"] = 3
    peak_agreement_bpm: Annotated[float, "bpm", "chosen: a true ceiling is met again, while faults scatter"] = 6.0
    default_setting_bpm: Annotated[float, "bpm from 220 minus age", "chosen: ages are known to the year"] = 1.6
    furthest_setting_sds: Annotated[float, "SDs above the age formula", "chosen: further, a spike set it"] = 3.0
    setting_sd_bpm: Annotated[float, "bpm", "chosen: the error of a watch's maximum"] = 6.0
    peak_sd_bpm: Annotated[float, "bpm", "chosen: the error of a maximum seen in workouts"] = 5.0
