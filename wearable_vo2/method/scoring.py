"""The numbers that turn an athlete's minutes into scored sessions. A gap is a difference of log index."""

from typing import Annotated, NamedTuple


class FaultRules(NamedTuple):
    shortest_s: Annotated[float, "s", "chosen: the warm-up and the fewest minutes"] = 480.0
    fewest_minutes: Annotated[int, "kept minutes", "chosen"] = 5
    lowest_reserve: Annotated[float, "of heart-rate reserve", "chosen: below it, mood and posture rule"] = 0.4
    highest_reserve: Annotated[float, "of heart-rate reserve", "chosen: a maximum is seldom known to the beat"] = 1.03
    brisk_cost: Annotated[float, "ml/kg/min", "chosen: 5.4 km/h on the level; anything slower is a stroll"] = 13.0
    brisk_share: Annotated[float, "of what is usual for such a body", "chosen: the old or heavy may go slower"] = 0.3
    telling_share: Annotated[float, "of the athlete's VO2max", "the cost that takes the lowest reserve"] = 0.45
    highest_index: Annotated[float, "ml/kg/min", "chosen: beyond anyone, with room for a wrong maximum"] = 110.0
    least_work_per_beat: Annotated[float, "of the athlete's usual", "chosen: for a peak to be believed"] = 0.8

    neighbours: Annotated[int, "sessions", "chosen: their median is the athlete's own line"] = 15
    fewest_stretch_minutes: Annotated[int, "min", "chosen: for a part of a session to be judged"] = 3
    stretch_gap: Annotated[float, "gap", "chosen: between the sides of a jump in heart rate"] = 0.14
    cadence_gap: Annotated[float, "gap", "chosen: between minutes at the step rate and the others"] = 0.05
    minute_gap: Annotated[float, "gap", "chosen: between a minute and its session"] = 0.3
    climb_bpm: Annotated[float, "bpm at a steady pace", "chosen: 40, less what the first minutes hide"] = 35.0
    climb_minutes: Annotated[int, "min", "chosen: over longer, heat and thirst can do that"] = 60
    steady_work: Annotated[float, "share of the work", "chosen"] = 0.08

    shortest_effort_s: Annotated[float, "s", "chosen: long enough for heart rate to catch up"] = 480.0
    best_within_days: Annotated[int, "days", "chosen: on either side of an effort"] = 180
    near_best: Annotated[float, "of the best speed or power", "chosen"] = 0.95
    hard_reserve: Annotated[float, "of heart-rate reserve", "chosen: the same work at such a pulse was hard"] = 0.88
    far_below: Annotated[float, "of heart-rate reserve", "chosen: under a like effort of the same weeks"] = 0.12
    fewest_hard: Annotated[int, "like efforts in the same weeks", "chosen"] = 3
    hard_over_usual: Annotated[float, "of the usual speed or power", "chosen: a best this high was hard"] = 1.15
    low_reserve: Annotated[float, "of heart-rate reserve", "chosen: no hard half hour takes less"] = 0.8
    low_pulse_gap: Annotated[float, "gap", "chosen: above the line, for a low pulse to be no good day"] = 0.12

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

    wander_sd: Annotated[float, "gap after a day", "how fast fitness moves in the public archives"] = 0.006
    loss_per_c: Annotated[float, "gap a degree", "about Ely et al. 2007's slowing of marathons"] = 0.003
    loss_per_c_sd: Annotated[float, "gap a degree, between athletes", "chosen"] = 0.0015
    coolest_c: Annotated[float, "°C", "chosen: cooler air brings no gain"] = 10.0
    hottest_c: Annotated[float, "°C", "chosen: more is the sun on the watch"] = 40.0
    loss_per_km: Annotated[float, "gap for each 1,000 m of altitude", "Wehrlin and Hallén 2006"] = 0.063
    lowest_altitude_m: Annotated[float, "m", "Wehrlin and Hallén 2006"] = 300.0
    highest_altitude_m: Annotated[float, "m", "chosen"] = 4000.0
    loss_per_start: Annotated[float, "gap", "chosen: as if an eighth of the extra beats stayed"] = 0.15
    loss_per_start_sd: Annotated[float, "gap, between athletes", "as in the public archives"] = 0.08
    gain_per_work_sd: Annotated[float, "gap for each unit of log work", "as in the public archives"] = 0.2
    most_gain_per_work: Annotated[float, "the same", "chosen: more is an error of speed or power"] = 0.4
    hike_loss: Annotated[float, "gap", "a day pack and a dirt path, in Pandolf et al. 1977's equation"] = 0.15
    hike_loss_sd: Annotated[float, "gap, between athletes and between hikes", "chosen"] = 0.12
    hike_s: Annotated[float, "s", "chosen: a walk this long and this hilly is a hike"] = 5400.0
    hike_ascent_m: Annotated[float, "m", "chosen"] = 200.0
    treadmill_sd: Annotated[float, "gap", "chosen: a watch only guesses a treadmill's speed"] = 0.15
    sensor_sd: Annotated[float, "gap", "chosen: the usual offset, though a few are far larger"] = 0.04
    format_sd: Annotated[float, "gap", "chosen: of files that do not name their watch, beside those that do"] = 0.015
    strap_weight: Annotated[float, "sessions on a wrist", "chosen: what one with a strap is worth to the level"] = 3.0


class Errors(NamedTuple):
    day_sd: Annotated[float, "gap", "chosen on the public archives: the day itself"] = 0.03
    drift_sd: Annotated[float, "gap for each unit of log time", "chosen on the public archives"] = 0.07
    minute_sd: Annotated[float, "gap", "chosen on the public archives"] = 0.08
    scatter_share: Annotated[float, "of the minutes' disagreement", "chosen on the public archives"] = 0.3
    per_effort_sd: Annotated[float, "slope of log cost on effort", "between the Dublin tests (Donne et al.)"] = 0.5
    neighbour_days: Annotated[int, "days", "chosen: fitness hardly changes in this time"] = 14
    spell_sd: Annotated[float, "gap", "chosen: what the sessions of one hot or tired week share"] = 0.01
    spell_days: Annotated[float, "SD of the sessions' days", "chosen: at which half of that averages out"] = 4.5
    most_doubt: Annotated[float, "share of a gap", "chosen: so that a few sessions alone give no verdict"] = 0.75
    slow_sd_per_year: Annotated[float, "gap", "chosen: shoes, routes and maximum heart rate change unseen"] = 0.01
    idle_sd: Annotated[float, "gap after a day", "chosen: how fast a value goes stale"] = 0.002
    vague_variances: Annotated[float, "times the median", "chosen: such a session says little of the noise"] = 1.5
    misfit: Annotated[float, "times the expected variance", "chosen: up to this, it is fitness moving"] = 1.5
    prior_pairs: Annotated[float, "pairs of sessions", "chosen: the weight of the usual noise"] = 5.0
    largest_gap_sds: Annotated[float, "SDs", "chosen: one odd pair does not set the athlete's noise"] = 4.0
    explained_sds: Annotated[float, "SDs", "chosen: a larger gap from the value before is not noise"] = 3.0

    medicated_hr_max_sd_bpm: Annotated[float, "bpm", "beta blockers lower it by about this much"] = 25.0
    lab_sd: Annotated[float, "log VO2max", "between the retest errors of Katch et al. 1982 and Vickers 2003"] = 0.04
    furthest_lab_days: Annotated[int, "days", "chosen: from a lab test to the nearest value"] = 180
    unseen_sd_per_year: Annotated[float, "log VO2max", "chosen: how far fitness may wander unseen"] = 0.08
