"""Failures that the user can act on, and flags on a result.

Their text names the input and the cause, and holds wherever it is shown. How to mend it differs between a command,
a page and a program, so each of those words that itself, from the `code` and the `field`.
"""

from typing import Self


class InputError(Exception):
    """Something the user gave cannot be used."""

    def __init__(self, text: str, code: str = "invalid", field: str | None = None) -> None:
        super().__init__(text)
        self.code = code  # the kind of fault
        self.field = field  # the argument, option or form field that would mend it


class UnreadableError(InputError):
    """One file is damaged, foreign or past a limit. The other files still count."""


class Flag(str):
    """A remark on a result: text to people, and a `code` and a `field` to programs."""

    code: str
    field: str | None

    def __new__(cls, text: str, code: str = "note", field: str | None = None) -> Self:
        flag = super().__new__(cls, text)
        flag.code, flag.field = code, field
        return flag
