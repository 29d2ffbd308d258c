"""Delimited tables: read as people keep them, and written so that spreadsheets leave text alone."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from ..errors import UserError
from ..files import write_whole

SHEET_BREAK = "\x1c"
"""In a workbook's text, it comes before each sheet's title."""
HEAD_CHARACTERS = 1_000_000
"""Enough to tell a format by, so that a long file is read through only by its own reader."""
_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 50
_INVISIBLE = "\ufeff\u200b\0"
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_COMMENT = re.compile(r"#(?!N/A\b|[A-Z/0]+[!?])")
"""A spreadsheet's error, such as #REF!, is a row that has lost its value."""
_NOTHING = ("", "na", "n/a", "nan", "null", "none", "-", "–", "#n/a")


@dataclass(frozen=True, slots=True)
class TableRow:
    path: Path
    line: int
    cells: dict[str, str]

    def text(self, column: str) -> str:
        cell = self.cells.get(column, "")
        return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell

    def figure(self, column: str) -> str:
        """The cell of a numeric column, or nothing where it says that there is no value."""
        if not self.cells.get(column):
            return ""
        cell = unicodedata.normalize("NFKC", self.text(column)).removeprefix("'").replace("−", "-")
        return "" if cell.lower() in _NOTHING else cell

    def error(self, fault: str) -> UserError:
        return UserError(f"{self.path}, line {self.line}: {fault}")


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def read_table(
    path: Path, text: str, headings: Mapping[str, Sequence[str]], is_enough: Callable[[set[str]], bool]
) -> list[TableRow] | None:
    """The rows under the first line that names enough columns, or None. `headings` has spellings, best first."""
    found = find_header(path, text, headings, is_enough)
    return list(_rows(path, *found)) if found else None


def read_tables(
    path: Path, text: str, headings: Mapping[str, Sequence[str]], is_enough: Callable[[set[str]], bool]
) -> dict[str, list[TableRow]]:
    """The same for each sheet that has such a table, by title."""
    sheets = (
        [sheet.partition("\n")[::2] for sheet in text.split(SHEET_BREAK)[1:]]
        if text[:1] == SHEET_BREAK
        else [("", text)]
    )
    tables = {title: read_table(path / title, own, headings, is_enough) for title, own in sheets}
    return {title: rows for title, rows in tables.items() if rows is not None}


def find_header(
    path: Path, text: str, headings: Mapping[str, Sequence[str]], is_enough: Callable[[set[str]], bool]
) -> tuple[Iterator[tuple[int, list[str]]], list[str], dict[str, int]] | None:
    """The lines after it, its cells, and the place of each column."""
    for delimiter in _DELIMITERS:
        with suppress(UserError):  # quotes that make no sense with this delimiter
            head = islice(split_lines(path, text[:HEAD_CHARACTERS], delimiter), _LINES_ABOVE_HEADER)
            for count, (_, header) in enumerate(head, 1):
                if is_enough(set(places := _places(header, headings))):
                    return islice(split_lines(path, text, delimiter), count, None), header, places
    return None


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = ",") -> None:
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter, lineterminator="\r\n" if delimiter == "," else "\n").writerows(
        [as_text(cell) if isinstance(cell, str) else cell for cell in row]
        for row in chain([header] * bool(header), rows)
    )
    write_whole(path, content.getvalue().encode())


def as_text(cell: str) -> str:
    """An apostrophe in front keeps a spreadsheet from running it. Reading takes it off again."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _places(header: list[str], headings: Mapping[str, Sequence[str]]) -> dict[str, int]:
    keys = [heading_key(cell) for cell in header]
    found = {column: [keys.index(key) for key in spellings if key in keys] for column, spellings in headings.items()}
    return {column: places[0] for column, places in found.items() if places}


def _rows(
    path: Path, lines: Iterator[tuple[int, list[str]]], header: list[str], places: dict[str, int]
) -> Iterator[TableRow]:
    width = max(place for place, heading in enumerate(header) if heading) + 1
    for line, cells in lines:
        is_comment = cells and _COMMENT.match(cells[0]) and not any(cells[width - 1 :])
        if not any(cells) or cells == header or is_comment:
            continue
        row = TableRow(path, line, {column: cells[place] for column, place in places.items() if place < len(cells)})
        if any(cells[len(header) :]):
            raise row.error(
                "it has more cells than the header. Put quotes around text and numbers that contain the separator."
            )
        yield row


def plain_lines(text: str) -> list[tuple[int, str]]:
    """Numbered and trimmed, without empty ones and comments."""
    lines = ((number, line.strip("\x1a\ufeff").strip()) for number, line in enumerate(text.splitlines(), 1))
    return [(number, line) for number, line in lines if line and not _COMMENT.match(line)]


def split_lines(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells."""
    # StringIO would hold four bytes for each character of a long log.
    lines = io.TextIOWrapper(io.BytesIO(text.rstrip("\x1a").encode()), "utf-8")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    trimmed = _without_invisibles if any(mark in text for mark in _INVISIBLE) else str.strip
    line = 1
    try:
        for cells in reader:
            yield line, list(map(trimmed, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{path}, line {line}: check its quotation marks ({error}).") from None


def _without_invisibles(cell: str) -> str:
    return cell.strip().strip(_INVISIBLE)
