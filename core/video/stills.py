"""Writes frames as picture files."""

from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from ..jobs.ahead import one_ahead
from ..jobs.progress import SILENT, Progress
from ..pictures import write_png
from .picture import Converter
from .reader import VideoReader


def write_frames(reader: VideoReader, numbers: Collection[int], folder: Path, progress: Progress = SILENT) -> None:
    """Each as displayed, to `folder/000123.png`."""
    for number in numbers:
        reader.check_number(number)
    to_bgr = Converter(reader.index, "bgr24")
    with closing(one_ahead(reader.frames(numbers))) as frames:
        for done, (number, frame) in enumerate(frames):
            progress(done / len(numbers), "Writing frames")
            write_png(folder / f"{number:06}.png", to_bgr(frame))
