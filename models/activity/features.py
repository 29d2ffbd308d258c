"""A video's features, cached in blocks, so that only what is needed is computed and a stopped job loses little."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch

from ...core.arrays import opened_arrays, save_arrays
from ...core.cache import note_use
from ...core.clock import Clock
from ...core.errors import UserError
from ...core.jobs.ahead import side_by_side
from ...core.jobs.progress import SILENT, Progress
from ...core.labels import Region
from ...core.video.file import VideoFile
from ..artefact import Tensors
from ..devices import has_fast_half_precision, on_this_thread_alone
from .encoder import Encoder
from .motion import Motion
from .samples import VideoSamples
from .settings import Preprocessing, Recipe

_BLOCKS_BETWEEN_SEEKS = 12
_VERSION = 2


class Reader:
    """Gives each video as a recipe takes it: pictures for training a whole ResNet, and else features."""

    def __init__(
        self,
        recipe: Recipe,
        preprocessing: Preprocessing,
        weights: Tensors,
        device: torch.device,
        float32: bool = False,
    ) -> None:
        self._preprocessing, is_half = preprocessing, has_fast_half_precision(device) and not float32
        self._encoder = None if recipe.preset == "paper" else Encoder(weights, preprocessing, device, is_half)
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
        self._folder = video.cache_for("features", _VERSION, tuple(region), encoder.preprocessing, encoder.identity)

    def missing(self, blocks: Sequence[int]) -> list[int]:
        return [block for block in blocks if not self._path(block).is_file()]

    def read(self, blocks: Sequence[int], progress: Progress = SILENT) -> Generator[np.ndarray, None, None]:
        note_use(self._folder)
        missing = self.missing(blocks)
        with closing(self._compute(missing)) as computed:
            to_compute = set(missing)
            for block, _ in progress.over(blocks, (1.0 if block in to_compute else 0.01 for block in blocks)):
                features = next(computed) if block in to_compute else self._load(block)
                if missing and block == missing[-1]:
                    self._video.trim_cache()
                yield features

    def _path(self, block: int) -> Path:
        return self._folder / f"{block:05}.npz"  # which, unlike .npy, has a checksum

    def _load(self, block: int) -> np.ndarray:
        try:
            with opened_arrays(self._path(block), "") as stored:
                return stored["features"]
        except UserError:
            [features] = self._compute([block])
            return features

    def _compute(self, blocks: list[int]) -> Generator[np.ndarray, None, None]:
        return side_by_side(self._features, blocks, _BLOCKS_BETWEEN_SEEKS)

    def _features(self, blocks: Sequence[int]) -> Iterator[np.ndarray]:
        motion = Motion()
        for block, pictures in zip(blocks, self.pictures(blocks), strict=True):
            flows, speeds = map(np.stack, zip(*(motion(*pair) for pair in pairwise(pictures)), strict=True))
            with on_this_thread_alone():
                features = np.hstack([self._encoder(pictures[1:], speeds), flows]).astype(np.float16)
            with suppress(UserError):
                save_arrays(self._path(block), {"features": features})
            yield features
