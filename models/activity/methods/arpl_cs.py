"""ARPL+CS (Chen et al., 2021): ARPL, with generated samples that should lie equally far from every point."""

from torch import Tensor, nn

from ...training_loop import Batch, Objective
from ..frame_networks import FrameNetwork
from .base import adam_objective, entropy
from .forgery import WEIGHT, Forgery
from .reciprocal import Arpl


class ArplWithConfusingSamples(Arpl):
    def certainty(self, embeddings: Tensor) -> Tensor:
        return (-entropy(self.distances(embeddings)).mean()).exp()

    def objectives(self, network: FrameNetwork, learning_rate: float) -> list[Objective]:
        forgery = Forgery(network)

        def loss(batch: Batch) -> Tensor:
            real = self.loss(network(batch.inputs), batch.labels)
            return real + WEIGHT * self.certainty(forgery.embeddings_like(batch))

        return [
            *forgery.objectives(self.certainty),
            adam_objective(nn.ModuleList([network, self]), loss, learning_rate),
        ]
