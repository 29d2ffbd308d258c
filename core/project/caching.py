"""The jobs that fill, measure and empty a project's cache."""

from pathlib import Path

from ..cache import GIGABYTE
from ..jobs.progress import SILENT, Progress
from ..video.file import VideoFile
from . import Project


def make_previews(folder: Path, video: VideoFile, progress: Progress = SILENT) -> None:
    from ..video.previews import build_previews

    with Project(folder) as project:
        cache = project.cache
    cache.trim()  # this job is killed when the user moves on, and never reaches its end
    build_previews(video, progress)
    cache.trim()


def tend_cache(folder: Path, trim: bool = False, clear: bool = False, progress: Progress = SILENT) -> dict[str, float]:
    """Returns its sizes afterwards."""
    with Project(folder) as project:
        cache = project.cache
    if clear:
        cache.clear()
    elif trim:
        cache.trim()
    sizes = {"size_gb": cache.size(), "limit_gb": cache.limit, "rendered_pictures_gb": cache.rendered_size()}
    return {name: size / GIGABYTE for name, size in sizes.items()}
