"""MLS (Vaze et al., 2022): plain cross-entropy, scored by the top logit."""

from torch import Tensor, nn

from ..settings import Terms
from .base import Method


class MaximumLogit(Method):
    def __init__(self, width: int, classes: int, terms: Terms) -> None:
        super().__init__(width, classes, terms)
        self.linear = nn.Linear(width, classes)

    def logits(self, embeddings: Tensor) -> Tensor:
        return self.linear(embeddings)
