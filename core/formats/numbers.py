"""Numbers in table cells, in the ways that spreadsheets and people write them."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable

from ..clock import parse_time
from .table import TableRow

_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ’])\d{3}(\1\d{3})*", re.ASCII)
_WHOLE = re.compile(r"\+?(\d{1,12})(?:[.,]0*)?", re.ASCII)
_ZERO_DECIMALS = re.compile(r"\d+[.,]0+")
_THOUSANDS_MARK = re.compile(r"(?<=\d)(?:[' ’](?=\d{3})|,(?=\d{3}.*\.)|\.(?=\d{3}.*,))")

FrameReader = Callable[[TableRow, str], int | None]


def frame_reader(rows: Iterable[TableRow], columns: Iterable[str]) -> FrameReader:
    """`1.000` is frame 1 where every cell has decimals, and otherwise frame 1000."""
    columns = list(columns)
    has_decimals = all(_ZERO_DECIMALS.fullmatch(cell) for row in rows for cell in map(row.figure, columns) if cell)

    def read(row: TableRow, column: str) -> int | None:
        cell = _THOUSANDS_MARK.sub("", row.figure(column))
        if not cell:
            return None
        if not has_decimals and _GROUPED.fullmatch(cell):
            cell = re.sub(r"\D", "", cell)
        if whole := _WHOLE.fullmatch(cell):
            return int(whole[1])
        raise row.error(f"“{row.text(column)}” is not a frame number. Frames are whole numbers from 0.")

    return read


def seconds_in(row: TableRow, column: str) -> float | None:
    cell = _THOUSANDS_MARK.sub("", row.figure(column)).removeprefix("+")
    if not cell:
        return None
    seconds = parse_time(cell)
    if seconds is None and re.fullmatch(r"[\d.,]+[eE][-+]?0?\d", cell):
        return number_in(row, column)
    if seconds is None:
        raise row.error(f"“{row.text(column)}” is not a time. Write seconds, or a time such as 2:03 or 1:02:03.5.")
    return seconds


def plain_number(cell: str) -> float | None:
    """With a decimal point or comma, and any marks for thousands that cannot be mistaken for one."""
    try:
        return float(
            _THOUSANDS_MARK.sub("", unicodedata.normalize("NFKC", cell).removeprefix("'"))
            .replace(",", ".")
            .replace("−", "-")
        )
    except ValueError:
        return None


def number_in(row: TableRow, column: str) -> float:
    number = plain_number(row.figure(column))
    if number is None or not math.isfinite(number):
        raise row.error(f"“{row.text(column)}” in {column} is not a number.")
    return number
