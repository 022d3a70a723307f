"""Where each message of a FIT file lies. Nothing is decoded here: this is the only loop over all the messages."""

import struct
from array import array
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from fastcrc import crc16

from wearable_vo2.errors import UnreadableError
from wearable_vo2.limits import MAX_FIT_DEFINITIONS, MAX_FIT_MESSAGES

_CUT_SHORT = "the file is cut short"
_SHORTEST_BURST, _LONGEST_BURST = 2, 256  # messages taken one by one between looks for a run of like ones
_LOOKAHEAD = 2048

# Base type: struct code, and the value that stands for "missing". Any other is read as unsigned.
_BASE_TYPES = {
    1: ("b", 0x7F),
    3: ("h", 0x7FFF),
    4: ("H", 0xFFFF),
    5: ("i", 0x7FFFFFFF),
    6: ("I", 0xFFFFFFFF),
    8: ("f", -1),
    10: ("B", 0),
    11: ("H", 0),
    12: ("I", 0),
}
_UNSIGNED = {1: ("B", 0xFF), 2: ("H", 0xFFFF), 3: ("B", 0xFF), 4: ("I", 0xFFFFFFFF)}


class Slot(NamedTuple):
    """Where a field lies in its message, and how to read its first value."""

    start: int
    size: int
    code: str
    missing: int


class Layout:
    """A definition message: the shape of the data messages that follow it."""

    def __init__(self, definition: bytes) -> None:
        self._byte_order = ">" if definition[1] else "<"
        self.number: int = struct.unpack_from(self._byte_order + "H", definition, 2)[0]
        developer_fields = 5 + 3 * definition[4]
        self._fields = definition[5:developer_fields]
        self.size = 1 + sum(self._fields[1::3]) + sum(definition[developer_fields + 2 :: 3])
        self._slots: dict[int, Slot | None] = {}

    def slot(self, field_number: int) -> Slot | None:
        if field_number not in self._slots:
            self._slots[field_number] = self._find(field_number)
        return self._slots[field_number]

    def _find(self, field_number: int) -> Slot | None:
        at = 3 * self._fields[::3].find(field_number)
        if at < 0 or not (size := self._fields[at + 1]):
            return None
        code, missing = _BASE_TYPES.get(self._fields[at + 2] & 0x1F, _UNSIGNED[1])
        if struct.calcsize(code) > size:  # Coros declares fields narrower than their type
            code, missing = _UNSIGNED[size]
        return Slot(1 + sum(self._fields[1:at:3]), size, self._byte_order + code, missing)


_layout_of = lru_cache(maxsize=512)(Layout)  # a device writes the same few definitions into every file


