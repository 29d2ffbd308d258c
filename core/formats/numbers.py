"""Numbers in table cells, in the ways that spreadsheets and people write them."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal
from pathlib import Path
from xml.etree.ElementTree import Element

from ..clock import parse_time
from ..errors import UserError
from .table import TableRow

_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ’])\d{3}(\1\d{3})*", re.ASCII)
_WHOLE = re.compile(r"\+?(\d{1,12})(?:[.,]0*)?", re.ASCII)
_POWER = re.compile(r"\d(?:[.,]|(?=[eE]))(\d*)[eE]\+?(0?\d)", re.ASCII)
_ZERO_DECIMALS = re.compile(r"\d+[.,]0+")
_THOUSANDS_MARK = re.compile(r"(?<=\d)(?:[' ’](?=\d{3})|,(?=\d{3}.*\.)|\.(?=\d{3}.*,))")
_DAY_FRACTION = re.compile(r"0[.,][0-4]\d*|\d[.,]\d+[eE]-0?[2-9]")
_DAY = 86400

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
        # With an exponent, a spreadsheet may have dropped digits.
        if (power := _POWER.fullmatch(cell)) and len(power[1]) >= int(power[2]) and number_in(row, column).is_integer():
            return int(number_in(row, column))
        raise row.error(f"“{row.text(column)}” is not a frame number. Frames are whole numbers from 0.")

    return read


class TimeReader:
    """Spreadsheets keep times as fractions of a day, which show if the cells lose their format."""

    def __init__(self, rows: Iterable[TableRow], columns: Iterable[str]) -> None:
        columns = list(columns)
        cells = [cell for row in rows for cell in map(row.figure, columns) if cell.strip("0.,")]
        self._unit = _DAY if cells and all(map(_DAY_FRACTION.fullmatch, cells)) and max(map(len, cells)) > 7 else 1

    def __call__(self, row: TableRow, column: str, unit: float = 1) -> float | None:
        """`unit` is the seconds that a plain number counts."""
        cell = _THOUSANDS_MARK.sub("", row.figure(column)).removeprefix("+")
        if not cell:
            return None
        if unit < 1 and _GROUPED.fullmatch(cell):
            cell = re.sub(r"\D", "", cell)
        seconds = parse_time(_as_typed(cell) if ":" in cell else cell)
        if seconds is None and re.fullmatch(r"[\d.,]+[eE][-+]?0?\d", cell):
            seconds = number_in(row, column)
        if seconds is None:
            raise row.error(f"“{row.text(column)}” is not a time. Write seconds, or a time such as 2:03 or 1:02:03.5.")
        return seconds if ":" in cell else seconds * unit * self._unit


def _as_typed(time: str) -> str:
    """In a spreadsheet, 25:10 becomes 25:10:00, and with a 12-hour clock 0:02:03 becomes 12:02:03 AM."""
    time = re.sub(r"^(2[4-9]|[3-9]\d|\d{3})(:\d\d):00$", r"\1\2", time)
    time = re.sub(r"^1(899|900)-\d\d-\d\d[ T]", "", time)
    return re.sub(r"(?i) ?AM$", "", re.sub(r"(?i)^12(?=:.*AM$)", "0", time))


def as_seconds(seconds: float) -> Decimal:
    """For a cell."""
    return Decimal(f"{seconds:.3f}")


def attribute_in(path: Path, element: Element, name: str, default: float | None = None) -> float:
    number = plain_number(element.attrib[name]) if element.get(name) else default
    if number is None or not 0 <= number < 1e12:
        raise UserError(f"{path}: a {element.tag} has no usable {name}.")
    return number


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
