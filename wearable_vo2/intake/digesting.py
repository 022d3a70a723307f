"""The work done on one source, in whichever process."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from wearable_vo2.deflate import zlib
from wearable_vo2.errors import UnreadableError
from wearable_vo2.facts import Facts
from wearable_vo2.intake.logbook import Digest, LogEntry
from wearable_vo2.method.filters import Filters
from wearable_vo2.quality.summary import summarise
from wearable_vo2.sources.reading import labelled, race_starts_in, read_source
from wearable_vo2.sources.source import Source, cause_of
from wearable_vo2.workout import Workout


def digest(source: Source, filters: Filters) -> Digest:
    file, export = source.name, source.export
    try:
        as_recorded = read_source(source)
        reading = labelled(as_recorded, source.labels)
        race_starts = race_starts_in(source)
        has_sport = bool(source.labels and source.labels.sport)
        entries = [
            LogEntry(file, summarise(workout, filters), damage=reading.damage, labelled=has_sport)
            for workout in reading.workouts
        ]
    except (OSError, UnreadableError) as error:
        passing = isinstance(error, OSError)
        routine = passing and source.kind == "unknown"
        return Digest(file, export, [LogEntry(file, None, cause_of(error))], [], routine, passing=passing)
    except Exception as error:  # a fault of ours on one odd file must not cost the athlete all the others
        problem = f"could not be read ({type(error).__name__}: {error})"
        return Digest(file, export, [LogEntry(file, None, problem)], [], passing=True)
    entries = entries or [LogEntry(file, None, reading.why_empty or reading.damage or "holds no workout")]
    recording = "".join(_fingerprint(workout, as_recorded.facts) for workout in as_recorded.workouts)
    return Digest(file, export, entries, list(reading.facts), reading.routine, recording, race_starts)


def _fingerprint(workout: Workout, facts: Sequence[Facts]) -> str:
    channels = [name for name, value in vars(workout).items() if isinstance(value, np.ndarray)]
    checksum = zlib.crc32(
        f"{workout.sport} {workout.indoor} {workout.assisted} {workout.utc_offset_s} {channels} {facts}".encode()
    )
    checksum = zlib.crc32(np.array([workout.total_distance_m, *chain(*workout.pauses_s)], dtype=float).data, checksum)
    for channel in workout.time_s, workout.hr_bpm, workout.distance_m, workout.power_w, workout.altitude_m:
        if channel is not None:
            checksum = zlib.crc32(np.ascontiguousarray(channel).data, checksum)
    return f"{workout.start_unix_s:.0f}-{checksum:08x} "
