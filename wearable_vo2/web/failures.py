"""Every failure as one plain message: JSON for a program, and a page for a person."""

from collections.abc import Iterable, Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from wearable_vo2.errors import InputError
from wearable_vo2.profile_values import FieldError
from wearable_vo2.report import words
from wearable_vo2.report.cells import printable
from wearable_vo2.sources.source import cause_of
from wearable_vo2.tables.record import Problem, problem_lines
from wearable_vo2.web.forms import RefusedFormError, within_home
from wearable_vo2.web.site import site_of, template
from wearable_vo2.web.wording import as_flag, for_a_page

_MOST_PROBLEMS = 100
_MOST_IN_A_MESSAGE = 3
_IN_PLAIN_WORDS = {  # by Starlette's message, or by the type of pydantic's
    "Not Found": "there is nothing at this address",
    "Method Not Allowed": "this address does not take that kind of request",
    "missing": "a value is needed",
    "extra_forbidden": "there is no such field",
    "list_type": "must be a JSON list, sent as application/json",
    "model_attributes_type": "must be a JSON object, sent as application/json",
    "json_invalid": "is not valid JSON",
}


class FieldProblem(BaseModel):
    row: int | None = Field(description="Counted from 1, where the request is a list of rows.")
    field: str = Field(description="Empty where the row as a whole is at fault.")
    message: str


class Failure(BaseModel):
    detail: str = Field(description="What went wrong, in words to show to a person.")
    problems: list[FieldProblem] = Field(description=f"The first {_MOST_PROBLEMS} that concern a row or a field.")


class RowsError(InputError):
    """No row of a request could be used."""

    def __init__(self, summary: str, problems: list[Problem]) -> None:
        super().__init__("; ".join([summary, *problem_lines(problems)[:_MOST_IN_A_MESSAGE]]))
        self.problems = problems


def field_problems(problems: Iterable[Problem]) -> list[FieldProblem]:
    return [FieldProblem(row=each.row, field=each.column, message=printable(each.message)) for each in problems]


def wants_json(request: Request) -> bool:
    return _is_for_the_api(request) or request.headers.get("accept") == "application/json"


def _is_for_the_api(request: Request) -> bool:
    return within_home(request.scope["path"]).split("/")[1:2] in (["api"], ["openapi.json"])


def turned_away(request: Request, status: int, message: str) -> Response:
    """For someone who was not let in, and so can load no stylesheet."""
    headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
    if wants_json(request):
        return _json(status, message, [], headers)
    page = template("locked.html", self_contained=True).render(message=words.sentence(message))
    return HTMLResponse(page, status, headers)


def handle_failures(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, InputError, ClientDisconnect, OSError):
        app.add_exception_handler(kind, _answer)


def _answer(request: Request, error: Exception) -> Response:
    status, message, problems = _described(error)
    headers = (error.headers or {}) if isinstance(error, HTTPException) else {}
    if wants_json(request):
        return _json(status, message if _is_for_the_api(request) else for_a_page(message), problems, headers)
    if isinstance(error, RefusedFormError):
        try:
            return error.page(error.form)
        except InputError as damage:  # the form's page needs what could not be read
            message = as_flag(damage)
    page = site_of(request).page("failure.html", message=message, is_missing=status == 404)
    page.status_code = status
    page.headers.update(headers)
    return page


def _described(error: Exception) -> tuple[int, str, list[FieldProblem]]:
    match error:
        case HTTPException():
            return error.status_code, _IN_PLAIN_WORDS.get(error.detail, error.detail), []
        case RequestValidationError():
            problems = list(map(_misfit, error.errors()[:_MOST_PROBLEMS]))
            return 422, "; ".join(map(_in_words, problems[:_MOST_IN_A_MESSAGE])), problems
        case RowsError():
            return 422, str(error), field_problems(error.problems[:_MOST_PROBLEMS])
        case FieldError():
            return 422, str(error), _of_fields(error.problems)
        case RefusedFormError():
            return 422, "; ".join(map(for_a_page, error.form.problems.values())), _of_fields(error.form.problems)
        case ClientDisconnect():
            return 400, "the request was cut short", []
        case OSError():
            return 507, f"{error.filename or 'the home folder'}: {cause_of(error)}", []
        case InputError(field=str(field)):
            return 422, as_flag(error), _of_fields({field: str(error)})
    return 422, as_flag(error), []


def _of_fields(causes: Mapping[str, str]) -> list[FieldProblem]:
    return [FieldProblem(row=None, field=field, message=printable(cause)) for field, cause in causes.items()]


def _misfit(error: Mapping[str, Any]) -> FieldProblem:
    """Its place is such as ("body", 0, "age"). For broken JSON, the number is a position in the text instead."""
    place = () if error["type"] == "json_invalid" else error["loc"][1:]
    row = next((part + 1 for part in place if isinstance(part, int)), None)
    field = next((part for part in place if isinstance(part, str)), "")
    message = _IN_PLAIN_WORDS.get(error["type"], error["msg"].replace("Input should", "must"))
    return FieldProblem(row=row, field=printable(field), message=printable(message))


def _in_words(problem: FieldProblem) -> str:
    place = ": ".join(filter(None, [f"row {problem.row}" if problem.row else "", problem.field]))
    return f"{place or 'the body'}: {problem.message}"


def _json(status: int, message: str, problems: list[FieldProblem], headers: Mapping[str, str]) -> Response:
    return JSONResponse(Failure(detail=printable(message), problems=problems).model_dump(), status, headers)
