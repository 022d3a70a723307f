"""A recording as a FIT activity file, laid out as a Garmin watch would."""

import struct
from collections.abc import Mapping
from typing import Any

import numpy as np
from fastcrc import crc16

from wearable_vo2.readers.fit import profile as fit
from wearable_vo2.readers.fit.profile import EPOCH_UNIX_S, TIMESTAMP, Field
from wearable_vo2.simulation.recording import Recording, SimulatedAthlete
from wearable_vo2.workout import Series

_BASE_TYPES = {"enum": 0x00, "i1": 0x01, "u1": 0x02, "u2": 0x84, "i4": 0x85, "u4": 0x86, "text": 0x07}
_PROTOCOL, _PROFILE = 0x20, 2132
_ACTIVITY_FILE, _DEVELOPMENT = 4, 255
_TIMER, _START, _STOP_ALL = 0, 0, 4
_ANT, _BUILT_IN = 1, 5
_WRIST, _STRAP, _POWER_METER, _TRAINER = 10, 120, 11, 17
_SPORT_AND_INDOOR_SUB_SPORT = {"running": (1, 1), "cycling": (2, 6), "walking": (11, 27)}
_HIKING = 17
# Satellite data, an undocumented message and beat intervals: number, fields as defined, and how often one is left out.
_OTHER_MESSAGES = ((160, (3, 4, 0x86, 4, 4, 0x86), 53), (233, (2, 4, 0x0D), 59), (78, (0, 10, 0x84), 7))

Values = Mapping[Field, tuple[str, float | str | Series | None]]


def to_fit(recording: Recording, untrimmed: bool = False) -> bytes:
    """`untrimmed` puts the messages that a watch writes for its own use between the records."""
    start = recording.start.timestamp() - EPOCH_UNIX_S
    end = start + recording.time_s[-1]
    sport, indoor_sub_sport = _SPORT_AND_INDOOR_SUB_SPORT[recording.sport]
    sport, gear = _HIKING if recording.hike else sport, recording.gear
    sub_sport = indoor_sub_sport if recording.indoor else 0
    file_id: Values = {
        fit.FileId.TYPE: ("enum", _ACTIVITY_FILE),
        fit.FileId.MANUFACTURER: ("u2", _DEVELOPMENT),
        fit.FileId.SERIAL: ("u4", gear.serial if gear.watch else None),
        fit.FileId.TIME_CREATED: ("u4", start),
        fit.FileId.PRODUCT_NAME: ("text", gear.watch or None),
    }
    activity: Values = {
        fit.Sport.SPORT: ("enum", sport),
        fit.Sport.SUB_SPORT: ("enum", sub_sport),
        fit.Sport.NAME: ("text", "Race" if recording.race else None),
    }
    metrics: Values = {
        fit.ActivityMetrics.VO2MAX: ("i4", recording.vendor_vo2max),
        fit.ActivityMetrics.SPORT: ("enum", sport),
    }
    session: Values = {
        TIMESTAMP: ("u4", end),
        fit.Session.START_TIME: ("u4", start),
        fit.Session.SPORT: ("enum", sport),
        fit.Session.SUB_SPORT: ("enum", sub_sport),
        fit.Session.ELAPSED_S: ("u4", end - start),
        fit.Session.TIMER_S: ("u4", recording.timer_s),
        fit.Session.DISTANCE_M: ("u4", recording.distance_m[-1]),
    }
    summary: Values = {
        TIMESTAMP: ("u4", end),
        fit.ActivitySummary.SESSIONS: ("u2", 1),
        fit.ActivitySummary.LOCAL_TIMESTAMP: ("u4", end + recording.utc_offset_s),
    }
    return fit_file(
        messages(fit.FileId.NUMBER, file_id),
        _profile(recording.athlete) if recording.athlete else b"",
        _devices(recording) if gear.watch else b"",
        messages(fit.Sport.NUMBER, activity),
        _records_and_events(recording, start, untrimmed),
        messages(fit.ActivityMetrics.NUMBER, metrics),
        messages(fit.Session.NUMBER, session),
        messages(fit.ActivitySummary.NUMBER, summary),
    )


def fit_file(*parts: bytes) -> bytes:
    body = b"".join(parts)
    return _with_checksum(_with_checksum(struct.pack("<BBHI4s", 14, _PROTOCOL, _PROFILE, len(body), b".FIT")) + body)


def messages(number: int, values: Values) -> bytes:
    """A definition, then a data message for each row. Each field has a base type and a value, a column or None."""
    definition = bytearray(struct.pack("<BBBHB", 0x40, 0, 0, number, 0))
    columns: list[Any] = [np.uint8(0)]
    for field, (base_type, value) in values.items():
        if value is not None:
            columns.append(_stored(field, base_type, value))
            definition += bytes([field.number, columns[-1].itemsize, _BASE_TYPES[base_type]])
            definition[5] += 1
    rows = np.empty(max(column.size for column in columns), [("", column.dtype) for column in columns])
    for name, column in zip(rows.dtype.names or (), columns, strict=True):
        rows[name] = column
    return bytes(definition) + rows.tobytes()


