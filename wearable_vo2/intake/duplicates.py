"""Finding one workout that is present twice: in two formats, from two devices, or shifted by whole hours."""

from collections import deque
from collections.abc import Sequence
from functools import reduce

import numpy as np

from wearable_vo2.arrays import median
from wearable_vo2.intake.logbook import LogEntry
from wearable_vo2.quality.summary import SEGMENT_S, Summary
from wearable_vo2.sports import RUNNING
from wearable_vo2.workout import UNKNOWN_SPORT, Series

_HOUR_S = 3600
_FURTHEST_SHIFT_S = 14 * _HOUR_S  # the furthest time zone from UTC; a whole day would be the next day's run
_SHIFT_SLACK_S = 5
CLOCK_SET_UNIX_S = 915_148_800  # 1999: workouts before it all start when their watch was switched on
_MOST_NEIGHBOURS = 32  # keeps the time linear however many workouts claim the same day
_LEAST_SHARED = 0.5  # of a workout's minutes, for it to be a copy of another
_CLEARLY_MORE = 1.1
SAME_PULSE_BPM = 1  # between the means of two exports of one recording


def with_duplicates_marked(entries: Sequence[LogEntry]) -> list[LogEntry]:
    """Each duplicate names the copy that is kept, which gains what only the others knew. Of equals, the first is."""
    summaries = {place: entry.summary for place, entry in enumerate(entries) if entry.summary}
    marked = list(entries)
    duplicates: dict[int, list[int]] = {}
    recent: deque[int] = deque(maxlen=_MOST_NEIGHBOURS)
    for new in sorted(summaries, key=lambda place: summaries[place].start_unix_s):
        while recent and _end_unix_s(summaries[recent[0]]) + _FURTHEST_SHIFT_S < summaries[new].start_unix_s:
            recent.popleft()
        recent.append(new)
        for old in list(recent)[-2::-1]:  # the nearest start first
            shift_s = _shift_s(summaries[old], summaries[new])
            if shift_s is None:
                continue
            is_better = _is_better(summaries[new], entries[new].labelled, summaries[old], entries[old].labelled)
            kept, other = (new, old) if is_better else (old, new)
            if _repeats(summaries[other], summaries[kept], shift_s if other == new else -shift_s):
                duplicates.setdefault(kept, []).extend([other, *duplicates.pop(other, [])])
                recent.remove(other)
                if other == new:
                    break
    for kept, others in duplicates.items():
        marked[kept] = entries[kept]._replace(summary=reduce(_completed, (summaries[each] for each in [kept, *others])))
        for other in others:
            marked[other] = entries[other]._replace(duplicate_of=entries[kept].file)
    return marked


def is_serial(watch_id: str) -> bool:
    """Whether it stands for one watch, and not for all of a model."""
    return bool(watch_id) and not watch_id.startswith("model ")


def _end_unix_s(summary: Summary) -> float:
    return summary.start_unix_s + summary.elapsed_s


def _shift_s(earlier: Summary, later: Summary) -> int | None:
    """How far the later one's clock would be ahead if they were one workout; None if they cannot be."""
    starts_apart_s = later.start_unix_s - earlier.start_unix_s
    for apart_s in (starts_apart_s, starts_apart_s + later.elapsed_s - earlier.elapsed_s):
        shift_s = round(apart_s / _HOUR_S) * _HOUR_S
        on_the_hour = 0 < shift_s <= _FURTHEST_SHIFT_S and abs(apart_s - shift_s) <= _SHIFT_SLACK_S
        if on_the_hour and abs(later.elapsed_s - earlier.elapsed_s) <= 2 * SEGMENT_S:
            return shift_s
    return 0 if starts_apart_s <= earlier.elapsed_s else None


def _repeats(other: Summary, kept: Summary, shift_s: int) -> bool:
    """Whether `other`, once its clock is put back by `shift_s`, is mostly a recording of the same minutes."""
    lead_s = other.start_unix_s - shift_s - kept.start_unix_s
    own_s, kept_s = other.segments["start_s"] + np.float64(lead_s), kept.segments["start_s"]
    if min(len(own_s), len(kept_s)) < 2:
        return not shift_s and abs(lead_s) <= _SHIFT_SLACK_S and other.sport == kept.sport
    nearest = np.minimum(np.searchsorted(kept_s, own_s - SEGMENT_S / 2), len(kept_s) - 1)
    shared = abs(kept_s[nearest] - own_s) <= SEGMENT_S / 2
    if shared.mean() < _LEAST_SHARED:
        return False

    def gap(channel: str) -> float | None:
        return _relative_gap(other.segments[channel][shared], np.interp(own_s[shared], kept_s, kept.segments[channel]))

    hr_gap, speed_gap = gap("hr_bpm"), gap("speed_mps")
    if shift_s or kept.start_unix_s < CLOCK_SET_UNIX_S:
        # The clocks prove nothing, so only the very same recording will do: two commutes can be much alike.
        if hr_gap is None:
            return speed_gap is not None and speed_gap < 0.01
        return hr_gap < 0.003 and (speed_gap or 0) < 0.05
    if not (hr_gap is None or _may_be_simultaneous(other, kept, hr_gap)):
        return False
    if hr_gap is None and speed_gap is None:
        return other.sport == kept.sport or UNKNOWN_SPORT in (other.sport, kept.sport)
    return (hr_gap is not None and hr_gap < 0.04) or (speed_gap is not None and speed_gap < 0.12)


