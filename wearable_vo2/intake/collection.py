"""Everything that some paths hold, out of the cache where possible and otherwise by reading it."""

# ruff: noqa: PTH100, PTH110, PTH113

import os
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from wearable_vo2.errors import InputError
from wearable_vo2.intake import cache
from wearable_vo2.intake.duplicates import with_duplicates_marked
from wearable_vo2.intake.logbook import Digest, Logbook, LogEntry, facts_in, race_minutes, shown_name
from wearable_vo2.method.filters import Filters
from wearable_vo2.progress import Progress, silently
from wearable_vo2.quality.summary import summarise
from wearable_vo2.sources.disk import sources_at
from wearable_vo2.sources.source import CONTAINERS, Source, cause_of
from wearable_vo2.workout import Workout

Paths = Sequence[str | os.PathLike[str]]

_SAVE_EVERY = 200  # while the workers are busy; an interrupted run then keeps most of its work, too
_LEAST_FOR_A_WORKER = 12  # fewer files are read before it has paid for its start
_MOST_FILE_NOTES = 10
_NOTHING_SYNCED = "No PATH was given and nothing has been synced into {}: give a PATH, or run `wearable-vo2 sync PATH`."


def collect(paths: Paths, home: Path, progress: Progress = silently, filters: Filters | None = None) -> Logbook:
    """Read these files, folders and archives or, with none, what was synced. Bad input becomes notes, not errors."""
    sources, notes = survey(paths, home)
    digests = digests_of(sources, progress, filters)
    logbook = logbook_from(digests)
    if not paths and not logbook.entries:
        notes = [_NOTHING_SYNCED.format(home)]
    return logbook._replace(notes=notes + logbook.notes + empty_path_notes(paths, digests))


def logbook_from(digests: Sequence[Digest]) -> Logbook:
    entries = entries_in(digests)
    return Logbook(entries, facts_in(digests), notes_on(entries), digests)


def logbook_of(workouts: Iterable[Workout], filters: Filters | None = None) -> Logbook:
    """Of workouts that a program already holds."""
    filters = filters or Filters()
    entries = (LogEntry(f"workout {number}", summarise(each, filters)) for number, each in enumerate(workouts, 1))
    return logbook_from([Digest(entry.file, "", [entry], [], recording=entry.file) for entry in entries])


def joined(logbooks: Sequence[Logbook]) -> Logbook:
    """As if they had been collected together, with the notes of the last."""
    if len(logbooks) == 1:
        return logbooks[0]
    return logbook_from([digest for each in logbooks for digest in each.digests])._replace(notes=logbooks[-1].notes)


def load_workout(paths: Paths, home: Path, file: str, start_unix_s: float) -> Workout:
    """The samples, which the cache does not keep, behind an entry that `collect` gave for the same paths."""
    from wearable_vo2.sources.archives import unpacked
    from wearable_vo2.sources.reading import labelled, read_source

    workouts: list[Workout] = []
    for source in survey(paths, home)[0]:
        if file.startswith(shown_name(source.name)):
            with unpacked(source, silently) as inside:
                for own in (each for each in inside if shown_name(each.name) == file and not each.problem):
                    workouts += labelled(read_source(own), own.labels).workouts
    if not workouts:
        raise InputError(f"{file}: the workout is no longer there")
    return min(workouts, key=lambda workout: abs(workout.start_unix_s - start_unix_s))


def survey(paths: Paths, home: Path) -> tuple[list[Source], list[str]]:
    """The sources at these paths, each once, and a note for each path that is not there. With none, the home's."""
    if not paths:
        from wearable_vo2.home.synced import load_synced

        return load_synced(home).sources(), []
    sources: dict[str, Source] = {}
    notes = []
    for path in paths:
        try:
            for source in _sources_at(os.fspath(path)):
                if source.stamp not in sources or source.labels:
                    sources[source.stamp] = source
        except (OSError, ValueError, InputError) as error:
            notes.append(f"{os.fspath(path)}: {cause_of(error)}")
    return list(sources.values()), _collapsed(notes)


