"""Copying new workouts and facts into the athlete's home."""

import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from datetime import date, datetime
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import Literal, NamedTuple

from wearable_vo2.deflate import gzip
from wearable_vo2.errors import InputError, UnreadableError
from wearable_vo2.facts import Facts
from wearable_vo2.home.folder import home_folder
from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.home.synced import WORKOUTS, StoredFile, Sync, Synced, load_synced, save_synced
from wearable_vo2.intake import cache
from wearable_vo2.intake.collection import Paths, digests_of, empty_path_notes, entries_in, notes_on, survey
from wearable_vo2.intake.history import Effect, changing, effect
from wearable_vo2.intake.logbook import Digest, facts_in, last_days, race_minutes, shown_name, side_facts
from wearable_vo2.intake.people import Person, is_alike, people_in, signature
from wearable_vo2.method import Method
from wearable_vo2.progress import Progress, silently
from wearable_vo2.saving import write_atomically
from wearable_vo2.settings import Settings
from wearable_vo2.sources.apple import STORED_AS_ARRAYS
from wearable_vo2.sources.archives import unpacked
from wearable_vo2.sources.layout import vendor_named
from wearable_vo2.sources.source import Labels, Source, cause_of, content_of, file_name, local_day
from wearable_vo2.workers import in_parallel, shared_workers

_GZIP_MAGIC = b"\x1f\x8b"
_FORMAT_SUFFIX = re.compile(r"(\.(?:fit|gpx|tcx|json))(?:\.gz)?$")


class SyncResult(NamedTuple):
    new: int  # workouts that the home did not have
    known: int  # workouts that it had, in this or another format
    skipped: int  # files that should have held a workout and did not
    new_facts: int  # profile values from beside the workouts, such as a day's weight
    notes: list[str]
    number: int | None = None  # in the history; None if it only repeats a sync that counts
    held: Sequence[Sync] = ()  # what seems to be other people's: stored, but not counted until it is restored
    skipped_files: Sequence[str] = ()  # each with its cause


