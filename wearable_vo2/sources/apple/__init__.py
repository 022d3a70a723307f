"""Apple Health's export: one huge XML file, and a GPX route for each outdoor workout.

The modules that read it bring lxml and the readers, which a warm run never needs, so they are imported late.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from wearable_vo2.progress import Progress
from wearable_vo2.sources.disk import files_under
from wearable_vo2.sources.source import Source, comparable, content_of, file_name, glance_at, joint_stamp

if TYPE_CHECKING:
    from wearable_vo2.readers import Reading

_ROUTES = "workout-routes"
_STORED, STORED_AS_ARRAYS = ".apple.npz", ".workout.npz"


def claim(files: list[Source]) -> list[Source]:
    """The XML's name is translated, so it is known by its content."""
    files = [
        file._replace(kind="workout", vendor="apple") if file.name.endswith((_STORED, STORED_AS_ARRAYS)) else file
        for file in files
    ]
    for xml in [file for file in files if file.name.lower().endswith(".xml") and b"<HealthData" in glance_at(file)]:
        folder = comparable(xml.name).removesuffix(file_name(xml.name).lower()) + _ROUTES + "/"
        inside = [file for file in files if comparable(file.name).startswith(folder)]
        beside = files_under(str(Path(xml.path).with_name(_ROUTES))) if xml.named else inside
        routes = [file for file in beside if file.name.lower().endswith(".gpx")]
        files = [file for file in files if file is not xml and not comparable(file.name).startswith(folder)]
        stamp = f"{xml.stamp} {joint_stamp(routes)}"
        files.append(xml._replace(kind="bundle", vendor="apple", export=xml.name, stamp=stamp, carried=routes))
    return files


def unpack(bundle: Source, progress: Progress) -> list[Source]:
    from wearable_vo2.sources.apple.parts import parts_of

    return parts_of(bundle, progress)


def read(source: Source) -> "Reading":
    from wearable_vo2.sources.apple import stored, workout

    return workout.read(source.carried.loaded()) if source.kind == "part" else stored.read(content_of(source))


def pack(source: Source) -> tuple[bytes, str]:
    from wearable_vo2.sources.apple import stored

    if source.kind == "part":
        return stored.pack(source.carried.loaded()), _STORED
    return content_of(source), STORED_AS_ARRAYS if STORED_AS_ARRAYS in source.path + source.name else _STORED
