"""The one pipeline, the regressors that may end it, and its file: skops, which unlike a pickle cannot run code."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import sklearn
import skops.io
from sklearn import config_context, linear_model, svm
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import ExtraTreesRegressor, HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import SelectKBest
from sklearn.impute import KNNImputer
from sklearn.model_selection import ParameterGrid
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from wearable_vo2.errors import InputError
from wearable_vo2.research.cohort import measured
from wearable_vo2.research.training.card import Card, Recipe
from wearable_vo2.research.training.estimators import GeneralRegressionNetwork, relief_f
from wearable_vo2.research.training.features import feature_matrix
from wearable_vo2.tables.record import Record

MOST_TESTS_FOR_KERNELS = 10_000  # their time grows with the square of the cohort

_DISTANCES_AT_ONCE_MB = 32  # scikit-learn would let the imputer take gigabytes
_TRUSTED = [
    "numpy.dtype",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.tree._tree.Tree",
    "wearable_vo2.research.training.estimators.GeneralRegressionNetwork",
    "wearable_vo2.research.training.estimators.relief_f",
]


class Candidate(NamedTuple):
    make: Callable[..., Any]
    grid: Mapping[str, list[Any]] = {}  # for standardised features and target
    is_kernel: bool = False


_FOREST: dict[str, list[Any]] = {"n_estimators": [100], "max_features": [0.5], "min_samples_leaf": [3, 10]}

CANDIDATES = {
    "ols": Candidate(linear_model.LinearRegression),
    "ridge": Candidate(linear_model.Ridge, {"alpha": [0.1, 1, 10, 100]}),
    "lasso": Candidate(linear_model.Lasso, {"alpha": [0.001, 0.01, 0.05]}),
    "elastic-net": Candidate(linear_model.ElasticNet, {"alpha": [0.003, 0.03], "l1_ratio": [0.2, 0.7]}),
    "bayesian-ridge": Candidate(linear_model.BayesianRidge),
    "ard": Candidate(linear_model.ARDRegression),
    "linear-svr": Candidate(svm.LinearSVR, {"C": [0.03, 0.3], "epsilon": [0.1, 0.5]}),
    "nu-svr": Candidate(svm.NuSVR, {"C": [0.5, 2], "gamma": [0.03], "nu": [0.5]}, is_kernel=True),
    "tree": Candidate(DecisionTreeRegressor, {"max_depth": [3, 5, 8], "min_samples_leaf": [10]}),
    "extra-trees": Candidate(ExtraTreesRegressor, _FOREST),
    "random-forest": Candidate(RandomForestRegressor, _FOREST | {"max_samples": [0.6]}),
    "gradient-boosting": Candidate(
        HistGradientBoostingRegressor, {"max_depth": [2, 4], "learning_rate": [0.06], "early_stopping": [False]}
    ),
    "rbf-svr": Candidate(svm.SVR, {"C": [0.5, 2], "gamma": [0.01, 0.08], "epsilon": [0.3]}, is_kernel=True),
    "mlp": Candidate(MLPRegressor, {"hidden_layer_sizes": [16], "solver": ["lbfgs"], "alpha": [1, 10, 30]}),
    "grnn": Candidate(GeneralRegressionNetwork, {"spread": [0.4, 0.7, 1.1]}, is_kernel=True),
}


def recipes(names: Sequence[str], keep: Sequence[int], tests: int, features: int) -> list[Recipe]:
    if unknown := [name for name in names if name not in CANDIDATES]:
        message = f"there is no candidate {unknown[0]!r}; choose from {', '.join(CANDIDATES)}"
        raise InputError(message, "no_such_candidate", "candidates")
    usual = [name for name, each in CANDIDATES.items() if tests <= MOST_TESTS_FOR_KERNELS or not each.is_kernel]
    counts: list[int | None] = [*sorted({min(count, features) for count in keep})]
    return [
        Recipe(name, parameters, count)
        for name in dict.fromkeys(names or usual)
        for parameters in ParameterGrid(dict(CANDIDATES[name].grid))
        for count in counts or [None]
    ]


def preparation(keep: int | None) -> Pipeline:
    """Scaling comes before imputation, or the feature with the largest unit would pick the neighbours."""
    selection = [SelectKBest(relief_f, k=keep)] if keep else []
    return make_pipeline(StandardScaler(), KNNImputer(keep_empty_features=True), *selection)


def regressor(recipe: Recipe, seed: int) -> TransformedTargetRegressor:
    model = CANDIDATES[recipe.candidate].make(**recipe.parameters)
    if "random_state" in model.get_params():
        model.set_params(random_state=seed)
    return TransformedTargetRegressor(model, transformer=StandardScaler(), check_inverse=False)


def fit(recipe: Recipe, records: Sequence[Record], features: Sequence[str], seed: int) -> Pipeline:
    steps = make_pipeline(preparation(recipe.keep), regressor(recipe, seed))
    with fitting():
        return steps.fit(feature_matrix(records, features), measured(records))


@contextmanager
def fitting() -> Iterator[None]:
    """Cross-validation judges a fit that stopped early, and a fold may lack every value of a rare feature."""
    with warnings.catch_warnings(), config_context(working_memory=_DISTANCES_AT_ONCE_MB):
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.simplefilter("ignore", RuntimeWarning)
        yield


def pipeline_bytes(pipeline: Any) -> bytes:
    return bytes(skops.io.dumps(pipeline))


def stored_or_refitted(path: Path, card: Card, training: Sequence[Record]) -> Any:
    """scikit-learn does not promise that another release reads its models rightly, so those are fitted again."""
    if card.scikit_learn == sklearn.__version__:
        with suppress(Exception):  # damaged, lost or holding a type that is not trusted: refitting answers all three
            return skops.io.load(path, trusted=_TRUSTED)
    return fit(card.recipe, training, card.features, card.settings.seed)