def digests_of(sources: Sequence[Source], progress: Progress, filters: Filters | None = None) -> list[Digest]:
    """In order: one for each file, and for a container those of the files in it that gave anything."""
    filters = filters or Filters()
    found = cache.recall(sources, filters)
    unread = []
    for place, source in enumerate(sources):
        if source.problem:
            entry = LogEntry(source.name, None, source.problem)
            found[place] = [Digest(source.name, source.export, [entry], [], passing=source.passing)]
        elif source.kind == "table" and source.carried is not None:
            found[place] = [Digest(source.name, source.export, [], list(source.carried), routine=True)]
        elif not found[place] and source.kind in CONTAINERS:
            found[place] = _read_container(source, progress, filters)
        elif not found[place]:
            unread.append(place)
    if unread:
        for place, digest in zip(unread, _read([sources[place] for place in unread], progress, filters), strict=True):
            found[place] = [digest]
    return [
        digest._replace(entries=[]) if digest.routine and not source.named else digest
        for source, digests in zip(sources, found, strict=True)
        for digest in digests
    ]


def entries_in(digests: Sequence[Digest]) -> list[LogEntry]:
    races = race_minutes(digests)

    def as_logged(entry: LogEntry) -> LogEntry:
        if races and entry.summary and entry.summary.start_unix_s // 60 in races:
            entry = entry._replace(summary=entry.summary._replace(race=True))
        return entry._replace(file=shown_name(entry.file)) if "@" in entry.file else entry

    return with_duplicates_marked([as_logged(entry) for digest in digests for entry in digest.entries])


def notes_on(entries: Sequence[LogEntry]) -> list[str]:
    """A cause that many files share is given once."""
    files: dict[str, dict[str, None]] = {}
    for entry in entries:
        if cause := entry.problem or entry.damage:
            files.setdefault(cause, {})[entry.file] = None
    notes = []
    for cause, (first, *others) in files.items():
        names = [f"{first} and {len(others):,} more files"] if len(others) > 2 else [first, *others]
        notes += [f"{name}: {cause}" for name in names]
    return _collapsed(notes)


def empty_path_notes(paths: Paths, digests: Sequence[Digest]) -> list[str]:
    """For each folder or archive that gave nothing, not even a problem."""
    files = {digest.file for digest in digests if digest.entries}
    others = [path for each in paths if (path := os.fspath(each)) not in files and os.path.exists(path)]
    names = sorted(map(os.path.abspath, files)) if others else []
    empty = [path for path in others if not (_any_within(path, names) or (names and _is_a_home(path)))]
    return _collapsed([f"{path}: holds no workout" for path in empty])


def _read(sources: Sequence[Source], progress: Progress, filters: Filters) -> list[Digest]:
    from wearable_vo2.intake.digesting import digest  # with the readers, which a warm run never needs
    from wearable_vo2.workers import in_parallel

    digests, unsaved = [], []
    results = in_parallel(partial(digest, filters=filters), sources, least_each=_LEAST_FOR_A_WORKER)
    for result, source in zip(results, sources, strict=True):
        digests.append(result)
        unsaved.append((source, [result]))
        progress("Reading workouts", len(digests), len(sources))
        if len(unsaved) >= max(_SAVE_EVERY, len(sources) // 40):
            cache.remember(unsaved, filters)
            unsaved = []
    cache.remember(unsaved, filters)
    return digests


def _read_container(container: Source, progress: Progress, filters: Filters) -> list[Digest]:
    from wearable_vo2.sources.archives import unpacked

    with unpacked(container, progress) as sources:
        every = digests_of(sources, progress, filters)
    digests = [each for each in every if each.entries or each.facts or each.race_starts or each.passing]
    if not any(digest.entries for digest in digests):
        entry = LogEntry(container.name, None, "holds no workout")
        digests.append(Digest(container.name, container.export, [entry], [], routine=True))
    cache.remember([(container, digests)], filters)
    return digests


def _any_within(path: str, sorted_names: Sequence[str]) -> bool:
    path = os.path.abspath(path).rstrip(os.sep)
    for start in (path + os.sep, path + "#"):
        position = bisect_left(sorted_names, start)
        if position < len(sorted_names) and sorted_names[position].startswith(start):
            return True
    return path in sorted_names


def _collapsed(notes: list[str]) -> list[str]:
    notes = list(map(shown_name, notes))
    if len(notes) <= _MOST_FILE_NOTES + 1:
        return notes
    return [*notes[:_MOST_FILE_NOTES], f"... and {len(notes) - _MOST_FILE_NOTES:,} more files with a problem"]


def _sources_at(path: str) -> list[Source]:
    """A home holds what counts of its syncs, beside any files that were put there by hand."""
    if not _is_a_home(path):
        return sources_at(path)
    from wearable_vo2.home.synced import is_stored_file, load_synced

    return load_synced(Path(path)).sources() + [each for each in sources_at(path) if not is_stored_file(each.path)]


def _is_a_home(path: str) -> bool:
    return not path.endswith((".fit", ".gz")) and os.path.isfile(f"{path}/synced.json")
