"""Copying new workouts and facts into the athlete's home."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import date
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from wearable_vo2.errors import InputError
from wearable_vo2.home.folder import home_folder
from wearable_vo2.home.stored_files import remove_drafts, store_all
from wearable_vo2.home.synced import Labelling, Synced, can_restore_earlier, load_synced, restore_earlier, save_synced
from wearable_vo2.intake import cache
from wearable_vo2.intake.collection import Paths, digests_of, empty_path_notes, entries_in, notes_on, survey
from wearable_vo2.intake.logbook import Digest, facts_in, last_days
from wearable_vo2.method import Method
from wearable_vo2.progress import Progress, silently
from wearable_vo2.sources.archives import unpacked
from wearable_vo2.sources.source import Source, cause_of


class SyncResult(NamedTuple):
    new: int  # workouts that the home did not have
    known: int  # workouts that it had, in this or another format
    skipped: int  # files that should have held a workout and did not
    new_facts: int  # profile values from beside the workouts, such as a day's weight
    notes: list[str]


def sync(paths: Paths, home: str | Path | None = None, progress: Progress = silently) -> SyncResult:
    """Take in whatever these files, folders and archives hold that the home does not. Nothing is ever deleted.

    Raises InputError if they hold neither a workout nor a fact, or if the home cannot be written; it is then as it was.
    """
    folder = home_folder(home)
    load_synced(folder)  # a damaged index is better refused before the work than after it
    sources, notes = survey(paths)
    with ExitStack() as open_archives:
        sources = [inner for source in sources for inner in open_archives.enter_context(unpacked(source, progress))]
        found = digests_of(sources, progress)
        entries = entries_in(found)
        notes += notes_on(entries) + empty_path_notes(paths, found)
        workouts = sum(entry.summary is not None for entry in entries)
        if not workouts and not facts_in(found):
            raise InputError("; ".join(notes) or "no workout found")
        try:
            with _locked(folder, progress):
                added = _take_in(sources, found, load_synced(folder), progress)
        except OSError as error:
            raise InputError(f"cannot sync into {folder}: {cause_of(error)}. What it held is unchanged") from None
    skipped = len(entries) - workouts + added.skipped
    return added._replace(known=len(entries) - added.new - skipped, skipped=skipped, notes=notes + added.notes)


def undo_sync(home: str | Path | None = None, progress: Progress = silently) -> int:
    """Take back the last sync that added anything, and return how many files it had added.

    They no longer count, but stay in the home's `workouts/`, since their source may be gone.
    """
    folder = home_folder(home)
    with _locked(folder, progress):
        if not can_restore_earlier(folder):
            raise InputError("there is no sync to take back; only the last one can be, and once")
        files = len(load_synced(folder).files)
        restore_earlier(folder)
        return files - len(load_synced(folder).files)


@contextmanager
def _locked(home: Path, progress: Progress) -> Iterator[None]:
    """The system releases the lock of a killed process, so waiting for it is safe."""
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    lock = FileLock(home / ".sync.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=1)
        except Timeout:
            progress("Waiting for another sync", 0, 1)
    try:
        yield
    finally:
        lock.release()


def _take_in(sources: Sequence[Source], found: Sequence[Digest], synced: Synced, progress: Progress) -> SyncResult:
    """Every distinct recording is stored, duplicates too, so that no judgement of ours can lose a file."""
    remove_drafts(synced.home)
    before = digests_of(synced.sources(), progress)
    names = {one.recording: name for name, one in zip(sorted(synced.files), before, strict=True)}
    incoming = [(source, one) for source, one in zip(sources, found, strict=True) if one.recording]
    unknown = {one.recording: (source, one) for source, one in incoming if one.recording not in names}
    added, failures = _store(unknown, synced, progress)
    names |= added

    files, export_days = dict(synced.files), last_days(found)
    for source, outcome in incoming:
        if name := names.get(outcome.recording):
            files[name] = _newer(files.get(name), source, export_days.get(source.export))
    after = digests_of(synced._replace(files=files).sources(), progress)
    known_facts = {*synced.facts, *facts_in(after)}
    new_facts = [fact for fact in facts_in(found) if fact not in known_facts]
    if files != synced.files or new_facts:
        save_synced(Synced(synced.home, files, synced.facts + new_facts), before=synced)
    new = max(_distinct_workouts(after) - _distinct_workouts(before), 0)
    return SyncResult(new, 0, len(failures), len(new_facts), failures)


def _store(
    unknown: dict[str, tuple[Source, Digest]], synced: Synced, progress: Progress
) -> tuple[dict[str, str], list[str]]:
    """The stored names, and a note for each source that can no longer be read. The copies need no second decoding."""
    firsts = ((source, outcome.entries[0].summary) for source, outcome in unknown.values())
    results = store_all([(source, first.start_unix_s) for source, first in firsts if first], synced.home, progress)
    names = {recording: name for recording, name in zip(unknown, results, strict=True) if isinstance(name, str)}
    originals = ((name, unknown[recording]) for recording, name in names.items())
    copies = ((synced.source(name, source.labels), one) for name, (source, one) in originals)
    cache.remember([(copy, [one._replace(file=copy.name, export="")]) for copy, one in copies], Method().filters)
    return names, [str(result) for result in results if not isinstance(result, str)]


def _newer(stored: Labelling | None, source: Source, export_day: date | None) -> Labelling | None:
    """The athlete may have corrected a sport since the last export, but an older export must not undo that."""
    as_of = export_day or date.min
    return Labelling(source.labels, as_of) if source.labels and (not stored or as_of >= stored.as_of) else stored


def _distinct_workouts(found: Sequence[Digest]) -> int:
    return sum(bool(entry.summary) and not entry.duplicate_of for entry in entries_in(found))
