"""Numbered versions of trained models, and which of them is promoted. A version changes only to forget a person.

research/models/v1/card.json     written last, so a version without one does not exist
                  /tests.json    what it was made from, which is enough to fit it again
                  /model.skops   the fitted pipeline, for the scikit-learn that the card names
research/models/promotions.json  the promoted versions in order, the current one last
"""

import re
import shutil
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wearable_vo2.errors import InputError
from wearable_vo2.research.predictor import PROMOTED
from wearable_vo2.research.storage import (
    bench_folder,
    bench_lock,
    plain,
    read_document,
    record_from,
    remove_drafts,
    write_document,
)
from wearable_vo2.research.training.card import Card, Tests, card_from
from wearable_vo2.saving import write_atomically
from wearable_vo2.tables.record import Record

if TYPE_CHECKING:
    from wearable_vo2.research.training.model import TrainedModel

_FEWEST_TESTS_TO_FIT = 10


class Registry:
    def __init__(self, home: Path | None = None) -> None:
        self._home = home
        self._folder = bench_folder(home) / "models"
        self._promotions_file = self._folder / "promotions.json"

    def numbers(self) -> list[int]:
        names = (card.parent.name[1:] for card in self._folder.glob("v*/card.json"))
        return sorted(int(name) for name in names if name.isdecimal())

    def number_of(self, name: str) -> int:
        """The version that `v2`, `2` or `promoted` means."""
        if name == PROMOTED:
            if (number := self.promoted()) is None:
                raise InputError("no version is promoted; train one, or promote one that you have", "no_version")
            return number
        match = re.fullmatch(r"[vV]?(\d{1,9})", name)
        if match is None or int(match[1]) not in self.numbers():
            known = ", ".join(f"v{number}" for number in self.numbers()) or "none until one is trained"
            raise InputError(f"there is no version {name!r}; the versions are {known}", "no_version")
        return int(match[1])

    def card(self, number: int) -> Card:
        return read_document(self._version(number) / "card.json", card_from)

    def cards(self) -> list[Card]:
        return list(map(self.card, self.numbers()))

    def tests(self, number: int) -> Tests:
        return read_document(self._version(number) / "tests.json", _tests_from)

    def load(self, number: int) -> "TrainedModel":
        return _load(self._version(number), (self._version(number) / "tests.json").stat().st_mtime_ns)

    def people(self) -> set[str]:
        return {person for number in self.numbers() for person in self.tests(number).people}

    def add(self, card: Card, model: "TrainedModel", *, promote: bool = False) -> Card:
        """Store the next version. `promote` holds only if its parent, or else no version, is still the promoted one."""
        from wearable_vo2.research.training.candidates import pipeline_bytes

        pipeline = pipeline_bytes(model.pipeline)
        with bench_lock(self._home):
            promotions = self._promotions()
            numbered = card._replace(number=max([0, *self.numbers()]) + 1)
            folder = self._version(numbered.number)
            try:
                write_document(folder / "tests.json", plain(model.tests))
                write_atomically(folder / "model.skops", pipeline)
                # Before the card, so that the version and its promotion come to exist in one step.
                if promote and self.promoted() == card.parent:
                    promotions.append(numbered.number)
                write_document(self._promotions_file, promotions)
                write_document(folder / "card.json", plain(numbered))
            finally:
                remove_drafts(self._home)
        return numbered

    def forget(self, is_theirs: Callable[[Record], bool]) -> None:
        """Take someone's tests out of each version and fit it again, since an imputer holds them too.

        The lock must be held. A kill leaves a version that refits itself on use.
        """
        for number in self.numbers():
            folder, card = self._version(number), self.card(number)
            training, test, out_of_fold = self.tests(number)
            if not (erased := sum(map(is_theirs, training + test))):
                continue
            kept = [at for at, record in enumerate(training) if not is_theirs(record)]
            kept_test = [record for record in test if not is_theirs(record)]
            tests = Tests([training[at] for at in kept], kept_test, [out_of_fold[at] for at in kept])
            if len(kept) < _FEWEST_TESTS_TO_FIT:
                shutil.rmtree(folder)
                continue
            from wearable_vo2.research.training.candidates import pipeline_bytes, stored_or_refitted

            if len(kept) < len(training):
                (folder / "model.skops").unlink(missing_ok=True)
            write_document(folder / "tests.json", plain(tests))
            pipeline = stored_or_refitted(folder / "model.skops", card, tests.training)
            write_atomically(folder / "model.skops", pipeline_bytes(pipeline))
            write_document(folder / "card.json", plain(card._replace(erased_tests=card.erased_tests + erased)))

    def promoted(self) -> int | None:
        return next(reversed(self._promotions()), None)

    def before_promoted(self) -> int | None:
        """Where a rollback leads. None is the shipped model."""
        return next(reversed(self._promotions()[:-1]), None)

    def promote(self, number: int) -> None:
        self.card(self.number_of(str(number)))
        with bench_lock(self._home):
            if self.promoted() != number:
                write_document(self._promotions_file, [*self._promotions(), number])

    def roll_back(self, *, only_from: int | None = None) -> int | None:
        """Undo the last promotion, which must be of `only_from` if given. Returns the version promoted now, if any."""
        with bench_lock(self._home):
            if not (promotions := self._promotions()):
                raise InputError("no version is promoted, so there is nothing to roll back")
            if only_from not in (None, promotions[-1]):
                raise InputError(f"v{promotions[-1]} is promoted now, not v{only_from}, so nothing was rolled back")
            write_document(self._promotions_file, promotions[:-1])
            return self.promoted()

    def _promotions(self) -> list[int]:
        if not self._promotions_file.exists():
            return []
        existing, stored = self.numbers(), read_document(self._promotions_file, lambda names: list(map(int, names)))
        return [number for number in stored if number in existing]

    def _version(self, number: int) -> Path:
        return self._folder / f"v{number}"


def _tests_from(document: Mapping[str, Any]) -> Tests:
    training, test = (list(map(record_from, document[part])) for part in ("training", "test"))
    return Tests(training, test, document["out_of_fold"])


@lru_cache(maxsize=8)
def _load(folder: Path, written_ns: int) -> "TrainedModel":
    """Kept for a server's later requests. `written_ns` tells a version from one that took its place."""
    from wearable_vo2.research.training.candidates import stored_or_refitted
    from wearable_vo2.research.training.model import TrainedModel

    card, tests = read_document(folder / "card.json", card_from), read_document(folder / "tests.json", _tests_from)
    pipeline = stored_or_refitted(folder / "model.skops", card, tests.training)
    model = TrainedModel(card.name, card.title, card.features, tests, pipeline)
    model.caveat = card.caveat
    return model
