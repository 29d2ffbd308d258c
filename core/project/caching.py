"""The job that measures and empties a project's cache."""

from pathlib import Path

from ..cache import GIGABYTE
from ..jobs.progress import SILENT, Progress
from . import Project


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
