"""What every fitted model is: from a sequence of inputs to a class and an unknown score for each step."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
import torch

from ...core.jobs.progress import SILENT, Progress
from ..artefact import Tensors
from ..training_loop import Run
from .sequences import LabelledSequence
from .settings import Preprocessing, Recipe

_STEPS_AT_ONCE = 1024


@dataclass(frozen=True, slots=True, eq=False)
class Task:
    recipe: Recipe
    classes: int
    preprocessing: Preprocessing = field(default_factory=Preprocessing)
    pretrained: Tensors = field(default_factory=dict)
    """Only for training the whole ResNet."""


class Verdicts(NamedTuple):
    best: np.ndarray
    confidence: np.ndarray
    scores: np.ndarray
    embeddings: np.ndarray

    @classmethod
    def of(cls, probabilities: torch.Tensor, scores: torch.Tensor, embeddings: torch.Tensor) -> "Verdicts":
        confidence, best = probabilities.max(-1)
        unit = torch.nn.functional.normalize(embeddings).half()
        return cls(*(values.cpu().numpy() for values in (best, confidence, scores, unit)))

    @classmethod
    def joined(cls, parts: Iterable["Verdicts"]) -> "Verdicts":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Classifier(ABC):
    @classmethod
    @abstractmethod
    def fit(cls, sequences: list[LabelledSequence], task: Task, run: Run, progress: Progress = SILENT) -> Self: ...

    @classmethod
    @abstractmethod
    def from_tensors(cls, tensors: Tensors, task: Task, device: torch.device) -> Self: ...

    @abstractmethod
    def tensors(self) -> Tensors: ...

    @abstractmethod
    def judge_stream(self, pieces: Iterable[np.ndarray]) -> Iterator[Verdicts]:
        """The same verdicts however the sequence is cut up, each given as soon as all that affects it has come."""

    def judge(self, inputs: np.ndarray) -> Verdicts:
        pieces = (inputs[start : start + _STEPS_AT_ONCE] for start in range(0, len(inputs), _STEPS_AT_ONCE))
        return Verdicts.joined(self.judge_stream(pieces))