class Group:
    """The data messages of one layout."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.noted: list[int] = []  # the latest offsets: a list is quicker to add to, and most are never asked for
        self._packed = array("q")

    def __len__(self) -> int:
        return len(self._packed) + len(self.noted)

    @property
    def offsets(self) -> "array[int]":
        if self.noted:
            self._packed.fromlist(self.noted)
            self.noted.clear()
        return self._packed

    def add_run(self, start: int, count: int) -> None:
        size = self.layout.size
        self.offsets.frombytes(np.arange(start, start + count * size, size, dtype=np.int64).tobytes())


_Target = tuple[int, list[int], Group | None]  # what a header stands for: the group's size and list, ready to hand
_UNDEFINED: _Target = (0, [], None)


class Framing:
    """The offsets of a file's data messages, by layout, up to the first damage."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        self._defined: dict[bytes, _Target] = {}
        self._count = 0
        self.has_compressed_timestamps = False
        self.damage = self._walk_chained_files()
        self.groups = [group for _, _, group in self._defined.values() if group]

    def _walk_chained_files(self) -> str:
        content, start, damage = self._content, 0, ""
        while content[start + 8 : start + 12] == b".FIT" and content[start] >= 12:
            body = start + content[start]
            body_size = int.from_bytes(content[start + 4 : start + 8], "little")
            if not body_size:
                self._walk(body, len(content))
                return "the device never closed the file"
            end = body + body_size
            reached = self._walk(body, min(end, len(content)))
            if end + 2 > len(content):
                return _CUT_SHORT
            if reached != end:
                return f"the file is corrupt after the first {100 * reached // len(content)} %"
            if not self._has_right_checksum(start, body, end):
                damage = "the file's checksum is wrong"
            start = end + 2
            self._count += 10  # so that a long chain of tiny files reaches the limit as quickly
        if not start:
            return "the file's header is corrupt"
        return damage or ("the file ends in stray bytes" if content.count(0, start) < len(content) - start else "")

    def _has_right_checksum(self, start: int, body: int, end: int) -> bool:
        """Some writers leave the header out of it."""
        view = memoryview(self._content)
        return not crc16.arc(view[start : end + 2]) or not crc16.arc(view[body : end + 2])

    def _walk(self, position: int, end: int) -> int:
        """Note each whole message from here on, and return where that had to stop."""
        content, count = self._content, self._count
        by_header: list[_Target] = [_UNDEFINED] * 256
        burst = _SHORTEST_BURST
        while position < end and count <= MAX_FIT_MESSAGES:
            size, _, group = by_header[content[position]]
            if group is None:
                if (after := self._define(position, end, by_header)) is None:
                    break
                position, count = after, count + 4
            elif (run := _run_length(content, position, size, end)) > 0:
                group.add_run(position, run)
                position, count, burst = position + run * size, count + run, _SHORTEST_BURST
            else:
                position, taken = _note_each(content, position, burst, by_header)
                count, burst = count + taken, min(2 * burst, _LONGEST_BURST)
        if count > MAX_FIT_MESSAGES:
            raise UnreadableError(f"more than the limit of {MAX_FIT_MESSAGES:,} FIT messages")
        self._count = count
        for size, noted, _ in by_header if position > end else ():  # the last burst did not look where it went
            while noted and noted[-1] + size > end:
                position = min(position, noted.pop())
        return position

    def _define(self, position: int, end: int, by_header: list[_Target]) -> int | None:
        """Take in a header that is new, and return where to go on; None if it makes no sense."""
        content = self._content
        header = content[position]
        if header & 0x80:  # a data message with a compressed timestamp
            by_header[header] = by_header[header >> 5 & 3]
            if by_header[header] is _UNDEFINED:
                return None
            self.has_compressed_timestamps = True
            return position
        if not header & 0x40 or position + 6 > end:
            return None
        after = position + 6 + 3 * content[position + 5]
        if header & 0x20:
            after += 1 + 3 * content[after] if after < end else 1
        if after > end or content[position + 2] > 1:
            return None
        definition = content[position + 1 : after]
        if definition not in self._defined:
            if len(self._defined) == MAX_FIT_DEFINITIONS:
                raise UnreadableError(f"more than the limit of {MAX_FIT_DEFINITIONS:,} different FIT definitions")
            group = Group(_layout_of(definition))
            self._defined[definition] = group.layout.size, group.noted, group
        by_header[header & 15] = self._defined[definition]
        if self.has_compressed_timestamps:
            by_header[0x80:] = [_UNDEFINED] * 0x80
        return after


def _note_each(content: bytes, position: int, most: int, by_header: list[_Target]) -> tuple[int, int]:
    """Up to the next definition; returns where and after how many. A watch's own files spend their time here."""
    try:
        for taken in range(most):
            size, noted, _ = by_header[content[position]]
            if not size:
                return position, taken
            noted.append(position)
            position += size
    except IndexError:
        pass
    return position, most


def _run_length(content: bytes, position: int, size: int, end: int) -> int:
    """How many messages like this one follow each other, or 0 if too few to be worth taking in one step."""
    header = content[position]
    if position + 4 * size > end or not header == content[position + size] == content[position + 3 * size]:
        return 0
    headers = content[position : min(position + _LOOKAHEAD * size, end - size + 1) : size]
    return len(headers) - len(headers.lstrip(headers[:1]))
