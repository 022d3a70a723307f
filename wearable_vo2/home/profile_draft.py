"""Changing `profile.toml`: one writer at a time, all or nothing, with every hand edit kept and a way back."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date, datetime
from pathlib import Path
from string import Template
from typing import Any, Literal

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT

from wearable_vo2.errors import InputError
from wearable_vo2.facts import Units
from wearable_vo2.home.profile_file import (
    VERSION,
    check_length,
    made_plain,
    parse_profile,
    profile_path,
    read_profile,
    settings_from,
    version_of,
)
from wearable_vo2.home.profile_tables import LISTS, spelling_in
from wearable_vo2.profile_values import VALUES
from wearable_vo2.saving import SaveError, locked, remove_drafts, write_atomically
from wearable_vo2.settings import Settings

Step = Literal["undo", "redo"]

_VERSIONS = "profile-versions"  # the folder of the texts that undo and redo lead to
_VERSIONS_KEPT = 100


class Draft:
    """The profile while it is being edited. Keys are found however the athlete spelt them."""

    def __init__(self, text: str, saved: Settings) -> None:
        self.saved = saved  # as they were before this edit
        self.units: Units = saved.units  # of a bare number that is typed now
        self.last_day = date.max  # that of the latest result, where the workouts are at hand
        self._original = text
        self._document: Any = tomlkit.parse(text)
        self._last_read = text, saved
        if saved.units == "imperial" or version_of(self._document) == 1:
            self.make_plain()

    def settings(self) -> Settings:
        text, settings = self._last_read
        if (now := self.text()) != text:
            settings = settings_from(now)
            self._last_read = now, settings
        return settings

    def make_plain(self) -> None:
        """So that nothing changes its meaning with the units, or with the file's version."""
        version = version_of(self._document)
        for table in (self._document, *self._tables("history"), *self._tables("races")):
            for key, value in made_plain(table.unwrap(), self.saved.units, version).items():
                if value != table.get(key):
                    table[key] = value
        if version:
            self.set("version", VERSION)

    def text(self) -> str:
        text: str = self._document.as_string()
        # Comments below a [[table]] belong to it, and would go when it does.
        kept = {line.strip() for line in text.split("\n")}
        comments = (line.strip() for line in self._original.split("\n") if line.lstrip().startswith("#"))
        return text + "".join(f"\n{comment}\n" for comment in comments if comment not in kept)

    def has(self, key: str) -> bool:
        return spelling_in(self._document, key) in self._document

    def set(self, key: str, value: object) -> None:
        self._document[spelling_in(self._document, key)] = value

    def entries(self, key: str) -> list[Any]:
        """What each entry of a list stands for, in the file's order."""
        return [LISTS[key](entry.unwrap()) for entry in self._tables(key)]

    def add_entry(self, key: str, entry: Mapping[str, object]) -> None:
        fields = {name: _item(value) for name, value in entry.items() if value != ""}
        entries = self._list(key)
        if isinstance(entries, AoT):
            entries.append(fields)
        else:
            pairs = ", ".join(f"{name} = {item.as_string()}" for name, item in fields.items())
            entries.append(tomlkit.value(f"{{ {pairs} }}"))

    def change_entry(self, key: str, position: int, changes: Mapping[str, object]) -> None:
        """Set some fields of an entry. None takes a field away."""
        entry = self._list(key)[position]
        for name, value in changes.items():
            if value is None:
                entry.pop(spelling_in(entry, name), None)
            else:
                entry[spelling_in(entry, name)] = _item(value)

    def remove_entries(self, key: str, positions: Collection[int]) -> None:
        for position in sorted(positions, reverse=True):
            entries = self._list(key)
            del entries[position]
            if not isinstance(entries, AoT):
                entries.multiline(bool(entries))

    def _tables(self, key: str) -> Any:
        return self._document.get(spelling_in(self._document, key)) or []

    def _list(self, key: str) -> Any:
        """Ready to be changed: present, and with one entry a line."""
        written = spelling_in(self._document, key)
        if self._document.get(written, "") == "":
            self._document[written] = []
        entries = self._document[written]
        return entries if isinstance(entries, AoT) else entries.multiline(True)


