"""Telling people apart by all that their files say.

Files are grouped by their export or, outside one, by the device and the profile that they name. A group is another
person once the evidence for that, less the evidence against, is enough.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from wearable_vo2.intake.duplicates import CLOCK_SET_UNIX_S, SAME_PULSE_BPM, is_serial
from wearable_vo2.intake.logbook import Digest, LogEntry, facts_in, shown_name
from wearable_vo2.intake.traits import ENOUGH_EVIDENCE, contradiction, differences, traits_of
from wearable_vo2.quality.summary import Summary

_AT_ONCE_S = 600
_CLIMATE_GAP_C = 3
_FEWEST_CLASHES = 2  # one may be a wrong clock
_FEWEST_SHARED_WEEKS = 4
_WEEKS_OF_A_CHANGE = 2  # those in which it began and ended
_WEEK_S = 7 * 86400


class Signature(NamedTuple):
    """The device and the profile that a file names."""

    device: str
    sex: str | None = None
    born_year: float = 0
    height_cm: float = 0
    folder: str = ""  # where those tell too little


class Owner(NamedTuple):
    """One person, with their files in order."""

    digests: list[Digest]
    difference: str = ""  # from the first person, in words
    doubt: str = ""  # how some of their files differ, which only a watch's wrong settings could explain

    @property
    def workouts(self) -> int:
        return sum(len(digest.summaries) for digest in self.digests)


def people_in(digests: Sequence[Digest], entries: Sequence[LogEntry], home_export: str = "") -> list[Owner]:
    """`entries` are the digests' own.

    A sync gives its `home_export`, whose person comes first. It can ask the athlete, so it doubts sooner.
    """
    keys = _group_keys(digests)
    folders = {_folder(digest.file) for digest in digests if not digest.export}
    if len(set(keys)) < 2 and len(folders) < 2:
        return [Owner(list(digests))]
    groups = _groups(keys, digests, entries)
    # Two people may have the same settings. Their folders part them, if they were in two places at once.
    if torn := {key for key, group in groups.items() if group.clashes[group] >= 2 * _FEWEST_CLASHES}:
        keys = [(k, _folder(d.file)) if k in torn and not d.export else k for k, d in zip(keys, digests, strict=True)]
        groups = _groups(keys, digests, entries)

    def surest_first(key: Hashable) -> tuple[bool, int, int]:
        traits = groups[key].traits
        return key != home_export, [traits.sex, traits.born_year].count(None), -groups[key].workouts

    people: list[_Group] = []
    for key in sorted(groups, key=surest_first):
        _place(groups[key], people, can_ask=bool(home_export))
    owners = {person: Owner([], person.why, person.doubt) for person in people}
    for key, digest in zip(keys, digests, strict=True):
        owners[groups[key].person].digests.append(digest)
    return list(owners.values())


def signature(digest: Digest) -> Signature:
    summary = digest.entries[0].summary if digest.entries else None
    device = f"{summary.watch} {summary.watch_id}" if summary else ""
    for fact in digest.facts[:1]:
        born = fact.day.year - fact.age_years if fact.day and fact.age_years else 0
        if fact.sex or born or fact.birth_date or fact.height_cm:
            return Signature(device, fact.sex, fact.birth_date.year if fact.birth_date else born, fact.height_cm or 0)
    return Signature(device, folder="" if summary and is_serial(summary.watch_id) else _folder(digest.file))


def is_alike(one: Signature, other: Signature) -> bool:
    """An age in whole years moves the year of birth by one."""
    is_near = abs(one.born_year - other.born_year) <= 1 and abs(one.height_cm - other.height_cm) <= 1
    return is_near and (one.device, one.sex, one.folder) == (other.device, other.sex, other.folder)


class _Group:
    """Files that are plainly one person's. A person's first group takes in the others."""

    def __init__(self, digests: Sequence[Digest]) -> None:
        summaries = [summary for digest in digests for summary in digest.summaries]
        self.traits = traits_of(facts_in(digests))
        self.workouts = len(summaries)
        self.devices = {(summary.watch, summary.watch_id) for summary in summaries} - {("", "")}
        self.weeks = {(summary.sport, summary.start_unix_s // _WEEK_S) for summary in summaries}
        self.folders = {_folder(digest.file) for digest in digests[:: len(digests) // 20 + 1]}
        self.twins: Counter[_Group] = Counter()  # workouts that another group has too
        self.clashes: Counter[_Group] = Counter()  # workouts during which another group was elsewhere
        self.person = self
        self.why = self.doubt = ""

    def take_in(self, other: "_Group") -> None:
        other.person = self
        self.traits = self.traits.completed_by(other.traits)
        self.devices |= other.devices
        self.weeks |= other.weeks
        self.folders |= other.folders


def _group_keys(digests: Sequence[Digest]) -> list[Hashable]:
    """For each file its export, or else the first signature that is like its own."""
    signatures = [None if digest.export else signature(digest) for digest in digests]
    described = [each for each in dict.fromkeys(signatures) if each and not each.folder]
    alike = {each: next(other for other in described if is_alike(each, other)) for each in described}
    return [alike.get(own, own) if own else digest.export for own, digest in zip(signatures, digests, strict=True)]


def _groups(keys: Sequence[Hashable], digests: Sequence[Digest], entries: Sequence[LogEntry]) -> dict[Hashable, _Group]:
    files: dict[Hashable, list[Digest]] = {}
    for key, digest in zip(keys, digests, strict=True):
        files.setdefault(key, []).append(digest)
    groups = {key: _Group(own) for key, own in files.items()}
    _compare_times(entries, {shown_name(digest.file): groups[key] for key, digest in zip(keys, digests, strict=True)})
    return groups


def _place(group: _Group, people: list[_Group], can_ask: bool) -> None:
    """With the person who has the same workouts; else with the likeliest of those whom nothing rules out."""
    twins = [other for other, shared in group.twins.items() if 2 * shared >= min(group.workouts, other.workouts)]
    evidence = {person: _evidence(group, person, can_ask) for person in people}
    possible = [other.person for other in twins if other.person in people]
    possible = possible or [person for person in people if sum(evidence[person].values()) < ENOUGH_EVIDENCE]
    if not possible:
        group.why = "; ".join(words for words, weight in evidence[people[0]].items() if weight > 0) if people else ""
        people.append(group)
        return

    def fit(person: _Group) -> tuple[int, int]:
        return -sum(differences(group.traits, person.traits).values()), _nearness(group, person)

    person = max(possible, key=fit) if len(possible) > 1 else possible[0]
    if not (twins or group.devices & person.devices):
        person.doubt = person.doubt or contradiction(group.traits, person.traits)
    person.take_in(group)


def _evidence(group: _Group, person: _Group, can_ask: bool) -> dict[str, int]:
    """For their being two people, and with a negative weight against it."""
    found = differences(group.traits, person.traits)
    clashes = sum(count for other, count in group.clashes.items() if other.person is person)
    twins = sum(count for other, count in group.twins.items() if other.person is person)
    if elsewhere := clashes >= max(_FEWEST_CLASHES, twins + 1):
        found[f"elsewhere during {clashes:,} of the workouts"] = 2
    if shared := group.devices & person.devices:
        found["the same watch"] = -2 if any(is_serial(watch_id) for _, watch_id in shared) else 0
    weeks = len(group.weeks & person.weeks)
    follows = not clashes and weeks <= min(_WEEKS_OF_A_CHANGE, max(len(group.weeks) - 1, 0))
    kept_together = bool(group.folders & person.folders) or not (group.weeks and person.weeks)
    same_watch_changed = shared and not elsewhere and weeks <= _WEEKS_OF_A_CHANGE
    next_watch_differs = follows and kept_together and (not can_ask or group.traits.have_the_build_of(person.traits))
    if group.devices and person.devices and not shared and weeks >= _FEWEST_SHARED_WEEKS:
        found["another watch in the same weeks"] = 1
    elif follows and not can_ask and (group.traits.are_a_factorys() or person.traits.are_a_factorys()):
        found["a watch that was never set up"] = -3
    elif same_watch_changed or next_watch_differs:
        found["one wrong setting"] = -1
    return found


def _nearness(group: _Group, person: _Group) -> int:
    """How many of the folders around the group's files hold some of the person's."""
    folder = min(group.folders)
    around = (folder[: end + 1] for end, letter in enumerate(folder) if letter in "/\\")
    return sum(any(other.startswith(outer) for other in person.folders) for outer in around)


def _compare_times(entries: Iterable[LogEntry], groups: dict[str, _Group]) -> None:
    """Count, for each pair of groups, the workouts that they share and those that they cannot share."""
    workouts = [(entry.summary, entry) for entry in entries if entry.summary and entry.file in groups]
    workouts.sort(key=lambda workout: workout[0].start_unix_s)
    for place, (summary, entry) in enumerate(workouts):
        for later, other in workouts[place + 1 : place + 4]:
            if (at_once_s := summary.start_unix_s + summary.elapsed_s - later.start_unix_s) <= 0:
                break
            one, another = groups[entry.file], groups[other.file]
            if (entry.duplicate_of or other.duplicate_of) and not _in_other_climates(summary, later):
                if abs((summary.mean_hr_bpm or 0) - (later.mean_hr_bpm or 0)) < SAME_PULSE_BPM:
                    one.twins[another] += 1
                    another.twins[one] += 1
            elif min(at_once_s, later.elapsed_s) >= _AT_ONCE_S and _is_placed(summary) and _is_placed(later):
                one.clashes[another] += 1
                another.clashes[one] += 1


def _in_other_climates(one: Summary, other: Summary) -> bool:
    """No position is kept, but workouts at one time with different normal temperatures were far apart."""
    if one.normal_temperature_c is None or other.normal_temperature_c is None:
        return False
    return abs(one.normal_temperature_c - other.normal_temperature_c) > _CLIMATE_GAP_C


def _is_placed(summary: Summary) -> bool:
    """Outdoors, on the move for most of its time, and by a clock that was set."""
    is_moving = bool(summary.distance_m) and 2 * summary.duration_s > summary.elapsed_s
    return is_moving and not summary.indoor and summary.start_unix_s > CLOCK_SET_UNIX_S


def _folder(file: str) -> str:
    return file[: max(file.rfind("/"), file.rfind("\\")) + 1]
