"""Which workouts or days the athlete means by a file, a file's name, a start time or a date."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from wearable_vo2.errors import InputError
from wearable_vo2.moments import has_clock_time, parse_days, parse_start
from wearable_vo2.settings import SAME_START

if TYPE_CHECKING:
    from wearable_vo2.model.sessions import Session
    from wearable_vo2.quality.reasons import Rejection

_LONGEST_PHRASE_WORDS = 7
_FILE_SUFFIX = re.compile(r"\.[a-z]+$", re.IGNORECASE)
_WORKOUT_FILE = re.compile(r"\.(fit|gpx|tcx)(\.gz)?$", re.IGNORECASE)


class NamedWorkout(NamedTuple):
    start: datetime
    elapsed_s: float | None = None
    nearest_synced: datetime | None = None  # given if no synced workout starts then, which suggests a slip
    session: "Session | None" = None
    is_judged: bool = True  # among all the athlete's workouts, so that the session's verdict is the final one

    @property
    def file(self) -> str:
        return self.session.file if self.session else ""

    @property
    def is_copy(self) -> bool:
        return bool(self.session and self.session.duplicate_of)

    @property
    def rejection(self) -> "Rejection | None":
        return self.session.rejection if self.session else None

    @property
    def can_be_overruled(self) -> bool:
        return bool(self.rejection and self.rejection.can_be_overruled)


class NamedDays(NamedTuple):
    first: date
    last: date


Named = NamedWorkout | NamedDays
SessionsOf = Callable[..., Sequence["Session"]]
"""Those of the files given; with none, all the athlete's."""


def named_by(words: Sequence[str], sessions: SessionsOf) -> list[Named]:
    """All that a command's arguments name. Raises InputError for the first that names nothing."""
    return [named for phrase in _phrases(words) for named in _named_by_one(phrase, sessions)]


def as_synced(start: datetime, synced: Sequence["Session"]) -> NamedWorkout:
    """The synced workout that a typed start means. Where there is none, it has no `elapsed_s`."""

    def gap(workout: NamedWorkout) -> timedelta:
        """`sessions` shows a start cut to the minute, so that is how it may be typed."""
        return abs((workout.start if start.second else workout.start.replace(second=0)) - start)

    if not (workouts := workouts_of(synced)):
        return NamedWorkout(start, is_judged=False)
    nearest = min(workouts, key=lambda workout: (gap(workout), workout.is_copy))
    return nearest if gap(nearest) <= SAME_START else NamedWorkout(start, None, nearest.start, is_judged=False)


def workouts_of(sessions: Sequence["Session"]) -> list[NamedWorkout]:
    return [
        NamedWorkout(each.start, each.summary.elapsed_s, session=each)
        for each in sessions
        if each.start and each.summary
    ]


def sessions_named(name: str, sessions: Sequence["Session"]) -> list["Session"]:
    """Those of the file with this name, which may have any of its last folders before it."""
    from wearable_vo2.intake import shown_name  # this brings numpy, which naming a day never needs

    ending = f"/{shown_name(Path(name).as_posix()).lstrip('/')}"
    return [session for session in sessions if f"/{Path(session.file).as_posix()}".endswith(ending)]


def refuse_file_name(text: str) -> None:
    """For text that matched no file, so that a mistyped name is not called a bad date."""
    if _FILE_SUFFIX.search(text):
        raise InputError(f"{text}: no such file, and `sessions` lists none of that name")


def _phrases(words: Sequence[str]) -> list[str]:
    """Join again what the shell split: `2025-03-22 07:30`, or `10 March 2025 to 16 March 2025`."""
    phrases, rest = [], list(words)
    while rest:
        lengths = range(min(len(rest), _LONGEST_PHRASE_WORDS), 1, -1)
        length = next((length for length in lengths if _is_moment(" ".join(rest[:length]))), 1)
        phrases.append(" ".join(rest[:length]))
        del rest[:length]
    return phrases


def _is_moment(text: str) -> bool:
    with suppress(InputError):
        return bool(_moment(text))
    return False


def _moment(text: str) -> Named:
    return NamedWorkout(parse_start(text)) if has_clock_time(text) else NamedDays(*parse_days(text))


def _named_by_one(text: str, sessions: SessionsOf) -> Sequence[Named]:
    if Path(text).is_file():
        return [_as_known(workout, sessions()) for workout in _workouts_of_one_file(text, _of_file(text, sessions))]
    if not _is_moment(text):
        if text and Path(text).is_dir():
            raise InputError(f"{text} is a folder; name the workouts' files, starts or dates instead", "is_a_folder")
        if synced := sessions_named(text, sessions()):
            return _workouts_of_one_file(text, synced)
        refuse_file_name(text)
    moment = _moment(text)
    return [as_synced(moment.start, sessions()) if isinstance(moment, NamedWorkout) else moment]


def _of_file(text: str, sessions: SessionsOf) -> Sequence["Session"]:
    """Among the workout files beside it, since it may be only a copy of one of them."""
    file = Path(text).absolute()
    if not _WORKOUT_FILE.search(file.name):
        return sessions(text)
    beside = sorted(str(each) for each in file.parent.iterdir() if _WORKOUT_FILE.search(each.name) and each.is_file())
    return sessions_named(file.name, sessions(*beside)) or sessions(text)


def _as_known(workout: NamedWorkout, known: Sequence["Session"]) -> NamedWorkout:
    """A file's workout as the athlete's own list has it: under the same name, or else as a copy, even a shifted one."""
    from wearable_vo2.intake import LogEntry
    from wearable_vo2.intake.duplicates import with_duplicates_marked

    def is_same(other: NamedWorkout) -> bool:
        pair = [LogEntry(each.file, each.session.summary) for each in (workout, other) if each.session]
        return any(entry.duplicate_of for entry in with_duplicates_marked(pair))

    nearby = (other for other in workouts_of(known) if abs(other.start - workout.start) < timedelta(days=1))
    copies = list(filter(is_same, nearby))
    if namesakes := [other for other in copies if Path(other.file).name == Path(workout.file).name]:
        # Copies in two folders may share their name, so the one whose folders match too comes first.
        return max(namesakes, key=lambda other: workout.file.endswith(other.file))
    if workout.is_copy:
        return workout
    return next((other for other in copies if not other.is_copy), workout._replace(is_judged=False))


def _workouts_of_one_file(text: str, sessions: Sequence["Session"]) -> list[NamedWorkout]:
    """One, or one for each leg of a multisport file. A whole export is too easily named by mistake."""
    if not (workouts := workouts_of(sessions)):
        raise InputError(f"{text}: {sessions[0].reason if sessions else 'no workout found'}", "no_workout")
    if len({session.file for session in sessions if session.start}) > 1:
        cause = f"{text} stands for {len(workouts)} workouts; name their files, starts or dates instead"
        raise InputError(cause, "ambiguous")
    return workouts
