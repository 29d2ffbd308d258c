"""Brings features to one scale, learned from the training frames alone."""

from typing import NamedTuple

import torch
from torch import Tensor

from .encoder import GRID_FEATURES, MOVING_FEATURES
from .motion import MOTION_FEATURES

_PARTS = (GRID_FEATURES, MOVING_FEATURES, MOTION_FEATURES)
FEATURES = sum(_PARTS)
COMPONENTS = (96, 48, 64)
"""Of each part: the grid, what moves, and how it moves."""
HEAD_INPUTS = COMPONENTS[0] + MOVING_FEATURES + MOTION_FEATURES
_MOST_SAMPLES = 6000


class Projection(NamedTuple):
    """Standardises all features, and finds each part's principal components, half whitened."""

    mean: Tensor
    deviation: Tensor
    grid: Tensor
    moving: Tensor
    motion: Tensor

    @classmethod
    def fit(cls, sequences: list[Tensor], device: torch.device) -> "Projection":
        every = -(-sum(map(len, sequences)) // _MOST_SAMPLES)
        samples = torch.cat([sequence[::every] for sequence in sequences]).float()
        means, deviations = zip(*map(mean_and_deviation, samples.split(_PARTS, 1)), strict=True)
        mean, deviation = torch.cat(means), torch.cat(deviations)
        components = map(_components, ((samples - mean) / deviation).split(_PARTS, 1), COMPONENTS)
        return cls(*(tensor.to(device) for tensor in (mean, deviation, *components)))

    def __call__(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """What the heads learn from, and the components of all parts, by which moments are compared."""
        grid, moving, motion = ((features.to(self.mean) - self.mean) / self.deviation).split(_PARTS, 1)
        grid = grid @ self.grid
        return torch.cat([grid, moving, motion], 1), torch.cat([grid, moving @ self.moving, motion @ self.motion], 1)


def mean_and_deviation(samples: Tensor) -> tuple[Tensor, Tensor]:
    deviation = samples.float().std(0, correction=0)
    # A feature that hardly varies in training must not explode when it does later.
    return samples.float().mean(0), deviation + 0.05 * deviation.mean() + 1e-6


def _components(standard: Tensor, count: int) -> Tensor:
    _, strengths, directions = torch.svd_lowrank(standard, q=min(count, *standard.shape), niter=2)
    components = directions / (strengths + 1e-3 * strengths[0] + 1e-6).sqrt()
    spread = (standard @ components).square().mean().sqrt()
    return torch.nn.functional.pad(components / spread.clamp(min=1e-6), (0, count - len(strengths)))
