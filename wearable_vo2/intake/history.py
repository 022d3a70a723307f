"""Taking a sync back, and restoring one. Neither touches a stored file, so both can be undone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import NamedTuple

from wearable_vo2.errors import InputError
from wearable_vo2.home.folder import home_folder
from wearable_vo2.home.synced import INDEX, WORKOUTS, Sync, Synced, load_synced, save_synced
from wearable_vo2.intake.collection import digests_of, entries_in
from wearable_vo2.intake.logbook import Digest, facts_in
from wearable_vo2.intake.traits import Traits, contradiction, traits_of
from wearable_vo2.progress import Progress, silently
from wearable_vo2.saving import locked, remove_drafts
from wearable_vo2.sources.source import local_day


class SyncEffect(NamedTuple):
    """What one state of the home has that another lacks."""

    workouts: int
    first_day: date | None
    last_day: date | None
    facts: int
    copies: int  # further files of workouts that both have, and labels from a newer export

    @property
    def is_nothing(self) -> bool:
        return not (self.workouts or self.facts or self.copies)


class Switch(NamedTuple):
    """A sync that is taken back or restored, and what goes or comes with it."""

    sync: Sync  # as it stood before
    restores: bool
    effect: SyncEffect
    doubt: str = ""  # why what comes back seems to be someone else's


def sync_history(home: str | Path | None = None) -> list[Sync]:
    """The oldest first."""
    return load_synced(home_folder(home)).syncs


def preview(number: int | None, home: str | Path | None = None, *, restores: bool) -> Switch:
    """What `switch` would do. With no number, it is about the last sync that counts, or that ceased to."""
    return _switched(load_synced(home_folder(home)), number, restores)[1]


def switch(number: int, home: str | Path | None = None, *, restores: bool) -> Switch:
    """Take a sync back, or restore one that was taken or held back. Raises InputError if it is so already."""
    with changing(home_folder(home), silently) as synced:
        after, done = _switched(synced, number, restores)
        save_synced(after)
    return done


@contextmanager
def changing(home: Path, progress: Progress) -> Iterator[Synced]:
    """The history, while no other process can change it."""
    with locked(home / ".sync.lock", lambda: progress("Waiting for another sync", 0, 1)):
        remove_drafts(home, of=INDEX)
        remove_drafts(home / WORKOUTS)
        yield load_synced(home)


def effect(more: Synced, less: Synced, progress: Progress = silently, beside: Sequence[Digest] = ()) -> SyncEffect:
    """What counts in one state of a home and not in the other."""
    files = set(more.counted_files()) - set(less.counted_files())
    with_them = entries_in([*beside, *digests_of(more.sources(), progress)])
    without = entries_in([*beside, *digests_of(less.sources(), progress)])
    had = {entry.file for entry in without if entry.summary}
    had |= {entry.duplicate_of for entry in with_them if entry.file in had}
    new = [e.summary for e in with_them if e.summary and not e.duplicate_of and e.file not in had]
    days = [local_day(summary.start_unix_s, summary.utc_offset_s) for summary in new]
    facts = set().union(*more.counted_facts()).difference(*less.counted_facts())
    copies = max(len(files) - len(new), 0)
    return SyncEffect(len(new), min(days, default=None), max(days, default=None), len(facts), copies)


def _switched(synced: Synced, number: int | None, restores: bool) -> tuple[Synced, Switch]:
    sync = _chosen(synced.syncs, number, restores)
    if not restores:
        after = synced.with_changed(sync._replace(state="taken back", turn=synced.next_turn))
        return after, Switch(sync, restores, effect(synced, after))
    counted = sync._replace(state="counted")
    after = synced.with_changed(counted)
    doubt = sync.doubt
    if sync.state == "taken back":  # the home may have become another person's since
        doubt = contradiction(_traits(synced._replace(syncs=[counted])), _traits(synced))
    return after, Switch(sync, restores, effect(after, synced), doubt)


def _chosen(syncs: Sequence[Sync], number: int | None, restores: bool) -> Sync:
    possible = [sync for sync in syncs if (sync.state == "counted") != restores]
    if number is None:
        if not possible:
            raise InputError(f"there is no sync to {'restore' if restores else 'take back'}", "no_such_sync")
        return max(possible, key=lambda sync: (sync.turn, sync.number)) if restores else possible[-1]
    if not 0 < number <= len(syncs):
        raise InputError(f"there is no sync {number}", "no_such_sync")
    if (sync := syncs[number - 1]) not in possible:
        raise InputError(f"sync {number} is already {sync.state}", "already_so")
    return sync


def _traits(synced: Synced) -> Traits:
    return traits_of(facts_in(digests_of(synced.sources(), silently)))
