"""Single frames, as files or as small pictures."""

from collections.abc import Collection, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from ..errors import UserError
from ..jobs.ahead import Ahead
from ..jobs.progress import SILENT, Progress
from ..labels import Region
from ..pictures import write_png
from .file import VideoFile
from .frame_source import FrameSource
from .picture import Converter, Cropper


def write_frames(reader: FrameSource, numbers: Collection[int], folder: Path, progress: Progress = SILENT) -> None:
    """Each as displayed, to `folder/000123.png`. Pictures go by their own numbers."""
    clock = reader.index.clock
    for number in numbers:
        if clock.numbers is None:
            reader.check_number(number)
        elif number not in clock.numbers:
            raise UserError(f"{reader.name} has no picture numbered {number}.")
    to_bgr = Converter(reader.index, "bgr24")
    with closing(Ahead(reader.frames(map(clock.frame_numbered, numbers)))) as frames:
        for done, (number, frame) in enumerate(frames):
            progress(done / len(numbers), "Writing frames")
            write_png(folder / f"{clock.number_of(number):06}.png", to_bgr(frame))


def small_pictures(
    wanted: Sequence[tuple[VideoFile, Region, int]], size: tuple[int, int], progress: Progress = SILENT
) -> list[np.ndarray]:
    """That region of each of those frames, in RGB."""
    pictures = []
    for (video, region, number), _ in progress.over(wanted):
        with video.open() as reader:
            pictures.append(Cropper(reader.index, region, size)(reader.frame(number)))
    return pictures