def _may_be_simultaneous(one: Summary, other: Summary, hr_gap: float) -> bool:
    """A watch records one workout at a time, so two of its own that overlap and differ show a wrong clock."""
    if (one.watch, one.watch_id) != (other.watch, other.watch_id):
        return True
    if is_serial(one.watch_id):
        short, long = sorted((one, other), key=lambda summary: summary.elapsed_s)
        overhang_s = max(long.start_unix_s - short.start_unix_s, _end_unix_s(short) - _end_unix_s(long))
        return overhang_s <= _SHIFT_SLACK_S and hr_gap < 0.01  # a copy that was cropped
    # Files with no serial number that are sampled alike: the later began from rest while the earlier was at work.
    earlier, later = sorted((one, other), key=lambda summary: summary.start_unix_s)
    lead_s = later.start_unix_s - earlier.start_unix_s
    is_alike = abs(one.samples * other.duration_s / max(other.samples * one.duration_s, 1) - 1) < 0.02
    then_bpm = np.interp(lead_s - SEGMENT_S / 2, earlier.segments["start_s"], earlier.segments["hr_bpm"])
    return not (is_alike and lead_s > SEGMENT_S and later.start_hr_bpm and later.start_hr_bpm < 0.75 * then_bpm)


def _relative_gap(one: Series, other: Series) -> float | None:
    """The typical difference between two series, where both have a value."""
    both = (one > 0) & (other > 0)
    if 2 * both.sum() < len(both):
        return None
    return median(abs(np.log(one[both] / other[both])))


def _is_better(copy: Summary, copy_is_labelled: bool, rival: Summary, rival_is_labelled: bool) -> bool:
    """By the first merit in which they clearly differ."""
    for own, theirs in zip(_merits(copy, copy_is_labelled), _merits(rival, rival_is_labelled), strict=True):
        if max(own, theirs) > _CLEARLY_MORE * min(own, theirs):
            return own > theirs
    return _tie_break(copy) > _tie_break(rival)


def _merits(summary: Summary, labelled: bool) -> tuple[float, ...]:
    has_power = bool(summary.mean_power_w) and not summary.estimated_power
    return (
        bool(summary.mean_hr_bpm),
        bool(summary.distance_m) or has_power,
        has_power and summary.sport != RUNNING.name,
        summary.duration_s,
        labelled,
        summary.sport != UNKNOWN_SPORT,
        int((summary.segments["drop"] == 0).sum()),
    )


def _tie_break(summary: Summary) -> tuple[float, ...]:
    """Ends on what was recorded, so that the files' names and order choose only among copies that are alike."""
    totals = summary.duration_s, summary.distance_m or 0, summary.mean_hr_bpm or 0, summary.mean_power_w or 0
    return summary.utc_offset_s is not None, summary.samples, *totals, -summary.start_unix_s


def _completed(own: Summary, theirs: Summary) -> Summary:
    """A copy in a poorer format must not hide that the workout was on a treadmill or an e-bike."""
    if not own.watch and own.mean_hr_bpm and abs(own.mean_hr_bpm - (theirs.mean_hr_bpm or 0)) < SAME_PULSE_BPM:
        own = own._replace(watch=theirs.watch, watch_id=theirs.watch_id, hr_sensor=theirs.hr_sensor)
    if own.normal_temperature_c is None:
        own = own._replace(normal_temperature_c=theirs.normal_temperature_c)
    return own._replace(
        indoor=own.indoor or theirs.indoor,
        assisted=own.assisted or theirs.assisted,
        name=own.name or theirs.name,
        race=own.race or theirs.race,
        hike=own.hike or theirs.hike,
        utc_offset_s=theirs.utc_offset_s if own.utc_offset_s is None else own.utc_offset_s,
    )
