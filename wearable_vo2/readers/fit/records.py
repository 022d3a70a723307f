"""The samples of a FIT activity, in all the ways that devices store them."""

import numpy as np

from wearable_vo2.readers.fit.messages import FitFile, Table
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
    packed = table.three_bytes(Record.PACKED_SPEED_DISTANCE)
    if packed is None or not _has_values(packed):
        return {}
    sixteenths_m, centimetres_per_s = np.divmod(packed, _TWELVE_BITS)
    known = ~np.isnan(packed)
    sixteenths_m[known] = (np.diff(sixteenths_m[known], prepend=0) % _TWELVE_BITS).cumsum()
    return {"speed_mps": centimetres_per_s / 100, "distance_m": sixteenths_m / 16}


def _with_stored_heart_rate(file: FitFile, timestamps: Series, recorded_bpm: Series | None) -> Series | None:
    """A strap that was out of reach, as in water, hands over its beats afterwards. They beat the wrist's reading."""
    beats = np.array(sorted(_stored_beats(file)))
    if not len(beats):
        return recorded_bpm
    beat_s, beat_bpm = beats.T
    latest = beat_s.searchsorted(timestamps + 1).clip(min=1) - 1
    is_near = np.abs(beat_s[latest] - timestamps) <= _FARTHEST_BEAT_S
    return np.where(is_near, beat_bpm[latest], np.nan if recorded_bpm is None else recorded_bpm)


def _stored_beats(file: FitFile) -> list[tuple[float, int]]:
    """Time and rate of each. A message with a timestamp ties the strap's clock to the watch's."""
    beats: list[tuple[float, int]] = []
    clock_zero_s, ticks = None, 0
    for message in file.messages(StoredHeartRate.NUMBER):
        rates = message.raw(StoredHeartRate.BPM)
        if (full_ticks := message.get(StoredHeartRate.BEAT_TICKS)) is not None:
            ticks = int(full_ticks)
            if (timestamp := message.get(TIMESTAMP)) is not None:
                timestamp += message.get(StoredHeartRate.TIMESTAMP_FRACTION_S) or 0
                clock_zero_s = timestamp - ticks / _BEAT_TICKS_PER_S
            packed, rates = ticks, rates[:1]
        else:
            packed = int.from_bytes(message.raw(StoredHeartRate.PACKED_BEAT_TICKS), "little")
        for bpm in rates:
            ticks += (packed - ticks) % _TWELVE_BITS
            packed //= _TWELVE_BITS
            if clock_zero_s is not None and 0 < bpm < 0xFF:
                beats.append((clock_zero_s + ticks / _BEAT_TICKS_PER_S, bpm))
        check_sample_count(len(beats))
    return beats
