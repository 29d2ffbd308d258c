"""OpenMax (Bendale and Boult, 2016): logits that lie far from their class's mean give way to an extra class."""

import torch
from scipy.stats import weibull_min
from torch import Tensor, nn

from ..settings import Terms
from .mls import MaximumLogit

_TAIL = 20
_MOST_REVISED = 10


class OpenMax(MaximumLogit):
    needs_calibration = True

    def __init__(self, width: int, classes: int, terms: Terms) -> None:
        super().__init__(width, classes, terms)
        self.means = nn.Buffer(torch.zeros(classes, classes))
        self.shapes = nn.Buffer(torch.ones(classes))
        self.scales = nn.Buffer(torch.ones(classes))

    def calibrate(self, logits: Tensor, labels: Tensor) -> None:
        for label in labels.unique():
            is_right = (labels == label) & (logits.argmax(-1) == label)
            own = logits[is_right if is_right.sum() > 1 else labels == label]
            self.means[label] = own.mean(0)
            tail = (own - own.mean(0)).norm(dim=-1).sort().values[-_TAIL:].clamp(min=1e-6).cpu().double()
            shape, _, scale = weibull_min.fit(tail, floc=0) if len(tail.unique()) > 2 else (1, 0, tail.max() + 1)
            self.shapes[label], self.scales[label] = float(shape), float(scale)

    def unknown_score(self, logits: Tensor) -> Tensor:
        distances = (logits[:, None] - self.means).norm(dim=-1)
        is_outlier = -torch.expm1(-((distances / self.scales) ** self.shapes))
        revised = min(_MOST_REVISED, logits.shape[1])
        ranks = logits.argsort(-1, descending=True).argsort(-1)
        taken = logits * is_outlier * (1 - ranks / revised).clamp(min=0)
        return torch.cat([logits - taken, taken.sum(-1, keepdim=True)], -1).softmax(-1)[:, -1]
