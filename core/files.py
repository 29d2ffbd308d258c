"""Finding files, and writing them whole or not at all."""

import hashlib
import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import UserError, cause_of

_FINGERPRINT_PIECES = 16
_FINGERPRINT_PIECE_BYTES = 32 * 1024


def _beside(path: Path) -> Path:
    return path.with_name(f".{uuid.uuid4().hex[:12]}.partial")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise UserError(f"Cannot write {path}: {cause_of(error)}.") from error


@contextmanager
def staged_file(path: Path) -> Iterator[Path]:
    """Gives a place to write to, which then replaces `path`. A reader or a crash never meets a part."""
    temporary = _beside(path)
    with _writing(path):
        try:
            yield temporary
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def staged_folder(path: Path, must_be_empty: bool) -> Iterator[Path]:
    """The same for many files. Where older ones could be taken for part of them, the folder must be empty."""
    if path.is_file() or (must_be_empty and any(one.name[0] != "." for one in path.glob("*"))):
        raise UserError(f"{path} is {'a file' if path.is_file() else 'not empty'}. Name a new or empty folder.")
    temporary = _beside(path / "inside" if path.is_dir() else path)
    with _writing(path):
        try:
            temporary.mkdir()
            yield temporary
            path.mkdir(exist_ok=True)
            for one in list(temporary.iterdir()):
                one.replace(path / one.name)
        finally:
            shutil.rmtree(temporary, ignore_errors=True)


def write_whole(path: Path, content: bytes) -> None:
    with staged_file(path) as temporary, temporary.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def write_if_possible(path: Path, content: bytes) -> None:
    """For the cache, whose loss costs only time."""
    with suppress(UserError):
        write_whole(path, content)


def check_writable(path: Path) -> None:
    """Fail now, not after the long job whose result goes to `path`."""
    if path.is_dir():
        raise UserError(f"Cannot write {path}: it is a folder. Name a file.")
    with _writing(path):
        probe = _beside(path)
        probe.touch()
        probe.unlink()


@contextmanager
def work_folder(work: Path | None) -> Iterator[Path]:
    """That one, or else a temporary one."""
    if work:
        yield work
    else:
        with tempfile.TemporaryDirectory(prefix="endolab-") as temporary:
            yield Path(temporary)


def fingerprint(path: Path) -> str:
    """Identifies a file's content by its size and evenly spaced pieces, so that hours of video cost milliseconds."""
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    last = max(size - _FINGERPRINT_PIECE_BYTES, 0)
    with path.open("rb") as file:
        for piece in range(_FINGERPRINT_PIECES):
            file.seek(last * piece // (_FINGERPRINT_PIECES - 1))
            digest.update(file.read(_FINGERPRINT_PIECE_BYTES))
    return digest.hexdigest()[:32]


def relative_path(path: Path, folder: Path) -> str:
    """With forward slashes. Across Windows drives there is no such path, and the whole one is given."""
    path, folder = path.parent.resolve() / path.name, folder.resolve()
    return Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()


def natural_order(name: str) -> list[int | str]:
    """A sort key that puts G2 before G10."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d{1,18})", name.casefold()))]


def folders_in(folder: Path) -> list[Path]:
    """It and all below it, without hidden ones."""
    found = []
    for parent, children, _ in os.walk(folder):
        children[:] = sorted((name for name in children if not name.startswith(".")), key=natural_order)
        found.append(Path(parent))
    return found


def files_in(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """Files of those kinds at any depth, without hidden ones such as the `._` twins that macOS writes."""
    found = (
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in suffixes
        and path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
    return sorted(found, key=lambda path: natural_order(str(path)))
