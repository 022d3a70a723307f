"""Leaving workouts and days out, and letting them in, on a draft from `edit_profile`.

The latest choice wins over what it names, and leaves the rest alone. Each function returns what it did, in sentences.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from typing import NamedTuple

from wearable_vo2.home.profile_draft import Draft
from wearable_vo2.home.profile_edits import one_line
from wearable_vo2.home.profile_listing import at_most, decision_in_words, workout_in_words
from wearable_vo2.moments import duration_in_words, ordered_days
from wearable_vo2.settings import SAME_START, Decision, ExcludedDays, WorkoutChoice, leaves_out

_DAY = timedelta(1)
_MINUTE = timedelta(minutes=1)


class _Listed(NamedTuple):
    """A choice, and where it stands in the file."""

    choice: WorkoutChoice
    key: str
    position: int


def exclude_workout(draft: Draft, start: datetime, note: str = "", duration_s: float | None = None) -> list[str]:
    """`start` is a Session's, or comes from `parse_start`. The elapsed `duration_s` spares a workout just beside it."""
    return choose_workouts(draft, [WorkoutChoice(start, False, note, duration_s)])


def choose_workouts(draft: Draft, choices: Iterable[WorkoutChoice]) -> list[str]:
    """Exclude or include any number of workouts, reading the file's lists only once."""
    by_day = defaultdict(list)
    for key in ("excluded", "included"):
        for position, choice in _choices(draft, key).items():
            by_day[choice.start.toordinal()].append(_Listed(choice, key, position))
    sentences, new, outdated = [], {}, set()
    for choice in dict.fromkeys(choice._replace(note=one_line(choice.note)) for choice in choices):
        same = [each for day in choice.nearby_ordinals for each in by_day[day] if _is_same(each.choice, choice)]
        if len(same) == 1 and _says_as_much(same[0].choice, choice):
            sentences.append(f"Already {same[0].key}: {decision_in_words(same[0].choice)}.")
        else:
            outdated.update(same)
            new[choice] = next((each.choice for each in same if not each.choice.counts), None)
    for key in ("excluded", "included"):
        draft.remove_entries(key, [each.position for each in outdated if each.key == key])

    decide = draft.settings().decider()
    for choice, lifted in new.items():
        around = decide(choice.start, choice.duration_s)
        if not choice.counts or choice.overrules or leaves_out(around):
            draft.add_entry("included" if choice.counts else "excluded", _workout_entry(choice))
        sentences.append(_choice_in_words(choice, lifted, around))
    return at_most(sentences)


def exclude_days(draft: Draft, first: date, last: date, note: str = "") -> list[str]:
    days = ExcludedDays(*ordered_days(first, last), one_line(note))
    were_let_in = _drop_choices(draft, "included", days.contains)
    also = at_most([f"Excluded {workout_in_words(choice.start)} again." for choice in were_let_in])
    ranges = _ranges(draft)
    for position, other in ranges.items():
        if other.are_the_days_of(days):
            if days.note in ("", other.note):
                return also or [f"Already excluded: {decision_in_words(other)}."]
            draft.change_entry("excluded", position, {"note": days.note})
            replaced = f", in place of “{other.note}”" if other.note else ""
            return [f"Changed the note on {decision_in_words(days)}{replaced}.", *also]
    if around := next((other for other in ranges.values() if other.contains(days) and other.note == days.note), None):
        return also or [f"Already excluded: {decision_in_words(around)}."]
    _add_joining_neighbours(draft, days, ranges)
    return [f"Excluded {decision_in_words(days)}.", *also]


def include_days(draft: Draft, first: date, last: date) -> list[str]:
    """Lift the exclusion of these days, cutting them out of any longer range.

    What was excluded on its own within them stays so. Only where the days are not excluded themselves can the shorter
    ranges within them be meant, or, for a single day, its workouts.
    """
    named = ExcludedDays(*ordered_days(first, last))
    touched = {at: days for at, days in _ranges(draft).items() if days.first <= last and first <= days.last}
    reaching = {at: days for at, days in touched.items() if days.are_the_days_of(named) or not named.contains(days)}
    sentences = _cut_out(draft, named, reaching or touched)
    if first == last and not touched:
        workouts = _drop_choices(draft, "excluded", named.contains)
        sentences += [f"Included {decision_in_words(workout)}." for workout in workouts]
    _drop_needless_inclusions(draft, named)
    staying = filter(named.contains, draft.entries("excluded"))
    return [
        *(sentences or [f"Not excluded: {named.in_words}."]),
        *at_most([f"Still excluded on its own: {decision_in_words(entry)}." for entry in staying]),
    ]


def lift(draft: Draft, words: str) -> list[str]:
    """Remove the one entry that `decision_in_words` gives so, and no other that it overlaps."""
    for key, done in (("excluded", "Included {}."), ("included", "Removed the inclusion of {}.")):
        if found := [at for at, entry in enumerate(draft.entries(key)) if decision_in_words(entry) == words]:
            draft.remove_entries(key, found[:1])
            return [done.format(words)]
    return [f"Not excluded: {words}."]


