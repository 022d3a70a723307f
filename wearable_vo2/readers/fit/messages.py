"""The fields of a FIT file: one message at a time where there are few, as numpy columns where there are many."""

import math
import struct
from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wearable_vo2.arrays import Integers
from wearable_vo2.errors import UnreadableError
from wearable_vo2.limits import MAX_FIT_MESSAGES_OF_A_KIND
from wearable_vo2.readers.fit.framing import Framing, Group, Layout, Slot
from wearable_vo2.readers.fit.profile import TIMESTAMP, Field
from wearable_vo2.workout import Series

Row = tuple[int | None, ...]


class Message(NamedTuple):
    content: bytes
    layout: Layout
    offset: int

    def get(self, field: Field) -> float | None:
        slot = self.layout.slot(field.number)
        if slot is None:
            return None
        stored: float = struct.unpack_from(slot.code, self.content, self.offset + slot.start)[0]
        return stored / field.scale - field.offset if stored != slot.missing and math.isfinite(stored) else None

    def text(self, field: Field) -> str:
        slot = self.layout.slot(field.number)
        stored = self.content[self.offset + slot.start : self.offset + slot.start + slot.size] if slot else b""
        return stored.partition(b"\0")[0].decode(errors="ignore")


class Table:
    """Messages of several layouts as columns, in the order of the file.

    Nearly all share one layout, so every row is first read by that one, and the others' rows are then put right.
    """

    def __init__(self, content: bytes, groups: list[Group]) -> None:
        groups = sorted(groups, key=len, reverse=True)
        own_offsets = [np.frombuffer(group.offsets, np.int64) for group in groups]
        self.offsets = own_offsets[0] if len(groups) == 1 else np.sort(np.concatenate(own_offsets), kind="stable")
        self._rows: list[slice | Integers] = [slice(None), *map(self.offsets.searchsorted, own_offsets[1:])]
        self._layouts = [group.layout for group in groups]
        own_offsets[0] = np.minimum(self.offsets, own_offsets[0][-1])
        # A view with a message beginning at every byte lets numpy copy them side by side in one step.
        self._blocks = [
            np.ndarray(offsets[-1] + 1, f"V{layout.size}", content, 0, (1,))[offsets]
            for layout, offsets in zip(self._layouts, own_offsets, strict=True)
        ]

    def column(self, field: Field) -> Series | None:
        """NaN where a message lacks the field; None if all do."""
        slots = [layout.slot(field.number) for layout in self._layouts]
        if not any(slots):
            return None
        column = _numbers(self._blocks[0], slots[0]) if slots[0] else np.full(len(self.offsets), np.nan)
        for block, slot, rows in zip(self._blocks[1:], slots[1:], self._rows[1:], strict=True):
            column[rows] = _numbers(block, slot) if slot else np.nan
        if field.scale != 1:
            column /= field.scale
            if field.offset:
                column -= field.offset
        return column

    def widest(self, field: Field) -> int:
        return max(slot.size if (slot := layout.slot(field.number)) else 0 for layout in self._layouts)

    def raw(self, field: Field, width: int) -> NDArray[np.uint8]:
        """A row for each message, cut or filled up with 255, which stands for missing."""
        found = np.empty((len(self.offsets), width), np.uint8)
        for layout, block, rows in zip(self._layouts, self._blocks, self._rows, strict=True):
            found[rows] = 0xFF
            if slot := layout.slot(field.number):
                size = min(slot.size, width)
                found[rows, :size] = block[:, None].view(np.uint8)[:, slot.start : slot.start + size]
        return found


def _numbers(block: NDArray[np.void], slot: Slot) -> Series:
    values = np.ndarray(len(block), slot.code, block, slot.start, block.strides).astype(np.float64)
    values[values == slot.missing] = np.nan
    return values


