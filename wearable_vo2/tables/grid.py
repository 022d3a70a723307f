"""A CSV file, a workbook or a DataFrame as rows of text cells, before anything is known of their meaning.

Files are not read through pandas, whose import alone takes longer than a whole `predict`.
"""

import csv
import io
import math
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from charset_normalizer import from_bytes

from wearable_vo2.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

Line = tuple[int, list[str]]  # the row's number and its cells
Likeness = Callable[[list[str]], int]  # how much a row looks like the header

MAX_TABLE_BYTES = 200 * 10**6  # decompressed
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1000
HEADER_WITHIN_ROWS = 50

_HEADER_WITHIN_CHARACTERS = 100_000
_RIVAL_SHEET_SHARE = 2 / 3  # of the best sheet's known titles
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SEPARATORS = ",;\t|"
_ZIP_START, _OLD_EXCEL_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_grid(path: Path, likeness: Likeness, sheet: str | None = None) -> list[Line]:
    """The rows from the header down, in the sheet or with the separator that gives the likeliest header."""
    with path.open("rb") as file:
        content = file.read(MAX_TABLE_BYTES + 1)
    _check_size(len(content))
    if content.startswith(_OLD_EXCEL_START):
        raise InputError("it is an old or password-protected Excel file; save it as xlsx or CSV")
    if content.startswith(_ZIP_START):
        return _from_workbook(content, likeness, sheet)
    # Left to judge a sample of the text, the library garbles a UTF-8 title such as VO₂peak.
    if (text := from_bytes(content, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=_ENCODINGS).best()) is None:
        raise InputError("it is neither CSV text nor an xlsx workbook")
    return _from_csv(str(text), likeness)


def frame_grid(frame: "DataFrame") -> list[Line]:
    """The header, and the rows numbered from 1. A named index counts as columns, and NaN or NaT as a blank."""
    if any(frame.index.names):
        frame = frame.reset_index([name for name in frame.index.names if name and name not in frame.columns])
    cells = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    return [(0, list(map(str, frame.columns))), *_lines(list(map(str, row)) for row in cells)]


def _likeliest(sheets: Mapping[str, Iterator[Line]], likeness: Likeness) -> list[Line]:
    tops = {name: top for name, lines in sheets.items() if (top := list(islice(lines, HEADER_WITHIN_ROWS)))}
    if not tops:
        raise InputError("it is empty")
    scores = {name: [likeness(cells) for _, cells in top] for name, top in tops.items()}
    best = max(scores, key=lambda name: max(scores[name]))
    best_score = max(scores[best])
    least = max(_RIVAL_SHEET_SHARE * best_score, 1)
    rivals = [name for name in scores if max(scores[name][:-1], default=0) >= least]  # with a row under the header
    if len(rivals) > 1:
        raise InputError(f"the sheets {', '.join(map(repr, rivals))} each hold tests", "several_sheets", "sheet")
    header_at = scores[best].index(best_score)
    return [*tops[best][header_at:], *sheets[best]]


def _lines(rows: Iterable[list[str]]) -> Iterator[Line]:
    for number, cells in enumerate(rows, 1):
        if "".join(cells).strip():
            if number > MAX_ROWS or len(cells) > MAX_COLUMNS:
                raise InputError(f"it is past the limit of {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns")
            yield number, cells


def _from_csv(text: str, likeness: Likeness) -> list[Line]:
    """The separator is the one that splits out known titles. csv.Sniffer gives up on any line above the header."""

    def best_header(separator: str) -> int:
        top = csv.reader(text[:_HEADER_WITHIN_CHARACTERS].splitlines()[:HEADER_WITHIN_ROWS], delimiter=separator)
        return max(map(likeness, top), default=0)

    separator = max(_SEPARATORS, key=best_header)
    rows = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return _likeliest({"": _lines(rows)}, likeness)
    except csv.Error as error:
        raise InputError(f"it has a stray or unclosed quote, at line {rows.line_num} or above ({error})") from None


def _from_workbook(content: bytes, likeness: Likeness, wanted: str | None) -> list[Line]:
    import openpyxl  # slow to import, and CSV never needs it

    try:
        _check_size(sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist()))
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which are not read
            workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = _chosen(workbook.worksheets, wanted)
            return _likeliest({sheet.title: _lines(_sheet_rows(sheet)) for sheet in sheets}, likeness)
    except InputError:
        raise
    except Exception as error:  # openpyxl raises whatever the damage happens to cause
        raise InputError(f"it is not a readable xlsx workbook ({error})") from None


def _chosen(sheets: list[Any], wanted: str | None) -> list[Any]:
    if wanted is None:
        return [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    if named := [sheet for sheet in sheets if sheet.title.casefold() == wanted.casefold()]:
        return named
    titles = ", ".join(repr(sheet.title) for sheet in sheets)
    raise InputError(f"it has no sheet {wanted!r}, only {titles}", "no_such_sheet", "sheet")


def _sheet_rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the table short
    return ([_shown(cell) for cell in row[:MAX_COLUMNS]] for row in sheet.iter_rows())


def _shown(cell: Any) -> str:
    if isinstance(cell.value, int | float) and "%" in cell.number_format and '%"' not in cell.number_format:
        return f"{cell.value * 100:.12g}%"
    return "" if cell.value is None else str(cell.value)


def _check_size(size_bytes: int) -> None:
    if size_bytes > MAX_TABLE_BYTES:
        raise InputError(f"it is past the limit of {MAX_TABLE_BYTES // 10**6} MB for a table")
