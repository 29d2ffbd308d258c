"""The board's sightings in a video or a folder of pictures."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ...core.errors import UserError
from ...core.files import files_in
from ...core.jobs.progress import SILENT, Progress
from ...core.pictures import PICTURE_SUFFIXES, read_picture
from ...core.video.picture import Converter
from ...core.video.reader import VideoReader
from .board import EXAMPLES, Board, Sighting

_FRAMES_OF_A_VIDEO = 50
_FEWEST_SIGHTINGS = 3


@dataclass(frozen=True, slots=True)
class Shot:
    name: str
    time: float | None
    size: tuple[int, int]
    sighting: Sighting | None


def look_for(board: Board, path: Path, progress: Progress = SILENT) -> list[Shot]:
    """In order. In a folder, pictures of an odd size, such as the printed pattern, are not part of the recording."""
    pictures = _in_folder(path, progress) if path.is_dir() else _in_video(path, progress)
    shots = [Shot(name, time, grey.shape[::-1], board.find(grey)) for name, time, grey in pictures]
    usual = Counter(shot.size for shot in shots).most_common(1)
    shots = [shot for shot in shots if shot.size == usual[0][0]]
    if (seen := sum(shot.sighting is not None for shot in shots)) < _FEWEST_SIGHTINGS:
        raise UserError(
            f"The board was found in {seen} of {len(shots)} pictures of {path}, "
            f"and is needed in {_FEWEST_SIGHTINGS}. Check its description: {EXAMPLES}."
        )
    return shots


def _in_folder(folder: Path, progress: Progress) -> Iterator[tuple[str, float | None, np.ndarray]]:
    for path, _ in progress.over(files_in(folder, PICTURE_SUFFIXES)):
        yield path.name, None, read_picture(path, cv2.IMREAD_GRAYSCALE)


def _in_video(path: Path, progress: Progress) -> Iterator[tuple[str, float | None, np.ndarray]]:
    with VideoReader(path) as reader:
        to_grey, numbers = (
            Converter(reader.index, "gray"),
            np.linspace(0, reader.index.frames - 1, _FRAMES_OF_A_VIDEO).astype(int),
        )
        for done, (number, frame) in enumerate(reader.frames(numbers)):
            progress(done / len(numbers))
            yield f"frame {number}", reader.index.clock.time_of(number), to_grey(frame)
