"""Which format some bytes are in. Each reader is imported only once a file needs it."""

import io
import re
from importlib import import_module
from os import PathLike
from pathlib import Path

import numpy as np

from wearable_vo2.deflate import GZIP_MAGIC, zlib
from wearable_vo2.errors import UnreadableError
from wearable_vo2.limits import MAX_FILE_BYTES, MAX_GZIP_MEMBERS
from wearable_vo2.readers.reading import Reading

HEAD_BYTES = 4096  # enough of a file to tell its format

_GZIP_WINDOW = 31
_GZIP_TRAILER_BYTES = 8
_INFLATE_STEP_BYTES = 1 << 15  # which unpack to 34 MB at most
_XML_ROOT = re.compile(rb"<(?:[\w.-]+:)?(gpx|TrainingCenterDatabase)[\s>/]")
_PREAMBLE = b"\xef\xbb\xbf\xff\xfe \t\r\n"  # byte order marks and blanks


def recognises(head: bytes) -> bool:
    """Whether a file that begins with these HEAD_BYTES is worth handing to `read`."""
    if head.startswith(GZIP_MAGIC):
        try:
            head = zlib.decompressobj(_GZIP_WINDOW).decompress(head, HEAD_BYTES)
        except zlib.error:
            return False
    return _format_of(head) is not None


def read(file: bytes | str | PathLike[str]) -> Reading:
    """Read a FIT, GPX, TCX or Polar JSON file, plain or gzipped, from its path or its bytes.

    Raises UnreadableError if nothing in it can be used. Given bytes, its text leaves the file's name to the caller.
    """
    if not isinstance(file, str | PathLike):
        return _read_content(bytes(file))
    try:
        with Path(file).expanduser().open("rb") as opened:
            return _read_content(opened.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise UnreadableError(f"{file}: {error.strerror}") from None
    except UnreadableError as error:
        raise UnreadableError(f"{file}: {error}", error.code) from None


def _read_content(content: bytes) -> Reading:
    content, gzip_damage = _inflated(content) if content.startswith(GZIP_MAGIC) else (content, "")
    if len(content) > MAX_FILE_BYTES:
        raise UnreadableError(f"larger than the limit of {MAX_FILE_BYTES // 10**6} MB for one workout file")
    name = _format_of(content)
    if name is None:
        foreign = "not a FIT, GPX, TCX or Polar workout file" if content else "the file is empty"
        raise UnreadableError(gzip_damage or foreign)
    with np.errstate(all="ignore"):  # junk may overflow on its way to being dropped
        reading: Reading = import_module(f"wearable_vo2.readers.{name}").read(content)
    damage = gzip_damage or reading.damage
    if damage and not (reading.workouts or reading.facts or reading.routine):
        raise UnreadableError(f"{damage}, and no workout could be recovered")
    return reading._replace(damage=damage)


def _format_of(content: bytes) -> str | None:
    if content[8:12] == b".FIT":
        return "fit"
    text = content[:HEAD_BYTES].replace(b"\0", b"").lstrip(_PREAMBLE)  # ASCII survives this in UTF-16 too
    if text.startswith(b"<") and (root := _XML_ROOT.search(text)):
        return "gpx" if root[1] == b"gpx" else "tcx"
    if text.startswith(b"{") and b'"startTime"' in text and (b'"stopTime"' in text or b'"exercises"' in text):
        return "polar"
    return None


def _inflated(packed: bytes) -> tuple[bytes, str]:
    """As much as can be unpacked, stopping just past the size limit, and what was wrong.

    A gzip file object would drop the block in which it meets the damage, which in a small file is everything.
    """
    content = io.BytesIO()
    inflater = zlib.decompressobj(_GZIP_WINDOW)
    trailer = len(packed) - _GZIP_TRAILER_BYTES  # fed last, so that a wrong checksum does not take the data with it
    start, members = 0, 1
    try:
        while start < len(packed) and content.tell() <= MAX_FILE_BYTES:
            if inflater.eof:
                if not packed.startswith(GZIP_MAGIC, start):
                    break
                inflater, members = zlib.decompressobj(_GZIP_WINDOW), members + 1
            if members > MAX_GZIP_MEMBERS:
                raise UnreadableError(f"more than the limit of {MAX_GZIP_MEMBERS:,} members in a gzip file")
            end = min(start + _INFLATE_STEP_BYTES, trailer) if start < trailer else len(packed)
            content.write(inflater.decompress(packed[start:end]))
            start = end - len(inflater.unused_data)
    except zlib.error:
        return content.getvalue(), "the file's gzip data are corrupt"
    return content.getvalue(), "" if inflater.eof else "the file is cut short"
