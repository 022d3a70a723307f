"""The thresholds that guard best efforts."""

from typing import Annotated, NamedTuple


class EffortRules(NamedTuple):
    fastest_mps: Annotated[float, "m/s for 5 s", "chosen: faster than any kilometre was ever run"] = 8.5
    sprint_mps: Annotated[float, "m/s for 5 s", "chosen: anyone can reach it, however slow the rest of the run"] = 5.5
    fastest_surge: Annotated[float, "times the run's upper quartile of speed", "chosen: as in hard intervals"] = 2.0
    jump_s: Annotated[float, "s", "chosen: a GPS jump is over by then, and a bus ride is not"] = 30.0
    most_jumps: Annotated[float, "share of a run's distance", "chosen: more, and it was no run"] = 0.5
    altimeter_error_m: Annotated[float, "m", "chosen: a drop that any stretch may show"] = 8.0
    steepest_descent: Annotated[float, "net drop over distance", "chosen: worth about 1 % of the time"] = 0.007
