"""The samples of a FIT activity, in all the ways that devices store them."""

import numpy as np

from wearable_vo2.readers.fit.messages import FitFile, Table, counted_on, latest_known
from wearable_vo2.readers.fit.profile import EPOCH_UNIX_S, TIMESTAMP, Field, Record, StoredHeartRate
from wearable_vo2.readers.samples import Channel, Samples, check_sample_count
from wearable_vo2.workout import Series

_TWELVE_BITS = 4096
_BEAT_TICKS_PER_S = 1024
_FARTHEST_BEAT_S = 5


def read_samples(file: FitFile) -> Samples | None:
    check_sample_count(file.count(Record.NUMBER))
    table = file.table(Record.NUMBER)
    timestamps = file.timestamps(table)
    if timestamps is None:
        return None
    channels: dict[Channel, Series | None] = {
        "hr_bpm": table.column(Record.HR_BPM),
        "speed_mps": _either(table, Record.ENHANCED_SPEED_MPS, Record.SPEED_MPS),
        "distance_m": table.column(Record.DISTANCE_M),
        "altitude_m": _either(table, Record.ENHANCED_ALTITUDE_M, Record.ALTITUDE_M),
        "cadence_rpm": _cadence_rpm(table),
        "power_w": table.column(Record.POWER_W),
        "temperature_c": table.column(Record.TEMPERATURE_C),
        "latitude_deg": table.column(Record.LATITUDE_DEG),
        "longitude_deg": table.column(Record.LONGITUDE_DEG),
    }
    if not _has_values(channels["distance_m"]):
        channels.update(_unpacked_speed_and_distance(table))
    if file.count(StoredHeartRate.NUMBER):
        channels["hr_bpm"] = _with_stored_heart_rate(file, timestamps, channels["hr_bpm"])
    return Samples(timestamps + EPOCH_UNIX_S, {name: values for name, values in channels.items() if values is not None})


def _has_values(column: Series | None) -> bool:
    return column is not None and bool(column[-1] > 0 or np.fmax.reduce(column) > 0)


def _either(table: Table, preferred: Field, other: Field) -> Series | None:
    column = table.column(preferred)
    if column is None:
        return table.column(other)
    gaps = np.isnan(column)
    if gaps.any() and (rest := table.column(other)) is not None:
        np.copyto(column, rest, where=gaps)
    return column


def _cadence_rpm(table: Table) -> Series | None:
    cadence_rpm = table.column(Record.CADENCE_RPM)
    if cadence_rpm is not None and (fraction := table.column(Record.CADENCE_FRACTION_RPM)) is not None:
        cadence_rpm += np.fmax(fraction, 0)
    return cadence_rpm


def _unpacked_speed_and_distance(table: Table) -> dict[Channel, Series]:
    """Old foot-pod watches pack twelve bits of each, and the distance rolls over every 256 m."""
    if table.widest(Record.PACKED_SPEED_DISTANCE) != 3:
        return {}
    packed = table.raw(Record.PACKED_SPEED_DISTANCE, 3) @ np.array([1.0, 2**8, 2**16])
    packed[packed == 0xFFFFFF] = np.nan
    if not _has_values(packed):
        return {}
    sixteenths_m, centimetres_per_s = np.divmod(packed, _TWELVE_BITS)
    known = ~np.isnan(packed)
    sixteenths_m[known] = (np.diff(sixteenths_m[known], prepend=0) % _TWELVE_BITS).cumsum()
    return {"speed_mps": centimetres_per_s / 100, "distance_m": sixteenths_m / 16}


def _with_stored_heart_rate(file: FitFile, timestamps: Series, recorded_bpm: Series | None) -> Series | None:
    """A strap that was out of reach, as in water, hands over its beats afterwards. They beat the wrist's reading."""
    beat_s, beat_bpm = _stored_beats(file)
    if not len(beat_s):
        return recorded_bpm
    latest = beat_s.searchsorted(timestamps + 1).clip(min=1) - 1
    is_near = np.abs(beat_s[latest] - timestamps) <= _FARTHEST_BEAT_S
    return np.where(is_near, beat_bpm[latest], np.nan if recorded_bpm is None else recorded_bpm)


def _stored_beats(file: FitFile) -> tuple[Series, Series]:
    """Time and rate of each, in order.

    A message has one beat with the strap's whole clock, and perhaps the watch's; or several, with twelve bits of it.
    """
    table = file.table(StoredHeartRate.NUMBER)
    whole_ticks, timestamps = table.column(StoredHeartRate.BEAT_TICKS), table.column(TIMESTAMP)
    if whole_ticks is None or timestamps is None:
        return np.empty(0), np.empty(0)
    if (fraction_s := table.column(StoredHeartRate.TIMESTAMP_FRACTION_S)) is not None:
        timestamps += np.fmax(fraction_s, 0)
    clock_zero_s = timestamps - whole_ticks / _BEAT_TICKS_PER_S
    clock_zero_s = clock_zero_s[latest_known(clock_zero_s)]

    most = max(table.widest(StoredHeartRate.BPM), 1)
    check_sample_count(most * len(timestamps))
    rates = table.raw(StoredHeartRate.BPM, most)
    packed = table.raw(StoredHeartRate.PACKED_BEAT_TICKS, 2 * most)
    nibbles = np.dstack([packed & 15, packed >> 4]).reshape(len(packed), -1)[:, : 3 * most]
    low_ticks = nibbles.reshape(-1, most, 3) @ np.array([1.0, 16, 256])
    rows, places = np.where(np.isnan(whole_ticks)[:, None], rates != 0xFF, np.arange(most) == 0).nonzero()

    ticks = counted_on(whole_ticks[rows], low_ticks[rows, places], _TWELVE_BITS)
    beat_s, beat_bpm = clock_zero_s[rows] + ticks / _BEAT_TICKS_PER_S, rates[rows, places].astype(np.float64)
    (valid,) = (np.isfinite(beat_s) & (beat_bpm > 0) & (beat_bpm < 0xFF)).nonzero()
    in_order = valid[beat_s[valid].argsort(kind="stable")]
    return beat_s[in_order], beat_bpm[in_order]
