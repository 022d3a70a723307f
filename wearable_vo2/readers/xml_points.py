"""The track points of a GPX or TCX file as columns, taken out of the tree as it grows so that it stays small."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

import numpy as np
from lxml import etree

from wearable_vo2.errors import UnreadableError
from wearable_vo2.limits import MAX_XML_NODES
from wearable_vo2.readers.reading import check_workout_count
from wearable_vo2.readers.samples import Channel, Samples, check_sample_count, joined
from wearable_vo2.workout import Series

Element = etree._Element
Column = Channel | Literal["time"]
Texts = list[str | None]

_CHUNK_BYTES = 1 << 17  # its tree stays in the processor's cache
_MOST_CHUNKS_AT_ONCE = 6  # a smaller file is quickest parsed in one go
_LARGE_CHUNKS = 32  # only a file of more can hold too many nodes
_DIGITS = 16  # Garmin Connect writes 30, which take three times as long to read
_UTC_TIMES = re.compile(r"(?:[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]{1,9})?Z;)*+")
_LOOSE_TIME = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)[T ]+(\d\d?):(.*?) ?(?:UTC|GMT)?")


class Dialect(NamedTuple):
    """Element names, which match in any namespace."""

    root: str
    workout: str
    segment: str
    point: str
    columns: Mapping[Column, Sequence[str]]  # the names that each may have, anywhere inside a point
    attributes: Mapping[Channel, bytes]  # of the point itself


class Track(NamedTuple):
    element: Element  # the workout's, for what it says besides its points
    samples: Samples
    utc_offset_s: float | None


class Document(NamedTuple):
    root: Element
    tracks: list[Track]
    damage: str


def parse(content: bytes, dialect: Dialect) -> Document:
    is_large = len(content) > _LARGE_CHUNKS * _CHUNK_BYTES
    chunk_bytes = _CHUNK_BYTES if len(content) > _MOST_CHUNKS_AT_ONCE * _CHUNK_BYTES else len(content) + 1
    parser = etree.XMLPullParser(
        events=("start",) if chunk_bytes < len(content) else (),  # events are slow, and serve only to see the root
        tag="{*}" + dialect.root,
        recover=True,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_blank_text=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    parts: dict[Element, list[Track]] = {}
    count = strays = 0
    for root, is_final in _growing_tree(parser, content, chunk_bytes):
        _refuse_entities(root)
        if any(error.type_name == "NS_ERR_UNDEFINED_NAMESPACE" for error in parser.feed_error_log):
            _strip_undeclared_prefixes(root)
        is_whole = is_final and (not _damage(parser) or f"{dialect.root}>".encode() in content[-100:])
        strays += _strays(root, dialect) if is_large and not is_final else 0
        for part in _take_points(root, dialect, is_whole):
            parts.setdefault(part.element, []).append(part)
            count += len(part.samples.unix_s)
            check_sample_count(count)
        if is_large and not is_final and root.xpath(f"count(//node()) + count(//@*) > {MAX_XML_NODES - strays}"):
            raise UnreadableError(f"more than the limit of {MAX_XML_NODES:,} XML nodes outside track points")
    tracks = [own[0]._replace(samples=joined([part.samples for part in own])) for own in parts.values()]
    return Document(root, tracks, _damage(parser))


def _growing_tree(parser: etree.XMLPullParser, content: bytes, chunk_bytes: int) -> Iterator[tuple[Element, bool]]:
    """The root after each chunk, and whether that was the last."""
    root: Any = None
    padding = len(content[:_CHUNK_BYTES]) - len(content[:_CHUNK_BYTES].lstrip())  # Strava's TCX files have some
    with suppress(etree.XMLSyntaxError):
        for start in range(padding, len(content), chunk_bytes):
            if root is not None:
                yield root, False
            elif start > padding:
                break
            parser.feed(content[start : start + chunk_bytes])
            for _, element in parser.read_events():
                root = element if root is None else root
        root = parser.close()
    if root is None:
        raise UnreadableError(_damage(parser) or "the XML is malformed")
    yield root, True


def _refuse_entities(root: Element) -> None:
    declarations: Any = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise UnreadableError("the XML declares entities, which are not read for safety")


def _damage(parser: etree.XMLPullParser) -> str:
    errors = parser.feed_error_log.filter_from_fatals()
    return f"the XML is malformed or cut short at line {errors[0].line}" if errors else ""


def _strip_undeclared_prefixes(root: Element) -> None:
    for element in root.iter(etree.Element):
        prefix, _, name = element.tag.rpartition(":")
        if prefix and "{" not in prefix and name.isascii() and name.isidentifier():
            element.tag = name


def _strays(root: Element, dialect: Dialect) -> int:
    """How many elements stand among the points, and will leave the tree with them."""
    segments = root.iter("{*}" + dialect.segment)
    return sum(len(segment) - len(segment.findall("{*}" + dialect.point)) for segment in segments)


def _take_points(root: Element, dialect: Dialect, is_whole: bool) -> Iterator[Track]:
    workouts = list(root.iter("{*}" + dialect.workout))
    check_workout_count(len(workouts))
    for workout in workouts:
        texts: dict[Column, Texts] = {}
        for segment in [segment for segment in workout.iter("{*}" + dialect.segment) if len(segment)]:
            # The parser may not have seen all of the very last point.
            end = -1 if not is_whole and _is_last(segment) else None
            _add_texts(texts, segment, dialect, end)
            del segment[:end]
        if times := texts.pop("time", None):
            channels = {name: numbers(column, len(times)) for name, column in texts.items() if name != "time"}
            yield Track(workout, Samples(unix_seconds(times), channels), utc_offset_s(times))


def _is_last(element: Element) -> bool:
    return all(node.getnext() is None for node in (element, *element.iterancestors()))


def _add_texts(texts: dict[Column, Texts], segment: Element, dialect: Dialect, end: int | None) -> None:
    point_tag = "{*}" + dialect.point
    points = list(segment.iterchildren(point_tag))
    found: dict[Column, Texts] = {"time": [None] * len(points)}
    for channel, attribute in dialect.attributes.items():
        found[channel] = [point.get(attribute) for point in points]
    for name, spellings in dialect.columns.items():
        tags = ["{*}" + spelling for spelling in spellings]
        if (first := next(segment.iter(*tags), None)) is not None:
            found[name] = [element.text for element in segment.iter(first.tag)]
            if points and next(points[-1].iter(first.tag), None) is None:  # as when a chunk ends inside it
                found[name].append(None)
            if len(found[name]) != len(points) or len(first):  # it has gaps, or wraps the value
                found[name] = _text_by_point(points, segment.iter(point_tag, *tags))
    earlier = len(texts.get("time", ()))
    for name, own in found.items():
        column = texts.setdefault(name, [])
        column += [None] * (earlier - len(column)) + own[:end]


def _text_by_point(points: list[Element], points_and_values: Iterator[Element]) -> Texts:
    """Slower, but it keeps each value with its point."""
    column: Texts = []
    is_point = set(points)
    for element in points_and_values:
        if element in is_point:
            column.append(None)
        elif column and column[-1] is None:
            column[-1] = element.text
    return column


def numbers(texts: Texts, length: int = 0) -> Series:
    """Filled up with NaN to `length`."""
    texts = texts + [None] * (length - len(texts))
    try:
        if texts and len(texts[0] or "") > _DIGITS and _are_plain_decimals(texts):
            return np.array(texts, f"S{_DIGITS}").astype(np.float64)
        return np.array(texts, np.float64)
    except ValueError:
        return np.array([_number(text) for text in texts])


def unix_seconds(texts: Texts) -> Series:
    """GPX and TCX times are in UTC unless they say otherwise."""
    together = ";".join([text or "" for text in texts]) + ";"
    if _UTC_TIMES.fullmatch(together) and together.count(";") == len(texts):
        with suppress(ValueError):
            return np.array(together.split("Z;")[:-1], "datetime64[ms]").astype(np.int64) / 1000
    return np.array([moment.timestamp() if moment else np.nan for moment in map(_moment, texts)])


def utc_offset_s(texts: Texts) -> float | None:
    """Times given in UTC say nothing of the athlete's zone."""
    first = next(filter(None, map(_moment, texts)), None)
    offset = first.utcoffset() if first else None
    return offset.total_seconds() if offset else None


def _are_plain_decimals(texts: Texts) -> bool:
    return None not in texts and not "".join(texts).encode().translate(None, b"-.0123456789")  # type: ignore[arg-type]


def _number(text: str | None) -> float:
    try:
        return float((text or "").replace(",", "."))
    except ValueError:
        return np.nan


def _moment(text: str | None) -> datetime | None:
    text = (text or "").strip().upper()[:50]
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        if not (parts := _LOOSE_TIME.fullmatch(text)):
            return None
        try:
            moment = datetime.fromisoformat("{}-{:0>2}-{:0>2}T{:0>2}:{}".format(*parts.groups()))
        except ValueError:
            return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
