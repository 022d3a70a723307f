"""What to do about each reason for a workout not to count."""

from collections import Counter
from typing import NamedTuple

from wearable_vo2.analysis import Analysis, Session
from wearable_vo2.measures import M_PER_MILE
from wearable_vo2.quality.reasons import Drop, Rejection
from wearable_vo2.sports import SPORTS

SENSOR_FAULTS = (Drop.NO_HEART_RATE, Drop.FROZEN, Drop.CADENCE_LOCK, Drop.HEART_RATE_JUMP)
_FASTEST_LIKELY_WALK_MPS = 1.9  # most people would sooner run


class Advice(NamedTuple):
    title: str
    why: str  # it can stand alone beside a reason
    command: str = ""


_OVERRULE = "wearable-vo2 include START"
_POWER_METER = Advice(
    "Ride with a power meter", "A ride needs a power meter or a smart trainer: speed says too little."
)
_TREADMILL = Advice(
    "Let the treadmill count",
    "These can count if you opt in. Outdoor workouts of the same weeks then correct the treadmill's speed.",
    "wearable-vo2 profile --treadmill",
)
_WRONG_SPORT = Advice("Choose the right sport", "Choose the right sport on the watch before you start.")
_SENSOR = Advice(
    "Check your heart-rate sensor",
    "A sensor fault is the usual cause, and a chest strap the cure. If you trust the reading, include the workout.",
    _OVERRULE,
)
_FIXED: dict[Rejection | None, Advice] = {
    Rejection.EXCLUDED: Advice("Include it again", "You can let it count again.", _OVERRULE),
    Rejection.CLOCK_NOT_SET: Advice("Set your watch's clock", "Let the watch find GPS or your phone before you start."),
    Rejection.TREADMILL: _TREADMILL,
    Rejection.TREADMILL_WALK: _TREADMILL,
    Rejection.E_BIKE: Advice("Ride without a motor", "A motor's share of the work is unknown, so ride without one."),
    Rejection.NO_HEART_RATE: Advice(
        "Record your heart rate", "Wear a sensor. If you did, export the watch's own file, which keeps heart rate."
    ),
    Rejection.NO_SPEED: Advice("Turn GPS on", "Turn GPS on: the estimate compares your pace with your heart rate."),
    Rejection.NO_POWER: _POWER_METER,
    Rejection.ESTIMATED_POWER: _POWER_METER,
    Rejection.NOT_A_RUN: _WRONG_SPORT,
    Rejection.NOT_A_WALK: _WRONG_SPORT,
    Rejection.FALSE_PULSE: _SENSOR,
    Rejection.IMPLAUSIBLE: _SENSOR,
}


def remedy(session: Session, analysis: Analysis) -> Advice | None:
    """None where nothing needs doing: it counts, or is a copy, another sport or no workout."""
    faults = analysis.method.faults
    if session.rejection is Rejection.TOO_SHORT:
        return Advice("Go on for longer", f"A workout needs at least {faults.shortest_s / 60:.0f} minutes to count.")
    if session.rejection is not Rejection.TOO_FEW_MINUTES or not session.summary:
        return _FIXED.get(session.rejection)
    needs = f"It takes {faults.fewest_minutes} usable minutes after the warm-up."
    dropped = Counter(drop for drop in session.drops.tolist() if drop not in (Drop.KEPT, Drop.WARM_UP))
    usual = max(dropped, key=dropped.__getitem__, default=None)
    if usual in SENSOR_FAULTS:
        return Advice("Check your heart-rate sensor", f"{needs} Wear the watch snugly, or use a chest strap.")
    if SPORTS[session.summary.sport].is_walk:
        return Advice("Walk uphill or more briskly", enough_effort(session.summary.sport, analysis))
    title = "Go a little harder" if usual == Drop.TOO_EASY else "Add a steady half hour"
    return Advice(title, f"{needs} {enough_effort(session.summary.sport, analysis)}")


def enough_effort(sport: str, analysis: Analysis) -> str:
    """The kind of workout that would count, with this athlete's heart rates."""
    profile, day = analysis.profile, analysis.last_day
    rest_bpm, max_bpm = profile.hr_rest_bpm.on(day), profile.hr_max_bpm.on(day)
    pulse = f"a pulse above about {rest_bpm + analysis.method.faults.lowest_reserve * (max_bpm - rest_bpm):.0f}"
    if not SPORTS[sport].is_walk:
        return f"Half an hour at an even effort, with few stops and {pulse}, is enough."
    if (slowest_mps := analysis.slowest_mps(sport)) > _FASTEST_LIKELY_WALK_MPS:
        return f"At your fitness, a walk counts only on a steady climb with {pulse}. An easy run says more."
    unit, length_m = ("mph", M_PER_MILE) if analysis.settings.units == "imperial" else ("km/h", 1000)
    return (
        f"A walk counts when it is uphill, or faster than {3600 * slowest_mps / length_m:.1f} {unit} on the level, "
        f"with {pulse}. Twenty minutes with few stops is enough."
    )
