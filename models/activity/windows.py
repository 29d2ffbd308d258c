"""The batches that a head learns from."""

from collections.abc import Sequence

import numpy as np
import torch

_LENGTH = 64
_PACE_VARIES_BY = 0.4


class Windows:
    """Random stretches of the sequences, each at its own pace."""

    def __init__(self, features: list[torch.Tensor], labels: list[torch.Tensor], count: int) -> None:
        self._features, self._labels = torch.cat(features), torch.cat(labels)
        self._edges = np.cumsum([0, *map(len, labels)])
        self._each = (count, 1)
        self.draws_per_epoch = len(self._labels) / (count * _LENGTH)

    def draw(self, seed: Sequence[int]) -> tuple[torch.Tensor, torch.Tensor]:
        random = np.random.default_rng(seed)
        centres = random.integers(self._edges[-1], size=self._each)
        sequence = np.searchsorted(self._edges, centres, "right") - 1
        pace = random.uniform(1 - _PACE_VARIES_BY, 1 + _PACE_VARIES_BY, self._each)
        steps = np.round(centres + (np.arange(_LENGTH) - _LENGTH / 2) * pace).astype(np.int64)
        chosen = torch.from_numpy(steps.clip(self._edges[sequence], self._edges[sequence + 1] - 1))
        return self._features[chosen], self._labels[chosen]
