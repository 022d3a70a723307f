"""Forms that keep what was typed, show each problem beside its field, and say what they did."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated, Literal, NamedTuple

from fastapi import Depends, Request, Response

from wearable_vo2.errors import Flag, InputError
from wearable_vo2.profile_values import FieldError, parse_fields
from wearable_vo2.tables.record import Problem

WHOLE_FORM = ""  # in place of a field's name

_ATHLETES_ROOT = re.compile(r"^/athletes/[^/]+")


class Form(NamedTuple):
    """What was sent. Of a page's several forms, only the one with this name shows it."""

    name: str = ""
    typed: Mapping[str, str] = {}
    problems: Mapping[str, str] = {}  # by field

    def text(self, field: str) -> str:
        return self.typed.get(field, "").strip()

    def texts(self, *fields: str) -> dict[str, str]:
        return {field: self.text(field) for field in fields}

    def require(self, *fields: str) -> None:
        parse_fields(self.texts(*fields), dict.fromkeys(fields, str), required=fields)


NOTHING_SENT = Form()


class Notice(NamedTuple):
    """What a form did, for the page that it leads to."""

    sentences: Sequence[str]
    details: Sequence[str] = ()
    tone: Literal["good", "caution"] = "good"
    link: tuple[str, str] | None = None  # its path and its words
    section: str = ""  # the id of the one that shows it, and that the page opens at; by default, the top


class RefusedFormError(InputError):
    def __init__(self, form: Form, page: Callable[[Form], Response]) -> None:
        super().__init__("; ".join(form.problems.values()))
        self.form = form
        self.page = page


def within_home(path: str) -> str:
    """A path without the part that says which athlete of a team it is for."""
    return _ATHLETES_ROOT.sub("", path)


async def _posted(request: Request) -> Form:
    """Named after the path that it was posted to."""
    fields = await request.form()
    typed = {field: text for field, text in fields.items() if isinstance(text, str)}
    return Form(within_home(request.url.path), typed)


Posted = Annotated[Form, Depends(_posted)]


@contextmanager
def problems_shown(form: Form, page: Callable[[Form], Response], field: str = WHOLE_FORM) -> Iterator[None]:
    """Answer bad input with the form's own page. A problem that names no field of the form goes beside `field`."""
    try:
        yield
    except InputError as error:
        cause = Flag(str(error), error.code, error.field)
        named = error.problems if isinstance(error, FieldError) else {error.field or field: cause}
        problems = {name if name in form.typed else field: cause for name, cause in named.items()}
        raise RefusedFormError(form._replace(problems=problems), page) from None


def refuse_problems(problems: list[Problem]) -> None:
    """Raise those of a form that was read as one row of a table."""
    causes: dict[str, list[str]] = {}
    for problem in problems:
        causes.setdefault(problem.column, []).append(problem.message)
    if causes:
        raise FieldError({column: "; ".join(dict.fromkeys(messages)) for column, messages in causes.items()})
