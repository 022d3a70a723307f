"""Copying new workouts and facts into the athlete's home."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from wearable_vo2.errors import InputError
from wearable_vo2.facts import Facts
from wearable_vo2.home.folder import home_folder
from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.home.synced import StoredFile, Sync, Synced, SyncedBy, load_synced, save_synced
from wearable_vo2.intake.collection import Paths, digests_of, empty_path_notes, entries_in, notes_on, survey
from wearable_vo2.intake.history import SyncEffect, changing, effect
from wearable_vo2.intake.logbook import Digest, facts_in, last_days, race_minutes, shown_name, side_facts
from wearable_vo2.intake.people import Owner, is_alike, people_in, signature
from wearable_vo2.intake.storing import Arrival, store
from wearable_vo2.progress import Progress, silently
from wearable_vo2.settings import Settings
from wearable_vo2.sources.apple import STORED_AS_ARRAYS
from wearable_vo2.sources.archives import unpacked
from wearable_vo2.sources.source import Labels, Source, file_name
from wearable_vo2.workers import shared_workers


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
    folder = home_folder(home)
    paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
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
        names = _names(sources, paths, uploaded_as)
        with changing(folder, progress) as synced:
            syncing = _Syncing(synced, own, "command" if uploaded_as is None else "upload", progress)
            syncing.take_in(list(map(Arrival, sources, digests, names)), settings.facts if settings else ())
    skipped = [f"{entry.file}: {entry.problem}" for entry in entries if not entry.summary] + syncing.failures
    return SyncResult(
        new=syncing.new,
        known=len(entries) - syncing.new - len(skipped) - syncing.held_workouts,
        skipped=len(skipped),
        new_facts=syncing.added.new_facts if syncing.added else 0,
        notes=notes + syncing.failures,
        number=syncing.added.number if syncing.added else None,
        held=tuple(syncing.held),
        skipped_files=tuple(skipped),
    )


def _names(sources: Sequence[Source], paths: Paths, uploaded_as: Mapping[str, str] | None) -> list[str]:
    """Each source's name, in which the path that it was found under is cut to its last part."""
    short = dict(uploaded_as or {os.fspath(path): file_name(os.path.abspath(path)) for path in paths})  # noqa: PTH100
    short |= {os.path.normpath(path): name for path, name in short.items()}

    def shortened(name: str) -> str:
        ends = [len(name), *(end.start() for end in re.finditer(r"[/\\#]", name))]
        return next((short[name[:end]] + name[end:] for end in ends if name[:end] in short), name)

    return [shown_name(shortened(source.name).replace("\\", "/").lstrip("/")) for source in sources]


