"""A daily VO2max trend from watch exports. `docs/python.md` describes this API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wearable_vo2.analysis import Analysis, Session, TrendDay
    from wearable_vo2.errors import InputError
    from wearable_vo2.insights.percentile import standing
    from wearable_vo2.insights.races import race_times, training_zones
    from wearable_vo2.insights.records import bests
    from wearable_vo2.intake.syncing import sync
    from wearable_vo2.lookup import explain
    from wearable_vo2.method import Method
    from wearable_vo2.model.prediction import Person, Prediction, Stage
    from wearable_vo2.pipeline import analyse
    from wearable_vo2.report.athlete_report import report_html
    from wearable_vo2.report.explanation_page import explanation_html
    from wearable_vo2.report.research.rows import validate
    from wearable_vo2.research.predict import predict
    from wearable_vo2.research.refit import refit
    from wearable_vo2.team.overview import Team, analyse_team

__all__ = [
    "Analysis",
    "InputError",
    "Method",
    "Person",
    "Prediction",
    "Session",
    "Stage",
    "Team",
    "TrendDay",
    "analyse",
    "analyse_team",
    "bests",
    "explain",
    "explanation_html",
    "predict",
    "race_times",
    "refit",
    "report_html",
    "standing",
    "sync",
    "training_zones",
    "validate",
]

# Each name is imported on first use, so that `--help` does not wait for numpy.
_MODULES = {
    "analysis": ("Analysis", "Session", "TrendDay"),
    "errors": ("InputError",),
    "lookup": ("explain",),
    "insights.percentile": ("standing",),
    "intake.syncing": ("sync",),
    "insights.races": ("race_times", "training_zones"),
    "insights.records": ("bests",),
    "team.overview": ("Team", "analyse_team"),
    "method": ("Method",),
    "model.prediction": ("Person", "Prediction", "Stage"),
    "pipeline": ("analyse",),
    "report.athlete_report": ("report_html",),
    "report.explanation_page": ("explanation_html",),
    "report.research.rows": ("validate",),
    "research.refit": ("refit",),
    "research.predict": ("predict",),
}
_MODULE_OF = {name: module for module, names in _MODULES.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
