"""What the app keeps between requests."""

import secrets
import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from wearable_vo2.sources.source import stamp_of

Result = TypeVar("Result")

_MOST_RECENT = 50


class Latest(Generic[Result]):
    """Requests that come while it is being made wait for it, and do not make it again."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: tuple[object, Result] | None = None

    def get(self, made_from: object, make: Callable[[], Result]) -> Result:
        with self._lock:
            if self._kept is None or self._kept[0] != made_from:
                self._kept = (made_from, make())
            return self._kept[1]

    def forget(self) -> None:
        with self._lock:
            self._kept = None


class Recent(Generic[Result]):
    """What a form hands on to the page that it leads to, whose address so carries a key and never health data."""

    def __init__(self) -> None:
        self._kept: deque[tuple[str, Result]] = deque(maxlen=_MOST_RECENT)

    def keep(self, value: Result) -> str:
        self._kept.append((key := secrets.token_hex(4), value))
        return key

    def find(self, key: str) -> Result | None:
        return dict(self._kept.copy()).get(key)


def stamps_of(files: Iterable[Path]) -> set[str]:
    """Changes whenever one of them is written, by the app or by a command beside it."""
    stamps = set()
    for file in files:
        with suppress(OSError):  # Windows denies access to a file that is being replaced
            stamps.add(stamp_of(str(file), file.stat()))
    return stamps
