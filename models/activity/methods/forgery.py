"""The GAN with which ARPL+CS and DIAS make inputs that belong to no class."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from ...training_loop import Batch, Objective
from ..frame_networks import NOISE, FrameNetwork
from .base import adam_objective

WEIGHT = 0.1
_LEARNING_RATE = 2e-4
_MOMENTUM = 0.5


class Forgery:
    def __init__(self, network: FrameNetwork) -> None:
        self._network = network
        self.generator, self.discriminator = (part.to(network.device) for part in network.adversaries())

    def inputs_like(self, batch: Batch) -> Tensor:
        """As the network's first stage takes them."""
        return self.generator(torch.randn(len(batch.labels), NOISE, device=batch.labels.device))

    def embeddings_like(self, batch: Batch) -> Tensor:
        with torch.no_grad():
            forged = self.inputs_like(batch)
        return embed_foreign(self._network, forged)

    def objectives(self, aim: Callable[[Tensor], Tensor]) -> list[Objective]:
        """`aim` is what the generator lowers in the network's embeddings, beside fooling the discriminator."""

        def discriminator_loss(batch: Batch) -> Tensor:
            real, forged = self._network.prepared(batch.inputs), self.inputs_like(batch).detach()
            return softplus(-self.discriminator(real)).mean() + softplus(self.discriminator(forged)).mean()

        def generator_loss(batch: Batch) -> Tensor:
            forged = self.inputs_like(batch)
            return softplus(-self.discriminator(forged)).mean() + WEIGHT * aim(embed_foreign(self._network, forged))

        return [
            adam_objective(self.discriminator, discriminator_loss, _LEARNING_RATE, _MOMENTUM),
            adam_objective(self.generator, generator_loss, _LEARNING_RATE, _MOMENTUM),
        ]


def embed_foreign(network: FrameNetwork, values: Tensor, first_stage: int = 0) -> Tensor:
    with own_statistics(network):
        return network.team.divided(network.stages[first_stage:], values)


@contextmanager
def own_statistics(network: nn.Module) -> Iterator[None]:
    """What passes now is normalised by its own batch, and leaves the statistics of real frames alone."""
    norms = [module for module in network.modules() if isinstance(module, nn.BatchNorm1d | nn.BatchNorm2d)]
    for norm in norms:
        norm.track_running_stats = False
    try:
        yield
    finally:
        for norm in norms:
            norm.track_running_stats = True
