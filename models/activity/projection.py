"""Brings features to one scale, learned from the training frames alone."""

from dataclasses import dataclass

import torch

from .motion import MOTION_FEATURES

_COMPONENTS = 96
_MOST_SAMPLES = 12_000


@dataclass(frozen=True, slots=True, eq=False)
class Projection:
    """Standardises all features, then keeps the principal components of appearance, half whitened."""

    mean: torch.Tensor
    deviation: torch.Tensor
    components: torch.Tensor

    @classmethod
    def fit(cls, sequences: list[torch.Tensor], device: torch.device) -> "Projection":
        every = -(-sum(map(len, sequences)) // _MOST_SAMPLES)
        samples = torch.cat([sequence[::every] for sequence in sequences]).float()
        mean, deviation = samples.mean(0), samples.std(0, correction=0)
        # A feature that hardly varies in training must not explode when it does later.
        deviation = deviation + 0.05 * deviation.mean() + 1e-6
        appearance = ((samples - mean) / deviation)[:, :-MOTION_FEATURES]
        _, strengths, directions = torch.svd_lowrank(appearance, q=min(_COMPONENTS, *appearance.shape), niter=2)
        components = directions / (strengths + 1e-3 * strengths[0] + 1e-6).sqrt()
        spread = (appearance @ components).square().mean().sqrt()
        return cls(mean.to(device), deviation.to(device), (components / spread.clamp(min=1e-6)).to(device))

    @property
    def size(self) -> int:
        return self.components.shape[1] + MOTION_FEATURES

    def __call__(self, features: torch.Tensor) -> torch.Tensor:
        standard = (features.to(self.mean) - self.mean) / self.deviation
        return torch.cat([standard[:, :-MOTION_FEATURES] @ self.components, standard[:, -MOTION_FEATURES:]], 1)
