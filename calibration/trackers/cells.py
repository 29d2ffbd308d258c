"""Numbers and statuses in a log's cells."""

import math
import re
from pathlib import Path

from ...core.errors import UserError
from ...core.formats.numbers import plain_number
from ...core.labels import name_key

_NO_VALUE = ("", "nan", "na", "n/a", "#n/a", "null", "none", "missing", "-")
_GOOD = ("ok", "enabled", "valid", "tracked", "visible", "true", "1", "1.0")


def is_number(cell: str) -> bool:
    return bool(re.search(r"\d", cell)) and plain_number(cell) is not None


def is_good(status: str) -> bool:
    return status == "OK" or name_key(status) in _GOOD


def numbers_in(path: Path, line: int, cells: list[str]) -> list[float]:
    """Not a number, for a cell that says that it has no value."""
    try:
        return list(map(float, cells))
    except ValueError:
        numbers = [math.nan if cell.lower() in _NO_VALUE else plain_number(cell) for cell in cells]
    if None in numbers:
        raise UserError(f"{path}, line {line}: “{cells[numbers.index(None)]}” is not a number.")
    return [number for number in numbers if number is not None]
