"""A video's features, cached in blocks, so that only what is needed is computed and a stopped job loses little."""

import hashlib
import io
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import numpy as np

from ...core.clock import Clock
from ...core.files import write_if_possible
from ...core.jobs.ahead import one_ahead
from ...core.jobs.progress import SILENT, Progress
from ...core.labels import Region
from ...core.video.file import VideoFile
from ...core.video.picture import Cropper
from ...core.video.reader import VideoReader
from .encoder import Encoder
from .motion import Motion

BLOCK = 64
_BATCH = 4
_VERSION = 1


class VideoFeatures:
    """One row for each sampled frame: appearance, then motion."""

    def __init__(self, video: VideoFile, clock: Clock, region: Region, encoder: Encoder) -> None:
        self.frames = clock.sample(encoder.preprocessing.samples_per_second)
        self._video, self._region, self._encoder = video, region, encoder
        recipe = repr((_VERSION, tuple(region), encoder.preprocessing, encoder.identity))
        self._folder = video.cache / f"features-{hashlib.sha256(recipe.encode()).hexdigest()[:16]}"

    @property
    def all_blocks(self) -> range:
        return range(-(-len(self.frames) // BLOCK))

    def missing(self, blocks: Sequence[int]) -> list[int]:
        return [block for block in blocks if not self._path(block).is_file()]

    def read(self, blocks: Sequence[int], progress: Progress = SILENT) -> Generator[np.ndarray, None, None]:
        """Those blocks, which must be in rising order."""
        missing = self.missing(blocks)
        with closing(self._compute(missing)) as computed:
            to_compute = set(missing)
            for block, _ in progress.over(blocks, (1.0 if block in to_compute else 0.01 for block in blocks)):
                yield next(computed) if block in to_compute else self._load(block)

    def _path(self, block: int) -> Path:
        return self._folder / f"{block:05}.npy"

    def _load(self, block: int) -> np.ndarray:
        try:
            return np.load(self._path(block))
        except (OSError, ValueError, EOFError):
            [features] = self._compute([block])
            return features

    def _compute(self, blocks: list[int]) -> Generator[np.ndarray, None, None]:
        with self._video.open() as reader, closing(one_ahead(self._sampled(reader, blocks))) as sampled:
            for block, (pictures, motion) in zip(blocks, sampled, strict=True):
                appearance = [
                    self._encoder(pictures[start : start + _BATCH]) for start in range(0, len(pictures), _BATCH)
                ]
                features = np.hstack([np.concatenate(appearance), motion]).astype(np.float16)
                content = io.BytesIO()
                np.save(content, features)
                write_if_possible(self._path(block), content.getvalue())
                yield features

    def _sampled(self, reader: VideoReader, blocks: list[int]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        preprocessing = self._encoder.preprocessing
        crop, motion = Cropper(reader.index, self._region, (preprocessing.width, preprocessing.height)), Motion()
        # Each block starts with the sample before it, from which its first motion is measured.
        numbers = [
            self.frames[np.arange(block * BLOCK - 1, min((block + 1) * BLOCK, len(self.frames))).clip(0)].tolist()
            for block in blocks
        ]
        wanted = {number for some in numbers for number in some}
        for block_numbers in numbers:
            pictures = [crop(reader.frame(number, wanted)) for number in block_numbers]
            yield np.stack(pictures[1:]), np.stack([motion(*pair) for pair in pairwise(pictures)])
