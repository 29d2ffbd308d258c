"""A trained model, loaded and ready for videos."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from ...core.clock import Clock
from ...core.jobs.progress import SILENT, Progress
from ...core.labels import Region
from ...core.predictions import Prediction
from ...core.video.file import VideoFile
from ..artefact import load_artefact, under
from ..devices import device_named
from .encoder import Encoder
from .features import VideoFeatures
from .methods import method_named
from .model import Classifier
from .sequences import pooled
from .settings import Preprocessing


class Predictor:
    def __init__(self, path: Path, device: str = "auto") -> None:
        self.card, tensors = load_artefact(path)
        place = device_named(device)
        self._stride: int = self.card.settings["stride"]
        self._encoder = Encoder(
            under("encoder", tensors), Preprocessing.from_card(self.card.settings["preprocessing"]), place
        )
        self._classifier = Classifier.from_tensors(under("classifier", tensors), method_named(self.card.method), place)

    def rows(self, video: VideoFile, clock: Clock, region: Region, progress: Progress = SILENT) -> Iterator[Prediction]:
        """The prediction in consecutive parts, as they become known."""
        features = VideoFeatures(video, clock, region, self._encoder)
        done = 0
        with closing(features.read(features.all_blocks, progress)) as blocks:
            for best, scores in self._classifier.judge_stream(_in_steps(blocks, self._stride)):
                frames = features.frames[done : done + len(best) * self._stride]
                done += len(frames)
                until = int(features.frames[done]) if done < len(features.frames) else None
                best, scores = (np.repeat(values, self._stride)[: len(frames)] for values in (best, scores))
                yield Prediction.by(self.card, frames, best, scores, until)


def _in_steps(blocks: Iterable[np.ndarray], stride: int) -> Iterator[np.ndarray]:
    left_over = None
    for block in blocks:
        samples = block if left_over is None else np.concatenate([left_over, block])
        whole = len(samples) - len(samples) % stride
        left_over = samples[whole:]
        if whole:
            yield pooled(samples[:whole], np.arange(0, whole, stride))
    if left_over is not None and len(left_over):
        yield pooled(left_over, np.array([0]))
