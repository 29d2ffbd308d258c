"""The job that adds videos to a project."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import UserError, message_for
from ..files import files_in
from ..jobs.progress import SILENT, Progress
from ..labels import Recording
from ..video.file import VIDEO_SUFFIXES, VideoFile
from ..video.region import find_region
from . import Project


@dataclass(slots=True)
class Added:
    recordings: list[Recording] = field(default_factory=list)
    """One for each readable file, whether it is new to the project or not."""
    already_there: int = 0
    notes: list[str] = field(default_factory=list)
    refused: dict[Path, str] = field(default_factory=dict)


def video_paths(paths: Sequence[Path]) -> list[Path]:
    """The files as named, and every video in the folders."""
    found: list[Path] = []
    for path in paths:
        inside = files_in(path, VIDEO_SUFFIXES) if path.is_dir() else [path]
        if not inside:
            raise UserError(f"There are no videos in {path}.")
        found += inside
    return list(dict.fromkeys(found))


def add_videos(folder: Path, paths: Sequence[Path], progress: Progress = SILENT) -> Added:
    """One undoable step. A file that cannot be read is reported and does not stop the others."""
    added, inspected = Added(), []
    with Project(folder) as project:
        recordings = project.recordings
        for path, step in progress.over(video_paths(paths)):
            try:
                video = VideoFile.at(path, recordings.cache_root)
                with video.open(step.named(f"Reading {path.name}")) as reader:
                    index, known = reader.index, recordings.at_path(video)
                    region = known.region if known else find_region(reader)
                    inspected.append((video, index.clock, (index.width, index.height), region, index.damage))
            except (UserError, OSError) as error:
                added.refused[path] = message_for(error) or str(error)
        with project.store.edit("Add videos"):
            for video, clock, size, region, damage in inspected:
                if recording := recordings.at_path(video):
                    recordings.relocate(recording, video.path)
                    added.already_there += 1
                else:
                    twins = recordings.with_content(video.fingerprint)
                    recording = recordings.add(video, clock, size, region, damage)
                    added.notes += [f"“{recording.name}” has the same content as “{twin}”." for twin in twins[:1]]
                    added.notes += [f"{recording.name}: {damage}"] if damage else []
                added.recordings.append(recording)
    return added
