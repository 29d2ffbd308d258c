"""Pictures whose names end in a frame's number."""

import hashlib
import os
import re
from functools import lru_cache
from pathlib import Path, PureWindowsPath

from .errors import UserError
from .files import fingerprint
from .pictures import PICTURE_SUFFIXES

_NUMBERED = re.compile(r"(.*?)(\d{1,12})(\D*)", re.ASCII | re.DOTALL)


def split_name(name: str) -> tuple[str, int] | None:
    """What stands before the last number, and that number: `case01` and 30 from `frames/case01_000030_mask.png`."""
    match = _NUMBERED.fullmatch(PureWindowsPath(name).stem)
    return (match[1].rstrip("_-. "), int(match[2])) if match else None


def pictures_in(folder: Path) -> list[str]:
    """Their names, without hidden ones or those in folders below."""
    return [name for name in os.listdir(folder) if name.lower().endswith(PICTURE_SUFFIXES) and name[0] != "."]  # noqa: PTH208


def numbered_pictures(folder: Path) -> dict[int, str]:
    """In order of number."""
    return _listing(folder, folder.stat().st_mtime_ns)


def content_of(path: Path) -> str:
    """A file's fingerprint, or a folder's: from its pictures' numbers, and the first, middle and last of them."""
    if not path.is_dir():
        return fingerprint(path)
    pictures = numbered_pictures(path)
    names = list(pictures.values())
    samples = [fingerprint(path / names[place]) for place in (0, len(names) // 2, -1)]
    return hashlib.sha256(repr((list(pictures), samples)).encode()).hexdigest()[:32]


@lru_cache(8)
def _listing(folder: Path, modified: int) -> dict[int, str]:
    pictures: dict[int, str] = {}
    for name in pictures_in(folder):
        if (parts := split_name(name)) and pictures.setdefault(parts[1], name) != name:
            raise UserError(
                f"{folder} has two pictures numbered {parts[1]}: {pictures[parts[1]]} and {name}. "
                "Give each recording a folder of its own."
            )
    if not pictures:
        raise UserError(f"There are no videos or numbered pictures in {folder}.")
    return dict(sorted(pictures.items()))
