"""Figures and findings in words, the same at the terminal and on a page."""

from wearable_vo2.research.metrics import Accuracy

_SIGNED = ("bias", "loa_low", "loa_high")
_PERCENTAGES = ("mape", "see_pct")


def number(figure: str, value: float) -> str:
    sign, decimals = "+" if figure in _SIGNED else "", 1 if figure in _PERCENTAGES else 2
    return f"{value:{sign}z.{decimals}f}"


def value(accuracy: Accuracy, figure: str) -> str:
    return number(figure, accuracy.figures[figure]) if figure in accuracy.figures else ""


def interval(accuracy: Accuracy, figure: str) -> str:
    return " to ".join(number(figure, end) for end in accuracy.intervals.get(figure, ()))


def with_interval(accuracy: Accuracy, figure: str) -> str:
    ends = interval(accuracy, figure)
    return value(accuracy, figure) + (ends and f" ({ends})")
