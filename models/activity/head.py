"""The trained part: dilated convolutions over time, then OSSAR's cosine logits."""

import torch
from torch import nn

from .methods.reciprocal import cosine_logits
from .timing import View

_CHANNELS = 64
_DILATIONS = (1, 2, 4, 8, 16)
REACH = sum(_DILATIONS)
"""How many steps each way affect a moment."""


class HalfDropout(nn.Module):
    """Dropout of one half. It takes eight choices from each random draw, since drawing was a third of training."""

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        if not self.training:
            return values
        draws = torch.randint(-(2**63), 2**63 - 1, (-(-values.numel() // 8),), device=values.device)
        return values * (draws.view(torch.uint8)[: values.numel()] & 2).view(values.shape).to(values.dtype)


class DilatedLayer(nn.Module):
    """A convolution written as a matrix product, which at this size is much faster on a CPU."""

    def __init__(self, dilation: int, view: View) -> None:
        super().__init__()
        self.dilation, self.padding = dilation, view.reach(dilation)
        self.mix = nn.Sequential(
            nn.Linear(3 * _CHANNELS, _CHANNELS), nn.ReLU(), nn.Linear(_CHANNELS, _CHANNELS), HalfDropout()
        )

    def forward(self, state: torch.Tensor) -> torch.Tensor:
        padded = nn.functional.pad(state, (0, 0, *self.padding))
        taps = [padded.narrow(1, tap * self.dilation, state.shape[1]) for tap in range(3)]
        return state + self.mix(torch.cat(taps, 2))


class Head(nn.Module):
    def __init__(self, features: int, classes: int, view: View) -> None:
        super().__init__()
        dilated = (DilatedLayer(dilation, view) for dilation in _DILATIONS)
        self.layers = nn.Sequential(HalfDropout(), nn.Linear(features, _CHANNELS), *dilated)
        self.points = nn.Parameter(0.1 * torch.randn(classes, _CHANNELS))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        """Embeddings, from features. Both are shaped (sequences, steps, channels)."""
        return self.layers(features)

    def logits(self, embeddings: torch.Tensor) -> torch.Tensor:
        return cosine_logits(embeddings, self.points)