def _cut_out(draft: Draft, cut: ExcludedDays, ranges: dict[int, ExcludedDays]) -> list[str]:
    sentences, emptied = [], []
    for position, days in ranges.items():
        lifted = days._replace(first=max(cut.first, days.first), last=min(cut.last, days.last))
        sides = (days._replace(last=cut.first - _DAY), days._replace(first=cut.last + _DAY))
        rest = [side for side in sides if side.first <= side.last]
        sentences.append(f"Included {decision_in_words(lifted)}.")
        sentences += [f"Still excluded: {decision_in_words(side)}." for side in rest]
        if rest:
            draft.change_entry("excluded", position, _moved_to(rest[0]))
        else:
            emptied.append(position)
        for side in rest[1:]:
            draft.add_entry("excluded", _days_entry(side))
    draft.remove_entries("excluded", emptied)
    return sentences


def _drop_needless_inclusions(draft: Draft, days: ExcludedDays) -> None:
    """Those on these days that neither overrule a rejection nor are an exception to any exclusion."""
    settings = draft.settings()
    excludes = settings._replace(workout_choices=tuple(filter(leaves_out, settings.workout_choices))).decider()

    def is_needless(choice: WorkoutChoice) -> bool:
        return days.contains(choice) and not choice.overrules and not excludes(choice.start, choice.duration_s)

    _drop_choices(draft, "included", is_needless)


def _choice_in_words(choice: WorkoutChoice, lifted: WorkoutChoice | None, around: Decision | None) -> str:
    workout = workout_in_words(choice.start)
    if not choice.counts:
        replaced = f", in place of the note “{lifted.note}”" if lifted and lifted.note else ""
        return f"Excluded {decision_in_words(choice)}{replaced}."
    if isinstance(around, ExcludedDays):
        return f"Included {workout}. The rest of {decision_in_words(around)} stays excluded."
    if choice.overrules:
        return f"Included {workout}, whatever the automatic checks say."
    return f"Included {decision_in_words(lifted or choice)}." if lifted or around else f"Not excluded: {workout}."


def _is_same(one: WorkoutChoice, other: WorkoutChoice) -> bool:
    """A start alone is not enough to name a false start, unless it names its very minute."""
    durations_s = [choice.duration_s for choice in (one, other) if choice.duration_s is not None]
    if len(durations_s) == 1 and durations_s[0] < SAME_START.total_seconds():
        return abs(one.start - other.start) < _MINUTE and one.covers(other.start, other.duration_s)
    return one.covers(other.start, other.duration_s)


def _says_as_much(saved: WorkoutChoice, new: WorkoutChoice) -> bool:
    return saved.counts == new.counts and new.note in ("", saved.note) and (saved.overrules or not new.overrules)


def _choices(draft: Draft, key: str) -> dict[int, WorkoutChoice]:
    """By their position in the file's list."""
    return {at: entry for at, entry in enumerate(draft.entries(key)) if isinstance(entry, WorkoutChoice)}


def _ranges(draft: Draft) -> dict[int, ExcludedDays]:
    """By their position in the file's list."""
    return {at: entry for at, entry in enumerate(draft.entries("excluded")) if isinstance(entry, ExcludedDays)}


def _drop_choices(draft: Draft, key: str, is_chosen: Callable[[WorkoutChoice], bool]) -> list[WorkoutChoice]:
    dropped = {at: choice for at, choice in _choices(draft, key).items() if is_chosen(choice)}
    draft.remove_entries(key, dropped)
    return list(dropped.values())


def _add_joining_neighbours(draft: Draft, days: ExcludedDays, ranges: dict[int, ExcludedDays]) -> None:
    """Ranges that adjoin and have the same reason become one. With no reason given, they may well have two."""
    adjoining = {
        position: other
        for position, other in ranges.items()
        if days.note and other.note == days.note and _DAY in (other.first - days.last, days.first - other.last)
    }
    if not adjoining:
        draft.add_entry("excluded", _days_entry(days))
        return
    parts = [days, *adjoining.values()]
    kept, *absorbed = adjoining
    joined = ExcludedDays(min(part.first for part in parts), max(part.last for part in parts))
    draft.change_entry("excluded", kept, _moved_to(joined))
    draft.remove_entries("excluded", absorbed)


def _workout_entry(choice: WorkoutChoice) -> dict[str, object]:
    duration = "" if choice.duration_s is None else duration_in_words(round(choice.duration_s))
    return {"workout": choice.start, "duration": duration, "note": choice.note, "overrule": choice.overrules or ""}


def _days_entry(days: ExcludedDays) -> dict[str, object]:
    when = {"date": days.first} if days.first == days.last else {"from": days.first, "to": days.last}
    return {**when, "note": days.note}


def _moved_to(days: ExcludedDays) -> dict[str, object]:
    return {"date": None, "from": days.first, "to": days.last}
