"""Numbered versions of trained models, and which of them is promoted. A stored version never changes.

research/models/v1/card.json     written last, so a version without one does not exist
                  /tests.json    what it was made from, which is enough to fit it again
                  /model.skops   the fitted pipeline, for the scikit-learn that the card names
research/models/promotions.json  the promoted versions in order, the current one last
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wearable_vo2.errors import InputError
from wearable_vo2.home.folder import write_atomically
from wearable_vo2.research.predictor import PROMOTED
from wearable_vo2.research.storage import bench_folder, bench_lock, read_document, record_from, write_document
from wearable_vo2.research.training.card import Card, Tests, card_from

if TYPE_CHECKING:
    from wearable_vo2.research.training.model import TrainedModel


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
        return _load(self._version(number), (self._version(number) / "card.json").stat().st_mtime_ns)

    def add(self, card: Card, model: "TrainedModel") -> Card:
        """Store the next version. The very first is promoted."""
        from wearable_vo2.research.training.candidates import pipeline_bytes

        pipeline = pipeline_bytes(model.pipeline)
        with bench_lock(self._home):
            numbered = card._replace(number=max([0, *self.numbers(), *self._promotions()]) + 1)
            folder = self._version(numbered.number)
            write_document(folder / "tests.json", model.tests)
            write_atomically(folder / "model.skops", pipeline)
            write_document(folder / "card.json", numbered)
            if numbered.number == 1:
                write_document(self._promotions_file, [1])
        return numbered

    def promoted(self) -> int | None:
        return next(reversed(self._promotions()), None)

    def promote(self, number: int, *, in_place_of: int | None = None) -> bool:
        """With `in_place_of`, promote only if that version is still the promoted one. Returns whether it was done."""
        self.card(self.number_of(str(number)))
        with bench_lock(self._home):
            if in_place_of not in (None, self.promoted()):
                return False
            if self.promoted() != number:
                write_document(self._promotions_file, [*self._promotions(), number])
        return True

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
        exists = self._promotions_file.exists()
        return read_document(self._promotions_file, lambda numbers: list(map(int, numbers))) if exists else []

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
