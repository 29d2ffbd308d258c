"""The cells of a table that may have no header, from delimited text or a workbook's first sheet."""

import re
from collections.abc import Iterator
from pathlib import Path

from .table import split_lines
from .text import LARGEST_TEXT_BYTES, check_size, read_text
from .workbook import is_workbook, sheets

GridRow = tuple[int, list[str]]
"""The line's number and its cells."""


def read_grid(path: Path, largest: int = LARGEST_TEXT_BYTES) -> Iterator[GridRow]:
    """Without empty rows."""
    check_size(path, largest)
    rows = _sheet(path) if is_workbook(path) else _delimited(path, read_text(path, largest))
    return ((line, cells) for line, cells in rows if any(cells))


def _delimited(path: Path, text: str) -> Iterator[GridRow]:
    sample = [line for line in text[:20_000].splitlines() if line.strip()][:60]
    # Commas come last, since with any other delimiter they may be decimal marks.
    for delimiter in (";", "\t", "|", ","):
        counts = sorted(re.sub(r'"[^"]*"', "", line).strip().count(delimiter) for line in sample)
        if counts and counts[len(counts) // 2] >= 3:
            return split_lines(path, text, delimiter)
    return enumerate((line.split() for line in text.splitlines()), 1)


def _sheet(path: Path) -> Iterator[GridRow]:
    return enumerate(next(sheets(path), ("", []))[1], 1)
