"""The thresholds that guard best efforts, and those that turn them into race times."""

from typing import Annotated, NamedTuple


class EffortRules(NamedTuple):
    fastest_mps: Annotated[float, "m/s for 5 s", "chosen: faster than any kilometre was ever run"] = 8.5
    sprint_mps: Annotated[float, "m/s for 5 s", "chosen: anyone can reach it, however slow the rest of the run"] = 5.5
    fastest_surge: Annotated[float, "times the run's upper quartile of speed", "chosen: as in hard intervals"] = 2.0
    jump_s: Annotated[float, "s", "chosen: a GPS jump is over by then, and a bus ride is not"] = 30.0
    most_jumps: Annotated[float, "share of a run's distance", "chosen: more, and it was no run"] = 0.5
    long_stop_s: Annotated[float, "s", "chosen: as on a start line, or past a finish"] = 45.0
    altimeter_error_m: Annotated[float, "m", "chosen: a drop that any stretch may show"] = 8.0
    steepest_descent: Annotated[float, "net drop over distance", "chosen: worth about 1 % of the time"] = 0.007


class RaceRules(NamedTuple):
    """Shares are of VDOT, unless they say otherwise. docs/races.md shows what each rule is worth."""

    believed_with_strides: Annotated[float, "times the better runs around it", "chosen: a race among jogs"] = 1.9
    believed_without_cadence: Annotated[float, "times the better runs around it", "Daniels' slowest easy pace"] = 1.65
    believed_without_strides: Annotated[float, "times the better runs around it", "chosen: they have strides"] = 1.15
    believed_pulse: Annotated[float, "of a race's heart-rate reserve", "chosen: it stands for strides"] = 0.95
    believed_power: Annotated[float, "times the better rides around it", "chosen: more is a stuck meter"] = 2.0

    shortest_m: Annotated[float, "m", "chosen: shorter efforts show speed and GPS error"] = 3000.0
    last_days: Annotated[int, "days", "chosen: a year, and room for a yearly race to move"] = 380
    trend_share: Annotated[float, "of the trend's change", "chosen: performance moves less than the trend"] = 0.5
    most_gain: Annotated[float, "share", "chosen: a greater gain would show in new efforts"] = 0.04
    most_loss: Annotated[float, "share", "chosen: a loss shows in no effort, so more is let through"] = 0.10
    fade_per_year: Annotated[float, "share", "chosen: the best of many days was partly luck"] = 0.01
    fade_per_idle_year: Annotated[float, "share", "chosen: less than detraining, as files may be missing"] = 0.06
    idle_after_days: Annotated[int, "days without a run", "chosen: a rest costs little"] = 21
    fade_per_doubling: Annotated[float, "share", "chosen: runners are best at the distance they show"] = 0.01

    racing_reserve: Annotated[float, "of heart-rate reserve", "chosen: the mean of an hour's race"] = 0.87
    reserve_per_doubling: Annotated[float, "of heart-rate reserve", "chosen: 0.90 in 20 min, 0.83 in 4 h"] = -0.02
    racing_over_training: Annotated[float, "times the better runs around it", "Daniels' easy pace, roughly"] = 1.25
    headroom_share: Annotated[float, "of what an effort seems to leave in hand", "chosen with the back-test"] = 0.65
    headroom_without_pulse: Annotated[float, "share", "chosen: some best efforts are races, and some are not"] = 0.03
    most_headroom: Annotated[float, "share", "chosen: with more in hand, an effort is not hard"] = 0.2
    typical_ratio: Annotated[float, "VDOT over VO2max", "the middle of six runners' 0.79 to 0.90"] = 0.82
    highest_ratio: Annotated[float, "VDOT over VO2max", "near the top of those"] = 0.88

    race_half_life_days: Annotated[float, "days", "chosen: the newest race weighs most"] = 45.0
    slowest_flagged: Annotated[float, "share below the best effort", "chosen: a trail race, or pacing a friend"] = 0.06
    marathon_slowing: Annotated[float, "share of time, with no training", "chosen: a rule of thumb"] = 0.08

    race_sd: Annotated[float, "share of time", "chosen: courses and days differ"] = 0.033
    race_sd_per_doubling: Annotated[float, "share of time", "chosen: some have speed, and some stamina"] = 0.018
    effort_sd: Annotated[float, "share of time", "chosen with the back-test in view"] = 0.052
    trend_sd: Annotated[float, "share of time", "chosen: economy and the trend's level both vary"] = 0.09
