"""Minutes and sessions whose fault shows only against the athlete's own line: the usual index of their neighbours."""

import numpy as np

from wearable_vo2.arrays import Flags, Integers, median, medians
from wearable_vo2.method import Method
from wearable_vo2.method.scoring import FaultRules
from wearable_vo2.model.minutes import Candidates, Minutes
from wearable_vo2.quality.bests import WHOLE_RUN, effort_table
from wearable_vo2.quality.reasons import Drop
from wearable_vo2.workout import Series

_SDS_PER_MEDIAN_DEVIATION = 1.48  # of a normal distribution


def own_line(values: Series, usable: Flags, rules: FaultRules) -> Series:
    """For each session, the median of the nearest usable sessions."""
    return medians(_nearest(values, usable, rules.neighbours)) if usable.any() else values


def without_cadence_lock(minutes: Minutes, log_index: Series, rules: FaultRules) -> Minutes:
    """A pulse near the step rate is a fault only where those minutes disagree with the rest of their session."""
    near = minutes.kept & minutes.segments["near_cadence"]
    free = minutes.kept & ~near
    has_both = np.minimum(minutes.sums(free), minutes.sums(near)) >= rules.fewest_stretch_minutes
    apart = abs(minutes.means(log_index, near) - minutes.means(log_index, free)) > rules.cadence_gap
    return minutes.dropping(near & (has_both & apart)[minutes.session], Drop.CADENCE_LOCK)


def without_sensor_jumps(minutes: Minutes, log_index: Series, line: Series, rules: FaultRules) -> Minutes:
    """Where the stretches between jumps in heart rate disagree, keep the one that agrees with the line."""
    jumps = minutes.segments["hr_jumps"]
    stretch = (jumps | (np.diff(minutes.session, prepend=-1) > 0)).cumsum() - 1
    above_maximum = np.bincount(stretch, minutes.drops == Drop.TOO_HIGH)[stretch] >= rules.fewest_stretch_minutes
    minutes = minutes.dropping(jumps | above_maximum & (minutes.sums(jumps) > 0)[minutes.session], Drop.HEART_RATE_JUMP)

    counts = np.bincount(stretch, minutes.kept)
    means = np.bincount(stretch, log_index * minutes.kept) / np.maximum(counts, 1)
    session = minutes.session[stretch.searchsorted(np.arange(len(counts)))]
    # A short stretch may lie near the line by luck, so it must lie clearly nearer to win.
    doubt = abs(means - line[session]) + rules.stretch_gap * (counts < rules.fewest_minutes)
    worst_first = np.argsort(-np.where(counts > 0, doubt, np.inf), kind="stable")
    trusted = np.zeros(minutes.session_count)
    trusted[session[worst_first]] = means[worst_first]  # the last write wins
    return minutes.dropping((abs(means - trusted[session]) > rules.stretch_gap)[stretch], Drop.HEART_RATE_JUMP)


def without_stray_minutes(minutes: Minutes, log_index: Series, weights: Series, rules: FaultRules) -> Minutes:
    session_index = minutes.means(log_index, weights * minutes.kept)
    return minutes.dropping(abs(log_index - session_index[minutes.session]) > rules.minute_gap, Drop.OFF_LINE)


def pulse_climbs_bpm(minutes: Minutes, log_work: Series, rules: FaultRules) -> Series:
    """For each session, how far heart rate came to stand above its first kept minutes at no more work; 0 if it did not.

    No heart drifts that far, so one end or the other is the sensor's doing.
    """
    kept, hr_bpm, fewest = minutes.kept, np.nan_to_num(minutes.column("hr_bpm")), rules.fewest_stretch_minutes
    rank = minutes.kept_so_far()
    first = kept & (rank <= fewest)
    risen_bpm = hr_bpm - minutes.means(hr_bpm, first)[minutes.session]
    steady = abs(log_work - minutes.means(log_work, first)[minutes.session]) < rules.steady_work
    unbroken = minutes.sums(kept & ~steady & (rank <= rules.climb_minutes)) < fewest
    climbed = kept & steady & (risen_bpm > rules.climb_bpm) & (minutes.exercised_min() < rules.climb_minutes)
    return minutes.means(risen_bpm, climbed) * (unbroken & (minutes.sums(climbed) >= fewest))


