"""The file in which `sync` keeps an Apple workout: numpy's `.npz`, with a JSON header.

Version 2 holds what was recorded: the workout's XML, the records of its time, and its GPX routes.
Version 1 holds only the arrays that were made of those.
"""

import io
import json
import zipfile
import zlib

import numpy as np

from wearable_vo2.errors import UnreadableError
from wearable_vo2.readers import Reading
from wearable_vo2.sources.apple import workout
from wearable_vo2.workout import Workout

VERSION = 2


def pack(excerpt: workout.Excerpt) -> bytes:
    texts = {
        "header": json.dumps({"version": VERSION, "devices": excerpt.devices}).encode(),
        **{f"xml/{number}": xml for number, xml in enumerate(excerpt.xml)},
        **{f"route/{number}": gpx for number, gpx in enumerate(excerpt.routes)},
    }
    arrays = {f"records/{kind}": records for kind, records in sorted(excerpt.records.items())}
    arrays |= {name: np.frombuffer(text, np.uint8) for name, text in texts.items()}
    packed = io.BytesIO()
    np.savez_compressed(packed, **arrays)  # type: ignore[arg-type]
    return packed.getvalue()


def read(content: bytes) -> Reading:
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").tobytes())
        if header["version"] > VERSION:
            raise UnreadableError(f"written by a newer wearable-vo2 (format {header['version']}); upgrade to use it")
        if header["version"] == 1:
            values = header["workout"] | {"pauses_s": tuple(map(tuple, header["workout"]["pauses_s"]))}
            if values["sport"] == "hiking":
                values |= {"sport": "walking", "hike": True}
            return Reading((Workout(**values, **arrays),), damage=header["damage"])
        xml = [array.tobytes() for name, array in arrays.items() if name.startswith("xml/")]
        routes = [array.tobytes() for name, array in arrays.items() if name.startswith("route/")]
        records = {name.removeprefix("records/"): a for name, a in arrays.items() if name.startswith("records/")}
        devices = {int(number): device for number, device in header["devices"].items()}
        return workout.read(workout.Excerpt(xml, records, devices, routes))
    except (ValueError, LookupError, TypeError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
        raise UnreadableError("a damaged record of a synced workout; sync its export again") from None
