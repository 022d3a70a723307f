"""An error or a flag as the app says it: its text, and then what would mend it here."""

import re

from wearable_vo2.errors import Flag
from wearable_vo2.report.words import sentence

FIELD_LABELS = {
    "column": "Columns to map",
    "sheet": "Sheet",
    "where": "Only tests where",
    "with": "Also learn from",
    "without": "Leave out",
    "candidates": "Try only",
}
"""Of the fields that a form keeps folded away, so that a message must say where to look."""

_REMEDIES = {
    "column": "Map a title under “{}”, as NAME=TITLE",
    "sheet": "Choose one under “{}”",
}
_BEGINS_WITH_A_FILE = re.compile(r"[^:]*\.\w+:")  # whose name must keep its case


def as_flag(problem: BaseException | str) -> Flag:
    return Flag(str(problem), getattr(problem, "code", "note"), getattr(problem, "field", None))


def for_a_page(problem: BaseException | str) -> str:
    flag = as_flag(problem)
    text = str(flag) if _BEGINS_WITH_A_FILE.match(flag) else sentence(flag)
    if flag.field not in FIELD_LABELS:
        return text
    return f"{text.rstrip('.')}. {_REMEDIES.get(flag.field, 'See “{}”').format(FIELD_LABELS[flag.field])}."