def low_pulses_bpm(candidates: Candidates, above_line: Series, sound: Flags) -> Series:
    """For each session, the heart rate of an effort that was too near the athlete's best to have been so easy; else 0.

    A jogger's best may be easy, so it must be known as hard: by the pulse of its like in the same weeks, or, if the
    session also scores far above its neighbours, by their pulse at any time or by standing far above the usual.
    """
    rules, window_days = candidates.method.faults, candidates.method.window_days
    efforts, owner = effort_table([summary.packed_efforts for summary in candidates.summaries])
    reserve, work, days = candidates.reserve_used(efforts["hr_bpm"], owner), efforts["work"], candidates.days[owner]
    is_long = (efforts["time_s"] >= rules.shortest_effort_s) & (efforts["rung"] != WHOLE_RUN)
    is_low, is_hard = is_long & (reserve < _low_reserve(efforts["time_s"], rules)), reserve > rules.hard_reserve
    stands_out, low_bpm = above_line[owner] > rules.low_pulse_gap, np.zeros(len(above_line))
    for rung in set(efforts["rung"][is_low].tolist()):
        own = np.flatnonzero(efforts["rung"] == rung)
        known, low = own[sound[owner[own]]], own[is_low[own]]
        hard = known[is_hard[known]]
        nearby = _within(days[low], days[hard], window_days, hard)
        far_above = (nearby >= 0) & (reserve[nearby] > reserve[low, None] + rules.far_below)
        matched = (far_above & _is_like(work[nearby], work[low, None], rules)).sum(axis=1) >= rules.fewest_hard
        for at, is_matched in zip(low[matched | stands_out[low]], matched[matched | stands_out[low]], strict=True):
            others = known[abs(days[known] - days[at]) <= rules.best_within_days]
            if len(others) and _is_like(work[others].max(), work[at], rules):
                was_hard = (is_hard[others] & _is_like(work[others], work[at], rules)).any()
                if is_matched or was_hard or work[at] > rules.hard_over_usual * median(work[others]):
                    low_bpm[owner[at]] = efforts["hr_bpm"][at]
    return low_bpm


def _within(days: Integers, other_days: Integers, reach_days: int, others: Integers) -> Integers:
    """A row for each day: the others that lie within its reach, filled up with -1."""
    firsts, ends = other_days.searchsorted(days - reach_days), other_days.searchsorted(days + reach_days, "right")
    positions = firsts[:, None] + np.arange((ends - firsts).max(initial=0))
    return np.where(positions < ends[:, None], others.take(positions, mode="clip"), -1) if len(others) else positions


def _is_like(work: Series, other: Series, rules: FaultRules) -> Flags:
    return np.minimum(work, other) >= rules.near_best * np.maximum(work, other)


def _low_reserve(time_s: Series, rules: FaultRules) -> Series:
    """Past half an hour, even a race takes less: 7 % less for each doubling."""
    return rules.low_reserve * np.maximum(time_s / 1800, 1) ** -0.1


def outlying_gaps(log_index: Series, days: Integers, usable: Flags, strides: Flags, method: Method) -> Series:
    """For each session too far from the line to be a good or a bad day, how far; 0 for the others.

    Where runs show a runner's cadence, they alone draw the line, so that rides saved as runs cannot outvote them.
    """
    rules = method.faults
    if not usable.any():
        return np.zeros(len(log_index))
    proven = usable & strides if np.count_nonzero(usable & strides) > 1 else usable
    many = np.sort(_nearest(log_index, proven, rules.wheels_neighbours), axis=1)
    on_wheels = usable & (log_index - many[:, (many.shape[1] - 1) // 4] > rules.wheels_gap)
    trusted, far = proven & ~on_wheels, on_wheels
    gaps = log_index - own_line(log_index, trusted, rules)
    if np.count_nonzero(trusted) >= rules.fewest_neighbours:
        days_apart = medians(abs(_nearest(days.astype(float), trusted, rules.neighbours) - days[:, None]))
        sd = _SDS_PER_MEDIAN_DEVIATION * median(abs(gaps[trusted]))
        usual = np.clip(rules.outlier_sds * sd, rules.smallest_outlier_gap, rules.largest_outlier_gap)
        stray = usable & (abs(gaps) > usual + rules.gap_per_day * np.maximum(days_apart - method.window_days, 0))
        # Nothing saved by mistake looks like a loss of fitness for long, but a ride can look like a gain.
        may_be_real = stray & ~on_wheels & ((gaps < 0) | proven)
        far = on_wheels | stray & ~_in_a_row(np.sign(gaps) * may_be_real, usable, rules.fewest_in_a_change)
    return gaps * far


def _nearest(values: Series, usable: Flags, count: int) -> Series:
    """A row for each session: the values of the usable sessions around it, of which there is at least one."""
    candidates = values[usable]
    count = min(count, len(candidates))
    first = (usable.cumsum() - 1 - count // 2).clip(0, len(candidates) - count)
    return candidates[first[:, None] + np.arange(count)]


def _in_a_row(sides: Series, usable: Flags, fewest: int) -> Flags:
    """Sessions among enough consecutive usable ones on the same side, which is -1 or 1."""
    streak = (np.diff(sides[usable], prepend=0) != 0).cumsum()
    in_a_row = np.zeros(len(sides), bool)
    in_a_row[usable] = (np.bincount(streak)[streak] >= fewest) & (sides[usable] != 0)
    return in_a_row
