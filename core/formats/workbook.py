"""Excel workbooks, as the text that their cells show."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..clock import format_time
from ..errors import UserError
from ..files import write_whole
from .table import SHEET_BREAK, as_text
from .text import LARGEST_TEXT_BYTES

_WIDEST = 1000
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


def sheets(path: Path) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Each visible one's title and rows."""
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_TEXT_BYTES:
                raise UserError(
                    f"{path} unpacks to over {LARGEST_TEXT_BYTES // 10**6} MB, the most that EndoLab reads."
                )
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # which some programs state wrongly
                if sheet.sheet_state == "visible":
                    yield sheet.title, iter([[_shown(cell) for cell in row[:_WIDEST]] for row in sheet.iter_rows()])
    except (UserError, MemoryError, PermissionError, FileNotFoundError):
        raise
    except Exception:  # openpyxl passes on whatever the archive, the XML parser or a missing part raises
        raise UserError(f"{path} is damaged, or is not an Excel workbook.") from None


def sheets_as_text(path: Path) -> str:
    """As CSV, in which each line is a row. With several sheets, each follows a line with its title."""
    texts = {}
    for title, rows in sheets(path):
        content = io.StringIO()
        csv.writer(content, lineterminator="\n").writerows([as_text(cell) for cell in row] for row in rows)
        texts[title] = content.getvalue()
    filled = {title: text for title, text in texts.items() if text.strip(',\n"')}
    return "".join(f"{SHEET_BREAK}{title}\n{text}" if len(filled) > 1 else text for title, text in filled.items())


def write_workbook(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("labels")
    book.properties.creator, sheet.freeze_panes = "EndoLab", "A2"

    def cell_of(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub(" ", value))
        cell.data_type, cell.quotePrefix = "s", as_text(value) != value  # text, also once somebody edits it
        return cell

    for row in (header, *rows):
        sheet.append([cell_of(value) for value in row])
    book.save(content)
    write_whole(path, content.getvalue())


def _shown(cell: Any) -> str:
    """Typing 2:03 gives a cell of two hours that shows 2:03, and what it shows is what was meant."""
    value = cell.value
    if isinstance(value, datetime.datetime) and value.year <= 1900:
        value = value - datetime.datetime(1899, 12, 31)
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    if isinstance(value, datetime.timedelta):
        seconds = value.total_seconds()
        shows_seconds = "s" in cell.number_format.lower() or seconds % 60
        return format_time(seconds, 3).removesuffix(".000") if shows_seconds else format_time(seconds / 60)
    return "" if value is None else str(value).strip()
