"""The batches that a head learns from."""

import numpy as np
import torch

from .settings import Recipe

_PACE_VARIES_BY = 0.25
_INTERRUPTION_STEPS = (8, 40)


class Windows:
    """Random stretches of the sequences, each at its own pace and interrupted by a piece of another.

    In a new video, unknown activities break up the usual order. Interruptions keep a head from leaning on it.
    """

    def __init__(
        self, features: list[torch.Tensor], labels: list[torch.Tensor], recipe: Recipe, random: np.random.Generator
    ) -> None:
        self._features, self._labels = torch.cat(features), torch.cat(labels)
        self._edges = np.cumsum([0, *map(len, labels)])
        self._random = random
        self._each = (recipe.windows, 1)
        self._places = np.arange(recipe.window_length)

    def draw(self) -> tuple[torch.Tensor, torch.Tensor]:
        start = self._random.integers(len(self._places), size=self._each)
        stop = start + self._random.integers(*_INTERRUPTION_STEPS, size=self._each)
        is_interrupted = (start <= self._places) & (self._places < stop)
        steps = torch.from_numpy(np.where(is_interrupted, self._stretches(), self._stretches()))
        return self._features[steps], self._labels[steps]

    def _stretches(self) -> np.ndarray:
        centres = self._random.integers(self._edges[-1], size=self._each)
        sequence = np.searchsorted(self._edges, centres, "right") - 1
        pace = self._random.uniform(1 - _PACE_VARIES_BY, 1 + _PACE_VARIES_BY, self._each)
        steps = np.round(centres + (self._places - len(self._places) / 2) * pace).astype(np.int64)
        return steps.clip(self._edges[sequence], self._edges[sequence + 1] - 1)
