"""Methods with one learned point for each class: RPL and ARPL (Chen et al., 2020 and 2021), and OSSAR."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, cross_entropy, normalize

from ..settings import Terms
from .base import Method

LOGIT_SCALE = 16.0
"""The paper has 1, at which no gap between logits could reach its θ of 10."""

_DISTANCES: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "euclidean": lambda one, other: (one - other).square().mean(-1),
    "angular": lambda one, other: 1 - cosine_similarity(one, other, -1),
    "manhattan": lambda one, other: (one - other).abs().mean(-1),
    "chebyshev": lambda one, other: (one - other).abs().amax(-1),
}


def cosine_logits(embeddings: Tensor, points: Tensor) -> Tensor:
    return LOGIT_SCALE * normalize(embeddings, dim=-1) @ normalize(points, dim=-1).T


class Rpl(Method):
    def __init__(self, width: int, classes: int, terms: Terms) -> None:
        super().__init__(width, classes, terms)
        self.points = nn.Parameter(0.1 * torch.randn(classes, width))
        self.radius = nn.Parameter(torch.zeros(1))

    def distances(self, embeddings: Tensor) -> Tensor:
        return _DISTANCES["euclidean"](embeddings[:, None], self.points)

    def logits(self, embeddings: Tensor) -> Tensor:
        return self.distances(embeddings)

    def loss(self, embeddings: Tensor, labels: Tensor, elapsed: float = 0.0) -> Tensor:
        own = _DISTANCES[self.terms.amc_distance](embeddings, self.points.index_select(0, labels))
        return cross_entropy(self.logits(embeddings), labels) + self.terms.alpha * self.margin(own).mean()

    def margin(self, own_distances: Tensor) -> Tensor:
        return (own_distances - self.radius).square()


class Arpl(Rpl):
    def logits(self, embeddings: Tensor) -> Tensor:
        return self.distances(embeddings) - embeddings @ self.points.T

    def margin(self, own_distances: Tensor) -> Tensor:
        """AMC."""
        return (own_distances - self.radius + 1).relu()


class Ossar(Arpl):
    def logits(self, embeddings: Tensor) -> Tensor:
        return cosine_logits(embeddings, self.points) if self.terms.logits == "cosine" else super().logits(embeddings)

    def loss(self, embeddings: Tensor, labels: Tensor, elapsed: float = 0.0) -> Tensor:
        logits = self.logits(embeddings)
        overconfidence = (logits.amax(-1, keepdim=True) - logits - self.terms.theta).relu().sum(-1)
        return super().loss(embeddings, labels) + self.terms.beta * overconfidence.mean()
