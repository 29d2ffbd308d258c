"""Text files as people save them."""

import io
from pathlib import Path

import chardet

from ..errors import UserError

LARGEST_TEXT_BYTES = 200_000_000
_LIKELY_ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp1252",
    "cp1251",
    "gb18030",
    "mac_roman",
)


def check_size(path: Path, largest: int) -> None:
    if path.stat().st_size > largest:
        raise UserError(f"{path} is larger than {largest // 10**6} MB, the most that EndoLab reads of such a file.")


def read_text(path: Path, largest: int = LARGEST_TEXT_BYTES) -> str:
    check_size(path, largest)
    content = path.read_bytes()
    encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_LIKELY_ENCODINGS)["encoding"]
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding or "utf-8").read()
    except UnicodeDecodeError:
        raise UserError(f"{path} is not a text file. Save it as CSV, in UTF-8.") from None