@contextmanager
def edit_profile(home: Path) -> Iterator[Draft]:
    """A draft that is saved when the block ends, unless it raises or the result could not be read back."""
    path = profile_path(home)
    with _sole_writer(path):
        before = _current(path)
        try:
            draft = Draft(before, parse_profile(before, path))
        except TOMLKitError as error:
            raise InputError(f"{path}: {error}", "bad_profile") from None
        yield draft
        if draft.settings() == draft.saved:
            return
        after = draft.text() if draft.has("version") else f"version = {VERSION}\n{draft.text()}"
        check_length(after, path)
        _replace(home, before, after, "undo")
        for stale in (*_versions(home, "redo"), *_versions(home, "undo")[:-_VERSIONS_KEPT]):
            stale.unlink()


def settings_after(home: Path, step: Step) -> Settings | None:
    """What `take_step` would bring back; None if there is nothing to."""
    versions = _versions(home, step)
    return parse_profile(_current(versions[-1]), versions[-1]) if versions else None


def take_step(home: Path, step: Step, only_from: str = "") -> tuple[Settings | None, Settings]:
    """Take back the last change, or make it again. Returns the settings before, if they could be read, and after.

    `only_from` is the `revision` that the athlete was looking at.
    """
    path = profile_path(home)
    with _sole_writer(path):
        if only_from and only_from != revision(home):
            raise InputError("the profile has changed since that was shown, so nothing was done", "stale")
        if not (versions := _versions(home, step)):
            raise InputError(f"there is no change of the profile to {step}", "nothing_to_undo")
        now, restored = _current(path), _current(versions[-1])
        before = None
        with suppress(InputError):  # this may be the way out of a bad hand edit
            before = parse_profile(now, path)
        after = parse_profile(restored, versions[-1])
        _replace(home, now, restored, "redo" if step == "undo" else "undo")
        versions[-1].unlink()
    return before, after


def revision(home: Path) -> str:
    """Differs after every change of the file."""
    with suppress(FileNotFoundError):
        status = profile_path(home).stat()
        return f"{status.st_ino}-{status.st_mtime_ns}"
    return "none"


def _current(path: Path) -> str:
    return (read_profile(path) or _template()).removesuffix("\n") + "\n"


def _template() -> str:
    lines = [f"version = {VERSION}", ""]
    for key, value in VALUES.items():
        if value.kind != "grows":
            choices = "" if value.is_switch else " or ".join(f'"{choice}"' for choice in value.choices)
            comment = ". ".join(filter(None, [choices, value.help]))
            unset = "false" if value.is_switch else '""'
            lines.append(f"{key} = {unset}  # {comment}")
    template = Template(Path(__file__).with_name("profile_template.toml").read_text("utf-8"))
    return template.substitute(values="\n".join(lines))


def _versions(home: Path, step: Step) -> list[Path]:
    """The texts that this step leads back through, the nearest last."""
    return sorted((home / _VERSIONS).glob(f"{step}-{'[0-9]' * 8}.toml"))


def _replace(home: Path, old: str, new: str, back_by: Step) -> None:
    """The old text is kept first, so that a kill loses neither."""
    number = max((int(version.stem[-8:]) for version in _versions(home, back_by)), default=0) + 1
    kept = home / _VERSIONS / f"{back_by}-{number:08}.toml"
    try:
        write_atomically(kept, old.encode())
        write_atomically(profile_path(home).resolve(), new.replace("\n", os.linesep).encode())
    except OSError as error:
        kept.unlink(missing_ok=True)
        raise SaveError(profile_path(home), OSError(error.errno, os.strerror(error.errno or 0))) from None


@contextmanager
def _sole_writer(path: Path) -> Iterator[None]:
    with locked(path.with_name(".profile.lock")):
        remove_drafts(path.parent, path.name)
        remove_drafts(path.with_name(_VERSIONS))
        yield


def _item(value: Any) -> Any:
    if isinstance(value, datetime):
        return tomlkit.datetime(value.isoformat(timespec="seconds"))
    return tomlkit.item(value)