class _Syncing:
    """One sync being taken in, and what has come of it."""

    def __init__(self, synced: Synced, beside: Sequence[Digest], by: SyncedBy, progress: Progress) -> None:
        self._synced, self._beside, self._by, self._progress = synced, beside, by, progress
        self._before = digests_of(synced.sources(), progress)
        self.added: Sync | None = None
        self.held: list[Sync] = []
        self.new = self.held_workouts = 0
        self.failures: list[str] = []

    def take_in(self, arrivals: Sequence[Arrival], profile: Sequence[Facts]) -> None:
        before = self._synced
        athlete, *strangers = self._people([each.digest for each in arrivals], profile)
        if brought := _brought_by(athlete, arrivals):
            self._add(brought)
        for stranger in strangers:
            brought = _brought_by(stranger, arrivals)
            if brought and any(digest.recording or digest.facts for digest in stranger.digests):
                self._hold(brought, stranger)
        if self._synced != before:
            save_synced(self._synced)

    def _people(self, arrived: Sequence[Digest], profile: Sequence[Facts]) -> list[Owner]:
        """The athlete first: whoever the home and the saved profile describe, or else has the most workouts."""
        export = self._synced.export
        saved = Digest("", export, [], list(profile))
        digests = [_as_part_of(export, digest) for digest in [*self._before, *self._beside, saved]]
        # More of what was once confirmed needs no second confirmation.
        seen = {each for digest in digests if digest.recording and not (each := signature(digest)).folder}
        confirmed: list[Digest] = []
        for digest in arrived:
            own = None if digest.export else signature(digest)
            is_confirmed = own is not None and any(is_alike(own, each) for each in seen)
            (confirmed if is_confirmed else digests).append(digest)
        athlete, *strangers = people_in(digests, entries_in(digests), export)
        return [athlete._replace(digests=athlete.digests + confirmed), *strangers]

    def _add(self, brought: Sequence[Arrival]) -> None:
        before = self._synced
        after = self._with_sync(brought, "")
        gain = effect(after, before, self._progress, self._beside)
        # Without the lost files that were just stored again, the home had fewer than its index says.
        lost = {digest.file for digest in self._before if digest.entries and not digest.recording}
        found_again = [file for file in after.counted_files() if file.name in lost and not after.source(file).problem]
        self.new = gain.workouts + len(found_again)
        # One that adds nothing is kept too, so that what it brought outlasts an earlier sync that is taken back.
        sync = after.syncs[-1]
        is_another = (sync.files or sync.facts) and not _repeated(sync, before)
        if is_another or not gain.is_nothing or _settled(after) != _settled(before):
            self.added = _described(sync, gain)
            self._synced = after.with_changed(self.added)

    def _hold(self, brought: Sequence[Arrival], person: Owner) -> None:
        before = self._synced
        after = self._with_sync(brought, person.difference)
        alone = effect(after._replace(syncs=after.syncs[-1:]), after._replace(syncs=[]), self._progress)
        held = _described(after.syncs[-1], alone)._replace(state="held back", turn=before.next_turn)
        earlier = _repeated(held, before)
        self._synced = before if earlier else after.with_changed(held)
        self.held.append(earlier or held)
        self.held_workouts += person.workouts

    def _with_sync(self, brought: Sequence[Arrival], doubt: str) -> Synced:
        digests = [each.digest for each in brought]
        days, races = last_days(digests), race_minutes(digests)
        # Of two exports that come together, the newer has the last word.
        brought = sorted(brought, key=lambda each: (bool(each.source.labels), days.get(each.source.export, date.min)))
        stored = self._stored([each for each in brought if each.digest.recording])
        files = {}
        for source, digest, _ in brought:
            if file := stored.get(digest.recording):
                labels = source.labels
                if any(summary.start_unix_s // 60 in races for summary in digest.summaries):
                    labels = (labels or file.labels or Labels())._replace(race=True)
                files[file.name] = file._replace(labels=labels)
        names = (name for _, digest, name in brought if digest.recording or digest.facts)
        paths = list(dict.fromkeys(name if doubt else re.split("[/#]", name)[0] for name in names))
        if len(paths) > 2:
            paths[1:] = [f"{len(paths) - 1:,} more"]
        now = datetime.now().astimezone().replace(microsecond=0)
        sync = Sync(0, "counted", now, self._by, paths, doubt=doubt, as_of=max(days.values(), default=date.min))
        facts = [fact for table in side_facts(digests) for fact in table]
        return self._synced.with_sync(sync, files.values(), facts)

    def _stored(self, workouts: Sequence[Arrival]) -> dict[str, StoredFile]:
        """The file of each recording, written if the home has none, or has only the arrays that version 1 kept."""
        by_name = {file.name: file for file in self._synced.counted_files()}
        files = {digest.recording: by_name[digest.file] for digest in self._before if digest.recording}
        elsewhere = {digest.recording for digest in self._beside}

        def is_wanted(arrival: Arrival) -> bool:
            if file := files.get(arrival.digest.recording):
                return arrival.source.kind == "part" and file.stored.endswith(STORED_AS_ARRAYS)
            return arrival.digest.recording not in elsewhere

        wanted = {each.digest.recording: each for each in workouts if is_wanted(each)}
        written, failures = store(list(wanted.values()), self._synced, files, self._progress)
        self.failures += failures
        return files | written


def _brought_by(person: Owner, arrivals: Sequence[Arrival]) -> list[Arrival]:
    theirs = set(map(id, person.digests))
    return [each for each in arrivals if id(each.digest) in theirs]


def _as_part_of(export: str, digest: Digest) -> Digest:
    """Under a name that no arriving file has, although the same export may come again."""
    file = f"{export}/{digest.file}"
    return digest._replace(file=file, export=export, entries=[entry._replace(file=file) for entry in digest.entries])


def _repeated(sync: Sync, synced: Synced) -> Sync | None:
    """The one that brought the very same, and stands as this one would."""
    return next((s for s in synced.syncs if (s.state, s.files, s.facts) == (sync.state, sync.files, sync.facts)), None)


def _described(sync: Sync, gain: SyncEffect) -> Sync:
    return sync._replace(workouts=gain.workouts, first_day=gain.first_day, last_day=gain.last_day, new_facts=gain.facts)


def _settled(synced: Synced) -> set[Facts]:
    """The facts that hold once newer ones have corrected older ones."""
    return set(facts_in([Digest("", "", [], facts) for facts in synced.counted_facts()]))
