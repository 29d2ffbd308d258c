"""The frames of a video that a model looks at, in blocks."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

import numpy as np

from ...core.clock import Clock
from ...core.jobs.ahead import side_by_side
from ...core.jobs.progress import SILENT, Progress
from ...core.labels import Region
from ...core.video.file import VideoFile
from ...core.video.picture import Cropper
from .settings import Preprocessing

BLOCK = 64
_BLOCKS_BETWEEN_SEEKS = 3


class VideoSamples:
    """One RGB picture of the endoscope's region for each sampled frame."""

    def __init__(self, video: VideoFile, clock: Clock, region: Region, preprocessing: Preprocessing) -> None:
        self.frames = clock.sample(preprocessing.samples_per_second)
        self._video, self._region, self._size = video, region, (preprocessing.width, preprocessing.height)

    @property
    def all_blocks(self) -> range:
        return range(-(-len(self.frames) // BLOCK))

    def missing(self, blocks: Sequence[int]) -> list[int]:
        """Those that need the video to be decoded."""
        return list(blocks)

    def read(self, blocks: Sequence[int], progress: Progress = SILENT) -> Generator[np.ndarray, None, None]:
        """Those blocks, which must be in rising order."""
        with closing(side_by_side(self.pictures, blocks, _BLOCKS_BETWEEN_SEEKS)) as decoded:
            for _, pictures in zip(progress.over(blocks), decoded, strict=True):
                yield pictures[1:]

    def pictures(self, blocks: Sequence[int]) -> Iterator[np.ndarray]:
        """Each block starts with the sample before it, from which its first motion is measured."""
        numbers = [
            self.frames[np.arange(block * BLOCK - 1, min((block + 1) * BLOCK, len(self.frames))).clip(0)].tolist()
            for block in blocks
        ]
        wanted = {number for some in numbers for number in some}
        with self._video.open() as reader:
            crop = Cropper(reader.index, self._region, self._size)
            for block_numbers in numbers:
                yield np.stack([crop(reader.frame(number, wanted)) for number in block_numbers])
