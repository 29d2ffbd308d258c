"""A trained model, ready for videos."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...core.clock import Clock
from ...core.embeddings import Embeddings
from ...core.errors import UserError
from ...core.jobs.progress import SILENT, Progress
from ...core.labels import Region
from ...core.model_card import ModelCard
from ...core.predictions import Prediction
from ...core.video.file import VideoFile
from ..artefact import load_artefact, under
from ..devices import device_named
from .classifier import Classifier, Task
from .features import Reader
from .fitting import kind_of
from .sequences import pooled
from .settings import Preprocessing, Recipe


@dataclass(frozen=True, slots=True, eq=False)
class Predictor:
    card: ModelCard
    reader: Reader
    classifier: Classifier

    @classmethod
    def load(cls, path: Path, device: str = "auto", float32: bool = False) -> "Predictor":
        """Unless `float32`, frames are encoded in half precision where that is faster."""
        (card, tensors), place = load_artefact(path), device_named(device)
        try:
            recipe, preprocessing = card.settings["recipe"], card.settings["preprocessing"]
            task = Task(Recipe.from_card(recipe), len(card.classes), Preprocessing.from_card(preprocessing))
            classifier = kind_of(task.recipe).from_tensors(under("classifier", tensors), task, place)
        except (KeyError, TypeError):
            raise UserError(f"{path} is a kind of model that this EndoLab cannot run. Train it again.") from None
        return cls(card, Reader(task.recipe, task.preprocessing, under("encoder", tensors), place, float32), classifier)

    def rows(
        self, video: VideoFile, clock: Clock, region: Region, progress: Progress = SILENT
    ) -> Iterator[tuple[Prediction, Embeddings]]:
        """In consecutive parts, as they become known."""
        card, samples, stride = self.card, self.reader.samples(video, clock, region), self.card.settings["stride"]
        # Looking only back, a step's verdict holds from its last sample on, so the steps start that much earlier.
        lead, done = stride - 1 if card.method == "look-back" else 0, 0
        with closing(samples.read(samples.all_blocks, progress)) as blocks:
            for verdicts in self.classifier.judge_stream(_in_steps(blocks, stride, lead)):
                frames = samples.frames[done : done + len(verdicts.best) * stride]
                if not len(frames):
                    continue
                done += len(frames)
                until = int(samples.frames[done]) if done < len(samples.frames) else None
                steps = np.arange(len(frames)) // stride
                best, confidence, scores = (values[steps] for values in verdicts[:3])
                yield (
                    Prediction(
                        tuple(card.classes), frames, best, scores, scores > card.threshold, confidence, card, until
                    ),
                    Embeddings(frames[::stride], verdicts.embeddings[steps[::stride]]),
                )

    def whole(self, video: VideoFile, clock: Clock, region: Region, progress: Progress = SILENT) -> Prediction:
        return Prediction.joined([part for part, _ in self.rows(video, clock, region, progress)])


def _in_steps(blocks: Iterable[np.ndarray], stride: int, lead: int) -> Iterator[np.ndarray]:
    """`lead` copies of the first sample go in front."""
    left_over = None
    for block in blocks:
        samples = np.concatenate([block[:1].repeat(lead, 0) if left_over is None else left_over, block])
        whole = len(samples) - len(samples) % stride
        left_over = samples[whole:]
        if whole:
            yield pooled(samples[:whole], np.arange(0, whole, stride))
    if left_over is not None and len(left_over):
        yield pooled(left_over, np.array([0]))
