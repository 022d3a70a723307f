"""What statements say of a person's body, and how far two sets of them are evidence of two people."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from wearable_vo2.facts import Facts
from wearable_vo2.measures import KG_PER_LB

ENOUGH_EVIDENCE = 2  # more than any single slip in one watch's settings gives

_AGE_GAP_YEARS = 4.5  # half of it counts half as much
_HEIGHT_GAP_CM = 7
_WEIGHT_GAP_KG = 12  # between weights from the same months
_WEIGHT_CHANGE_KG = 25  # between weights from any time
_SAME_MONTHS_DAYS = 90


class Traits(NamedTuple):
    sex: str | None
    born_year: float | None
    height_cm: float | None
    weights_kg: Sequence[float]  # the least and the most, or none
    weighed: Sequence[float]  # the first and last day, or none

    def completed_by(self, other: "Traits") -> "Traits":
        return Traits(
            self.sex or other.sex,
            self.born_year or other.born_year,
            self.height_cm or other.height_cm,
            _span([*self.weights_kg, *other.weights_kg]),
            _span([*self.weighed, *other.weighed]),
        )

    def are_a_factorys(self) -> bool:
        """Of middling size, with a weight that is a round number of kg or lb and never changes."""
        if not (self.height_cm and self.weights_kg):
            return False
        least_kg, most_kg = self.weights_kg
        is_round = any(abs(least_kg - step_kg * round(least_kg / step_kg)) < 0.1 for step_kg in (5, 10 * KG_PER_LB))
        return is_round and 160 <= self.height_cm <= 178 and 59 <= least_kg == most_kg <= 76

    def have_the_build_of(self, other: "Traits") -> bool:
        if not (self.height_cm and other.height_cm and self.weights_kg and other.weights_kg):
            return False
        return abs(self.height_cm - other.height_cm) <= 1 and _gap(self.weights_kg, other.weights_kg) <= 2


def traits_of(facts: Sequence[Facts], today: date | None = None) -> Traits:
    """An undated age is that of `today`."""
    sexes = Counter(fact.sex for fact in facts if fact.sex)
    born = [_year(fact.birth_date) for fact in facts if fact.birth_date] or [
        _year(fact.day or today or date.today()) - fact.age_years for fact in facts if fact.age_years
    ]
    return Traits(
        sex=max(sorted(sexes), key=sexes.__getitem__, default=None),
        born_year=_middle(born),
        height_cm=_middle([fact.height_cm for fact in facts if fact.height_cm]),
        weights_kg=_span([fact.weight_kg for fact in facts if fact.weight_kg]),
        weighed=_span([fact.day.toordinal() for fact in facts if fact.weight_kg and fact.day]),
    )


def differences(theirs: Traits, own: Traits) -> dict[str, int]:
    """Each way in which they differ, in words, with its weight as evidence."""
    found = {}
    if theirs.sex and own.sex and theirs.sex != own.sex:
        found[f"{theirs.sex}, not {own.sex}"] = 2
    if theirs.born_year and own.born_year and (years := abs(theirs.born_year - own.born_year)) > _AGE_GAP_YEARS / 2:
        now = _year(date.today())
        found[f"aged {now - theirs.born_year:.0f}, not {now - own.born_year:.0f}"] = 2 if years > _AGE_GAP_YEARS else 1
    if theirs.height_cm and own.height_cm and abs(theirs.height_cm - own.height_cm) > _HEIGHT_GAP_CM:
        found[f"{theirs.height_cm:.0f} cm, not {own.height_cm:.0f}"] = 1
    if theirs.weights_kg and own.weights_kg:
        same_months = theirs.weighed and own.weighed and _gap(theirs.weighed, own.weighed) <= _SAME_MONTHS_DAYS
        if _gap(theirs.weights_kg, own.weights_kg) > (_WEIGHT_GAP_KG if same_months else _WEIGHT_CHANGE_KG):
            found[f"{min(theirs.weights_kg):.0f} kg, not {min(own.weights_kg):.0f}"] = 1
    return found


def contradiction(theirs: Traits, own: Traits) -> str:
    """In words, if they cannot be one person's."""
    found = differences(theirs, own)
    return "; ".join(found) if sum(found.values()) >= ENOUGH_EVIDENCE else ""


def _year(day: date) -> float:
    return day.year + day.month / 12


def _middle(values: list[float]) -> float | None:
    """Always one of the values: halfway between two people's heights is nobody's."""
    return sorted(values)[len(values) // 2] if values else None


def _span(values: Sequence[float]) -> Sequence[float]:
    return (min(values), max(values)) if values else ()


def _gap(one: Sequence[float], other: Sequence[float]) -> float:
    """Between two spans; negative where they overlap."""
    return max(min(one) - max(other), min(other) - max(one))
