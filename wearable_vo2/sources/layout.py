"""Which files in a folder or zip are worth reading, and by whom. Folders and zips follow the same rules."""

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from wearable_vo2.progress import Progress
from wearable_vo2.sources.source import Source, SourceKind, comparable, file_name

if TYPE_CHECKING:
    from wearable_vo2.readers import Reading

# Each vendor's module, and parts of a path without which it is not even imported.
VENDORS = {
    "strava": ("activities.csv\n",),
    "apple": (".xml\n", ".npz\n"),
    "garmin": ("di_connect", "di-connect"),
    "unusable": ("takeout/", "myfitbitdata", "com.samsung.", "_cycles.csv\n", ".kmz\n", ".kml\n", ".sml\n", ".json\n"),
}

_WORKOUT_SUFFIXES = (".fit", ".gpx", ".tcx", ".fit.gz", ".gpx.gz", ".tcx.gz")
_UNRELATED_SUFFIXES = (".jpg", ".jpeg", ".png", ".heic", ".gif", ".mp4", ".mov", ".mp3", ".pdf", ".csv", ".html")
_SYSTEM_FOLDERS = ("__MACOSX", "$RECYCLE.BIN", "System Volume Information", "lost+found")


class Vendor(Protocol):
    """The functions of a vendor's module. Each has `claim`, and those of the rest that its sources call for."""

    def claim(self, files: list[Source]) -> list[Source]:
        """All files of a folder tree or zip, with its own marked and labelled, or left out if they are of no use."""

    def read(self, source: Source) -> "Reading":
        """A source that it marked with its name."""

    def race_starts(self, table: Source) -> list[float]:
        """As Unix times, where a table marks races by their start and not by their file."""

    def unpack(self, bundle: Source, progress: Progress) -> list[Source]:
        """A bundle's parts and tables."""

    def pack(self, part: Source) -> tuple[bytes, str]:
        """A part as a file that `claim` and `read` know, and that file's suffix."""


def vendor_named(name: str) -> Vendor:
    return cast(Vendor, import_module(f"wearable_vo2.sources.{name}"))


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name in _SYSTEM_FOLDERS


def recognise(files: Iterable[Source]) -> list[Source]:
    """Give each file of one folder tree or zip to its vendor, and leave out those of no interest."""
    return [file for file in claimed(list(files)) if file.kind != "unknown" or file.named or _is_worth_a_look(file)]


def claimed(files: list[Source]) -> list[Source]:
    paths = comparable("".join([f"{file.name}\n" for file in files]))
    for name, signs in VENDORS.items():
        if any(sign in paths for sign in signs):
            files = vendor_named(name).claim(files)
    return files


def kind_by_name(path: str) -> SourceKind:
    path = path.lower()
    if path.endswith(_WORKOUT_SUFFIXES) or (path.endswith(".json") and file_name(path).startswith("training-session-")):
        return "workout"
    return "zip" if path.endswith(".zip") else "unknown"


def _is_worth_a_look(file: Source) -> bool:
    return not (file.problem or file.name.lower().endswith(_UNRELATED_SUFFIXES))
