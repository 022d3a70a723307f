"""Everything that monitoring has taken in. Nothing in it is rewritten: a later record supersedes an earlier one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from wearable_vo2.research.predictor import Estimate
from wearable_vo2.research.storage import bench_folder, parse_document, record_document, record_from, write_document
from wearable_vo2.tables.record import Record

PAIRING_DAYS = 7
OF_THE_VISIT = ("person", "centre", "date", "sport")

_FIRST_FORMAT_SOURCE = "records from before there was a history"


class Status(StrEnum):
    USUAL = "usual"
    HELD = "held"  # unlike the model's training data, and waiting for review
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class Role(StrEnum):
    """Given to a person once, and never changed."""

    MONITORING = "monitoring"  # kept out of all training
    TRAINING = "training"
    EARLIER = "earlier"  # was in a version's table before monitoring met them


class Addition(NamedTuple):
    """One table, form or request that changed something. It is taken back, and restored, as a whole."""

    number: int
    time: str  # ISO text; empty where it is not known
    source: str
    is_taken_back: bool = False


class SavedEstimate(NamedTuple):
    """An estimate as it was made, with the values that it was made from. Only its status can change."""

    number: int
    record: Record  # has a person and a date, and no VO2max
    model: str
    estimate: Estimate
    status: Status
    addition: int = 1
    slot: str = ""  # tells a person's tests of one day apart; a correction has that of the record it supersedes
    came_with_test: bool = False  # its row gave a measured VO2max too

    def __str__(self) -> str:
        return f"record {self.number} ({self.estimate.vo2max:.1f}, {self.model})"

    def agrees_with(self, new: Record) -> bool:
        """Whether `new` contradicts none of its inputs."""
        stages_differ = new.stages and self.record.stages and new.stages != self.record.stages
        return not (stages_differ or new.changed_from(self.record))


class MeasuredTest(NamedTuple):
    record: Record  # has a person and a date; with no VO2max, it removes the test that it supersedes
    addition: int = 1
    slot: str = ""

    @property
    def vo2max(self) -> float:
        return float(self.record.values["vo2max"])

    @property
    def is_removal(self) -> bool:
        return not self.record.has("vo2max")

    def agrees_with(self, new: Record) -> bool:
        """A measured test is its value alone."""
        return not self.is_removal and "vo2max" not in new.changed_from(self.record)


Saved = TypeVar("Saved", SavedEstimate, MeasuredTest)


class Pair(NamedTuple):
    saved: SavedEstimate
    measured: float

    @property
    def record(self) -> Record:
        return self.saved.record._replace(values={**self.saved.record.values, "vo2max": self.measured})

    @property
    def error(self) -> float:
        return self.saved.estimate.vo2max - self.measured


class Enrolment(NamedTuple):
    centre: str
    role: Role


@dataclass(frozen=True)
class Ledger:
    """The fields are what is stored, in the order of entry. What stands follows from them."""

    additions: tuple[Addition, ...] = ()
    all_estimates: tuple[SavedEstimate, ...] = ()
    all_tests: tuple[MeasuredTest, ...] = ()
    people: Mapping[str, Enrolment] = field(default_factory=dict)
    last_number: int = 0  # of a record, so that an erased person's numbers are never given again

    def live(self, saved: Iterable[Saved]) -> list[Saved]:
        """Those that were not taken back, whether or not they are superseded."""
        taken_back = {addition.number for addition in self.additions if addition.is_taken_back}
        return [each for each in saved if each.addition not in taken_back]

    @cached_property
    def estimates(self) -> list[SavedEstimate]:
        return sorted(standing(self.live(self.all_estimates)), key=lambda saved: saved.number)

    @cached_property
    def tests(self) -> list[MeasuredTest]:
        return [test for test in standing(self.live(self.all_tests)) if not test.is_removal]

    @cached_property
    def supersedes(self) -> dict[int, int]:
        """By a correction's number, that of the record which it took the place of."""
        latest: dict[tuple[str, str, str], int] = {}
        earlier = {}
        for saved in self.live(self.all_estimates):
            if (place := _place(saved)) in latest:
                earlier[saved.number] = latest[place]
            latest[place] = saved.number
        return earlier

    @cached_property
    def superseded_by(self) -> dict[int, int]:
        return {old: new for new, old in self.supersedes.items()}

    @cached_property
    def measured(self) -> dict[int, float]:
        """By an estimate's number, the same person's test within a week. A held estimate has one too."""
        return _paired([saved for saved in self.estimates if saved.status != Status.REJECTED], self.tests)

    def status_of(self, saved: SavedEstimate) -> Literal["usual", "held", "accepted", "rejected", "superseded"]:
        return "superseded" if saved.number in self.superseded_by else saved.status.value

    def pairs(self) -> list[Pair]:
        """The estimates that count and have a measured test, oldest first."""
        counted = (each for each in self.estimates if each.number in self.measured and each.status != Status.HELD)
        in_order = sorted(counted, key=lambda saved: saved.record.text("date"))
        return [Pair(saved, self.measured[saved.number]) for saved in in_order]

    def review_queue(self) -> list[SavedEstimate]:
        return [saved for saved in self.estimates if saved.status == Status.HELD]

    def reserved_people(self) -> set[str]:
        people = {saved.record.person for saved in self.estimates}
        return {person for person in people if self.people[person].role == Role.MONITORING}

    @property
    def next_addition(self) -> int:
        return len(self.additions) + 1

    def with_addition(self, source: str, estimates: Sequence[SavedEstimate], tests: Sequence[MeasuredTest]) -> "Ledger":
        addition = Addition(self.next_addition, datetime.now(UTC).isoformat(timespec="seconds"), source)
        return replace(
            self,
            additions=(*self.additions, addition),
            all_estimates=(*self.all_estimates, *estimates),
            all_tests=(*self.all_tests, *tests),
            last_number=self.last_number + len(estimates),
        )


