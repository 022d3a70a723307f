"""Telling people apart by all that their files say.

Files are grouped by their export or, outside one, by the device and the profile that they name. Two groups are two
people once the evidence against one person reaches ENOUGH. No single slip does, such as a watch's wrong height.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from datetime import date
from typing import NamedTuple

from wearable_vo2.facts import Facts
from wearable_vo2.intake.logbook import Digest, LogEntry, facts_in, shown_name
from wearable_vo2.quality.summary import Summary

ENOUGH = 2  # another sex or age counts 2, as does being in two places at once; another height or weight counts 1

_AGE_GAP_YEARS = 4
_HEIGHT_GAP_CM = 7
_WEIGHT_GAP_KG = 12  # between weights from the same months
_WEIGHT_CHANGE_KG = 25  # between weights from any time
_SAME_MONTHS_DAYS = 90
_AT_ONCE_S = 600
_FEWEST_CLASHES = 2  # one may be a wrong clock
_SAME_PULSE_BPM = 1
_CLOCK_SET_UNIX_S = 915_148_800


class Traits(NamedTuple):
    """What some statements say of the person that they are about."""

    sex: str | None
    born_year: float | None
    height_cm: float | None
    weights_kg: tuple[float, float] | None  # the least and the most
    weighed: tuple[int, int] | None  # the first and last day

    def in_words(self) -> str:
        born, height = (
            self.born_year and f"born about {self.born_year:.0f}",
            self.height_cm and f"{self.height_cm:.0f} cm",
        )
        return ", ".join(str(part) for part in (self.sex, born, height) if part)


class Person(NamedTuple):
    digests: list[Digest]
    difference: str  # from the people before, in words

    @property
    def workouts(self) -> int:
        return sum(bool(entry.summary) for digest in self.digests for entry in digest.entries)


def traits_of(facts: Sequence[Facts], today: date | None = None) -> Traits:
    """An undated age is that of `today`."""
    sexes = Counter(fact.sex for fact in facts if fact.sex)
    born = [_year(fact.birth_date) for fact in facts if fact.birth_date] or [
        _year(fact.day or today or date.today()) - fact.age_years for fact in facts if fact.age_years
    ]
    weights_kg = [fact.weight_kg for fact in facts if fact.weight_kg]
    days = [fact.day for fact in facts if fact.weight_kg and fact.day]
    return Traits(
        max(sorted(sexes), key=sexes.__getitem__, default=None),
        _middle(born),
        _middle([fact.height_cm for fact in facts if fact.height_cm]),
        (min(weights_kg), max(weights_kg)) if weights_kg else None,
        (min(days).toordinal(), max(days).toordinal()) if days else None,
    )


def differences(theirs: Traits, own: Traits) -> dict[str, int]:
    """Each way in which they differ, in words, with its weight as evidence."""
    found = {}
    if theirs.sex and own.sex and theirs.sex != own.sex:
        found[f"{theirs.sex}, not {own.sex}"] = 2
    if theirs.born_year and own.born_year and abs(theirs.born_year - own.born_year) > _AGE_GAP_YEARS:
        now = _year(date.today())
        found[f"aged {now - theirs.born_year:.0f}, not {now - own.born_year:.0f}"] = 2
    if theirs.height_cm and own.height_cm and abs(theirs.height_cm - own.height_cm) > _HEIGHT_GAP_CM:
        found[f"{theirs.height_cm:.0f} cm, not {own.height_cm:.0f}"] = 1
    if theirs.weights_kg and own.weights_kg:
        same_months = theirs.weighed and own.weighed and _gap(theirs.weighed, own.weighed) <= _SAME_MONTHS_DAYS
        if _gap(theirs.weights_kg, own.weights_kg) > (_WEIGHT_GAP_KG if same_months else _WEIGHT_CHANGE_KG):
            found[f"{theirs.weights_kg[0]:.0f} kg, not {own.weights_kg[0]:.0f}"] = 1
    return found


def contradiction(theirs: Traits, own: Traits) -> str:
    """In words, if they cannot be one person's."""
    found = differences(theirs, own)
    return "; ".join(found) if sum(found.values()) >= ENOUGH else ""


def people_in(digests: Sequence[Digest], entries: Sequence[LogEntry], first_export: str = "") -> list[Person]:
    """Each with their files in order. The one who has `first_export` comes first. `entries` are the digests' own."""
    keys: list[Hashable] = [digest.export or signature(digest) for digest in digests]
    files: dict[Hashable, list[Digest]] = {}
    for key, digest in zip(keys, digests, strict=True):
        files.setdefault(key, []).append(digest)
    if len(files) < 2:
        return [Person(list(digests), "")]
    groups = {key: _Group(own) for key, own in files.items()}
    _compare_times(entries, {shown_name(digest.file): groups[key] for key, digest in zip(keys, digests, strict=True)})
    described: list[_Group] = []
    people: list[_Crowd] = []
    for key in sorted(
        groups, key=lambda key: (key != first_export, not any(groups[key].traits), -groups[key].workouts)
    ):
        group = groups[key]
        _place(group, people, described)
        described += [group] * any(group.traits)
    return [
        Person([digest for key, digest in zip(keys, digests, strict=True) if groups[key].person is person], person.why)
        for person in people
    ]


