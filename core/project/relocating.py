"""The job that finds moved videos again, by their content, so they may have been renamed too."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..errors import UserError
from ..files import files_in, folders_in
from ..jobs.progress import SILENT, Progress
from ..numbered_pictures import content_of
from ..video.file import VIDEO_SUFFIXES
from ..words import counted, listed
from . import Project


@dataclass(frozen=True, slots=True)
class Located:
    found: list[str]
    missing: list[str]

    def summary(self) -> str:
        if not self.found and not self.missing:
            return "No video is missing."
        still = f" Still missing: {listed(self.missing)}." if self.missing else ""
        return f"Found {counted(len(self.found), 'video')} again.{still}"


def locate_videos(folder: Path, place: Path, progress: Progress = SILENT) -> Located:
    """`place` is a file, or a folder that is searched to any depth."""
    with Project(folder) as project:
        sources, progress = project.recordings.sources, progress.named("Looking for videos")
        lost = [source for source, _ in progress.part(0, 0.2).over(sources.all()) if not sources.find(source)]
        candidates = files_in(place, VIDEO_SUFFIXES) if place.is_dir() else [place.resolve(strict=True)]
        candidates += folders_in(place) if place.is_dir() and any(one["kind"] == "pictures" for one in lost) else []
        contents: dict[str, Path] = {}
        for path, _ in progress.part(0.2, 1).over(candidates if lost else []):
            with suppress(UserError, OSError):
                contents.setdefault(content_of(path), path)
        with project.store.edit("Locate videos"):
            for source in (one for one in lost if one["fingerprint"] in contents):
                sources.move(source, contents[source["fingerprint"]])
        missing = {source["recording"] for source in lost if source["fingerprint"] not in contents}
        affected = [one for one in project.recordings.all() if one.id in {source["recording"] for source in lost}]
        return Located(*([one.name for one in affected if (one.id in missing) == still] for still in (False, True)))