@lru_cache(maxsize=256)
def _row_reader(layout: Layout, fields: tuple[Field, ...]) -> Callable[[bytes, int], Row]:
    """One `struct` call reads all the fields, and a device repeats itself, so most rows are already known."""
    slots = [slot if (slot := layout.slot(field.number)) and "f" not in slot.code else None for field in fields]
    in_order = sorted(filter(None, slots))
    pattern, reached = in_order[0].code[0] if in_order else "<", 0
    for slot in in_order:
        pattern += f"{slot.start - reached}x{slot.code[1]}"
        reached = slot.start + struct.calcsize(slot.code)
    unpack = struct.Struct(pattern).unpack_from
    places = [(in_order.index(slot), slot.missing) if slot else None for slot in slots]

    @lru_cache(maxsize=64)
    def row_of(stored: tuple[int, ...]) -> Row:
        return tuple([stored[place[0]] if place and stored[place[0]] != place[1] else None for place in places])

    return lambda content, offset: row_of(unpack(content, offset))


class FitFile:
    def __init__(self, content: bytes) -> None:
        self._content = content
        self._framing = Framing(content)
        self.damage = self._framing.damage
        self._groups: dict[int, list[Group]] = {}
        for group in self._framing.groups:
            self._groups.setdefault(group.layout.number, []).append(group)

    def count(self, number: int) -> int:
        return sum(map(len, self._groups.get(number, ())))

    def messages(self, number: int) -> list[Message]:
        self._check_count(number)
        groups = self._groups.get(number, ())
        found = [Message(self._content, group.layout, offset) for group in groups for offset in group.offsets]
        return sorted(found, key=itemgetter(2))

    def rows(self, number: int, fields: tuple[Field, ...]) -> list[Row]:
        """These whole-number fields of each message of a kind: several times quicker than asking each message."""
        self._check_count(number)
        found: list[tuple[int, Row]] = []
        for group in self._groups.get(number, ()):
            read_row = _row_reader(group.layout, fields)
            found += [(offset, read_row(self._content, offset)) for offset in group.offsets]
        return [row for _, row in sorted(found)]

    def _check_count(self, number: int) -> None:
        if self.count(number) > MAX_FIT_MESSAGES_OF_A_KIND:
            raise UnreadableError(f"more than the limit of {MAX_FIT_MESSAGES_OF_A_KIND:,} FIT messages of one kind")

    def first(self, number: int, field: Field) -> float | None:
        """The field of the first message of this kind."""
        for group in self._groups.get(number, ()):
            if (value := Message(self._content, group.layout, group.offsets[0]).get(field)) is not None:
                return value
        return None

    def first_text(self, number: int, field: Field) -> str:
        groups = self._groups.get(number)
        return Message(self._content, groups[0].layout, groups[0].offsets[0]).text(field) if groups else ""

    def table(self, number: int) -> Table:
        return Table(self._content, self._groups[number])

    def timestamps(self, table: Table) -> Series | None:
        """A compressed header holds only the last five bits of the time, which count on from the message before."""
        if not self._framing.has_compressed_timestamps:
            return table.column(TIMESTAMP)
        everything = Table(self._content, self._framing.groups)
        full = everything.column(TIMESTAMP)
        headers = np.frombuffer(self._content, np.uint8)[everything.offsets]
        if full is None:
            return None
        timed = np.isfinite(full) | (headers >= 0x80)
        times = np.full(len(headers), np.nan)
        times[timed] = counted_on(full[timed], headers[timed].astype(np.float64), 32)
        return times[everything.offsets.searchsorted(table.offsets)]


def counted_on(whole: Series, low_bits: Series, rollover: int) -> Series:
    """A counter that is given whole now and then, and in between only by its lowest bits."""
    gained = (np.diff(np.where(np.isfinite(whole), whole, low_bits), prepend=0) % rollover).cumsum()
    anchors = latest_known(whole)
    return whole[anchors] + gained - gained[anchors]


def latest_known(values: Series) -> Integers:
    """For each row, the last one up to it that has a value, or else the first."""
    return np.maximum.accumulate(np.where(np.isfinite(values), np.arange(len(values)), 0))
