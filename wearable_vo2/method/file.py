"""A method as a TOML file that people can read and edit."""

import dataclasses
import difflib
import math
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_type_hints

from wearable_vo2.errors import InputError
from wearable_vo2.method import CORRECTIONS, Method

FORMAT_VERSION = 1

_MAX_BYTES = 10**6
_LARGEST = 10**5  # far beyond any threshold, and still safe as the size of an array
_SIGNED = re.compile(r"^level\..*\.(per_\w+|\w+_per_year|male|female|offset|assumed_rest_shortfall)$")
_HEADER = "A method for wearable-vo2. Whatever is left out is as shipped."
_WORDS = {"without": f"corrections to switch off: {', '.join(CORRECTIONS)}", "card": "what it was fitted on"}


def load(path: str | os.PathLike[str]) -> Method:
    try:
        if Path(path).stat().st_size > _MAX_BYTES:
            raise InputError("it is over 1 MB")
        values = tomllib.loads(Path(path).read_text("utf-8-sig"))
        if values.pop("method_format", FORMAT_VERSION) != FORMAT_VERSION:
            raise InputError("it was written by a later release")
        return with_values(Method(), values)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}", field="method") from None
    except (InputError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a usable method file: {error}", field="method") from None


def as_toml(method: Method) -> str:
    import tomlkit

    document = tomlkit.document().add(tomlkit.comment(_HEADER)).add("method_format", tomlkit.item(FORMAT_VERSION))
    for name, value, remark in _settings(method):
        *sections, key = name.split(".")
        table: Any = document
        for section in sections:
            table = table.setdefault(section, tomlkit.table())
        item = tomlkit.string(value, multiline=True) if isinstance(value, str) and value else tomlkit.item(value)
        table[key] = item.comment(remark) if remark else item
    return tomlkit.dumps(document)


def differences(method: Method) -> dict[str, Any]:
    """From the shipped method, by dotted name."""
    shipped = _values(Method())
    return {name: value for name, value in _values(method).items() if value != shipped.get(name)}


def with_values(method: Method, values: Mapping[str, Any]) -> Method:
    shipped = _values(Method())
    for name, value in _dotted(values):
        if name not in shipped:
            near = difflib.get_close_matches(name, shipped, 1, 0.5)
            raise InputError(f"there is no {name!r}" + (f"; did you mean {near[0]}?" if near else ""), field=name)
        method = _replaced(method, name.split("."), _checked(name, value, shipped[name]))
    return method


def _checked(name: str, value: Any, shipped: Any) -> Any:
    """Fitted coefficients may take any sign, but a threshold of 0 or less means nothing."""
    if isinstance(shipped, str) and isinstance(value, str):
        return value
    if name == "without" and isinstance(value, str | list | tuple):
        return value
    if isinstance(shipped, tuple) and isinstance(value, list | tuple) and len(value) == len(shipped):
        return tuple(_checked(name, *pair) for pair in zip(value, shipped, strict=True))
    if isinstance(value, bool) or not isinstance(value, int | float) or not isinstance(shipped, int | float):
        raise InputError(f"{name} must be like {shipped!r}, not {value!r}", field=name)
    may_be_any = shipped <= 0 or _SIGNED.search(name)
    lowest = -_LARGEST if may_be_any else 0
    if not lowest < value < _LARGEST:
        raise InputError(f"{name} must be above {lowest:,} and below {_LARGEST:,}, not {value!r}", field=name)
    if isinstance(shipped, int) and value != math.floor(value):
        raise InputError(f"{name} must be a whole number, not {value!r}", field=name)
    return type(shipped)(value)


def _values(method: Method) -> dict[str, Any]:
    return {name: value for name, value, _ in _settings(method)}


def _settings(section: Any, prefix: str = "") -> Iterator[tuple[str, Any, str]]:
    """The dotted name, value and remark of all that can be set."""
    hints = {} if isinstance(section, Mapping) else get_type_hints(type(section), include_extras=True)
    for name in hints or section:
        value = getattr(section, name) if hints else section[name]
        if isinstance(value, Mapping) or hasattr(value, "_fields"):
            yield from _settings(value, f"{prefix}{name}.")
        elif name in _WORDS or not hints or hasattr(hints[name], "__metadata__"):
            remark = _WORDS.get(name) or "; ".join(getattr(hints.get(name), "__metadata__", ()))
            yield prefix + name, value, remark


def _dotted(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        yield from _dotted(value, f"{prefix}{name}.") if isinstance(value, Mapping) else [(prefix + name, value)]


def _replaced(section: Any, path: list[str], value: Any) -> Any:
    if not path:
        return value
    name, *rest = path
    if isinstance(section, Mapping):
        return {**section, name: _replaced(section[name], rest, value)}
    change = {name: _replaced(getattr(section, name), rest, value)}
    return dataclasses.replace(section, **change) if isinstance(section, Method) else section._replace(**change)
