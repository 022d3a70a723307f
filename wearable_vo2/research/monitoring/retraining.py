"""A new version from the promoted one's data and what monitoring has gathered, promoted only if it is better."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from wearable_vo2.errors import Flag, InputError
from wearable_vo2.progress import Progress, silently
from wearable_vo2.research.cohort import Cohort, fingerprint, measured
from wearable_vo2.research.metrics import accuracy
from wearable_vo2.research.monitoring.drift import centre_of, drift_by_centre
from wearable_vo2.research.monitoring.ledger import read_ledger
from wearable_vo2.research.monitoring.overview import in_use
from wearable_vo2.research.predictor import PROMOTED
from wearable_vo2.research.registry import Registry
from wearable_vo2.research.training.card import Card, Comparison, Tests
from wearable_vo2.research.training.model import TrainedModel
from wearable_vo2.research.training.search import compared, fit_and_test
from wearable_vo2.tables.cells import label_key
from wearable_vo2.tables.record import Record

FEWEST_MONITORING_TESTS = 10

_MONITORED = "monitored record "
_SUFFIX = " and monitored records"


class Retraining(NamedTuple):
    card: Card
    comparisons: list[Comparison]  # with the version that was in use
    promoted: bool
    cautions: list[str]


def retrain(home: Path | None = None, progress: Progress = silently, trusted: Collection[str] = ()) -> Retraining:
    """A drifting centre's tests are left out, unless it is among the `trusted`.

    Nothing is stored until the new version is whole, and no lock is held while it is fitted.
    """
    registry, ledger = Registry(home), read_ledger(home)
    old_card = registry.card(registry.number_of(PROMOTED))
    old, pairs = registry.load(old_card.number), ledger.pairs()
    drifts = {label_key(drift.centre): drift for drift in drift_by_centre(in_use(pairs, home))}
    if unknown := [centre for centre in trusted if label_key(centre) not in drifts]:
        raise InputError(f"no centre named {unknown[0]!r} has measured tests", "unknown_centre")
    doubted = (drift for key, drift in drifts.items() if key not in map(label_key, trusted))
    drifting = [drift.centre for drift in doubted if drift.state == "drifting"]
    cautions: list[str] = [
        Flag(f"{centre} is drifting, so its tests were left out.", "drifting", "trust") for centre in drifting
    ]
    sound = [
        pair.record._replace(id=f"{_MONITORED}{pair.saved.number}") for pair in pairs if centre_of(pair) not in drifting
    ]
    reserved = ledger.reserved_people() - old.tests.people
    monitoring_set = [record for record in sound if record.person in reserved]
    training = _training_set(old.tests, [record for record in sound if record.person not in reserved])
    if lack := _lack(old, training, monitoring_set):
        if cautions:
            raise InputError(f"{lack}. {' '.join(cautions)}", "too_few_tests", "trust")
        raise InputError(lack, "too_few_tests")

    name = old_card.cohort.removesuffix(_SUFFIX) + _SUFFIX
    cohort = Cohort(name, training, target_is_estimated=old_card.target_is_estimated)
    card, new = fit_and_test(cohort, old.tests.test, old_card.features, old_card.settings, progress)
    comparisons: list[Comparison] = []
    for title, records in (("original test set", old.tests.test), ("monitoring set", monitoring_set)):
        comparisons += compared(title, records, new.predict(records), old.name, old.predict(records))
    people = [record.person for record in monitoring_set]
    card = card._replace(
        parent=old_card.number,
        monitoring=accuracy(measured(monitoring_set), new.predict(monitoring_set), people),
        comparisons=(*comparisons, *card.comparisons),
        shortcomings=_shortcomings(old.name, comparisons),
    )
    if new.tests.people - read_ledger(home).people.keys() - registry.tests(old_card.number).people:
        raise InputError("someone was erased while the version was being trained, so it is not stored; retrain")
    card = registry.add(card, new, promote=not card.shortcomings)
    return Retraining(card, comparisons, registry.promoted() == card.number, cautions)


def _lack(old: TrainedModel, training: Sequence[Record], monitoring_set: Sequence[Record]) -> str:
    if training == old.tests.training:
        return (
            f"there are no new measured tests to learn from since {old.name}; "
            "one counts once it is paired with an estimate that is not held for review"
        )
    if len(monitoring_set) < FEWEST_MONITORING_TESTS:
        return (
            f"a new version is judged on at least {FEWEST_MONITORING_TESTS} measured tests of the people kept out of "
            f"training, and there are {len(monitoring_set)} so far"
        )
    return "" if old.tests.test else f"everyone in the final test of {old.name} was erased; train a new version"


def _shortcomings(old: str, comparisons: Sequence[Comparison]) -> tuple[str, ...]:
    if worse := " and the ".join(each.test_set for each in comparisons if each.gain < 0):
        return (f"it is worse than {old} on the {worse}",)
    return () if any(each.gain for each in comparisons) else (f"it is no better than {old}",)


def _training_set(tests: Tests, monitored: Sequence[Record]) -> list[Record]:
    """Monitored records are taken afresh each time, since some may have been corrected or rejected."""
    original = [record for record in tests.training if not record.id.startswith(_MONITORED)]
    tested, known = {record.person for record in tests.test}, {(each.person, fingerprint(each)) for each in original}
    return original + [
        each for each in monitored if each.person not in tested and (each.person, fingerprint(each)) not in known
    ]
