"""An Apple export as sources: each workout with the records that fall within it, and the athlete's facts."""

import zlib
from bisect import bisect_right
from datetime import UTC, date, datetime, timedelta
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from wearable_vo2.facts import Facts
from wearable_vo2.progress import Progress
from wearable_vo2.readers.reading import believable
from wearable_vo2.sources.apple import elements
from wearable_vo2.sources.apple.stream import RecordArray, Scan, scan
from wearable_vo2.sources.apple.workout import Excerpt
from wearable_vo2.sources.source import Source, content_of, file_name, joint_stamp, opened

_FACTS = {
    "RestingHeartRate": ("hr_rest_bpm", 1),
    "BodyMass": ("weight_kg", 1),
    "Height": ("height_cm", 100),
    "VO2Max": ("vendor_running_vo2max", 1),
}
_START = attrgetter("outline.start_unix_s")
_ROUTE_LEAD_S = 60  # a route may begin just before its workout


class _Part(NamedTuple):
    """An excerpt whose route files are left for the worker to read."""

    excerpt: Excerpt
    routes: list[Source]

    def loaded(self) -> Excerpt:
        return self.excerpt._replace(routes=list(map(content_of, self.routes)))


class _Listed(NamedTuple):
    """A workout as the XML lists it."""

    outline: elements.Outline
    xml: list[bytes]
    route_files: list[str]


def parts_of(export: Source, progress: Progress) -> list[Source]:
    with opened(export) as (content, size_bytes):
        found = scan(content, lambda done: progress("Reading Apple Health", done, size_bytes))
    facts = _take_dated_facts(found.records)
    workouts, loose_routes, problems = [], [], []
    for xml in found.elements:
        if (element := elements.parsed(xml)) is None:
            continue
        if element.tag == "Me":
            facts.append(elements.athlete(element))
        elif element.tag == "WorkoutRoute" and (start := elements.moment(element, "startDate")):
            loose_routes.append((start.timestamp(), xml, elements.route_files(element)))
        elif outline := elements.outline(element):
            workouts.append(_Listed(outline, [xml], elements.route_files(element)))
        else:
            problems.append("a workout whose dates cannot be read is left out")
    workouts.sort(key=_START)
    for start_unix_s, xml, files in loose_routes:
        begun = bisect_right(workouts, start_unix_s + _ROUTE_LEAD_S, key=_START)
        if begun and start_unix_s <= (workout := workouts[begun - 1]).outline.end_unix_s:
            workout.xml.append(xml)
            workout.route_files.extend(files)
    if not found.is_whole:
        problems.append("the export is cut short, and its workouts come last; export it again")
    routes = {file_name(route.name): route for route in export.carried}
    export = export._replace(carried=None, named=False)
    return [
        export._replace(kind="table", carried=believable(*facts)),
        *(_part(export, found, workout, routes) for workout in workouts),
        *(export._replace(problem=problem) for problem in dict.fromkeys(problems)),
    ]


def _take_dated_facts(records: dict[str, RecordArray]) -> list[Facts]:
    """The last reading of each day."""
    facts: list[Facts] = []
    for kind, (name, scale) in _FACTS.items():
        if (own := records.pop(kind, None)) is not None:
            facts += (
                Facts(date(1970, 1, 1) + timedelta(day))._replace(**{name: round(value * scale, 2)})
                for day, value in dict(zip(own["day"].tolist(), own["value"].tolist(), strict=True)).items()
            )
    return facts


def _part(export: Source, found: Scan, workout: _Listed, all_routes: dict[str, Source]) -> Source:
    outline, xml, route_files = workout
    routes = [all_routes[name] for name in route_files if name in all_routes]
    records = {kind: own for kind, every in found.records.items() if len(own := _during(every, outline))}
    numbers = {number for own in records.values() for number in np.flatnonzero(np.bincount(own["device"])).tolist()}
    devices = {number: found.devices[number] for number in sorted(numbers)}
    content = b"".join([*xml, repr((list(records), devices)).encode(), *map(bytes, records.values())])
    local_start = datetime.fromtimestamp(outline.start_unix_s + outline.utc_offset_s, UTC)
    return export._replace(
        name=f"{export.name}#{local_start:%Y-%m-%dT%H:%M:%S} {outline.source_name}".rstrip(),
        kind="part",
        stamp=f"{outline.start_unix_s} {len(content)} {zlib.crc32(content)} {joint_stamp(routes)}",
        carried=_Part(Excerpt(xml, records, devices, []), routes),
    )


def _during(records: RecordArray, outline: elements.Outline) -> RecordArray:
    """A view, not a copy. Records match a workout by time alone."""
    starts = records["start_unix_s"]
    first = bisect_right(starts, np.uint32(outline.start_unix_s - 1))
    return records[first : bisect_right(starts, np.uint32(outline.end_unix_s), first)]
