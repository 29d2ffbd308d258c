"""One of the paper's methods on one of its networks: each frame is judged alone."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Self

import numpy as np
import torch
from torch import nn

from ...core.jobs.progress import SILENT, Progress
from ..artefact import Tensors
from ..inference import Batcher
from ..team import ALONE
from ..training_loop import Run, optimise
from .classifier import Classifier, Task, Verdicts
from .frame_networks import NETWORKS
from .methods import METHODS
from .sequences import LabelledSequence

_AT_ONCE = 64
_SAMPLES_FOR_SCALE = 1000


class FrameClassifier(Classifier):
    def __init__(self, task: Task) -> None:
        self.network = NETWORKS[task.recipe.preset](task.preprocessing)
        self.method = METHODS[task.recipe.method](self.network.width, task.classes, task.recipe.terms)
        self._both = nn.ModuleDict({"network": self.network, "method": self.method})

    @classmethod
    def fit(cls, sequences: list[LabelledSequence], task: Task, run: Run, progress: Progress = SILENT) -> Self:
        run.seed_torch()
        classifier, schedule = cls(task), task.recipe.schedule
        # Views, since pictures would not fit in memory twice.
        inputs = [row for sequence in sequences for row in sequence.features]
        labels = torch.from_numpy(np.concatenate([sequence.labels for sequence in sequences])).long()
        size = min(schedule.batch, len(labels))
        steps_per_epoch = len(labels) // size

        @lru_cache(1)
        def order(epoch: int) -> np.ndarray:
            return np.random.default_rng([*run.seed, epoch]).permutation(len(labels))

        def draw(step: int) -> tuple[torch.Tensor, torch.Tensor]:
            epoch, place = divmod(step, steps_per_epoch)
            chosen = order(epoch)[place * size : (place + 1) * size]
            return torch.from_numpy(np.stack([inputs[row] for row in chosen])), labels[chosen]

        samples = torch.from_numpy(np.stack([inputs[row] for row in order(0)[:_SAMPLES_FOR_SCALE]]))
        classifier.network.start_from(task.pretrained, samples)
        classifier._both.to(run.device)
        classifier.network.team = run.team
        objectives = classifier.method.objectives(classifier.network, schedule.learning_rate)
        optimise(objectives, draw, schedule.steps(steps_per_epoch), run, progress)
        classifier.network.team = ALONE
        if classifier.method.needs_calibration:
            judged = classifier._judged(sequence.features for sequence in sequences)
            classifier.method.calibrate(torch.cat([logits for _, logits in judged]), labels.to(run.device))
        return classifier

    @classmethod
    def from_tensors(cls, tensors: Tensors, task: Task, device: torch.device) -> Self:
        classifier = cls(task)
        classifier._both.load_state_dict(tensors)
        classifier._both.to(device).eval()
        return classifier

    def tensors(self) -> Tensors:
        return self._both.state_dict()

    def judge_stream(self, pieces: Iterable[np.ndarray]) -> Iterator[Verdicts]:
        for embeddings, logits in self._judged(pieces):
            yield Verdicts.of(logits.softmax(-1), self.method.unknown_score(logits), embeddings)

    @torch.no_grad()
    def _judged(self, pieces: Iterable[np.ndarray]) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
        batcher = Batcher(self.network.device, _AT_ONCE, is_mixed=self.network.device.type == "cuda")
        for piece in pieces:
            for embeddings in (one.float() for one in batcher(self.network, piece)):
                yield embeddings, self.method.logits(embeddings)
