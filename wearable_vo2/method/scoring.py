"""The numbers that turn an athlete's minutes into scored sessions. A gap is a difference of log index."""

from typing import Annotated, NamedTuple


class FaultRules(NamedTuple):
    shortest_s: Annotated[float, "s", "chosen: the warm-up and the fewest minutes"] = 480.0
    fewest_minutes: Annotated[int, "kept minutes", "chosen"] = 5
    lowest_reserve: Annotated[float, "of heart-rate reserve", "chosen: below it, mood and posture rule"] = 0.4
    highest_reserve: Annotated[float, "of heart-rate reserve", "chosen: a maximum is seldom known to the beat"] = 1.03
    highest_index: Annotated[float, "ml/kg/min", "chosen: beyond anyone, with room for a wrong maximum"] = 110.0
    least_work_per_beat: Annotated[float, "of the athlete's usual", "chosen: for a peak to be believed"] = 0.8

    neighbours: Annotated[int, "sessions", "chosen: their median is the athlete's own line"] = 15
    fewest_stretch_minutes: Annotated[int, "min", "chosen: for a part of a session to be judged"] = 3
    stretch_gap: Annotated[float, "gap", "chosen: between the sides of a jump in heart rate"] = 0.14
    cadence_gap: Annotated[float, "gap", "chosen: between minutes at the step rate and the others"] = 0.05
    minute_gap: Annotated[float, "gap", "chosen: between a minute and its session"] = 0.3

    fewest_neighbours: Annotated[int, "sessions", "chosen: for one to be called an outlier"] = 5
    outlier_sds: Annotated[float, "of the athlete's SDs", "chosen"] = 3.5
    smallest_outlier_gap: Annotated[float, "gap", "chosen"] = 0.2
    largest_outlier_gap: Annotated[float, "gap", "chosen"] = 0.3
    gap_per_day: Annotated[float, "gap a day", "chosen: for neighbours outside the window"] = 0.002
    fewest_in_a_change: Annotated[int, "outliers in a row", "chosen: so many are illness or a comeback"] = 3
    wheels_gap: Annotated[float, "gap above the lower quartile", "chosen: training cannot do that"] = 0.42
    wheels_neighbours: Annotated[int, "sessions", "chosen"] = 61


class Corrections(NamedTuple):
    reference_minute: Annotated[float, "min", "chosen: about when lab stages fall"] = 12.0
    drift: Annotated[float, "gap for each unit of log time", "chosen on the public archives"] = 0.06
    drift_sd: Annotated[float, "the same, between athletes", "chosen"] = 0.02
    highest_drift: Annotated[float, "the same", "chosen"] = 0.12
    grade_share_sd: Annotated[float, "of Minetti's cost, between athletes", "chosen"] = 0.25
    highest_grade_share: Annotated[float, "of Minetti's cost", "chosen"] = 1.2
    response_minute_sd: Annotated[float, "gap", "chosen: neighbouring minutes err together"] = 0.15

    loss_per_c: Annotated[float, "gap a degree", "Jenkins et al. 2023, scaled to a session's early minutes"] = 0.002
    loss_per_c_sd: Annotated[float, "gap a degree, between athletes", "chosen"] = 0.002
    coolest_c: Annotated[float, "°C", "chosen: cooler air brings no gain"] = 10.0
    hottest_c: Annotated[float, "°C", "chosen: more is the sun on the watch"] = 40.0
    loss_per_km: Annotated[float, "gap for each 1,000 m of altitude", "Wehrlin and Hallén 2006"] = 0.063
    lowest_altitude_m: Annotated[float, "m", "Wehrlin and Hallén 2006"] = 300.0
    highest_altitude_m: Annotated[float, "m", "chosen"] = 4000.0
    loss_per_start_reserve: Annotated[float, "gap", "chosen: as if an eighth of the extra beats stayed"] = 0.15
    treadmill_nearby_days: Annotated[int, "days", "chosen: to the outdoor runs that it is compared with"] = 21


class Errors(NamedTuple):
    day_sd: Annotated[float, "gap", "chosen on the public archives: the day itself"] = 0.03
    drift_sd: Annotated[float, "gap for each unit of log time", "chosen on the public archives"] = 0.07
    minute_sd: Annotated[float, "gap", "chosen on the public archives"] = 0.08
    scatter_share: Annotated[float, "of the minutes' disagreement", "chosen on the public archives"] = 0.3
    per_effort_sd: Annotated[float, "slope of log cost on effort", "between the Dublin tests (Donne et al.)"] = 0.5
    neighbour_days: Annotated[int, "days", "chosen: fitness hardly changes in this time"] = 14
    shared_error: Annotated[float, "factor on variances", "chosen: the error of the personal constants"] = 1.05
    prior_pairs: Annotated[float, "pairs of sessions", "chosen: the weight of the usual noise"] = 8.0
    largest_gap_sds: Annotated[float, "SDs", "chosen: one odd pair does not set the athlete's noise"] = 4.0
    full_weight_sds: Annotated[float, "SDs", "Huber's rule: further out, a session pulls no harder"] = 3.0

    field_sd: Annotated[float, "log VO2max", "an allowance: the level was fitted indoors"] = 0.04
    medicated_hr_max_sd_bpm: Annotated[float, "bpm", "beta blockers lower it by about this much"] = 25.0
    lab_sd: Annotated[float, "log VO2max", "between the retest errors of Katch et al. 1982 and Vickers 2003"] = 0.04
    furthest_lab_days: Annotated[int, "days", "chosen: from a lab test to the nearest value"] = 180
    unseen_sd_per_year: Annotated[float, "log VO2max", "chosen: how far fitness may wander unseen"] = 0.08
