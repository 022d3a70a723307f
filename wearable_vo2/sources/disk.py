"""What the given paths hold. A warm run spends its time here, so it works on plain strings rather than pathlib."""

# ruff: noqa: PTH100, PTH116

import os
import stat
from collections.abc import Iterator

from wearable_vo2.sources.layout import claimed, is_hidden, kind_by_name, recognise
from wearable_vo2.sources.source import Source, cause_of, glance_at, stamp_of


def sources_at(path: str) -> list[Source]:
    """The file itself, or whatever in the folder may be worth reading. Raises OSError if there is neither."""
    status = os.stat(path)
    if stat.S_ISDIR(status.st_mode):
        return recognise(files_under(path))
    source = Source(path, path, stamp_of(os.path.abspath(path), status), named=True)
    if not stat.S_ISREG(status.st_mode):
        return [source._replace(problem="not a file or folder")]
    kind = kind_by_name(path)
    is_zip = kind == "unknown" and glance_at(source).startswith(b"PK\x03\x04")
    source = source._replace(kind="zip" if is_zip else kind)
    return [source] if source.kind == "workout" else claimed([source])


def files_under(top: str) -> Iterator[Source]:
    """In order of name. Links are followed, but no folder is entered twice."""
    top, absolute_top = os.path.normpath(top), os.path.abspath(top)
    waiting, visited = [top], set()
    while waiting:
        folder = waiting.pop()
        try:
            status = os.stat(folder)
            if (identity := (status.st_dev, status.st_ino or folder)) in visited:
                continue
            visited.add(identity)
            with os.scandir(folder) as listing:
                entries = sorted((entry for entry in listing if not is_hidden(entry.name)), key=lambda e: e.name)
        except OSError as error:
            yield Source(folder, folder, folder, named=True, problem=cause_of(error))
            continue
        subfolders = []
        for entry in entries:
            try:
                status = entry.stat()
            except OSError as error:
                yield Source(entry.path, entry.path, entry.path, kind_by_name(entry.name), problem=cause_of(error))
                continue
            if stat.S_ISDIR(status.st_mode):
                subfolders.append(entry.path)
            elif stat.S_ISREG(status.st_mode):
                stamp = stamp_of(absolute_top + entry.path[len(top) :], status)
                yield Source(entry.path, entry.path, stamp, kind_by_name(entry.name))
        waiting += reversed(subfolders)
