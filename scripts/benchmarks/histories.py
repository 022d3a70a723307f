"""Years of simulated workouts, made cheaply: a few are simulated, and their copies moved to other days."""

import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

import numpy as np

from wearable_vo2.deflate import gzip
from wearable_vo2.simulation import Kind, Recording, simulate, to_fit, to_gpx, to_tcx

FORMATS = ("fit", "gpx", "tcx")
MINUTES = 30

_FIRST_MORNING = datetime(2011, 1, 1, 7, tzinfo=UTC)
_KINDS: tuple[Kind, ...] = ("easy", "tempo", "hills", "long", "intervals", "stops")


def recording(number: int) -> Recording:
    """Two runs a day."""
    template = _template(number % len(_KINDS))
    return template._replace(start=template.start + timedelta(days=number // 2))


def moved_to_day(content: bytes, number: int) -> bytes:
    """Text written for the first day, as it would be for this workout's."""
    return content.replace(f"{_FIRST_MORNING:%F}".encode(), f"{recording(number).start:%F}".encode())


def files(count: int, file_format: str) -> Iterator[tuple[str, bytes]]:
    """FIT as a watch writes it; "connect" as Garmin Connect does; GPX and TCX gzipped, as Strava exports them."""
    for number in range(count):
        if file_format == "fit":
            yield f"{number}.fit", to_fit(recording(number), untrimmed=True)
        elif file_format == "connect":
            yield f"{number}.gpx", moved_to_day(connect_gpx(number % 2), number)
        else:
            content = moved_to_day(xml(number % len(_KINDS), file_format), number)
            yield f"{number}.{file_format}.gz", gzip.compress(content, 1)


def write_folder(folder: Path, count: int, file_format: str = "fit") -> Path:
    folder.mkdir(parents=True)
    for name, content in files(count, file_format):
        (folder / name).write_bytes(content)
    return folder


def zip_folder(folder: Path) -> Path:
    with zipfile.ZipFile(path := folder.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        for file in folder.iterdir():
            archive.write(file, file.name, compresslevel=0 if file.suffix == ".gz" else 1)
    return path


@cache
def xml(template: int, file_format: str) -> bytes:
    return (to_gpx if file_format == "gpx" else to_tcx)(_template(template))


@cache
def connect_gpx(template: int) -> bytes:
    """An hour's run, indented, and with every digit of its binary fractions."""
    run = simulate(start=_template(template).start, minutes=60, seed=template)
    columns = np.array([run.time_s, run.latitude_deg, run.longitude_deg, run.altitude_m, run.hr_bpm, run.cadence_rpm])
    points = "".join(
        f"""
      <trkpt lat="{latitude_deg:.29f}" lon="{longitude_deg:.29f}">
        <ele>{altitude_m:.18f}</ele>
        <time>{run.start + timedelta(seconds=time_s):%FT%T}.000Z</time>
        <extensions>
          <ns3:TrackPointExtension>
            <ns3:atemp>21.0</ns3:atemp>
            <ns3:hr>{hr_bpm:.0f}</ns3:hr>
            <ns3:cad>{cadence_rpm:.0f}</ns3:cad>
          </ns3:TrackPointExtension>
        </extensions>
      </trkpt>"""
        for time_s, latitude_deg, longitude_deg, altitude_m, hr_bpm, cadence_rpm in columns.T.tolist()
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<gpx creator="Garmin Connect" version="1.1" xmlns="http://www.topografix.com/GPX/1/1"
     xmlns:ns3="http://www.garmin.com/xmlschemas/TrackPointExtension/v1">
  <trk><type>running</type><trkseg>{points}</trkseg></trk>
</gpx>""".encode()


@cache
def _template(number: int) -> Recording:
    start = _FIRST_MORNING + timedelta(hours=10.3 * (number % 2))
    return simulate(start=start, kind=_KINDS[number], minutes=MINUTES, seed=number)
