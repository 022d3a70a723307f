"""Receiving uploaded workouts straight onto the disk, and syncing them.

An export is recognised by its layout, but a name that a client gave is never used as a path. So the files become the
members of one uncompressed zip, which is read in place like any other. Only zips get files of their own, numbered.
"""

import shutil
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from filelock import FileLock, Timeout
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, MultipartState, parse_options_header

from wearable_vo2.errors import InputError
from wearable_vo2.home.profile_file import load_settings
from wearable_vo2.intake import shown_name
from wearable_vo2.intake.syncing import SyncResult, sync
from wearable_vo2.progress import Progress
from wearable_vo2.report import sync_words
from wearable_vo2.report.cells import printable
from wearable_vo2.report.words import count
from wearable_vo2.sources.source import file_name
from wearable_vo2.web.forms import Notice
from wearable_vo2.web.jobs import Job, Kind
from wearable_vo2.web.limits import MAX_UPLOAD_FILES
from wearable_vo2.web.site import Site

_PREFIX = ".upload-"
_LOCK = "in-use.lock"
_LONGEST_NAME = 1000
_MOST_FILES_LISTED = 50
_BATCH_BYTES = 1 << 20
_SYNCING = Kind("Adding workouts", started_at="/upload", shown_at="/")


class Upload:
    """The files of one request, in a folder that lasts until `discard`.

    That folder is in the home, which is private and on a real disk; the system's temporary one may be memory.
    """

    def __init__(self, home: Path) -> None:
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=home))
        self._lock = FileLock(self._folder / _LOCK, thread_local=False)
        self._lock.acquire()
        self._bundle_path = str(self._folder / "files.zip")
        self._bundle = zipfile.ZipFile(self._bundle_path, "w")
        self._zip_names: dict[str, str] = {}  # by path
        self._member_names: set[str] = set()
        self._file: IO[bytes] | None = None
        self.files = 0

    def open(self, name: str) -> None:
        self.close()
        self.files += 1
        if self.files > MAX_UPLOAD_FILES:
            raise HTTPException(413, f"there are more files than the limit of {MAX_UPLOAD_FILES:,}; zip them first")
        name = printable(name[-_LONGEST_NAME:])
        if name.lower().endswith(".zip") and not file_name(name).startswith("."):
            path = self._folder / f"{self.files}.zip"
            self._zip_names[str(path)] = name
            self._file = path.open("wb")
        else:
            unique_name = f"{self.files}/{name}" if name in self._member_names else name
            self._member_names.add(unique_name)
            self._file = self._bundle.open(unique_name, "w", force_zip64=True)

    def write(self, data: bytes, start: int, end: int) -> None:
        """To the open file. What comes between files is dropped."""
        if self._file:
            self._file.write(data[start:end])

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            file.close()

    def finish(self) -> dict[str, str]:
        """The paths to read, each with the name that the user knows it by."""
        self._bundle.close()
        return ({self._bundle_path: ""} if self._member_names else {}) | self._zip_names

    def with_own_names(self, message: str) -> str:
        """A message about those paths, as it reads with the names that the user knows."""
        bundle, whole = self._bundle_path, "The rest of the upload" if self._zip_names else "The upload"
        for path, name in {f"{bundle}/": "", f"{bundle}:": whole, **self._zip_names}.items():
            message = message.replace(path, name)
        return shown_name(message)

    def discard(self) -> None:
        for close in (self.close, self._bundle.close, self._lock.release):
            with suppress(OSError):  # on a full disk, closing fails too
                close()
        shutil.rmtree(self._folder, ignore_errors=True)


def start_sync(site: Site, upload: Upload) -> Job[SyncResult]:
    def work(progress: Progress) -> SyncResult:
        try:
            names, athlete = upload.finish(), site.athlete
            settings = athlete.over_the_roster(load_settings(site.home)) if athlete.member else None
            result = sync(list(names), site.home, progress, beside=athlete.paths, settings=settings, uploaded_as=names)
        except InputError as error:
            if isinstance(error, OSError):
                raise
            raise InputError(upload.with_own_names(str(error)), error.code) from None
        finally:
            upload.discard()
        notes, skipped = (list(map(upload.with_own_names, texts)) for texts in (result.notes, result.skipped_files))
        return result._replace(notes=notes, skipped_files=skipped)

    return site.jobs.start(_SYNCING, work, _in_words)


def _in_words(result: SyncResult) -> Notice:
    sentences = [f"Added {count(result.new, 'workout')}." if result.new else "No new workout."]
    if result.known:
        sentences.append(f"Recognised {count(result.known, 'duplicate')}.")
    if result.new_facts:
        sentences.append(f"Found {count(result.new_facts, 'new profile value')}.")
    if result.skipped:
        sentences.append(f"Skipped {count(result.skipped, 'file')}.")
    sentences += map(sync_words.held_back, result.held)
    link = (f"/upload/{result.held[0].number}/restore", "Review them") if result.held else None
    details = list(dict.fromkeys([*result.notes, *result.skipped_files[:_MOST_FILES_LISTED]]))
    return Notice(sentences, details, "caution" if result.skipped or result.held else "good", link)


def discard_abandoned(home: Path) -> None:
    """What a killed app left behind. Another app on the same home holds the locks of its own uploads."""
    for folder in home.glob(f"{_PREFIX}*"):
        with suppress(Timeout, OSError):
            FileLock(folder / _LOCK).acquire(blocking=False).lock.release()
            shutil.rmtree(folder)


async def receive(request: Request, home: Path) -> Upload:
    """Every file of a multipart body, whatever its field is called. The caller must discard the result."""
    media_type, options = parse_options_header(request.headers.get("content-type"))
    if media_type != b"multipart/form-data" or not options.get(b"boundary"):
        raise HTTPException(415, "send the files as multipart/form-data, as `curl -F files=@export.zip` does")
    upload = Upload(home)
    try:
        await _stream_into(upload, request, options[b"boundary"])
    except BaseException:
        upload.discard()
        raise
    return upload


async def _stream_into(upload: Upload, request: Request, boundary: bytes) -> None:
    batch = bytearray()
    try:
        parser = _parser(upload, boundary)
        async for chunk in request.stream():
            batch += chunk
            if len(batch) >= _BATCH_BYTES or not chunk:
                await run_in_threadpool(parser.write, bytes(batch))
                batch.clear()
    except FormParserError:
        raise HTTPException(400, "the body is not valid multipart/form-data") from None
    if parser.state != MultipartState.END:
        raise HTTPException(400, "the upload was cut short, and nothing of it was kept")
    if not upload.files:
        raise InputError("choose at least one file")


def _parser(upload: Upload, boundary: bytes) -> MultipartParser:
    """Starlette's own reader keeps each file in memory or open, which a folder of thousands does not allow."""
    header, value = bytearray(), bytearray()

    def on_header_end() -> None:
        is_disposition = header.lower() == b"content-disposition"
        if is_disposition and (name := parse_options_header(bytes(value))[1].get(b"filename")):
            upload.open(name.decode(errors="replace"))
        header.clear()
        value.clear()

    return MultipartParser(
        boundary,
        {
            "on_header_field": lambda data, start, end: header.extend(data[start:end]),
            "on_header_value": lambda data, start, end: value.extend(data[start:end]),
            "on_header_end": on_header_end,
            "on_part_data": upload.write,
            "on_part_end": upload.close,
        },
    )
