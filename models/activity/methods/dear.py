"""DEAR (Bao et al., 2021): logits as evidence for a Dirichlet distribution, whose uncertainty is the score."""

import torch
from torch import Tensor

from .mls import MaximumLogit

_FIRST_WEIGHT = 0.01
_LARGEST_LOGIT = 10


class Dear(MaximumLogit):
    def loss(self, embeddings: Tensor, labels: Tensor, elapsed: float = 0.0) -> Tensor:
        logits = self.logits(embeddings)
        alpha, uncertainty = _alpha(logits), self.unknown_score(logits)
        strength = alpha.sum(-1)
        likelihood = strength.log() - alpha.gather(1, labels[:, None])[:, 0].log()
        # Calibration asks first for doubt where it is wrong, and by the end for certainty where it is right.
        top, weight = alpha.amax(-1) / strength, _FIRST_WEIGHT ** (1 - elapsed)
        calibration = torch.where(
            logits.argmax(-1) == labels,
            -weight * top * torch.log1p(-uncertainty),
            -(1 - weight) * (1 - top) * uncertainty.log(),
        )
        return (likelihood + calibration).mean()

    def unknown_score(self, logits: Tensor) -> Tensor:
        return logits.shape[-1] / _alpha(logits).sum(-1)


def _alpha(logits: Tensor) -> Tensor:
    return logits.float().clamp(-_LARGEST_LOGIT, _LARGEST_LOGIT).exp() + 1
