"""Everything that some paths hold, as entries, facts and notes."""

# ruff: noqa: PTH100, PTH110

import os
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path

from wearable_vo2.intake.gathering import Found, facts_in, gather
from wearable_vo2.intake.outcome import Logbook, LogEntry
from wearable_vo2.progress import Progress, silently
from wearable_vo2.sources.disk import sources_at
from wearable_vo2.sources.duplicates import Copy, merge_duplicates
from wearable_vo2.sources.source import Source, cause_of

Paths = Sequence[str | os.PathLike[str]]

_MOST_FILE_NOTES = 10
_NOTHING_SYNCED = "No PATH was given and nothing has been synced into {}: give a PATH, or run `wearable-vo2 sync PATH`."


def collect(paths: Paths, home: Path, progress: Progress = silently) -> Logbook:
    """Read these files, folders and archives or, with none, what was synced. Bad input becomes notes, not errors."""
    if not paths:
        return _collect_synced(home, progress)
    sources, notes = survey(paths)
    found = gather(sources, progress)
    entries = entries_in(found)
    return Logbook(entries, facts_in(found), notes + notes_on(entries) + empty_path_notes(paths, found))


def survey(paths: Paths) -> tuple[list[Source], list[str]]:
    """The sources at these paths, each once, and a note for each path that is not there."""
    sources: dict[str, Source] = {}
    notes = []
    for path in _as_text(paths):
        try:
            for source in sources_at(path):
                if source.stamp not in sources or source.labels:
                    sources[source.stamp] = source
        except (OSError, ValueError) as error:
            notes.append(f"{path}: {cause_of(error)}")
    return list(sources.values()), _collapsed(notes)


def entries_in(found: Sequence[Found]) -> list[LogEntry]:
    entries: list[LogEntry] = []
    copies, positions = [], []
    for one in found:
        for summary, problem, damage, labelled, inner_name in one.findings:
            if summary:
                positions.append(len(entries))
                copies.append(Copy(summary, labelled))
            entries.append(LogEntry(one.source.name + inner_name, summary, problem, damage))
    for kept, (summary, others) in merge_duplicates(copies).items():
        entry = entries[positions[kept]] = entries[positions[kept]]._replace(summary=summary)
        for other in others:
            entries[positions[other]] = entries[positions[other]]._replace(duplicate_of=entry.file)
    return entries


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


def empty_path_notes(paths: Paths, found: Sequence[Found]) -> list[str]:
    """For each folder or archive that gave nothing, not even a problem."""
    files = {one.source.name for one in found if one.findings}
    others = [path for path in _as_text(paths) if path not in files and os.path.exists(path)]
    names = sorted(map(os.path.abspath, files)) if others else []
    return _collapsed([f"{path}: holds no workout" for path in others if not _any_within(path, names)])


def _as_text(paths: Paths) -> list[str]:
    return [os.fspath(path) for path in paths]


def _any_within(path: str, sorted_names: Sequence[str]) -> bool:
    path = os.path.abspath(path).rstrip(os.sep)
    for start in (path + os.sep, path + "#"):
        position = bisect_left(sorted_names, start)
        if position < len(sorted_names) and sorted_names[position].startswith(start):
            return True
    return path in sorted_names


def _collapsed(notes: list[str]) -> list[str]:
    if len(notes) <= _MOST_FILE_NOTES + 1:
        return notes
    return [*notes[:_MOST_FILE_NOTES], f"... and {len(notes) - _MOST_FILE_NOTES:,} more files with a problem"]


def _collect_synced(home: Path, progress: Progress) -> Logbook:
    from wearable_vo2.home.synced import load_synced

    synced = load_synced(home)
    found = gather(synced.sources(), progress)
    entries = entries_in(found)
    facts = list(dict.fromkeys([*synced.facts, *facts_in(found)]))
    return Logbook(entries, facts, notes_on(entries) if entries else [_NOTHING_SYNCED.format(home)])