def standing(saved: Iterable[Saved]) -> list[Saved]:
    """The last of each visit."""
    return list({_place(each): each for each in saved}.values())


def information(record: Record) -> tuple[bool, int]:
    """How well informed an estimate from it is. An exercise stage says more than any number of body measures."""
    return bool(record.stages), len(record.values.keys() - OF_THE_VISIT)


def modes_differ(first: Record, second: Record) -> bool:
    """A walk and a run are both treadmill tests."""
    return first.has("sport") and second.has("sport") and first.is_by_power != second.is_by_power


def _paired(estimates: Iterable[SavedEstimate], tests: Sequence[MeasuredTest]) -> dict[int, float]:
    """Each estimate and each test is used once.

    First come the estimates from a stage, then those of the same exercise, then those from more inputs, then the
    closest in time.
    """
    places: dict[str, dict[int, list[int]]] = defaultdict(dict)  # in `tests`, by person and day
    for at, test in enumerate(tests):
        places[test.record.person].setdefault(test.record.day.toordinal(), []).append(at)
    possible = []
    for saved in estimates:
        if own := places.get(saved.record.person):
            day = saved.record.day.toordinal()
            has_stages, inputs = information(saved.record)
            for near in own.keys() & range(day - PAIRING_DAYS, day + PAIRING_DAYS + 1):
                for at in own[near]:
                    rank = (not has_stages, modes_differ(saved.record, tests[at].record), -inputs, abs(near - day))
                    possible.append((rank, saved.number, at))
    measured: dict[int, float] = {}
    taken = set()
    for _, number, at in sorted(possible):
        if number not in measured and at not in taken:
            taken.add(at)
            measured[number] = tests[at].vo2max
    return measured


def read_ledger(home: Path | None = None) -> Ledger:
    path = _file(home)
    return _parsed(path, path.read_bytes()) if path.exists() else Ledger()


def write_ledger(ledger: Ledger, home: Path | None) -> None:
    """Whole, or after an error not at all. The bench's lock must be held from when the ledger was read."""
    document = {
        "additions": [addition._asdict() for addition in ledger.additions],
        "estimates": [
            saved._asdict() | {"record": record_document(saved.record), "estimate": saved.estimate._asdict()}
            for saved in ledger.all_estimates
        ],
        "tests": [test._asdict() | {"record": record_document(test.record)} for test in ledger.all_tests],
        "people": {person: enrolment._asdict() for person, enrolment in ledger.people.items()},
        "last_number": ledger.last_number,
    }
    write_document(_file(home), document)


def _place(saved: SavedEstimate | MeasuredTest) -> tuple[str, str, str]:
    return saved.record.person, saved.record.text("date"), saved.slot


def _file(home: Path | None) -> Path:
    return bench_folder(home) / "monitoring.json"


@lru_cache(maxsize=1)
def _parsed(path: Path, content: bytes) -> Ledger:
    """Kept for a server's later requests."""
    return parse_document(path, content, _ledger_from)


def _ledger_from(document: Mapping[str, Any]) -> Ledger:
    if "entries" in document:
        document = _from_first_format(document)
    return Ledger(
        tuple(Addition(**addition) for addition in document["additions"]),
        tuple(map(_estimate_from, document["estimates"])),
        tuple(MeasuredTest(**test | {"record": record_from(test["record"])}) for test in document["tests"]),
        {person: Enrolment(each["centre"], Role(each["role"])) for person, each in document["people"].items()},
        document["last_number"],
    )


def _estimate_from(document: dict[str, Any]) -> SavedEstimate:
    estimate = Estimate(**document["estimate"] | {"flags": tuple(document["estimate"]["flags"])})
    record, status = record_from(document["record"]), Status(document["status"])
    return SavedEstimate(**document)._replace(record=record, estimate=estimate, status=status)


def _from_first_format(document: Mapping[str, Any]) -> dict[str, Any]:
    """It held only what stood, by person, date and sport. All of that becomes the first addition."""
    return {
        "additions": [Addition(1, "", _FIRST_FORMAT_SOURCE)._asdict()],
        "estimates": [each | {"slot": each["record"]["values"].get("sport", "")} for each in document["entries"]],
        "tests": [{"record": each, "slot": each["values"].get("sport", "")} for each in document["measurements"]],
        "people": document["people"],
        "last_number": len(document["entries"]),
    }
