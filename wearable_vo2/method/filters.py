"""The thresholds that judge a minute while its file is read, before anything is known of the athlete."""

from typing import Annotated, NamedTuple

from wearable_vo2.method.races import EffortRules
from wearable_vo2.sports import Sports


class MinuteRules(NamedTuple):
    warm_up_s: Annotated[float, "s", "chosen: the fast rise of heart rate; drift is the slow one"] = 180.0
    recovery_lag_s: Annotated[float, "s", "chosen: how a stop or a walk fades from heart rate"] = 60.0
    most_stopped: Annotated[float, "share of a minute", "chosen"] = 0.2
    most_walked: Annotated[float, "share of a minute", "chosen: run-walk workouts still count"] = 0.6
    most_coasted: Annotated[float, "share of a minute", "chosen"] = 0.35
    most_work_change: Annotated[float, "share of a minute's work", "chosen"] = 0.5

    standing_mps: Annotated[float, "m/s", "chosen: GPS wanders this fast"] = 0.5
    slowest_run_mps: Annotated[float, "m/s", "chosen"] = 1.0
    slowest_run_without_cadence_mps: Annotated[float, "m/s", "chosen: most people change gait near 2"] = 1.8
    fastest_walk_mps: Annotated[float, "m/s", "chosen: most people change gait near 2"] = 2.3
    slowest_running_cadence_rpm: Annotated[float, "strides a minute", "chosen"] = 65.0
    fastest_walking_cadence_rpm: Annotated[float, "strides a minute", "chosen: a brisk walk reaches 70"] = 74.0
    fewest_strides: Annotated[float, "share of a run", "chosen: for its cadence to be believed"] = 0.1
    walking_cost: Annotated[float, "of running the same level distance", "ACSM; Minetti et al. 2002"] = 0.6
    no_saving_grade: Annotated[float, "rise over run", "chosen: on hills and trails, walking is no cheaper"] = 0.05
    fastest_step_mps: Annotated[float, "m/s for 5 s", "chosen: only a sprinter or a GPS jump gets there"] = 11.0
    quiet_grade: Annotated[float, "root mean square", "chosen: too little to matter, hills or noise"] = 0.02
    fastest_climb_mps: Annotated[float, "m/s upward", "beyond the record for a vertical kilometre"] = 0.65
    most_too_fast: Annotated[float, "share of a session", "chosen"] = 0.05
    least_sign_of_hills: Annotated[float, "correlation", "chosen: of a grade with the next, or with slowing"] = 0.3
    steepest_walk_down: Annotated[float, "fall over run", "chosen: steeper, braking sets the pulse"] = 0.04
    highest_step_power_w: Annotated[float, "W for 5 s", "chosen: only a sprinter or a fault gets there"] = 1500.0
    coasting_w: Annotated[float, "W", "chosen"] = 10.0

    frozen_minutes: Annotated[int, "min", "chosen: a living pulse moves by a beat sooner"] = 3
    jump_bpm: Annotated[float, "bpm in 20 s", "chosen: beyond what the work explains"] = 18.0
    fastest_fall_bpm: Annotated[float, "bpm in 20 s", "chosen: even at a dead stop"] = 30.0
    bpm_per_work: Annotated[float, "bpm", "chosen: between rest and a hard effort"] = 100.0
    locked_gap_bpm: Annotated[float, "bpm from the step rate", "chosen: a free pulse wanders further"] = 1.2
    locked_minutes: Annotated[int, "min", "chosen: a free pulse wanders sooner"] = 5
    near_cadence_bpm: Annotated[float, "bpm from the step rate", "chosen"] = 3.0
    peak_from_minute: Annotated[int, "min", "chosen: by then a dry strap is wet"] = 15
    calm_minutes: Annotated[int, "min", "chosen: with no sensor jump, on each side of a peak"] = 10

    skin_c: Annotated[float, "°C", "usual for the wrist"] = 33.0
    skin_share: Annotated[
        float, "of a wrist thermometer's reading", "its slope on the normal, in the public archives"
    ] = 0.55


class Filters(NamedTuple):
    """The part of a method that a worker needs, and that the cache is keyed on."""

    minutes: MinuteRules = MinuteRules()
    sports: Sports = Sports()
    efforts: EffortRules = EffortRules()
