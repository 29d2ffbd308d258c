"""A project's cache, which is kept under a limit by forgetting what was used longest ago."""

import os
import shutil
import stat
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .errors import UserError

GIGABYTE = 10**9
USUAL_LIMIT = 10 * GIGABYTE
LIMITS_IN_GIGABYTES = (0.1, 100_000)
RENDERED = "pose"
"""The folder of rendered pictures. They take hours and may be in use, so only the user removes them."""


@dataclass(frozen=True, slots=True)
class Cache:
    root: Path
    limit: int = USUAL_LIMIT

    def size(self) -> int:
        """In bytes, without the rendered pictures."""
        return sum(size for _, size, _ in self._entries())

    def rendered_size(self) -> int:
        return _use_of(self.root / RENDERED)[1]

    def trim(self) -> None:
        """What was used last stays, however large it is."""
        entries = sorted(self._entries())
        excess = sum(size for _, size, _ in entries) - self.limit
        for _, size, path in entries[:-1]:
            if excess > 0:
                _remove(path)
                excess -= size

    def clear(self) -> None:
        for *_, path in self._entries():
            _remove(path)

    def _entries(self) -> list[tuple[float, int, Path]]:
        return [(*_use_of(path), path) for path in self.root.glob("*") if path.name != RENDERED]


def limit_of(gigabytes: float) -> int:
    least, most = LIMITS_IN_GIGABYTES
    if not least <= gigabytes <= most:
        raise UserError(f"The cache's limit is in GB, from {least} to {most:,}, not {gigabytes:g}.")
    return round(gigabytes * GIGABYTE)


def note_use(entry: Path) -> None:
    with suppress(OSError):
        os.utime(entry)


def _use_of(path: Path) -> tuple[float, int]:
    """When it was last used, and its bytes. Other processes may be changing it."""
    latest, size = 0.0, 0
    for one in (path, *path.rglob("*")):
        with suppress(OSError):
            status = one.lstat()
            latest, size = max(latest, status.st_mtime), size + status.st_size * stat.S_ISREG(status.st_mode)
    return latest, size


def _remove(path: Path) -> None:
    with suppress(OSError):  # Windows keeps a file that is open
        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink()
