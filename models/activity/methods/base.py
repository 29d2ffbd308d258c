"""What a method is: logits and a loss on a network's embeddings, and an unknown score."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ...training_loop import Batch, Objective
from ..frame_networks import FrameNetwork
from ..settings import Terms


class Method(nn.Module, ABC):
    needs_calibration = False

    def __init__(self, width: int, classes: int, terms: Terms) -> None:
        super().__init__()
        self.terms = terms

    @abstractmethod
    def logits(self, embeddings: Tensor) -> Tensor: ...

    def loss(self, embeddings: Tensor, labels: Tensor, elapsed: float = 0.0) -> Tensor:
        return cross_entropy(self.logits(embeddings), labels)

    def unknown_score(self, logits: Tensor) -> Tensor:
        """Each row's depends on that row alone."""
        return -logits.amax(-1)

    def calibrate(self, logits: Tensor, labels: Tensor) -> None:
        """After training, with the training frames, if `needs_calibration`."""

    def objectives(self, network: FrameNetwork, learning_rate: float) -> list[Objective]:
        def loss(batch: Batch) -> Tensor:
            return self.loss(network(batch.inputs), batch.labels, batch.elapsed)

        return [adam_objective(nn.ModuleList([network, self]), loss, learning_rate)]


def adam_objective(module: nn.Module, loss: Callable[[Batch], Tensor], rate: float, momentum: float = 0.9) -> Objective:
    return Objective(module, loss, torch.optim.Adam(module.parameters(), rate, (momentum, 0.999), fused=True))


def entropy(logits: Tensor) -> Tensor:
    return -(logits.softmax(-1) * logits.log_softmax(-1)).sum(-1)
