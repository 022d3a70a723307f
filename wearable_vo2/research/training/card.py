"""What is stored of a trained version: its settings, card and tests. Reading them needs no scikit-learn."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from wearable_vo2.research.metrics import Accuracy, GroupResult
from wearable_vo2.tables.record import Record

_BEST_CREDIBLE_RMSE = 1.5  # ml/kg/min; repeated lab tests of one person scatter more


class TrainingSettings(NamedTuple):
    features: tuple[str, ...] = ()  # in place of the usual ones; patterns such as `stage*` work in all three
    added: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    candidates: tuple[str, ...] = ()  # all, if empty
    keep: tuple[int, ...] = ()  # how many of Relief-F's best features to try; no selection, if empty
    folds: int = 10
    seed: int = 0


class Recipe(NamedTuple):
    candidate: str
    parameters: dict[str, Any]
    keep: int | None = None  # how many features Relief-F keeps

    def __str__(self) -> str:
        chosen = self.parameters | ({"keep": self.keep} if self.keep else {})
        listed = ", ".join(f"{name}={value}" for name, value in chosen.items())
        return f"{self.candidate} ({listed})" if listed else self.candidate


class Tests(NamedTuple):
    """What a version was made from. With its recipe, this is enough to fit it again."""

    training: list[Record]
    test: list[Record]
    out_of_fold: list[float]  # cross-validation's prediction of each training test

    @property
    def people(self) -> set[str]:
        return {record.person for record in (*self.training, *self.test)}


class Comparison(NamedTuple):
    """A version against another predictor, on the tests that both could estimate."""

    test_set: str
    tests: int
    other: str
    other_rmse: float
    rmse: float

    @property
    def gain(self) -> float:
        """As the figures are shown, to two decimals."""
        return round(self.other_rmse, 2) - round(self.rmse, 2)


class Rival(NamedTuple):
    """The published equation that did best on the training tests, and how it did on the final test."""

    name: str
    caveat: str
    test: Accuracy

    @property
    def label(self) -> str:
        return self.name + (self.caveat and f" ({self.caveat})")


class Card(NamedTuple):
    created: str
    cohort: str
    fingerprint: str
    target_is_estimated: bool
    training_tests: int
    training_people: int
    features: tuple[str, ...]
    ranking: dict[str, float]  # Relief-F's scores, best first; empty without selection
    settings: TrainingSettings
    recipe: Recipe
    leaderboard: dict[str, float]  # each candidate's best cross-validated RMSE, best first
    test: list[GroupResult]  # everyone first
    inside_range: float  # the share of the final test's measured values between low and high
    rival: Rival | None
    scikit_learn: str
    number: int = 0  # given by the registry
    parent: int | None = None  # the version that it was retrained from
    monitoring: Accuracy | None = None  # on the people whom monitoring keeps out of training
    comparisons: tuple[Comparison, ...] = ()
    shortcomings: tuple[str, ...] = ()  # why it was not fit to be promoted by itself
    erased_tests: int = 0  # since its figures were measured; it was fitted again without them

    @property
    def name(self) -> str:
        return f"v{self.number}"

    @property
    def title(self) -> str:
        return f"{self.recipe.candidate} trained on {self.cohort}"

    @property
    def cv_rmse(self) -> float:
        return self.leaderboard[self.recipe.candidate]

    @property
    def caveat(self) -> str:
        """To be shown wherever its results are."""
        if self.target_is_estimated:
            return "trained on estimated VO2max"
        is_too_good = self.cv_rmse < _BEST_CREDIBLE_RMSE
        return "fits better than a lab test repeats, so a feature may be VO2max in another guise" if is_too_good else ""

    @property
    def overall(self) -> Accuracy:
        return self.test[0].accuracy


def card_from(document: Mapping[str, Any]) -> Card:
    card, rival = Card(**document), document["rival"]
    settings: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in document["settings"].items()
    }
    return card._replace(
        features=tuple(card.features),
        settings=TrainingSettings(**settings),
        recipe=Recipe(**document["recipe"]),
        test=[GroupResult(each["group"], Accuracy(**each["accuracy"])) for each in document["test"]],
        rival=rival and Rival(rival["name"], rival["caveat"], Accuracy(**rival["test"])),
        monitoring=document["monitoring"] and Accuracy(**document["monitoring"]),
        comparisons=tuple(Comparison(**each) for each in document.get("comparisons", ())),
        shortcomings=tuple(card.shortcomings),
    )
