"""Guards the files that users name as outputs."""

from pathlib import Path

from .errors import UserError
from .files import check_writable
from .project import is_project
from .video.file import VIDEO_SUFFIXES


def check_output(path: Path) -> None:
    """Arguments in the wrong order must not cost a video or a project."""
    if path.is_file() and (path.suffix.lower() in VIDEO_SUFFIXES or is_project(path)):
        raise UserError(f"Will not write over {path}, which is a video or a project. Name another file.")
    check_writable(path)
