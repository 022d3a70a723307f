"""One pass over `export.xml`, which runs to gigabytes.

Records are picked out by pattern, not by an XML parser: there are millions, few are wanted, and some iOS versions
write XML that no parser accepts. No DTD or entity is ever looked at.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wearable_vo2.errors import UnreadableError
from wearable_vo2.limits import MAX_FILE_BYTES
from wearable_vo2.sources.apple.elements import in_base_units
from wearable_vo2.workout import Series

_RECORD_FIELDS = np.dtype(
    [("start_unix_s", "u4"), ("end_unix_s", "u4"), ("value", "f4"), ("device", "u2"), ("day", "u2")]
)
RecordArray = NDArray[np.void]

_MOMENT = rb"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d [+-]\d{4}"
_MOMENT_BYTES = 25
_CHUNK_BYTES = 1 << 22
_TYPES = (
    rb"HeartRate|RestingHeartRate|BodyMass|Height|VO2Max|RunningSpeed|RunningPower"
    rb"|CyclingPower|CyclingSpeed|CyclingCadence|DistanceWalkingRunning|DistanceCycling"
)
# The lookaheads take the attributes in any order, but for the device, which follows its source.
_RECORD = re.compile(
    rb'<Record\s(?=(?>[^<]*?type=")HKQuantityTypeIdentifier(' + _TYPES + rb')")'
    rb'(?=(?:[^<]*?sourceName="([^"]*)"(?: sourceVersion="[^"]*")?(?: device="[^",]*, ([^"]*))?)?)'
    rb'(?:type="[^"]*+" sourceName="[^"]*+"(?: sourceVersion="[^"]*+")?(?: device="[^"]*+")?)?+'  # only saves time
    rb'(?=[^<]*?unit="([^"]*))(?=[^<]*value="(-?\d{1,9}(?:[.,]\d+)?(?:e-\d\d?)?)")'
    rb'(?=[^<]*startDate="(' + _MOMENT + rb'))(?=[^<]*endDate="(' + _MOMENT + rb"))"
)
_ELEMENT_START = re.compile(rb"<(Workout|WorkoutRoute|Me)\s[^<]*?(/?)>")


class Scan(NamedTuple):
    records: dict[str, RecordArray]  # by type, in order of start
    elements: list[bytes]  # the XML of `Me`, each `Workout` and each route that stands outside its workout
    devices: list[str]  # by the number in each record: the name of its source, a tab, and what it says of the hardware
    is_whole: bool


def scan(content: IO[bytes], on_progress: Callable[[int], None]) -> Scan:
    """`on_progress` hears how many bytes have been read."""
    parts: dict[str, list[RecordArray]] = defaultdict(list)
    devices: dict[tuple[bytes, bytes], int] = defaultdict(lambda: len(devices) % 2**16)
    elements: list[bytes] = []
    rest, bytes_read = b"", 0
    while chunk := content.read(_CHUNK_BYTES):
        text = rest + chunk
        found, end = _whole_elements(text)
        elements += found
        for kind, records in _records(_RECORD.findall(text, 0, end), devices):
            parts[kind].append(records)
        rest = text[end:]
        if len(rest) > MAX_FILE_BYTES:
            raise UnreadableError(f"an element is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
        bytes_read += len(chunk)
        on_progress(bytes_read)
    names = [b"\t".join(device).decode(errors="replace") for device in devices]
    return Scan({kind: _in_order(parts.pop(kind)) for kind in sorted(parts)}, elements, names, b"</HealthData" in rest)


def _unix_s(moments: Sequence[bytes]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Times written as `2025-03-04 07:05:09 +0100`, and their offsets from UTC."""
    text = np.frombuffer(b"".join(moments), np.uint8).reshape(-1, _MOMENT_BYTES)

    def number(first: int) -> NDArray[np.int64]:
        return text[:, first].astype(np.int64) * 10 + text[:, first + 1] - 11 * ord("0")

    months = (number(0) * 100 + number(2) - 1970) * 12 + number(5) - 1
    days = months.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64) + number(8) - 1
    offsets_s = np.where(text[:, 20] == ord("-"), -60, 60) * (number(21) * 60 + number(23))
    return days * 86400 + number(11) * 3600 + number(14) * 60 + number(17) - offsets_s, offsets_s


def _whole_elements(text: bytes) -> tuple[list[bytes], int]:
    """The wanted elements that end within the text, and where the part that must wait for more begins."""
    elements: list[bytes] = []
    position = 0
    while start := _ELEMENT_START.search(text, position):
        closing = b"" if start[2] or start[1] == b"Me" else b"</" + start[1] + b">"
        if (end := text.find(closing, start.end())) < 0:
            return elements, start.start()
        position = end + len(closing)
        elements.append(text[start.start() : position])
    last_tag = text.rfind(b"<", position)
    return elements, len(text) if last_tag < 0 else last_tag


def _records(
    rows: list[tuple[bytes, ...]], numbers: dict[tuple[bytes, bytes], int]
) -> Iterator[tuple[str, RecordArray]]:
    for kind, own in groupby(sorted(rows, key=itemgetter(0)), key=itemgetter(0)):
        _, sources, hardware, units, values, starts, ends = zip(*own, strict=True)
        starts_unix_s, offsets_s = _unix_s(starts)
        records = np.empty(len(values), _RECORD_FIELDS)
        records["start_unix_s"] = starts_unix_s.clip(0, 2**32 - 1)
        records["end_unix_s"] = _unix_s(ends)[0].clip(records["start_unix_s"], 2**32 - 1)
        records["day"] = ((starts_unix_s + offsets_s) // 86400).clip(0, 2**16 - 1)
        records["value"] = _numbers(values) * _sizes(units)
        records["device"] = [numbers[device] for device in zip(sources, hardware, strict=True)]
        yield kind.decode(), records[records["value"] >= 0]


def _numbers(values: Sequence[bytes]) -> Series:
    return np.array(b" ".join(values).replace(b",", b".").split(), dtype=float)


def _sizes(units: Sequence[bytes]) -> Series:
    """NaN for a unit that is not known, so that its records are dropped rather than misread."""
    sizes = {unit: in_base_units(1, unit.decode(errors="replace")) for unit in set(units)}
    return np.array([sizes[unit] for unit in units], dtype=float)


def _in_order(parts: list[RecordArray]) -> RecordArray:
    records = np.concatenate(parts)
    parts.clear()
    return records[records["start_unix_s"].argsort(kind="stable")]
