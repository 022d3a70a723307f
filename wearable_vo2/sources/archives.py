"""Opening zips and vendors' bundles, to any allowed depth, into the sources they hold."""

import atexit
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wearable_vo2.errors import UnreadableError
from wearable_vo2.limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_FILES, MAX_ZIP_DEPTH
from wearable_vo2.progress import Progress
from wearable_vo2.sources import zips
from wearable_vo2.sources.layout import is_hidden, kind_by_name, recognise, vendor_named
from wearable_vo2.sources.source import CONTAINERS, Source, cause_of, file_name, opened


class _TooDeepError(Exception):
    """Refuses the outermost nested zip, so that a bomb is not searched to its end."""


class _TooLargeError(Exception):
    """Refuses the whole archive."""


@contextmanager
def unpacked(source: Source, progress: Progress) -> Iterator[list[Source]]:
    """All that is inside, readable until the block ends; or the source itself, if it is no container.

    What cannot be opened is a source with a problem.
    """
    unpacking = _Unpacking(progress)
    try:
        yield unpacking.contents(source, depth=1)
    finally:
        unpacking.clean_up()


class _Unpacking:
    """One archive being opened, and how much of its limits it has used."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._copies: list[Path] = []
        self._files = 0
        self._bytes = 0

    def contents(self, source: Source, depth: int) -> list[Source]:
        if source.kind not in CONTAINERS or source.problem:
            return [source]
        try:
            if source.kind == "zip":
                return self._zip_contents(source, depth)
            return vendor_named(source.vendor).unpack(source, self._progress)
        except (OSError, UnreadableError) as error:
            return [source._replace(problem=cause_of(error), passing=isinstance(error, OSError))]
        except _TooLargeError as error:
            if depth > 1:
                raise
            return [source._replace(problem=f"refused: {error}")]
        except _TooDeepError:
            if depth > 2:
                raise
            return [source._replace(problem=f"refused: zips are nested more than {MAX_ZIP_DEPTH} deep")]

    def clean_up(self) -> None:
        zips.close_all()
        for copy in self._copies:
            try:
                copy.unlink(missing_ok=True)
            except PermissionError:  # Windows keeps a file for as long as a worker has it open
                atexit.register(copy.unlink, missing_ok=True)

    def _zip_contents(self, archive: Source, depth: int) -> list[Source]:
        if depth > MAX_ZIP_DEPTH:
            raise _TooDeepError
        path = archive.path if archive.member is None else self._copy_to_disk(archive)
        declared = zips.declared_count(path)
        self._count(files=declared)
        members = zips.members_of(path)
        self._count(files=len(members) - declared)
        sources = recognise(
            Source(
                name=f"{archive.name}/{member.filename}",
                path=path,
                stamp=f"{file_name(member.filename)} {member.file_size} {member.CRC}",
                kind=kind_by_name(member.filename),
                member=place,
            )
            for place, member in enumerate(members)
            if member.filename and not member.is_dir() and not _is_in_hidden_place(member.filename)
        )
        read_whole = [members[each.member] for each in sources if each.member is not None and each.kind != "bundle"]
        self._count(size_bytes=sum(member.file_size for member in read_whole))
        return [inner for source in sources for inner in self.contents(source, depth + 1)]

    def _copy_to_disk(self, nested: Source) -> str:
        """A zip is read by seeking, which a compressed member does not allow."""
        try:
            with opened(nested) as (content, _), tempfile.NamedTemporaryFile(suffix=".zip", delete=False) as copy:
                self._copies.append(Path(copy.name))
                shutil.copyfileobj(content, copy, 1 << 20)
        except OSError as error:
            raise OSError(f"cannot be copied to {tempfile.gettempdir()} for reading: {cause_of(error)}") from None
        return copy.name

    def _count(self, *, files: int = 0, size_bytes: int = 0) -> None:
        self._files += files
        self._bytes += size_bytes
        if self._files > MAX_ARCHIVE_FILES:
            raise _TooLargeError(f"more than {MAX_ARCHIVE_FILES:,} files in one archive")
        if self._bytes > MAX_ARCHIVE_BYTES:
            raise _TooLargeError(f"more than {MAX_ARCHIVE_BYTES / 1e9:g} GB in one archive once decompressed")


def _is_in_hidden_place(member_name: str) -> bool:
    return any(is_hidden(part) for part in member_name.replace("\\", "/").split("/") if part not in (".", ".."))