def signature(digest: Digest) -> tuple[str, str | None, int | None, float | None, str]:
    """The device, sex, year of birth and height that a file names; and its folder, if those tell too little."""
    summary = digest.entries[0].summary if digest.entries else None
    device = f"{summary.watch} {summary.watch_id}" if summary else ""
    if digest.facts:
        fact = digest.facts[0]
        born = fact.day.year - int(fact.age_years) if fact.day and fact.age_years else None
        if fact.sex or born or fact.birth_date or fact.height_cm:
            return device, fact.sex, fact.birth_date.year if fact.birth_date else born, fact.height_cm, ""
    return device, None, None, None, "" if summary and _is_serial(summary.watch_id) else _folder(digest.file)


class _Crowd:
    """The groups that are taken for one person so far."""

    def __init__(self, why: str) -> None:
        self.why = why
        self.serials: set[str] = set()
        self.folders: set[str] = set()


class _Group:
    """Files that are plainly one person's."""

    def __init__(self, digests: Sequence[Digest]) -> None:
        summaries = [entry.summary for digest in digests for entry in digest.entries if entry.summary]
        self.traits = traits_of(facts_in(digests))
        self.workouts = len(summaries)
        self.serials = {watch_id for watch_id in {summary.watch_id for summary in summaries} if _is_serial(watch_id)}
        self.folders = {_folder(digest.file) for digest in digests[:: len(digests) // 20 + 1]}
        self.twins: Counter[_Group] = Counter()  # workouts that another group has too
        self.clashes: Counter[_Group] = Counter()  # workouts during which another group was elsewhere
        self.person: _Crowd | None = None


def _place(group: _Group, people: list[_Crowd], described: Sequence[_Group]) -> None:
    """With the person who has the same workouts; else with the nearest of those whom nothing rules out."""
    twins = [other for other, shared in group.twins.items() if 2 * shared >= min(group.workouts, other.workouts)]
    rivals = [*(described if any(group.traits) else ()), *group.clashes]
    ruled_out = {other.person: why for other in reversed(rivals) if other.person and (why := _apart(group, other))}
    possible = [other.person for other in twins if other.person] or [each for each in people if each not in ruled_out]
    if not possible:
        people.append(_Crowd(ruled_out[people[0]] if people else ""))
        possible = people[-1:]
    group.person = max(possible, key=lambda each: _nearness(group, each)) if possible[1:] else possible[0]
    group.person.serials |= group.serials
    group.person.folders |= group.folders


def _apart(group: _Group, other: _Group) -> str:
    found = differences(group.traits, other.traits)
    if (clashes := group.clashes[other]) >= max(_FEWEST_CLASHES, group.twins[other] + 1):
        found[f"elsewhere during {clashes:,} of the workouts"] = 2
    # A setting that was corrected on one watch, or set wrongly on a new one, leaves the rest as it was.
    alike = 2 * bool(group.serials & other.serials) + _same_build(group.traits, other.traits)
    return "; ".join(found) if sum(found.values()) - alike >= ENOUGH else ""


def _same_build(one: Traits, other: Traits) -> bool:
    if not (one.height_cm and other.height_cm and one.weights_kg and other.weights_kg):
        return False
    return abs(one.height_cm - other.height_cm) < 1 and _gap(one.weights_kg, other.weights_kg) < 1


def _nearness(group: _Group, person: _Crowd) -> tuple[bool, int]:
    folder = min(group.folders)
    around = [folder[: end + 1] for end, letter in enumerate(folder) if letter in "/\\"]
    shared = sum(any(other.startswith(outer) for other in person.folders) for outer in around)
    return bool(group.serials & person.serials), shared


def _compare_times(entries: Iterable[LogEntry], groups: dict[str, _Group]) -> None:
    """Count, for each pair of groups, the workouts that they share and those that they cannot share."""
    workouts = [(entry.summary, entry) for entry in entries if entry.summary and entry.file in groups]
    workouts.sort(key=lambda workout: workout[0].start_unix_s)
    for place, (summary, entry) in enumerate(workouts):
        for later, other in workouts[place + 1 : place + 4]:
            if (at_once_s := summary.start_unix_s + summary.elapsed_s - later.start_unix_s) <= 0:
                break
            one, another = groups[entry.file], groups[other.file]
            if entry.duplicate_of or other.duplicate_of:
                if abs((summary.mean_hr_bpm or 0) - (later.mean_hr_bpm or 0)) < _SAME_PULSE_BPM:
                    one.twins[another] += 1
                    another.twins[one] += 1
            elif min(at_once_s, later.elapsed_s) >= _AT_ONCE_S and _is_placed(summary) and _is_placed(later):
                one.clashes[another] += 1
                another.clashes[one] += 1


def _is_placed(summary: Summary) -> bool:
    """Outdoors, on the move for most of its time, and by a clock that was set."""
    is_moving = bool(summary.distance_m) and 2 * summary.duration_s > summary.elapsed_s
    return is_moving and not summary.indoor and summary.start_unix_s > _CLOCK_SET_UNIX_S


def _is_serial(watch_id: str) -> bool:
    return bool(watch_id) and not watch_id.startswith("model ")


def _folder(file: str) -> str:
    return file[: max(file.rfind("/"), file.rfind("\\")) + 1]


def _year(day: date) -> float:
    return day.year + day.month / 12


def _middle(values: list[float]) -> float | None:
    return sorted(values)[len(values) // 2] if values else None


def _gap(one: tuple[float, float], other: tuple[float, float]) -> float:
    """Between two ranges; negative where they overlap."""
    return max(one[0] - other[1], other[0] - one[1])
