"""The job that adds videos to a project."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import UserError, message_for
from ..files import files_in, folders_in, natural_order
from ..formats.mask_pictures import holds_masks
from ..jobs.progress import SILENT, Progress
from ..labels import Recording
from ..numbered_pictures import pictures_in, split_name
from ..video.file import VIDEO_SUFFIXES, VideoFile
from ..video.joined import JoinedReader
from ..video.region import find_region
from . import Project

_HIGHEST_RATE = 1000


@dataclass(slots=True)
class Added:
    recordings: list[Recording] = field(default_factory=list)
    """One for each readable file, whether it is new to the project or not."""
    already_there: int = 0
    notes: list[str] = field(default_factory=list)
    refused: dict[Path, str] = field(default_factory=dict)


def video_paths(paths: Sequence[Path]) -> list[Path]:
    """The files as named, and every video in the folders. Where there is none, every folder of numbered pictures."""
    found: list[Path] = []
    for path in paths:
        inside = (files_in(path, VIDEO_SUFFIXES) or picture_folders(path)) if path.is_dir() else [path]
        if not inside:
            raise UserError(f"There are no videos or numbered pictures in {path}.")
        found += inside
    return list(dict.fromkeys(found))


def picture_folders(folder: Path) -> list[Path]:
    """Without those of masks, unless there is nothing else and it is the folder itself."""
    numbered = [one for one in folders_in(folder) if any(map(split_name, pictures_in(one)))]
    return [one for one in numbered if not holds_masks(one)] or [one for one in numbered if one == folder]


def add_videos(
    folder: Path, paths: Sequence[Path], progress: Progress = SILENT, join: bool = False, rate: float = 1.0
) -> Added:
    """One undoable step. A file that cannot be read is reported and does not stop the others.

    With `join` they are parts of one recording, in that order. `rate` is for pictures: their numbers in a second.
    """
    added, inspected, found = Added(), [], video_paths(paths)
    if not 0 < rate <= _HIGHEST_RATE:
        raise UserError(f"The rate of pictures must be above 0, and at most {_HIGHEST_RATE} numbers a second.")
    if join and found == sorted(found, key=str):  # as a shell lists them, with part 10 before part 2
        found.sort(key=lambda path: natural_order(str(path)))
    if join and any(map(Path.is_dir, found)):
        raise UserError("Only video files can be joined. Put the pictures of one recording in one folder.")
    with Project(folder) as project:
        recordings, cache = project.recordings, project.cache
        for group, step in progress.over([found] if join else [[path] for path in found]):
            try:
                parts = [VideoFile.at(path, cache.root, rate if path.is_dir() else 1) for path in group]
                video = VideoFile.joined(parts)
                with video.open(step.named(f"Reading {video.path.name}")) as reader:
                    index, known = reader.index, recordings.at_path(video)
                    clocks = [one.clock for one in (reader.indexes if isinstance(reader, JoinedReader) else [index])]
                    region = known.region if known else find_region(reader)
                    inspected.append((video, clocks, (index.width, index.height), region, index.damage))
            except (UserError, OSError) as error:
                added.refused[group[0]] = message_for(error) or str(error)
        with project.store.edit("Add videos"):
            for video, clocks, size, region, damage in inspected:
                if recording := recordings.at_path(video):
                    recordings.relocate(recording, video)
                    added.already_there += 1
                else:
                    twins = recordings.with_content((video.parts or [video])[0].fingerprint)
                    recording = recordings.add(video, clocks, size, region, damage)
                    added.notes += [f"“{recording.name}” has the same content as “{twin}”." for twin in twins[:1]]
                    added.notes += [f"{recording.name}: {damage}"] if damage else []
                    if video.parts:
                        added.notes.append(f"Joined in this order: {', '.join(one.path.name for one in video.parts)}.")
                    if video.path.is_dir():
                        added.notes.append(
                            f"{recording.name}: {recording.frames} pictures, at {rate:g} of their numbers a second."
                        )
                added.recordings.append(recording)
        cache.trim()
    return added


def names_after_adding(
    folder: Path, videos: Sequence[Path], progress: Progress = SILENT
) -> tuple[list[str], list[str]]:
    """Each is a file, which is added, or a name in the project. Also gives why any was refused."""
    files = [video for video in videos if video.exists()]
    added = add_videos(folder, files, progress) if files else Added()
    names = [recording.name for recording in added.recordings] + [str(video) for video in videos if video not in files]
    return names, list(added.refused.values())