def _stored(field: Field, base_type: str, value: float | str | Series) -> Any:
    if isinstance(value, str):
        return np.array([value.encode() + b"\0"])
    dtype = np.dtype("<" + base_type.replace("enum", "u1"))
    scaled = np.round((np.atleast_1d(value) + field.offset) * field.scale)
    return np.where(np.isnan(scaled), np.iinfo(dtype).max, scaled).astype(dtype)


def _with_checksum(content: bytes) -> bytes:
    return content + crc16.arc(content).to_bytes(2, "little")


def _profile(athlete: SimulatedAthlete) -> bytes:
    user: Values = {
        fit.UserProfile.GENDER: ("enum", athlete.sex == "male"),
        fit.UserProfile.AGE_YEARS: ("u1", athlete.age_years),
        fit.UserProfile.HEIGHT_CM: ("u1", athlete.height_cm),
        fit.UserProfile.WEIGHT_KG: ("u2", athlete.weight_kg),
        fit.UserProfile.HR_REST_BPM: ("u1", athlete.hr_rest_bpm),
    }
    zones: Values = {fit.ZonesTarget.HR_MAX_BPM: ("u1", athlete.hr_max_bpm)}
    return messages(fit.UserProfile.NUMBER, user) + messages(fit.ZonesTarget.NUMBER, zones)


def _devices(recording: Recording) -> bytes:
    """The wrist's sensor is listed even while a strap is worn."""
    gear = recording.gear
    listed = [(_BUILT_IN, np.nan, gear.serial), (_BUILT_IN, _WRIST, np.nan)]
    if gear.strap:
        listed.append((_ANT, _STRAP, np.nan))
    if recording.power_w is not None:
        listed.append((_ANT, _TRAINER if gear.trainer else _POWER_METER, gear.power_serial))
    sources, types, serials = np.array(listed).T
    devices: Values = {
        fit.DeviceInfo.INDEX: ("u1", np.arange(len(listed), dtype=np.float64)),
        fit.DeviceInfo.SOURCE: ("enum", sources),
        fit.DeviceInfo.TYPE: ("u1", types),
        fit.DeviceInfo.SERIAL: ("u4", serials),
    }
    return messages(fit.DeviceInfo.NUMBER, devices)


def _records_and_events(recording: Recording, start: float, untrimmed: bool) -> bytes:
    time_s = recording.time_s
    columns = {
        TIMESTAMP: ("u4", start + time_s),
        fit.Record.LATITUDE_DEG: ("i4", recording.latitude_deg),
        fit.Record.LONGITUDE_DEG: ("i4", recording.longitude_deg),
        fit.Record.DISTANCE_M: ("u4", recording.distance_m),
        fit.Record.ALTITUDE_M: ("u2", recording.altitude_m),
        fit.Record.SPEED_MPS: ("u2", recording.speed_mps),
        fit.Record.POWER_W: ("u2", recording.power_w),
        fit.Record.HR_BPM: ("u1", recording.hr_bpm),
        fit.Record.CADENCE_RPM: ("u1", recording.cadence_rpm),
    }
    edges_s = [0, *(edge_s for pause in recording.pauses_s for edge_s in pause), time_s[-1]]
    parts = []
    for from_s, to_s in zip(edges_s[::2], edges_s[1::2], strict=True):
        rows = (time_s >= from_s) & (time_s <= to_s)
        stretch = {field: (kind, column[rows]) for field, (kind, column) in columns.items() if column is not None}
        records = messages(fit.Record.NUMBER, stretch)
        records = _among_others(records, int(rows.sum())) if untrimmed else records
        parts += [_timer(start + from_s, _START), records, _timer(start + to_s, _STOP_ALL)]
    return b"".join(parts)


def _among_others(records: bytes, count: int) -> bytes:
    """A definition and its data messages, with most of `_OTHER_MESSAGES` after each of those."""
    first = 6 + 3 * records[5]
    definitions, columns = records[:first], [np.frombuffer(records, np.uint8, offset=first).reshape(count, -1)]
    written = [np.ones(columns[0].shape, bool)]
    for local_type, (number, fields, skips_every) in enumerate(_OTHER_MESSAGES, 1):
        definitions += struct.pack("<BBBHB", 0x40 | local_type, 0, 0, number, len(fields) // 3) + bytes(fields)
        columns.append(np.full((count, 1 + sum(fields[1::3])), local_type, np.uint8))
        written.append(np.broadcast_to(np.arange(count)[:, None] % skips_every > 0, columns[-1].shape))
    return definitions + np.hstack(columns)[np.hstack(written)].tobytes()


def _timer(timestamp: float, event_type: int) -> bytes:
    event: Values = {
        TIMESTAMP: ("u4", timestamp),
        fit.Event.EVENT: ("enum", _TIMER),
        fit.Event.TYPE: ("enum", event_type),
    }
    return messages(fit.Event.NUMBER, event)
