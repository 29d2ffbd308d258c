"""A video's features, cached in blocks, so that only what is needed is computed and a stopped job loses little."""

import hashlib
import io
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch

from ...core.clock import Clock
from ...core.files import write_if_possible
from ...core.jobs.ahead import one_ahead
from ...core.jobs.progress import SILENT, Progress
from ...core.labels import Region
from ...core.video.file import VideoFile
from ..artefact import Tensors
from .encoder import Encoder
from .motion import Motion
from .samples import VideoSamples
from .settings import Preprocessing, Recipe

_BATCH = 4
_VERSION = 2


class Reader:
    """Gives each video as a recipe takes it: pictures for training a whole ResNet, and else features."""

    def __init__(self, recipe: Recipe, preprocessing: Preprocessing, weights: Tensors, device: torch.device) -> None:
        self._preprocessing = preprocessing
        self._encoder = None if recipe.preset == "paper" else Encoder(weights, preprocessing, device)
        self.weights = self._encoder.weights if self._encoder else {}
        """Those that a model must carry to read videos."""

    def samples(self, video: VideoFile, clock: Clock, region: Region) -> VideoSamples:
        if self._encoder:
            return VideoFeatures(video, clock, region, self._encoder)
        return VideoSamples(video, clock, region, self._preprocessing)


class VideoFeatures(VideoSamples):
    """One row for each sampled frame: appearance, then motion."""

    def __init__(self, video: VideoFile, clock: Clock, region: Region, encoder: Encoder) -> None:
        super().__init__(video, clock, region, encoder.preprocessing)
        self._encoder = encoder
        recipe = repr((_VERSION, tuple(region), encoder.preprocessing, encoder.identity))
        self._folder = video.cache / f"features-{hashlib.sha256(recipe.encode()).hexdigest()[:16]}"

    def missing(self, blocks: Sequence[int]) -> list[int]:
        return [block for block in blocks if not self._path(block).is_file()]

    def read(self, blocks: Sequence[int], progress: Progress = SILENT) -> Generator[np.ndarray, None, None]:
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
        with closing(one_ahead(self._with_motion(blocks))) as sampled:
            for block, (pictures, motion, speeds) in zip(blocks, sampled, strict=True):
                batches = (slice(start, start + _BATCH) for start in range(0, len(pictures), _BATCH))
                appearance = [self._encoder(pictures[batch], speeds[batch]) for batch in batches]
                features = np.hstack([np.concatenate(appearance), motion]).astype(np.float16)
                content = io.BytesIO()
                np.save(content, features)
                write_if_possible(self._path(block), content.getvalue())
                yield features

    def _with_motion(self, blocks: list[int]) -> Iterator[tuple[np.ndarray, ...]]:
        motion = Motion()
        for pictures in self.pictures(blocks):
            yield pictures[1:], *map(np.stack, zip(*(motion(*pair) for pair in pairwise(pictures)), strict=True))