def sync(
    paths: Paths,
    home: str | Path | None = None,
    progress: Progress = silently,
    *,
    beside: Paths = (),
    settings: Settings | None = None,
    uploaded_as: Mapping[str, str] | None = None,
) -> SyncResult:
    """Take in whatever these files, folders and archives hold that the home does not. Nothing is ever deleted.

    The workouts at `beside` are the athlete's already, and `settings` stand in for their saved profile. `uploaded_as`
    gives the names that the user knows the paths by. Raises InputError if they hold neither a workout nor a fact, or if
    the home cannot be written; it is then as it was.
    """
    folder, paths = home_folder(home), [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    load_synced(folder)  # a damaged index is better refused before the work than after it
    sources, notes = survey(paths, folder) if paths else ([], [])
    with ExitStack() as open_archives, shared_workers():
        sources = [inner for source in sources for inner in open_archives.enter_context(unpacked(source, progress))]
        digests = digests_of(sources, progress)
        entries = entries_in(digests)
        notes += notes_on(entries) + empty_path_notes(paths, digests)
        if not any(digest.recording or digest.facts for digest in digests):
            raise InputError("; ".join(notes) or "no workout found", "no_workout")
        own = digests_of(survey(beside, folder)[0], progress) if beside else []
        with suppress(InputError):  # a slip in the profile need not stop a sync
            settings = settings or load_settings(folder)
        with changing(folder, progress) as synced:
            arrival = _Arrival(synced, own, _Names(paths, uploaded_as), progress)
            arrival.take_in(list(zip(sources, digests, strict=True)), settings.facts if settings else ())
    added = arrival.added or Sync(0, "counted")
    skipped = [f"{entry.file}: {entry.problem}" for entry in entries if not entry.summary] + arrival.failures
    known = len(entries) - added.workouts - len(skipped) - arrival.held_workouts
    counts = added.workouts, known, len(skipped), added.new_facts
    return SyncResult(*counts, notes + arrival.failures, added.number or None, tuple(arrival.held), tuple(skipped))


class _Names:
    """The names that files keep: from the given file or folder down, with nothing of where that was."""

    def __init__(self, paths: Paths, uploaded_as: Mapping[str, str] | None) -> None:
        given = [os.fspath(path) for path in paths]
        self._own = dict(uploaded_as or {path: file_name(os.path.abspath(path)) for path in given})  # noqa: PTH100
        self._own |= {os.path.normpath(path): name for path, name in self._own.items()}
        self.by: Literal["command", "upload"] = "command" if uploaded_as is None else "upload"

    def of(self, source: Source) -> str:
        ends = [len(source.name), *(end.start() for end in re.finditer(r"[/\\#]", source.name))]
        end = next((end for end in ends if source.name[:end] in self._own), None)
        name = source.name if end is None else self._own[source.name[:end]] + source.name[end:]
        return shown_name(name.replace("\\", "/").lstrip("/"))


class _Arrival:
    """One sync being taken in. Every distinct recording is stored, so that no judgement of ours can lose a file."""

    def __init__(self, synced: Synced, beside: Sequence[Digest], names: _Names, progress: Progress) -> None:
        self._synced, self._beside, self._names, self._progress = synced, beside, names, progress
        self._before = digests_of(synced.sources(), progress)
        self.added: Sync | None = None
        self.held: list[Sync] = []
        self.held_workouts = 0
        self.failures: list[str] = []

    def take_in(self, arrived: Sequence[tuple[Source, Digest]], profile: Sequence[Facts]) -> None:
        before = self._synced
        own, *strangers = self._people([digest for _, digest in arrived], profile)
        for person in [own, *strangers]:
            theirs = set(map(id, person.digests))
            if brought := [(source, digest) for source, digest in arrived if id(digest) in theirs]:
                if person is own:
                    self._add(brought)
                else:
                    self._hold(brought, person)
        if self._synced != before:
            save_synced(self._synced)

    def _people(self, arrived: Sequence[Digest], profile: Sequence[Facts]) -> list[Person]:
        """The athlete first: whoever the home and the saved profile describe, or else has the most workouts."""
        export = self._synced.export
        saved = Digest("", export, [], list(profile))
        own = [_as_part_of(export, digest) for digest in [*self._before, *self._beside, saved]]
        # More of what was once confirmed needs no second confirmation.
        seen = {each for digest in own if digest.recording and not (each := signature(digest)).folder}
        confirmed = [d for d in arrived if not d.export and any(is_alike(signature(d), each) for each in seen)]
        others = set(map(id, confirmed))
        digests = [*own, *(digest for digest in arrived if id(digest) not in others)]
        first, *strangers = people_in(digests, entries_in(digests), export)
        return [first._replace(digests=first.digests + confirmed), *(each for each in strangers if _has_any(each))]

    def _add(self, brought: Sequence[tuple[Source, Digest]]) -> None:
        before = self._synced
        after = self._with_sync(brought, "")
        gain = effect(after, before, self._progress, self._beside)
        # Without the lost files that were just stored again, the home had fewer than its index says.
        lost = {digest.file for digest in self._before if digest.entries and not digest.recording}
        found_again = sum(not after.source(file).problem for file in after.counted_files() if file.name in lost)
        # One that adds nothing is kept too, so that what it brought outlasts an earlier sync that is taken back.
        sync = after.syncs[-1]
        is_another = (sync.files or sync.facts) and not _repeated(sync, before)
        if is_another or not gain.is_nothing or _settled(after) != _settled(before):
            self.added = _described(sync, gain)
            self._synced = after.with_changed(self.added)
        if found_again:
            added = self.added or Sync(0, "counted")
            self.added = added._replace(workouts=added.workouts + found_again)

    def _hold(self, brought: Sequence[tuple[Source, Digest]], person: Person) -> None:
        before = self._synced
        after = self._with_sync(brought, person.difference)
        alone = effect(after._replace(syncs=after.syncs[-1:]), after._replace(syncs=[]), self._progress)
        held = _described(after.syncs[-1], alone)._replace(state="held back", turn=before.next_turn)
        earlier = _repeated(held, before)
        self._synced = before if earlier else after.with_changed(held)
        self.held.append(earlier or held)
        self.held_workouts += person.workouts

    def _with_sync(self, brought: Sequence[tuple[Source, Digest]], doubt: str) -> Synced:
        digests = [digest for _, digest in brought]
        days = last_days(digests)
        # Of two exports that come together, the newer has the last word.
        brought = sorted(brought, key=lambda pair: (bool(pair[0].labels), days.get(pair[0].export, date.min)))
        stored = self._stored([pair for pair in brought if pair[1].recording])
        files, races = {}, race_minutes(digests)
        for source, digest in brought:
            if file := stored.get(digest.recording):
                labels = source.labels
                if any(entry.summary and entry.summary.start_unix_s // 60 in races for entry in digest.entries):
                    labels = (labels or file.labels or Labels())._replace(race=True)
                files[file.name] = file._replace(labels=labels)
        names = (self._names.of(source) for source, digest in brought if digest.recording or digest.facts)
        paths = list(dict.fromkeys(name if doubt else re.split("[/#]", name)[0] for name in names))
        if len(paths) > 2:
            paths[1:] = [f"{len(paths) - 1:,} more"]
        now = datetime.now().astimezone().replace(microsecond=0)
        sync = Sync(0, "counted", now, self._names.by, paths, doubt=doubt, as_of=max(days.values(), default=date.min))
        facts = [fact for table in side_facts(digests) for fact in table]
        return self._synced.with_sync(sync, files.values(), facts)

    def _stored(self, workouts: Sequence[tuple[Source, Digest]]) -> dict[str, StoredFile]:
        """The file of each recording, written if the home has none. The copies need no second decoding."""
        synced = self._synced
        by_name = {file.name: file for file in synced.counted_files()}
        files = {each.recording: by_name[each.file] for each in self._before if each.recording}
        elsewhere = {digest.recording for digest in self._beside}
        unknown = {
            digest.recording: (source, digest)
            for source, digest in workouts
            if (not (file := files.get(digest.recording)) and digest.recording not in elsewhere)
            or (file and source.kind == "part" and file.stored.endswith(STORED_AS_ARRAYS))
        }
        names = {file.stored: file.name for file in synced.files}
        taken, copies = set(names.values()), []
        results = in_parallel(partial(_store, synced.home), list(unknown.values()), threads=True)
        for done, (stored, (source, digest)) in enumerate(zip(results, unknown.values(), strict=True), 1):
            self._progress("Storing workouts", done, len(unknown))
            if isinstance(stored, UnreadableError):
                self.failures.append(shown_name(f"{source.name}: {stored}"))
                continue
            poorer = files.get(digest.recording)
            name = poorer.name if poorer else names.get(stored) or _unused(self._names.of(source), taken)
            taken.add(name)
            files[digest.recording] = StoredFile(stored, name)
            copy = synced.source(StoredFile(stored, name, source.labels))
            copies.append((copy, [digest._replace(file=name, export=copy.export)]))
        cache.remember(copies, Method().filters)
        return files


def _as_part_of(export: str, digest: Digest) -> Digest:
    """Under a name that no arriving file has, although the same export may come again."""
    file = f"{export}/{digest.file}"
    return digest._replace(file=file, export=export, entries=[entry._replace(file=file) for entry in digest.entries])


def _has_any(person: Person) -> bool:
    return any(digest.recording or digest.facts for digest in person.digests)


def _repeated(sync: Sync, synced: Synced) -> Sync | None:
    """The one that brought the very same, and stands as this one would."""
    return next((s for s in synced.syncs if (s.state, s.files, s.facts) == (sync.state, sync.files, sync.facts)), None)


def _described(sync: Sync, gain: Effect) -> Sync:
    return sync._replace(workouts=gain.workouts, first_day=gain.first_day, last_day=gain.last_day, new_facts=gain.facts)


def _settled(synced: Synced) -> set[Facts]:
    """The facts that hold once newer ones have corrected older ones."""
    return set(facts_in([Digest("", "", [], facts) for facts in synced.counted_facts()]))


def _unused(name: str, taken: set[str]) -> str:
    folder, slash, last = name.rpartition("/")
    stem, dot, suffix = last.partition(".")
    numbered = (f"{folder}{slash}{stem} ({number}){dot}{suffix}" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def _store(home: Path, workout: tuple[Source, Digest]) -> str | UnreadableError:
    """Its name in `workouts/`, or why it can no longer be read. The name is a hash, so a repeat does no harm."""
    source, digest = workout
    try:
        content, suffix = _stored_form(source)
    except (OSError, UnreadableError) as error:
        return UnreadableError(cause_of(error))
    start_unix_s = next(entry.summary.start_unix_s for entry in digest.entries if entry.summary)
    name = f"{local_day(start_unix_s, 0)}-{hashlib.sha256(content).hexdigest()[:12]}{suffix}"
    write_atomically(home / WORKOUTS / name, content)
    return name


def _stored_form(source: Source) -> tuple[bytes, str]:
    """The original, gzipped; or what its vendor's module makes of a workout that has no file of its own."""
    if source.vendor and hasattr(vendor := vendor_named(source.vendor), "pack"):
        return vendor.pack(source)
    content = content_of(source)
    known_format = _FORMAT_SUFFIX.search(source.name.lower())
    packed = content if content.startswith(_GZIP_MAGIC) else gzip.compress(content, mtime=0)
    return packed, (known_format[1] if known_format else "") + ".gz"
