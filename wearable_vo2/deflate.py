"""`zlib` and `gzip` from Intel's ISA-L, which inflates twice as fast. It has no build for Windows on ARM."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

if not TYPE_CHECKING and find_spec("isal"):
    from isal import igzip as gzip
    from isal import isal_zlib as zlib
else:
    import gzip
    import zlib

__all__ = ["GZIP_MAGIC", "gzip", "zlib"]

GZIP_MAGIC = b"\x1f\x8b"
